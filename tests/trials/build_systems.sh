#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# The recipes of docs/building.md, on a program with a shared C++ library.
source "$(dirname "$0")/common.sh"
need_packages make meson autoconf automake libtool python3
use_build

new_project() {
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  cat >work.cc <<'END'
#include <stdexcept>
[[gnu::noinline]] void leaf(int i) { if (i == 1) throw std::runtime_error("one"); }
extern "C" void work() { for (int i = 0; i < 3; ++i) try { leaf(i); } catch (...) {} }
END
  echo 'void work(void); int main(void) { work(); return 0; }' >main.c
}

try_make() {
  new_project "make-$1"
  cat >Makefile <<'END'
app: main.o work.o
	$(CXX) $(LDFLAGS) $^ -o $@
END
  quietly make "${@:2}"
  expect_calls "Make, $1" 3 leaf ./app
}

try_cmake() {
  new_project "cmake-$1"
  cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(user C CXX)
add_library(work SHARED work.cc)
add_executable(app main.c)
target_link_libraries(app work)
END
  quietly env "${@:2}" cmake -B build -DCMAKE_BUILD_TYPE=Release
  quietly cmake --build build
  expect_calls "CMake, $1" 3 leaf build/app
}

# usage: try_meson NAME DEPENDENCIES VARIABLES...
try_meson() {
  new_project "meson-$1"
  cat >meson.build <<END
project('user', 'c', 'cpp', default_options: ['werror=true', 'buildtype=release'])
probes = $2
work = shared_library('work', 'work.cc', dependencies: probes)
executable('app', 'main.c', link_with: work, dependencies: probes)
END
  quietly env "${@:3}" meson setup build
  quietly meson compile -C build
  expect_calls "Meson, $1" 3 leaf build/app
}

try_autotools() {
  new_project "autotools-$1"
  cat >configure.ac <<'END'
AC_INIT([user], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AC_PROG_CXX
LT_INIT([disable-static])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
  cat >Makefile.am <<'END'
lib_LTLIBRARIES = libwork.la
libwork_la_SOURCES = work.cc
bin_PROGRAMS = app
app_SOURCES = main.c
app_LDADD = libwork.la
END
  quietly autoreconf --install
  quietly ./configure "${@:2}"
  quietly make
  expect_calls "Autotools, $1" 3 leaf ./app
}

clang=(CC=callspan-cc CXX=callspan-c++)
gcc=("CC=callspan-cc --callspan-compiler=gcc" "CXX=callspan-c++ --callspan-compiler=gcc")

try_make clang "${clang[@]}"
try_make gcc "${gcc[@]}"
try_make flags CC=clang-19 CXX=clang++-19 CPPFLAGS="$(callspan flags)" LDFLAGS="$(callspan flags --link)"
try_cmake clang "${clang[@]}"
try_cmake gcc "${gcc[@]}"
try_meson clang [] "${clang[@]}"
try_meson gcc [] "${gcc[@]}"
try_meson pkg-config "dependency('callspan')" CC=gcc CXX=g++ PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
try_meson pkg-config-clang "dependency('callspan-clang-19')" CC=clang-19 CXX=clang++-19 \
  PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
try_autotools clang "${clang[@]}"
try_autotools gcc "${gcc[@]}"
