"""Awkward YAML: generated documents, damaged real ones, and a soup of tokens."""

from random import Random

from .frame import mutate, some

WORDS = ["a", "b", "c", "key", "two words", "é", "日本", "😀", "a-b", "x.y/z", "http://h:80/p?q#f"]
TYPED = """~ null Null nULL true False yes No on OFF y n Y 0 -0 +1 12 007 08 0o17 0O7 0x1F -0x1f 0X_f
0b11 -0b1 0b-1 0o-7 0b2 1_000 _1 1__0 1.10 1. .5 -.5 +.5e3 ._5 .5_0 1e3 1E+3 1e 1e999 1_0.0_1 0x1p4
-0.0 .inf -.Inf +.INF .nan .NaN -.nan inf NaN +inf 1:20 190:20:30.15 2001-12-14 2001-2-30
2001-12-14t21:59:43.10-05:00 2002-1-2T3:4:5Z 9223372036854775807 9223372036854775808 + . -- =
-9223372036854775808 -9223372036854775809 18446744073709551616 +9223372036854775808 <<
0xFFFFFFFFFFFFFFFF 1234567.5 0.00001 aGk= YQ== YQ /w==""".split()  # noqa: SIM905
BREAKS = ["\n", "\n", "\r\n", "\r", "\x85", "\u2028", "\u2029"]
MARKS = [*"-?:,[]{}#&*!|>'\"%@`\\ \t", ": ", "- ", "? ", " #", "---", "...", "\ufeff", "\xa0"]
ESCAPES = [
    *("\\" + letter for letter in "0abtnvfre \t\"'/\\N_LPq\n"),
    *["\\x41", "\\xe9", "\\x4", "\\u00e9", "\\ud83d", "\\U0001F600", "\\U00110000"],
]
TAGS = [
    *(
        f"!!{name}"
        for name in [
            "str",
            "int",
            "float",
            "bool",
            "null",
            "binary",
            "timestamp",
            "merge",
            "map",
            "seq",
            "set",
        ]
    ),
    *["!", "!x", "!e!int", "!<tag:yaml.org,2002:int>", "!<!>", "!a%20b", "!%C3", "!!%69nt"],
]
STARTS = [
    *["---\n", "--- ", "\ufeff", "# c\n", "\n", "%YAML 1.1\n---\n", "%YAML 1.2\n---\n"],
    *["%TAG !e! tag:yaml.org,2002: # c\n---\n", "%TAG !! !\n---\n", "%X\n---\n"],
]
ENDS = ["...\n", "---\n", "---\nb: 2\n", "...\n---\n- [\n", "# c", "\n\n", "\t\n", "\t# c\n"]
REAL = [
    (
        "global:\n  scrape_interval: 15s # often\n  labels: {env: prod, tier: '1'}\n\nscrape_configs:\n"
        '- job_name: "api"\n  static_configs:\n    - targets: [\'a:80\', "b:90"]\n  regex: (.+);(\\d+)\n'
    ),
    (
        "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: app\n    args:\n    - --v=2\n"
        '    - |-\n      set -e\n        echo "$A" # x\n\n      exit\n    ports: []\n'
    ),
    (
        "base: &base\n  port: 443\n  tls: yes\n# about hosts\nhosts:\n  one:\n    <<: *base\n"
        "    note: >\n      long\n      text\n\n       kept\n    password: p@ss:w0rd\n"
    ),
    '{\n  "a": [1, 2.5, null],\n\t"b": {"c":"d\\n", "e":true}\n}\n',
]


class Document:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.anchors: list[str] = []

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def text(self, pad: str, special: list[str]) -> str:
        breaks = [f"\n{pad} ", f" \n\n{pad}  ", self.random.choice(BREAKS) + pad + " "]
        marks = self.random.sample(MARKS, 2) + self.random.sample(special, min(len(special), 5))
        return some(self.random, WORDS + breaks + marks + [" "] * 4, 4)

    def scalar(self, pad: str) -> str:
        match self.random.randrange(9):
            case 0:
                return "'" + self.text(pad, ["''"]) + "'"
            case 1:
                return '"' + self.text(pad, ESCAPES) + '"'
            case 2:
                return "a" + self.text(pad, [])
            case 3 | 4 | 5:
                return self.random.choice(TYPED)
            case _:
                return self.random.choice([*WORDS, ""])

    def key(self) -> str:
        if self.chance(0.004):
            return self.random.choice("ké") * self.random.randint(1022, 1026)
        return self.flow("", 1) if self.chance(0.12) else self.random.choice(WORDS)

    def properties(self) -> tuple[str, list[str]]:
        """Their spelling, and the anchor that can be used once the node has ended."""
        names = [self.random.choice("xyz")] if self.chance(0.15) else []
        tags = [self.random.choice(TAGS)] if self.chance(0.05) else []
        parts = self.random.sample(["&" + name for name in names] + tags, len(names + tags))
        return "".join(part + " " for part in parts), names

    def alias(self) -> str:
        return "*" + self.random.choice(self.anchors * 9 + ["x"])

    def flow(self, pad: str, depth: int) -> str:
        if self.anchors and self.chance(0.15):
            return self.alias()
        properties, names = self.properties()
        node = self.scalar(pad) if depth <= 0 or self.chance(0.7) else self.brackets(pad, depth)
        self.anchors += names
        return properties + node

    def brackets(self, pad: str, depth: int) -> str:
        opening, closing = self.random.choice([("[", "]"), ("{", "}")])
        parts = []
        for _ in range(self.random.randint(0, 3)):
            is_pair = self.chance(0.8 if opening == "{" else 0.15)
            key = self.random.choice(["", "", "", "? "]) + self.key() if is_pair else ""
            sign = self.random.choice([": ", ": ", ":", " : "]) if is_pair else ""
            parts.append(key + sign + self.flow(pad, depth - 1))
        comma = self.random.choice([", ", ",", f",\n{pad}", f" # c\n{pad} ,\t"])
        return opening + comma.join(parts) + self.random.choice(["", "", " ", ","]) + closing

    def block_scalar(self, pad: str) -> str:
        header = self.random.choice("|>") + self.random.choice(["", "", "-", "+", "2", "1-", "+2"])
        lines = [f"{pad}  {line}" for line in [*WORDS[:5], " in", "\tt", "# c", "- a: b ", ""]]
        chosen = self.random.choices([*lines, "", "", pad + "    "], k=self.random.randint(0, 4))
        return "\n".join([header + self.random.choice(["", "", " # c"]), *chosen])

    def value(self, pad: str, depth: int, after_dash: bool) -> str:
        """What follows a `:` or a `-`."""
        if self.chance(0.12):
            return " " + self.block_scalar(pad)
        if depth <= 0 or self.chance(0.55):
            gap = self.random.choice([" "] * 9 + ["\t", f"\n{pad} "])
            return gap + self.flow(pad, 2) + self.random.choice([""] * 9 + [" # c", " ", "\t#c"])
        if after_dash and self.chance(0.6):
            return " " + self.block(pad + "  ", depth - 1).lstrip(" ")
        properties, names = self.properties()
        inner = self.block(pad + " " * self.random.choice([0, 1, 2, 2, 2, 4]), depth - 1)
        self.anchors += names
        return f" {properties}\n{inner}"

    def entry(self, pad: str, depth: int) -> str:
        if self.chance(0.05):
            return f"? {self.flow(pad, 1)}\n{pad}:{self.value(pad, depth, True)}"
        if self.chance(0.15 if self.anchors else 0.03):
            maps = [self.alias(), "{a: 1, key: 2}", "{a: 3, <<: {b: 4}}"]
            return "<<: " + self.random.choice(
                [*maps, f"[{', '.join(self.random.sample(maps, 2))}]"]
            )
        return f"{self.key()}:{self.value(pad, depth, False)}"

    def block(self, pad: str, depth: int) -> str:
        is_list = self.chance(0.35)
        lines = []
        for _ in range(self.random.randint(1, 3)):
            part = "-" + self.value(pad, depth, True) if is_list else self.entry(pad, depth)
            lines.append(pad + part + self.random.choice([""] * 12 + ["\n", "\n # c"]))
        return "\n".join(lines)


def yaml_file(random: Random) -> bytes:
    pieces = [*MARKS, *BREAKS, "\n  ", "\n ", "&x ", "*x", "!!str ", "<<: ", "a", "1", "\0", "\x7f"]
    kind = random.random()
    if kind < 0.12:
        return some(random, [*pieces, "a: ", "\n", " ", "b"], 9).encode()
    if kind < 0.27:
        return mutate(random, random.choice(REAL), pieces)
    document = Document(random)
    text = document.block("", 2) if kind < 0.9 else document.value("", 0, False).lstrip()
    text = random.choice(STARTS + [""] * 40) + text + random.choice(["\n", "\n", ""])
    text += random.choice(ENDS + [""] * 30)
    if random.random() < 0.06:
        text = text.replace("\n", random.choice(BREAKS))
    return mutate(random, text, pieces)
