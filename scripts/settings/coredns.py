"""CoreDNS' plugins, and the properties of those that most clusters configure."""

import re

from .table import Sources, Versions


def coredns(sources: Sources) -> Versions:
    repository, versions = sources.repository("coredns/coredns"), {}
    for version, tag in repository.releases("v", "1.8").items():
        plugins = re.findall(r"(?m)^(\w+):", repository.text(f"{tag}:plugin.cfg"))
        types = {"plugins": dict.fromkeys(plugins, "any")}
        for plugin in ("cache", "forward", "kubernetes"):
            cases = re.findall(r"case (.*):", repository.text(f"{tag}:plugin/{plugin}/setup.go"))
            names = re.findall(
                r'"(\w+)"',
                " ".join(cases).replace("Success", '"success"').replace("Denial", '"denial"'),
            )
            types[plugin] = dict.fromkeys([*names, "import"], "any")
            types["plugins"][plugin] = f"words:0.. or block:0.. {plugin}"
        versions[version] = types
    return versions
