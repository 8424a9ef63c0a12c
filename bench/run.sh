#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Runs the whole comparison, and leaves the results and the chart in build/bench.
# usage: bench/run.sh [compare.py's options]
source "$(dirname "$0")/../tests/trials/common.sh"
need_packages uftrace linux-perf binutils llvm-19 duktape-dev nlohmann-json3-dev dpkg-dev make tcl \
  libbenchmark-dev python3 python3-matplotlib
[[ -n ${PRESET:-} ]] || "$repository/dev" build
use_build

work=$repository/build/bench
if ! compgen -G "$work/sources/leveldb-*" >/dev/null; then
  rm -rf "$work/sources"
  mkdir sources
  cd sources
  for package in lua5.4 libzstd sqlite3 leveldb; do fetch_source $package; done
  (cd sqlite*/ && quietly ./configure && quietly make sqlite3.c)
  mkdir -p "$work"
  mv "$scratch/sources" "$work"
fi
cd "$work"
/usr/bin/python3 -B "$repository/bench/compare.py" "$@" | tee results.md
