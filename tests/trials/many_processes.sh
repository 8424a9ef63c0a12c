#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Records an MPI program under Open MPI, and an OpenMP program; then merges, splits by rank, and
# queries the ranks' CSV exports with DuckDB. Needs micromamba, because Debian has no DuckDB.
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/common.sh"

use_build
need_packages openmpi-bin libopenmpi-dev python3
from_conda duckdb duckdb-cli
# Debian's libomp-19-dev would remove that of any other LLVM.
from_conda openmp llvm-openmp=19

# usage: expect WHAT VALUE PYTHON_EXPRESSION CALLSPAN_ARGUMENTS...; the result is `r`.
expect() {
  local found
  found=$(callspan "${@:4}" --json |
    python3 -c 'import json, sys; r = json.load(sys.stdin); print(eval(sys.argv[1]))' "$3")
  [[ $found == "$2" ]] || fail "$1: $found, not $2"
  echo "ok: $1"
}

cat >solve.h <<'END'
__attribute__((noinline)) void solve(void) {
  for (volatile int i = 0; i < 100000; i++) {}
}
END

# Rank r solves 100 * (r + 1) times.
cat >ranks.c <<'END'
#include <mpi.h>
#include "solve.h"
int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < 100 * (rank + 1); i++) solve();
  return MPI_Finalize();
}
END
OMPI_CC=callspan-cc mpicc -O2 ranks.c -o ranks
mpi=(mpirun --allow-run-as-root --oversubscribe --mca btl "self,vader" -n 3)
quietly "${mpi[@]}" -x CALLSPAN_OUT=out/ -x CALLSPAN_MODE=trace ./ranks
files=(out/*.cspan)
((${#files[@]} == 3)) || fail "3 ranks wrote ${#files[@]} files"

quietly callspan merge -o part.cspan "${files[0]}" "${files[1]}"
quietly callspan merge -o merged.cspan part.cspan "${files[2]}"
quietly callspan run -o outside.cspan -- "${mpi[@]}" ./ranks
quietly "${mpi[@]}" callspan run -o 'inside/rank%r.cspan' -- ./ranks
solve='[f for f in r["functions"] if f["name"] == "solve"][0]'
for recording in out merged.cspan outside.cspan inside; do
  expect "calls by rank, $recording" '[(0, 101), (1, 201), (2, 301)]' \
    'sorted((g["rank"], g["calls"]) for g in r["groups"])' report --group-by rank "$recording"
  expect "imbalance, $recording" '[100, 200, 300]' \
    "[${solve}['spread']['calls'][k] for k in ('min', 'mean', 'max')]" \
    report --group-by rank "$recording"
done
callspan report --group-by=rank --sort=self-cpu merged.cspan
[[ $(cd out && calls_of solve) == 600 ]] || fail "the newest run lacks a rank"
expect "a job is one run" '(1, 1, 0.0)' '(r["base_runs"], r["new_runs"], r["whole"]["change"])' \
  diff --metric calls out merged.cspan

quietly callspan export merged.cspan -o job.json
python3 - <<'END' || fail "the ranks' timelines"
import json
events = json.load(open("job.json"))["traceEvents"]
names = sorted(event["args"]["name"] for event in events if event["name"] == "process_name")
assert names == [f"ranks rank {rank}" for rank in range(3)], names
# MPI_Finalize waits for all, so no rank's main can end before another's last solve.
ends = lambda name: [e["ts"] + e["dur"] for e in events if e["name"] == name and e["ph"] == "X"]
assert max(ends("solve")) < min(ends("main"))
END
echo "ok: the ranks' timelines align"

mkdir fleet
for file in "${files[@]}"; do quietly callspan export "$file" -o "fleet/${file##*/}.csv"; done
found=$(duckdb/bin/duckdb -csv -c "
  SELECT signature, count(DISTINCT filename) AS files, sum(calls) AS calls,
         round(sum(self_cpu_ns) / 1e6, 1) AS self_cpu_ms, arg_max(filename, self_cpu_ns) AS worst
  FROM read_csv('fleet/*.csv', filename = true)
  GROUP BY signature ORDER BY self_cpu_ms DESC LIMIT 10")
grep -q '^solve,3,600,' <<<"$found" || fail "DuckDB found: $found"
echo "ok: DuckDB"

cat >loop.c <<'END'
#include "solve.h"
int main(void) {
#pragma omp parallel for schedule(static) num_threads(4)
  for (int i = 0; i < 400; i++) solve();
}
END
mkdir omp
cp openmp/lib/libomp.so omp
for compiler in clang-19 gcc; do
  callspan cc "--callspan-compiler=$compiler" -O2 -fopenmp loop.c -o loop -Lomp "-Wl,-rpath,$scratch/omp"
  quietly callspan run -o loop.cspan -- ./loop
  expect "OpenMP with $compiler" '[100, 100, 100, 100]' \
    '[f["calls"] for f in r["functions"] if f["name"] == "solve"]' report --per-thread loop.cspan
done
