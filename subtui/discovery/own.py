"""The clusters that one subspace shows by itself, and subspaces compared by them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.borders import borders_of, rounded_within, weakest_links
from subtui.discovery.frame import draw_frame
from subtui.discovery.labeller import MixtureLabeller, fit_labeller
from subtui.discovery.plans import alone
from subtui.discovery.propose import propose
from subtui.discovery.space import space_of
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.progress import Progress, Work
from subtui.model.spec import registry
from subtui.model.table import Subspace
from subtui.parallel import Pool
from subtui.subspaces.similarity import Similarity, Tanimoto, Topology

_ROWS = 1200
_PAIRS = 4000


def own_clusters(prepared: Prepared, subspace: Subspace) -> MixtureLabeller | None:
    """Of a few quick candidates, the one with the surest valleys, if all its borders are such.

    This is for colouring many small pictures, so there is no test against twins.
    """
    frame = draw_frame(prepared, columns=subspace, most=_ROWS)
    space = alone(space_of(frame, np.arange(len(frame.columns))))
    if space is None or len(space.rows) < 2 * parameters.LEAST_ROWS:
        return None
    best, most = None, 0.0
    for candidate in propose(space, 0.0, parameters.TESTED_COUNTS[:-1]):
        z = borders_of(rounded_within(space.spread_points, candidate.labels), candidate.labels).z
        heights = z[weakest_links(z)]
        if heights.min() > parameters.SURE and heights.sum() > most:
            best, most = candidate.labels, heights.sum()
    return None if best is None else alone(fit_labeller(frame, space, best))


@dataclass(frozen=True)
class Rand(Similarity):
    """The adjusted Rand index of the clusters that each subspace shows."""

    name = "rand"

    def matrix(self, prepared: Prepared, subspaces: Sequence[Subspace], pool: Pool) -> Work[Array]:
        rows = prepared.order[:_ROWS]
        pairs = np.random.default_rng(prepared.seed).integers(len(rows), size=(2, _PAIRS))
        together = np.ones((len(subspaces), _PAIRS), np.float32)
        for i, labeller in enumerate(pool.local(own_clusters, prepared, subspaces)):
            if labeller:
                first, second = labeller.label(prepared.table, rows)[pairs]
                together[i] = (first == second) & (first >= 0)
            yield Progress("clustering subspaces", i, len(subspaces))
        shares = together.mean(1)
        chance, most = np.outer(shares, shares), np.add.outer(shares, shares) / 2
        both = together @ together.T / _PAIRS
        index = np.divide(both - chance, most - chance, np.ones_like(both), where=most > chance)
        np.fill_diagonal(index, 1)
        return np.clip(index, -1, 1)


SIMILARITIES: dict[str, type[Similarity]] = registry(Topology, Tanimoto, Rand)
