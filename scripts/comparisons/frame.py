"""What a comparison is, and the files of samples that the tests of `crates/dialects` read."""

import json
import os
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

ROOT = Path(__file__).resolve().parents[2]
PARSERS = Path(__file__).with_name("parsers")

Scalar = str | int | float | bool | None
Settings = list[tuple[list[str | int], Scalar]]
# What a real parser read, with paths as `helmloupe read` gives them; or just whether it accepts
# the input; or how its error begins; or None, which drops the input, if it gave no verdict.
Answer = Settings | bool | str | None
Parser = Callable[[list[bytes]], list[Answer]]


@dataclass(frozen=True)
class Comparison:
    name: str
    # A dialect, or a template function that writes one.
    dialect: str
    generate: Callable[[Random], bytes]
    ask: Parser
    # The real parser does not tell how a name was spelt.
    names_fold: bool = False
    # How many samples are kept for `cargo test`.
    recorded: int = 120
    # The share of answers that may differ, for reasons given in docs/consumers.md.
    tolerance: float = 0

    def write(self, folder: Path, count: int, seed: int = 0) -> None:
        """Ask the real parser about `count` different inputs, and save its answers."""
        random = Random(f"{self.name} {seed}")
        inputs: dict[bytes, None] = {}
        while len(inputs) < count:
            inputs[self.generate(random)] = None
        answers = zip(inputs, self.ask(list(inputs)), strict=True)
        rows: list[object] = [
            {"dialect": self.dialect, "names_fold": self.names_fold, "tolerance": self.tolerance}
        ]
        rows += [_sample(source, answer) for source, answer in answers if answer is not None]
        lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
        (folder / f"{self.name}.jsonl").write_text("".join(lines))


def _sample(source: bytes, answer: Settings | bool | str) -> dict[str, object]:
    sample: dict[str, object]
    try:
        sample = {"input": source.decode()}
    except UnicodeDecodeError:
        sample = {"input": {"hex": source.hex()}}
    if isinstance(answer, str):
        return sample | {"accepted": False, "error": answer}
    if isinstance(answer, bool):
        return sample | {"accepted": answer}
    return sample | {"accepted": True, "settings": answer}


def program(*command: str | Path) -> Parser:
    """A parser that takes one input a line, in hexadecimal, and prints one answer a line."""

    def ask(inputs: list[bytes]) -> list[Answer]:
        debian_go = {"GO111MODULE": "off", "GOPATH": "/usr/share/gocode"}
        lines = "".join(source.hex() + "\n" for source in inputs).encode()
        run = subprocess.run(
            command, input=lines, env=os.environ | debian_go, stdout=subprocess.PIPE, check=True
        )
        return [json.loads(line) for line in run.stdout.splitlines()]

    return ask


def go_program(source: str, *arguments: str) -> Parser:
    """A file of `parsers/` whose `main` calls `serve`."""
    return program("go", "run", PARSERS / "serve.go", PARSERS / source, *arguments)


def some(random: Random, pieces: Sequence[str], most: int, least: int = 0) -> str:
    return "".join(random.choices(pieces, k=random.randint(least, most)))


def mutate(random: Random, text: str, pieces: Sequence[str], any_byte: bool = True) -> bytes:
    """Leave half of all inputs alone; in the rest insert, delete, replace or repeat bytes."""
    data = bytearray(text.encode())
    for _ in range(random.choice([0, 0, 0, 1, 1, 3])):
        at = random.randint(0, len(data))
        piece = random.choice(pieces).encode()
        if any_byte and random.random() < 0.3:
            piece = random.randbytes(1)
        match random.randrange(5):
            case 0 | 1:
                data[at:at] = piece
            case 2:
                del data[at : at + random.choice([1, 1, 2, 99])]
            case 3:
                data[at : at + 1] = piece
            case _:
                data[at:at] = data[random.randint(0, at) : at]
    return bytes(data) if any_byte else data.decode(errors="ignore").encode()
