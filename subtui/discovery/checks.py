"""What an analyst would check of a finding: whether it comes back, and whether it is only drift."""

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.finding import Finding
from subtui.discovery.labels import centres_of, cluster_count
from subtui.discovery.plans import Plan, results_of, task
from subtui.discovery.propose import propose
from subtui.discovery.space import Space
from subtui.model.agreement import adjusted_rand, cross_table
from subtui.model.arrays import Array

_RESAMPLES, _SHARE, _MOST_ROWS = 3, 0.8, 500  # of the stability: a rough figure, for a few ms


def stability(found: Finding) -> Plan[float]:
    """The mean adjusted Rand index with the most alike candidate of each of some subsamples.

    A factor is one of several groupings in its columns, so there each candidate's clusters first
    take the factor's label that most of their rows have.
    """
    space, rng = found.space, np.random.default_rng(found.frame.prepared.seed)
    whitening = found.ranking.candidates[0].whitening if found.ranking else 0.0
    count = cluster_count(found.labels if found.pieces is None else found.pieces)
    size = min(
        max(_MOST_ROWS, parameters.LEAST_ROWS * count), int(np.ceil(_SHARE * len(space.rows)))
    )
    is_factor, repeats = found.pieces is not None, []
    for _ in range(_RESAMPLES):
        drawn = np.sort(rng.permutation(len(space.rows))[:size])
        part, wanted = space.within(drawn), found.labels[drawn]
        repeats.append(task(_best_agreement, part, wanted, whitening, count, is_factor))
    return float(np.mean((yield from results_of(repeats))))


def _best_agreement(
    space: Space, wanted: Array, whitening: float, count: int, is_factor: bool
) -> float:
    again = [candidate.labels for candidate in propose(space, whitening, (count,))]
    if is_factor:
        again = [cross_table(labels, wanted).argmax(axis=1)[labels] for labels in again]
    return max([0.0, *(adjusted_rand(wanted, labels) for labels in again)])


def follows_row_order(found: Finding) -> bool:
    """Whether its clusters are stretches of the file, through which the values only wander.

    In a file that is sorted by class, the values jump where the class changes.
    """
    inside = np.flatnonzero(found.labels >= 0)
    order = inside[np.argsort(found.frame.rows[found.space.rows[inside]])]
    labels, values = found.labels[order], found.space.values[order]
    changes_by_chance = 1 - np.square(np.bincount(labels) / len(labels)).sum()
    is_in_stretches = np.mean(labels[1:] != labels[:-1]) < parameters.MOSTLY * changes_by_chance
    if not is_in_stretches or len(labels) < parameters.SHAPE_ROWS:
        return False
    return _wanders(values, labels) and not _jumps(found.space.points[order])


def _wanders(values: Array, labels: Array) -> bool:
    """Whether a row is like the next within clusters too. A sorted column says nothing of that."""
    steps = np.diff(values, axis=0)
    unsorted = (steps > 0).any(axis=0) & (steps < 0).any(axis=0)
    left = (values - centres_of(values, labels)[labels])[:, unsorted]
    return bool((left[1:] * left[:-1]).sum() > parameters.SMALL * np.square(left).sum())


def _jumps(points: Array) -> bool:
    """Whether some rows and the next ones are further apart than rows are from the centre."""
    span = max(parameters.LEAST_ROWS, len(points) // parameters.SHAPE_ROWS)
    sums = np.cumsum(points, axis=0)
    jumps = (sums[2 * span :] - 2 * sums[span:-span] + sums[: -2 * span]) / span
    return bool(np.square(jumps).sum(axis=1).max() > points.var(axis=0).sum())
