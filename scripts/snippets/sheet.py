"""A file of snippets with Helm's answers; tests/data/templates/README.md has the format."""

from collections.abc import Iterator
from pathlib import Path

from .helm import CASES, Answer, ask

ANSWER_MARKS = ("=> ", "3> ", "4> ")
CONTINUATION = "|"


def is_snippet(entry: str) -> bool:
    return bool(entry) and not entry.startswith("#")


def entries(text: str) -> list[str]:
    """Comments, blank lines and snippets, without the answers."""
    found: list[str] = []
    for line in text.removesuffix("\n").split("\n"):
        if line.startswith(CONTINUATION):
            found[-1] += "\n" + line.removeprefix(CONTINUATION).removeprefix(" ")
        elif not line.startswith(ANSWER_MARKS):
            found.append(line)
    return found


def lines(found: list[str], answers: Iterator[tuple[Answer, Answer]]) -> Iterator[str]:
    for entry in found:
        first, *rest = entry.split("\n")
        yield first
        yield from (f"{CONTINUATION} {line}" if line else CONTINUATION for line in rest)
        if is_snippet(entry):
            three, four = next(answers)
            yield from [f"=> {four}"] if three.agrees(four) else [f"3> {three}", f"4> {four}"]


def write(sheet: Path, found: list[str]) -> None:
    """Write the entries, with both Helms' answers under each snippet."""
    own_values = sheet.with_suffix(".yaml")
    values = own_values if own_values.exists() else CASES / "values.yaml"
    snippets = [entry for entry in found if is_snippet(entry)]
    answers = zip(ask("3", snippets, values), ask("4", snippets, values), strict=True)
    sheet.write_bytes("".join(line + "\n" for line in lines(found, answers)).encode())


def record(sheet: Path) -> None:
    write(sheet, entries(sheet.read_bytes().decode()))
