"""A clustering corrected by hand. Each function returns a new one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from subtui.model.arrays import Array
from subtui.model.clustering import Cluster, Clustering
from subtui.model.errors import InputError
from subtui.model.provenance import Marked


def renamed(clustering: Clustering, cluster: int, name: str) -> Clustering:
    clusters = list(clustering.clusters)
    clusters[cluster] = replace(clusters[cluster], name=_checked(clustering, name, cluster))
    return replace(clustering, clusters=tuple(clusters), is_corrected=True)


def merged(clustering: Clustering, chosen: Sequence[int]) -> Clustering:
    """The first of them takes in the others, and keeps its name."""
    if len(set(chosen)) < 2:
        raise InputError("it takes two different clusters to merge")
    parts = [clustering.clusters[i] for i in chosen]
    rows = np.unique(np.concatenate([part.rows for part in parts]))
    columns = tuple(sorted({j for part in parts for j in part.columns}))
    others = {i: None for i in chosen if i != chosen[0]}
    return _changed(clustering, {chosen[0]: Cluster(rows, columns, parts[0].name), **others})


def moved(clustering: Clustering, rows: Array, to: int | str) -> Clustering:
    """With these rows in that cluster, or in a new one of that name, and in no other."""
    is_moved, changes = clustering.table.mask(rows), dict[int, Cluster | None]()
    for i, cluster in enumerate(clustering.clusters):
        own = np.union1d(cluster.rows, rows) if i == to else cluster.rows[~is_moved[cluster.rows]]
        changes[i] = replace(cluster, rows=own) if len(own) else None
    new = []
    if isinstance(to, str):
        columns = clustering.columns or clustering.table.features
        new.append(Cluster(rows, columns, _checked(clustering, to)))
    return replace(
        _changed(clustering, changes, new),
        scope=np.union1d(clustering.scope, rows),
        unassessed=clustering.unassessed[~is_moved[clustering.unassessed]],
    )


def split(clustering: Clustering, cluster: int, parts: Sequence[Cluster]) -> Clustering:
    """The first part takes its place, so the other clusters keep their numbers."""
    return _changed(clustering, {cluster: parts[0]}, parts[1:])


def _checked(clustering: Clustering, name: str, own: int | None = None) -> str:
    name = " ".join(name.split())
    if not name or "|" in name or name == "-1":
        raise InputError("a cluster's name cannot be empty or -1, or hold a |")
    if clustering.is_numbered and name.isdecimal():
        raise InputError("a name cannot be just a number: these clusters have numbers already")
    if name in clustering.names and clustering.names.index(name) != own:
        raise InputError(f"another cluster is called {name!r}; merge the two instead")
    return name


def _changed(
    clustering: Clustering, changes: dict[int, Cluster | None], new: Sequence[Cluster] = ()
) -> Clustering:
    """None removes a cluster. Its own model no longer gives the result, and so is dropped."""
    kept: dict[int, Cluster] = {}
    for i, (cluster, name) in enumerate(zip(clustering.clusters, clustering.names, strict=True)):
        if changed := changes.get(i, cluster):
            name = changed.name or name
            is_number = clustering.is_numbered and name.isdecimal()  # which may now be another
            kept[i] = replace(changed, name="" if is_number else name)
    provenance = clustering.provenance
    if isinstance(provenance, Marked):
        colours = [provenance.colours[i] for i in kept]
        free = (colour for colour in count() if colour not in colours)
        provenance = Marked((*colours, *(next(free) for _ in new)))
    clusters = (*kept.values(), *new)
    return replace(
        clustering, clusters=clusters, provenance=provenance, model=None, is_corrected=True
    )
