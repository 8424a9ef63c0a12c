# SPDX-License-Identifier: Apache-2.0
"""Prints a C program of ten functions that each call all ten: over 10**DEPTH call paths.

usage: many_paths.py DEPTH
"""

import sys

calls = "".join(f"f{i}(depth - 1);" for i in range(10))
print("".join(f"void f{i}(int);" for i in range(10)))
for i in range(10):
    print(f"void f{i}(int depth) {{ if (depth > 1) {{ {calls} }} }}")
print(f"int main(void) {{ int depth = {int(sys.argv[1]) + 1}; {calls} }}")
