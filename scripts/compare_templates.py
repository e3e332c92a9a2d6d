#!/usr/bin/env python3
"""Compare with both Helms on generated templates and values. Exits 1 if any answer differs.

Helm 4.2.0 and 3.19.0 are found through the environment variables HELM4 and HELM3.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from comparisons.frame import ROOT
from snippets import generate

SNIPPETS_A_VALUES_FILE = 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--thousands", type=int, default=10, help="how many templates")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the samples there")
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder = (arguments.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for number in range(arguments.thousands):
            seed = f"{arguments.seed}-{number}"
            generate.write(folder / f"{seed}.txt", seed, SNIPPETS_A_VALUES_FILE)
        command = ["cargo", "test", "-q", "--lib", "snippets::every_snippet"]
        environment = os.environ | {"TEMPLATE_SAMPLES": str(folder)}
        return int(subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode != 0)


if __name__ == "__main__":
    sys.exit(main())
