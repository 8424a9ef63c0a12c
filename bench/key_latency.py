# SPDX-License-Identifier: Apache-2.0
"""Presses keys in `callspan tui`, and prints how soon the screen first changes and is complete.

usage: key_latency.py COMMAND...
"""

import fcntl
import os
import pty
import select
import struct
import sys
import termios
import time

DOWN, RIGHT, PAGE_DOWN, END = "\x1bOB", "\x1bOC", "\x1b[6~", "\x1bOF"
QUIET_SECONDS = 3.0

# What is measured, the keys that lead up to it, and its key.
STEPS = [
    ("move", "", DOWN),
    ("callers", "", "c"),
    ("unfold a caller", DOWN, RIGHT),
    ("next metric", "1", "m"),
    ("tree", "", "2"),
    ("page down", "", PAGE_DOWN),
    ("fold", "g", "\r"),
    ("search", "/f7", "\r"),
    ("next match", "", "n"),
    ("flame graph", "", "4"),
    ("zoom", DOWN, "\r"),
    ("source", "", "v"),
    ("unfold all paths", "2g", "*"),
    ("last of all paths", "", END),
    ("next metric, with all paths unfolded", "", "m"),
]


def output_times(terminal: int, first_timeout: float) -> list[float]:
    """The milliseconds after which each piece of output came, until there is a silence."""
    start = time.monotonic()
    times: list[float] = []
    while select.select([terminal], [], [], QUIET_SECONDS if times else first_timeout)[0]:
        os.read(terminal, 1 << 16)
        times.append(1000 * (time.monotonic() - start))
    return times


def main() -> None:
    pid, terminal = pty.fork()
    if pid == 0:
        fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 50, 160, 0, 0))
        os.execvpe(sys.argv[1], sys.argv[1:], os.environ | {"TERM": "xterm-256color"})
    print(f"first screen: {output_times(terminal, 600)[-1]:.0f} ms")
    for name, before, key in STEPS:
        if before:
            os.write(terminal, before.encode())
            output_times(terminal, QUIET_SECONDS)
        os.write(terminal, key.encode())
        times = output_times(terminal, QUIET_SECONDS)
        if not times:
            sys.exit(f"{name}: the screen did not change")
        print(f"{name}: answered in {times[0]:.0f} ms, complete in {times[-1]:.0f} ms", flush=True)
    os.write(terminal, b"q")
    os.waitpid(pid, 0)


if __name__ == "__main__":
    main()
