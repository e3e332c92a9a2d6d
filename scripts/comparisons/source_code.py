"""String literals of Python, PHP and SQL."""

import ast
import sqlite3
import warnings
from contextlib import closing
from pathlib import Path
from random import Random

from .frame import Answer, Comparison, some
from .own_formats import run
from .servers import AWKWARD, PLAIN, each_in_a_file, statement

ESCAPES = ["\\x4", "\\101", "\\u00e9", "\\u{e9}", "\\e", "\\$", "\\\n", "''"]


def literal(random: Random, quotes: list[str]) -> str:
    quote = random.choice(quotes)
    return quote + some(random, PLAIN + AWKWARD + ESCAPES, 5) + quote.lstrip("r")


def ask_python(inputs: list[bytes]) -> list[Answer]:
    return [read_python(source.decode()) for source in inputs]


def read_python(source: str) -> Answer:
    """Only what the dialect looks at counts: strings, brackets and indentation."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(source).body
    except SyntaxError as error:
        known = ["unterminated", "unicode error", "indent", "never closed", "continuation"]
        return False if any(part in error.msg for part in known) else None
    match body:
        case [ast.Expr(ast.Constant(str(text)))] if source.count(source[-1]) == 2:
            return True if "#" in source else statement([text])
    return True


def python_source(random: Random) -> bytes:
    if random.random() < 0.7:
        return literal(random, ["'", '"', "r'", '"""']).encode()
    lines = ["if a:", "a = 1", "a = (1,", "2)", "# c", "", "def f():", "pass"]
    indented = (random.choice(["", "", "  ", "    "]) + it for it in random.choices(lines, k=3))
    return "\n".join(indented).encode()


def php_source(random: Random) -> bytes:
    """Without parentheses and backticks, so that it can do nothing but print."""
    return f"<?php echo {literal(random, [chr(39), chr(34)])}".encode() + b"\n;"


def ask_php(file: Path) -> Answer:
    accepted, output, _ = run("php", "-n", file)
    source = file.read_text()
    if source.count(source[len("<?php echo ")]) != 2:
        return True if accepted else None
    if not accepted:
        return False if "Parse error" in output and "{" not in source else None
    return True if "Warning" in output else statement(["<?php echo", output, ";"])


def read_sql(source: bytes) -> Answer:
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            (text,) = database.execute(source.decode()).fetchone()
        except sqlite3.Error as error:
            return False if "unrecognized token: \"'" in str(error) else None
    is_one_string = source.decode() == "SELECT '" + str(text).replace("'", "''") + "'"
    return statement(["SELECT", text]) if is_one_string else True


COMPARISONS = [
    Comparison("python", "python", python_source, ask_python),
    Comparison("php", "php", php_source, each_in_a_file(ask_php), recorded=60),
    Comparison(
        "sql",
        "sql",
        lambda random: ("SELECT " + literal(random, ["'"])).encode(),
        lambda inputs: [read_sql(source) for source in inputs],
        recorded=60,
    ),
]
