"""What both Helms print for the snippets in tests/data/templates."""

from snippets import sheet
from snippets.helm import CASES


def record() -> None:
    for path in sorted(CASES.glob("*.txt")):
        sheet.record(path)
