#!/usr/bin/env python3
"""Rewrite the generated tables of crates/kube. CONTRIBUTING.md names the inputs."""

import argparse
import json
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from kubernetes import built_in, custom

SOURCES = Path(__file__).parent.parent / "crates/kube/src"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--built-in", nargs="+", type=Path, help="unpacked k8s-openapi crates")
    parser.add_argument("--custom", type=Path, help="what `kubectl get crd -o json` printed")
    args = parser.parse_args()
    if not args.built_in and not args.custom:
        parser.error("give --built-in or --custom")
    if args.built_in:
        (SOURCES / "schema/table.rs").write_text(built_in.source(args.built_in))
    if args.custom:
        kinds, schemas = custom.tables(json.loads(args.custom.read_text())["items"])
        (SOURCES / "custom/kinds.txt").write_text(kinds)
        (SOURCES / "custom/schemas.jsonl").write_text(schemas)


if __name__ == "__main__":
    main()
