"""Clusterings given as a label for each row."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from subtui.files.options import ReadOptions
from subtui.files.results import gathered
from subtui.files.source import Source
from subtui.files.tables import read_columns
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster, Clustering
from subtui.model.errors import InputError
from subtui.model.table import Column, Role, Table
from subtui.model.text import inert

SEVERAL = "|"
"""Between the labels of a row that is in several clusters."""
_NONE = {"-1", "noise", "none", "outlier"}


def from_labels(column: Column, table: Table, rows: Array | None = None) -> Clustering:
    """-1 and empty cells are in no cluster. `rows` says which row each cell is about."""
    codes, names = column.categories
    if column.numeric and any(not float(name).is_integer() for name in names):
        raise InputError(f"column {column.name!r} holds measurements, not labels")
    labels = np.full(table.size, -1)
    labels[slice(None) if rows is None else rows] = codes
    labels[~table.mask(table.rows)] = -1
    parts = defaultdict(list)
    for each in Clustering.from_labels("", labels, (), names).clusters:
        for name in each.name.split(SEVERAL):
            parts[name].append(each.rows)
    kept = (
        Cluster(np.sort(np.concatenate(own)), table.features, name)
        for name, own in parts.items()
        if name.lower() not in _NONE
    )
    return gathered(column.name, kept)


def from_column(table: Table, position: int) -> Clustering:
    return from_labels(table.columns[position], table)


def _texts(column: Column) -> list[str]:
    codes, names = column.categories
    return [names[code] if code >= 0 else "" for code in codes.tolist()]


def _rows_of(columns: list[Column], table: Table) -> Array | None:
    """The row that each line is about, by a column of row numbers or of the table's identifiers."""
    for column in columns:
        if column.name == "row" and column.numeric and all(c.name != "row" for c in table.columns):
            rows = column.values
            if not np.isin(rows, np.arange(table.size)).all() or len(np.unique(rows)) < len(rows):
                raise InputError(
                    f"its column 'row' must have distinct rows from 0 to {table.size - 1}"
                )
            return rows.astype(np.intp)
    for own in (table.columns[j] for j in table.having(Role.ID)):
        places = {name: row for row, name in enumerate(_texts(own))}
        unique = len(places) == table.size
        places |= {inert(name): row for name, row in places.items()}
        for column in (each for each in columns if each.name == own.name and unique):
            if strange := [name for name in _texts(column) if name not in places]:
                raise InputError(f"its {own.name} {strange[0]!r} is not in the table")
            return np.array([places[name] for name in _texts(column)])
    if (size := len(columns[0].values)) != table.size:
        raise InputError(f"it has {size:,} labels, but the table has {table.size:,} rows")
    return None


def read_labels(source: Source, table: Table, options: ReadOptions) -> list[Clustering]:
    """A clustering for each column of labels that the table does not have itself."""
    columns = read_columns(source, options)[0]
    if len(columns) == 1 and len(columns[0].values) != table.size:
        # In one column, only the count and a repeat can tell a header from a label.
        headless = read_columns(source, replace(options, header=0))[0]
        codes = headless[0].categories[0]
        is_label = codes[0] >= 0 and (headless[0].numeric or np.sum(codes == codes[0]) > 1)
        if len(codes) == table.size and is_label:
            columns = headless
        elif len(codes) == table.size + 1:
            columns = read_columns(source, replace(options, header=1))[0]
    rows = _rows_of(columns, table)
    own = {"row", "index", *(column.name for column in table.columns)}
    new = [column for column in columns if column.name not in own] or columns[-1:]
    found = [from_labels(column, table, rows) for column in new]
    return [replace(each, name=source.path.name) for each in found] if len(found) == 1 else found
