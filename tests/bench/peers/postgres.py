"""A private cluster of Debian's PostgreSQL."""

import contextlib
import os
import pwd
import secrets
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import processes

PROGRAMS = Path("/usr/lib/postgresql/15/bin")
CREDENTIALS = {"PGUSER": "bench", "PGPASSWORD": secrets.token_hex()}
SETTINGS = ["--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--synchronous_commit=off"]


@contextlib.contextmanager
def server(log: Path) -> Iterator[processes.Server]:
    """On loopback. PostgreSQL refuses to run as root, so root runs it as `nobody`."""
    user = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        data, password = Path(folder, "data"), Path(folder, "password")
        password.write_text(CREDENTIALS["PGPASSWORD"])
        if user:
            os.chown(folder, user.pw_uid, user.pw_gid)
            os.chown(password, user.pw_uid, user.pw_gid)
        account = ["--username", CREDENTIALS["PGUSER"], f"--pwfile={password}", "--auth=scram-sha-256"]
        subprocess.run(
            [PROGRAMS / "initdb", "--no-sync", "--no-locale", "--encoding=UTF8", *account, data],
            env=CREDENTIALS,
            stdout=subprocess.DEVNULL,
            check=True,
            **processes.run_as(user),
        )
        port = processes.free_port()
        command = [f"{PROGRAMS}/postgres", "-D", str(data), f"--port={port}", *SETTINGS]
        with processes.running(command, log, {}, user) as postgres:
            postgres.await_line("ready to accept connections")
            yield processes.Server(postgres.child.pid, port)


def run_script(port: int, script: Path, **variables: int) -> None:
    options = ["--no-psqlrc", "--quiet", "--host=127.0.0.1", f"--port={port}", "--set=ON_ERROR_STOP=1"]
    options += [f"--set={name}={value}" for name, value in variables.items()]
    subprocess.run([PROGRAMS / "psql", *options, "--file", script, "postgres"], env=CREDENTIALS, check=True)
