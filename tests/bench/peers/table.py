"""Gathers each round's figures, and gives their medians as a Markdown table."""

import statistics
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

TODAY = "solocron"


def median(values: list[float]) -> str:
    middle = statistics.median(values)
    return f"{middle:,.0f}" if middle >= 100 else f"{middle:.3g}"


def total(values: list[float]) -> str:
    return f"{sum(values):,.0f}"


def rounds_with_all(percentages: list[float]) -> str:
    return f"in {percentages.count(100)} of {len(percentages)} rounds; median {statistics.median(percentages):g}%"


@dataclass(frozen=True)
class Row:
    label: str
    summary: Callable[[list[float]], str] = median


class Table:
    def __init__(self, contenders: list[str], rounds: int) -> None:
        self._contenders = contenders
        self._others = [name for name in contenders if name != TODAY] if TODAY in contenders else []
        self._rounds = rounds
        # By row, contender and round.
        self._values: dict[Row, dict[str, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))

    def add(self, row: Row, contender: str, round_number: int, value: float) -> None:
        self._values[row][contender][round_number] = value

    def markdown(self) -> str:
        heading = ["", *self._contenders, *(f"{TODAY} ÷ {name}" for name in self._others)]
        lines = [heading, ["---"] * len(heading)]
        for row in sorted(self._values, key=lambda each: each.label):
            figures = [list(self._values[row][name].values()) for name in self._contenders]
            ratios = [self._ratios(row, name) for name in self._others]
            lines.append([row.label, *(self._cell(row, values) for values in figures + ratios)])
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)

    def _ratios(self, row: Row, other: str) -> list[float]:
        """Each is taken within a round, since a machine's speed drifts."""
        ours, theirs = self._values[row][TODAY], self._values[row][other]
        return [ours[number] / theirs[number] for number in ours if theirs.get(number) and row.summary is median]

    def _cell(self, row: Row, values: list[float]) -> str:
        if not values:
            return ""
        return row.summary(values) + (f" ({len(values)} measured)" if len(values) < self._rounds else "")
