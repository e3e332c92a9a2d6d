"""Finds the declarations of Go types. It relies on the layout that gofmt gives every file."""

import re
import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .repository import Repository, clone

DECLARATION = r"(\w+)(?:\[\w+ [^\]]+\])? +(?:= )?([^\n]*\{ *(?://[^\n]*)?\n(?s:.*?)^\}|[^\n]*)"


@dataclass(frozen=True)
class File:
    package: str
    imports: list[tuple[str, str]]
    types: dict[str, str]
    # The bodies of methods, by type and name.
    methods: dict[tuple[str, str], str]


@dataclass(frozen=True)
class Member:
    name: str
    type: str
    tags: dict[str, str]
    is_embedded: bool


@cache
def parsed(repository: Repository, blob: str) -> File:
    text = repository.text(blob)
    types = dict(re.findall(rf"(?m)^type {DECLARATION}", text))
    for group in re.findall(r"(?ms)^type \(\n(.*?)^\)", text):
        types.update(re.findall(rf"(?m)^{DECLARATION}", textwrap.dedent(group)))
    method = r"(?m)^func \((?:\w+ )?\*?(\w+)\) (Unmarshal\w*|Name)\(([^\n]*\}$|(?s:.*?)^\})"
    package = re.search(r"(?m)^package (\w+)", text)
    return File(
        package[1] if package else "",
        re.findall(r'(?m)^(?:import |\t)(?:(\w+) )?"([\w./-]+)"(?: *//.*)?$', text),
        types,
        {(owner, name): body for owner, name, body in re.findall(method, text)},
    )


def members(struct: str) -> list[Member]:
    body = textwrap.dedent("\n".join(struct.splitlines()[1:-1]))
    body = re.sub(r"(`[^`]*`)|//.*|/\*(?s:.*?)\*/", lambda found: found[1] or "", body)
    line = r"(?m)^([\w*][^\n`]*\{ *\n(?s:.*?)^\}|[\w*][^\n`]*) *(?:`([^`]*)`)?"
    found = []
    for declaration, tag in re.findall(line, body):
        tags = dict(re.findall(r'(\w+):"([^"]*)"', tag))
        if named := re.fullmatch(r"(?s)(\w+(?:, \w+)*) +(\S.*)", declaration.strip()):
            found += [Member(name, named[2], tags, False) for name in named[1].split(", ")]
        else:
            name = re.split(r"[*.]", declaration.split("[")[0].strip())[-1]
            found.append(Member(name, declaration.strip(), tags, True))
    return found


def unversioned(path: str) -> str:
    return re.sub(r"^((?:github\.com/[^/]+|[^/]+)/[^/]+)/v\d+(?=/|$)", r"\1", path)


class Module:
    """A revision of a repository, with what it vendors or requires."""

    def __init__(self, clones: Path, repository: Repository, revision: str, path: str) -> None:
        self.clones, self.repository, self.revision, self.path = clones, repository, revision, path
        manifest = repository.text(f"{revision}:go.mod")
        self.required = dict(re.findall(r"(?m)^\t(github\.com/\S+) (v\S+)", manifest))
        self.packages: dict[str, list[File]] = {}

    def _place(self, path: str) -> tuple[Repository, str]:
        if (own := unversioned(path)) == self.path or own.startswith(f"{self.path}/"):
            return self.repository, f"{self.revision}:{own[len(self.path) + 1 :]}"
        vendored = f"{self.revision}:vendor/{path}"
        for module, version in self.required.items():
            if f"{path}/".startswith(f"{module}/") and not self.repository.read(vendored):
                owner, name, *_ = module.split("/")[1:]
                if other := clone(self.clones, f"{owner}/{name}"):
                    commit = re.search(r"\d{14}-(\w{12})", version)
                    folder = "/".join(unversioned(path).split("/")[3:])
                    return other, f"{commit[1] if commit else version}:{folder}"
        return self.repository, vendored

    def package(self, path: str) -> list[File]:
        if path not in self.packages:
            repository, folder = self._place(path)
            self.packages[path] = [
                parsed(repository, blob)
                for name, blob in repository.folder(folder).items()
                if name.endswith(".go") and not name.endswith(("_test.go", "_windows.go"))
            ]
        return self.packages[path]

    def declaration(self, path: str, name: str) -> File | None:
        return next((file for file in self.package(path) if name in file.types), None)

    def method(self, path: str, owner: str, name: str) -> str | None:
        bodies = (file.methods.get((owner, name)) for file in self.package(path))
        return next(filter(None, bodies), None)

    def imported(self, file: File, name: str) -> str:
        """The path of the package that a file knows by a name."""
        for alias, path in file.imports:
            if name == (alias or unversioned(path).rsplit("/", 1)[-1]):
                return path
        unnamed = (path for alias, path in file.imports if not alias)
        return next(
            (it for it in unnamed if any(f.package == name for f in self.package(it))), name
        )
