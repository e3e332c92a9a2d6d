"""Awkward constants of each sort, and values files made of them."""

import json
from collections.abc import Callable
from random import Random

from comparisons.frame import some

Maker = Callable[[Random], str]

KEYS = ["a", "b", "c", "a10", "a2", "B", "k.v", "é", "", "1", "true", "host", "path"]
WORDS = [
    *["a", "b", "foo", "Bar", "HTTP", "x1", "2xx", "Id", "é", "ß", "İ", "ǆ", "世界", "🔑", "«"],
    *[" ", " ", "  ", "\n", "\n", "\t", "\r\n", "\xa0", "\u2028", "\x1b", "\x7f", "\x85", "\ufeff"],
    *["-", "_", ".", ",", ": ", " #", "/", "'", '"', "\\", "<", "&", "%", "$", "*", "{", "[", "="],
    *["0", "1", "10", "1.5", "1e3", "0x1F", "true", "no", "null", "~", "2001-02-03", "1:30"],
    "a rather long run of words that the encoders have to fold ",
]
NUMBERS = [
    *["0", "1", "2", "3", "-1", "7", "42", "-13", "255", "1000000", "123456789", "010", "0x1F"],
    *["0.5", "1.0", "2.5", "-2.5", "0.1", "1e3", "1e-7", "1e21", "1234567.5", "3.14159", "1_000"],
    *["9007199254740993", "9223372036854775807"],
]
YAML_WORDS = ["true", "false", "yes", "off", "null", "~", "1.10", "0o17", "1:30", "2001-02-03"]


def pieces(choices: str, most: int, least: int = 0) -> Maker:
    """Strings of the pieces in `choices`, between which stand spaces; `␣` is a space."""
    split = [piece.replace("␣", " ").replace("↵", "\n") for piece in choices.split()]
    return lambda random: some(random, split, most, least)


def one_of(choices: str) -> Maker:
    return pieces(choices, 1, 1)


def chain(*makers: Maker) -> Maker:
    return lambda random: "".join(make(random) for make in makers)


def repeated(make: Maker, between: Maker, most: int) -> Maker:
    return lambda random: (
        make(random)
        + "".join(between(random) + make(random) for _ in range(random.randrange(most)))
    )


def text(random: Random) -> str:
    return some(random, WORDS, random.choice([1, 1, 3, 8]), random.choice([0, 1, 1]))


VERB = chain(
    one_of("%"),
    pieces("+ - # 0 ␣", 2),
    pieces("3 8 12", 1),
    pieces(". .0 .2 .10", 1),
    one_of("v v v s s d d q f g e x X t c b o O U T E G z"),
)
VERSION = chain(
    pieces("v", 1),
    repeated(one_of("0 0 1 1 2 19 01"), one_of("."), 3),
    pieces("-0 -rc.1 -alpha -gke.12 +b7 -01 -a..b", 1),
)
RANGE = chain(
    pieces("= != > < >= <= => =< ~ ~> ^ >=␣", 1),
    pieces("v", 1),
    repeated(one_of("0 1 1 2 19 x *"), one_of("."), 3),
    pieces("-0 -rc.1", 1),
)

# The sorts whose constants are strings.
STRINGS: dict[str, Maker] = {
    "text": text,
    "key": lambda random: random.choice(KEYS),
    "verb": VERB,
    "format": repeated(VERB, pieces("␣ - %% %[1]v %[3]d %*d %.*f %! é", 1), 3),
    "path": pieces("/ / . .. a b.txt .c d.tar.gz \\", 6),
    "encoded": pieces("YQ== YWI= YWJj MFRGG=== ME====== = A ↵ ␣ - /+", 3),
    "pattern": chain(
        pieces("(?i) (?m) (?s) (?U)", 1),
        pieces(
            r"a b o . . \d \w \s \S \b \B ^ $ * + ? *? +? | (a) (\w+) (?:b|) (?P<n>.) (?i:B) [a-z] "
            r"[^a] [[:upper:]] [\d-] []a] {2} {1,2} {,2} \pL \p{Han} \. \/ \- \z \A \x41 \Q.\E \1 "
            r"é ␣ ( [ \ (?=a) [a&&b] \<",
            4,
        ),
    ),
    "replacement": pieces(r"x $1 ${1} $1x $0 $n ${n} $$ $ ${ $9 \1 -", 3),
    "version": VERSION,
    "constraint": repeated(RANGE, one_of("␣ , ,␣ ␣||␣ ␣-␣"), 3),
    "type": one_of(
        "string int int64 float64 bool map slice invalid []string []interface␣{} <nil> "
        "map[string]interface␣{}"
    ),
    "layout": pieces(
        "2006 06 01 1 Jan January 02 2 _2 002 __2 Mon Monday 15 03 3 04 4 05 5 PM pm .000 .999 "
        ",000 MST -0700 -07:00 -07 Z07:00 Z0700 -07:00:00 ␣ - : T / 2006-01-02",
        5,
        1,
    ),
    "date": pieces("2024 1999 02 12 30 7 Feb feb Mon PM .123 UTC Z +0530 -08:00 ␣ - : T", 5, 1),
    "zone": one_of("UTC Europe/Berlin America/New_York Asia/Kolkata Nowhere"),
    "duration": pieces("1h 90m 1.5s 300ms 2us 1ns 25h 9000h - + .5h 1d 0", 3),
    "url": chain(
        pieces("http:// HTTPS:// s3:// mailto: // /", 1),
        pieces("u@ u:p@ u:p%40%2f@ :@ é@", 1),
        pieces("host ex.org [::1] 10.0.0.1 :80 :x é ␣", 2),
        pieces("/ /a /b%20c /é /%2F /%zz /../ ␣ ;p", 3),
        pieces("? ?a=1&b=%20 #f #a%20b #", 2),
    ),
    "yaml": pieces(
        "a:␣ b:␣ ↵ ↵ ↵␣␣ -␣ 1 1.5 x yes ~ 'q' \"d\\n\" [1,␣a] {k:␣v} |↵␣␣t >-↵␣␣u &n␣ *n ␣#c "
        "--- 0x1F 2001-02-03 1:␣ !!str␣ <<:␣",
        7,
    ),
    "json": pieces('{"a":1} {"a": {"b":[1,2.5,null]} } [ ] , [1,"x"] 1e3 "\\u00e9" null tru ␣', 3),
    "template": pieces("x ↵ {{.a}} {{.b.c}} {{-␣.␣-}} {{toYaml␣.}} {{len␣.}} {{ {{/*c*/}}", 3),
}


def quoted(string: str) -> str:
    """Spelt so that both Go and YAML read it."""
    spelt = json.dumps(string, ensure_ascii=False)
    return "".join(it if it.isprintable() else f"\\u{ord(it):04x}" for it in spelt)


def value(random: Random, sort: str, depth: int = 3) -> str:
    """In YAML's flow style."""
    if sort == "any":
        sort = random.choice(["text", "text", "number", "word", *["list", "map"] * (depth > 0)])
    size = random.randrange(5)
    match sort:
        case "list":
            return f"[{', '.join(value(random, 'any', depth - 1) for _ in range(size))}]"
        case "map":
            keys = random.sample(KEYS, size)
            entries = (f"{quoted(key)}: {value(random, 'any', depth - 1)}" for key in keys)
            return f"{{{', '.join(entries)}}}"
        case "text":
            return quoted(text(random))
        case "bool":
            return random.choice(YAML_WORDS[:4])
        case _:
            return random.choice(NUMBERS if sort == "number" else YAML_WORDS)


VALUE_SORTS = ["text", "number", "bool", "list", "map", "any"]
VALUES_OF_A_SORT = 5


def values_file(random: Random) -> str:
    """Sets `text0`, `text1` and so on."""
    numbers = range(VALUES_OF_A_SORT)
    return "".join(f"{sort}{n}: {value(random, sort)}\n" for sort in VALUE_SORTS for n in numbers)
