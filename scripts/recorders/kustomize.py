"""What kustomize and Flux build from the small repositories in crates/project/tests/data.

The programs are found through the environment variables KUSTOMIZE and FLUX.
"""

import os
import subprocess
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path

CASES = Path(__file__).resolve().parents[2] / "crates/project/tests/data"

# The name of each build in a repository, and its command.
Builds = Callable[[Path], Iterator[tuple[str, list[str]]]]


def of_kustomize(root: Path) -> Iterator[tuple[str, list[str]]]:
    for folder in sorted(root.glob("[!_.]*")):
        yield folder.name, [os.environ["KUSTOMIZE"], "build", folder.name]


def of_flux(root: Path) -> Iterator[tuple[str, list[str]]]:
    for file in sorted(root.glob("*.yaml")):
        path = file.read_text().split("path: ")[1].split()[0].rstrip(",}")
        flags = ["--dry-run", "--kustomization-file", file.name, "--path", path]
        yield file.stem, [os.environ["FLUX"], "build", "kustomization", file.stem, *flags]


def record_case(case: Path, builds: Builds) -> None:
    """Writes each build's output after a line with its name."""
    answers = []
    with tempfile.TemporaryDirectory() as folder:
        for name, content in tomllib.loads(case.read_text())["files"].items():
            file = Path(folder, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode())
        for name, command in builds(Path(folder)):
            done = subprocess.run(
                command, cwd=folder, env={"HOME": folder}, capture_output=True, check=False
            )
            output = done.stdout.decode() if done.returncode == 0 else "refused\n"
            answers.append(f"=== {name}\n{output}")
    case.with_suffix(".txt").write_text("".join(answers))


def record() -> None:
    for tool, builds in [("kustomize", of_kustomize), ("flux", of_flux)]:
        for case in (CASES / tool).glob("*.toml"):
            record_case(case, builds)
