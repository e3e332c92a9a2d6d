"""The settings of Redis and Valkey, from how the real servers answer wrong values."""

import re
import subprocess
import tempfile
import time
from pathlib import Path

from .table import Sources, Versions, in_order, with_gap_filled


def names(server: Path) -> list[str]:
    """Hidden settings are listed only when asked for by name, so each word of the program is."""
    words = sorted(set(re.findall(rb"(?<=\0)[a-z][a-z0-9_-]{2,60}(?=\0)", server.read_bytes())))
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "socket")
        command = [str(server), "--port", "0", "--unixsocket", str(socket), "--save", ""]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as running:
            while not socket.exists() and running.poll() is None:
                time.sleep(0.05)
            client = [
                str(server.with_name(server.name.replace("server", "cli"))),
                "-s",
                str(socket),
            ]
            asked = [*client, "config", "get", "*", *(it.decode() for it in words)]
            answer = subprocess.run(asked, capture_output=True, text=True, check=False).stdout
            running.kill()
    return sorted(set(answer.split("\n")[:-1:2]))


def complaint(server: Path, line: str) -> str:
    """A last line that is never valid keeps the server from starting."""
    config = f"{line}\nport none\n"
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [server, "-"], input=config, cwd=folder, capture_output=True, text=True, check=False
        )
    return done.stderr.strip().rsplit("\n", 1)[-1] if "at line 1\n" in done.stderr else ""


def kind(server: Path, name: str) -> str:
    why = complaint(server, f"{name} ?")
    if "'yes' or 'no'" in why:
        return "bool"
    if "memory" in why:
        return "redis-size:%" if "percent" in why else "redis-size"
    if "into an integer" in why:
        answers = (complaint(server, f"{name} {it}") for it in (-(2**62), 2**62))
        bounds = next(
            filter(None, (re.search(r"between (-?\d+) and (\d+)", it) for it in answers)), None
        )
        return f"int:{bounds[1]}..{bounds[2]}" if bounds else "int"
    if "wrong number" in why or "wrong number" not in complaint(server, f"{name} 1 1"):
        return "words:1.."
    choices = re.search(r"one of the following: (.*)", why)
    return "any-case:" + choices[1].replace(", ", ",") if choices else "string"


def settings(sources: Sources, program: str) -> Versions:
    versions = {}
    for server in sources.programs(program):
        said = subprocess.check_output([server, "--version"], text=True)
        if (found := re.search(r"v=(\d+\.\d+)", said)) and said.lower().startswith(program[:5]):
            versions[found[1]] = {"directives": {it: kind(server, it) for it in names(server)}}
    return in_order(versions)


def redis(sources: Sources) -> Versions:
    versions = with_gap_filled(settings(sources, "redis-server"), "7.2", "7.0", "7.4")
    return with_gap_filled(versions, "8.0", "7.4", "8.6")


def valkey(sources: Sources) -> Versions:
    return settings(sources, "valkey-server")
