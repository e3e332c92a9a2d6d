"""gcfg, go-ini, godotenv and net/url, from Debian's Go packages."""

from random import Random

from .frame import Comparison, go_program, mutate, some
from .settings_files import SettingsFile

GCFG = SettingsFile(
    headers=["[Global]", "[global]", '[net "a.b"]', '[ net "A\\"\\\\" ]', "[é-1]", '[net""]'],
    keys=["user", "User", "ca-file", "k2", "é", "net", "port"],
    signs=["=", " = ", " = ", "\t=  "],
    quotes=['"', '"', "'"],
    special=['\\"', "\\\\", "\\n", "\\t", "\\b", "\\\n", "\\\r\n", '" "', "\r"],
)
GO_INI = SettingsFile(
    headers=["[s]", "[s.child]", "[DEFAULT]", "[default]", "[ a b ]", "[a]", "[a]b]"],
    keys=["a", "b", "A", "a b", "-", '"q=k"', "`t:k`", '"""k"""', "s", "x.y_z"],
    signs=["=", " = ", " = ", ": ", "\t=  "],
    quotes=['"', "'", "`", '"""'],
    special=["%(a)s", "%(b)s", "%(none)s", "\\\n", "\n", '"""', '\\"'],
)
DOTENV = SettingsFile(
    headers=[],
    keys=["A", "B", "A_1", "export B", "export", "a.b", "lower", "A B", "Ä"],
    signs=["=", "=", "=", " = ", ": "],
    quotes=['"', '"', "'"],
    special=["$A", "${B}", "$(A)", "\\$A", "$a", "$$", "\\n", "\\\\", '\\"', " #", "\n", "\r\n"],
)


def go_ini(random: Random) -> bytes:
    """With one live reference at most, as a cycle of two can exhaust go-ini's memory."""
    while True:
        source = GO_INI(random)
        if source.count(b"%(") - source.count(b"%(none)s") <= 1:
            return source


def url(random: Random) -> bytes:
    """Without what the dialect accepts beyond Go: lists of hosts, `jdbc:` and `$VARIABLES`."""
    awkward = [*"/?#@:%&=+; []!*'\"<\\^|~", "%40", "%2f", "%C3%A9", "%zz", "é"]

    def part() -> str:
        return some(random, ["a", "b1", "-", "."] * 12 + awkward, 4)

    text = random.choice(["postgres://", "https://", "redis+tls://", "mailto:", "//", "/", "x:/"])
    text += random.choice(["", f"{part()}@", f"{part()}:{part()}@", f"u:{part()}@"])
    text += random.choice(["db.example.com", "[::1]", "[fe80::1%25en0]", "", part()])
    text += random.choice(["", "", ":5432", ":"])
    text += random.choice(["", f"/{part()}"])
    text += random.choice(["", f"?{part()}={part()}", f"?k={part()}&k={part()}&on"])
    text += random.choice(["", "", f"#{part()}"])
    return mutate(random, text, [*awkward, "\n"], any_byte=False)


COMPARISONS = [
    Comparison("gcfg", "gcfg", GCFG, go_program("settings.go", "gcfg"), names_fold=True),
    Comparison("go-ini", "go-ini", go_ini, go_program("settings.go", "go-ini")),
    *(
        Comparison(name, name, go_ini, go_program("settings.go", name), recorded=60, tolerance=0.02)
        for name in ["go-ini+gitea", "go-ini+mysqld-exporter"]
    ),
    Comparison("dotenv", "dotenv", DOTENV, go_program("settings.go", "dotenv")),
    Comparison("url", "url", url, go_program("settings.go", "url"), tolerance=0.001),
]
