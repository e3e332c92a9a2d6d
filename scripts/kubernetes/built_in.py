"""Makes the table of Kubernetes' own kinds and fields, with the versions that have each.

The facts are read from the sources of the k8s-openapi crate, which has a module for each version.
The table holds no pointer, since each would have to be relocated whenever the program starts.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

OLDEST = 16
NEVER = 255
METADATA = "apimachinery::pkg::apis::meta::v1::ObjectMeta"
SCALARS = {
    "String": "String",
    "Time": "String",
    "MicroTime": "String",
    "ByteString": "Base64",
    "bool": "Bool",
    "f64": "Number",
    "i32": "SmallInteger",
    "i64": "Integer",
    "IntOrString": "IntegerOrString",
    "Quantity": "Quantity",
}


@dataclass
class Struct:
    versions: list[int] = field(default_factory=list)
    # Each field's Rust type in the newest version that has it.
    types: dict[str, str] = field(default_factory=dict)
    field_versions: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    kind: tuple[str, str] | None = None

    def read(self, minor: int, body: str, source: str) -> None:
        self.versions.append(minor)
        names = {key: name for name, key in re.findall(r'"(.+)" => Field::Key_(\w+)', source)}
        for key, rust_type in re.findall(r"^    pub (\w+): (.+),$", body, re.MULTILINE):
            self.types[names[key]] = rust_type
            self.field_versions[names[key]].append(minor)
        constants = dict(re.findall(r"const (API_VERSION|KIND): &'static str = \"(.+)\"", source))
        if constants and "ObjectMeta" in self.types.get("metadata", ""):
            self.kind = constants["API_VERSION"], constants["KIND"]
            for name in ("apiVersion", "kind"):
                self.types[name] = "String"
                self.field_versions[name].append(minor)


def read_structs(modules: dict[int, Path]) -> dict[str, Struct]:
    structs: dict[str, Struct] = defaultdict(Struct)
    for minor, module in sorted(modules.items()):
        for file in sorted(module.rglob("*.rs")):
            source = file.read_text()
            found = re.search(r"^pub struct (\w+) \{$(.*?)^\}", source, re.MULTILINE | re.DOTALL)
            if found and "Field::Key_" in source and "alpha" not in file.parent.name:
                path = "::".join([*file.parent.relative_to(module).parts, found[1]])
                structs[path].read(minor, found[2], source)
    return dict(structs)


def lifetime(versions: list[int], first: int, last: int) -> tuple[int, int]:
    """Open at an end that it shares with what holds it."""
    return versions[0] if versions[0] > first else 0, (
        versions[-1] + 1 if versions[-1] < last else NEVER
    )


class Table:
    def __init__(self, structs: dict[str, Struct]) -> None:
        self.structs = structs
        self.rows: list[str] = []
        self.positions: dict[str, int] = {}
        self.fields: list[str] = []
        self.names: dict[str, int] = {}
        self.length_of_names = 0

    def name(self, text: str) -> str:
        if text not in self.names:
            self.names[text] = self.length_of_names
            self.length_of_names += len(text)
        return f"Name({self.names[text]},{len(text)})"

    def position(self, rust_type: str) -> int:
        rust_type = re.sub(r"crate::|std::\w+::", "", rust_type)
        while wrapped := re.fullmatch(r"(?:Option|Box)<(.+)>", rust_type):
            rust_type = wrapped[1]
        if rust_type not in self.positions:
            # The place is taken first, because a type may contain itself.
            at = self.positions[rust_type] = len(self.rows)
            self.rows.append("")
            self.rows[at] = self.row(rust_type)
        return self.positions[rust_type]

    def row(self, rust_type: str) -> str:
        name = rust_type.rsplit("::", 1)[-1]
        if item := re.fullmatch(r"Vec<(.+)>", rust_type):
            return f"List({self.position(item[1])})"
        if value := re.fullmatch(r"BTreeMap<String, (.+)>", rust_type):
            return f"Map({self.position(value[1])})"
        if not (struct := self.structs.get(rust_type)):
            return f"Scalar(Expected::{SCALARS.get(name, 'Anything')})"
        fields = []
        for key in sorted(struct.types):
            position = self.position(struct.types[key])
            since, until = lifetime(
                struct.field_versions[key], struct.versions[0], struct.versions[-1]
            )
            fields.append(f"({self.name(key)},{position},{since}..{until})")
        first = len(self.fields)
        self.fields += fields
        return f"Object({self.name(name)},{first}..{len(self.fields)})"


def array(rows: list[str]) -> str:
    lines = (",".join(rows[at : at + 5]) for at in range(0, len(rows), 5))
    return "&[\n" + ",\n".join(lines) + "]"


def source(crates: list[Path]) -> str:
    found = (module for crate in crates for module in crate.glob("src/v1_*"))
    modules = {minor: it for it in found if (minor := int(it.name[3:])) >= OLDEST}
    newest = max(modules)
    if lacking := set(range(OLDEST, newest)) - set(modules):
        raise SystemExit(f"none of these crates has the minor versions {sorted(lacking)}")
    table = Table(read_structs(modules))
    kinds = sorted((it.kind, path) for path, it in table.structs.items() if it.kind)
    stable = [it for it in kinds if "beta" not in it[0][0]]
    for _, path in stable:
        table.position(path)
    stable_rows = len(table.rows)
    lines = []
    for (api, kind), path in [it for it in kinds if it not in stable] + stable:
        since, until = lifetime(table.structs[path].versions, OLDEST, newest)
        # These stayed in the schemas for two versions after they were switched off.
        if api.startswith(("apps/v1beta", "extensions/")) and kind != "Ingress":
            until = 16
        names = f"{table.name(api)},{table.name(kind)}"
        lines.append(f"({names},{table.position(path)},{since}..{until})")
    pool = "\\\n".join(table.names)
    return (
        "// Generated by scripts/kubernetes_tables.py. Do not edit.\n"
        "use Definition::{List, Map, Object, Scalar};\n"
        f"pub const NEWEST: u64 = {newest};\n"
        f"const METADATA: u16 = {table.positions[METADATA]};\n"
        f"const STABLE_ROWS: usize = {stable_rows};\n"
        f"static KINDS: &[(Name, Name, u16, Lifetime)] = {array(lines)};\n"
        f"pub(super) static DEFINITIONS: &[Definition] = {array(table.rows)};\n"
        f"static FIELDS: &[Field] = {array(table.fields)};\n"
        f'static NAMES: &str = "\\\n{pool}";\n'
    )
