"""What both Helms print for the small charts in tests/data/charts."""

import json
import os
import subprocess
import tempfile
import tomllib
from pathlib import Path

CASES = Path(__file__).resolve().parents[2] / "tests/data/charts"


def template(major: str, flags: list[str], folder: str) -> str | None:
    """Helm's output, or None if it refuses."""
    command = [os.environ[f"HELM{major}"], "template", "demo", "c", *flags]
    done = subprocess.run(
        command, cwd=folder, env={"HOME": folder}, capture_output=True, check=False
    )
    return done.stdout.decode() if done.returncode == 0 else None


def answer(flags: list[str], folder: str) -> dict[str, str | None]:
    three, four = (template(major, flags, folder) for major in "34")
    return {"both": four} if three == four else {"3": three, "4": four}


def record() -> None:
    for path in sorted(CASES.glob("*.toml")):
        case = tomllib.loads(path.read_text())
        with tempfile.TemporaryDirectory() as folder:
            for name, content in case["files"].items():
                file = Path(folder, name)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.encode())
            answers = [answer(flags, folder) for flags in case["runs"]]
        path.with_suffix(".json").write_text(json.dumps(answers, indent=1) + "\n")
