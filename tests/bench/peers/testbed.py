"""A peer's store and nodes, measured as `solocron-bench load` measures Solocron's."""

import contextlib
import math
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import processes
import usage
from drivers import CONCURRENCY, Driver
from starts import MICROSECONDS, Notes, Start, lateness_ms

# The fields of one line of JSON.
Line = dict[str, Any]

NODES = 3
# Enough to make the code hot. A load that saturated the nodes would leave their compilers no processor.
WARM_UP_LOAD = 2500
# Seconds from a change of load to its window.
SETTLING = 2
# How long after the window a firing may still start.
GRACE = 3
# The meters are read this long before a whole second, when the nodes have least to do.
BEFORE_BURST = 0.15


class Testbed:
    """Takes one load after another, so that the nodes warm up only once."""

    def __init__(self, driver: Driver, store: processes.Server, nodes: list[processes.Process]) -> None:
        self._driver = driver
        self._store = store
        self._nodes = nodes
        self._pids = [node.child.pid for node in nodes]
        self._notes = Notes(_notes_file(node.log) for node in nodes)

    def measure(self, jobs: int, seconds: int) -> Line:
        self._driver.set_jobs(self._store.port, jobs)
        first = math.ceil(time.time()) + SETTLING
        window = range(first, first + seconds)
        cost = self._cost(window)
        heading = {"peer": self._driver.name, "mode": "load", "jobs": jobs, "nodes": NODES, "concurrency": CONCURRENCY}
        return heading | tally(self._starts(window, jobs), window, jobs) | cost

    def _cost(self, window: range) -> Line:
        before = self._processor_seconds(window.start - BEFORE_BURST)
        after = self._processor_seconds(window.stop - BEFORE_BURST)
        for node in self._nodes:
            if node.child.poll() is not None:
                raise SystemExit(f"a node of {self._driver.name} ended:\n{node.log.read_text()[-4000:]}")
        shares = {f"{who}_cpu_pct": round(100 * (after[who] - before[who]) / len(window), 2) for who in after}
        return shares | {"rss_mb": [round(usage.memory_bytes([pid], "Rss") / 2**20, 1) for pid in self._pids]}

    def _processor_seconds(self, moment: float) -> dict[str, float]:
        processes.sleep_until(moment)
        store = [self._store.pid, *usage.descendants([self._store.pid])]
        return usage.processor_seconds({"store": store, "nodes": self._pids})

    def _starts(self, window: range, jobs: int) -> list[Start]:
        """A peer never goes back for a firing, so the wait is over once every job has started a later one."""
        starts: list[Start] = []
        for half_seconds in range(1, 2 * GRACE + 2):
            processes.sleep_until(window.stop + half_seconds / 2)
            starts += self._notes.read_new()
            if len({start.job for start in starts if start.due_second >= window.stop}) >= jobs:
                break
        return starts


def tally(starts: list[Start], window: range, jobs: int) -> Line:
    """A firing that a late peer skips has no lateness. It shows in `due_ran_pct`."""
    if any(start.due % MICROSECONDS for start in starts):
        raise SystemExit("a firing was not due on a whole second, so the load was not the one meant")
    first_starts = {(start.job, start.due): start for start in sorted(starts, reverse=True)}.values()
    measured = [start for start in first_starts if start.began_second in window]
    due_ran = sum(start.due_second in window and start.began_second < window.stop + GRACE for start in first_starts)
    return {
        "started_per_s": round(len(measured) / len(window), 1),
        # Rounded down, so that 100 means every one.
        "due_ran_pct": 100_000 * due_ran // (jobs * len(window)) / 1000,
        "duplicates": len(starts) - len(first_starts),
        "late_ms": lateness_ms(measured),
        # A rise from first to last means that the warm-up was too short.
        "starts_by_second": [sum(start.began_second == second for start in measured) for second in window],
    }


@contextlib.contextmanager
def started(driver: Driver, warm_up: int) -> Iterator[Testbed]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        store = stack.enter_context(driver.store(folder))
        nodes = []
        for number in range(NODES):
            log = folder / f"node-{number}.log"
            environment = {**os.environ, **driver.environment, "BENCH_STARTS": str(_notes_file(log))}
            nodes.append(stack.enter_context(processes.running(driver.node_command(store.port), log, environment)))
        for node in nodes:
            node.await_line("benchmark is up")
        driver.set_jobs(store.port, WARM_UP_LOAD)
        time.sleep(warm_up)
        yield Testbed(driver, store, nodes)


def _notes_file(log: Path) -> Path:
    return log.with_suffix(".starts")
