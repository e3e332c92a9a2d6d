"""HAProxy's keywords, from its manual's lists and the keyword tables of its source."""

import re

from .repository import Repository
from .table import Sources, Types, Versions

SECTIONS = ["defaults", "frontend", "listen", "backend"]
WORD = r"[a-z0-9][\w.-]*"


def in_tables(files: list[str], table: str, entry: str) -> list[tuple[str, str]]:
    """The names in each table of a C type, and what `entry` captures after them."""
    bodies = (it for file in files for it in re.findall(rf"(?s){table}[^;(]*= *\{{(.*?)\}};", file))
    return [it for body in bodies for it in re.findall(rf'\{{ *"({WORD})"{entry}', body)]


def keywords(repository: Repository, tag: str) -> Types:
    manual = repository.text(f"{tag}:doc/configuration.txt")
    files = repository.containing(tag, "_kw", "src", "addons")
    types: Types = {name: {} for name in [*SECTIONS, "proxy", "option", "timeout", "global"]}
    cell = r" +([X-])(?: \(!\))?"
    for keyword, *cells in re.findall(
        rf"(?m)^({WORD}(?: {WORD})*)[ (*)a-z]*?{cell * 4} *$", manual
    ):
        first, *rest = keyword.split()
        types["proxy"][first] = "any"
        if rest and first in types:
            types[first][rest[0]] = "any"
        for section in (it for it, mark in zip(SECTIONS, cells, strict=True) if mark == "X"):
            types[section][first] = "any"
    listed = re.search(r"(?s) \* Process management and security\n(.*?)\n3\.1\.", manual)
    types["global"] = dict.fromkeys(
        re.findall(rf"(?m)^   - ({WORD})", listed[1] if listed else ""), "any"
    )
    for name, constant, parser in [("global", "GLOBAL", "global"), ("proxy", "LISTEN", "listen")]:
        source = repository.text(f"{tag}:src/cfgparse-{parser}.c")
        words = re.findall(rf'strcmp\(args\[0\], "({WORD})"\)', source)
        words += re.findall(rf'\{{ *CFG_{constant}, *"({WORD})"', "".join(files))
        types[name] |= dict.fromkeys(words, "any")
    options = re.findall(rf'strcmp\(args\[1\], "({WORD})"\)', source)
    options += [
        name for name, _ in in_tables([repository.text(f"{tag}:src/proxy.c")], "cfg_opt ", "()")
    ]
    types["option"] |= dict.fromkeys(options, "any")
    # The third column is the number of arguments, or -1 where that varies.
    for name, table in [("server", "srv_kw_list"), ("bind", "(?<!ssl_)bind_kw_list")]:
        found = in_tables(files, table, r", *\w+, *(-?\d+)")
        types[name] = {word: "any" if "-" in count else f"words:{count}" for word, count in found}
    actions = [name for name, _ in in_tables(files, "action_kw_list", "()")]
    types["action"] = dict.fromkeys(actions, "any")
    fetches = in_tables(files, "(?:sample_fetch|acl)_kw_list", "()")
    types["fetch"] = {name: "any" for name, _ in fetches}
    return types


def haproxy(sources: Sources) -> Versions:
    repository = sources.repository("haproxy/haproxy")
    versions = {
        it: keywords(repository, tag) for it, tag in repository.releases("v", "2.4").items()
    }
    # The clone has each branch's first release only, and later ones get keywords from newer branches.
    newer: Types = {}
    for types in reversed(versions.values()):
        for name in types:
            types[name] = newer[name] = newer.get(name, {}) | types[name]
    return versions
