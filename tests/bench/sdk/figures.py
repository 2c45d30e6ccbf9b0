"""What a run of the benchmark reports."""

import math
import os
import subprocess
from collections import Counter
from pathlib import Path


def timing(files: list[Path], seconds: range, jobs: int) -> dict[str, object]:
    """Each line of a file is a start: the job's number, when it was due and when it began, in microseconds."""
    starts = [tuple(map(int, line.split())) for file in files for line in file.read_text().splitlines()]
    measured = [(job, due, began) for job, due, began in starts if due // 1_000_000 in seconds]
    if not measured:
        raise SystemExit("no method ran")
    lateness = sorted((began - due) / 1000 for _, due, began in measured)
    firings = Counter((job, due // 1_000_000) for job, due, _ in measured)
    return {
        "firings": jobs * len(seconds),
        "doubled": sum(count > 1 for count in firings.values()),
        "missed": jobs * len(seconds) - len(firings),
        **{
            f"{name}_ms": round(lateness[math.ceil(share * len(lateness)) - 1], 1)
            for name, share in {"p50": 0.5, "p99": 0.99, "max": 1}.items()
        },
        # A fall from first to last means that the warm-up was too short.
        "max_ms_by_second": [
            max(((began - due) // 1000 for _, due, began in measured if due // 1_000_000 == second), default=None)
            for second in seconds
        ],
    }


def memory(applications: list[int]) -> dict[str, object]:
    """The most that one copy uses: the application itself, and all the processes below it."""
    return {
        f"{who}_{measure.lower()}_mb": max(round(_bytes(group, measure) / 1e6, 1) for group in groups)
        for who, groups in {
            "application": [[pid] for pid in applications],
            "child": [_descendants(pid) for pid in applications],
        }.items()
        for measure in ("Rss", "Pss")
    }


def processor_seconds(applications: list[int], redis: int) -> dict[str, float]:
    """Used so far. "other" is the rest of the machine, which spoils the figures unless it is small."""
    ticks = {
        "applications": _ticks(applications),
        "children": _ticks([pid for each in applications for pid in _descendants(each)]),
        "redis": _ticks([redis]),
    }
    user, nice, system, _, _, interrupts, soft_interrupts, stolen = map(
        int, Path("/proc/stat").read_text().split()[1:9]
    )
    ticks["other"] = user + nice + system + interrupts + soft_interrupts + stolen - sum(ticks.values())
    return {who: count / os.sysconf("SC_CLK_TCK") for who, count in ticks.items()}


def _ticks(pids: list[int]) -> int:
    after_names = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(fields[11]) + int(fields[12]) for fields in after_names)


def _descendants(pid: int) -> list[int]:
    listing = subprocess.run(["pgrep", "--parent", str(pid)], stdout=subprocess.PIPE, check=False)
    children = [int(child) for child in listing.stdout.split()]
    return children + [below for child in children for below in _descendants(child)]


def _bytes(pids: list[int], measure: str) -> int:
    lines = [line.split() for pid in pids for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()]
    return sum(1024 * int(words[1]) for words in lines if words[0] == f"{measure}:")
