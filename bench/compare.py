# SPDX-License-Identifier: Apache-2.0
"""Compares callspan with its peers. Run it through run.sh."""

import argparse
import re

import slowdown
from contenders import CONTENDERS
from programs import all_programs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", default="", help="a regular expression for their names")
    parser.add_argument("--contenders", default="", help="a regular expression for their names")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    for program in all_programs():
        if not re.search(options.programs, program.name):
            continue
        chosen = [contender for contender in CONTENDERS if re.search(options.contenders, contender.name)
                  and (program.name == "calls" or not contender.calls_only)]
        for name, result in slowdown.measure(program, chosen, options.rounds).items():
            print(program.name, name, {k: v and round(v, 3) for k, v in vars(result).items()}, flush=True)


if __name__ == "__main__":
    main()
