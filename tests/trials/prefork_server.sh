#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# nginx from Debian's source package, on the loopback address: its workers change to `nobody`, and
# every request must be in the recording. Then once more, with all of it in a chroot.
# Needs root.
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/common.sh"
use_build
[[ $(id -u) == 0 ]] || fail "this trial needs root"
requests=200

fetch_source nginx
cd nginx-*/
quietly ./configure --with-cc=callspan-cc --prefix=/ --without-pcre --without-http_rewrite_module \
  --without-http_gzip_module --without-http_{proxy,fastcgi,uwsgi,scgi,grpc,memcached,ssi}_module
quietly make -j2
cd "$scratch"
chmod 755 .
mkdir -p site/logs
cp nginx-*/objs/nginx site/
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
echo hello >site/index.html
cat >site/nginx.conf <<END
daemon off;
user nobody nogroup;
worker_processes 2;
events {}
http { server { listen 127.0.0.1:$port reuseport; root .; } }
END

# usage: serve NAME COMMAND...
serve() {
  callspan run -o "$1.cspan" -- "${@:2}" 2>"$1.log" &
  local run=$!
  python3 - "$port" "$requests" <<'END' || {
import socket, sys, time, urllib.request
for _ in range(100):
    with socket.socket() as probe:
        if probe.connect_ex(("127.0.0.1", int(sys.argv[1]))) == 0:
            break
    time.sleep(0.1)
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
for _ in range(int(sys.argv[2])):
    assert direct.open(f"http://127.0.0.1:{sys.argv[1]}/index.html").read() == b"hello\n"
END
    kill "$run"
    fail "$1: nginx does not answer: $(cat "$1.log")"
  }
  local open
  open=$(find "$1.cspan.parts" -perm /022 -o ! -user root)
  kill -QUIT "$run"
  wait "$run" || fail "$1: $(cat "$1.log")"
  [[ -z $open ]] || fail "$1: others can write $open"
  grep -q ' 3 processes' "$1.log" || fail "$1: $(cat "$1.log")"
  local calls
  calls=$(calls_of ngx_http_log_handler "$1.cspan")
  [[ $calls == "$requests" ]] || fail "$1: $calls requests are recorded, not $requests"
  [[ -z $(find site -name '*.cspan*') ]] || fail "$1: files were created in the server's root"
  echo "ok: $1: $calls requests, 3 processes"
}

umask 022
serve user site/nginx -p "$scratch/site" -c nginx.conf

mapfile -t libraries < <(ldd site/nginx | grep -o '/[^ ]*')
cp --parents "${libraries[@]}" /etc/passwd /etc/group site/
serve jail chroot site /nginx -c /nginx.conf
