"""How to ask each program about a config.

One that must be started listens on loopback, and its config names no other host.
"""

from pathlib import Path

from .asking import Serving, Validator

HOST = r"(?<=://)[\w.-]+"
CUTTLEFISH = Path(__file__).with_name("check_rabbitmq.escript")
# It also logs an error where it goes on with a default.
TRAEFIK_ERROR = r'(?:\bERR\b|"level":"error")(?!.*defaulting to)(.*)'
# Redis 8 takes an unknown name for a module's, and refuses it only later: ask an older one.
REDIS = {r"^(dir|loadmodule|include|logfile) .*": ""}
STOP = ("stop here\n", ">>> 'stop here'")
VALIDATORS = {
    "alertmanager": Validator("amtool", "check-config FILE"),
    "blackbox-exporter": Validator(
        "prometheus-blackbox-exporter", "--config.check --config.file FILE"
    ),
    # Plugins are set up in a fixed order, before any listens or dials, and `sign` is the last.
    "coredns": Validator(
        "coredns",
        "-conf FILE",
        stop=("stop:1 {\n  sign\n}\n", "plugin/sign"),
        asks_version="-version",
    ),
    "haproxy": Validator(
        "haproxy",
        "-c -f FILE",
        {r"^(\s*server \S+ )[^\s:]+": r"\g<1>127.0.0.1", r"^ *(ca|crt)-base.*": ""},
        asks_version="-v",
    ),
    "mariadb": Validator(
        "mariadbd", "--defaults-file=FILE --datadir=. --help --verbose", {r"^\w*_?dir=.*": ""}
    ),
    "mysql": Validator(
        "mysqld",
        "--defaults-file=FILE --validate-config --datadir=. --user=root",
        {r"^(\w*_?dir|log.error)=.*": ""},
    ),
    "nats": Validator("nats-server", "-t -c FILE", {r"\$[A-Z_]+": "name"}),
    "nginx": Validator(
        "nginx",
        "-t -p . -e stderr -c FILE",
        {
            r"^\s*(include|pid|user|\w+_temp_path) .*": "",
            r"(_log +)/\S+?(?=[ ;])": r"\1/dev/null",
            r"(resolver |server (?=\S+:\d))[\w.-]+": r"\g<1>127.0.0.1",
            HOST + r"\.[a-z]+": "127.0.0.1",
        },
        asks_version="-v",
    ),
    "postgresql": Validator("postgres", "-D . --config-file=FILE -C port"),
    # Debian's build lacks Kubernetes' discovery.
    "prometheus": Validator(
        "promtool",
        "check config --syntax-only FILE",
        {r"kubernetes_sd_configs:\n( *)- role: \w+\n(\1  .*\n)*": "dns_sd_configs: []\n"},
    ),
    "prometheus-rules": Validator("promtool", "check rules --lint=none FILE"),
    "rabbitmq": Validator("escript", f"{CUTTLEFISH} FILE", asks_version=str(CUTTLEFISH)),
    "redis": Validator("redis-server", "FILE", REDIS, STOP),
    "registry": Validator(
        "docker-registry",
        "serve FILE",
        {
            r"^redis:\n( .*\n)*": "",
            r"(layerinfo|blobdescriptor): redis": r"\1: inmemory",
            r"addr: \S*:(\d+)": r"addr: 127.0.0.1:\1",
            r"(rootdirectory|path): /\S+": r"\1: ./\1",
        },
        serving=Serving(r"listening on", r"^(?:panic|configuration error): .*|level=fatal .*"),
    ),
    "traefik": Validator(
        "traefik",
        "--configFile=FILE",
        serving=Serving("Starting provider|Preparing server", TRAEFIK_ERROR),
        asks_version="version",
        file="traefik.yml",
    ),
    "traefik-dynamic": Validator(
        "traefik",
        "--providers.file.filename=FILE --log.level=DEBUG --global.checkNewVersion=false"
        " --entryPoints.web.address=127.0.0.1:8000 --entryPoints.db.address=127.0.0.1:5432",
        serving=Serving("Configuration received.*providerName=\\S*file|ERR", TRAEFIK_ERROR),
        asks_version="version",
        file="dynamic.yml",
    ),
    "valkey": Validator("valkey-server", "FILE", REDIS, STOP),
    # It sets up its storage and its listeners, and exits. Registration needs a cluster.
    "vault": Validator(
        "vault",
        "server -config=FILE -test-verify-only",
        {
            r"^service_registration .*\}": "",
            r'path = ".*"': 'path = "."',
            r'(address = ").*(?=:\d)': r"\g<1>127.0.0.1",
        },
        environment={
            "VAULT_API_ADDR": "http://127.0.0.1:8200",
            "VAULT_CLUSTER_ADDR": "https://127.0.0.1:8201",
        },
    ),
}
