"""What a file keeps of its table: how it was read, and its cells if it has no file of its own."""

from collections.abc import Collection

import numpy as np

from subtui.files.options import ReadOptions
from subtui.files.sparse import Sparse
from subtui.model.arrays import Array
from subtui.model.column import Column, Role
from subtui.model.table import Table
from subtui.workspace.saved.records import Record, require


def read_record(read: ReadOptions) -> Record:
    return {
        "sep": read.sep,
        "decimal": read.decimal,
        "header": read.header,
        "na": read.na,
        "encoding": read.encoding,
        "sheet": read.sheet,
        "keep_codes": read.keep_codes,
        "transpose": read.transpose,
        "file_columns": read.file_columns,
        "file_exclude": read.file_exclude,
        "with_": read.with_,
        "label": read.label,
        "id": read.id,
        "columns": read.columns,
        "exclude": read.exclude,
        "where": read.where,
        "derive": read.derive,
        "replicates": read.replicates,
    }


def codes_record(table: Table, withheld: Collection[int] = ()) -> dict[str, list[float]]:
    """By column, the numbers that stood for an empty cell."""
    shown = (column for j, column in enumerate(table.columns) if j not in withheld)
    return {each.name: [one.code for one in each.codes] for each in shown if each.codes}


def cells_record(table: Table, withheld: Collection[int]) -> list[Record]:
    """Of a `withheld` column only the name, and of a row outside the analysis nothing."""
    is_kept = table.mask(table.rows)
    from subtui.workspace.saved.texts import text_records

    stored = [j for j in range(len(table.columns)) if j not in withheld]
    texts = text_records(table, stored)
    return [
        {"name": column.name, "values": None, "levels": None if column.numeric else []}
        if j in withheld
        else _column_record(column, is_kept) | texts.get(j, {})
        for j, column in enumerate(table.columns)
    ]


def _column_record(column: Column, is_kept: Array) -> Record:
    if isinstance(store := column.store, Sparse):
        kept = is_kept[store.rows]
        filled = {"filled_rows": store.rows[kept], "values": store.data[kept]}
        return {"name": column.name, "levels": None, "size": column.size, **filled}
    if column.levels is None:
        values = column.values if is_kept.all() else np.where(is_kept, column.values, np.nan)
        return {
            "name": column.name,
            "values": values,
            "levels": None,
            "formula": column.formula,
            "truth_words": column.truth_words,
        }
    codes = np.where(is_kept, column.values, -1)
    used = np.flatnonzero(np.bincount(codes + 1)[1:])
    values = np.where(codes < 0, -1, np.searchsorted(used, codes)).astype(np.int32)
    return {
        "name": column.name,
        "values": values,
        "levels": [column.levels[i] for i in used.tolist()],
    }


def _sparse_from(record: Record, size: int) -> Column:
    rows, data = record["filled_rows"], record["values"]
    require(rows.dtype.kind == "i" and rows.shape == data.shape == (len(rows),))
    require((np.diff(rows, prepend=-1, append=size) > 0).all())
    return Column(str(record["name"]), Sparse(size, rows, data), role=Role.IGNORED)


def table_from(about: Record) -> Table:
    """With no roles yet."""
    from subtui.workspace.saved.texts import text_from

    stored = next(each for each in about["cells"] if each["values"] is not None)
    size = int(stored.get("size", len(stored["values"])))
    columns = []
    for each in about["cells"]:
        values, levels = each["values"], each["levels"]
        if "filled_rows" in each:
            columns.append(_sparse_from(each, size))
            continue
        if values is None:
            values = np.broadcast_to(np.nan if levels is None else -1, size)
        require(values.shape == (size,))
        require(values.dtype == float if levels is None else values.max() < len(levels))
        if truth_words := each.get("truth_words"):
            require(np.isin(values[~np.isnan(values)], (0, 1)).all())
        column = Column(
            str(each["name"]),
            values,
            levels,
            Role.IGNORED,
            formula=str(each.get("formula", "")),
            original=text_from(each, size) if "text" in each else None,
            truth_words=truth_words and (str(truth_words[0]), str(truth_words[1])),
        )
        columns.append(column)
    table = Table(str(about["name"]), tuple(columns), blank=about["blank"])
    require(len(table.filled_rows) == size - len(table.blank))
    return table
