#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Makes build/portable/callspan-VERSION-linux-x86_64-glibc2.28.tar.gz, which needs no library but
# glibc. The compiler and libraries come from conda-forge, through micromamba. They and the build
# tree stay in build/portable, so a second run is incremental.
# usage: [CLANG_VERSIONS="14 19"] [JOBS=N] portable_tarball.sh
set -euo pipefail
shopt -s nullglob
repository=$(cd "$(dirname "$0")/.." && pwd)
work=$repository/build/portable
tools=$work/env
target=x86_64-conda-linux-gnu
glibc=2.28
read -ra clang_versions <<<"${CLANG_VERSIONS:-14 19 22}"
demangler_version=19
carried_folder=lib/callspan/libraries

# Only Abseil and the C++ library are static. elfutils stays replaceable, as the LGPL asks, and
# needs the shared zlib and zstd; the others have no static archive. This SQLite does without ICU.
packages=("sysroot_linux-64=$glibc" gxx_impl_linux-64=12.4 cmake ninja pkg-config nodejs=22 gmp
  libabseil-static elfutils liblzma-devel libsqlite=3.53.3 libutf8proc ncurses=6.6 rapidjson zlib zstd)

fail() {
  echo "portable_tarball.sh: $*" >&2
  exit 1
}

# usage: from_conda FOLDER PACKAGE...; does nothing if the folder has just these already.
from_conda() {
  [[ $(cat "$1/wanted" 2>/dev/null) != "${*:2}" ]] || return 0
  rm -rf "$1"
  micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
  echo "${*:2}" >"$1/wanted"
}

install_tools() {
  [[ $(uname -m) == x86_64 ]] || fail "this builds for x86-64, and only there"
  command -v micromamba >/dev/null || fail "install micromamba, which fetches the compiler"
  # Only headers, so the host's serve.
  local protozero=/usr/include/protozero version
  [[ -d $protozero ]] || fail "install libprotozero-dev"
  from_conda "$tools" "${packages[@]}"
  # The rest of the host's headers must stay out of sight.
  ln -sfn "$protozero" "$tools/include/protozero"
  # conda-forge's GCC would write its own folder into everything that it links.
  sed -i "s|-rpath $tools/lib||" "$tools/lib/gcc/$target"/*/specs
  for version in "$demangler_version" "${clang_versions[@]}"; do
    from_conda "$work/llvm-$version" "llvmdev=$version"
  done
}

build() {
  local version plugins=()
  for version in "${clang_versions[@]}"; do
    plugins+=("-DCALLSPAN_LLVM_CONFIG_$version=$work/llvm-$version/bin/llvm-config")
  done
  local static="-static-libstdc++ -static-libgcc"
  # DT_RPATH, unlike DT_RUNPATH, wins over the LD_LIBRARY_PATH that a cluster's modules set.
  PKG_CONFIG_LIBDIR=$tools/lib/pkgconfig PKG_CONFIG_PATH='' cmake -S "$repository" --preset release \
    -B "$work/tree" --log-level=NOTICE -Wno-author -DCALLSPAN_BUILD_TESTS=OFF \
    -DCMAKE_C_COMPILER="$tools/bin/$target-gcc" -DCMAKE_CXX_COMPILER="$tools/bin/$target-g++" \
    -DCMAKE_PREFIX_PATH="$tools" -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF \
    -DCMAKE_CXX_FLAGS="-ffile-prefix-map=$repository/= -idirafter $tools/include" \
    -DCMAKE_EXE_LINKER_FLAGS="$static -pthread -Wl,--disable-new-dtags,--as-needed,-rpath-link,$tools/lib" \
    -DCMAKE_MODULE_LINKER_FLAGS="$static -Wl,--gc-sections" \
    -DCMAKE_INSTALL_RPATH="\$ORIGIN/../$carried_folder" \
    -DCALLSPAN_DEMANGLER_HEADERS="$work/llvm-$demangler_version/include" \
    -DCALLSPAN_LLVM_VERSIONS="$(IFS=';' && echo "${clang_versions[*]}")" "${plugins[@]}" \
    -DCALLSPAN_GCC_COMPILERS="$tools/bin/$target-gcc"
  # The build runs a program of its own, which has no run path.
  LD_LIBRARY_PATH=$tools/lib cmake --build "$work/tree" --parallel "${JOBS:-$(nproc)}"
}

needed_by() { "$target-readelf" --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'; }

is_part_of_glibc() { [[ $1 =~ ^(ld-linux-x86-64|lib(c|m|dl|rt|pthread))\.so\.[0-9]$ ]]; }

# usage: package_of FOLDER PATH; prints where the package that installed this file is unpacked.
package_of() {
  local record
  record=$(grep -lF "\"$2\"" "$1"/conda-meta/*.json) || fail "no package holds $2"
  sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record"
}

# usage: carry_licences FOLDER PATH
carry_licences() {
  local package folder
  package=$(package_of "$@")
  [[ -d $package/info ]] || fail "micromamba's cache has lost $package: remove $1, and try again"
  folder=$licences/$(basename "$package")
  # about.json names the licence even where there is no text, as for SQLite.
  install -D --mode=644 --target-directory="$folder" "$package/info/about.json"
  [[ ! -d $package/info/licenses ]] || cp -r "$package/info/licenses/." "$folder"
  # The LGPL asks for this: the recipe says which sources were built, and how.
  [[ $2 != lib/libdw* ]] || cp -r "$package/info/recipe" "$folder"
}

# Copies the libraries that the file needs, and those that they need.
carry_libraries() {
  local library
  for library in $(needed_by "$1"); do
    if is_part_of_glibc "$library" || [[ -e $prefix/$carried_folder/$library ]]; then continue; fi
    install -D --mode=644 "$tools/lib/$library" "$prefix/$carried_folder/$library"
    carry_licences "$tools" "$(realpath --relative-to="$tools" "$tools/lib/$library")"
    carry_libraries "$tools/lib/$library"
  done
}

# usage: replace_string FILE OLD NEW; OLD must be the end of a C string, with room for NEW.
replace_string() {
  local offsets offset size=$((${#2} > ${#3} ? ${#2} : ${#3} + 1))
  offsets=$(grep -aboF "$2" "$1" | cut -d: -f1) || fail "$1 does not hold $2"
  for offset in $offsets; do
    printf '%s\0' "$3" | dd of="$1" bs="$size" count=1 seek="$offset" iflag=fullblock \
      oflag=seek_bytes conv=notrunc,sync status=none
  done
}

use_system_terminfo() {
  local library=$prefix/$carried_folder/libtinfow.so.6
  # conda leaves 255 bytes for a path that starts with its prefix.
  replace_string "$library" "$tools/share/terminfo" /etc/terminfo:/lib/terminfo:/usr/share/terminfo
  # Its ncurses looks for 78/xterm, where distributions have x/xterm.
  replace_string "$library" %02x/%s %c/%s
}

assemble() {
  rm -rf "$prefix"
  cmake --install "$work/tree" --prefix "$prefix" --strip >/dev/null
  "$target-strip" --strip-unneeded "$prefix"/lib/callspan/{callspan-clang-*,gcc-*/callspan}.so
  # These are of the host's packages, of which only protozero is used.
  rm -f "$licences"/{llvm-*,rapidjson-*}.txt
  [[ -f $licences/libprotozero-dev.txt ]] || fail "the licence of protozero is missing"
  carry_libraries "$prefix/bin/callspan"
  use_system_terminfo
  carry_licences "$tools" lib/libabsl_base.a
  carry_licences "$tools" include/rapidjson/writer.h
  carry_licences "$work/llvm-$demangler_version" include/llvm/Demangle/ItaniumDemangle.h
  install -D --target-directory="$licences/libstdc++" --mode=644 "$tools"/share/licenses/libstdc++/*
  # The LGPL and that exception are additions to the GPL, whose text their packages lack.
  cp "$(package_of "$tools" "bin/$target-readelf")/info/licenses/COPYING3" "$licences/GPL-3.0.txt"
}

check_elf_file() {
  local newest library
  newest=$("$target-readelf" --version-info "$1" | { grep -o 'GLIBC_[0-9A-Z_.]*' || true; } |
    cat - <(echo "GLIBC_$glibc") | sort --version-sort | tail -n 1)
  [[ $newest == "GLIBC_$glibc" ]] || fail "$1 needs $newest"
  for library in $(needed_by "$1"); do
    is_part_of_glibc "$library" && continue
    # Plugins and the runtime are loaded by other programs, so they may not use even these.
    [[ $1 == "$prefix"/bin/* || $1 == "$prefix/$carried_folder"/* ]] || fail "$1 needs $library"
    [[ $(ldd "$1") == *"$library => $prefix/"* ]] || fail "$1 does not find $library in the tarball"
  done
}

check() {
  local file version
  while IFS= read -r -d '' file; do
    if cmp --quiet --bytes=4 "$file" <(printf '\177ELF'); then check_elf_file "$file"; fi
  done < <(find "$prefix" -type f -print0)
  ! grep -rlF "$repository/" "$prefix" || fail "these files hold a path of this machine"
  # The build only warns of a part that it leaves out.
  for version in "${clang_versions[@]}"; do
    [[ -f $prefix/lib/callspan/callspan-clang-$version.so ]] || fail "Clang $version has no plugin"
  done
  [[ -s $work/tree/tools/page/page.html ]] || fail "the page is missing"
}

install_tools
PATH=$tools/bin:$PATH
build
name=callspan-$(sed -n 's/^CMAKE_PROJECT_VERSION:.*=//p' "$work/tree/CMakeCache.txt")
name+=-linux-x86_64-glibc$glibc
prefix=$work/$name
licences=$prefix/share/doc/callspan/licenses
assemble
check
tar --create --gzip --file="$prefix.tar.gz" --owner=0 --group=0 --sort=name -C "$work" "$name"
echo "$prefix.tar.gz"
