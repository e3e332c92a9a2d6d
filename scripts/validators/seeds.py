"""The valid configs in which mistakes are made."""

import base64
import json
import re
import subprocess
import textwrap
from pathlib import Path

OWN = Path(__file__).parents[2] / "crates/programs/seeds"

# Charts of the corpus, and the key of the config that each renders by default.
RENDERED = {
    "alertmanager": {
        "prometheus-community/alertmanager": "alertmanager.yml",
        "prometheus-community/kube-prometheus-stack": "alertmanager.yaml",
    },
    "blackbox-exporter": {"prometheus-community/prometheus-blackbox-exporter": "blackbox.yaml"},
    "haproxy": {"bitnami/haproxy": "haproxy.cfg"},
    "mariadb": {"bitnami/mariadb": "my.cnf"},
    "mysql": {"bitnami/mysql": "my.cnf"},
    "nats": {"bitnami/nats": "nats-server.conf"},
    "nginx": {"bitnami/grafana-loki": "nginx.conf", "bitnami/harbor": "nginx.conf"},
    "prometheus": {"prometheus-community/prometheus": "prometheus.yml"},
    "prometheus-rules": {"prometheus-community/kube-prometheus-stack": "spec"},
    "rabbitmq": {"bitnami/rabbitmq": "rabbitmq.conf"},
    "redis": {"DandyDeveloper/redis-ha": "redis.conf", "bitnami/redis": "redis.conf"},
    "registry": {"goharbor/harbor": "config.yml"},
    "valkey": {"bitnami/valkey": "valkey.conf"},
    "vault": {"bitnami/vault": "config.hcl"},
}
MOST_RULE_FILES = 10


def own_seeds(config: str) -> list[str]:
    return [(OWN / {"valkey": "redis", "mariadb": "mysql"}.get(config, config)).read_text()]


def entry(helmloupe: str, document: str, key: str) -> str:
    command = [
        helmloupe,
        "read",
        "--as",
        "kubernetes-yaml",
        "--show-secrets",
        "--format",
        "json",
        "-",
    ]
    settings = json.loads(subprocess.check_output(command, input=document, text=True))["settings"]
    found = next(it for it in settings if it["path"][-1] == key)
    is_encoded = "\nkind: Secret" in document and found["path"][0] == "data"
    return base64.b64decode(found["value"]).decode() if is_encoded else str(found["value"])


def rendered_seeds(config: str, corpus: Path, helmloupe: str) -> list[str]:
    seeds = []
    for chart, key in RENDERED.get(config, {}).items():
        command = [helmloupe, "render", "demo", str(corpus / "charts" / chart), "--offline"]
        documents = subprocess.check_output(command, text=True).split("\n---")
        if key == "spec":
            rules = [it for it in documents if "\nkind: PrometheusRule" in it][:MOST_RULE_FILES]
            seeds += [textwrap.dedent(it.split("\nspec:\n")[1]) for it in rules]
        else:
            holders = (it for it in documents if re.search(rf"(?m)^ +{re.escape(key)}: ", it))
            seeds += [entry(helmloupe, it, key) for it in holders]
    return seeds
