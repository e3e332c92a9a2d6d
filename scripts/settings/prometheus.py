"""Prometheus and Alertmanager, with the functions of their languages."""

import re

from .go_programs import PROMETHEUS_KINDS, walked
from .go_types import Decoder, Walk, tagged
from .table import Sources, Versions


def with_labels(utf8_since: str) -> dict[str, str]:
    labels = dict.fromkeys(["labels.Labels", "model.LabelSet"], "labels")
    return PROMETHEUS_KINDS | labels | {"model.LabelName": f"label-name:{utf8_since}"}


def source_of(walk: Walk, file: str) -> str:
    return walk.module.repository.text(f"{walk.module.revision}:{file}")


def map_keys(source: str, start: str) -> dict[str, str]:
    """The keys of the map literal that begins at a pattern."""
    found = re.search(rf"(?ms)^(\t*)[^\n]*{start}\{{\n(.*?)^\1\}}", source)
    keys = re.findall(rf'(?m)^{found[1]}\t"(\w+)":', found[2]) if found else []
    return dict.fromkeys(keys, "any")


def promql_functions(source: str) -> dict[str, str]:
    """Each as `promql-function:ARGUMENTS>RESULT`, a letter a type, with the fewest and most taken."""
    letters = {"Vector": "v", "Matrix": "m", "Scalar": "n", "String": "s"}
    functions = {}
    for name, body in re.findall(r'(?ms)^\t"(\w+)": \{\n(.*?)^\t\},', source):
        *arguments, result = (letters[it] for it in re.findall(r"ValueType([A-Z]\w+)", body))
        variadic = int(found[1]) if (found := re.search(r"Variadic: +(-?\d+)", body)) else 0
        least = len(arguments) - (variadic != 0)
        most = "" if variadic < 0 else least + variadic
        functions[name] = f"promql-function:{''.join(arguments)}>{result},{least}..{most}"
    return functions


def prometheus(sources: Sources) -> Versions:
    name = "prometheus/prometheus"

    def start(walk: Walk) -> None:
        module, own = walk.module, f"github.com/{name}"
        walk.named(f"{own}/config", "Config")
        has_moved = module.declaration(f"{own}/model/rulefmt", "RuleGroups")
        walk.named(f"{own}/{'model' if has_moved else 'pkg'}/rulefmt", "RuleGroups", "rules")
        # Each discovery registers its own field, under the name that its config gives.
        walk.types["discovery"] = fields = {"static_configs": "list static-config"}
        for folder in module.repository.folder(f"{module.revision}:discovery"):
            for file in module.package(path := f"{own}/discovery/{folder}"):
                for (owner, method), body in file.methods.items():
                    given = re.search(r'return "(\w+)"', body)
                    if method == "Name" and owner.endswith("SDConfig") and given:
                        key = f"{given[1]}_sd_configs"
                        fields[key] = f"list {walk.named(path, owner, key)}"
        walk.types["promql-functions"] = promql_functions(
            source_of(walk, "promql/parser/functions.go")
        )
        # Older versions decode some fields as nodes, for their line numbers.
        if old := walk.types.pop("rulefmt.RuleNode", None):
            walk.types["rulefmt.Rule"] = {
                key: it.replace("any", "string") for key, it in old.items()
            }
            walk.types["rulefmt.RuleGroup"]["rules"] = "list rulefmt.Rule"
        template = source_of(walk, "template/template.go")
        walk.types["alert-template"] = map_keys(template, r"funcMap: text_template\.FuncMap")

    kinds = with_labels("3.0")
    kinds |= dict.fromkeys(["config.ScrapeConfig", "config.AlertmanagerConfig"], "struct")
    decoder = Decoder(tagged("yaml"), kinds)
    return walked(sources, name, sources.repository(name).releases("v", "2.30"), decoder, start)


def alertmanager(sources: Sources) -> Versions:
    name = "prometheus/alertmanager"

    def start(walk: Walk) -> None:
        walk.named(f"github.com/{name}/config", "Config")
        template = source_of(walk, "template/template.go")
        walk.types["notification-template"] = map_keys(template, "DefaultFuncs = FuncMap")

    own = {
        "HostPort": "host-port",
        "MatchRegexps": "map go-regex",
        "Matchers": "list matchers",
        "Secret": "string",
        "SecretTemplateURL": "url:http,https secret",
        "SecretURL": "url:http,https secret",
        "URL": "url:http,https",
        "duration": "go-duration-text",
    }
    kinds = with_labels("0.27")
    kinds |= {f"{package}.{it}": own[it] for it in own for package in ("config", "common")}
    # Two packages have this name, and only one of them asks for a scheme.
    kinds["config.URL"] = "url"
    decoder = Decoder(tagged("yaml"), kinds)
    return walked(sources, name, sources.repository(name).releases("v", "0.23"), decoder, start)
