#!/usr/bin/env python3
"""Count the multi-line ConfigMap and Secret entries of some charts that a dialect really parses.

Lists the rest, then the count for each dialect. Certificates and keys are not counted. Exits 1 if
the share is too low.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import TypedDict


class Config(TypedDict):
    config: str
    slot: str
    lines: int
    consumer: str | None
    parses: bool | None
    guessed: bool


def entries(program: Path, chart: Path) -> list[Config]:
    """A chart that does not render with its default values has none."""
    command = [str(program), "--check", str(chart), "--format", "json", "--kube-version", "1.33.0"]
    run = subprocess.run(command, capture_output=True, check=False)
    if run.returncode not in (0, 1):
        print(f"{chart}: left out: {run.stderr.decode().strip()}")
        return []
    report = json.loads(run.stdout)
    # A chart's `ci/` values make further targets.
    by_default = [at for at, target in enumerate(report["targets"]) if not target["values"]]
    configs: list[Config] = [it for it in report["configs"] if it["target"] in by_default]
    return [config for config in configs if config["slot"] == "entry" and config["lines"] > 1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="a build of helmloupe")
    parser.add_argument("charts", type=Path, nargs="+")
    parser.add_argument("--least", type=float, default=98, help="the share to reach, in percent")
    arguments = parser.parse_args()
    parsed: Counter[str | None] = Counter()
    total = guessed = 0
    for chart in arguments.charts:
        for entry in entries(arguments.program.resolve(), chart):
            total += 1
            if entry["parses"]:
                parsed[entry["consumer"]] += 1
                guessed += entry["guessed"]
            else:
                fate = f"refused by {entry['consumer']}" if entry["consumer"] else "not checked"
                print(f"{chart}: {entry['config']}: {fate}")
    print(", ".join(f"{dialect} {count}" for dialect, count in parsed.most_common()))
    share = 100 * parsed.total() / max(total, 1)
    print(f"{parsed.total()} of {total} parsed ({share:.1f}%), {guessed} of them by a guess")
    return int(share < arguments.least)


if __name__ == "__main__":
    sys.exit(main())
