"""What a round of the comparison runs, in what order, and which figure comes from which run."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import testbed
from drivers import DRIVERS
from table import TODAY, Row, Table, rounds_with_all, total
from testbed import Line
from trial import COMMON_LOAD, RunError, Trial

ROWS = ("redis-time", "lateness", "memory", "every-firing", "peak", "overload")
KINDS = ("usual", "plain")
LIGHT_LOAD = 10
MULTIPLES_OF_BULLMQ = {"usual": (3, 6), "plain": (3, 6, 10)}


@dataclass
class Comparison:
    """What the rounds share."""

    rows: list[str]
    kinds: list[str]
    peers: list[str]
    # The node program of each release of Solocron.
    releases: dict[str, Path]
    bench: Path
    seconds: int
    table: Table
    # The last round's, by contender and kind of job. The next search begins there.
    peaks: dict[tuple[str, str], float] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)


class Round:
    def __init__(self, number: int, comparison: Comparison) -> None:
        self._number = number
        self._all = comparison
        self._bullmq_rate = 0.0

    def run(self) -> None:
        for name in self._all.peers:
            self._run_peer(name)
        self._run_releases()

    def _run_peer(self, name: str) -> None:
        """A peer has only jobs that do nothing, so its figures stand in the rows of both kinds."""
        driver, rows = DRIVERS[name], self._all.rows
        with testbed.started(driver, driver.warm_up) as peer:
            trial = self._trial(name, "", partial(peer.measure, seconds=self._all.seconds))
            for kind in self._all.kinds:
                self._light_loads(name, kind, trial)
            for kind in self._all.kinds:
                if "peak" in rows or ("every-firing" in rows and name == "bullmq"):
                    self._add(_peak_row(kind), name, partial(self._saturation_rate, name, trial))
                self._overload(name, kind, trial)
        self._finish(name, {"": trial})

    def _saturation_rate(self, name: str, trial: Trial) -> float:
        """A peer may do best when it is far behind, so that load counts too."""
        rate = max(trial.at_twice_peak(), trial.peak())
        if name == "bullmq":
            self._bullmq_rate = rate
        return rate

    def _run_releases(self) -> None:
        """Runs that are compared with each other follow each other."""
        trials = {
            (name, kind): self._trial(name, kind, partial(self._run_solocron, name, kind))
            for kind in self._all.kinds
            for name in self._all.releases
        }
        for step in (self._redis_time, self._light_loads, self._every_firing, self._saturation):
            for (name, kind), trial in trials.items():
                step(name, kind, trial)
        for name in self._all.releases:
            self._finish(name, {kind: trials[name, kind] for kind in self._all.kinds})

    def _redis_time(self, name: str, kind: str, trial: Trial) -> None:
        if "redis-time" in self._all.rows:
            row = Row(f"Redis's time a run in µs, {COMMON_LOAD:,} {kind} jobs")
            self._add(row, name, lambda: trial.at(COMMON_LOAD)["redis_us_per_run"])

    def _light_loads(self, name: str, kind: str, trial: Trial) -> None:
        if "memory" in self._all.rows:
            row = Row(f"memory a node in MB, {COMMON_LOAD:,} {kind} jobs")
            self._add(row, name, lambda: max(trial.at(COMMON_LOAD)["rss_mb"]))
        if "lateness" in self._all.rows:
            for jobs in (COMMON_LOAD, LIGHT_LOAD) if kind == self._all.kinds[0] else (COMMON_LOAD,):
                self._add(Row(f"p99 lateness in ms, {jobs:,} {kind} jobs"), name, partial(_p99, trial, jobs))

    def _every_firing(self, name: str, kind: str, trial: Trial) -> None:
        if "every-firing" in self._all.rows and name == TODAY and self._bullmq_rate:
            for multiple in MULTIPLES_OF_BULLMQ[kind]:
                row = Row(f"every firing started, {kind} jobs at {multiple:2} times BullMQ's peak", rounds_with_all)
                self._add(row, name, partial(_started_percent, trial, round(multiple * self._bullmq_rate)))

    def _saturation(self, name: str, kind: str, trial: Trial) -> None:
        """Overload comes straight after the peak that it is a share of, since a host's speed drifts."""
        if "peak" in self._all.rows:
            self._add(_peak_row(kind), name, trial.peak)
        self._overload(name, kind, trial)

    def _overload(self, name: str, kind: str, trial: Trial) -> None:
        if "overload" in self._all.rows:
            label = f"starts a second when offered twice the peak, {kind} jobs"
            if self._add(Row(label), name, trial.at_twice_peak):
                self._add(Row(f"{label}, in % of the peak"), name, lambda: 100 * trial.at_twice_peak() / trial.peak())

    def _finish(self, name: str, trials: dict[str, Trial]) -> None:
        self._all.peaks |= {(name, kind): trial.found_peak for kind, trial in trials.items()}
        duplicates = sum(trial.duplicates() for trial in trials.values())
        if any(trial.best_rate() for trial in trials.values()):
            self._add(Row("firings started twice, in all runs", total), name, lambda: duplicates)

    def _add(self, row: Row, name: str, measure: Callable[[], float]) -> bool:
        try:
            self._all.table.add(row, name, self._number, measure())
        except RunError as error:
            self._all.failures.append(f"Not measured in round {self._number}: {name}, {row.label}: {error}")
            print(self._all.failures[-1], file=sys.stderr)
            return False
        return True

    def _trial(self, name: str, kind: str, run: Callable[[int], Line]) -> Trial:
        def run_and_print(jobs: int) -> Line:
            line = run(jobs)
            print(json.dumps({"round": self._number, "contender": name} | line), flush=True)
            return line

        return Trial(run_and_print, self._all.peaks.get((name, kind), 0))

    def _run_solocron(self, name: str, kind: str, jobs: int) -> Line:
        # Start-up counts as warm-up, and firings that it delayed must be caught up before the window.
        warm_up = 2 + jobs // 6000
        command = [str(self._all.bench), "load", f"--job={kind}", f"--node-program={self._all.releases[name]}"]
        command += [f"--jobs={jobs}", f"--warmup={warm_up}", f"--seconds={self._all.seconds}"]
        # SOLOCRON_HELPER_DIR would give one release the guard of another.
        environment = {key: value for key, value in os.environ.items() if not key.startswith("SOLOCRON_")}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as bench:
            try:
                output, _ = bench.communicate()
            finally:
                bench.terminate()
        if bench.returncode != 0:
            raise RunError(f"`{' '.join(command)}` ended with status {bench.returncode}")
        line: Line = json.loads(output)
        if not line["started_per_s"]:
            raise RunError(f"none of {jobs} jobs started")
        return line


def _peak_row(kind: str) -> Row:
    return Row(f"starts a second at the peak, {kind} jobs")


def _p99(trial: Trial, jobs: int) -> float:
    return float(trial.at(jobs)["late_ms"]["p99"])


def _started_percent(trial: Trial, jobs: int) -> float:
    return float(trial.at(jobs)["due_ran_pct"])
