"""What both Helms print for the snippets in tests/data/templates."""

from snippets import generate, sheet
from snippets.helm import CASES

GENERATED = CASES / "generated.txt"


def record() -> None:
    for path in sorted(set(CASES.glob("*.txt")) - {GENERATED}):
        sheet.record(path)
    generate.write(GENERATED, "recorded", 500)
