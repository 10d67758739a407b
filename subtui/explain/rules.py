"""Each cluster as a short rule in the file's units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from subtui.model.arrays import Array
from subtui.model.spec import spell
from subtui.model.table import Table
from subtui.model.where import is_quotable, quoted

_MOST_CONDITIONS = 4
_GOOD_ENOUGH = 0.8  # F1
_WORTH_A_CONDITION = 0.012  # of F1
_MOST_VALUES = 4  # in one condition, so that it can be read
_RARE_VALUE = 0.02  # of the members: too few to be worth naming


@dataclass(frozen=True)
class Threshold:
    column: int
    above: bool
    value: float

    @property
    def operator(self) -> str:
        return ">" if self.above else "<"

    def holds(self, table: Table, rows: Array | slice) -> Array:
        values = table.columns[self.column].store[rows]
        return values > self.value if self.above else values < self.value

    def spelled(self, table: Table) -> str:
        return f"{quoted(table.columns[self.column].name)} {self.operator} {spell(self.value)}"


@dataclass(frozen=True)
class OneOf:
    """A text column has one of these values."""

    column: int
    values: tuple[str, ...]

    @property
    def operator(self) -> str:
        return "==" if len(self.values) == 1 else "in"

    @property
    def value(self) -> str | list[str]:
        return self.values[0] if len(self.values) == 1 else list(self.values)

    def holds(self, table: Table, rows: Array | slice) -> Array:
        codes, names = table.columns[self.column].categories
        return np.array([*(name in self.values for name in names), False])[codes[rows]]

    def spelled(self, table: Table) -> str:
        texts = ", ".join(f"'{text}'" if '"' in text else f'"{text}"' for text in self.values)
        listed = texts if len(self.values) == 1 else f"({texts})"
        return f"{quoted(table.columns[self.column].name)} {self.operator} {listed}"


type Condition = Threshold | OneOf


@dataclass(frozen=True)
class Rule:
    """Of the rows that fit it, `precision` are in the cluster; it fits `recall` of the cluster."""

    conditions: tuple[Condition, ...]
    precision: float
    recall: float

    def spelled(self, table: Table) -> str:
        """As both `--where` and pandas' `query` take it."""
        return " and ".join(each.spelled(table) for each in self.conditions)


def round_between(low: float, high: float) -> float:
    """The number with the fewest digits that is well inside the interval."""
    middle, reach = low / 2 + high / 2, 0.3 * high - 0.3 * low
    start = -math.floor(math.log10(max(abs(low), abs(high)))) - 1
    options = (round(middle, places) for places in range(start, start + 17))
    return next((each for each in options if abs(each - middle) <= reach), middle) + 0.0


class RuleFinder:
    """Adds the condition that raises F1 most, for as long as one is worth it."""

    def __init__(self, table: Table, columns: Sequence[int], rows: Array) -> None:
        self._table, self._columns, self._rows = table, columns, rows
        self._numbers = [j for j in columns if table.columns[j].numeric]
        values = np.array([table.columns[j].store[rows] for j in self._numbers]).reshape(
            -1, len(rows)
        )
        self._order = np.argsort(values, axis=1)
        self._sorted = np.take_along_axis(values, self._order, 1)
        gaps = np.nan_to_num(np.diff(self._sorted / 2))
        # Among equally good thresholds, the one in the widest gap.
        self._margin = np.where(gaps > 0, 1e-3 * gaps / (gaps.sum(1)[:, None] + 1e-300), -np.inf)

    def conditions(self, members: Array) -> tuple[Condition, ...]:
        """`members` marks the cluster among the finder's rows.

        A cluster that lies between others is lost by a greedy start, so a wide one is tried too.
        """
        score, chosen = self._grown(members, [])
        if 0 < score < _GOOD_ENOUGH:
            wide: list[Condition] = []
            for _ in range(_MOST_CONDITIONS - 1):
                wide.append(self._best(members, wide, recall_weight=8)[1])
            other = self._grown(members, list(dict.fromkeys(wide)))
            chosen = other[1] if other[0] > score + 0.05 else chosen
        return tuple(
            sorted(
                self._needed(chosen),
                key=lambda c: (self._columns.index(c.column), c.operator == "<"),
            )
        )

    def _needed(self, conditions: list[Condition]) -> list[Condition]:
        """Without those that the others imply."""
        holds = {each: each.holds(self._table, self._rows) for each in conditions}
        for condition in list(holds):
            others = [rows for each, rows in holds.items() if each != condition]
            if others and holds[condition][np.all(others, axis=0)].all():
                del holds[condition]
        return list(holds)

    def _grown(self, members: Array, chosen: list[Condition]) -> tuple[float, list[Condition]]:
        score = 0.0
        while len(chosen) < _MOST_CONDITIONS:
            better, condition = self._best(members, chosen)
            if better <= (score + _WORTH_A_CONDITION if chosen else 0):
                break
            score, chosen = better, [*chosen, condition]
            for _ in chosen[1:]:  # the earlier ones may now be placed better
                better, condition = self._best(members, chosen[1:])
                chosen = [*chosen[1:], condition if better > score else chosen[0]]
                score = max(score, better)
        return score, chosen

    def _best(
        self, members: Array, given: Sequence[Condition], recall_weight: float = 1
    ) -> tuple[float, Condition]:
        fits = np.ones(len(members), bool)
        for each in given:
            fits &= each.holds(self._table, self._rows)
        texts = (j for j in self._columns if not self._table.columns[j].numeric)
        best: list[tuple[float, Condition]] = [
            self._best_values(j, members, fits, recall_weight) for j in texts
        ]
        if self._numbers:
            best.append(self._best_threshold(members, fits, recall_weight))
        return max(best, key=lambda each: each[0])

    def _best_values(
        self, column: int, members: Array, fits: Array, recall_weight: float
    ) -> tuple[float, OneOf]:
        """The best set of values is always some of those that are richest in members."""
        codes, names = self._table.columns[column].categories
        hits, taken = (
            np.bincount(codes[self._rows][among] + 1, minlength=len(names) + 1)[1:]
            for among in (fits & members, fits)
        )
        hits[[not is_quotable(name) for name in names]] = 0
        hits[hits < _RARE_VALUE * hits.sum()] = 0
        order = np.argsort(-hits / np.maximum(taken, 1), kind="stable")
        order = order[: np.clip(np.count_nonzero(hits), 1, _MOST_VALUES)]
        scores = np.cumsum(hits[order]) / (np.cumsum(taken[order]) + recall_weight * members.sum())
        scores *= 1 + recall_weight
        chosen = order[: scores.argmax() + 1]
        return float(scores.max()), OneOf(column, tuple(sorted(names[code] for code in chosen)))

    def _best_threshold(
        self, members: Array, fits: Array, recall_weight: float
    ) -> tuple[float, Threshold]:
        filled = ~np.isnan(self._sorted)
        hits, taken = (np.cumsum(each[self._order] & filled, 1) for each in (fits & members, fits))
        sides = (hits, taken), (hits[:, -1:] - hits, taken[:, -1:] - taken)
        size = recall_weight * members.sum()
        scores = np.array([a[:, :-1] / (b[:, :-1] + size) for a, b in sides])
        scores = (1 + recall_weight) * scores + self._margin
        above, line, at = np.unravel_index(scores.argmax(), scores.shape)
        score = float(scores[above, line, at])
        value = round_between(*self._sorted[line, at : at + 2].tolist()) if score > 0 else 0.0
        return score, Threshold(self._numbers[int(line)], bool(above), value)


def measured(table: Table, conditions: Sequence[Condition], members: Array) -> Rule:
    """On all the table's rows. `members` has a truth value for each row of the file."""
    fits = table.mask(table.rows)
    for each in conditions:
        fits &= each.holds(table, slice(None))
    hits, fitting, size = (int(np.count_nonzero(each)) for each in (fits & members, fits, members))
    return Rule(tuple(conditions), hits / max(fitting, 1), hits / max(size, 1))
