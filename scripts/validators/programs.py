"""How to ask each program about a config, without letting it serve."""

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

# No check of a chart can know these.
MACHINE = (
    "No such file|no such file|not found in upstream|host not found|could not resolve|getpwnam"
    "|getgrnam|Can't chdir|Can't open the log|cannot load|unable to stat|bind\\(\\) to"
)
HOST = r"(?<=://)[\w.-]+"


@dataclass(frozen=True)
class Validator:
    program: str
    # `FILE` stands for the config's path.
    arguments: str
    # What makes a config of a pod valid on this machine: a pattern, and what replaces it.
    changes: dict[str, str] = field(default_factory=dict)
    # For one that has no check of its own: a fault that stops it after the config, and its answer.
    stop: tuple[str, str] | None = None
    asks_version: str = "--version"

    def prepared(self, text: str) -> str:
        for pattern, new in self.changes.items():
            text = re.sub(f"(?m){pattern}", new, text)
        return text.rstrip("\n") + "\n"

    def version(self, program: Path) -> str:
        done = subprocess.run(
            [program, self.asks_version], capture_output=True, text=True, check=False
        )
        return str(re.findall(r"(?<=[ v=/])\d+\.\d+", done.stdout + done.stderr)[0])

    def complaint(self, program: Path, text: str) -> str | None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder).chmod(0o755)
            Path(folder, "config").write_text(text + (self.stop[0] if self.stop else ""))
            done = subprocess.run(
                [program, *self.arguments.replace("FILE", "./config").split()],
                cwd=folder,
                capture_output=True,
                text=True,
                errors="replace",
                user="nobody" if self.program == "postgres" and os.geteuid() == 0 else None,
                check=False,
            )
        said = (done.stderr or done.stdout).replace(folder, "")
        said = " ".join(re.sub(r"/\S*/(?:s?bin|share)/|build_context=\S.*", "", said).split())
        # MariaDB exits with 0 when it is a plugin, such as InnoDB, that refuses its options.
        is_accepted = done.returncode == 0 and "Parsing options for plugin" not in said
        if is_accepted or (self.stop and self.stop[1] in said):
            return None
        return re.sub(
            r"ts=\S+|\d{4}[-/]\d\d[-/]\d\d[ T]+[\d:.]+\S*|\d+#\d+|[\[(]\d+[\])]", "", said
        )[-160:]

    def is_about_the_machine(self, complaint: str) -> bool:
        return bool(re.search(MACHINE, complaint))


# Redis 8 takes an unknown name for a module's, and refuses it only later: ask an older one.
REDIS = {r"^(dir|loadmodule|include|logfile) .*": ""}
STOP = ("stop here\n", ">>> 'stop here'")
VALIDATORS = {
    "alertmanager": Validator("amtool", "check-config FILE"),
    "blackbox-exporter": Validator(
        "prometheus-blackbox-exporter", "--config.check --config.file FILE"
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
    "redis": Validator("redis-server", "FILE", REDIS, STOP),
    "valkey": Validator("valkey-server", "FILE", REDIS, STOP),
    "vault": Validator("vault", "server -config=FILE -config=stop", stop=("", "from stop")),
}
