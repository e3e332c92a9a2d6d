"""What the real parsers answer on a sample of each generator's inputs."""

from comparisons import ALL
from comparisons.frame import ROOT


def record() -> None:
    for comparison in ALL:
        comparison.write(ROOT / "tests/data/dialects", comparison.recorded)
