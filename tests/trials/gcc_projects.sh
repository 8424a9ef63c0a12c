#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Builds three real projects with GCC and default settings, each through its own build system. Their
# tests must pass while recorded. Prints the slowdown, and the top functions beside perf's.
# usage: gcc_projects.sh [tinyxml2|fribidi|libyaml]...
source "$(dirname "$0")/common.sh"
need_packages dpkg-dev make meson autoconf automake libtool linux-perf python3
use_build

# usage: build_PROJECT SOURCE FOLDER, with CC and CXX set; test_PROJECT FOLDER; work_PROJECT FOLDER,
# which prints a command. The libraries are static, so that perf's functions are in one module.
build_tinyxml2() {
  quietly cmake -GNinja -S "$1" -B "$2" -DCMAKE_BUILD_TYPE=RelWithDebInfo
  quietly cmake --build "$2"
}
test_tinyxml2() { echo ctest --test-dir "$1" --no-tests=error; }
work_tinyxml2() {
  python3 -c '
print("<list>")
for i in range(600000):
    print(f"<item id=\"{i}\" kind=\"a &amp; b\"><name>item {i}</name><size>{i % 97}</size></item>")
print("</list>")' >input.xml
  echo "$1/xmltest" input.xml
}

build_fribidi() {
  quietly meson setup "$2" "$1" -Ddocs=false -Ddefault_library=static --buildtype=debugoptimized
  quietly meson compile -C "$2"
}
test_fribidi() { echo meson test -C "$1" --timeout-multiplier 10; }
work_fribidi() {
  python3 -c '
for i in range(600000):
    print(f"line {i} (\u05e9\u05dc\u05d5\u05dd {i % 97}) and \u0633\u0644\u0627\u0645, the end")' >input.txt
  echo "$1/bin/fribidi" input.txt
}

build_libyaml() {
  [[ -x $1/configure ]] || quietly autoreconf -fi "$1"
  mkdir "$2"
  quietly env -C "$2" "$1/configure" --disable-shared
  quietly make -C "$2" -j2
}
test_libyaml() { echo make -C "$1" check; }
work_libyaml() {
  python3 -c '
for i in range(300000):
    print(f"- name: item {i}\n  sizes: [{i % 97}, 2, 3]\n  note: \"a quoted text\"")' >input.yaml
  echo "$1/tests/run-parser" input.yaml
}

# usage: compare PLAIN PROBED ARGUMENT...
compare() {
  PYTHONPATH=$repository/bench python3 -B - "$@" <<'END'
import os, subprocess, sys
import overlap

plain, probed, *arguments = sys.argv[1:]

def cpu_seconds(command):
    child = subprocess.Popen([*command, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime

commands = [plain], [probed], ["callspan", "run", "-o", "work.cspan", "--", probed]
rounds = [[cpu_seconds(command) for command in commands] for _ in range(7)]
base, idle, recorded = map(min, zip(*rounds))
print(f"  {base:.2f} s of CPU; not recording {idle / base:.2f}x, recorded {recorded / base:.2f}x")
perf, again = (overlap.perf_shares([plain, *arguments], ".") for _ in range(2))
ours = overlap.callspan_shares("callspan", "work.cspan", probed)
print(f"  overlap with perf {overlap.overlap(perf, ours):.2f}; of perf with itself {overlap.overlap(perf, again):.2f}")
for name, share in perf.most_common(5):
    print(f"  perf {share:5.1%}  callspan {ours[name]:5.1%}  {name[:70]}")
END
}

try() {
  local source tests plain probed
  fetch_source "$1"
  source=$(echo "$PWD/$1"-*/)
  CC=gcc CXX=g++ "build_$1" "$source" "$PWD/plain"
  CC=callspan-gcc CXX=callspan-g++ "build_$1" "$source" "$PWD/probed"
  read -ra tests < <("test_$1" probed)
  quietly callspan run -o tests.cspan -- "${tests[@]}"
  (($(calls_of '*' tests.cspan) > 0)) || fail "the tests of $1 were not recorded"
  echo "ok: $1 passes its tests, with $(calls_of '*' tests.cspan) calls recorded"
  read -ra plain < <("work_$1" plain)
  probed=probed/${plain[0]#plain/}
  compare "${plain[0]}" "$probed" "${plain[@]:1}"
}

projects=("$@")
((${#projects[@]} > 0)) || projects=(tinyxml2 fribidi libyaml)
for project in "${projects[@]}"; do
  mkdir "$scratch/$project"
  cd "$scratch/$project"
  try "$project"
done
