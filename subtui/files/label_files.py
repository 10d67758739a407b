"""Clusterings given as a label for each row."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

import numpy as np

from subtui.files.fitting import gathered
from subtui.files.options import ReadOptions
from subtui.files.source import Source
from subtui.files.tables import read_columns
from subtui.model.arrays import Array
from subtui.model.clustering import NOT_ASSESSED, Cluster, Clustering, from_statuses
from subtui.model.column import Column, Role
from subtui.model.errors import InputError
from subtui.model.provenance import Imported
from subtui.model.table import Table
from subtui.model.text import inert

SEVERAL = "|"
"""Between the labels of a row that is in several clusters."""
NAME_ENDING = "_name"
"""Of the column that has the names of another one's numbered clusters."""
_NO_CLUSTER = {"-1", "noise", "outlier"}


def require_labels(column: Column) -> None:
    if column.numeric and (column.values[~column.empty] % 1).any():
        raise InputError(f"column {column.name!r} holds measurements, not labels")


def holds_cluster_numbers(column: Column) -> bool:
    """Whether it counts from 0 as subtui and scikit-learn do, so that -1 is no class."""
    labels = {label for name in column.categories[1] for label in name.split(SEVERAL)}
    return "0" in labels and all(label == "-1" or label.isdecimal() for label in labels)


def from_classes(column: Column, table: Table, rows: Array | None = None) -> Clustering:
    """A cluster for each value. `rows` says which row each cell is about."""
    require_labels(column)
    codes, names = column.categories
    statuses = np.full(table.size, NOT_ASSESSED)
    statuses[slice(None) if rows is None else rows] = np.where(codes < 0, NOT_ASSESSED, codes)
    return from_statuses(column.name, statuses, Imported(), table, names=names)


def from_labels(column: Column, table: Table, rows: Array | None = None) -> Clustering:
    """As `from_classes`, but -1 is in no cluster, and `a|b` is in two."""
    classes, parts = from_classes(column, table, rows), defaultdict(list)
    for cluster in classes.clusters:
        for name in dict.fromkeys(cluster.name.split(SEVERAL)):
            if name.lower() not in _NO_CLUSTER:
                parts[name].append(cluster.rows)
    clusters = (
        Cluster(np.sort(np.concatenate(own)), table.features, name) for name, own in parts.items()
    )
    return replace(gathered(column.name, clusters, table), unassessed=classes.unassessed)


def read_labels(source: Source, table: Table) -> list[Clustering]:
    """A clustering for each column of labels that the table does not have itself."""
    columns = _read_columns(source, table)
    named = _by_identifier(columns, table)
    columns, rows = named or (columns, _by_position(columns, table))
    own = {"row", "index", *(column.name for column in table.columns)}
    new = [column for column in columns if column.name not in own] or columns[-1:]
    if not named:
        _require_same_order([column for column in columns if column not in new], rows, table)
    given = {column.name: column for column in new}
    found = [
        _with_names(from_labels(column, table, rows), given.get(column.name + NAME_ENDING), rows)
        for column in new
        if not column.name.endswith(NAME_ENDING) or column.name[: -len(NAME_ENDING)] not in given
    ]
    return [replace(each, name=source.path.name) for each in found] if len(found) == 1 else found


def _with_names(clustering: Clustering, names: Column | None, rows: Array) -> Clustering:
    """Only if its labels count from 0 are they the numbers that the names stand beside."""
    if names is None or clustering.names != list(map(str, range(len(clustering)))):
        return clustering
    labels, lines = np.unique(clustering.statuses[rows], return_index=True)
    given = dict(zip(labels.tolist(), map(names.cell, lines), strict=True))
    clusters = (replace(c, name=given.get(i, "")) for i, c in enumerate(clustering.clusters))
    return replace(clustering, clusters=tuple(clusters), provenance=Imported(numbered=True))


def _columns_of(source: Source, header: int | None) -> list[Column]:
    return read_columns(source, ReadOptions(header=header))


def _read_columns(source: Source, table: Table) -> list[Column]:
    with suppress(InputError):  # left to itself, the reader would take `0|1` for a header or units
        headed = _columns_of(source, header=1)
        if headed[0].name in ("row", *table.names(table.having(Role.ID))):
            return headed
    columns, sizes = _columns_of(source, header=None), (table.size, len(table.filled_rows))
    if len(columns) > 1 or len(columns[0].values) in sizes:
        return columns
    return _single_column(source, sizes) or columns


def _single_column(source: Source, sizes: tuple[int, int]) -> list[Column]:
    """Only the count of its lines, and a repeat, can tell its header from a label."""
    headless = _columns_of(source, header=0)
    codes = headless[0].categories[0]
    if len(codes) in sizes and (headless[0].numeric or np.sum(codes == codes[0]) > 1):
        return headless
    return _columns_of(source, header=1) if len(codes) - 1 in sizes else []


def _texts(column: Column) -> list[str]:
    codes, names = column.categories
    return [names[code] if code >= 0 else "" for code in codes.tolist()]


def _by_identifier(columns: list[Column], table: Table) -> tuple[list[Column], Array] | None:
    """The lines that name a row of the table, and those rows."""
    from subtui.files.originals import as_written

    given = {column.name: column for column in columns}
    for own in (table.columns[j] for j in table.having(Role.ID)):
        if own.name not in given:
            continue
        filled = table.filled_rows
        places = dict(zip(_texts(own.take(filled)), filled.tolist(), strict=True))
        if len(places) < len(filled):  # they do not tell the rows apart
            continue
        places |= {inert(name): row for name, row in places.items()}
        lines = np.flatnonzero(~np.logical_and.reduce([column.empty for column in columns]))
        if not len(lines):
            raise InputError("it has no labels")
        names = _texts(as_written(given[own.name]).take(lines))
        if strange := [name for name in names if name not in places]:
            raise InputError(f"its {own.name} {strange[0]!r} is not in the table")
        return [column.take(lines) for column in columns], np.array([places[n] for n in names])
    return None


def _by_position(columns: list[Column], table: Table) -> Array:
    """The row that each line is about, by a column of row numbers or else by its place."""
    lines = np.arange(len(columns[0].values))
    for column in columns:
        is_own = any(own.name == column.name for own in table.columns)
        is_numbering = column.name == "row" and column.numeric and not is_own
        if is_numbering and not np.array_equal(column.values, lines):
            rows = column.values
            if not np.isin(rows, np.arange(table.size)).all() or len(np.unique(rows)) < len(rows):
                raise InputError(
                    f"its column 'row' must have distinct rows from 0 to {table.size - 1}"
                )
            return rows.astype(np.intp)
        if is_numbering and len(lines) < len(table.filled_rows):
            return lines
    if len(lines) == table.size:
        return lines
    if len(lines) == len(table.filled_rows):  # the blank rows have no line
        return table.filled_rows
    raise InputError(f"it has {len(lines):,} labels, but the table has {table.size:,} rows")


def _require_same_order(columns: list[Column], rows: Array, table: Table) -> None:
    """A file that repeats a column of the table shows whether either has been sorted since."""
    own = {column.name: column for column in table.columns}
    for column in columns:
        if column.name in own:
            theirs, ours = column.comparable, own[column.name].take(rows).comparable
            if (theirs != ours).any() and (np.sort(theirs) == np.sort(ours)).all():
                raise InputError(f"its rows are in another order than those of {table.name}")
