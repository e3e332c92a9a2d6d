#!/usr/bin/env python3
"""Time finding one version in a 50 MB index on loopback, beside `helm pull`, each with no cache."""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from measure_speed import Cost, cost

SIZE = 50_000_000
VERSIONS = 200
ENTRY = """\
  - annotations:
      category: Database
      images: |
        - name: {name}
          image: registry.example/library/{name}:{version}-debian-12-r0
        - name: {name}-exporter
          image: registry.example/library/{name}-exporter:{version}-debian-12-r0
      licenses: Apache-2.0
    apiVersion: v2
    appVersion: {version}
    created: "2025-01-31T12:00:00.123456789Z"
    dependencies:
    - name: common
      repository: oci://registry.example/charts
      version: 2.x.x
    description: A store of keys and values that keeps its data in memory, and that
      is often used as a cache or as a queue.
    digest: {digest}
    keywords:
    - cache
    - database
    name: {name}
    urls:
    - {name}-{version}.tgz
    version: {version}
"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def publish(folder: Path, helm: str) -> None:
    (folder / "app-7").mkdir()
    (folder / "app-7/Chart.yaml").write_text("apiVersion: v2\nname: app-7\nversion: 1.7.0\n")
    subprocess.run([helm, "package", "app-7"], cwd=folder, check=True, capture_output=True)
    digest = hashlib.sha256((folder / "app-7-1.7.0.tgz").read_bytes()).hexdigest()
    with (folder / "index.yaml").open("w") as index:
        index.write("apiVersion: v1\nentries:\n")
        for chart in range(SIZE // (VERSIONS * len(ENTRY))):
            index.write(f"  app-{chart}:\n")
            for minor in range(VERSIONS):
                index.write(
                    ENTRY.format(name=f"app-{chart}", version=f"1.{minor}.0", digest=digest)
                )


def without_cache(command: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as home:
        os.chdir(home)
        os.environ.update(XDG_CACHE_HOME=home, XDG_CONFIG_HOME=home, HELMLOUPE_OFFLINE="")
        return cost(command)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("target/dist/helmloupe"))
    parser.add_argument("--helm", default="helm")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        publish(Path(folder), args.helm)
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        chart = ["app-7", "--repo", f"http://127.0.0.1:{server.server_port}", "--version", "1.7.0"]
        commands = [[args.helm, "pull", *chart], [str(args.program.resolve()), "fetch", *chart]]
        rounds = [[without_cache(command) for command in commands] for _ in range(3)]
    helm, own = (min(column) for column in zip(*rounds, strict=True))
    if helm.status or own.status:
        sys.exit(f"Helm and helmloupe exit {helm.status} and {own.status}")
    print(
        f"helm pull {helm.seconds:.2f} s, {helm.megabytes:.0f} MB; helmloupe {own.seconds:.2f} s, "
        f"{own.megabytes:.0f} MB: {helm.seconds / own.seconds:.0f} times faster"
    )


if __name__ == "__main__":
    main()
