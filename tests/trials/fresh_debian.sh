#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Runs `./dev demo` and `./dev test` on the last commit, in a new minimal Debian for each user. It
# needs root, and takes two whole builds a user.
# usage: [SUITE=bookworm] [COMMANDS="./dev demo"] fresh_debian.sh [root|user]...
source "$(dirname "$0")/common.sh"
((EUID == 0)) || fail "debootstrap and chroot need root"
need_packages debootstrap git
(($# > 0)) || set -- root user

# The mounts are in a namespace of their own, and end with the command.
# usage: inside TREE COMMAND...
inside() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --mount sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; exec chroot "$0" "$@"' "$@"
}

quietly debootstrap --variant=minbase "${SUITE:-bookworm}" base
for who in "$@"; do
  cp -a base "$who"
  cp /etc/hosts "$who/etc"
  if [[ $who != root ]]; then
    quietly inside "$who" sh -c 'apt-get update && apt-get install -y sudo && rm -r /var/lib/apt/lists/*'
    inside "$who" useradd --create-home "$who"
    echo "$who ALL=(ALL) NOPASSWD: ALL" >"$who/etc/sudoers.d/$who"
  fi
  git clone --quiet "file://$repository" "$who/srv/callspan"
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
