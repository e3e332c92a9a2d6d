#!/usr/bin/env python3
"""Compare dialects with their real parsers on generated inputs. Exits 1 if too many differ."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from comparisons import ALL
from comparisons.frame import ROOT


def main() -> int:
    names = [comparison.name for comparison in ALL]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--count", type=int, default=10_000, help="inputs for each comparison")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--program", type=Path, help="ask this helmloupe's `read`, not the library")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        for comparison in ALL:
            if comparison.name in arguments.only:
                comparison.write(Path(folder), arguments.count, arguments.seed)
        test = "tests::recorded::dialects_agree_with_the_real_parsers"
        command = ["cargo", "test", "-q", "--lib", "--", "--exact", test, "--nocapture"]
        environment = os.environ | {"DIALECT_SAMPLES": folder}
        if arguments.program:
            environment["DIALECT_PROGRAM"] = str(arguments.program.resolve())
        return int(subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode != 0)


if __name__ == "__main__":
    sys.exit(main())
