"""The tree's shortcuts against comparing every pair, on enough points for many leaves."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from subtui.algorithms.dense import _largest_square
from subtui.kernels import density
from subtui.kernels.crowding import DENSE, SPARSE, DensityRule


def table(rng, kind, width, size):
    values = rng.normal(4 * rng.integers(3, size=(width, size)), rng.choice([0.3, 1.0]))
    if kind == "ties":  # equal points, equal distances, and distances of exactly eps
        values = values.round()
    if kind == "skewed":
        values = np.exp(values)
    if kind == "holes":
        values[-1, rng.random(size) < 0.2] = np.nan
    return values


def naive_sets(squares, densities, is_asked, rule, least):
    """Each row's set or -1, and its grade."""
    grades = is_asked * ((densities >= rule.dense).astype(int) + (densities >= rule.denser))
    dense, sets = np.flatnonzero(grades), np.full(len(grades), -1)
    labels = connected_components(squares[np.ix_(dense, dense)] <= rule.limit)[1]
    for number, label in enumerate(np.flatnonzero(np.bincount(labels) >= least)):
        sets[dense[labels == label]] = number
    if len(kept := np.flatnonzero(sets >= 0)):
        is_border = (grades == SPARSE) & (squares[:, kept].min(1) <= rule.limit)
        sets[is_border] = sets[kept[squares[:, kept].argmin(1)]][is_border]
    return sets, grades


@pytest.mark.parametrize("kind", ["plain", "ties", "skewed", "holes"])
@pytest.mark.parametrize("power", [0, 1, 2])
@pytest.mark.parametrize("seed", range(8))
def test_sets_grades_and_borders_are_those_of_all_pairs(kind, power, seed):
    rng = np.random.default_rng([seed, power])
    size, eps = 600, float(rng.choice([0.25, 1, 2, 5]))
    if seed == 7:  # so many leaves are in reach that each is bounded before it is scanned
        size, eps = 2500, 7.0
    values = table(rng, kind, 1 + seed % 4, size)
    squares = np.nan_to_num(sum((line[:, None] - line) ** 2 for line in values), nan=np.inf)
    is_near = np.sqrt(squares) <= eps
    densities = (is_near * np.maximum(1 - squares / eps**2, 0) ** power).sum(1)
    densities /= eps if power else 1
    thresholds = np.quantile(densities[densities > 0], np.sort(rng.random(2)), method="lower")
    if power:  # these sums round by their order
        thresholds *= 1 - 1e-9
    rule = DensityRule(eps, _largest_square(eps), power, *thresholds)
    possible, least = (rng.random(size) < 0.9) & (densities > 0), int(rng.choice([1, 10]))
    sets, grades = naive_sets(squares, densities, possible, rule, least)

    rows, tags = np.arange(size, dtype=np.int32), np.full((size, 2), DENSE, np.int32)
    parents, spaces = density.Members(np.array([0, size]), rows, tags), np.arange(len(values))[None]
    for nearest in True, False:
        result = density.Members(*map(np.empty_like, parents))
        rules = rule, density.SetRule(least, nearest)
        density.components(values, spaces, parents, possible, rules, result)
        members, (own_sets, own_grades) = (
            result.rows[: result.starts[1]],
            result.tags[: result.starts[1]].T,
        )
        assert members.tolist() == np.flatnonzero(sets >= 0).tolist()
        assert (own_grades == grades[members]).all()
        assert (own_sets == sets[members])[nearest | (own_grades != SPARSE)].all()
