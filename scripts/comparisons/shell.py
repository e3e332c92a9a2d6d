"""bash and dash: `-n` for the grammar, and a function that prints its arguments for words."""

import re
import shutil
import subprocess
from random import Random

from .frame import Answer, Comparison, Settings, some

# `w` prints its words and `h` its here-document. There is no PATH and there are no globs.
PRELUDE = rb"""set -f +B; PATH=
w() { printf '%s\0' w "$@"; printf '\1'; }
h() { IFS= read -r -d '' body; printf 'h\0END\0%s\0\1' "$body"; }
"""
HARMLESS = ["a", "b1", "é", "=", "#", "*", "{", "}", "[", "!", "%", "-"]
OPERATORS = [*" \t;&|<>()"]


def word(random: Random) -> str:
    """Built from parts that substitute nothing, so that running it only prints it."""
    parts = [
        some(random, [piece for piece in HARMLESS if piece != "#"], 2, least=1)
        + some(random, "#", 1),
        "\\" + random.choice([*HARMLESS, *OPERATORS, *"\"'\\$`"]),
        "x\\\n",
        "'" + some(random, [*HARMLESS, *OPERATORS, *'"\\$`\n'], 4) + "'",
        '"' + some(random, [*HARMLESS, *OPERATORS, *"'\n", *escapes('"\\$`a\n'), "$ "], 4) + '"',
        "$'"
        + some(random, [*HARMLESS, *escapes("tneq'\"\\"), "\\x41.", "\\101", "\\u0041"], 3)
        + "'",
    ]
    return some(random, parts, 3, least=1)


def escapes(letters: str) -> list[str]:
    return ["\\" + letter for letter in letters]


def printing_script(random: Random) -> bytes:
    def command() -> str:
        if random.random() < 0.8:
            words = " ".join(word(random) for _ in range(random.randint(1, 3)))
            return "w " + words + random.choice(["\n", "; ", " # it's\n"])
        operator = random.choice(["<<", "<<-", "<< "]) + random.choice(["END", "'END'", "E\\ND"])
        pieces = [*HARMLESS, *"\"' \t\n", "\n\t", " END.", *escapes('\\$`"a'), "$ "]
        return f"h {operator}\n{some(random, pieces, 8)}\nEND\n"

    return "".join(command() for _ in range(random.randint(1, 2))).encode()


def split_by_bash(script: bytes) -> Answer:
    command = [shutil.which("bash") or "bash", "--norc"]
    run = subprocess.run(command, input=PRELUDE + script, env={}, capture_output=True, check=True)
    settings: Settings = []
    for number, words in enumerate(run.stdout.decode().split("\1")):
        settings += [([number, at], text) for at, text in enumerate(words.split("\0")[:-1])]
    return settings


WORDS = [
    *["a", "-f", "'a b'", '"a $b"', "$a", "${a:-b c}", '"${a%%"b"}"', "$((1 + (2)))", "`a b`"],
    *["$'a\\'b'", "a#b", "\\(", "fi", "{a,b}", '"$(a "b")"', "2>&1", "> f", "<<< a", "<(a)"],
]
FORMS = [
    "if LIST; then LIST; fi",
    "if LIST\nthen LIST\nelif LIST; then LIST; else LIST; fi",
    "while LIST; do LIST; done < f",
    "for a in WORD WORD; do LIST; done",
    "for ((a = 0; a < 2; a++)); do LIST; done",
    "case WORD in a | b) LIST ;; (*) ;; esac",
    "{ LIST; }",
    "( LIST )",
    "f() { LIST; }",
    "function f { LIST; }",
    "LIST && LIST",
    "! a | LIST",
    "a & LIST # it's\n:",
    "a=$( LIST )",
    "a=(b 'c d') b",
    "(( a > 1 ))",
    "a <<END\nit's $a\nEND\nLIST",
]
STRAYS = [*";&|()'\"`{}\n#\\<>", "$(", "${", ";;", " fi ", " do ", " then ", " done ", " esac "]


def grammar_script(random: Random) -> bytes:
    def commands(depth: int) -> str:
        if depth == 0 or random.random() < 0.3:
            return " ".join(["a", *random.choices(WORDS, k=random.randint(0, 2))])
        form = re.sub("WORD", lambda _: random.choice(WORDS[:12]), random.choice(FORMS))
        return re.sub("LIST", lambda _: commands(depth - 1), form)

    tokens = re.findall(r"\w+|\W", commands(2))
    for _ in range(random.choice([0, 1, 1, 2])):
        at = random.randint(0, len(tokens))
        tokens[at : at + random.randint(0, 1)] = random.choice([[], [random.choice(STRAYS)]])
    test = random.choice(["", "", "[[ $a == @(b|c) && ( -n b ) ]]\n", "[[ a =~ ^(b|#c d)$ ]]\n"])
    return (test + "".join(tokens) + "\n").encode()


def judge_syntax(script: bytes) -> Answer:
    """Accepted if bash accepts it, and refused if both refuse it. `-n` runs nothing."""

    def accepts(shell: str) -> bool:
        return (
            subprocess.run([shell, "-n"], input=script, capture_output=True, check=False).returncode
            == 0
        )

    if accepts("bash"):
        return True
    return None if accepts("dash") else False


COMPARISONS = [
    Comparison(
        "shell-words",
        "shell",
        printing_script,
        lambda inputs: [*map(split_by_bash, inputs)],
        recorded=80,
    ),
    Comparison(
        "shell-syntax",
        "shell",
        grammar_script,
        lambda inputs: [*map(judge_syntax, inputs)],
        tolerance=0.008,
    ),
]
