"""PostgreSQL, MariaDB and PgBouncer, where only a running server tells what it read.

None of them opens a port: they get their input on a pipe, or on a socket in a temporary folder.
"""

import json
import os
import re
import shutil
import socket
import struct
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from .frame import Answer, Comparison, Parser, some
from .own_formats import around_a_value, run
from .servers import PLAIN, statement

# PostgreSQL and PgBouncer refuse to run as root.
USER = "nobody" if os.geteuid() == 0 else None

HBA_START = "host all all all ldap ldapserver=a ldapbasedn=b"

Query = Callable[[str], tuple[str | None, str]]


@contextmanager
def open_folder() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Path(folder)


def installed(program: str) -> Path:
    found = shutil.which(program)
    if found is None:
        raise FileNotFoundError(f"{program} is not on PATH; see .ci/install")
    return Path(found).resolve()


def with_postgres(read: Callable[[bytes, Path, Query], Answer]) -> Parser:
    """`read` gets the input, the place of pg_hba.conf, and a way to select one text or an error."""

    def ask(inputs: list[bytes]) -> list[Answer]:
        with open_folder() as folder:
            # A copy, since the other user may not be let into the folder of tools.
            programs = installed("postgres").parent
            for part in ("lib", "share"):
                path = Path(part, "postgresql", programs.parent.name)
                shutil.copytree(programs.parents[3] / path, folder / path)
            programs = folder / programs.relative_to(programs.parents[3])
            flags = ["--no-sync", "--locale=C", "--encoding=UTF8", "--auth=reject"]
            command = [str(programs / "initdb"), *flags, "data"]
            subprocess.run(command, cwd=folder, user=USER, stdout=subprocess.DEVNULL, check=True)

            def query(select: str) -> tuple[str | None, str]:
                command = [str(programs / "postgres"), "--single", "-F", "-j", "-D", "data"]
                text = f"SELECT encode(convert_to(({select}), 'UTF8'), 'hex') AS answer"
                done = subprocess.run(
                    [*command, "postgres"],
                    input=text.encode(),
                    cwd=folder,
                    user=USER,
                    capture_output=True,
                    check=True,
                )
                found = re.search(rb'answer = "(\w*)"', done.stdout)
                answer = bytes.fromhex(found[1].decode()).decode() if found else None
                return answer, done.stderr.decode(errors="replace")

            return [read(source, folder / "data/pg_hba.conf", query) for source in inputs]

    return ask


def read_hba(source: bytes, file: Path, query: Query) -> Answer:
    """A record that is refused has the wrong fields, which is no verdict on their syntax."""
    file.write_bytes(source)
    answer, _ = query("SELECT json_agg(rule)::text FROM pg_hba_file_rules rule")
    match json.loads(answer or "[]"):
        case [{"error": None, "type": "local", "auth_method": "trust", "user_name": users}]:
            return statement(["local", "all", ",".join(users), "trust"])
        case [{"error": None, "type": "host", "options": options}]:
            password = [it for it in options if it.startswith("ldapbindpasswd=")]
            return statement([*HBA_START.split(), *password])
    return None


def read_postgres_string(source: bytes, _: Path, query: Query) -> Answer:
    text, log = query(source.decode())
    if text is None:
        return False if "unterminated" in log else None
    return statement(["SELECT (", text, ")"])


def sql_string(quotes: list[str]) -> Callable[[Random], bytes]:
    """Without spaces and operators, so that whatever is accepted is one string."""
    escapes = ["\\", *("\\" + it for it in [*"\\'\"ntbZ0%_fx", "101", "x41", "x4", "u00e9", "\n"])]

    def generate(random: Random) -> bytes:
        opening = random.choice(quotes)
        closing = opening.removeprefix("E")
        body = some(random, [*PLAIN[:2] * 6, "é", "$", "\n", closing[-1] * 2, *escapes], 5)
        return f"SELECT ({opening}{body}{closing})".encode()

    return generate


@contextmanager
def serving(command: list[str], address: Path, user: str | None = None) -> Iterator[Path]:
    """Runs a server until the block ends, and gives the file of its log."""
    log = address.with_name("log")
    address.unlink(missing_ok=True)
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=log.parent, user=user, stderr=output) as server,
    ):
        try:
            while not accepts_connections(address):
                if server.poll() is not None:
                    raise RuntimeError(log.read_text())
                time.sleep(0.005)
            yield log
        finally:
            server.kill()


def accepts_connections(address: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as connection:
        return connection.connect_ex(str(address)) == 0


def ask_mariadb(inputs: list[bytes]) -> list[Answer]:
    """Through the client, as the images run their scripts. Its errors name no cause."""
    with open_folder() as folder:
        server, address = installed("mariadbd"), folder / "socket"
        command = [str(server), "--no-defaults", f"--basedir={server.parents[1]}", "--user=root"]
        command += ["--skip-networking", "--skip-grant-tables", f"--socket={address}"]
        command += [f"--datadir={folder}", "--skip-innodb", "--default-storage-engine=memory"]
        client = ["mariadb", "--no-defaults", f"--socket={address}", "--binary-mode", "-BNr"]

        def read(source: bytes) -> Answer:
            if b"\\\n" in source:
                return None  # The client garbles a backslash at the end of a line.
            accepted, text, _ = run(*client, "--default-character-set=utf8mb4", given=source)
            return statement(["SELECT (", text.removesuffix("\n"), ")"]) if accepted else None

        with serving(command, address):
            return [read(source) for source in inputs]


def ask_pgbouncer(inputs: list[bytes]) -> list[Answer]:
    """It never shows a password, so we play its database and ask for that in clear text."""
    with open_folder() as folder, socket.socket(socket.AF_UNIX) as database:
        program = shutil.copy(installed("pgbouncer"), folder)
        database.bind(str(folder / ".s.PGSQL.1"))
        (folder / ".s.PGSQL.1").chmod(0o777)
        database.listen()
        database.settimeout(10)
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\ndb = host={folder} port=1\n[pgbouncer]\nauth_type = trust\n"
            f"auth_file = users\nunix_socket_dir = {folder}\nlisten_port = 2\n"
        )

        def read(source: bytes) -> Answer:
            (folder / "users").write_bytes(source)
            with serving([str(program), "pgbouncer.ini"], folder / ".s.PGSQL.2", USER) as log:
                if "broken auth file" in log.read_text():
                    return False
                password = password_sent(folder / ".s.PGSQL.2", database)
            may_have_more = re.search(rb'(?s)"app".*\n\s*"', source)
            return True if may_have_more else [(["app"], password)]

        return [read(source) for source in inputs]


def password_sent(bouncer: Path, database: socket.socket) -> str:
    start = struct.pack("!hh", 3, 0) + b"user\0app\0database\0db\0\0"
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(str(bouncer))
        client.sendall(struct.pack("!i", 4 + len(start)) + start)
        with database.accept()[0] as connection, connection.makefile("rb") as received:
            received.read(int.from_bytes(received.read(4)) - 4)
            connection.sendall(b"R" + struct.pack("!ii", 8, 3))
            length = int.from_bytes(received.read(5)[1:])
            return received.read(length - 4)[:-1].decode()


COMPARISONS = [
    Comparison(
        "pg-hba",
        "pg-hba",
        around_a_value(
            [f"{HBA_START} ldapbindpasswd=VALUE\n", "local all VALUE trust # c\r\n"],
            ['""', ",", "\\\n"],
        ),
        with_postgres(read_hba),
        recorded=80,
    ),
    Comparison(
        "sql-postgresql",
        "sql",
        sql_string(["'", "E'", "E'", "$$", "$a$"]),
        with_postgres(read_postgres_string),
        recorded=60,
    ),
    Comparison("sql-mariadb", "sql+mysql", sql_string(["'", '"']), ask_mariadb, recorded=60),
    Comparison(
        "pgbouncer-users",
        "pgbouncer-users",
        around_a_value(['"app" "VALUE"', '"app" VALUE', '; c\n"app"\t"VALUE" ""'], ['""', "\n"]),
        ask_pgbouncer,
        recorded=60,
    ),
]
