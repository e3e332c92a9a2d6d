"""Fluent Bit's plugins and their properties, from the `flb_config_map` of each."""

import re

from .table import Sources, Types, Versions

PLUGIN = r"(?s)struct flb_(input|filter|output)_plugin \w+ = \{(.*?)\};"

ENTRY = r'(?s)FLB_CONFIG_MAP_(\w+),\s*"([^"]+)"(.*?)(?=FLB_CONFIG_MAP_\w+,\s*"|\Z)'
# What the shared server takes from a plugin's section.
HTTP_SERVER = ["buffer_chunk_size", "buffer_max_size", "http2", "max_connections", "workers"]
# Only a switch that cannot be read, or too short a list, stops it.
KINDS = {
    "BOOL": "bool",
    "SIZE": "fluent-bit-size invalid=misread",
    "TIME": "fluent-bit-time invalid=misread",
    "INT": "fluent-bit-number invalid=misread",
    "DOUBLE": "fluent-bit-number invalid=misread",
}


def kind(spelling: str, rest: str) -> str:
    """A plugin reads a property in its own way unless the map stores it."""
    # The flag that lets it repeat is 1, and so some spell it `FLB_TRUE`.
    if re.search(r"FLB_CONFIG_MAP_MULT|(FLB_TRUE|\b1),\s*FLB_(TRUE|FALSE),", rest):
        least = re.fullmatch(r"SLIST_([234])", spelling)
        return f"fluent-bit-words:{least[1]}" if least else "any"
    is_stored = re.search(r"FLB_TRUE,\s*offsetof", rest)
    return f"{KINDS.get(spelling, 'any') if is_stored else 'any'} once"


def properties(source: str, plugin: str) -> dict[str, str]:
    """Unknown, unless the plugin has a map beside it whose names are all spelt out."""
    name = re.search(r"\.config_map *= *(\w+)", plugin)
    table = name and re.search(rf"(?ms)flb_config_map {name[1]}\[\] *= *\{{(.*?)^\}};", source)
    if not table or re.search(r"(?<!AWS_CREDENTIAL_BASE)_CONFIG_MAP\w*\(", table[1]):
        return {}
    entries = re.findall(ENTRY, table[1])
    if len(entries) < len(re.findall(r"\{\s*FLB_CONFIG_MAP_", table[1])):
        return {}
    credentials = {"aws_*": "any"} if "AWS_CREDENTIAL_BASE" in table[1] else {}
    return credentials | {
        name.lower() + "*" * (it == "STR_PREFIX"): "any" if it == "STR_PREFIX" else kind(it, rest)
        for it, name, rest in entries
    }


def service(config: str, header: str) -> dict[str, str]:
    names = dict(re.findall(r'#define (FLB_CONF_\w+)[\s\\]+"([^"]+)"', header))
    kinds = {"BOOL": "bool", "INT": "fluent-bit-number", "DOUBLE": "fluent-bit-number"}
    entries = re.findall(r"\{\s*(FLB_CONF_\w+),\s*FLB_CONF_TYPE_(\w+),", config)
    return {names[name].lower(): kinds.get(it, "any") for name, it in entries}


def fluent_bit(sources: Sources) -> Versions:
    repository, versions = sources.repository("fluent/fluent-bit"), {}
    for version, tag in repository.releases("v", "3.2").items():
        files = ("src/flb_config.c", "include/fluent-bit/flb_config.h")
        types: Types = {"service": service(*(repository.text(f"{tag}:{it}") for it in files))}
        for role in ("input", "filter", "output"):
            core = repository.text(f"{tag}:src/flb_{role}.c")
            shared = re.findall(r'prop_key_check\("([^"]+)"', core)
            prefixes = re.findall(r'strncasecmp\("([^"]+)", k', core)
            types[role] = dict.fromkeys([*shared, *(f"{it}*" for it in prefixes)], "any")
            types[f"{role}s"] = {}
        for source in repository.containing(tag, "_plugin = {", "plugins"):
            for role, plugin in re.findall(PLUGIN, source):
                if name := re.search(r'\.name *= *"([^"]+)"', plugin):
                    own, fields = f"{role}-{name[1]}", properties(source, plugin)
                    types[f"{role}s"][name[1]] = own if fields else "any"
                    if fields and "PUT_HTTP_SERVER" in plugin:
                        fields |= dict.fromkeys(HTTP_SERVER, "any")
                    if fields:
                        types[own] = {f"@include {role}": ""} | fields
        versions[version] = types
    return versions
