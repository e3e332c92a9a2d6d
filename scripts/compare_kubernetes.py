#!/usr/bin/env python3
"""Mutate manifests, send each mutant to a real API server and to helmloupe, and compare.

Prints each refusal that helmloupe misses and each mutant that only helmloupe refuses, then the
figures. Objects that the server refuses as they are make no mutants, but are compared too.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True

from kubernetes import custom
from kubernetes.mutants import Change, Mutator
from kubernetes.server import Server, objects_in

# The rules that say that the API server refuses an object.
ERRORS = ("escape/not-encoded", "reference/missing-volume", "reference/selector-matches-nothing")
ERRORS_AND_WARNINGS = ("reference/unknown-field", "reference/unserved-api", "type/wrong-type")
BATCH = 1000


def is_refusal(finding: Any) -> bool:
    rule, severity = finding["rule"], finding["severity"]
    is_own = finding["family"] == "kubernetes" and rule != "kubernetes/pod-cannot-start"
    is_loud = severity != "note" and (is_own or rule in ERRORS_AND_WARNINGS)
    return bool(is_loud or (severity == "error" and rule in ERRORS))


def refusals(product: Path, version: str, definitions: list[Any], batch: list[Any]) -> list[str]:
    """What helmloupe says of each manifest, as the only template of a chart; empty if nothing."""
    with tempfile.TemporaryDirectory() as scratch:
        for number, manifest in enumerate(batch):
            Path(scratch, f"{number}/templates").mkdir(parents=True)
            Path(scratch, f"{number}/Chart.yaml").write_text(
                "{apiVersion: v2, name: a, version: 1.0.0}"
            )
            text = json.dumps(manifest, indent=1, ensure_ascii=False).replace("{{", r"\u007b\u007b")
            Path(scratch, f"{number}/templates/a.yaml").write_text(text)
        listed = {"apiVersion": "v1", "kind": "List", "items": definitions}
        Path(scratch, "cluster.json").write_text(json.dumps(listed))
        flags = ["--kube-version", version, "--cluster", "cluster.json", "--format", "json"]
        command = [str(product.resolve()), "--check", *map(str, range(len(batch))), *flags]
        environment = os.environ | {"HELMLOUPE_OFFLINE": "1"}
        done = subprocess.run(
            command, cwd=scratch, env=environment, capture_output=True, check=False
        )
    if done.returncode not in (0, 1):
        raise SystemExit(f"exit {done.returncode}: {done.stderr.decode()}")
    report, said = json.loads(done.stdout), [""] * len(batch)
    for finding in report["findings"]:
        if is_refusal(finding) or finding["rule"] in ("render/failed", "render/invalid-manifest"):
            for target in finding["targets"]:
                said[int(report["targets"][target]["path"])] = (
                    f"{finding['rule']}: {finding['message']}"
                )
    return said


def read_seeds(kubectl: str, files: list[Path]) -> list[Any]:
    seeds = {}
    for manifest in (it for file in files for it in objects_in(kubectl, file)):
        manifest.get("metadata", {}).pop("namespace", None)
        seeds[json.dumps(manifest, sort_keys=True)] = manifest
    return list(seeds.values())


def defined(definition: Any) -> tuple[str, str]:
    return definition["spec"]["group"], definition["spec"]["names"]["kind"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("product", type=Path)
    parser.add_argument("manifests", type=Path, nargs="+", help="YAML files, such as renders")
    parser.add_argument("--kubeconfig", type=Path, required=True, help="of a throwaway server")
    parser.add_argument("--kubectl", default="kubectl")
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--least", type=float, default=97, help="percent that must be caught")
    parser.add_argument("--record", type=Path, help="write the server's answers there")
    args = parser.parse_args()
    server = Server(args.kubectl, args.kubeconfig)
    seeds = read_seeds(args.kubectl, args.manifests)
    used = {(it["apiVersion"].split("/")[0], it["kind"]) for it in seeds}
    shipped = [
        it for it in seeds if it["kind"] == "CustomResourceDefinition" and defined(it) in used
    ]
    # helmloupe is given no definition of the kinds that it has tables for.
    installed = server.install(shipped)
    definitions = [it for it in installed if defined(it) in used and not custom.is_covered(it)]
    # A change to an installed definition would be judged as an update.
    stored = {it["metadata"]["name"] for it in installed}
    known = [it for it in seeds if server.collection(it["apiVersion"], it["kind"])]
    known = [it for it in known if it.get("metadata", {}).get("name") not in stored]
    cases: list[tuple[Any, Change | None, str | None]] = [
        (it, None, server.refusal(it)) for it in known
    ]
    version = server.version()
    sound = [it for it, _, refusal in cases if refusal is None]
    recorded = []
    for number, change in Mutator(sound, args.seed).sample(sound, args.count):
        seed = sound[number]
        # Nobody can know that a cluster has no definition of some kind.
        if change.path[0] not in ("apiVersion", "kind") or "." not in seed["apiVersion"]:
            refusal = server.refusal(change.applied_to(seed))
            cases.append((seed, change, refusal))
            pointer = "".join(
                f"/{str(it).replace('~', '~0').replace('/', '~1')}" for it in change.path
            )
            title = f"{seed['kind']}/{seed['metadata']['name']}"
            recorded.append([title, change.verb, pointer, change.value, refusal is not None])
    if args.record:
        lines = sorted(json.dumps(it, separators=(",", ":")) for it in recorded)
        args.record.write_text("\n".join([*lines, ""]))
    manifests = [change.applied_to(seed) if change else seed for seed, change, _ in cases]
    batches = (manifests[at : at + BATCH] for at in range(0, len(manifests), BATCH))
    ours = [it for batch in batches for it in refusals(args.product, version, definitions, batch)]
    missed = false = 0
    for (seed, mutation, refusal), said in zip(cases, ours, strict=True):
        if bool(refusal) != bool(said):
            missed, false = missed + bool(refusal), false + bool(said)
            what = f"{seed['kind']}/{seed['metadata'].get('name')} {mutation}"[:260]
            print(
                f"{'missed' if refusal else 'false alarm'}: {what}\n    {(refusal or said)[:300]!r}"
            )
    refused = sum(refusal is not None for *_, refusal in cases)
    share = 100 * (refused - missed) / max(refused, 1)
    print(
        f"{len(known)} objects of {len({it['kind'] for it in known})} kinds, {len(recorded)} mutants: "
        f"{refused - missed}/{refused} refusals caught ({share:.1f}%), "
        f"{false} false alarms on the {len(cases) - refused} accepted"
    )
    sys.exit(bool(false) or share < args.least)


if __name__ == "__main__":
    main()
