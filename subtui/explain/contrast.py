"""What sets some rows apart from the others, in the file's units."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.column import Role
from subtui.model.table import Table

_ROWS = 3000  # on each side
_MAX_LEVELS = 500


@dataclass(frozen=True)
class Difference:
    """`gap` is the Kolmogorov–Smirnov distance. The ranges hold the middle 80%."""

    column: int
    gap: float
    higher: bool
    inside: tuple[float, float]
    outside: tuple[float, float]


@dataclass(frozen=True)
class Enrichment:
    """The shares of the rows inside and outside that have this value of a label."""

    column: int
    value: str
    inside: float
    outside: float


@dataclass(frozen=True)
class Contrast:
    differences: list[Difference]
    enrichments: list[Enrichment]
    typical: list[int]


def contrast(prepared: Prepared, chosen: Array) -> Contrast:
    """`chosen` has a truth value for each row of the file."""
    table, within = prepared.table, chosen[prepared.order]
    inside, outside = prepared.order[within][:_ROWS], prepared.order[~within][:_ROWS]
    found = (_difference(table, j, inside, outside) for j in table.features)
    differences = sorted(filter(None, found), key=lambda each: -each.gap)[:30]
    telling = [each.column for each in differences[:5]] or table.features[:5]
    return Contrast(
        differences,
        enrichments(table, table.having(Role.LABEL), inside, outside),
        typical_rows(prepared, inside, telling),
    )


def _difference(table: Table, position: int, *sides: Array) -> Difference | None:
    values = (np.sort(table.columns[position].store[rows]) for rows in sides)
    inside, outside = (each[: np.searchsorted(each, np.nan)] for each in values)
    if not len(inside) or not len(outside):
        return None
    probes = np.concatenate([each[:: 1 + len(each) // 100] for each in (inside, outside)])
    lead = np.searchsorted(outside, probes, "right") / len(outside)
    lead -= np.searchsorted(inside, probes, "right") / len(inside)
    gap = float(lead[np.abs(lead).argmax()])
    ranges = [(float(v[len(v) // 10]), float(v[-1 - len(v) // 10])) for v in (inside, outside)]
    coverage = min(1, 4 * len(inside) / len(sides[0]))  # a mostly empty column says little
    return Difference(position, abs(gap) * coverage, gap > 0, *ranges)


def enrichments(
    table: Table, columns: Sequence[int], inside: Array, outside: Array
) -> list[Enrichment]:
    """The label values that are much commoner inside, the most telling first."""
    found = []
    for j in columns:
        codes, names = table.columns[j].categories
        if len(names) > _MAX_LEVELS:
            continue
        here, there = (
            np.bincount(codes[rows] + 1, minlength=len(names) + 1)[1:] / max(len(rows), 1)
            for rows in (inside, outside)
        )
        rich = np.flatnonzero((here >= 0.08) & (here >= np.minimum(1.5 * there, there + 0.25)))
        found += [Enrichment(j, names[i], float(here[i]), float(there[i])) for i in rich.tolist()]
    return sorted(found, key=lambda each: each.outside - each.inside)[:6]


def typical_rows(prepared: Prepared, rows: Array, columns: Sequence[int]) -> list[int]:
    """The rows nearest the median in these columns."""
    rows = np.sort(rows[:_ROWS])
    distances = np.zeros(len(rows))
    for j in columns:
        values = prepared.transform(j).apply(prepared.table.columns[j].store[rows])
        if len(filled := values[~np.isnan(values)]):
            distances += np.nan_to_num(np.abs(values - np.median(filled)), nan=1)
    return rows[np.argsort(distances, kind="stable")[:5]].tolist()
