"""How the clusters of one result correspond to those of another, by their rows."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from subtui.evaluation.sets import Sets, jaccard
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.table import Subspace

_SAME, _INSIDE, _FILLED = 0.6, 0.7, 0.5
_BLOCK = 256
KINDS = ("match", "split", "merge", "only first", "only second")


@dataclass(frozen=True)
class Link:
    """A split has one cluster of the first result and several of the second; a merge, reversed."""

    kind: str
    first: tuple[int, ...]
    second: tuple[int, ...]
    likeness: float = 0.0


def _closest(some: Sets, others: Sets) -> tuple[Array, Array, Array]:
    """For each set the other that is most like it, their Jaccard index, and its share inside."""
    found = np.zeros((3, len(some)))
    for at in range(0, len(some) if len(others) else 0, _BLOCK):
        own = slice(at, at + _BLOCK)
        common = some.common(others, own=own)
        alike = jaccard(common, some.sizes[own], others.sizes)
        best = np.arange(len(alike)), alike.argmax(1)
        found[:, own] = best[1], alike[best], common[best] / some.sizes[own]
    return found[0].astype(int), found[1], found[2]


def correspond(first: Sets, second: Sets) -> list[Link]:
    forth, back = _closest(first, second), _closest(second, first)
    links = [
        Link("match", (i,), (int(forth[0][i]),), float(forth[1][i]))
        for i in np.flatnonzero(forth[1] >= _SAME).tolist()
    ]
    taken = {link.second[0] for link in links}
    links += [
        Link("match", (int(back[0][i]),), (i,), float(back[1][i]))
        for i in np.flatnonzero(back[1] >= _SAME).tolist()
        if i not in taken
    ]
    for kind, wholes, parts, (owner, alike, inside) in (
        ("split", first, second, back),
        ("merge", second, first, forth),
    ):
        pieces = (alike < _SAME) & (inside >= _INSIDE)
        for whole in np.flatnonzero(np.bincount(owner[pieces]) > 1).tolist():
            own = np.flatnonzero(pieces & (owner == whole))
            if (
                filled := float(np.mean(parts.uses(own).take(wholes.members[whole]) > 0))
            ) >= _FILLED:
                sides = (whole,), tuple(own.tolist())
                links.append(Link(kind, sides[kind == "merge"], sides[kind == "split"], filled))
    used = {i for link in links for i in link.first}, {i for link in links for i in link.second}
    links += [Link("only first", (i,), ()) for i in range(len(first)) if i not in used[0]]
    return links + [Link("only second", (), (i,)) for i in range(len(second)) if i not in used[1]]


def residents(
    clusterings: Iterable[Clustering], subspace: Subspace
) -> list[tuple[float, Clustering, int]]:
    """The clusters that share half their columns with a subspace, the most alike first."""
    own = set(subspace)
    found = [
        (len(own.intersection(c.columns)) / len(own.union(c.columns)), each, i)
        for each in clusterings
        for i, c in enumerate(each.clusters)
    ]
    return sorted((each for each in found if each[0] >= 0.5), key=lambda each: -each[0])[:500]
