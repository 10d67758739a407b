"""Bar charts about a clustering, each of whose bars stands for some of its clusters."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from subtui.evaluation.criteria import Quality
from subtui.model.arrays import Array
from subtui.model.text import span

SIZES, WIDTHS, OBJECTS, COLUMNS = CHARTS = (
    "cluster size",
    "subspace size",
    "row coverage",
    "columns",
)
OBJECT_BARS = ("none", "up to 10%", "10–20%", "20–30%", "30–40%", "over 40%")
_BARS = 8


@dataclass(frozen=True)
class Bar:
    """As a filter: bars of one chart are alternatives, but all chosen columns have to occur."""

    chart: str
    index: int
    label: str

    def __str__(self) -> str:
        names = {SIZES: "{} rows", WIDTHS: "{} columns", OBJECTS: "rows in {}", COLUMNS: "has {}"}
        return names[self.chart].format(self.label)


@dataclass(frozen=True, eq=False)
class Chart:
    """`totals` is of all clusters, and `counts` of those that pass the other charts' filters."""

    bars: list[Bar]
    counts: Array
    totals: Array


def _binned(values: Array, edges: Array) -> tuple[Array, list[str]]:
    edges = np.unique(np.clip(edges, values.min(), values.max() + 1)).astype(int)
    return np.searchsorted(edges, values, "right") - 1, [span(a, b - 1) for a, b in pairwise(edges)]


@lru_cache(8)
def _bins(quality: Quality, chart: str) -> tuple[Array, list[str]]:
    """Each cluster's bar, and the bars' labels."""
    if chart == SIZES:
        sizes = quality.by_cluster["size"]
        edges = np.geomspace(sizes.min(), sizes.max() + 1, _BARS + 1)[1:-1]
        return _binned(sizes, np.array([0, *(float(f"{each:.2g}") // 1 for each in edges), np.inf]))
    widths = quality.by_cluster["dimensionality"]
    return _binned(widths, np.round(np.linspace(widths.min(), widths.max() + 1, _BARS + 1)))


def row_bars(quality: Quality, among: Array | None = None) -> Array:
    """For each row of the table its bar, by the share of the clusters (or of those) it is in."""
    uses = quality.row_uses if among is None else quality.cells.rows.uses(among)
    total = max(1, len(quality.clustering) if among is None else len(among))
    return np.minimum(-(-10 * uses[quality.table.rows] // total), len(OBJECT_BARS) - 1)


@lru_cache(64)
def _holders(quality: Quality, bar: Bar) -> Array:
    if bar.chart == COLUMNS:
        return quality.held[:, bar.index]
    if bar.chart == OBJECTS:
        return quality.cells.rows.touching(quality.table.rows[row_bars(quality) == bar.index]) > 0
    return _bins(quality, bar.chart)[0] == bar.index


def passing(quality: Quality, filters: Iterable[Bar]) -> Array:
    """A truth value for each cluster."""
    groups: dict[object, Array] = {}
    for bar in filters:
        key = bar if bar.chart == COLUMNS else bar.chart
        groups[key] = groups.get(key, False) | _holders(quality, bar)
    return np.logical_and.reduce([np.ones(len(quality.clustering), bool), *groups.values()])


def _counts(quality: Quality, chart: str, mask: Array) -> Array:
    if chart == COLUMNS:
        return quality.held[mask].sum(0)
    if chart == OBJECTS:
        bars = row_bars(quality, None if mask.all() else np.flatnonzero(mask))
        return np.bincount(bars, minlength=len(OBJECT_BARS))
    bins, labels = _bins(quality, chart)
    return np.bincount(bins[mask], minlength=len(labels))


@lru_cache(32)
def chart_of(quality: Quality, chart: str, filters: tuple[Bar, ...]) -> Chart:
    others = (bar for bar in filters if bar.chart != chart or chart == COLUMNS)
    counts, totals = (_counts(quality, chart, passing(quality, each)) for each in (others, ()))
    if chart != COLUMNS:
        labels = OBJECT_BARS if chart == OBJECTS else _bins(quality, chart)[1]
        return Chart([Bar(chart, i, label) for i, label in enumerate(labels)], counts, totals)
    table = quality.table
    order = sorted(
        np.union1d(table.features, np.flatnonzero(totals)).tolist(), key=lambda j: -totals[j]
    )
    return Chart(
        [Bar(chart, j, table.columns[j].name) for j in order], counts[order], totals[order]
    )
