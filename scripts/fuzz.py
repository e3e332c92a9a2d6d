#!/usr/bin/env python3
"""Build a target of fuzz/ with coverage, and run it from the recorded samples. Exits 1 on a fault.

Needs a C++ compiler, for libFuzzer. What it finds is kept in target/fuzz.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from hashlib import sha1
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT / "tests/data"
COVERAGE = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
]


def dialects() -> Iterator[bytes]:
    for path in DATA.glob("dialects/*.jsonl"):
        for line in path.read_text().splitlines()[1:]:
            sample = json.loads(line)["input"]
            yield sample.encode() if isinstance(sample, str) else bytes.fromhex(sample["hex"])


def templates() -> Iterator[bytes]:
    for path in DATA.glob("templates/*.txt"):
        yield from (line for line in path.read_bytes().splitlines() if line.startswith(b"{{"))


SAMPLES = {"dialects": dialects, "templates": templates}


def build(target: str, profile: str) -> Path:
    host = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    # Naming the platform keeps the flags from build scripts, which libFuzzer is not linked into.
    command = ["cargo", "build", "--locked", "--profile", profile, "--target", host]
    command += ["-p", "helmloupe-fuzz", "--features", "libfuzzer", "--example", target]
    environment = os.environ | {"RUSTFLAGS": " ".join(COVERAGE)}
    subprocess.run(command, cwd=ROOT, env=environment, check=True)
    return ROOT / "target" / host / ("debug" if profile == "dev" else profile) / "examples" / target


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=SAMPLES)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--profile", default="release", help="`dev` also finds overflows")
    arguments = parser.parse_args()
    program = build(arguments.target, arguments.profile)
    corpus = ROOT / "target/fuzz" / arguments.target
    corpus.mkdir(parents=True, exist_ok=True)
    for sample in SAMPLES[arguments.target]():
        (corpus / sha1(sample).hexdigest()).write_bytes(sample)
    flags = [f"-max_total_time={arguments.seconds}", "-max_len=2048", "-timeout=120"]
    flags += [f"-artifact_prefix={corpus}-"]
    return int(subprocess.run([str(program), *flags, str(corpus)], check=False).returncode != 0)


if __name__ == "__main__":
    sys.exit(main())
