"""Propose: many cheap partitions of a view, from unlike families in several geometries."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.axes import whitened
from subtui.discovery.gaussians import fit_gaussians, ward_cuts
from subtui.discovery.graph import communities, neighbours
from subtui.discovery.labels import cluster_count, renumbered
from subtui.discovery.space import Space
from subtui.model.arrays import Array


class Family(Enum):
    GRAPH = "graph communities"
    TIED = "Gaussians of one shape"
    FREE = "Gaussians of their own shapes"


@dataclass(frozen=True, eq=False)
class Candidate:
    """`labels` has a cluster for each point. Only a mixture has an `icl`."""

    labels: Array
    family: Family
    whitening: float
    icl: float = np.nan

    @property
    def count(self) -> int:
        return cluster_count(self.labels)


def whitenings_for(space: Space) -> tuple[float, ...]:
    """One axis has one geometry. Whitening many axes in full would drown them in the weakest."""
    width = space.points.shape[1]
    if width == 1:
        return (0.0,)
    if space.is_coarse:
        return parameters.SHARPENINGS
    return parameters.WHITENINGS[:-1] if width > parameters.MANY else parameters.WHITENINGS


def mixture_axes(points: Array) -> Array:
    """The leading axes, as many as there are rows to fit covariances in."""
    affordable = max(2, len(points) // parameters.LEAST_ROWS)
    return np.ascontiguousarray(points[:, : min(parameters.FEW, affordable)])


def propose(space: Space, whitening: float, counts: tuple[int, ...]) -> list[Candidate]:
    """The candidates of one geometry that have at least two clusters."""
    return propose_communities(space, whitening) + propose_mixtures(space, whitening, counts)


def propose_communities(space: Space, whitening: float) -> list[Candidate]:
    lists = neighbours(whitened(space.eased_points, whitening), parameters.NEIGHBOURS)
    candidates = (
        Candidate(space.settled(renumbered(labels)), Family.GRAPH, whitening)
        for labels in communities(lists, parameters.RESOLUTIONS)
    )
    return [candidate for candidate in candidates if candidate.count > 1]


def propose_mixtures(space: Space, whitening: float, counts: tuple[int, ...]) -> list[Candidate]:
    leading, candidates = mixture_axes(space.eased_points), []
    for start in ward_cuts(whitened(space.eased_points, whitening), counts):
        for family in Family.TIED, Family.FREE:
            labels, icl = fit_gaussians(leading, start, family is Family.TIED, space.grain)
            candidates.append(Candidate(space.settled(labels), family, whitening, icl))
    return [candidate for candidate in candidates if candidate.count > 1]
