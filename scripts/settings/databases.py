"""The settings that PostgreSQL, MySQL and MariaDB list themselves. No server listens anywhere."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from .table import Sources, Versions, in_order, with_gap_filled

QUERY = """select 'row|' || concat_ws('|', name, vartype, coalesce(unit, ''), coalesce(min_val, ''),
coalesce(max_val, ''), coalesce(array_to_string(enumvals, ','), '')) || '|'
from pg_settings where context <> 'internal'"""
# The help does not tell these from whole numbers.
DECIMALS = {
    "analyze-sample-percentage",
    "expire-logs-days",
    "innodb-adaptive-flushing-lwm",
    "innodb-defragment-fill-factor",
    "innodb-max-dirty-pages-pct",
    "innodb-max-dirty-pages-pct-lwm",
    "innodb-segment-reserve-factor",
    "log-slow-query-time",
    "long-query-time",
    "max-statement-time",
    "secondary-engine-cost-threshold",
    "slave-max-statement-time",
}
# These are decimals only in MariaDB.
WHOLE_IN_MYSQL = {"expire-logs-days", "innodb-adaptive-flushing-lwm"}
OPTION = r"(?m)^  (?:-\w, )?--([\w.-]+)(\[?=#)?(.*(?:\n {6,}.*)*)"


def postgres_kind(kind: str, unit: str, least: str, most: str, choices: str) -> str:
    if kind == "enum":
        words = choices.replace(" ", "_").split(",")
        # An enum that has `on` or `off` also takes their other spellings, which are not listed.
        others = ["true", "false", "yes", "no", "1", "0"] if {"on", "off"} & set(words) else []
        return "string" if " " in choices else "any-case:" + ",".join(words + others)
    if kind in ("integer", "real"):
        return f"postgres-number:{unit},{least},{most}"
    return "postgres-bool" if kind == "bool" else "string"


def postgresql(sources: Sources) -> Versions:
    versions = {}
    for server in sources.programs("postgres"):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder).chmod(0o777)

            def run(*command: str | Path, text: str = "", folder: str = folder) -> str:
                user = "nobody" if os.geteuid() == 0 else None
                return subprocess.check_output(
                    command, input=text, text=True, cwd=folder, user=user
                )

            run(server.with_name("initdb"), "--no-sync", "--locale=C", "--auth=reject", "data")
            answer = run(
                server, "--single", "-D", "data", "postgres", text=QUERY.replace("\n", " ")
            )
            version = Path(folder, "data/PG_VERSION").read_text().strip()
        rows = (row.split("|") for row in re.findall(r'"row\|(.*)\|"', answer))
        versions[version] = {"parameters": {name.lower(): postgres_kind(*it) for name, *it in rows}}
    return in_order(versions)


def refuses_minus(server: Path, option: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(server), "--no-defaults", f"--datadir={folder}", f"--{option}=-1"]
        done = subprocess.run([*command, "--verbose", "--help"], capture_output=True, check=False)
    return b"Incorrect unsigned value" in done.stderr


def number_kind(server: Path, option: str, is_optional: bool) -> str:
    is_mariadb = server.name == "mariadbd"
    # Its value is never checked.
    if option.endswith("exit-info"):
        return "any"
    if option in DECIMALS and (is_mariadb or option not in WHOLE_IN_MYSQL):
        return "mysql-decimal"
    if is_mariadb:
        return "mysql-number:unsigned" if refuses_minus(server, option) else "mysql-number"
    return "mysql-number:optional" if is_optional else "mysql-number"


def options(sources: Sources, program: str) -> Versions:
    versions = {}
    for server in sources.programs(program):
        with tempfile.TemporaryDirectory() as folder:
            command = [str(server), "--no-defaults", f"--datadir={folder}", "--verbose", "--help"]
            said = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        version = re.search(r"Ver (\d+\.\d+)", said)
        if version and ("MariaDB" in said) == (program == "mariadbd"):
            kinds, defaults = {}, dict(re.findall(r"(?m)^([a-z][\w-]+) +(\S+)$", said))
            for name, is_number, about in re.findall(OPTION, said):
                choices = re.search(r"One of: ([\w, -]+)$", " ".join(about.split()))
                choice = f"mysql-choice:{choices[1].replace(' ', '')}" if choices else "any"
                if modes := re.search(r"Any combination of: ([\w, ]+)$", " ".join(about.split())):
                    choice = f"int or some-of:{modes[1].replace(' ', '')},ALL"
                # One that may be a switch takes more words than it lists.
                is_switch = {"ON", "OFF"} & set(re.split("[:,]", choice.upper()))
                default = defaults.get(name, "")
                if is_number:
                    kind = number_kind(server, name, is_optional=is_number.startswith("["))
                elif default in ("TRUE", "FALSE"):
                    kind = "mysql-switch invalid=misread"
                else:
                    kind = "any" if is_switch else choice
                kinds[name.replace("-", "_")] = kind
            versions[version[1]] = {"server-options": kinds}
    return in_order(versions)


def mysql(sources: Sources) -> Versions:
    return with_gap_filled(options(sources, "mysqld"), "9.0", "8.4", "9.6")


def mariadb(sources: Sources) -> Versions:
    return options(sources, "mariadbd")
