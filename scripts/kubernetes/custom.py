"""Makes the table of common custom kinds from their CustomResourceDefinitions.

Only what the API server enforces is kept: no descriptions, no messages and no `status`. Each
distinct schema is one line of JSON, in which a number stands for the schema on that line.
"""

import json
from typing import Any

GROUPS = (
    "argoproj.io",
    "cert-manager.io",
    "gateway.networking.k8s.io",
    "monitoring.coreos.com",
    "toolkit.fluxcd.io",
)
UNENFORCED = {"description", "example", "externalDocs", "title", "x-kubernetes-map-type"}
ANY_MAP = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}


def is_covered(definition: Any) -> bool:
    return bool(definition["spec"]["group"].endswith(GROUPS))


def tables(definitions: list[Any]) -> tuple[str, str]:
    """The list of kinds, and the schemas."""
    lines: dict[str, int] = {}

    def line_of(schema: dict[str, Any]) -> int:
        facts = {key: value for key, value in schema.items() if key not in UNENFORCED}
        if "properties" in facts:
            facts["properties"] = {key: line_of(it) for key, it in facts["properties"].items()}
        for key in ("items", "additionalProperties"):
            if isinstance(facts.get(key), dict):
                facts[key] = line_of(facts[key])
        # A rule about `oldSelf` judges updates only.
        rules = [it["rule"] for it in facts.pop("x-kubernetes-validations", [])]
        if rules := [{"rule": it} for it in rules if "oldSelf" not in it]:
            facts["x-kubernetes-validations"] = rules
        return lines.setdefault(json.dumps(facts, separators=(",", ":")), len(lines))

    kinds = []
    for definition in sorted(
        filter(is_covered, definitions), key=lambda it: it["metadata"]["name"]
    ):
        spec = definition["spec"]
        for version in spec["versions"]:
            schema = version["schema"]["openAPIV3Schema"]
            schema["properties"]["status"] = ANY_MAP
            api = f"{spec['group']}/{version['name']}"
            kinds.append(f"{api} {spec['names']['kind']} {line_of(schema)}")
    return "\n".join([*kinds, ""]), "\n".join([*lines, ""])
