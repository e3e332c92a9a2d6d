"""The programs whose settings are the fields of Go structs."""

from collections.abc import Callable

from .go_source import Member, Module
from .go_types import INLINE, Decoder, Walk, tagged
from .table import Sources, Versions, in_order

# The libraries that Prometheus' relatives share.
PROMETHEUS_KINDS = {
    "config.Secret": "string",
    "config.TLSVersion": "one-of:TLS10,TLS11,TLS12,TLS13",
    "config.URL": "url",
    "labels.Labels": "map string",
    "model.Duration": "prometheus-duration",
    "model.LabelName": "string",
    "model.LabelSet": "map string",
    "relabel.Regexp": "go-regex",
    "time.Duration": "go-duration",
}


def walked(
    sources: Sources,
    name: str,
    releases: dict[str, str],
    decoder: Decoder,
    start: Callable[[Walk], object],
    path: str = "",
) -> Versions:
    versions = {}
    for version, tag in reversed(releases.items()):
        module = Module(sources.clones, sources.repository(name), tag, path or f"github.com/{name}")
        start(walk := Walk(decoder, module))
        versions[version] = walk.types
    return in_order(versions)


def from_roots(
    sources: Sources, name: str, first: str, decoder: Decoder, *roots: str, last: str = "99.0"
) -> Versions:
    """Each root is a `FOLDER.Type` of the repository."""

    def start(walk: Walk) -> None:
        for root in roots:
            folder, _, struct = root.rpartition(".")
            walk.named(f"github.com/{name}/{folder}", struct, root)

    return walked(
        sources, name, sources.repository(name).releases("v", first, last), decoder, start
    )


def blackbox_exporter(sources: Sources) -> Versions:
    kinds = PROMETHEUS_KINDS | {"config.Regexp": "go-regex"}
    decoder = Decoder(tagged("yaml"), kinds)
    return from_roots(sources, "prometheus/blackbox_exporter", "0.20", decoder, "config.Config")


def loki(sources: Sources) -> Versions:
    kinds = PROMETHEUS_KINDS | {"flagext.Secret": "string", "validation.Limits": "struct"}
    kinds["flagext.ByteSize"] = "loki-size"
    decoder = Decoder(tagged("yaml"), kinds)
    return from_roots(sources, "grafana/loki", "2.8", decoder, "pkg/loki.Config")


def tempo(sources: Sources) -> Versions:
    decoder = Decoder(tagged("yaml"), PROMETHEUS_KINDS | {"flagext.Secret": "string"})
    return from_roots(sources, "grafana/tempo", "2.3", decoder, "cmd/tempo/app.Config")


def thanos(sources: Sources) -> Versions:
    def start(walk: Walk) -> None:
        for provider in [
            "azure",
            "bos",
            "cos",
            "filesystem",
            "gcs",
            "obs",
            "oci",
            "oss",
            "s3",
            "swift",
        ]:
            walk.named(f"github.com/thanos-io/objstore/providers/{provider}", "Config")

    name = "thanos-io/thanos"
    releases = sources.repository(name).releases("v", "0.32")
    versions = walked(sources, name, releases, Decoder(tagged("yaml"), PROMETHEUS_KINDS), start)
    # A release may need a newer commit of the library than its clone has.
    return {version: types for version, types in versions.items() if types}


def registry(sources: Sources) -> Versions:
    decoder = Decoder(tagged("yaml"), {"time.Duration": "go-duration"})
    name = "distribution/distribution"
    return from_roots(sources, name, "2.7", decoder, "configuration.Configuration")


def traefik(sources: Sources) -> Versions:
    def keys(member: Member) -> list[str]:
        """A file is decoded by the members' names, in any case. The tag has the usual spelling."""
        # Empty, and there for the commercial edition to fill.
        if member.type.startswith("ext."):
            return []
        if member.is_embedded and not member.type.startswith("*"):
            return [INLINE]
        usual = member.tags.get("yaml", "").split(",")[0]
        is_usual = usual.lower() == member.name.lower()
        return [usual if is_usual else member.name] if member.name[0].isupper() else []

    kinds = {
        "types.Duration": "int or go-duration-text",
        "time.Duration": "int or go-duration-text",
    }
    roots = ["pkg/config/dynamic.Configuration", "pkg/config/static.Configuration"]
    return from_roots(sources, "traefik/traefik", "2.9", Decoder(keys, kinds, ()), *roots)


def opentelemetry_collector(sources: Sources) -> Versions:
    name, path = "open-telemetry/opentelemetry-collector", "go.opentelemetry.io/collector"
    components = {
        "exporter": ["debug", "otlp", "otlphttp"],
        "processor": ["batch", "memorylimiter"],
        "receiver": ["otlp"],
    }

    def start(walk: Walk) -> None:
        for role, names in components.items():
            for it in names:
                kind = walk.named(f"{path}/{role}/{it}{role}", "Config", f"{it}{role}")
                walk.types[f"{it}-{role}"] = (
                    {f"@include {kind}": ""} if "." in kind else {"*": "any"}
                )

    kinds = {"time.Duration": "go-duration", "configopaque.String": "string"}
    structs = ["otlpreceiver", "otlpexporter", "debugexporter", "queuebatch"]
    kinds |= dict.fromkeys(
        [*(f"{it}.Config" for it in structs), "queuebatch.BatchConfig"], "struct"
    )
    decoder = Decoder(tagged("mapstructure"), kinds, ("Unmarshal", "UnmarshalText"))
    releases = sources.repository(name).releases("v", "0.110", "0.999")
    return walked(sources, name, releases, decoder, start, path)


def gcfg_keys(member: Member) -> list[str]:
    return [INLINE] if member.is_embedded else tagged("gcfg")(member)


def cloud_config(
    sources: Sources, name: str, path: str, first: str, formats: dict[str, list[str]]
) -> Versions:
    """Several parts of such a program each decode the whole file, and pass over the others' keys."""
    releases = sources.repository(name).releases("v", first)
    versions: Versions = {version: {} for version in releases}
    for form, roots in formats.items():
        keys = tagged("yaml") if form == "yaml" else gcfg_keys
        decoder = Decoder(keys, {"util.MyDuration": "go-duration-text"})

        def start(walk: Walk, form: str = form, roots: list[str] = roots) -> None:
            kinds = [walk.named(*f"{path}/{root}".rsplit(".", 1)) for root in roots]
            walk.types[form] = {f"@include {kind}": "" for kind in kinds if kind != "any"}

        for version, types in walked(sources, name, releases, decoder, start, path).items():
            versions[version] |= types
    return versions


def vsphere(sources: Sources) -> Versions:
    own = "pkg/cloudprovider/vsphere"
    roots = [
        "pkg/common/config.CommonConfig",
        "pkg/nsxt/config.NsxtConfig",
        f"{own}/config.CPIConfig",
        f"{own}/loadbalancer/config.LBConfig",
        f"{own}/route/config.RouteConfig",
    ]
    formats = {form: [root + form.upper() for root in roots] for form in ("ini", "yaml")}
    name = "cloud-provider-vsphere"
    return cloud_config(sources, f"kubernetes/{name}", f"k8s.io/{name}", "1.24", formats)


def vsphere_csi(sources: Sources) -> Versions:
    name, formats = "vsphere-csi-driver", {"ini": ["pkg/common/config.Config"]}
    return cloud_config(sources, f"kubernetes-sigs/{name}", f"sigs.k8s.io/{name}", "3.0", formats)


def openstack_cloud(sources: Sources) -> Versions:
    name = "cloud-provider-openstack"
    formats = {"ini": ["pkg/openstack.Config", "pkg/csi/cinder/openstack.Config"]}
    return cloud_config(sources, f"kubernetes/{name}", f"k8s.io/{name}", "1.24", formats)
