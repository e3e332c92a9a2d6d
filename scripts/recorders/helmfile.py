"""What `helmfile template` prints for the small repositories in tests/data/helmfile.

Their charts are all local, so nothing is fetched. HELMFILE and KUSTOMIZE name the programs.
"""

import json
import os
import shutil
import subprocess
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CASES = Path(__file__).resolve().parents[2] / "tests/data/helmfile"


def template(files: dict[str, str], environment: str) -> str | None:
    """The manifests, or None if helmfile refused."""
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home, "repository")
        shutil.copytree(CASES / "chart", folder / "chart")
        for name, content in files.items():
            file = folder / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode())
        programs = [Path(os.environ[name]).parent for name in ("HELM4", "KUSTOMIZE")]
        command = [os.environ["HELMFILE"], "--environment", environment, "template"]
        done = subprocess.run(
            [*command, "--skip-deps", "--concurrency", "1", "--sequential-helmfiles"],
            cwd=folder,
            env={
                "HOME": home,
                "PATH": os.pathsep.join(map(str, programs)),
                "HELMFILE_UPGRADE_NOTICE_DISABLED": "true",
            },
            capture_output=True,
            check=False,
        )
        return done.stdout.decode() if done.returncode == 0 else None


def record_case(path: Path) -> None:
    case = tomllib.loads(path.read_text())
    if not case.get("is_recorded", True):
        return
    environments = case.get("environments", ["default"])
    answers = {name: template(case["files"], name) for name in environments}
    path.with_suffix(".json").write_text(json.dumps(answers, indent=1) + "\n")


def record() -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(record_case, CASES.glob("*.toml")))
