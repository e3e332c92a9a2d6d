#!/usr/bin/env python3
"""Measure --probe and --fix for docs/measurements.md. Exits 1 if a figure misses its target."""

import argparse
import json
import resource
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

CASES = Path(__file__).resolve().parents[1] / "tests/data/cases"
CLUSTER = ["--namespace", "apps", "--kube-version", "1.33.0"]


@dataclass(frozen=True)
class Run:
    status: int
    output: bytes
    wall: float
    cpu: float


def run(folder: Path, *command: str | Path) -> Run:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    wall_before, cpu_before = time.perf_counter(), cpu()
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return Run(done.returncode, done.stdout, time.perf_counter() - wall_before, cpu() - cpu_before)


def probe(program: Path, folder: Path, *arguments: str) -> tuple[Run, Any]:
    done = run(folder, program, "--check", *arguments, "--probe", "--format", "json")
    return done, json.loads(done.output)


def warnings_about(report: Any, value: str) -> list[str]:
    loud = (finding for finding in report["findings"] if finding["severity"] != "note")
    return [finding["message"] for finding in loud if (finding["value"] or "").startswith(value)]


def measure_finding(program: Path, cases: list[Path]) -> bool:
    """Without the user's values, is each `escape` fault found, and is its repair left alone?"""
    facts = {case: json.loads((case / "case.json").read_text()) for case in cases}
    escapes = {case: it["value"] for case, it in facts.items() if it["kind"] == "escape"}
    found = 0
    for case, value in escapes.items():
        if warnings_about(probe(program, case, "broken")[1], value):
            found += 1
        else:
            print(f"{case.name}: not found")
        if (case / "fixed").is_dir():
            for message in warnings_about(probe(program, case, "fixed")[1], value):
                print(f"{case.name}: once repaired, {message}")
    print(f"--probe finds {found} of {len(escapes)} escape faults")
    return found >= 0.9 * len(escapes)


def measure_repairing(program: Path, helm: Path, cases: list[Path]) -> bool:
    """Does each case fail, and pass after --fix? Does Helm render it, and a second run leave it?"""
    flagged, repaired, is_sound = 0, 0, True
    for case in cases:
        with TemporaryDirectory() as scratch:
            copy = Path(shutil.copytree(case, Path(scratch, "case"), copy_function=shutil.copyfile))
            inputs = ["broken", "-f", "values.yaml"]
            if run(copy, program, "--check", *inputs).status != 1:
                print(f"{case.name}: not flagged")
                continue
            flagged += 1
            run(copy, program, "--check", *inputs, "--fix")
            second = run(copy, program, "--check", *inputs, "--fix", "--format", "json")
            if json.loads(second.output)["fixed"] or run(copy, helm, "template", *inputs).status:
                print(f"{case.name}: a second run repairs more, or Helm refuses the result")
                is_sound = False
            elif second.status:
                print(f"{case.name}: not repaired")
            else:
                repaired += 1
    print(f"--fix repairs {repaired} of {len(cases)} cases; --check flags {flagged}")
    return is_sound and repaired >= 0.6 * len(cases)


def measure_corpus(program: Path, helm: Path, corpus: Path, step: int) -> bool:
    """Coverage, and time against one `helm template`, for each chart that renders by default."""
    rows = (line.split("\t") for line in (corpus / "renders.tsv").read_text().splitlines())
    charts = [chart for chart, values in rows if values == "-"][::step]
    walls, cpus, coverages, warnings = [], [], [], 0
    for chart in charts:
        helms = [run(corpus, helm, "template", chart, *CLUSTER) for _ in range(2)]
        if helms[0].status:
            continue
        ours, report = probe(program, corpus, chart, *CLUSTER)
        walls.append(ours.wall / min(it.wall for it in helms))
        cpus.append(ours.cpu / min(it.cpu for it in helms))
        coverages.append(report["targets"][0]["probe"])
        latent = (it for it in report["findings"] if it["family"] == "latent")
        warnings += sum(it["severity"] == "warning" for it in latent)
    values, probed, safe = (
        sum(it[key] for it in coverages) for key in ("values", "probed", "safe")
    )
    print(f"{len(walls)} charts, {warnings} warnings")
    print(
        f"of {values} string values, {probed} probed and {safe} safe: {(probed + safe) / values:.1%}"
    )
    print(f"median renders: {median(it['renders'] for it in coverages)}")
    print(f"median time against Helm: {median(walls):.2f} (wall), {median(cpus):.2f} (CPU)")
    return bool(probed + safe >= 0.95 * values and median(walls) <= 5)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--helm", type=Path, required=True)
    parser.add_argument("--cases", type=Path, default=CASES)
    parser.add_argument("--corpus", type=Path, help="measure these charts, and not the cases")
    parser.add_argument("--every", type=int, default=1, help="take every n-th chart of the corpus")
    arguments = parser.parse_args()
    program, helm = arguments.program.resolve(), arguments.helm.resolve()
    if arguments.corpus:
        return int(not measure_corpus(program, helm, arguments.corpus, arguments.every))
    cases = sorted(path.parent for path in arguments.cases.glob("*/case.json"))
    return int(not all([measure_finding(program, cases), measure_repairing(program, helm, cases)]))


if __name__ == "__main__":
    sys.exit(main())
