"""Choose: the candidate that unlike methods agree on, and other grains beside it."""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np

from subtui import kernels
from subtui.discovery import parameters
from subtui.discovery.borders import borders_of, rounded_within, weakest_links
from subtui.discovery.gaps import touching
from subtui.discovery.labels import cluster_count
from subtui.discovery.plans import Plan, results_of, task
from subtui.discovery.propose import Candidate, Family
from subtui.discovery.space import Space
from subtui.model.arrays import Array

_SUPPORTED = 20  # labelings for one task: some milliseconds of work


class Ranking(NamedTuple):
    """Candidates, the best first, with their merits and their agreement with each other."""

    candidates: list[Candidate]
    merits: Array
    agreement: Array


def agreement_of(labelings: Array) -> Array:
    """Between the rows of labelings × points: mutual information, from 0 for chance to 1."""
    counts, both = labelings.max(axis=1) + 1, np.empty((len(labelings),) * 2)
    kernels.entropies.joint(labelings.astype(np.uint16), counts, both)
    mean = np.add.outer(np.diag(both), np.diag(both)) / 2
    chance = np.minimum(np.outer(counts - 1, counts - 1) / 2 / labelings.shape[1], mean / 2)
    return np.clip((2 * mean - both - chance) / (mean - chance), 0, 1)


def support_of(points: Array, lists: Array, labels: Array) -> float:
    """From nearly 0 if none of the borders is a valley, to 1 if all surely are."""
    z = borders_of(rounded_within(points, labels), labels).z
    links = weakest_links(z, touching(lists, labels))
    return float(np.clip(z[links] / parameters.SURE, parameters.NEGLIGIBLE, 1).mean())


def _supports(points: Array, lists: Array, labelings: Sequence[Array]) -> Array:
    return np.array([support_of(points, lists, labels) for labels in labelings])


def rank(space: Space, candidates: Sequence[Candidate]) -> Plan[Ranking]:
    """A candidate's merit is the graph's vote for it, times the mixtures' vote, times its support.

    All communities have one vote each; of the mixtures, those that fit best have the most.
    """
    labelings = {each.labels.tobytes(): each.labels for each in candidates}
    place = {key: number for number, key in enumerate(labelings)}
    same = np.array([place[each.labels.tobytes()] for each in candidates])
    measures = [task(agreement_of, np.array(list(labelings.values())))]
    for some in batched(labelings.values(), _SUPPORTED, strict=False):
        measures.append(task(_supports, space.spread_points, space.close, some))
    agreement, *parts = yield from results_of(measures)
    agreement, supports = agreement[np.ix_(same, same)], np.concatenate(parts)[same]
    families = np.array([each.family for each in candidates])
    fits, weights = np.array([each.icl for each in candidates]), np.zeros(len(candidates))
    for family in Family.TIED, Family.FREE:
        own = fits[families == family]
        better = np.count_nonzero(own > own[:, None], axis=1) / max(len(own), 1)
        weights[families == family] = np.exp(-better / parameters.FAVOURED)
    votes = np.ones(len(candidates))
    for voters in families == Family.GRAPH, weights:
        if voters.any():
            votes *= agreement**parameters.SHARPNESS @ voters / voters.sum()
    merits = votes ** (1 / (2 * parameters.SHARPNESS)) * supports**parameters.SUPPORT
    order = np.argsort(-merits, kind="stable")
    return Ranking([candidates[i] for i in order], merits[order], agreement[np.ix_(order, order)])


def grains(ranking: Ranking, given: Sequence[Array]) -> list[Array]:
    """The given labelings and candidates of other counts, the coarsest first.

    Each count has its best candidate, and the counts are those that stand best for all the rest.
    """
    chosen, counts = list(given), np.array([each.count for each in ranking.candidates])
    bests = np.unique(counts, return_index=True)[1]
    bests = bests[~np.isin(counts[bests], list(map(cluster_count, given)))]
    labelings = [*(labels + 1 for labels in given), *(each.labels for each in ranking.candidates)]
    agreement = agreement_of(np.array(labelings))[: len(given), len(given) :]
    covered = agreement.max(axis=0) ** parameters.SHARPNESS
    while len(chosen) < parameters.MOST_LEVELS and len(bests):
        covers = np.maximum(ranking.agreement[bests] ** parameters.SHARPNESS, covered)
        best = covers.sum(axis=1).argmax()
        chosen.append(ranking.candidates[bests[best]].labels)
        covered, bests = covers[best], bests[counts[bests] != counts[bests[best]]]
    return sorted(chosen, key=cluster_count)
