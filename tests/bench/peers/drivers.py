"""How each peer is built, started and given jobs."""

import contextlib
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Protocol

import postgres
import processes

HERE = Path(__file__).resolve().parent
BUILD = processes.CHECKOUT / "build/bench-peers"

# How many jobs a node runs at once.
CONCURRENCY = 50


class Driver(Protocol):
    name: str
    # Seconds in which new nodes compile their busy code.
    warm_up: int
    environment: Mapping[str, str]

    def build(self) -> None: ...

    def store(self, folder: Path) -> contextlib.AbstractContextManager[processes.Server]: ...

    def node_command(self, port: int) -> list[str]:
        """The node prints "benchmark is up", and appends its starts to the file BENCH_STARTS five times a second."""

    def set_jobs(self, port: int, count: int) -> None:
        """Leaves the jobs 0 to count - 1, each due on every whole second, at the latest from two seconds hence."""


class BullMq(Driver):
    name = "bullmq"
    warm_up = 5
    environment: Mapping[str, str] = {}
    folder = BUILD / name

    def build(self) -> None:
        shutil.copytree(HERE / self.name, self.folder, dirs_exist_ok=True)
        processes.build("npm", "install", "--prefix", self.folder, "--loglevel=error", "--no-audit", "--no-fund")

    def store(self, folder: Path) -> contextlib.AbstractContextManager[processes.Server]:
        return processes.redis(folder)

    def node_command(self, port: int) -> list[str]:
        return ["node", f"{self.folder}/load.js", "work", str(port), str(CONCURRENCY)]

    def set_jobs(self, port: int, count: int) -> None:
        subprocess.run(["node", self.folder / "load.js", "set-jobs", str(port), str(count)], check=True)


class DbScheduler(Driver):
    name = "db-scheduler"
    warm_up = 28
    environment: Mapping[str, str] = postgres.CREDENTIALS
    folder = BUILD / name

    def build(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        processes.maven(HERE / self.name, "dependency:copy-dependencies", f"-DoutputDirectory={self.folder}/lib")
        processes.javac([HERE / self.name / "Node.java"], f"{self.folder}/lib/*", self.folder / "classes")

    @contextlib.contextmanager
    def store(self, folder: Path) -> Iterator[processes.Server]:
        with postgres.server(folder / "postgres.log") as server:
            postgres.run_script(server.port, HERE / self.name / "table.sql")
            yield server

    def node_command(self, port: int) -> list[str]:
        # By default each JVM would size its heap and its collector's threads as if it had the machine to itself.
        options = ["-XX:+UseSerialGC", "-Xmx128m", "-cp", f"{self.folder}/classes:{self.folder}/lib/*"]
        return ["java", *options, "solocron.bench.Node", str(port), str(CONCURRENCY)]

    def set_jobs(self, port: int, count: int) -> None:
        postgres.run_script(port, HERE / self.name / "set-jobs.sql", jobs=count)


DRIVERS: dict[str, Driver] = {driver.name: driver for driver in (BullMq(), DbScheduler())}
