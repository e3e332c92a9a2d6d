"""Reads the files of a git clone at any of its releases."""

import re
import subprocess
from functools import cache
from pathlib import Path


class Repository:
    def __init__(self, path: Path) -> None:
        self.git = ["git", "-C", str(path)]
        self.reader = subprocess.Popen(
            [*self.git, "cat-file", "--batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def read(self, name: str) -> bytes:
        """An object such as `v1.0:go.mod`, or nothing if there is none."""
        assert self.reader.stdin and self.reader.stdout
        self.reader.stdin.write(f"{name}\n".encode())
        self.reader.stdin.flush()
        size = self.reader.stdout.readline().split()[-1]
        return self.reader.stdout.read(int(size) + 1)[:-1] if size.isdigit() else b""

    def text(self, name: str) -> str:
        return self.read(name).decode(errors="replace")

    def folder(self, name: str) -> dict[str, str]:
        """The id of each of a folder's files and folders."""
        entries = re.findall(rb"(?s)\d+ ([^\0]+)\0(.{20})", self.read(name))
        return {entry.decode(): digest.hex() for entry, digest in entries}

    def containing(self, revision: str, text: str, *folders: str) -> list[str]:
        """The contents of the files that have a text."""
        command = [*self.git, "grep", "--fixed-strings", "-l", text, revision, "--", *folders]
        found = subprocess.run(command, text=True, capture_output=True, check=False)
        return [self.text(name) for name in found.stdout.splitlines()]

    def releases(self, prefix: str, first: str, last: str = "99.0") -> dict[str, str]:
        """The tag of each minor version's last release, the oldest first."""
        tags = subprocess.check_output([*self.git, "tag"], text=True).split()
        pattern = re.compile(rf"{prefix}(\d+)\.(\d+)\.(\d+)")
        numbered = sorted(
            ([int(it) for it in found.groups()], tag)
            for tag in tags
            if (found := pattern.fullmatch(tag))
        )
        least, most = ([int(it) for it in bound.split(".")] for bound in (first, last))
        return {f"{it[0]}.{it[1]}": tag for it, tag in numbered if least <= it[:2] <= most}


@cache
def clone(clones: Path, name: str) -> Repository | None:
    folder = clones / name.replace("/", "+")
    places = [path for path in (folder / "repo", folder) if path.exists()]
    return Repository(places[0]) if places else None
