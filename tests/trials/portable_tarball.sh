#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Uses the portable tarball where the only C library is glibc 2.28, and then runs the hazard programs
# against that library with the tarball's command, plugins and runtime. It needs root, and the
# programs_test of ./dev test at the tarball's commit. Without a tarball, it makes one.
# usage: portable_tarball.sh [TARBALL [PROGRAMS]]   (a pattern of hazard programs; default '*')
tarball=${1:+$(realpath "$1")}
source "$(dirname "$0")/common.sh"
source "$repository/tests/trials/old_glibc.sh"
((EUID == 0)) || fail "chroot needs root"
need_packages libprotozero-dev ncurses-base python3 tmux
tests=$repository/build/${PRESET:-dev}
[[ -x $tests/tests/programs_test ]] || fail "there is no $tests/tests/programs_test: run ./dev test"
if [[ -z $tarball ]]; then
  quietly "$repository/packaging/portable_tarball.sh"
  tarball=$(tail -n 1 last.log)
fi
prefix="$scratch/with space"
mkdir "$prefix"
tar xf "$tarball" -C "$prefix" --strip-components=1

install_old_glibc
from_conda clang sysroot_linux-64=2.28 clangxx=19
from_conda shell bash coreutils grep
from_conda gcc8 sysroot_linux-64=2.28 gxx_impl_linux-64=8.5
from_conda gcc11 sysroot_linux-64=2.28 gxx_impl_linux-64=11.4 gmp

# conda-forge's programs bring their own libraries, in folders that the loader does not search.
mkdir -p root/{dev,proc,tmp,usr/bin,lib/terminfo/x} "root/$scratch"
cp -aL "$sysroot/lib64" root
cp -L /lib/terminfo/x/xterm-256color root/lib/terminfo/x
ln -s "$scratch/shell/bin/env" root/usr/bin
cat >inside <<END
#!/bin/sh
exec unshare --mount sh -ec 'mount -t proc proc root/proc; mount --rbind /dev root/dev
  mount --bind . "root/\$0"
  exec chroot root /usr/bin/env -i -C "\$0" TERM=xterm-256color "PATH=$prefix/bin:\$0/shell/bin" "\$@"' \\
  "$scratch" "\$@"
END
chmod +x inside
callspan() { ./inside callspan "$@"; }

# usage: expect_output WHAT TEXT COMMAND...
expect_output() {
  quietly "${@:3}"
  grep -qF -- "$2" last.log || fail "$1: '$2' is missing from: $(<last.log)"
  echo "ok: $1"
}

# usage: main_job WHAT COMPILER FRONTEND
main_job() {
  quietly callspan c++ "--callspan-compiler=$2" -std=c++17 -O2 -pthread \
    "-Wl,-rpath,$scratch/old/lib" "$prefix/share/doc/callspan/examples/search.cc" -o search
  if [[ $3 == pass ]]; then
    [[ ! -s last.log ]] || fail "$1: $(<last.log)"
  else
    grep -qF "no plugin was built for it" last.log || fail "$1: the wrapper did not say that it fell back"
  fi
  expect_calls "$1" 5000 search::Index::Rank ./search
}

echo "== The main job"
expect_output "the C library" "version 2.28" ./inside /lib64/libc.so.6
main_job "Clang 19" "$scratch/clang/bin/clang++" pass
main_job "GCC 8, without a plugin" "$scratch/gcc8/bin/$target-g++" functions
gcc11=$scratch/gcc11/bin/$target-g++
main_job "GCC 11, without a plugin" "$gcc11" functions
quietly ./inside env "CPATH=$scratch/gcc11/include" callspan-add-plugin "$gcc11"
main_job "GCC 11, with the plugin that it built" "$gcc11" pass
main_job "GCC 12" "$old_compiler-g++" pass

echo "== Each kind of command"
cp expected.cspan search.cspan
quietly callspan html -o search.html search.cspan
expect_output html "<script" cat search.html
quietly callspan export --format=sqlite -o search.db search.cspan
expect_output "export to SQLite" search::Index::Rank python3 -c \
  'import sqlite3; print(*sqlite3.connect("search.db").iterdump())'
quietly callspan export --format=pprof -o search.pb.gz search.cspan
expect_output "export with zlib" Rank zcat search.pb.gz
quietly callspan run --mode=trace -o trace.cspan -- ./search
expect_output replay search::Index::Add callspan replay trace.cspan
quietly callspan run -o again.cspan -- ./search
quietly callspan merge -o merged.cspan search.cspan again.cspan
[[ $(calls_of search::Index::Rank merged.cspan) == 10000 ]] || fail "merge lost calls"
echo "ok: merge"
cp "$repository/bench/workloads/requests.cc" .
quietly ./inside "$old_compiler-g++" -O2 -g -pthread requests.cc -o plain
quietly callspan run --mode=sample -o sampled.cspan -- ./plain 10000
expect_output "sample mode" start_thread callspan report --limit=all sampled.cspan
expect_output "lines, through elfutils" requests.cc callspan lines sampled.cspan

echo '#include <unistd.h>
__attribute__((noinline)) int hang(void) { return sleep(60) + 1; }
int main(void) { return hang() + 1; }' >hang.c
quietly callspan cc "--callspan-compiler=$old_compiler-gcc" -O2 -g hang.c -o waits
# shellcheck disable=SC2016 # The inner shell expands these.
expect_output stacks hang.c:2 ./inside bash -c 'callspan run -o waits.cspan -- ./waits &
  for _ in {1..100}; do callspan stacks $! | grep hang.c:2 && break; sleep 0.2; done
  kill $!; wait'

tmux=(tmux -S "$scratch/tmux")
"${tmux[@]}" new-session -d -x 120 -y 30 -c "$scratch" \
  "timeout --foreground 60 ./inside callspan tui search.cspan; sleep 30"
for _ in {1..100}; do
  [[ $("${tmux[@]}" capture-pane -p) != *Rank* ]] || break
  sleep 0.2
done
expect_output "tui, with the system's terminfo" search::Index::Rank "${tmux[@]}" capture-pane -p
"${tmux[@]}" kill-server

# The harness takes the command, the plugins and the runtime from its build tree.
# usage: hazards FILTER FLAG...
hazards() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  CALLSPAN_TEST_GCC=$old_compiler-gcc CALLSPAN_TEST_FLAGS="${*:2}" unshare --mount sh -ec '
    mount --bind "$0/bin" "$1/bin"; mount --bind "$0/lib" "$1/lib"
    exec "$1/tests/programs_test" --gtest_brief=1 "--gtest_filter=$2"' "$prefix" "$tests" "$1"
}

echo "== The hazard programs, with this system's Clang"
hazards "*/pass_${2:-*}:-*/pass_gcc_*" "${old_flags[@]}"
echo "== The hazard programs, with conda-forge's GCC"
hazards "*/pass_gcc_${2:-*}" -pthread "${old_loader[@]}"
