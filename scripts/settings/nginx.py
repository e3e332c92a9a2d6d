"""nginx' directives, from the `ngx_command_t` tables of its modules."""

import re
from collections import defaultdict

from .table import Sources, Types, Versions

CONTEXTS = {
    "MAIN": "main",
    "EVENT": "events",
    "HTTP_MAIN": "http",
    "HTTP_SRV": "server",
    "HTTP_LOC": "location",
    "HTTP_UPS": "upstream",
    "HTTP_SIF": "server-if",
    "HTTP_LIF": "location-if",
    "HTTP_LMT": "limit_except",
    "STREAM_MAIN": "stream",
    "STREAM_SRV": "stream-server",
    "STREAM_UPS": "stream-upstream",
    "MAIL_MAIN": "mail",
    "MAIL_SRV": "mail-server",
}
# By the function that sets the value. Each of these refuses to set it twice.
SLOTS = {
    "flag": "bool",
    "msec": "nginx-time",
    "num": "int:0..",
    "off": "nginx-offset",
    "sec": "nginx-time",
    "size": "nginx-size",
    "str": "string",
}
COMMAND = r'\{\s*ngx_string\("(\w+)"\),\s*(NGX_\w+_CONF\|[\w|\s]+),\s*(\w+),([^{}]*)\}'


def counts(flags: str) -> str:
    taken = [int(it) for digits in re.findall(r"CONF_TAKE(\d+)", flags) for it in digits]
    taken += [0] * ("NOARGS" in flags) + [1] * ("CONF_FLAG" in flags)
    if least := re.search(r"CONF_(\d)MORE", flags):
        return f"{least[1]}.."
    return f"{min(taken)}..{max(taken)}" if taken else "0.."


def inside(name: str, context: str) -> str:
    """The context of a directive's block."""
    for inner in (f"{context}-{name}", name):
        if inner in CONTEXTS.values():
            return inner
    return "any"


def kind(source: str, command: tuple[str, ...], context: str) -> str:
    name, flags, setter, rest = command
    extra = re.findall(r"\w+", rest)[-1]
    if "BLOCK" in flags:
        return f"block:{counts(flags)} {inside(name, context)}"
    slot = setter.removeprefix("ngx_conf_set_").removesuffix("_slot")
    choices = re.search(rf"(?s)ngx_conf_enum_t +{extra}\[\] = \{{(.*?)\}};", source)
    if slot == "enum" and choices:
        return "any-case:" + ",".join(re.findall(r'ngx_string\("([^"]+)"', choices[1])) + " once"
    masks = re.search(rf"(?s)ngx_conf_bitmask_t +{extra}\[\] = \{{(.*?)\}};", source)
    if slot == "bitmask" and masks:
        words = ",".join(re.findall(r'ngx_string\("([^"]+)"', masks[1]))
        return f"words:{counts(flags)} as each-one-of:{words}"
    is_single = counts(flags) == "1..1" and slot in SLOTS
    return f"{SLOTS[slot]} once" if is_single else f"words:{counts(flags)}"


def nginx(sources: Sources) -> Versions:
    repository, versions = sources.repository("nginx/nginx"), {}
    for version, tag in repository.releases("release-", "1.18").items():
        types: Types = defaultdict(dict)
        for source in repository.containing(tag, "ngx_command_t", "src"):
            commands = re.findall(COMMAND, source)
            if len(commands) < len(re.findall(r'\{ ngx_string\("\w+"\),\s*NGX_\w+_CONF\|', source)):
                raise SystemExit(f"{tag} has a directive that was not understood: {commands[:1]}")
            for command in commands:
                own = [it for flag, it in CONTEXTS.items() if f"NGX_{flag}_CONF" in command[1]]
                for context in CONTEXTS.values() if "NGX_ANY_CONF" in command[1] else own:
                    types[context][command[0]] = kind(source, command, context)
        versions[version] = types
    return versions
