"""The programs that have a format of their own. None is given a config with which it would serve."""

import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from random import Random

from .frame import PARSERS, Answer, Comparison, go_program, mutate, program, some
from .servers import AWKWARD, each_in_a_file, statement, word

HOCON_LIBRARY = "/usr/share/java/typesafe-config.jar"


def around_a_value(frames: list[str], special: list[str]) -> Callable[[Random], bytes]:
    """Each frame has `VALUE` where an awkward value goes."""

    def generate(random: Random) -> bytes:
        awkward = AWKWARD + special * 2
        value = some(random, [word(random, awkward), *special], 2, least=1)
        value = random.choice([value, word(random, awkward)])
        damaged = mutate(random, value, awkward, any_byte=False)
        return random.choice(frames).encode().replace(b"VALUE", damaged)

    return generate


def run(*command: str | Path, given: bytes = b"") -> tuple[bool, str, str]:
    done = subprocess.run(command, input=given, capture_output=True, check=False)
    output, log = (it.decode(errors="replace") for it in (done.stdout, done.stderr))
    return done.returncode == 0, output, log


def ask_postgres(file: Path) -> Answer:
    flags = ["-C", "a.b", "-D", str(file.parent), f"--config-file={file}"]
    accepted, value, log = run("postgres", *flags)
    if accepted:
        return [(["a.b"], value.removesuffix("\n"))]
    return False if "syntax error" in log else None


def ask_apache(file: Path) -> Answer:
    """`Define` takes a name and a value, and the dump of the configuration repeats them."""
    modules = Path(shutil.which("apache2") or "").resolve().parents[1] / "lib/apache2/modules"
    needed = [
        f"LoadModule mpm_event_module {modules}/mod_mpm_event.so",
        "ServerName x",
        "ErrorLog /dev/null",
    ]
    flags = [part for directive in needed for part in ("-C", directive)]
    accepted, dump, _ = run(
        "apache2", "-t", "-d", file.parent, "-f", file, "-DDUMP_RUN_CFG", *flags
    )
    found = re.search(r"Define: k=(.*)\nUser", dump, re.DOTALL)
    is_plain = accepted and found and not re.search(rb"\s(''|\"\")", file.read_bytes())
    return statement(["Define", "k", found[1]]) if found and is_plain else None


def ask_ssh(file: Path) -> Answer:
    """`-G` prints the configuration and connects to nothing."""
    accepted, dump, log = run("ssh", "-G", "-T", "-F", file, "host")
    found = re.search(r"(?m)^user (.*)$", dump)
    if accepted and found:
        return statement(["User", found[1]])
    return False if "invalid quotes" in log or "no argument after" in log else None


def ask_pgbouncer(file: Path) -> Answer:
    """The unknown section that is added ends the run."""
    file.write_bytes(file.read_bytes() + b"\n[stop]\n")
    log = run("pgbouncer", file)[2]
    if "syntax error" in log:
        return False
    return True if 'invalid section "stop"' in log and "ignoring" not in log else None


def nats(random: Random) -> bytes:
    """Without variables, which the real parser looks up."""
    frames = ["k: VALUE\n", "a { b = VALUE }\n", "a [\n VALUE, 1kb\n]\n", 'a: {"b" VALUE; c 1}\n']
    special = ["1", "-", "1.5", "2k", "on", "//", ",", "}", "]", ":", "\\r"]
    return around_a_value(frames, special)(random).replace(b"$", b"%")


COMPARISONS = [
    Comparison(
        "postgresql",
        "postgresql",
        around_a_value(
            ["a.b = VALUE\n", "a.b VALUE # c\n", "a.b='VALUE'"],
            ["''", "1", "0x1F", "MB", ".", "-", ":", "e5", "\\101"],
        ),
        each_in_a_file(ask_postgres),
    ),
    Comparison(
        "pgbouncer",
        "pgbouncer",
        around_a_value(
            ["[databases]\ndb = host=a password=VALUE", "[pgbouncer]\nauth_user = VALUE"],
            ["''", " user=a"],
        ),
        each_in_a_file(ask_pgbouncer),
    ),
    Comparison(
        "rabbitmq",
        "rabbitmq",
        around_a_value(["a.b = VALUE\n", " k=VALUE # c\r\n", "k = 1\nk = VALUE"], ["'''", "\n"]),
        program("escript", PARSERS / "read_rabbitmq.escript"),
        tolerance=0.01,
    ),
    Comparison("nats", "nats", nats, go_program("nats.go"), tolerance=0.02),
    Comparison(
        "apache",
        "apache",
        around_a_value(["Define k VALUE\n"], ["\\\n"]),
        each_in_a_file(ask_apache),
        recorded=80,
        tolerance=0.03,
    ),
    Comparison(
        "ssh-config",
        "ssh-config",
        around_a_value(["User VALUE\n", "User = VALUE # c\n"], ["\\ "]),
        each_in_a_file(ask_ssh),
    ),
    Comparison(
        "hocon",
        "hocon",
        around_a_value(
            ["a.b = VALUE\n", "a { b: VALUE }", '{"a": {"b": VALUE}}', "a = [VALUE, 1]"],
            ['"""', "//", "${x}", ":", "@", ",", "1.10", "\\u00e9", "[1]"],
        ),
        program("java", "-cp", HOCON_LIBRARY, PARSERS / "ReadHocon.java"),
        tolerance=0.01,
    ),
    Comparison(
        "oslo-config",
        "oslo-config",
        around_a_value(["[s]\nk = VALUE\n", "[s]\nk: VALUE\nk=1"], ["$$", "\\$", "\n ", "\n"]),
        program("/usr/bin/python3", PARSERS / "read_oslo.py"),
        tolerance=0.01,
    ),
]
