"""Asks a program about a config."""

import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

# No check of a chart can know these.
MACHINE = (
    "No such file|(?<!open : )no such file|not found in upstream|host not found|could not resolve"
    "|getpwnam|getgrnam|Can't chdir|Can't open the log|cannot load|unable to stat|bind\\(\\) to"
    "|cannot assign requested address|address already in use|no such host"
)
# Vault logs these after it has said what is wrong.
CHATTER = r"(?m)^\S+ \[(INFO|WARN|DEBUG|TRACE)\] .*\n"
# In seconds: for a server to start, for it to act on its config then, and for any other answer.
STARTING, SETTLING, PATIENCE = 10, 1.0, 120


@dataclass(frozen=True)
class Serving:
    """For a program that can only be started: patterns for the lines of its log."""

    is_ready: str
    objects: str


@dataclass(frozen=True)
class Validator:
    program: str
    # `FILE` stands for the config's path.
    arguments: str
    # What makes a config of a pod valid on this machine: a pattern, and what replaces it.
    changes: dict[str, str] = field(default_factory=dict)
    # For one that has no check of its own: a fault that stops it after the config, and its answer.
    stop: tuple[str, str] | None = None
    serving: Serving | None = None
    asks_version: str = "--version"
    file: str = "config"
    # What the pods of its charts set.
    environment: dict[str, str] = field(default_factory=dict)

    def prepared(self, text: str) -> str:
        for pattern, new in self.changes.items():
            text = re.sub(f"(?m){pattern}", new, text)
        return text.rstrip("\n") + "\n"

    def version(self, program: Path) -> str:
        command = [str(program), *self.asks_version.split()]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return str(re.findall(r"(?<=[ v=/-])\d+\.\d+", done.stdout + done.stderr)[0])

    def complaint(self, program: Path, text: str) -> str | None:
        command = [str(program), *self.arguments.replace("FILE", f"./{self.file}").split()]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder).chmod(0o755)
            Path(folder, self.file).write_text(text + (self.stop[0] if self.stop else ""))
            if self.serving:
                is_accepted, said = started(command, folder, self.serving)
            else:
                is_accepted, said = self.finished(command, folder)
        said = re.sub(r"/\S*/(?:s?bin|share)/|build_context=\S.*", "", said.replace(folder, ""))
        said = " ".join(said.split()) or "refused without a word"
        if is_accepted or (self.stop and self.stop[1] in said):
            return None
        return re.sub(
            r"ts=\S+|\d{4}[-/]\d\d[-/]\d\d[ T]+[\d:.]+\S*|\d+#\d+|[\[(]\d+[\])]", "", said
        )[-160:]

    def finished(self, command: list[str], folder: str) -> tuple[bool, str]:
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | self.environment,
            capture_output=True,
            text=True,
            errors="replace",
            user="nobody" if self.program == "postgres" and os.geteuid() == 0 else None,
            timeout=PATIENCE,
            check=False,
        )
        said = re.sub(CHATTER, "", done.stderr) or done.stdout
        # MariaDB exits with 0 when it is a plugin, such as InnoDB, that refuses its options.
        return done.returncode == 0 and "Parsing options for plugin" not in said, said

    def is_about_the_machine(self, complaint: str) -> bool:
        return bool(re.search(MACHINE, complaint))


def started(command: list[str], folder: str, serving: Serving) -> tuple[bool, str]:
    """Whether a server came up without objecting, and what it said if not."""
    path = Path(folder, "log")
    with (
        path.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as server,
    ):
        # A mistake may have turned off the line that says that it is ready.
        deadline = time.monotonic() + STARTING
        while server.poll() is None and time.monotonic() < deadline:
            if re.search(serving.is_ready, path.read_text(errors="replace")):
                deadline = min(deadline, time.monotonic() + SETTLING)
            time.sleep(0.05)
        is_up = server.poll() is None
        server.kill()
    log = path.read_text(errors="replace")
    log = re.sub(r"\x1b\[\d*m", "", log)
    objections = re.findall(f"(?m){serving.objects}", log)
    return is_up and not objections, objections[0] if objections else log
