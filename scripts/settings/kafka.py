"""A Kafka broker's settings, from the `ConfigDef`s of its source."""

import re

from .table import Sources, Versions

KINDS = {"BOOLEAN": "bool", "DOUBLE": "float", "INT": "int", "LONG": "int", "SHORT": "int"}
FOLDERS = ["clients", "core", "group-coordinator", "raft", "server", "server-common", "storage"]
FOLDERS += ["transaction-coordinator"]
DEFINITION = r"\.define(?:Internal)?\(\s*([\w.]+),\s*(?:[\w.]*Type\.)?([A-Z]+)\b"


def kafka(sources: Sources) -> Versions:
    repository = sources.repository("apache/kafka")
    version, tag = repository.releases("", "3.8", "3.8").popitem()
    folders = [f"{folder}/src/main" for folder in FOLDERS]
    constants: dict[str, dict[str, str]] = {}
    definitions = []
    for source in repository.containing(tag, "Config", *folders):
        if owner := re.search(
            r"(?m)^(?:public (?:final )?class|object) (\w+Config(?:s|Synonyms)?)\b", source
        ):
            found = re.findall(r"(?:String|val) (\w+) *=\s*([^;\n]+)", source)
            constants.setdefault(owner[1], {}).update(found)
            if owner[1] in ("KafkaConfig", "RemoteLogManagerConfig"):
                definitions += [(owner[1], *it) for it in re.findall(DEFINITION, source)]

    def value(owner: str, expression: str) -> str:
        """`?` stands for what is not a sum of literals and constants."""
        if "+" in expression:
            return "".join(value(owner, part.strip()) for part in expression.split("+"))
        if literal := re.fullmatch(r'"(.*)"', expression):
            return literal[1]
        if synonym := re.search(r"serverSynonym\((.*)\)", expression):
            source = "".join(
                repository.containing(tag, "class ServerTopicConfigSynonyms", *folders)
            )
            row = re.search(rf'{synonym[1]},\s*(?:new ConfigSynonym\()?"([\w.]+)"', source)
            own = row[1] if row else value(owner, synonym[1])
            has_prefix = re.search(rf"WithLogPrefix\({synonym[1]}", source)
            return f"log.{own}" if has_prefix else own
        other, _, name = expression.rpartition(".")
        owners = [other] if other else [owner, *constants]
        found = next((it for it in owners if name in constants.get(it, {})), None)
        return value(found, constants[found][name]) if found else "?"

    settings = {value(owner, name): KINDS.get(kind, "any") for owner, name, kind in definitions}
    return {version: {"broker": {name: it for name, it in settings.items() if "?" not in name}}}
