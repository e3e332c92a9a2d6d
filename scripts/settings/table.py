"""Merges the settings of several versions into one table, and writes it into a data file."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from .repository import Repository, clone

DATA = Path(__file__).parents[2] / "crates/programs/data"
MARK = "# Everything below is written by scripts/generate_settings.py.\n"

# By type, the kind of each field. A line such as `@include X` is a field of no kind.
Types = dict[str, dict[str, str]]
Versions = dict[str, Types]


@dataclass(frozen=True)
class Sources:
    clones: Path
    installed: list[Path]

    def repository(self, name: str) -> Repository:
        found = clone(self.clones, name)
        if found is None:
            raise SystemExit(f"{self.clones} has no clone of {name}")
        return found

    def programs(self, name: str) -> list[Path]:
        places = (prefix / folder / name for prefix in self.installed for folder in ("bin", "sbin"))
        found = [path for path in places if path.exists()]
        if not found:
            raise SystemExit(f"no --installed prefix has {name}")
        return found


def in_order(versions: Versions) -> Versions:
    return dict(sorted(versions.items(), key=lambda item: [int(it) for it in item[0].split(".")]))


def with_gap_filled(versions: Versions, version: str, before: str, after: str) -> Versions:
    """Gives a version that is not at hand all that its neighbours have."""
    both = {name: versions[before].get(name, {}) | own for name, own in versions[after].items()}
    return in_order(versions | {version: both})


def merged(versions: Versions) -> dict[str, list[str]]:
    """The lines of each type. A field is dated only within the life of its type."""
    lines: dict[str, list[str]] = {}
    for name in sorted({name for types in versions.values() for name in types}):
        life = {version: types[name] for version, types in versions.items() if name in types}
        first, last = next(iter(life)), next(reversed(life))
        lines[name] = own = []
        for field in sorted({field for fields in life.values() for field in fields}):
            kinds = [(version, fields.get(field)) for version, fields in life.items()]
            for kind, group in groupby(kinds, key=lambda item: item[1]):
                run = [version for version, _ in group]
                since = f"since={run[0]}" * (run[0] != first)
                until = f"until={run[-1]}" * (run[-1] != last)
                if kind is not None:
                    own.append(" ".join(filter(None, [field, kind, since, until])))
    return lines


def shared(lines: dict[str, list[str]]) -> dict[str, list[str]]:
    """The same, with each line once, under all the types that have it."""
    owners = defaultdict(list)
    for name, own in lines.items():
        for line in own:
            owners[line].append(name)
    grouped = defaultdict(list)
    for line, names in sorted(owners.items()):
        grouped[" ".join(names)].append(line)
    return dict(sorted(grouped.items()))


def write(program: str, versions: Versions) -> int:
    path = DATA / f"{program}.program"
    head = path.read_text().split(MARK)[0].rstrip()
    covered = f"versions {next(iter(versions))} to {next(reversed(versions))}"
    head = re.sub(r"(?m)^versions .*", covered, head)
    lines = merged(versions)
    if re.search(r"(?m)^  dialect (nginx|haproxy)$", head):
        lines = shared(lines)
    blocks = ["\n  ".join([f"type {name}", *own]) for name, own in lines.items()]
    text = f"{head}\n\n{MARK}\n" + "\n\n".join(blocks) + "\n"
    path.write_text(text)
    return text.count("\n")
