# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
# Sourced by the trials. Each works in a scratch directory that is removed at the end.
set -euo pipefail

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Shows the command's output only if it fails.
quietly() {
  "$@" >"$scratch/last.log" 2>&1 || {
    tail -n 40 "$scratch/last.log" >&2
    fail "$*"
  }
}

need_packages() { "$repository/dev" packages "$@"; }

# usage: from_conda FOLDER PACKAGE...; installs from conda-forge into the scratch directory.
from_conda() {
  command -v micromamba >/dev/null || fail "this trial needs micromamba, for ${*: -1}"
  quietly micromamba create -y -p "$scratch/$1" -c conda-forge "${@:2}"
}

# Puts the callspan of build/PRESET on the PATH.
use_build() {
  prefix=$repository/build/${PRESET:-release}
  [[ -x $prefix/bin/callspan ]] || fail "there is no $prefix/bin/callspan: run ./dev build"
  PATH=$prefix/bin:$PATH
}

# usage: calls_of FUNCTION [RECORDING]; `*` is every function.
calls_of() {
  callspan report --json "${@:2}" | python3 -c '
import json, sys
rows = json.load(sys.stdin)["functions"]
print(sum(row["calls"] for row in rows if sys.argv[1] in ("*", row["name"])))' "$1"
}

# usage: expect_calls WHAT COUNT FUNCTION PROGRAM [ARGUMENTS...]
expect_calls() {
  quietly callspan run -o "$scratch/expected.cspan" -- "${@:4}"
  local calls
  calls=$(calls_of "$3" "$scratch/expected.cspan")
  [[ $calls == "$2" ]] || fail "$1: $3 has $calls calls, not $2"
  echo "ok: $1"
}

# Unpacks the upstream sources of a Debian package here. Uses private lists, since most systems have
# no deb-src entry.
fetch_source() {
  mkdir -p apt/lists/partial apt/cache
  # shellcheck disable=SC2016 # apt expands these.
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' 'Label: Debian' |
    sort -u >apt/sources.list
  local apt=(apt-get -o "Dir::Etc::SourceList=$PWD/apt/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt/cache")
  quietly "${apt[@]}" update
  quietly "${apt[@]}" source --download-only "$1"
  tar xf "$1"_*.orig.tar.*[z2]
}
