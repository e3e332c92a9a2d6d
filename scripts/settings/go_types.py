"""Turns the Go structs that a config is decoded into, into the types of a table."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from .go_source import File, Member, Module, members, unversioned
from .table import Types

BASIC = {"string": "string", "bool": "bool", "float32": "float", "float64": "float"}
BASIC |= dict.fromkeys(["int", "int8", "int16", "int32", "int64"], "int")
BASIC |= dict.fromkeys(["uint", "uint8", "uint32", "uint64"], "int:0..")
BASIC |= {"uint16": "int:0..65535"}

INLINE = ","
STRUCT = re.compile(r"struct ?\{(\}|( *//.*)?\n)")
Naming = Callable[[Member], list[str]]


def tagged(tag: str, untagged: Callable[[str], str] = str.lower) -> Naming:
    """The keys of a member for a decoder that goes by a tag."""

    def keys(member: Member) -> list[str]:
        name, *options = member.tags.get(tag, "").split(",")
        if {"inline", "squash", "remain"} & set(options):
            return [INLINE]
        is_hidden = name == "-" or not member.name[0].isupper()
        return [] if is_hidden else [name or untagged(member.name)]

    return keys


@dataclass
class Decoder:
    """Is given the newest version first, so that a type which moved keeps its newest name."""

    keys: Naming
    # By `package.Name`: the kinds of types that decode themselves.
    kinds: dict[str, str]
    methods: tuple[str, ...] = ("UnmarshalYAML", "UnmarshalText")
    names: dict[tuple[str, str], str] = field(default_factory=dict)
    # Which Go type a newer version had at a field.
    places: dict[str, tuple[str, str]] = field(default_factory=dict)


class Walk:
    """The types that one version's config reaches."""

    def __init__(self, decoder: Decoder, module: Module) -> None:
        self.decoder, self.module = decoder, module
        self.types: Types = {}
        self.owners: dict[str, tuple[str, str]] = {}

    def kind(self, spelling: str, path: str, file: File, place: str) -> str:
        spelling = (spelling if "\n" in spelling else spelling.split(" //")[0].strip()).lstrip("*")
        if optional := re.fullmatch(r"configoptional\.Optional\[(.*)\]", spelling):
            kind = self.kind(optional[1], path, file, place)
            self.types.get(kind, {})["enabled"] = "bool"
            return kind
        if spelling != "[]byte" and (inner := re.fullmatch(r"(?s)(map)?\[[^\]]*\](.*)", spelling)):
            return f"{inner[1] or 'list'} {self.kind(inner[2], path, file, place)}"
        if STRUCT.match(spelling):
            return self.struct(place, spelling, path, file)
        if spelling in BASIC or not re.fullmatch(r"[\w.]+", spelling):
            return BASIC.get(spelling, "any")
        package, _, name = spelling.rpartition(".")
        return self.named(self.module.imported(file, package) if package else path, name, place)

    def named(self, path: str, name: str, place: str = "") -> str:
        short = f"{unversioned(path).rsplit('/', 1)[-1]}.{name}"
        known = self.decoder.kinds.get(short)
        file = None if known and known != "struct" else self.module.declaration(path, name)
        if file is None:
            return known if known and known != "struct" else "any"
        spelling = file.types[name]
        bodies = [self.module.method(path, name, method) for method in self.decoder.methods]
        body = next(filter(None, bodies), None)
        if body and not known and not only_adds_checks(name, body):
            return "any"
        if not STRUCT.match(spelling):
            return self.kind(spelling, path, file, place)
        return self.struct(self.name_of(path, name, short, place), spelling, path, file)

    def name_of(self, path: str, name: str, short: str, place: str) -> str:
        names, own = self.decoder.names, (unversioned(path), name)
        if own not in names:
            newer = self.decoder.places.get(place)
            if newer and names[newer] not in self.owners and not self.module.declaration(*newer):
                names[own] = names[newer]
            else:
                taken = short in names.values()
                names[own] = f"{own[0].split('/')[-2]}/{short}" if taken else short
        while self.owners.setdefault(names[own], own) != own:
            names[own] += "'"
        self.decoder.places[place] = own
        return names[own]

    def struct(self, name: str, spelling: str, path: str, file: File) -> str:
        if name not in self.types:
            self.types[name] = fields = {}
            for member in members(spelling):
                for key in self.decoder.keys(member):
                    kind = self.kind(member.type, path, file, f"{name}.{member.name}")
                    if key != INLINE:
                        fields[key] = kind
                    elif kind in self.types:
                        fields[f"@include {kind}"] = ""
                    else:
                        fields["*"] = (
                            kind.removeprefix("map ") if kind.startswith("map ") else "any"
                        )
            if not fields and members(spelling):
                fields["*"] = "any"
        return name


def only_adds_checks(name: str, body: str) -> bool:
    """Whether a method decodes once, into a copy of its type that lacks the method."""
    decodings = re.findall(r"\b(?:unmarshal|\.Decode|\.Load|\.Unmarshal)\(", body)
    has_copy = re.search(rf"type \w+ {name}\b", body)
    return bool(has_copy) and len(decodings) == 1 and "struct {" not in body
