#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Redis from Debian's source package, built with its own Makefile and loaded over the loopback
# address. One list is far longer than the others, and two commands must name its key.
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/common.sh"
need_packages make pkg-config python3
use_build

fetch_source redis
cd redis-*/
quietly make -j"$(nproc)" CC='callspan cc --callspan-values=call,dictFind' MALLOC=libc redis-server
server=$PWD/src/redis-server
cd "$scratch"
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')

callspan run --roots=call --values=dictFind --value-strings=key --include='*Command,dictFind' \
  -o redis.cspan -- "$server" --bind 127.0.0.1 --port "$port" --save '' >redis.log 2>&1 &
run=$!
python3 - "$port" <<'END' || {
import socket, sys, time
for _ in range(100):
    server = socket.socket()
    if server.connect_ex(("127.0.0.1", int(sys.argv[1]))) == 0:
        break
    time.sleep(0.1)
replies = server.makefile("rb")
def ask(command):
    server.sendall(command.encode() + b"\r\n")
    reply = replies.readline()
    assert not reply.startswith(b"-"), reply
for user in range(200):
    for _ in range(10000 if user == 117 else 1):
        ask(f"RPUSH user:{user}" + " item" * 50)
for turn in range(1000):
    ask(f"LPOS user:{turn % 200} absent")
server.sendall(b"SHUTDOWN NOSAVE\r\n")
replies.read()
END
  kill "$run"
  fail "Redis does not answer: $(cat redis.log)"
}
wait "$run" || fail "$(cat redis.log)"

callspan explain redis.cspan | tee explained
grep -qF 'key="user:117"' explained || fail "explain does not name the key"
callspan sessions --group-by=key --limit=3 redis.cspan | tee grouped
grep -m 1 '"' grouped | grep -qF '"user:117"' || fail "the slowest group is of another key"
echo "ok: the slowest request is for user:117"
