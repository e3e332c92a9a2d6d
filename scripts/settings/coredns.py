"""CoreDNS' plugins, and the properties of those that most clusters configure."""

import re

from .table import Sources, Versions


def coredns(sources: Sources) -> Versions:
    repository, versions = sources.repository("coredns/coredns"), {}
    for version, tag in repository.releases("v", "1.8").items():
        plugins = dict(re.findall(r"(?m)^(\w+):(\S+)", repository.text(f"{tag}:plugin.cfg")))
        setups = {it: repository.text(f"{tag}:plugin/{plugins[it]}/setup.go") for it in plugins}
        types = {"plugins": {it: "any" + " once" * ("ErrOnce" in setups[it]) for it in plugins}}
        for plugin in ("cache", "forward", "kubernetes"):
            cases = re.findall(r"case (.*):", setups[plugin])
            names = re.findall(
                r'"(\w+)"',
                " ".join(cases).replace("Success", '"success"').replace("Denial", '"denial"'),
            )
            types[plugin] = dict.fromkeys([*names, "import"], "any")
        versions[version] = types
    return versions
