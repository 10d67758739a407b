"""The user's own classes: a clustering that speaks only of the marked rows."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from subtui.model.arrays import Array
from subtui.model.clustering import Cluster, Clustering
from subtui.model.errors import InputError
from subtui.model.provenance import Marked
from subtui.model.table import Subspace, Table
from subtui.model.text import unused_name

Marks = Clustering[Marked]


class Mark(NamedTuple):
    cluster: Cluster
    colour: int


def marks_of(classes: Iterable[Mark], table: Table) -> Marks:
    """Without the classes that have no rows."""
    kept = [mark for mark in classes if len(mark.cluster.rows)]
    clusters = tuple(mark.cluster for mark in kept)
    scope = np.flatnonzero(_mask([cluster.rows for cluster in clusters], table.size)).astype(
        np.int32
    )
    return Clustering("marks", clusters, Marked(tuple(mark.colour for mark in kept)), table, scope)


def no_marks(table: Table) -> Marks:
    return marks_of([], table)


def as_clustering(table: Table, rows: Array, name: str) -> Marks:
    """Some rows as one class, to be compared with the others."""
    if not len(rows):
        raise InputError("no row is selected")
    return replace(marked(no_marks(table), rows, name, table.features), name="selection")


def marked(marks: Marks, rows: Array, name: str, columns: Subspace) -> Marks:
    """With these rows in the class of that name, and out of any other."""
    classes = _without(marks, [rows])
    for i, (cluster, colour) in enumerate(classes):
        if cluster.name == name:
            classes[i] = Mark(replace(cluster, rows=np.union1d(cluster.rows, rows)), colour)
            return marks_of(classes, marks.table)
    return _with_more(classes, [Cluster(rows, columns, name)], marks.table)


def unmarked(marks: Marks, rows: Array) -> Marks:
    return marks_of(_without(marks, [rows]), marks.table)


def replaced(clustering: Clustering) -> Marks:
    """The clustering's clusters as the only marks."""
    if isinstance(clustering.provenance, Marked):
        return replace(clustering, name="marks")
    named = zip(clustering.clusters, clustering.names, strict=True)
    return _with_more(
        [], [replace(cluster, name=name) for cluster, name in named], clustering.table
    )


def split(marks: Marks, clustering: Clustering, within: Array) -> Marks:
    """With a new class for the part of each cluster that is `within` these rows.

    It is named after the class that it came from. Every other row keeps its mark.
    """
    is_within, taken, parts = _mask([within], marks.size), set(marks.names), []
    for cluster, name in zip(clustering.clusters, clustering.names, strict=True):
        if len(rows := cluster.rows[is_within[cluster.rows]]):
            before = np.unique(marks.statuses[rows])
            if len(before) == 1 and before[0] >= 0:
                name = f"{marks.names[before[0]]} / {name}"
            parts.append(Cluster(rows, cluster.columns, unused_name(name, taken)))
            taken.add(parts[-1].name)
    return _with_more(_without(marks, [part.rows for part in parts]), parts, marks.table)


def _mask(row_sets: list[Array], size: int) -> Array:
    mask = np.zeros(size, bool)
    for rows in row_sets:
        mask[rows] = True
    return mask


def _without(marks: Marks, row_sets: list[Array]) -> list[Mark]:
    is_taken = _mask(row_sets, marks.size)
    return [
        Mark(replace(cluster, rows=cluster.rows[~is_taken[cluster.rows]]), colour)
        for cluster, colour in zip(marks.clusters, marks.provenance.colours, strict=True)
    ]


def _with_more(classes: list[Mark], clusters: list[Cluster], table: Table) -> Marks:
    used = {mark.colour for mark in classes if len(mark.cluster.rows)}
    free = (colour for colour in count() if colour not in used)
    return marks_of([*classes, *map(Mark, clusters, free, strict=False)], table)
