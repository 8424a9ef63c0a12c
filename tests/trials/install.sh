#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Builds the last commit from a git URL, deletes the clone and its build tree, and then runs the
# main job with Clang and GCC from a moved prefix, from CPack's tarball and from the .deb. It installs
# that package, and removes it again.
source "$(dirname "$0")/common.sh"
need_packages dpkg-dev file git python3
preset=${PRESET:-release}
as_root=()
((EUID == 0)) || as_root=(sudo)
! dpkg -s callspan >/dev/null 2>&1 || fail "the callspan package is installed; remove it first"

# usage: main_job WHAT PREFIX
main_job() (
  PATH=$2/bin:/usr/bin:/bin
  for compiler in clang++-19 g++; do
    # Naming the front end makes a missing plugin an error.
    quietly callspan c++ --callspan-compiler=$compiler --callspan-frontend=pass -O2 \
      "$2/share/doc/callspan/examples/search.cc" -o search
    expect_calls "$1, $compiler" 5000 search::Index::Rank ./search
    quietly callspan html -o search.html "$scratch/expected.cspan"
  done
)

quietly git clone "file://$repository" clone
quietly cmake -S clone --preset "$preset" -DCALLSPAN_BUILD_TESTS=OFF
quietly cmake --build "clone/build/$preset" --parallel "$(nproc)"
quietly cmake --install "clone/build/$preset" --prefix "$scratch/installed"
quietly cpack --config "clone/build/$preset/CPackConfig.cmake" -B "$scratch/packages"
rm -rf clone packages/_CPack_Packages

mv installed "moved prefix"
main_job "cmake --install" "$scratch/moved prefix"

tar xf packages/*.tar.gz
main_job tarball "$(echo "$scratch"/callspan-*-linux-*)"

dpkg-deb --field packages/*.deb Depends Recommends
quietly "${as_root[@]}" apt-get -o DPkg::Lock::Timeout=300 install -y ./packages/*.deb
trap 'quietly "${as_root[@]}" apt-get -o DPkg::Lock::Timeout=300 purge -y callspan; rm -rf "$scratch"' EXIT
main_job .deb /usr
