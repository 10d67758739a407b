"""A curve leaves dips in its shadows, but it is one piece: dependence is not clustering."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from subtui.discovery.cuts import Cut, neighbour_graph, principal, standardised
from subtui.model.arrays import Array


class Cloud:
    """Rows in their leading axes, and their neighbours there."""

    def __init__(self, values: Array, axes: int = 3) -> None:
        self.values, self._axes = values, axes

    @cached_property
    def points(self) -> Array:
        values = standardised(self.values)
        return principal(values, self._axes)[0] @ values

    @cached_property
    def graph(self) -> tuple[Array, Array]:
        return neighbour_graph(self.points)

    @cached_property
    def is_thin(self) -> bool:
        """Whether neighbours are much nearer than in a Gaussian cloud of the same extent."""
        plain = np.random.default_rng(0).normal(size=self.points.shape)
        usual = neighbour_graph(plain * self.points.std(1, keepdims=True))[1]
        return bool(np.median(self.graph[1]) < 0.7 * np.median(usual))


def is_bridged(cut: Cut, cloud: Cloud, coordinates: Array) -> bool:
    """Whether the rows in a gap are only the part of a curve that crosses it steeply.

    `cloud` has the columns that were cut, and `coordinates` others that the curve may follow.
    """
    between = cut.between
    if cut.offsets is not None and len(cloud.values) > 1 and np.sum(np.abs(cut.offsets) < 1) > 1:
        lists, lengths = cloud.graph
        crossing = (cut.labels[lists] != cut.labels[:, None]).any(1)
        if crossing.sum() < 4:
            return False
        between = between | crossing & (between.sum() < 20)
        if is_crowded(lengths.mean(1), between, cut.labels) and cloud.is_thin:
            return True
    if between.sum() < 4:
        return False
    if any(_in_a_row(between, line) for line in coordinates):
        return True
    return any(_as_dense(strips, line) for strips in _strips(cut) for line in coordinates)


def is_crowded(reach: Array, between: Array, sides: Array) -> bool:
    """Whether the rows in the gap have their neighbours as near as the rows beside it do."""
    gap, *usual = (np.median(reach[rows]) for rows in (between, sides == 0, sides == 1))
    return bool(gap < 1.2 * min(max(usual), 1.3 * min(usual)))


def _in_a_row(between: Array, line: Array) -> bool:
    """Whether along this coordinate they follow each other as closely as rows usually do."""
    order = np.argsort(line)[: np.count_nonzero(~np.isnan(line))]
    inside, ordered = between[order], line[order]
    if len(order) < 30 or inside[3:-3].sum() < 6:
        return False
    company = (np.convolve(inside, np.ones(7), "valid") - 1)[inside[3:-3]].mean() / 6
    spans = ordered[6:] - ordered[:-6]
    close = np.median(spans[inside[3:-3]]) <= 1.35 * np.median(spans)
    return bool(close and company > 0.25 + 0.9 * inside.mean())


def _strips(cut: Cut) -> Iterator[list[Array]]:
    """The gap and the fullest strip of its width on each side, for ever wider gaps."""
    if (offsets := cut.offsets) is None:
        return
    for width in (1, 1.7, 3) if cut.depth < 0.95 else (1,):
        gap = np.abs(offsets) < width / 2
        peaks = [_fullest(side * offsets, width) for side in (-1, 1)]
        if width > 1 and gap.sum() > 0.65 * min(map(np.sum, peaks)):
            return
        yield [gap, *peaks]


def _fullest(offsets: Array, width: float) -> Array:
    ordered = np.append(np.sort(offsets[offsets >= width / 2]), np.inf)
    start = ordered[(np.searchsorted(ordered, ordered + width) - np.arange(len(ordered))).argmax()]
    return (offsets >= start) & (offsets < start + width)


def _as_dense(strips: list[Array], line: Array) -> bool:
    """Whether along this coordinate the gap's rows are packed nearly as tightly as a peak's."""
    gap, *peaks = (np.sort(line[rows & ~np.isnan(line)]) for rows in strips)
    step = max(3, len(gap) // 10)
    if min(map(len, (gap, *peaks))) < 2 * step:
        return False
    own, *others = (np.sort(v[step:] - v[:-step])[(len(v) - step) // 3] for v in (gap, *peaks))
    return bool(max(others) > (0.68 + 1.5 / len(gap) ** 0.5) * own)
