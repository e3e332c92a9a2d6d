#!/usr/bin/env python3
"""Rewrite build/hot-functions.txt: the functions that rendering and checking some charts run.

A release build links them side by side. A name that no longer exists is harmless, so this needs
running only after large changes or a new compiler. It needs valgrind.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

LIST = Path(__file__).parent.parent / "build" / "hot-functions.txt"
HEADING = "# Made by scripts/list_hot_functions.py. Each line is the start of a symbol.\n"
# What follows `17h` differs from one build to the next.
SYMBOL = re.compile(r"^fn=(_ZN\S+17h(?=[0-9a-f]{16}E)|_?mi_\w+)", re.MULTILINE)


def functions(command: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder, "profile")
        flags = ["--demangle=no", "--compress-strings=no", f"--callgrind-out-file={profile}"]
        subprocess.run(
            ["valgrind", "--tool=callgrind", *flags, *command], capture_output=True, check=False
        )
        return sorted(set(SYMBOL.findall(profile.read_text())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("charts", nargs="+", help="ordinary charts, the smallest first")
    parser.add_argument("--program", default="target/release/helmloupe")
    args = parser.parse_args()
    modes = [["render"], ["--check"], ["--check", "--format", "json"]]
    runs = [[args.program, *mode, chart] for mode in modes for chart in args.charts]
    names = dict.fromkeys(name for run in runs for name in functions(run))
    LIST.write_text(HEADING + "".join(f"{name}\n" for name in names))
    print(f"{len(names)} functions")


if __name__ == "__main__":
    main()
