"""Select: a clustering that is only every combination of two simpler ones gives way to them."""

from collections.abc import Iterator

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.gaussians import ward_cuts
from subtui.discovery.labels import centres_of, cluster_count, renumbered, variance_explained
from subtui.model.agreement import cross_table
from subtui.model.arrays import Array


def factors_of(values: Array, labels: Array) -> list[Array]:
    """Labelings whose combinations are these clusters; or just `labels`, if there are none.

    In few columns, clusters often form a grid by chance. There, nearly every column also has to
    belong to one factor alone.
    """
    if cluster_count(labels) < 4:
        return [labels]
    shown = variance_explained(values, labels)
    centres = centres_of(values[:, shown >= parameters.NEGLIGIBLE * shown.max()], labels)
    telling = shown >= parameters.MOSTLY * shown.max()
    values, shown = values[:, telling], shown[telling]
    grids = [(groups, _matched(centres, groups)) for groups in _even_groupings(centres)]
    interactions = np.array([_interaction(centres, *grid) for grid in grids])
    for best in np.argsort(interactions)[: np.count_nonzero(interactions < parameters.UNEXPLAINED)]:
        pair = [renumbered(np.append(groups, -1)[labels]) for groups in grids[best]]
        alone = np.maximum(*(variance_explained(values, factor) for factor in pair))
        has_own_columns = np.mean(alone < shown - parameters.NEGLIGIBLE) < parameters.SMALL
        is_roomy = len(shown) >= max(parameters.FEW, *map(cluster_count, pair))
        if (has_own_columns or is_roomy) and _combine_freely(*pair):
            return [simplest for factor in pair for simplest in factors_of(values, factor)]
    return [labels]


def _combine_freely(first: Array, second: Array) -> bool:
    """Whether every combination has a fair share of the rows that independence would give it."""
    table = cross_table(first, second)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return bool((table >= np.maximum((1 - parameters.GAP) * expected, parameters.LEAST_ROWS)).all())


def _even_groupings(centres: Array) -> Iterator[Array]:
    """Ways to deal the clusters into groups of one size: by their centres, or by one column."""
    count, seen = len(centres), set()
    divisors = [size for size in range(2, count) if count % size == 0]
    if not divisors:
        return
    stretches: list[Array] = []
    for number in divisors:
        dealt = np.sort(centres, axis=0).reshape(number, count // number, -1)
        unevenness = dealt.var(axis=1).mean(axis=0) / (
            centres.var(axis=0) + np.finfo(np.float32).eps
        )
        best = centres[:, np.argsort(unevenness, kind="stable")[: parameters.MANY]]
        stretches.extend(np.argsort(np.argsort(best, axis=0), axis=0).T // (count // number))
    for groups in [*ward_cuts(centres, divisors), *stretches]:
        together = (groups[:, None] == groups).tobytes()
        if np.ptp(np.bincount(groups)) == 0 and together not in seen:
            seen.add(together)
            yield groups


def _matched(centres: Array, groups: Array) -> Array:
    """Pair off the clusters of all groups by where they lie within their group."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import (
        min_weight_full_bipartite_matching,  # loads sooner than optimize
    )

    offsets = centres - centres_of(centres, groups)[groups]
    matched, pattern = np.zeros(len(groups), np.intp), offsets[groups == 0]
    matched[groups == 0] = np.arange(len(pattern))
    for group in range(1, cluster_count(groups)):
        likeness = offsets[groups == group] @ pattern.T
        costs = np.round(1e6 * (likeness.max() - likeness) / (np.ptp(likeness) or 1)) + 1
        matched[groups == group] = places = min_weight_full_bipartite_matching(csr_array(costs))[1]
        pattern[places] += offsets[groups == group]
    return matched


def _interaction(centres: Array, first: Array, second: Array) -> float:
    """How far the centres are from a sum of both labels' effects, as a share of the weaker effect.

    Both are mean squares, so chance gives about 1, also where clusters only lie within others.
    """
    centres = centres - centres.mean(axis=0)
    effects = [centres_of(centres, labels)[labels] for labels in (first, second)]
    left = np.square(centres - sum(effects)).sum() / (first.max() * second.max())
    weaker = min(
        np.square(effects[0]).sum() / first.max(), np.square(effects[1]).sum() / second.max()
    )
    return float(left / max(weaker, np.finfo(np.float32).eps))
