"""Small seeded changes to an object, of the kinds that templates and values make by mistake."""

import copy
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Path = tuple[str | int, ...]

# The server would answer about the namespace or the stored state, and not about the object.
LEFT_ALONE: list[Path] = [("metadata", "namespace"), ("status",)]


@dataclass(frozen=True)
class Change:
    """`drop`, `duplicate`, `rename` (a key), `set` (a value), or `graft` (one more key)."""

    verb: str
    path: Path
    value: Any = None

    def applied_to(self, original: Any) -> Any:
        changed = copy.deepcopy(original)
        holder = changed
        for step in self.path[:-1]:
            holder = holder[step]
        last = self.path[-1]
        if self.verb == "drop":
            del holder[last]
        elif self.verb == "duplicate":
            holder.append(holder[last])
        elif self.verb == "rename":
            holder[self.value] = holder.pop(last)
        else:
            holder[last] = self.value
        return changed


def places(node: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    parts = node.items() if isinstance(node, dict) else enumerate(node)
    for step, value in parts:
        if (inner := (*path, step)) not in LEFT_ALONE:
            yield inner, value
            if isinstance(value, dict | list):
                yield from places(value, inner)


def shape(path: Path) -> Path:
    return tuple(0 if isinstance(step, int) else step for step in path)


def misspelt(text: str, chance: random.Random) -> str:
    at = chance.randrange(max(len(text), 1))
    return chance.choice(
        [
            text[:at] + text[at + 1 :],
            text[:at] + chance.choice("_. /:+@*-") + text[at:],
            text + chance.choice("-._/ \n"),
            chance.choice(["/", "-", "../", "1", "https://"]) + text,
            text.swapcase(),
            text[:1].swapcase() + text[1:],
        ]
    )


def retyped(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [[value], "text"]
    if isinstance(value, list):
        return [value[0] if value else {}, "text"]
    if isinstance(value, str):
        return [int(value) if re.fullmatch(r"\d{1,9}", value) else 7, True, [value]]
    return [str(value).lower(), 1.5]


class Mutator:
    def __init__(self, seeds: list[Any], seed: int) -> None:
        self.chance = random.Random(seed)
        # What any seed has under the same two keys. It makes fields that conflict.
        self.seen: dict[Path, dict[str, list[Any]]] = {}
        for path, value in (place for it in seeds for place in places(it)):
            if isinstance(key := path[-1], str) and len(path) > 1:
                values = self.seen.setdefault(shape(path[:-1])[-2:], {}).setdefault(key, [])
                if len(values) < 12 and value not in values:
                    values.append(value)

    def changes(self, path: Path, value: Any) -> list[Change]:
        """One change of each kind that suits this place."""
        pick, last = self.chance.choice, path[-1]
        values: list[Any] = [None, type(value)() if value is not None else "", pick(retyped(value))]
        changes = [Change("drop", path)]
        if isinstance(last, int):
            changes.append(Change("duplicate", path))
        else:
            changes.append(Change("rename", path, misspelt(last, self.chance)))
            values += [pick(self.seen.get(shape(path[:-1])[-2:], {}).get(last, [value]))]
        if isinstance(value, str):
            values += [misspelt(value, self.chance) for _ in range(2)]
            values.append(value.ljust(pick([16, 53, 64, 254]), "x"))
        elif isinstance(value, bool):
            values.append(not value)
        elif isinstance(value, int | float):
            values += [-1, pick([101, 755, 70000, 2**31])]
        elif isinstance(value, dict) and (others := self.seen.get(shape(path)[-2:])):
            key = pick(list(others))
            changes.append(Change("graft", (*path, key), pick(others[key])))
        return changes + [Change("set", path, it) for it in values if it != value]

    def sample(self, seeds: list[Any], count: int) -> list[tuple[int, Change]]:
        """Each field of each kind is as likely as any other, however often the seeds repeat it."""
        by_field: dict[Any, list[tuple[int, Path, Any]]] = {}
        for number, seed in enumerate(seeds):
            for path, value in places(seed):
                # Below its third key, the schema in a definition has the same fields all over.
                field = (seed["kind"], shape(path)[-3:] if len(path) < 9 else path[-1])
                if "openAPIV3Schema" not in path[:-3]:
                    by_field.setdefault(field, []).append((number, path, value))
        fields, found = list(by_field.values()), {}
        for _ in range(count * 3):
            number, path, value = self.chance.choice(self.chance.choice(fields))
            change = self.chance.choice(self.changes(path, value))
            found[repr((number, change))] = number, change
            if len(found) == count:
                break
        return list(found.values())
