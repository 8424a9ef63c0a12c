#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
# usage: fuzz_reader.sh [SECONDS]. An input that fails is left in build/fuzz/.
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/common.sh"
need_packages libclang-rt-19-dev

(cd "$repository" && quietly cmake --preset fuzz && quietly cmake --build --preset fuzz)
mkdir corpus
"$repository/build/fuzz/tests/reader_fuzzer" -max_total_time="${1:-300}" -max_len=16384 -timeout=20 \
  -malloc_limit_mb=64 -artifact_prefix="$repository/build/fuzz/" corpus "$repository"/tests/golden/v*/
