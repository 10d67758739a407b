"""Clusters from outside, refused unless they fit the table."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from subtui.model.arrays import Array
from subtui.model.clustering import MAX_CLUSTERS, Cluster, Clustering, from_clusters
from subtui.model.errors import InputError
from subtui.model.provenance import Imported
from subtui.model.table import Table


def fitted_rows(table: Table, given: Any) -> Array:
    """Int32 and ascending: those of the given rows that are under analysis."""
    rows = np.asarray(given)
    if rows.ndim != 1 or (rows.size and rows.dtype.kind not in "iu"):
        raise InputError("a cluster's rows must be a list of whole numbers")
    if len(wrong := rows[(rows < 0) | (rows >= table.size)]):
        raise InputError(f"it has row {wrong[0]}, but the table's rows are 0 to {table.size - 1}")
    rows = rows.astype(np.int32)
    if not (np.diff(rows) > 0).all():
        rows = np.unique(rows)
    return rows if table.is_whole else rows[np.isin(rows, table.rows, kind="table")]


def fitted(table: Table, rows: Any, columns: Iterable[int], name: str = "") -> Cluster:
    """With no columns, it lies in all features."""
    rows, columns = fitted_rows(table, rows), tuple(sorted(set(columns)))
    if text := [j for j in columns if not table.columns[j].numeric]:
        raise InputError(f"column {table.title(text[:1])!r} holds text, so it is in no subspace")
    return Cluster(rows, columns or table.features, name)


def gathered(
    name: str, clusters: Iterable[Cluster], table: Table, provenance: Imported = Imported()
) -> Clustering:
    """Of the clusters that have rows."""
    found: list[Cluster] = []
    empty = provenance.empty
    for cluster in clusters:
        if len(cluster.rows):
            found.append(cluster)
        else:
            empty += 1
        if len(found) > MAX_CLUSTERS:
            raise InputError(f"it has more than {MAX_CLUSTERS:,} clusters, which is the limit")
    return from_clusters(name, found, replace(provenance, empty=empty), table)


def refitted(clustering: Clustering, table: Table) -> Clustering:
    """For the same rows, read with other roles or another filter."""
    theirs = clustering.table
    clusters = tuple(
        fitted(table, cluster.rows, table.positions(theirs.names(cluster.columns)), cluster.name)
        for cluster in clustering.clusters
    )
    kept = tuple(cluster for cluster in clusters if len(cluster.rows))
    refit = replace(
        clustering,
        clusters=kept,
        table=table,
        scope=fitted_rows(table, clustering.scope),
        unassessed=fitted_rows(table, clustering.unassessed),
    )
    if len(kept) == len(clusters):
        return refit
    return replace(refit, provenance=Imported(), model=None)  # those number the clusters
