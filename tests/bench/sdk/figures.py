"""What a run of the benchmark reports."""

from collections import Counter
from pathlib import Path

import usage
from starts import Notes, lateness_ms


def timing(files: list[Path], seconds: range, jobs: int) -> dict[str, object]:
    measured = [start for start in Notes(files).read_new() if start.due_second in seconds]
    firings = Counter((start.job, start.due_second) for start in measured)
    return {
        "firings": jobs * len(seconds),
        "doubled": sum(count > 1 for count in firings.values()),
        "missed": jobs * len(seconds) - len(firings),
        **{f"{name}_ms": late for name, late in lateness_ms(measured).items()},
        # A fall from first to last means that the warm-up was too short.
        "max_ms_by_second": [
            max(((start.began - start.due) // 1000 for start in measured if start.due_second == second), default=None)
            for second in seconds
        ],
    }


def memory(applications: list[int]) -> dict[str, object]:
    """The most that one copy uses: the application itself, and all the processes below it."""
    return {
        f"{who}_{measure.lower()}_mb": max(round(usage.memory_bytes(group, measure) / 1e6, 1) for group in groups)
        for who, groups in {
            "application": [[pid] for pid in applications],
            "child": [usage.descendants([pid]) for pid in applications],
        }.items()
        for measure in ("Rss", "Pss")
    }


def processor_seconds(applications: list[int], redis: int) -> dict[str, float]:
    groups = {"applications": applications, "children": usage.descendants(applications), "redis": [redis]}
    return usage.processor_seconds(groups)
