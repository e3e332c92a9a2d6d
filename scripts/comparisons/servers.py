"""MariaDB, Redis, nginx and HAProxy. Each is asked in a way that makes it print what it read."""

import re
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from .frame import Answer, Comparison, Parser, Settings, mutate, some

PLAIN = ["a", "b1", "x", "/", "é", "à"] * 5
AWKWARD = [*"\"'\\# \t;=$", '\\"', "\\'", "\\\\", "\\n", "\\t", "\\x41", "\\s", "\\ "]


def word(random: Random, awkward: list[str]) -> str:
    quote = random.choice(["", "", '"', '"', "'"])
    return quote + some(random, PLAIN + awkward, 4, least=1) + quote


def each_in_a_file(read: Callable[[Path], Answer]) -> Parser:
    def ask(inputs: list[bytes]) -> list[Answer]:
        answers = []
        with TemporaryDirectory() as folder:
            file = Path(folder, "input.cnf")
            for source in inputs:
                file.write_bytes(source)
                answers.append(read(file))
        return answers

    return ask


def statement(words: list[str]) -> Settings:
    return [([0, index], text) for index, text in enumerate(words)]


def mysql_file(random: Random) -> bytes:
    header = random.choice(["[client]\n"] * 9 + [" [Client ] x\n", "[client\n", "# c\n"])
    lines = [
        random.choice(["k", "a-b", " k ", "; k"])
        + random.choice(["=", " = ", ""])
        + word(random, AWKWARD)
        for _ in range(random.randint(1, 3))
    ]
    body = random.choice(["\n", "\r\n", " # c\n"]).join(lines)
    return header.encode() + mutate(random, body, [*AWKWARD, "\n"], any_byte=False)


def ask_mariadb(file: Path) -> Answer:
    command = ["my_print_defaults", f"--defaults-file={file}", "client"]
    run = subprocess.run(command, capture_output=True, check=False)
    if run.returncode != 0:
        return False
    if re.search(rb"(?m)^\s*=", file.read_bytes()):
        return True  # For an option without a name, MariaDB prints what precedes it in memory.
    options = ("\n" + run.stdout.decode(errors="replace"))[:-1].split("\n--")[1:]
    parts = (option.partition("=") for option in options)
    return [(["client", key], value if sign else True) for key, sign, value in parts]


def redis_line(random: Random) -> bytes:
    words = [word(random, [*AWKWARD, "\\a", "\\xZ", "\v"]) for _ in range(random.randint(1, 3))]
    return b"k " + mutate(random, " ".join(words), AWKWARD, any_byte=False)


def ask_redis(inputs: list[bytes]) -> list[Answer]:
    """Inline commands are split by the same function as the lines of redis.conf."""
    with TemporaryDirectory() as folder:
        address = Path(folder, "socket")
        command = ["redis-server", "--port", "0", "--unixsocket", str(address), "--save", ""]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
            try:
                while not address.exists() and server.poll() is None:
                    time.sleep(0.05)
                return [split_by_redis(address, line) for line in inputs]
            finally:
                server.terminate()


def split_by_redis(address: Path, line: bytes) -> Answer:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(address))
        connection.sendall(b"RPUSH words " + line + b"\r\nLPOP words 999\r\n")
        replies = connection.makefile("rb")
        if replies.readline().startswith(b"-"):
            return False
        count = int(replies.readline()[1:])
        words = [replies.read(int(replies.readline()[1:]) + 2)[:-2] for _ in range(count)]
    return statement([text.decode(errors="replace") for text in words])


def nginx_words(random: Random) -> bytes:
    awkward = [*AWKWARD, "{", "}", ")", "${a}", "\n"]
    words = " ".join(word(random, awkward) for _ in range(random.randint(1, 3)))
    return b"t " + mutate(random, words, awkward, any_byte=False) + b" end;"


def nginx_blocks(random: Random) -> bytes:
    inside = ["set $a b;", "set $a '}';", "# }\n", 'if ($a = "b") { break; }', "set $a ${a}b;\n"]
    text = some(random, [f"location /{n} {{ {some(random, inside, 2)} }}\n" for n in "ab"], 2, 1)
    return mutate(random, text, [*"{};\"'#\\ \n"], any_byte=False)


def run_nginx(file: Path, context: str) -> tuple[bool | None, str]:
    """Whether the syntax of `file` passed, and the log. An unknown directive then ends the run."""
    main = file.with_name("nginx.conf")
    main.write_text(f"events {{}} http {{ {context} stop; }}")
    command = ["nginx", "-t", "-e", "stderr", "-p", str(file.parent), "-c", str(main)]
    log = subprocess.run(command, capture_output=True, check=False).stderr.decode(errors="replace")
    if 'unknown directive "stop"' in log:
        return True, log
    return (False if re.search(r"\[emerg\] \S+ unexpected (?!.* in condition)", log) else None), log


def ask_nginx_for_words(file: Path) -> Answer:
    """In `types` any words are allowed, and nginx repeats those that it has seen before."""
    accepted, log = run_nginx(file, f"types {{ include {file}; mark m m; include {file}; }}")
    if 'unexpected "{"' in log:
        return None  # `types` allows no block, though the syntax may.
    warning = r'duplicate extension "(.*?)", content type: "(.*?)", previous'
    pairs = re.findall(warning, log.partition('content type: "mark" in')[2], re.DOTALL)
    if accepted and pairs and pairs[-1][0] == "end" and all(kind == "t" for _, kind in pairs):
        return statement(["t", *(text for text, _ in pairs)])
    return accepted


def ask_nginx_for_syntax(file: Path) -> Answer:
    return run_nginx(file, f"server {{ include {file}; }}")[0]


def haproxy_line(random: Random) -> bytes:
    awkward = [*AWKWARD, "\\#", "\\$", "\\x4", "$A", "${A}", "${A[*]}", "${A"]
    text = some(random, [word(random, awkward) for _ in range(2)], 2, least=1)
    ending = random.choice([b"\n"] * 12 + [b"\r\n", b" # c\n", b""])
    return b".notice x" + mutate(random, text, awkward, any_byte=False) + ending


def ask_haproxy(file: Path) -> Answer:
    """`.notice` prints its one argument, in which HAProxy has expanded the variables."""
    run = subprocess.run(["haproxy", "-c", "-f", file], capture_output=True, check=False)
    log = run.stderr.decode(errors="replace")
    if " at position " in log:
        return False
    notice = re.search(r":1\]: '(.*?)'\.\n(\[|Configuration|\Z)", log, re.DOTALL)
    if notice is None:
        return True if file.read_bytes().endswith(b"\n") else None
    # An empty word ends the arguments unseen.
    if re.search(rb"\$|\s(''|\"\")", file.read_bytes()):
        return True
    return statement([".notice", notice[1]])


COMPARISONS = [
    Comparison("mysql", "mysql", mysql_file, each_in_a_file(ask_mariadb), names_fold=True),
    Comparison("redis", "redis", redis_line, ask_redis),
    Comparison("nginx-words", "nginx", nginx_words, each_in_a_file(ask_nginx_for_words)),
    Comparison(
        "nginx-syntax", "nginx", nginx_blocks, each_in_a_file(ask_nginx_for_syntax), recorded=60
    ),
    Comparison("haproxy", "haproxy", haproxy_line, each_in_a_file(ask_haproxy)),
]
