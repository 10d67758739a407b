"""Rows of the table in the file's units, with a column of labels for each clustering."""

import re
from collections.abc import Iterable, Sequence
from typing import IO, TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from subtui.files.cells import from_numpy
from subtui.files.label_files import NAME_ENDING, SEVERAL
from subtui.model.arrays import Array
from subtui.model.clustering import MIXED, NO_CLUSTER, NOT_ASSESSED, OUTSIDE, Clustering
from subtui.model.table import Column, Reason, Role, Table
from subtui.model.text import inert, unused_name

if TYPE_CHECKING:
    from pandas import DataFrame

_WHOLE_NUMBER = re.compile("0|[1-9][0-9]{0,14}")  # that a float holds exactly


def numbered(name: str, statuses: Array) -> Column:
    """-1 for no cluster, and empty for a row that has no label."""
    return Column(name, np.where(statuses <= NOT_ASSESSED, np.nan, statuses))


def label_columns(clusterings: Iterable[Clustering]) -> list[Column]:
    """One for each. One that goes by numbers but has names gets a column NAME_name too."""
    columns = []
    for clustering in clusterings:
        names = clustering.names
        if clustering.is_numbered and not all(map(str.isdecimal, names)):
            columns.append(_labels(clustering.name, clustering, list(map(str, range(len(names))))))
            columns.append(_labels(clustering.name + NAME_ENDING, clustering, names, None))
        else:
            columns.append(_labels(clustering.name, clustering, names))
    return columns


def _labels(
    title: str, clustering: Clustering, names: Sequence[str], none: str | None = str(NO_CLUSTER)
) -> Column:
    """As `numbered`, but with these names, or `none`. A row in several has all their names."""
    statuses = clustering.statuses
    mixed = np.flatnonzero(statuses == MIXED)
    if not len(mixed) and all(map(_WHOLE_NUMBER.fullmatch, names)):
        numbers = np.array([*map(int, names), OUTSIDE, NOT_ASSESSED, MIXED, NO_CLUSTER])
        return numbered(title, numbers[statuses])
    lists: dict[int, list[str]] = {row: [] for row in mixed.tolist()}
    for name, cluster in zip(names, clustering.clusters, strict=True):
        for row in cluster.rows[statuses[cluster.rows] == MIXED].tolist():
            lists[row].append(name)
    codes = statuses.astype(np.int32).clip(-1)
    if none:
        codes[statuses == NO_CLUSTER] = len(names)
    codes[mixed] = len(names) + 1 + np.arange(len(mixed))
    return Column(
        title, codes, [*names, none or "", *map(SEVERAL.join, lists.values())], Role.LABEL
    )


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
        name = unused_name(inert(column.name) if guarded else column.name, arrays, "{}_{}")
        arrays[name] = _array(column, rows, guarded)
    return pa.table(arrays)


def to_frame(table: Table, labels: Sequence[Column]) -> "DataFrame":
    """The identifiers and these labels, under the index of the frame that the table came from."""
    from pandas import Int64Dtype

    named = [column for column in identifiers(table) if column.reason != Reason.INDEX]
    frame = to_arrow([*named, *labels]).to_pandas(types_mapper={pa.int64(): Int64Dtype()}.get)
    return frame if table.index is None else frame.set_axis(table.index)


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
