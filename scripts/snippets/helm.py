"""Asking a real Helm what many snippets print, each in a chart of its own.

Starting Helm costs as much as two hundred snippets, and `helm template` stops at the first error.
`helm lint` takes any number of charts and reports each one's error, so every chart is made to
fail with its output in the message.
"""

import base64
import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

CASES = Path(__file__).resolve().parents[2] / "tests/data/templates"

REPORTER = '{{ include (print "OUT:" (include "c/templates/_snippet.tpl" . | b64enc) ":") . }}'
REPORTED = re.compile(r'no template "OUT:([A-Za-z0-9+/=]*):"')
# `helm lint` answers these in its own way.
NEEDS_TEMPLATE_COMMAND = re.compile(r"\b(fail|required|lookup|Release|Capabilities)\b")
CHARTS_A_RUN = 1000
LONGEST_CAUSE = 100


@dataclass(frozen=True)
class Answer:
    output: bytes | None
    is_parse_error: bool = False
    cause: str = ""

    def agrees(self, other: "Answer") -> bool:
        return (self.output, self.is_parse_error) == (other.output, other.is_parse_error)

    def __str__(self) -> str:
        if self.output is None:
            return f"{'parse ' * self.is_parse_error}error: {self.cause}"
        try:
            text = self.output.decode()
        except UnicodeDecodeError:
            return f"hex: {self.output.hex()}"
        return json.dumps(text, ensure_ascii=not text.replace("\n", "").isprintable())


def read_answer(report: str) -> Answer:
    if output := REPORTED.search(report):
        return Answer(base64.b64decode(output[1]))
    innermost = re.split(r">:\s|error at \([^)]*\): ", report)[-1]
    cause = re.sub(r"0x[0-9a-f]{6,}", "0x…", " ".join(innermost.split("\n\n")[0].split()))
    cause = "".join(character for character in cause if character.isprintable())
    return Answer(None, "parse error at (c/" in report, cause[:LONGEST_CAUSE].strip())


def run(major: str, arguments: list[str], folder: str) -> str:
    command = [os.environ[f"HELM{major}"], *arguments]
    environment = {"HOME": folder, "TZ": "UTC"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    return (done.stdout if arguments[0] == "lint" else done.stderr).decode(errors="replace")


def lint(major: str, charts: list[str], flags: list[str], folder: str) -> dict[str, str]:
    """The error of each chart, but for those that crash Helm."""
    printed = run(major, ["lint", *charts, *flags], folder)
    if not printed and (half := len(charts) // 2):
        return lint(major, charts[:half], flags, folder) | lint(major, charts[half:], flags, folder)
    sections = (section.partition("\n") for section in printed.split("==> Linting ")[1:])
    return {name: report.partition("[ERROR] templates/: ")[2] for name, _, report in sections}


def lay_out(chart: Path, snippet: str) -> None:
    (chart / "templates").mkdir(parents=True)
    shutil.copyfile(CASES / "chart/Chart.yaml", chart / "Chart.yaml")
    if "Files" in snippet:
        shutil.copytree(CASES / "chart/files", chart / "files")
    (chart / "templates/NOTES.txt").write_text(REPORTER)
    (chart / "templates/_snippet.tpl").write_bytes(snippet.encode())


def ask(major: str, snippets: list[str], values: Path) -> list[Answer]:
    flags = ["-f", str(values)]
    charts = {f"c{number}": snippet for number, snippet in enumerate(snippets)}
    together = [name for name, text in charts.items() if not NEEDS_TEMPLATE_COMMAND.search(text)]
    with TemporaryDirectory() as folder:
        for name, snippet in charts.items():
            lay_out(Path(folder, name), snippet)
        reports: dict[str, str] = {}
        for start in range(0, len(together), CHARTS_A_RUN):
            reports |= lint(major, together[start : start + CHARTS_A_RUN], flags, folder)
        return [
            read_answer(reports.get(name) or run(major, ["template", name, *flags], folder))
            for name in charts
        ]
