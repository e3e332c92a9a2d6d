#!/usr/bin/env python3
"""Run the TUI in tmux, and draw its screen as docs/screen.svg."""

import argparse
import html
import os
import re
import subprocess
import tempfile
import time
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CHART = ROOT / "charts-under-test" / "unquoted-password"
COLUMNS, ROWS = 120, 34
WIDTH, HEIGHT, MARGIN = 9, 19, 12
PATIENCE = 60


@dataclass(frozen=True)
class Palette:
    background: str
    foreground: str
    colours: tuple[str, ...]


DARK = Palette(
    "#16181d",
    "#d8dce3",
    ("#16181d", "#f2707a", "#8fce7a", "#e8c170", "#6cb0f5", "#cf8fe8", "#5fc4cf", "#d8dce3"),
)


@dataclass(frozen=True)
class Pen:
    colour: int | None = None
    attributes: frozenset[int] = frozenset()


BOLD, DIM, ITALIC, UNDERLINED, REVERSED, CROSSED_OUT = 1, 2, 3, 4, 7, 9

# Fonts leave gaps between these, so they are drawn: a path through a cell, and its thickness.
BORDERS = {
    "─": ("m0 9.5h9", 1),
    "│": ("m4.5 0v19", 1),
    "╭": ("m9 9.5q-4.5 0-4.5 4.5v5", 1),
    "╮": ("m0 9.5q4.5 0 4.5 4.5v5", 1),
    "╰": ("m9 9.5q-4.5 0-4.5-4.5v-5", 1),
    "╯": ("m0 9.5q4.5 0 4.5-4.5v-5", 1),
    "━": ("m0 9.5h9", 2),
    "┃": ("m4.5 0v19", 2),
    "┏": ("m9 9.5h-4.5v9.5", 2),
    "┓": ("m0 9.5h4.5v9.5", 2),
    "┗": ("m9 9.5h-4.5v-9.5", 2),
    "┛": ("m0 9.5h4.5v-9.5", 2),
}


def after(pen: Pen, parameters: str) -> Pen:
    """The pen after one SGR sequence. The TUI uses no backgrounds and only sixteen colours."""
    codes = iter(int(code or 0) for code in parameters.split(";"))
    for code in codes:
        if code == 0:
            pen = Pen()
        elif code < 10:
            pen = replace(pen, attributes=pen.attributes | {code})
        elif code < 30:
            pen = replace(pen, attributes=pen.attributes - ({1, 2} if code == 22 else {code - 20}))
        elif code == 38:
            pen = replace(pen, colour=(next(codes), next(codes))[1] % 8)
        elif code < 40 or code >= 90:
            pen = replace(pen, colour=None if code == 39 else code % 10)
    return pen


def cells(capture: str) -> Iterator[tuple[int, int, str, Pen]]:
    pen = Pen()
    for row, line in enumerate(capture.splitlines()):
        column = 0
        for parameters, character in re.findall(r"\x1b\[([0-9;]*)m|(.)", line):
            if character:
                yield row, column, character, pen
                column += 2 if unicodedata.east_asian_width(character) in "WF" else 1
            else:
                pen = after(pen, parameters)


def shapes(row: int, run: list[tuple[int, str]], pen: Pen, palette: Palette) -> Iterator[str]:
    """Neighbouring cells that have one pen."""
    colour = palette.foreground if pen.colour is None else palette.colours[pen.colour]
    x, y, width = run[0][0] * WIDTH, row * HEIGHT, (run[-1][0] - run[0][0] + 1) * WIDTH
    faint = ' opacity=".55"' if DIM in pen.attributes else ""
    bars = [(REVERSED, 0, HEIGHT), (UNDERLINED, 16, 1), (CROSSED_OUT, 9, 1)]
    for _, top, height in (bar for bar in bars if bar[0] in pen.attributes):
        yield f'<path d="M{x} {y + top}h{width}v{height}H{x}" fill="{colour}"{faint}/>'
    for thickness in (1, 2):
        drawn = [(at, BORDERS[it]) for at, it in run if it in BORDERS]
        path = "".join(f"M{at * WIDTH} {y}{d}" for at, (d, own) in drawn if own == thickness)
        if path:
            yield f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{thickness}"{faint}/>'
    ink = palette.background if REVERSED in pen.attributes else colour
    font = ' font-weight="bold"' * (BOLD in pen.attributes)
    font += ' font-style="italic"' * (ITALIC in pen.attributes)
    words = []
    for is_text, group in groupby(run, lambda it: not it[1].isspace() and it[1] not in BORDERS):
        if is_text:
            word = list(group)
            text = html.escape("".join(character for _, character in word))
            words.append(
                f'<text x="{word[0][0] * WIDTH}" y="{y + 14}" textLength="{len(word) * WIDTH}">'
                f"{text}</text>"
            )
    if words:
        yield f'<g fill="{ink}"{font}{faint}>{"".join(words)}</g>'


def picture(capture: str, columns: int, rows: int, palette: Palette) -> str:
    width, height = columns * WIDTH + 2 * MARGIN, rows * HEIGHT + 2 * MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-size="15"',
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
        f'<rect width="{width}" height="{height}" rx="8" fill="{palette.background}"/>',
        f'<g transform="translate({MARGIN} {MARGIN})">',
    ]
    for (row, pen), run in groupby(cells(capture), lambda cell: (cell[0], cell[3])):
        lines.extend(shapes(row, [(column, it) for _, column, it, _ in run], pen, palette))
    return "\n".join([*lines, "</g>", "</svg>", ""])


def capture_screen(program: Path) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    with tempfile.TemporaryDirectory() as folder:

        def tmux(*arguments: str) -> str:
            command = ["tmux", "-u", "-f", os.devnull, "-S", f"{folder}/socket", *arguments]
            return subprocess.check_output(command, cwd=CHART, env=environment, encoding="utf-8")

        size = ("-x", str(COLUMNS), "-y", str(ROWS))
        arguments = ("-f", "ci/prod-values.yaml")
        tmux("new-session", "-d", *size, str(program), *arguments)
        try:
            deadline = time.monotonic() + PATIENCE
            while "r fix" not in tmux("capture-pane", "-p"):
                if time.monotonic() > deadline:
                    raise SystemExit("the finding and its fix never appeared")
                time.sleep(0.1)
            return tmux("capture-pane", "-p", "-e", "-N")
        finally:
            tmux("kill-server")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="a build of helmloupe")
    capture = capture_screen(parser.parse_args().program.resolve())
    (ROOT / "docs" / "screen.svg").write_text(picture(capture, COLUMNS, ROWS, DARK), "utf-8")


if __name__ == "__main__":
    main()
