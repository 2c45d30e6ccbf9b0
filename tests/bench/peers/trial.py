"""The runs of one contender in one round, and the search for its peak."""

import math
import os
from collections.abc import Callable

from testbed import Line

# A contender that starts less than this share of what it is offered is saturated.
KEEPING_UP = 0.97
# The peak is found once a load that is at most this many times the best rate has saturated the contender.
CLOSE_ENOUGH = 1.2
STEP = 1.15
MOST_STEPS = 4
# Where the search begins if nothing is known. Other figures are measured at this load too.
COMMON_LOAD = 1000


class Trial:
    def __init__(self, run: Callable[[int], Line], earlier_peak: float = 0) -> None:
        self._run = run
        self._lines: dict[int, Line] = {}
        self._earlier_peak = earlier_peak
        self.found_peak = 0.0

    def at(self, jobs: int) -> Line:
        """A load is run once in a round, however many figures need it."""
        if jobs not in self._lines:
            self._lines[jobs] = self._run(jobs)
        return self._lines[jobs]

    def peak(self) -> float:
        """The most starts a second, at loads up to a little past saturation."""
        if not self.found_peak:
            self.found_peak = self._search()
        return self.found_peak

    def at_twice_peak(self) -> float:
        return float(self.at(round(2 * self.peak()))["started_per_s"])

    def best_rate(self) -> float:
        return max((line["started_per_s"] for line in self._lines.values()), default=0.0)

    def duplicates(self) -> int:
        return sum(line["duplicates"] for line in self._lines.values())

    def _search(self) -> float:
        if self.best_rate() < COMMON_LOAD and not self._earlier_peak:
            self.at(COMMON_LOAD)
        for _ in range(MOST_STEPS):
            if self._too_much() <= CLOSE_ENOUGH * self.best_rate():
                break
            self.at(round(self._next_load()))
        if self._too_much() == math.inf:
            raise RunError(f"{self.best_rate():.0f} starts a second did not saturate it")
        return self.best_rate()

    def _too_much(self) -> float:
        """The lightest load above the best rate that saturated the contender."""
        saturating = [jobs for jobs, line in self._lines.items() if line["started_per_s"] < KEEPING_UP * jobs]
        return min((jobs for jobs in saturating if jobs > self.best_rate()), default=math.inf)

    def _next_load(self) -> float:
        best, too_much = self.best_rate(), self._too_much()
        if too_much < math.inf:
            # Overload may have lowered the best rate, so look between the two, but near the best.
            return min(math.sqrt(best * too_much), STEP * best)
        if best < self._earlier_peak:
            return STEP * self._earlier_peak
        return STEP * max(best, _capacity(self._lines[max(self._lines)]))


class RunError(Exception):
    """A figure could not be measured. The others still can be."""


def _capacity(line: Line) -> float:
    """The rate at which a run's use of the processors would fill them, or fill Redis's one thread."""
    all_processors = (line["store_cpu_pct"] + line["nodes_cpu_pct"]) / len(os.sched_getaffinity(0))
    one_thread = 0 if line["peer"] == "db-scheduler" else line["store_cpu_pct"]
    return float(100 * line["started_per_s"] / max(all_processors, one_thread, 1))
