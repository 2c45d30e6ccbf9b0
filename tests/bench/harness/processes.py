"""Starts and ends the servers and applications of the benchmarks that are written in Python."""

import argparse
import contextlib
import pwd
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[2]


@dataclass(frozen=True)
class Process:
    child: subprocess.Popen[bytes]
    log: Path

    def await_line(self, text: str) -> None:
        deadline = time.monotonic() + 180
        while text not in self.log.read_text():
            if self.child.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"{self.log.stem} did not start:\n{self.log.read_text()[-4000:]}")
            time.sleep(0.1)


@dataclass(frozen=True)
class Server:
    pid: int
    port: int


@contextlib.contextmanager
def running(
    command: Sequence[str | Path],
    log: Path,
    environment: Mapping[str, str] | None = None,
    user: pwd.struct_passwd | None = None,
) -> Iterator[Process]:
    with (
        log.open("w") as output,
        subprocess.Popen(command, env=environment, stdout=output, stderr=output, **run_as(user)) as child,
    ):
        try:
            yield Process(child, log)
        finally:
            child.terminate()


def run_as(user: pwd.struct_passwd | None) -> dict[str, Any]:
    """Arguments for `subprocess`. Another user may be unable to enter our working directory."""
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": [], "cwd": "/"} if user else {}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def redis(folder: Path) -> Iterator[Server]:
    """On loopback, without persistence."""
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", str(folder)]
    with running(command, folder / "redis.log") as server:
        server.await_line("Ready to accept")
        yield Server(server.child.pid, port)


def sleep_until(moment: float) -> None:
    time.sleep(max(0, moment - time.time()))


def build(*command: str | Path) -> None:
    """Runs a build tool, and keeps its output apart from the figures."""
    subprocess.run(command, stdout=sys.stderr, check=True)


def maven(project: Path, *arguments: str) -> None:
    build("mvn", "--batch-mode", "--quiet", "--file", project, *arguments)


def javac(sources: Sequence[Path], class_path: str, classes: Path) -> None:
    """Compiles the sources together with Starts.java."""
    options = ["-Xlint:all,-classfile,-path", "-Werror", "-proc:none", "-cp", class_path]
    build("javac", *options, "-d", classes, HERE / "Starts.java", *sources)


def run_main(main: Callable[[], None]) -> None:
    """A signal or a failed program ends the children too, and gives a message in place of a traceback."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda caught, _: sys.exit(128 + caught))
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"{Path(sys.argv[0]).name}: {error}") from error


def positive(text: str) -> int:
    """A type for `argparse`."""
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)
