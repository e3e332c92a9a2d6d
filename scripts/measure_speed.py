#!/usr/bin/env python3
"""Time helmloupe beside `helm template`, as whole processes, on the charts that you name.

Each time is the best of several runs, taken in turn. With --keystrokes it also opens the TUI on a
pseudo-terminal and types into a value: a keystroke lasts until the screen stops changing.
"""

import argparse
import fcntl
import os
import pty
import select
import shlex
import struct
import subprocess
import sys
import tempfile
import termios
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

CLUSTER = ["--namespace", "apps", "--kube-version", "1.33.0"]
KEYSTROKES = 20
# Seconds without output after which the screen counts as settled.
QUIET = 0.4


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float
    status: int


def cost(command: list[str]) -> Cost:
    silence = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_WRONLY, 0) for number in (1, 2)]
    start = time.perf_counter()
    process = os.posix_spawnp(command[0], command, os.environ, file_actions=silence)
    _, status, usage = os.wait4(process, 0)
    seconds = time.perf_counter() - start
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return Cost(seconds, usage.ru_maxrss / unit, os.waitstatus_to_exitcode(status))


def settle(terminal: int, quiet: float) -> float:
    """Reads until nothing more comes, and returns when the last output came."""
    last = time.perf_counter()
    while select.select([terminal], [], [], quiet)[0]:
        os.read(terminal, 1 << 16)
        last = time.perf_counter()
    return last


def keystroke(program: str, flags: list[str], setting: str) -> float:
    """The median time of a keystroke that lengthens the value of `setting`."""
    *maps, key = setting.split(".")
    lines = [f"{'  ' * depth}{name}:" for depth, name in enumerate([*maps, key])]
    terminal, screen = pty.openpty()
    fcntl.ioctl(screen, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 160, 0, 0))
    with tempfile.TemporaryDirectory() as folder:
        values = Path(folder, "values.yaml")
        values.write_text("\n".join(lines) + " a")
        command = [program, *flags, "-f", str(values)]
        # The session's leader takes the first terminal that it opens as its own.
        opening = ["sh", "-c", 'exec "$@" <"$0"', os.ttyname(screen), *command]
        with subprocess.Popen(opening, stdout=screen, start_new_session=True) as tui:
            try:
                settle(terminal, 5 * QUIET)
                os.write(terminal, b"1" + b"j" * len(maps) + b"a")
                settle(terminal, QUIET)
                times = []
                for _ in range(KEYSTROKES):
                    start = time.perf_counter()
                    os.write(terminal, b"b")
                    times.append(settle(terminal, QUIET) - start)
            finally:
                tui.kill()
    os.close(terminal)
    os.close(screen)
    return median(times)


def measure(args: argparse.Namespace, chart: str) -> tuple[float, float]:
    """Prints a row, and returns how many times faster `render` and `--check` are than Helm."""
    flags = [*shlex.split(chart), *CLUSTER]
    commands = [
        [args.helm, "template", "demo", *flags],
        [args.program, "render", "demo", *flags],
        [args.program, "--check", "--release", "demo", "--format", "json", *flags],
    ]
    rounds = [[cost(command) for command in commands] for _ in range(args.runs)]
    helm, render, check = (min(column) for column in zip(*rounds, strict=True))
    if helm.status or render.status or check.status not in (0, 1):
        sys.exit(
            f"{chart}: Helm, render and --check exit {helm.status, render.status, check.status}"
        )
    times = {"render": render.seconds, "check": check.seconds}
    if args.keystrokes:
        times["keystroke"] = keystroke(args.program, flags, args.keystrokes)
    print(f"{chart}\n  helm {helm.seconds * 1e3:.0f} ms, {helm.megabytes:.0f} MB", end="")
    for name, seconds in times.items():
        print(f"; {name} {seconds * 1e3:.1f} ms ({helm.seconds / seconds:.1f}x)", end="")
    print(f"; check {check.megabytes:.0f} MB")
    return helm.seconds / render.seconds, helm.seconds / check.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("charts", nargs="+", help="a chart, perhaps with flags: 'app -f prod.yaml'")
    parser.add_argument("--program", default="target/dist/helmloupe")
    parser.add_argument("--helm", default="helm")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--keystrokes", metavar="PATH", help="a string of the values to type into")
    args = parser.parse_args()
    ratios = [measure(args, chart) for chart in args.charts]
    render, check = (geometric_mean(column) for column in zip(*ratios, strict=True))
    print(f"geometric mean of {len(ratios)}: render {render:.1f}x, check {check:.1f}x")


if __name__ == "__main__":
    main()
