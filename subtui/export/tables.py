"""Rows of the table in the file's units, with a column of labels for each clustering."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import IO, Any

import numpy as np
import pyarrow as pa

from subtui.discovery.alternative import Discovery
from subtui.files.cells import from_numpy
from subtui.files.label_files import SEVERAL
from subtui.model.arrays import Array
from subtui.model.clustering import MIXED, NOT_ASSESSED, Clustering
from subtui.model.table import Column, Role, Table
from subtui.model.text import inert


def numbered(name: str, labels: Array) -> Column:
    """-1 for no cluster, and empty for a row that could not be assessed."""
    return Column(name, np.where(labels == NOT_ASSESSED, np.nan, labels))


def label_column(clustering: Clustering, size: int) -> Column:
    """A row that is in several clusters has all their names."""
    labels, names = clustering.labels(size), clustering.names
    if (labels != MIXED).all() and names == list(map(str, range(len(names)))):
        return numbered(clustering.name, labels)
    lists: dict[int, list[str]] = {row: [] for row in np.flatnonzero(labels == MIXED).tolist()}
    for name, cluster in zip(names, clustering.clusters, strict=True):
        for row in cluster.rows[labels[cluster.rows] == MIXED].tolist():
            lists[row].append(name)
    labels[list(lists)] = len(names) + np.arange(len(lists))
    return Column(clustering.name, labels, [*names, *map(SEVERAL.join, lists.values())], Role.LABEL)


def label_columns(
    clusterings: Iterable[Clustering], discovery: Discovery | None, size: int
) -> list[Column]:
    found = {each.clustering: each for each in (discovery.answers if discovery else ())}
    return [
        numbered(each.name, found[each].labels) if each in found else label_column(each, size)
        for each in clusterings
    ]


def identifiers(table: Table) -> list[Column]:
    """The columns that name the rows; failing those, their numbers."""
    return [table.columns[j] for j in table.having(Role.ID)] or [row_numbers(table)]


def row_numbers(table: Table) -> Column:
    return Column("row", np.arange(table.size, dtype=float))


def _array(column: Column, rows: Array | slice, guarded: bool) -> Any:
    values, empty = column.values[rows], column.empty[rows]
    if column.levels is not None:
        levels = pa.array(
            map(inert, column.levels) if guarded else column.levels, pa.large_string()
        )
        return levels.take(from_numpy(values, empty))
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int64)
    return from_numpy(whole if ((whole == values) | empty).all() else values, empty)


def to_arrow(
    columns: Sequence[Column], rows: Array | slice = slice(None), guarded: bool = False
) -> Any:
    """If `guarded`, no text in it can be taken for a spreadsheet's formula."""
    arrays: dict[str, Any] = {}
    for column in columns:
        base = inert(column.name) if guarded else column.name
        name = next(each for n in count(1) if (each := base + f"_{n}" * (n > 1)) not in arrays)
        arrays[name] = _array(column, rows, guarded)
    return pa.table(arrays)


def write_table(
    columns: Sequence[Column], suffix: str, file: IO[bytes], rows: Array | slice = slice(None)
) -> None:
    if suffix.lower() == ".parquet":
        from pyarrow import parquet

        parquet.write_table(to_arrow(columns, rows), file)
    else:
        from pyarrow import csv

        options = csv.WriteOptions(delimiter="\t" if suffix.lower() == ".tsv" else ",")
        csv.write_csv(to_arrow(columns, rows, guarded=True), file, options)
