"""The processor time and memory of processes, from /proc."""

import contextlib
import os
from pathlib import Path


def descendants(pids: list[int]) -> list[int]:
    parents = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            parents[int(folder.name)] = _stat(int(folder.name), 4)[0]
    found: list[int] = []
    while pids := [child for child, parent in parents.items() if parent in pids]:
        found += pids
    return found


def processor_seconds(groups: dict[str, list[int]]) -> dict[str, float]:
    """Used so far by each group. "other" is the rest of the machine, which spoils the figures unless it is small."""
    ticks = {name: sum(map(_ticks, pids)) for name, pids in groups.items()}
    user, nice, system, _, _, interrupts, soft_interrupts, stolen = map(
        int, Path("/proc/stat").read_text().split()[1:9]
    )
    ticks["other"] = user + nice + system + interrupts + soft_interrupts + stolen - sum(ticks.values())
    return {name: count / os.sysconf("SC_CLK_TCK") for name, count in ticks.items()}


def memory_bytes(pids: list[int], measure: str) -> int:
    """`measure` is "Rss" or "Pss"."""
    lines = [line.split() for pid in pids for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()]
    return sum(1024 * int(words[1]) for words in lines if words[0] == f"{measure}:")


def _ticks(pid: int) -> int:
    """Those of a process that has ended count for its parent."""
    try:
        return sum(_stat(pid, 14, 15, 16, 17))
    except (FileNotFoundError, ProcessLookupError):
        return 0


def _stat(pid: int, *numbers: int) -> list[int]:
    """Fields of the process's `stat`, numbered as in proc(5)."""
    after_name = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    return [int(after_name[number - 3]) for number in numbers]
