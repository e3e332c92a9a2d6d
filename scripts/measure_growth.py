#!/usr/bin/env python3
"""Count the instructions that generated inputs take, and ten times as much of each.

Needs valgrind. With --releases it instead checks one repository of that size, whole and in shards.
With --chart-dir too, its releases are of the charts in that folder, each once in every cluster.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure_speed import cost

MOST = 12
SHARDS = 4
Files = dict[str, str]

CHART = {"c/Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n", ".git/HEAD": ""}
CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: NAME\ndata:\n"
WORKLOAD = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: NAME
spec:
  selector:
    matchLabels:
      app: NAME
  template:
    metadata:
      labels:
        app: NAME
    spec:
      containers:
        - name: app
          image: app:1
          ports: [{name: http, containerPort: 80}]
          envFrom:
            - configMapRef:
                name: NAME
"""
SERVICE = """\
apiVersion: v1
kind: Service
metadata:
  name: NAME
spec:
  selector:
    app: NAME
  ports: [{port: 80, targetPort: http}]
"""
APP = f"{CONFIG_MAP}  LEVEL: {{{{ .Values.level | quote }}}}\n---\n{WORKLOAD}---\n{SERVICE}"
HELM_RELEASE = """\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: NAME, namespace: apps}
spec:
  interval: 1h
  chart: {spec: {chart: ./c, sourceRef: {kind: GitRepository, name: flux-system}}}
  values: {level: NAME}
"""
KUSTOMIZATION = """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  path: ./apps
  sourceRef: {kind: GitRepository, name: flux-system}
"""
HELM_REPOSITORY = """\
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts, namespace: flux-system}
spec: {interval: 1h, url: "https://charts.example"}
"""


def each(count: int, text: str) -> str:
    """The text with each number in place of `#`."""
    return "".join(text.replace("#", str(at)) for at in range(count))


def releases(count: int) -> Files:
    apps = {f"apps/{at}.yaml": HELM_RELEASE.replace("NAME", f"app-{at}") for at in range(count)}
    template = APP.replace("NAME", "{{ .Release.Name }}")
    return {"root.yaml": KUSTOMIZATION, "c/templates/app.yaml": template, **apps}


def clusters(count: int, archives: Path) -> Files:
    names = (re.fullmatch(r"(.+?)-(v?\d+\.\d+.*)", it.stem) for it in archives.glob("*.tgz"))
    charts = sorted((name[1], name[2]) for name in names if name)
    if not charts:
        sys.exit(f"{archives} holds no NAME-VERSION.tgz")
    files = {}
    for at in range(count):
        cluster, number = divmod(at, len(charts))
        chart, version = charts[number]
        source = "sourceRef: {kind: HelmRepository, name: charts, namespace: flux-system}"
        spec = f"{{chart: {chart}, version: '{version}', {source}}}"
        head = re.sub("NAME|apps", f"app-{number}", HELM_RELEASE.split("  chart:")[0])
        folder = f"clusters/{cluster}"
        files[f"{folder}/{number}.yaml"] = f"{head}  chart: {{spec: {spec}}}\n"
        root = KUSTOMIZATION.replace("./apps", folder).replace("name: apps", "name: flux-system")
        files[f"{folder}/flux-system/gotk-sync.yaml"] = f"{root}---\n{HELM_REPOSITORY}"
    return files


def misspelt_releases(count: int) -> Files:
    return {name: text.replace("{level:", "{Level:") for name, text in releases(count).items()}


def templates(count: int) -> Files:
    apps = {f"c/templates/{at}.yaml": APP.replace("NAME", f"app-{at}") for at in range(count)}
    return {"c/values.yaml": "level: info\n", **apps}


def unused_keys(count: int) -> Files:
    template = CONFIG_MAP.replace("NAME", "a") + each(count, "  a#: {{ .Values.size#a | quote }}\n")
    return {
        "c/templates/a.yaml": template,
        "c/values.yaml": each(count, "size#a: small\n"),
        "c/ci/a-values.yaml": each(count, "sise#a: large\n"),
    }


def chained_variables(count: int) -> Files:
    chain = "".join(f"            - {{name: V{at + 1}, value: $(V{at})a}}\n" for at in range(count))
    return {"c/templates/a.yaml": WORKLOAD.replace("NAME", "a") + "          env:\n" + chain}


def faults(count: int) -> Files:
    settings = each(count, "    [s#]\n    password = {{ .Values.password# }}\n")
    template = CONFIG_MAP.replace("NAME", "a") + "  grafana.ini: |\n" + settings
    return {"c/templates/a.yaml": template, "c/values.yaml": each(count, "password#: a;#\n")}


def misspelt_keys(count: int) -> Files:
    return unused_keys(count) | {"c/ci/a-values.yaml": each(count, "Size#a: large\n")}


GROWTHS: dict[str, tuple[Callable[[int], Files], int, list[str]]] = {
    "releases": (releases, 100, []),
    "templates": (templates, 100, []),
    "unused keys": (unused_keys, 300, []),
    "chained variables": (chained_variables, 300, []),
    "findings": (faults, 300, []),
    "fixes, each in its own release": (misspelt_releases, 30, ["--fix"]),
    "fixes in one template": (faults, 20, ["--fix"]),
    "fixes in one values file": (misspelt_keys, 20, ["--fix"]),
}


def write(folder: str, files: Files) -> None:
    for name, text in (CHART | files).items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def instructions(program: Path, files: Files, flags: list[str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        write(folder, files)
        count = [
            "valgrind",
            "--tool=cachegrind",
            "--cache-sim=no",
            "--cachegrind-out-file=/dev/null",
        ]
        command = [*count, str(program), "--check", "--offline", *flags]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    found = re.search(r"I\s+refs:\s+([\d,]+)", done.stderr)
    if not found or done.returncode > 1:
        sys.exit(done.stderr)
    return int(found[1].replace(",", ""))


def large_repository(program: Path, count: int, archives: Path | None) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        write(folder, clusters(count, archives) if archives else releases(count))
        check = [str(program), "--check", "--offline", folder]
        check += ["--chart-dir", str(archives)] if archives else []
        whole = cost(check)
        shards = [cost([*check, "--shard", f"{at + 1}/{SHARDS}"]) for at in range(SHARDS)]
    times = ", ".join(f"{shard.seconds:.2f}" for shard in shards)
    print(f"{count} releases: {whole.seconds:.2f} s, {whole.megabytes:.0f} MB; shards: {times} s")
    # Other people's charts have findings.
    return whole.status <= bool(archives) and whole.megabytes < 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("target/dist/helmloupe"))
    parser.add_argument("--only", default="", help="only the inputs whose name holds this")
    parser.add_argument("--releases", type=int)
    parser.add_argument("--chart-dir", type=Path)
    args = parser.parse_args()
    program = args.program.resolve()
    if args.releases:
        sys.exit(not large_repository(program, args.releases, args.chart_dir))
    ratios = []
    for name, (generate, count, flags) in GROWTHS.items():
        if args.only in name:
            few, many = (instructions(program, generate(it), flags) for it in (count, 10 * count))
            ratios.append(many / few)
            print(
                f"{count} {name}: {few / 1e6:.0f} million, then {ratios[-1]:.1f} times", flush=True
            )
    sys.exit(max(ratios) > MOST)


if __name__ == "__main__":
    main()
