"""Clusterings that a caller made elsewhere, in whatever form they come."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from subtui.api.options import Given
from subtui.api.result import Result
from subtui.files.documents import from_document
from subtui.files.fitting import fitted, gathered, refitted
from subtui.files.label_files import from_classes, from_labels
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster, Clustering
from subtui.model.column import Reason
from subtui.model.errors import InputError
from subtui.model.table import Table
from subtui.workspace import jobs
from subtui.workspace.saved.identity import has_signature, signature_of
from subtui.workspace.state import Workspace


def with_given(workspace: Workspace, results: Iterable[Given], truth: Given | None) -> Workspace:
    table = workspace.whole.table
    if found := [each for given in results for each in clusterings_of(given, table)]:
        jobs.require_numbers(workspace)
        view = workspace.view
        workspace = jobs.adding(found, as_truth=False)(workspace).with_view(result=view.result)
    if truth is not None:
        jobs.require_numbers(workspace)
        found = clusterings_of(truth, table, "truth", as_truth=True)
        workspace = jobs.adding(found, as_truth=True)(workspace)
    return workspace


def clusterings_of(
    given: Given, table: Table, name: str = "given", as_truth: bool = False
) -> list[Clustering]:
    """From a path, a column's name, a result, a label for each row, or (rows, columns) pairs."""
    if isinstance(given, str | os.PathLike):
        return jobs.read_clusterings(
            given if isinstance(given, str) else Path(given), table, as_truth
        )
    if isinstance(given, Result | Clustering):
        if not has_signature(table, signature_of(given.table)):
            raise InputError(
                "that result was made from another table, or its rows in another order"
            )
        made = given.clusterings if isinstance(given, Result) else [given]
        return [refitted(each, table) for each in made]
    if isinstance(given, Mapping):
        if "format" in given:
            return from_document(given, table, name)
        named = (clusterings_of(value, table, str(key), as_truth) for key, value in given.items())
        return [each for found in named for each in found]
    if isinstance(given, list | tuple) and all(
        isinstance(e, Mapping | tuple | list) for e in given
    ):
        return [gathered(name, (_cluster(entry, table) for entry in given), table)]
    return [_from_labels(getattr(given, "labels_", given), table, name, as_truth)]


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
    values = np.asarray(sorted(rows) if isinstance(rows, set) else rows)
    if values.dtype == bool and values.ndim == 1:
        entries, members = _lined_up(rows, table)
        values = members[values[entries]]
    return fitted(table, values, places)


def _position(place: int, table: Table) -> int:
    own = [j for j, column in enumerate(table.columns) if column.reason != Reason.INDEX]
    if not 0 <= place < len(own):
        raise InputError(f"there is no column {place}")
    return own[place]


def _lined_up(labels: Any, table: Table) -> tuple[Array, Array]:
    """Which entries are about which rows: a Series by its index, and anything else by place."""
    rows = np.arange(table.size)
    is_series = hasattr(labels, "iloc")
    if is_series and table.index is None and _is_shuffled(labels.index.to_numpy(), rows):
        raise InputError(
            "the labels' index is not in the order of the rows; .sort_index() goes by the index, "
            "and .to_numpy() by the order"
        )
    if is_series and table.index is not None and not labels.index.equals(table.index):
        is_unique = labels.index.is_unique and table.index.is_unique
        entries = labels.index.get_indexer(table.index) if is_unique else np.full(table.size, -1)
        if (entries[table.rows] >= 0).all():
            return entries[table.rows], table.rows
        # A Series that was made from a bare array has no index but its places.
        if labels.index.tolist() != rows.tolist():
            raise InputError(
                f"expected a label for each of the {table.size:,} rows, but the labels' index "
                "does not match the table's; .to_numpy() ignores it"
            )
    if len(labels) != table.size:
        raise InputError(
            f"expected a label for each of the {table.size:,} rows, not {len(labels):,}"
        )
    return rows, rows


def _is_shuffled(index: Array, rows: Array) -> bool:
    is_numbers = index.dtype.kind in "iu" and np.array_equal(np.sort(index), rows)
    return is_numbers and not np.array_equal(index, rows)


def _from_labels(labels: Any, table: Table, name: str, as_truth: bool) -> Clustering:
    from subtui.files.converting import Spelling, to_column
    from subtui.files.frames import field_of

    if (values := np.asarray(labels)).ndim != 1:
        raise InputError(
            f"expected a label for each of the {table.size:,} rows, not the shape {values.shape}"
        )
    entries, rows = _lined_up(labels, table)
    column = to_column(field_of(name, values[entries]), Spelling(keeps_words=True))
    return (from_classes if as_truth else from_labels)(column, table, rows)
