"""How far the density falls between clusters."""

from functools import cache
from typing import NamedTuple

import numpy as np

from subtui import kernels
from subtui.discovery import parameters
from subtui.discovery.gaussians import whiteners_of
from subtui.discovery.labels import centres_of
from subtui.model.arrays import Array

_STEPS = 12  # places at which rows are counted, from one centre to the other


@cache
def _windows(width: float) -> Array:
    """Bins × places: a Gaussian window at each place, scaled so that its count is Poisson."""
    offsets = np.arange(2 * _STEPS + 1)[:, None] - _STEPS // 2 - np.arange(_STEPS + 1)
    weights = np.exp(-0.5 * np.square(offsets / _STEPS / width))
    return weights * weights.sum(axis=0) / np.square(weights).sum(axis=0)


class Borders(NamedTuple):
    """Clusters × clusters: the rows of both near their centres, and midway between them."""

    peak: Array
    middle: Array

    @property
    def z(self) -> Array:
        """By how many standard deviations the middle is emptier. A count's root has a variance
        of ¼."""
        return np.sqrt(2) * (np.sqrt(self.peak + 0.25) - np.sqrt(self.middle + 0.25))


def _profiles(points: Array, labels: Array) -> Array:
    """Clusters × clusters × bins: their rows along the line through both centres."""
    centres = centres_of(points, labels)
    counts = np.zeros((len(centres), len(centres), 2 * _STEPS + 1))
    kernels.borders.profiles(np.ascontiguousarray(points), labels, centres, counts)
    return counts + counts.transpose(1, 0, 2)[:, :, ::-1]


def borders_of(points: Array, labels: Array) -> Borders:
    """One hump has no fewer rows in the middle than at its lower end, and a bell-shaped one no
    fewer than the geometric mean of both ends. The peak is halfway between those two."""
    counts = _profiles(points, labels) @ _windows(parameters.WINDOW)
    first, middle, last = counts[:, :, 0], counts[:, :, _STEPS // 2], counts[:, :, -1]
    return Borders((np.minimum(first, last) + np.sqrt(first * last)) / 2, middle)


def depths_of(points: Array, labels: Array) -> Array:
    """Clusters × clusters: 1 − the emptiest place between them over the lower of their peaks.

    Its window is half as wide, since the usual one's tails would fill a narrow gap.
    """
    counts, quarter = _profiles(points, labels) @ _windows(parameters.WINDOW / 2), _STEPS // 4
    peak = np.minimum(counts[:, :, :quarter].max(axis=2), counts[:, :, -quarter:].max(axis=2))
    emptiest = counts[:, :, quarter:-quarter].min(axis=2)
    return np.clip(1 - np.divide(emptiest, peak, out=np.ones_like(peak), where=peak > 0), 0, 1)


def rounded_within(points: Array, labels: Array) -> Array:
    """The points in a geometry in which the clusters are round on average."""
    inside = labels >= 0
    gaps = (points[inside] - centres_of(points, labels)[labels[inside]]).astype(float)
    (rows, width), scatter = gaps.shape, gaps.T @ gaps
    even = np.eye(width) * (np.trace(scatter) / rows / width + np.finfo(np.float32).eps)
    prior = 2 * width  # rows' worth of a round shape, or few rows in many axes would always part
    whitener = whiteners_of((scatter + prior * even) / (rows + prior))
    return points @ whitener.T.astype(np.float32)


def weakest_links(heights: Array, touch: Array | None = None) -> tuple[Array, Array]:
    """The lowest borders that a path through all clusters has to cross, as an index of `heights`.

    That is a minimum spanning tree. It links clusters that do not `touch` only if it must.
    """
    if touch is not None:
        heights = np.where(touch, heights, heights + np.ptp(heights) + 1)
    firsts, seconds = np.zeros((2, len(heights) - 1), np.intp)
    kernels.borders.spanning_tree(np.ascontiguousarray(heights, float), firsts, seconds)
    return firsts, seconds
