"""The mistakes that people make in one line of a config, whatever its format."""

import re
from random import Random

LINE = re.compile(r"(\s*(?:- )?)([A-Za-z_][\w.-]*)(\s*[:=]\s*|\s+)(.*?)(\s*[;{]?)")
VALUES = ["30sec", "512Mi", "1d", "1.5", "-1", "0", "enabled", "true", "yes", "10 20", "[a]", '"5"']


def slip(text: str, chance: Random) -> str:
    at = chance.randrange(len(text))
    swapped = text[:at] + text[at : at + 2][::-1] + text[at + 2 :]
    return chance.choice([text[:at] + text[at + 1 :], text[: at + 1] + text[at:], swapped])


def mistake(line: str, chance: Random) -> str:
    parts = LINE.fullmatch(line)
    if parts is None:
        return line[: -len(line.lstrip())] + slip(line.lstrip(), chance)
    indent, name, separator, value, end = parts.groups()
    other_style = name.translate(str.maketrans("_-.", "-__"))
    names = [slip(name, chance), other_style, f"{name}s"]
    values = [chance.choice(VALUES), chance.choice(VALUES), slip(value or " ", chance), ""]
    return chance.choice(
        [
            *(f"{indent}{it}{separator}{value}{end}" for it in names),
            *(f"{indent}{name}{separator}{it}{end}" for it in values),
            "",
            f"{line}\n{line}",
            line.removeprefix("  "),
        ]
    )


def mistakes(lines: list[str], count: int, chance: Random) -> list[tuple[int, str]]:
    """Each is a line's position and its new text."""
    places = [at for at, line in enumerate(lines) if line.strip()[:1] not in ("", "#")]
    tries = (chance.choice(places) for _ in range(5 * count))
    edits = dict.fromkeys((at, mistake(lines[at], chance)) for at in tries)
    return [(at, line) for at, line in edits if line != lines[at]][:count]
