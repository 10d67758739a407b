"""Clusterings that a caller made elsewhere, in whatever form they come."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from subtui.api.request import is_saved
from subtui.api.result import Result
from subtui.files.label_files import from_labels
from subtui.files.options import ReadOptions
from subtui.files.results import fitted, from_document, gathered, read_results, the_truth
from subtui.model.clustering import Cluster, Clustering
from subtui.model.errors import InputError
from subtui.model.table import Reason, Table


def clusterings_of(given: Any, table: Table, name: str = "given") -> list[Clustering]:
    """From a path, a column's name, a result, a label for each row, or (rows, columns) pairs."""
    if is_saved(given):
        from subtui.workspace.saved import load

        return load(Path(given), table).clusterings
    if isinstance(given, str | os.PathLike):
        return read_results(given if isinstance(given, str) else Path(given), table)
    if isinstance(given, Result):
        if given.table.fingerprint != table.fingerprint:
            raise InputError("that result was made from another table")
        return [_renumbered(each, given.table, table) for each in given.snapshot.clusterings]
    if isinstance(given, Clustering):
        return [_renumbered(given, table, table)]
    if isinstance(given, Mapping):
        if "format" in given:
            return from_document(given, table, name)
        return [
            each for key, value in given.items() for each in clusterings_of(value, table, str(key))
        ]
    if isinstance(given, list | tuple) and all(
        isinstance(each, Mapping | tuple | list) for each in given
    ):
        return [gathered(name, (_cluster(each, table) for each in given))]
    return [_from_labels(getattr(given, "labels_", given), table, name)]


def truth_of(given: Any, table: Table) -> Clustering | None:
    return None if given is None else the_truth(clusterings_of(given, table, "truth"))


def _renumbered(clustering: Clustering, theirs: Table, table: Table) -> Clustering:
    clusters = (
        fitted(table, c.rows, map(table.find, theirs.names(c.columns)), c.name)
        for c in clustering.clusters
    )
    return gathered(clustering.name, clusters, dict(clustering.origin))


def _cluster(entry: Any, table: Table) -> Cluster:
    try:
        rows, columns = (entry["rows"], entry["columns"]) if isinstance(entry, Mapping) else entry
        places = [
            table.find(each) if isinstance(each, str) else _position(each, table)
            for each in columns
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"a cluster is its rows and its columns, by name or position ({error})"
        ) from None
    rows = np.asarray(sorted(rows) if isinstance(rows, set) else rows)
    return fitted(
        table,
        np.flatnonzero(rows) if rows.dtype == bool and len(rows) == table.size else rows,
        places,
    )


def _position(place: int, table: Table) -> int:
    own = [j for j, column in enumerate(table.columns) if column.reason != Reason.INDEX]
    if not 0 <= place < len(own):
        raise InputError(f"there is no column {place}")
    return own[place]


def _from_labels(labels: Any, table: Table, name: str) -> Clustering:
    from subtui.files.binary import arrow_column
    from subtui.files.cells import Cells, to_columns

    if (labels := np.asarray(labels)).shape != (table.size,):
        raise InputError(
            f"expected a label for each of the {table.size:,} rows, not the shape {labels.shape}"
        )
    return from_labels(
        to_columns(Cells([name], [arrow_column(labels)], [], exact=True), ReadOptions())[0], table
    )
