#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Builds the last commit as part of another CMake project, with the compilers in CC and CXX.
# usage: fetch_content.sh [CMAKE-OPTIONS...]
source "$(dirname "$0")/common.sh"
need_packages git python3

cp "$repository/examples/search.cc" .
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(user CXX)
include(FetchContent)
FetchContent_Declare(callspan GIT_REPOSITORY "file://$repository"
                     GIT_TAG $(git -C "$repository" rev-parse HEAD))
FetchContent_MakeAvailable(callspan)
add_executable(search search.cc)
target_compile_options(search PRIVATE -O2)
callspan_instrument(search)
END
cmake -GNinja -B build --log-level=NOTICE "$@"
quietly cmake --build build --parallel "$(nproc)" --target search
PATH=$scratch/build/_deps/callspan-build/bin:$PATH
expect_calls FetchContent 5000 search::Index::Rank build/search
