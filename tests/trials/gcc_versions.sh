#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Builds the plugin for Debian's GCC 11 and 12 and for conda-forge's newest, side by side, and runs
# its tests and the hazard programs with each.
source "$(dirname "$0")/common.sh"
need_packages g++-11 gcc-11-plugin-dev gcc-12-plugin-dev
from_conda gcc gxx
# gold refuses the option as this GCC spells it, with or without callspan.
sed -i 's/ -disable-new-dtags/ --disable-new-dtags/' gcc/lib/gcc/*/*/*specs
# Its own C library is older than callspan needs, so it gets the system's.
mkdir bin
multiarch=$(gcc -print-multiarch)
for driver in gcc g++; do
  printf '#!/bin/sh\nexec %s --sysroot=/ -B/usr/lib/%s -idirafter /usr/include/%s "$@"\n' \
    "$scratch/gcc/bin/$driver" "$multiarch" "$multiarch" >bin/$driver
  chmod +x bin/$driver
done
compilers=(gcc-12 gcc-11 "$scratch/bin/gcc")

cd "$repository"
build=$scratch/build
quietly cmake --preset dev -B "$build" -DCALLSPAN_GCC_COMPILERS="$(IFS=';' && echo "${compilers[*]}")"
quietly cmake --build "$build" --target callspan_product plugin_test programs_test
"$build/tests/plugin_test" --gtest_brief=1 --gtest_filter='*/gcc*'
for compiler in "${compilers[@]}"; do
  CALLSPAN_TEST_GCC=$compiler "$build/tests/programs_test" --gtest_brief=1 --gtest_filter='*/pass_gcc_*'
done
