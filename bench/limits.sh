#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Records and reads a job at each limit, at a tenth of it too, and checks the counts. Prints CPU
# time, peak memory and file size, which should grow no faster than the job.
source "$(dirname "$0")/../tests/trials/common.sh"
need_packages time python3
use_build

callspan cc -O1 -pthread -I"$repository" "$repository/tests/runtime/support/scenarios.c" -o scenarios
echo 'void in_plugin(void) {}' | callspan cc -shared -fPIC -x c - -o plugin.so

# Compiling a million functions takes long, so copies of one library stand in for them.
make_functions() {
  {
    seq -f '__attribute__((noinline)) static void f%.0f(void) { __asm__ volatile(""); }' 10000
    echo 'void call_all(void) {'
    seq -f 'f%.0f();' 10000
    echo '}'
  } | callspan cc -O0 -shared -fPIC -x c - -o functions.so
  for copy in $(seq 100); do cp functions.so "functions$copy.so"; done
  callspan cc -O1 -x c - -o functions <<'END'
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char** argv) {
  for (int copy = 1; copy <= atoi(argv[1]); ++copy) {
    char name[64];
    sprintf(name, "./functions%d.so", copy);
    ((void (*)(void))dlsym(dlopen(name, RTLD_NOW), "call_all"))();
  }
}
END
}

measured() {
  /usr/bin/time -o usage -f '%U %S %M' "$@" >output 2>errors || fail "$*: $(<errors)"
  awk '{ printf " %.2f s | %d MB |", $1 + $2, $3 / 1024 }' usage
}

# usage: row LABEL CALLS MODE PROGRAM...
row() {
  printf '| %s |' "$1"
  CALLSPAN_MODE=$3 CALLSPAN_OUT=job.cspan measured "${@:4}"
  printf ' %s |' "$(numfmt --to=si "$(stat -c %s job.cspan)")"
  measured callspan report job.cspan
  echo
  grep -qF "$(python3 -c "print(f'{$2:,} calls')")" output || fail "$1: $(head -n 1 output)"
}

# shellcheck disable=SC2016 # The backquotes are Markdown.
echo '| Job | Recording | Memory | File | `report` | Memory |'
echo '|---|--:|--:|--:|--:|--:|'
for n in 100000 1000000 10000000; do row "recursion $n deep" $((n + 2)) time ./scenarios recursion $n; done
for n in 18 21 24; do row "$((2 ** n)) paths" $((2 ** n)) time ./scenarios paths $n; done
for n in 10000 100000; do row "$n threads" $((2 * n + 1)) time ./scenarios threads $n; done
for n in 1000 10000; do row "$n reloads" $((n + 1)) time ./scenarios reload $n; done
make_functions
for n in 10 100; do row "${n}0000 functions" $((10001 * n + 1)) time ./functions $n; done
for n in 10000000 100000000; do row "trace of $n calls" $((n + 5)) trace ./scenarios leaves $n; done
