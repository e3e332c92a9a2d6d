#!/usr/bin/env python3
"""Give the keys and certificates that templates make to openssl, and compare them with Helm's.

Helm 4.2.0 is found through the environment variable HELM4.
"""

import argparse
import difflib
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

TEMPLATE = """
{{- $ca := genCA "root é" 30 }}
{{- $ec := genCAWithKey "ec" 10000 (genPrivateKey "ecdsa") }}
{{- $again := buildCustomCert (b64enc $ec.Cert) (b64enc $ec.Key) }}
{{- $own := genSelfSignedCert "*.own_name" nil (list "own") 1 }}
{{- $signed := genSignedCert "web" (list "10.0.0.1" "::1") (list "web" "*.web") 2 $ca }}
{{- $edwards := genSelfSignedCertWithKey "" nil (list "a") 1 (genPrivateKey "ed25519") }}
{{- $mixed := genSignedCertWithKey "mixed" nil nil 3 $again $ca.Key }}
# {{ dict "pairs" (list (list $ca $ca) (list $ec $ec) (list $own $own) (list $signed $ca)
    (list $edwards $edwards) (list $mixed $ec))
    "keys" (list (genPrivateKey "rsa") (genPrivateKey "dsa")) | toJson }}
"""
# Serial numbers, times, and the bytes of keys, identifiers and signatures.
VARIES = re.compile(
    r"^ *([0-9a-fA-F]{2}:?)+\n|(?<=Not Before: ).*|(?<=Not After : ).*", re.MULTILINE
)


def openssl(*arguments: str | Path, given: str) -> str:
    command = ["openssl", *arguments]
    return subprocess.run(
        command, input=given, text=True, stdout=subprocess.PIPE, check=True
    ).stdout


def describe_key(key: str) -> str:
    openssl("pkey", "-check", "-noout", given=key)
    return (
        f"{key.splitlines()[0]} {openssl('pkey', '-text', '-noout', given=key).splitlines()[0]}\n"
    )


def describe_pair(pair: dict[str, str], issuer: Path) -> str:
    openssl("verify", "-check_ss_sig", "-CAfile", issuer, given=pair["Cert"])
    public = openssl("x509", "-pubkey", "-noout", given=pair["Cert"])
    if public != openssl("pkey", "-pubout", given=pair["Key"]):
        sys.exit("a certificate does not belong to its key")
    text = openssl("x509", "-text", "-noout", "-nameopt", "utf8,show_type", given=pair["Cert"])
    return VARIES.sub("", text) + describe_key(pair["Key"])


def describe(command: list[str], folder: Path) -> list[str]:
    printed = subprocess.check_output([*command, folder / "c"], text=True)
    made = json.loads(printed.splitlines()[-1].removeprefix("# "))
    text = "".join(describe_key(key) for key in made["keys"])
    for pair, issuer in made["pairs"]:
        (folder / "issuer.pem").write_text(issuer["Cert"])
        text += describe_pair(pair, folder / "issuer.pem")
    return text.splitlines()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built helmloupe")
    program = parser.parse_args().program
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "c/templates").mkdir(parents=True)
        (folder / "c/Chart.yaml").write_text("{apiVersion: v2, name: c, version: 1.0.0}")
        (folder / "c/templates/made.yaml").write_text(TEMPLATE)
        theirs = describe([os.environ["HELM4"], "template"], folder)
        ours = describe([program, "render"], folder)
    differences = list(difflib.unified_diff(theirs, ours, "Helm", "helmloupe", lineterm=""))
    print("\n".join(differences) or "openssl accepts them all, and reads them as it reads Helm's")
    return int(bool(differences))


if __name__ == "__main__":
    sys.exit(main())
