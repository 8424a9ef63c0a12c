#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Runs `./dev demo` and `./dev test` on the last commit, in a new minimal Debian for each user. It
# needs root, and takes two whole builds a user.
# With CACHE, the runs share compiled objects through ccache, in that folder. The system then starts
# with ccache installed, and is less fresh by that much.
# usage: [SUITE=bookworm] [COMMANDS="./dev demo"] [CACHE=/FOLDER] fresh_debian.sh [root|user]...
source "$(dirname "$0")/common.sh"
((EUID == 0)) || fail "debootstrap and mount need root"
need_packages debootstrap git
(($# > 0)) || set -- root user

# The mounts are in a namespace of their own, and end with the command. The tree becomes its root,
# since under chroot the kernel refuses the namespaces that some tests need.
# usage: inside TREE COMMAND...
inside() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --mount sh -ec '
    mount --bind "$0" "$0"; cd "$0"
    mount -t proc proc proc; mount --rbind /sys sys; mount --rbind /dev dev
    [ -z "$CACHE" ] || mount --bind --mkdir "$CACHE" var/cache/objects
    pivot_root . mnt; umount --lazy /mnt; exec "$@"' "$@"
}

# Only the two builds get the launcher. In the environment it would reach the tests' own builds too.
use_cache() {
  local preset launcher='env;CCACHE_DIR=/var/cache/objects;CCACHE_UMASK=0;ccache'
  add_package "$1" ccache
  for preset in dev release; do
    mkdir -p "$1/srv/callspan/build/$preset"
    echo "CMAKE_CXX_COMPILER_LAUNCHER:STRING=$launcher" >"$1/srv/callspan/build/$preset/CMakeCache.txt"
  done
}

# Leaves no package lists, as in a new container.
add_package() {
  quietly inside "$1" sh -c "apt-get update && apt-get install -y $2 && rm -r /var/lib/apt/lists/*"
}

[[ -z ${CACHE:-} ]] || install -d -m 777 "$CACHE"
quietly debootstrap --variant=minbase "${SUITE:-bookworm}" base
for who in "$@"; do
  cp -a base "$who"
  cp /etc/hosts "$who/etc"
  if [[ $who != root ]]; then
    add_package "$who" sudo
    inside "$who" useradd --create-home "$who"
    echo "$who ALL=(ALL) NOPASSWD: ALL" >"$who/etc/sudoers.d/$who"
  fi
  git clone --quiet "file://$repository" "$who/srv/callspan"
  [[ -z ${CACHE:-} ]] || use_cache "$who"
  inside "$who" chown -R "$who" /srv/callspan
  # npm gets the host's registry and the certificates that the host trusts, in case it uses a mirror.
  cp /etc/ssl/certs/ca-certificates.crt "$who/etc/host-certificates.crt"
  registry=$(npm config get registry 2>/dev/null || true)
  inside "$who" su --login "$who" --command "
    set -e; cd /srv/callspan; ${registry:+export npm_config_registry=$registry;}
    export NODE_EXTRA_CA_CERTS=/etc/host-certificates.crt
    ${COMMANDS:-./dev demo; ./dev test}" || fail "as $who"
  echo "ok: as $who"
  rm -rf --one-file-system "$who"
done
