#!/usr/bin/env python3
"""Time one test of `helmloupe test` beside one `helm template` of the same chart.

Each time is the best of several runs, taken in turn, of a whole process. A test's time is that of
the run divided by the number of tests.
"""

import argparse
import json
import subprocess
import sys

from measure_speed import CLUSTER, cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chart")
    parser.add_argument("--file", default="tests/*_test.yaml", help="the pattern for its suites")
    parser.add_argument("--program", default="target/dist/helmloupe")
    parser.add_argument("--helm", default="helm")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--least", type=float, default=50, help="the ratio to reach")
    args = parser.parse_args()
    test = [args.program, "test", args.chart, "--file", args.file]
    report = subprocess.run([*test, "--format", "json"], stdout=subprocess.PIPE, check=True)
    count = sum(it["status"] == "passed" for it in json.loads(report.stdout)["tests"])
    template = [args.helm, "template", "demo", args.chart, *CLUSTER]
    rounds = [(cost(template), cost(test)) for _ in range(args.runs)]
    helm, tests = (min(column) for column in zip(*rounds, strict=True))
    if helm.status or tests.status:
        sys.exit(f"Helm and the tests exit {helm.status} and {tests.status}")
    ratio = helm.seconds / (tests.seconds / count)
    print(
        f"helm template {helm.seconds * 1e3:.0f} ms; {count} tests {tests.seconds * 1e3:.0f} ms, "
        f"{tests.megabytes:.0f} MB; a test is {ratio:.0f} times faster"
    )
    sys.exit(ratio < args.least)


if __name__ == "__main__":
    main()
