#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Builds the last commit as part of another CMake project, once with GCC and once with Clang.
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
# Naming the front end makes a missing plugin an error.
callspan_instrument(search FRONTEND pass)
END

# usage: main_job C-COMPILER C++-COMPILER [CMAKE-OPTIONS...]
main_job() (
  CC=$1 CXX=$2 cmake -GNinja -B "build-$1" --log-level=NOTICE "${@:3}"
  quietly cmake --build "build-$1" --parallel "$(nproc)" --target search
  PATH=$scratch/build-$1/_deps/callspan-build/bin:$PATH
  expect_calls "FetchContent, $2" 5000 search::Index::Rank "build-$1/search"
)

main_job gcc g++ "$@"
main_job clang-19 clang++-19 "$@"
