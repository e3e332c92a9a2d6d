"""One generator for all formats made of keys and values, tuned to what each finds awkward."""

from dataclasses import dataclass
from random import Random

from .frame import mutate, some

AWKWARD = [*"#;=:\"'`\\%$[]{}()!,.-_/@ \t", "é", "à", "日本", "😀", "\u00a0", "\u0085", "\u2028"]
RARE = [*"\r\v\f\0\x1b\x7f*&|<>+?~^", "\r\n", "\ufeff", "\u3000", "ß", "٣", "²", "ǅ"]
PLAIN = ["a", "b", "Key", "x1", "25", "true", " "]


@dataclass(frozen=True)
class SettingsFile:
    headers: list[str]
    keys: list[str]
    signs: list[str]
    quotes: list[str]
    # What means something inside a value.
    special: list[str]

    def __call__(self, random: Random) -> bytes:
        return self.soup(random) if random.random() < 0.25 else self.file(random)

    def soup(self, random: Random) -> bytes:
        """A few kinds of piece in any order, so that each meets each."""
        pieces = [*self.headers, *self.keys, *self.signs, *self.quotes, *self.special, *AWKWARD]
        pieces = [*random.sample(pieces, 6), random.choice(RARE), "\n", "\n", "a", "=", " "]
        start = random.choice(["", "", "a=", f"{self.keys[0]} = "])
        header = random.choice([*(header + "\n" for header in self.headers), ""])
        return (header + start + some(random, pieces, 14)).encode()

    def file(self, random: Random) -> bytes:
        lines = random.sample(self.headers, 1) if self.headers and random.random() < 0.9 else []
        keys = (
            random.sample(self.keys, 4) if random.random() < 0.7 else random.choices(self.keys, k=4)
        )
        lines += [self.line(random, key) for key in keys[: random.randint(1, 4)]]
        ending = random.choice(["\n"] * 6 + ["\r\n"])
        text = ending.join(lines) + random.choice([ending, ending, ""])
        return mutate(random, text, [*AWKWARD, *self.special, "\n", "\r", "\ufeff"])

    def line(self, random: Random, key: str) -> str:
        indent = random.choice([""] * 8 + ["  ", "\t"])
        kind = random.random()
        if kind < 0.12 and self.headers:
            return indent + random.choice(self.headers) + random.choice(["", "", " ; c", " x"])
        if kind < 0.22:
            return indent + random.choice(["", "# c = 1", "; c", "! c\\", key])
        quote = random.choice(["", "", *self.quotes])
        value = some(random, PLAIN * 4 + AWKWARD + self.special * 3, 5)
        tail = random.choice([""] * 8 + [" ", " # c", " ; c", "#c", "\\"])
        return indent + key + random.choice(self.signs) + quote + value + quote + tail
