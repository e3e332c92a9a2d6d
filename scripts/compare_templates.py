#!/usr/bin/env python3
"""Compare with both Helms on generated templates, values and charts. Exits 1 if any answer differs.

Helm 4.2.0 and 3.19.0 are found through the environment variables HELM4 and HELM3.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from comparisons.frame import ROOT
from recorders import charts
from snippets import generate, trees

SNIPPETS_A_VALUES_FILE = 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--thousands", type=int, default=10, help="how many templates")
    parser.add_argument("--charts", type=int, default=50, help="how many trees of charts")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the samples there")
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder = (arguments.keep or Path(temporary)).resolve()
        (folder / "charts").mkdir(parents=True, exist_ok=True)
        for number in range(arguments.thousands):
            seed = f"{arguments.seed}-{number}"
            generate.write(folder / f"{seed}.txt", seed, SNIPPETS_A_VALUES_FILE)
        for number in range(arguments.charts):
            seed = f"{arguments.seed}-{number}"
            trees.write(folder / f"charts/{seed}.toml", seed)
        charts.record_folder(folder / "charts")
        tests = ["every_snippet_gives_what_both_helms_gave", "every_case_renders_as_in_both_helms"]
        command = ["cargo", "test", "-q", "--no-fail-fast", "--", *tests]
        samples = {"TEMPLATE_SAMPLES": str(folder), "CHART_SAMPLES": str(folder / "charts")}
        environment = os.environ | samples
        return int(subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode != 0)


if __name__ == "__main__":
    sys.exit(main())
