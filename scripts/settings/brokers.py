"""NATS, from the `switch` that reads each block; RabbitMQ, from the schemas that it ships."""

import re

from .table import Sources, Versions, in_order

# The function that reads a block, and its keys at the top of the file.
NATS_BLOCKS = {
    "parseAuthorization": ["authorization"],
    "parseCluster": ["cluster"],
    "parseGateway": ["gateway"],
    "parseLeafNodes": ["leaf", "leafnodes"],
    "parseMQTT": ["mqtt"],
    "parseWebsocket": ["websocket", "ws"],
    "parseJetStream": ["jetstream"],
}
ASSERTED = {"int64": "int", "bool": "bool", "string": "quoted", "[]any": "list any"}


def nats_block(source: str, function: str) -> dict[str, str]:
    body = re.search(rf"(?ms)^func (?:\(o \*Options\) )?{function}\(.*?^\}}", source)
    switch = body and re.search(r"(?ms)^(\t+)switch strings.ToLower\(m?k\) \{\n(.*?)^\1\}", body[0])
    if not switch:
        return {}
    fields: dict[str, str] = {}
    for case in re.split(rf"(?m)^{switch[1]}(?:case |default)", switch[2]):
        names, _, code = case.partition(":\n")
        asserted = set(re.findall(r"\bm?v\.\(([^)]*)\)", code))
        is_plain = len(asserted) == 1 and ", ok" not in code
        kind = ASSERTED.get(asserted.pop(), "any") if is_plain else "any"
        if re.fullmatch(r"\s*\S+ = parseDuration\(.*\)\s*", code):
            kind = "go-duration-text or int"
        fields |= dict.fromkeys(re.findall(r'"(\w+)"', names), kind)
    return fields | {"*": "nats-variable", "include": "any"}


def nats(sources: Sources) -> Versions:
    repository, versions = sources.repository("nats-io/nats-server"), {}
    for version, tag in repository.releases("v", "2.9").items():
        source = repository.text(f"{tag}:server/opts.go")
        types = {"server": nats_block(source, "processConfigFileLine")}
        for function, keys in NATS_BLOCKS.items():
            types[keys[0]] = nats_block(source, function)
            kind = "jetstream or string" if keys == ["jetstream"] else keys[0]
            types["server"] |= dict.fromkeys(keys, kind)
        versions[version] = types
    return versions


DATATYPES = {
    "integer": "int",
    "float": "rabbitmq-float",
    "bytesize": "rabbitmq-bytes",
    "flag": "one-of:on,off",
    "ip": "ip-port",
}
RANGES = {
    "byte": "0..255",
    "max_message_size": "1..536870912",
    "port": "1..65534",
    "positive_16_bit_unsigned_integer": "1..65535",
    "positive_32_bit_unsigned_integer": "1..4294967295",
    "non_zero_positive_integer": "1..",
    "non_negative_integer": "0..",
}


def cuttlefish_kind(options: str) -> str:
    options = re.sub(r"[\s']", "", options)
    found = re.search(
        r"\{datatype,(\w+|\{enum,\[[^\]]*\]\}|\[.*?\](?=\}(?:,\{(?!enum|atom)|\])))", options
    )
    validators = "".join(re.findall(r"\{validators,\[(.*?)\]", options))
    if "is_supported_information_unit" in validators:
        return "rabbitmq-size"
    kinds: list[str] = []
    words: list[str] = []
    for choices, atom, other in re.findall(
        r"\{enum,\[(.*?)\]\}|\{atom,(\w+)\}|(\w+)", found[1] if found else "string"
    ):
        words += filter(None, [choices, atom])
        kinds += [DATATYPES.get(other, "any")] * bool(other)
    bounds = next((f":{it}" for name, it in RANGES.items() if f'"{name}"' in validators), "")
    kinds = [it + bounds * (it == "int") for it in kinds]
    kinds += [f"one-of:{','.join(words)}"] * bool(words)
    return "any" if "any" in kinds else " or ".join(kinds)


def rabbitmq(sources: Sources) -> Versions:
    versions = {}
    for prefix in sources.installed:
        for core in prefix.glob("lib/rabbitmq/plugins/rabbit-*"):
            schemas = "".join(it.read_text() for it in core.parent.glob("*/priv/schema/*.schema"))
            terms = re.split(
                r"(?m)^\s*\{\s*(?=mapping|translation|validator\s*,)", re.sub(r"%.*", "", schemas)
            )
            found = (re.match(r'(?s)mapping,\s*"([^"]+)"(.*)', term) for term in terms)
            settings = {re.sub(r"\$\w+", "*", it[1]): cuttlefish_kind(it[2]) for it in found if it}
            versions[core.name.removeprefix("rabbit-").rsplit(".", 1)[0]] = {"settings": settings}
    return in_order(versions)
