#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Runs the hazard programs on a disk that fills at once, where they must behave as usual; and under
# `callspan run` as a user who cannot write the output, where their counts must be exact too.
# Needs root. Run ./dev test first.
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/common.sh"
PRESET=dev use_build

cat >on_full_disk <<'END'
#!/bin/sh
exec unshare --mount sh -ec \
  'mkdir -p "$CALLSPAN_OUT"; mount -t tmpfs -o size=20k none "$CALLSPAN_OUT"; exec "$@"' sh "$@"
END
cat >as_worker <<'END'
#!/bin/sh
chmod 777 .
mkdir -m 700 "$CALLSPAN_OUT"
exec callspan run -o "$CALLSPAN_OUT" -- setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
END
chmod +x on_full_disk as_worker

run_hazards() { "$prefix/tests/programs_test" --gtest_brief=1 --gtest_filter='*/pass_*:-*/pass_gcc_*'; }

status=0
CALLSPAN_TEST_LAUNCHER=$PWD/on_full_disk CALLSPAN_TEST_ENVIRONMENTS="auto trace" \
  CALLSPAN_TEST_BEHAVIOUR_ONLY=1 run_hazards || status=1
CALLSPAN_TEST_LAUNCHER=$PWD/as_worker CALLSPAN_TEST_ENVIRONMENTS=auto run_hazards || status=1
exit $status
