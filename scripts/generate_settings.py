#!/usr/bin/env python3
"""Rewrite the generated part of the programs' data files, from their source or the programs.

Source is read from git clones, and never built or run. docs/programs.md lists what each needs.
"""

import argparse
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from settings import GENERATORS
from settings.table import Sources, write


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", help=f"default: {', '.join(GENERATORS)}")
    parser.add_argument("--clones", type=Path, required=True, help="has OWNER+NAME for each")
    parser.add_argument("--installed", type=Path, nargs="*", default=[], help="prefixes with bin/")
    arguments = parser.parse_args()
    if unknown := set(arguments.programs) - set(GENERATORS):
        parser.error(f"no generator for {', '.join(sorted(unknown))}")
    sources = Sources(arguments.clones, arguments.installed)
    for program in arguments.programs or GENERATORS:
        versions = GENERATORS[program](sources)
        print(f"{program}: {write(program, versions)} lines from {' '.join(versions)}", flush=True)


if __name__ == "__main__":
    main()
