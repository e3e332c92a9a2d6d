"""go-yaml, sigs.k8s.io/yaml, encoding/json, encoding/xml, HCL 1, expat and tomllib."""

import datetime
import math
import re
import tomllib
from random import Random
from xml.parsers import expat

from .frame import Answer, Comparison, Settings, go_program, mutate, some
from .yaml_files import yaml_file

PLAIN = ["a", "b", "x y", "é", "😀", "#", "/", "1", "=", "$", "{", "}"]
NUMBERS = [
    "0",
    "-0",
    "12",
    "-7",
    "1.5",
    "-0.25",
    "1e3",
    "1E-2",
    "2.5e+10",
    "9223372036854775807",
    "true",
    "false",
]
SHARED_ESCAPES = ["\\n", "\\t", '\\"', "\\\\", "\\b", "\\f", "\\r", "\\u00e9"]


def json_file(random: Random) -> bytes:
    escapes = [*SHARED_ESCAPES, "\\/", "\\ud83d\\ude00", "\\ud83d", "\\ude00", "\x7f", "\\u0000"]

    def string() -> str:
        return '"' + some(random, PLAIN + escapes, 3) + '"'

    def value(depth: int) -> str:
        gap = random.choice(["", "", " ", "\n", "\t\r"])
        parts = range(random.randint(0, 3))
        match random.randrange(5 if depth else 3):
            case 0:
                return random.choice([*NUMBERS, "null", "1e999", "18446744073709551616"])
            case 1 | 2:
                return string()
            case 3:
                return "[" + f",{gap}".join(value(depth - 1) for _ in parts) + f"{gap}]"
            case _:
                return (
                    "{" + ",".join(f"{gap}{string()}:{gap}{value(depth - 1)}" for _ in parts) + "}"
                )

    return mutate(random, value(3), [*"\"\\,:[]{}'-+.e0\n\t", "//", "\ufeff", "\\u1"])


def toml_file(random: Random) -> bytes:
    def key() -> str:
        return ".".join(
            random.choices([*"abcdefg", "k-1", '"a b"', "'é'", '""'], k=random.randint(1, 2))
        )

    def value(depth: int) -> str:
        quote = random.choice(['"', '"', "'", '"""', "'''"])
        pieces = PLAIN + SHARED_ESCAPES + (["\n", "\\\n  ", quote[0]] if len(quote) > 1 else [])
        parts = range(random.randint(0, 2))
        match random.randrange(6 if depth else 4):
            case 0:
                return random.choice([*NUMBERS, "0x1F", "0o7", "1_000", "+1", "inf", "-inf", "nan"])
            case 1 | 2 | 3:
                return quote + some(random, pieces, 4) + quote
            case 4:
                return (
                    "["
                    + random.choice([", ", ", # c\n"]).join(value(depth - 1) for _ in parts)
                    + "]"
                )
            case _:
                return "{" + ", ".join(f"{key()} = {value(depth - 1)}" for _ in parts) + "}"

    def line() -> str:
        return random.choice([f"{key()} = {value(2)}"] * 5 + [f"[{key()}]", f"[[{key()}]]", "# c"])

    text = "".join(line() + random.choice(["\n", " # it's\n"]) for _ in range(random.randint(1, 4)))
    return mutate(random, text, [*"\"'\\,.=[]{}#_\n\t "])


def flatten(value: object, path: list[str | int]) -> Settings:
    match value:
        case dict():
            return [row for key, item in value.items() for row in flatten(item, [*path, key])]
        case list():
            return [row for at, item in enumerate(value) for row in flatten(item, [*path, at])]
        case float() if not math.isfinite(value):
            return [(path, {"inf": "+Inf", "-inf": "-Inf", "nan": "NaN"}[str(value)])]
        case str() | int() | float():
            return [(path, value)]
    assert isinstance(value, datetime.date | datetime.time)
    return [(path, value.isoformat())]


def read_with_tomllib(source: bytes) -> Answer:
    """tomllib knows TOML 1.0, so it has no say on what 1.1 added, nor on integers past 64 bits."""
    try:
        settings = flatten(tomllib.loads(source.decode()), [])
    except UnicodeDecodeError:
        return False
    except tomllib.TOMLDecodeError:
        return (
            None
            if re.search(rb"\\[ex]|[=\[,]\s*\{(.*,\s*\}|[^}]*[\n#]|.*[,{=]\s*[\n#])", source)
            else False
        )
    is_huge = (abs(value) > 2**63 - 1 for _, value in settings if isinstance(value, int))
    return None if any(is_huge) else settings


def xml_file(random: Random) -> bytes:
    pieces = [*PLAIN, "&lt;", "&amp;", "&quot;", "&#233;", "&#x41;", ">", " ", "\n", "\r\n", "\t"]

    def element(depth: int) -> str:
        name, quote = random.choice(["a", "b", "é", "c-d.e"]), random.choice("\"'")
        names = random.sample("xyz", random.randint(0, 2))
        start = name + "".join(f" {n}={quote}{some(random, pieces, 3)}{quote}" for n in names)
        parts = [some(random, pieces, 3) for _ in range(3)] + ["<!-- c -->", "<![CDATA[<&\r\n]]>"]
        parts += [element(depth - 1) for _ in range(2 if depth else 0)]
        return (
            f"<{start}/>"
            if random.random() < 0.2
            else f"<{start}>{some(random, parts, 3)}</{name}>"
        )

    start = random.choice(["", "", "\n", "<!-- c -->", "<!DOCTYPE a>"])
    body = mutate(random, element(2), [*"<>&;\"'/= !-", "]]>", "--", "&x;", "&#1;"])
    return (random.choice(["", '<?xml version="1.0"?>']) + start).encode() + body


def read_with_expat(source: bytes) -> Answer:
    settings: Settings = []
    path: list[str | int] = []
    text: list[str] = []

    def end_text(*_: str) -> None:
        if "".join(text).strip():
            settings.append(([*path, "#text"], "".join(text)))
        text.clear()

    def start(name: str, attributes: dict[str, str]) -> None:
        end_text()
        path.append(name)
        settings.extend(([*path, "@" + key], value) for key, value in attributes.items())

    def end(_: str) -> None:
        end_text()
        path.pop()

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.CommentHandler = text.append, end_text
    try:
        parser.Parse(source, True)
    except expat.ExpatError:
        return False
    return settings


def ask_go_for_xml(inputs: list[bytes]) -> list[Answer]:
    """Go accepts much that is not well-formed, and keeps tabs and line breaks in attributes."""

    def comparable(source: bytes, answer: Answer) -> Answer:
        if re.search(rb"=.*]]>", source, re.DOTALL) and read_with_expat(source) is not False:
            return None  # Go alone refuses `]]>` in an attribute.
        if not isinstance(answer, list):
            return answer
        if read_with_expat(source) is False:
            return None
        in_attributes = (str(value) for path, value in answer if path[-1] != "#text")
        return True if re.search("[\t\n]", "".join(in_attributes)) else answer

    return [*map(comparable, inputs, go_program("trees.go", "xml")(inputs))]


def hcl_file(random: Random) -> bytes:
    def string() -> str:
        return '"' + some(random, [*PLAIN, *SHARED_ESCAPES, '${f("a")}', "\\x41", "\\101"], 3) + '"'

    def value(depth: int) -> str:
        match random.randrange(7 if depth else 5):
            case 0:
                return random.choice([*NUMBERS, "0x1F", "017"])
            case 1:
                lines = some(random, ["a\n", "  b \\n\n", '    "${c}"\n', "\n"], 3)
                return f"<<{random.choice(['', '-'])}END\n{lines}{random.choice(['', '  '])}END\n"
            case 2 | 3 | 4:
                return string()
            case 5:
                return "[" + ", ".join(value(depth - 1) for _ in range(random.randint(0, 2))) + "]"
            case _:
                return "{" + body(depth - 1) + "}"

    def item(depth: int) -> str:
        key = random.choice(["a", "b_c", "d-e.f", "é", string()])
        if depth and random.random() < 0.3:
            return f"{key} {some(random, [string() + ' ', 'x '], 2)}{{\n{body(depth - 1)}}}"
        return f"{key} = {value(depth)}"

    def body(depth: int) -> str:
        ends = ["\n", "\n", "\r\n", ", ", " # c\n", " // c\n", " /* c */ "]
        return "".join(item(depth) + random.choice(ends) for _ in range(random.randint(1, 2)))

    return b"z = 0\n" + mutate(random, body(2), [*'"\\,=[]{}#/*$<-.\n ', "${"]) + b"\nz = 1\n"


COMPARISONS = [
    Comparison(
        "go-yaml",
        "go-yaml",
        yaml_file,
        go_program("trees.go", "go-yaml"),
        recorded=400,
        tolerance=0.001,
    ),
    *(
        Comparison(name, name, yaml_file, go_program("trees.go", name), tolerance=0.001)
        for name in ["go-yaml-v3", "kubernetes-yaml"]
    ),
    Comparison("json", "json", json_file, go_program("trees.go", "json")),
    Comparison(
        "toml", "toml", toml_file, lambda inputs: [*map(read_with_tomllib, inputs)], recorded=80
    ),
    Comparison("xml", "xml", xml_file, lambda inputs: [*map(read_with_expat, inputs)], recorded=80),
    Comparison("xml-go", "xml", xml_file, ask_go_for_xml, recorded=30),
    Comparison(
        "hcl1", "hcl1", hcl_file, go_program("trees.go", "hcl1"), recorded=80, tolerance=0.005
    ),
]
