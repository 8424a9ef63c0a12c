#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
# Records four MPI ranks with OpenMP threads and uneven work, and shows the imbalance.
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/common.sh"
need_packages openmpi-bin libopenmpi-dev libomp-19-dev
use_build

cat >solver.c <<'SOURCE'
#include <mpi.h>

__attribute__((noinline)) double relax(double value) {
  for (int i = 0; i < 20000; ++i) value = value / 2 + 1;
  return value;
}

__attribute__((noinline)) double solve(int cells) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(2)
  for (int cell = 0; cell < cells; ++cell) sum += relax(cell);
  return sum;
}

__attribute__((noinline)) void exchange(double* sum) {
  MPI_Allreduce(MPI_IN_PLACE, sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double sum = solve(rank == 2 ? 3000 : 1000);
  exchange(&sum);
  MPI_Finalize();
}
SOURCE
OMPI_CC=callspan-cc quietly mpicc -O2 -fopenmp solver.c -o solver
quietly mpirun --allow-run-as-root --oversubscribe --mca btl self,vader -n 4 -x CALLSPAN_OUT=ranks/ ./solver
callspan merge -o job.cspan ranks/
callspan report --group-by=rank --sort=self-cpu --limit=4 job.cspan
[[ $(calls_of relax job.cspan) == 6000 ]] || fail "the ranks' calls do not add up"
[[ $(cd ranks && calls_of relax --rank=2) == 3000 ]] || fail "the newest run lacks a rank"
