"""What both Helms print for the small charts in tests/data/charts."""

import json
import os
import subprocess
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from snippets import trees

CASES = Path(__file__).resolve().parents[2] / "tests/data/charts"

# What Helm printed, or the files that it wrote, or None if it refused.
Output = str | dict[str, str] | None


def template(major: str, flags: list[str], files: dict[str, str]) -> Output:
    command = [os.environ[f"HELM{major}"], "template", "demo", "c", *flags]
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            file = Path(folder, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode())
        done = subprocess.run(
            command, cwd=folder, env={"HOME": folder}, capture_output=True, check=False
        )
        if done.returncode != 0:
            return None
        if "--output-dir" not in flags:
            return done.stdout.decode()
        written = sorted(path for path in Path(folder, "out").rglob("*") if path.is_file())
        return {str(path.relative_to(folder)): path.read_text() for path in written}


def answer(flags: list[str], files: dict[str, str]) -> dict[str, Output]:
    three, four = (template(major, flags, files) for major in "34")
    return {"both": four} if three == four else {"3": three, "4": four}


def record_case(path: Path) -> None:
    case = tomllib.loads(path.read_text())
    answers = [answer(flags, case["files"]) for flags in case["runs"]]
    path.with_suffix(".json").write_text(json.dumps(answers, indent=1) + "\n")


def record_folder(folder: Path) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(record_case, folder.glob("*.toml")))


def record() -> None:
    for number in range(3):
        trees.write(CASES / f"generated-{number}.toml", f"recorded-{number}")
    record_folder(CASES)
