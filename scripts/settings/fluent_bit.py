"""Fluent Bit's plugins and their properties, from the `flb_config_map` of each."""

import re

from .table import Sources, Types, Versions

PLUGIN = r"(?s)struct flb_(input|filter|output)_plugin \w+ = \{(.*?)\};"


def properties(source: str, plugin: str) -> dict[str, str]:
    """Any, unless the plugin has a map beside it whose names are all spelt out."""
    name = re.search(r"\.config_map *= *(\w+)", plugin)
    table = name and re.search(rf"(?ms)flb_config_map {name[1]}\[\] *= *\{{(.*?)^\}};", source)
    if not table or re.search(r"_CONFIG_MAP\w*\(", table[1]):
        return {"*": "any"}
    entries = re.findall(r'FLB_CONFIG_MAP_(\w+),\s*"([^"]+)"', table[1])
    if len(entries) < len(re.findall(r"\{\s*FLB_CONFIG_MAP_", table[1])):
        return {"*": "any"}
    return {name.lower() + "*" * (kind == "STR_PREFIX"): "any" for kind, name in entries}


def fluent_bit(sources: Sources) -> Versions:
    repository, versions = sources.repository("fluent/fluent-bit"), {}
    for version, tag in repository.releases("v", "3.2").items():
        types: Types = {}
        for role in ("input", "filter", "output"):
            core = repository.text(f"{tag}:src/flb_{role}.c")
            shared = re.findall(r'prop_key_check\("([^"]+)"', core)
            prefixes = re.findall(r'strncasecmp\("([^"]+)", k', core)
            types[role] = dict.fromkeys([*shared, *(f"{it}*" for it in prefixes)], "any")
            types[f"{role}s"] = {}
        for source in repository.containing(tag, "_plugin = {", "plugins"):
            for role, plugin in re.findall(PLUGIN, source):
                if name := re.search(r'\.name *= *"([^"]+)"', plugin):
                    types[f"{role}s"][name[1]] = own = f"{role}-{name[1]}"
                    types[own] = {f"@include {role}": ""} | properties(source, plugin)
        versions[version] = types
    return versions
