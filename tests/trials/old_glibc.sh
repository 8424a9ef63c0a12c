# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
# Sourced after common.sh by the trials that use conda-forge's glibc 2.28, on x86-64.

# Installs it with GCC 12, in the folder `old`. Sets the flags that make a program use it:
# old_loader for that GCC, and old_flags for this system's Clang.
# shellcheck disable=SC2034,SC2154 # The trial reads these, and common.sh sets $scratch.
install_old_glibc() {
  from_conda old sysroot_linux-64=2.28 gxx_impl_linux-64=12.4
  target=x86_64-conda-linux-gnu
  sysroot=$scratch/old/$target/sysroot
  old_compiler=$scratch/old/bin/$target
  old_loader=("-Wl,--dynamic-linker=$sysroot/lib64/ld-2.28.so" "-Wl,--disable-new-dtags"
    "-Wl,-rpath,$sysroot/lib64:$scratch/old/lib")
  local gcc_library
  gcc_library=$(dirname "$("$old_compiler-gcc" -print-libgcc-file-name)")
  old_flags=("--sysroot=$sysroot" "--target=$target" "--gcc-install-dir=$gcc_library"
    "-L$scratch/old/lib" "${old_loader[@]}" -Wno-unused-command-line-argument)
}
