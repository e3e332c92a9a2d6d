"""toYaml, toYamlPretty, toJson and toToml, as Helm 4 prints them."""

import base64
import json
import os
import re
import subprocess
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from .frame import Answer, Comparison, some
from .yaml_files import BREAKS, MARKS, TYPED, WORDS

KEYS = [*WORDS, *["a1", "a2", "a10", "a01", "A", "B", "_", "1", "10", "9", "a-1", "a.b"], ""]
NUMBERS = [0, -1, 12, 1234567, 1234567.5, 0.25, 1e-7, 1e20, 1e21, 2**53, 2**63, -(2**63)]
TEMPLATE = """answers:
{{- range .Files.Lines "inputs" }}
- "{{ b64dec . | fromJson | FUNCTION | b64enc }}"
{{- end }}
"""


def tree(random: Random) -> bytes:
    def string() -> str:
        match random.randrange(5):
            case 0:
                return random.choice(TYPED)
            case 1:
                return some(random, [*WORDS, *[" "] * 12, *random.sample(MARKS + BREAKS, 2)], 60)
            case _:
                return some(random, [*WORDS, *MARKS, *BREAKS, *"\n\n  \x01\x1b<&"], 4)

    def table(depth: int) -> dict[str, object]:
        names = (random.choice([*random.sample(KEYS, 4), string()]) for _ in range(3))
        return {name: value(depth - 1) for name in [*names][: random.randint(0, 3)]}

    def value(depth: int) -> object:
        match random.randrange(7 if depth > 0 else 4):
            case 0:
                return random.choice([*NUMBERS, True, False, None])
            case 1 | 2 | 3:
                return string()
            case 4:
                return [value(depth - 1) for _ in range(random.randint(0, 2))]
            case _:
                return table(depth)

    return json.dumps(table(3)).encode()


def ask_helm(function: str, inputs: list[bytes]) -> list[Answer]:
    """What a function prints is given as one setting without a path."""
    answers: list[Answer] = []
    with TemporaryDirectory() as folder:
        chart = Path(folder)
        (chart / "Chart.yaml").write_text("{apiVersion: v2, name: emit, version: 1.0.0}\n")
        (chart / "templates").mkdir()
        (chart / "templates/out.yaml").write_text(TEMPLATE.replace("FUNCTION", function))
        # Helm refuses a file of more than 5 MiB.
        for start in range(0, len(inputs), 2000):
            lines = map(base64.b64encode, inputs[start : start + 2000])
            (chart / "inputs").write_bytes(b"\n".join(lines))
            output = subprocess.check_output([os.environ["HELM4"], "template", chart], text=True)
            printed = re.findall(r'(?m)^- "(.*)"$', output)
            answers += [[([], base64.b64decode(text).decode())] for text in printed]
    return answers


COMPARISONS = [
    Comparison(function, function, tree, partial(ask_helm, function), recorded=recorded)
    for function, recorded in [
        ("toYaml", 120),
        ("toYamlPretty", 40),
        ("toJson", 20),
        ("toToml", 40),
    ]
]
