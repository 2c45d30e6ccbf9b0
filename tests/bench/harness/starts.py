"""The notes that jobs make as they start."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

MICROSECONDS = 1_000_000


class Start(NamedTuple):
    """A line of a node's file. Times are microseconds since the Unix epoch."""

    job: int
    due: int
    began: int

    @property
    def due_second(self) -> int:
        return self.due // MICROSECONDS

    @property
    def began_second(self) -> int:
        return self.began // MICROSECONDS


class Notes:
    """Follows the files that the nodes append to."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._offsets = dict.fromkeys(files, 0)

    def read_new(self) -> list[Start]:
        """A line that is half written is left for the next call."""
        starts = []
        for path, offset in self._offsets.items():
            with path.open("rb") as file:
                file.seek(offset)
                whole_lines, newline, _ = file.read().rpartition(b"\n")
            self._offsets[path] += len(whole_lines + newline)
            starts += [Start(*map(int, line.split())) for line in whole_lines.splitlines()]
        return starts


def lateness_ms(starts: list[Start]) -> dict[str, float]:
    if not starts:
        raise SystemExit("no job started in the measured seconds")
    lateness = sorted((start.began - start.due) / 1000 for start in starts)
    shares = {"p50": 0.5, "p99": 0.99, "max": 1}
    return {name: round(lateness[math.ceil(share * len(lateness)) - 1], 1) for name, share in shares.items()}
