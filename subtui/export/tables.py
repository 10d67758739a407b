"""Rows of the table as they were read, with a column of labels for each clustering."""

import re
from collections.abc import Iterable, Sequence
from typing import IO, TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtui.export.delimited import write_delimited
from subtui.files.arrow import Arrow, as_text, flags, from_numpy, is_text, matches
from subtui.files.codes import with_codes
from subtui.files.converting import Spelling
from subtui.files.label_files import NAME_ENDING, SEVERAL
from subtui.files.originals import cleaned_cells, original_cells
from subtui.model.arrays import Array
from subtui.model.clustering import MIXED, NO_CLUSTER, NOT_ASSESSED, OUTSIDE, Clustering
from subtui.model.column import Column, Reason, Role
from subtui.model.table import Table
from subtui.model.text import unused_name

if TYPE_CHECKING:
    from pandas import DataFrame

_WHOLE_NUMBER = re.compile("0|[1-9][0-9]{0,14}")  # that a float holds exactly
_PLAIN_NUMBER = r"^[-+−0-9.,'’eEdD\s\pZ]+$"  # with no unit and no limit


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


def _typed(column: Column, cells: Arrow) -> Arrow:
    """For a format with types. Text that only spelled numbers or booleans becomes those."""
    if not column.numeric or not is_text(cells) or column.cleaned:
        return cells
    if column.truth_words:
        return cleaned_cells(column).cast(pa.bool_())
    values = with_codes(column)
    is_blank = Spelling().blanks(pc.utf8_trim_whitespace(as_text(cells)), usual=True)
    is_plain = matches(cells, _PLAIN_NUMBER) & ~np.isnan(values)
    is_kept = is_plain | is_blank | flags(pc.is_null(cells))
    return cleaned_cells(Column(column.name, values)) if is_kept.all() else cells


def _names(columns: Sequence[Column]) -> list[str]:
    names: dict[str, None] = {}
    for column in columns:
        names[unused_name(column.name, names, "{}_{}")] = None
    return list(names)


def _some(cells: Arrow, rows: Array | None) -> Arrow:
    return cells if rows is None else cells.take(from_numpy(rows))


def to_arrow(columns: Sequence[Column], rows: Array | None = None) -> pa.Table:
    pairs = zip(columns, original_cells(columns), strict=True)
    arrays = [_some(_typed(column, cells), rows) for column, cells in pairs]
    return pa.Table.from_arrays(arrays, _names(columns))


def to_frame(table: Table, labels: Sequence[Column]) -> DataFrame:
    """The identifiers and these labels, under the index of the frame that the table came from."""
    from pandas import Int64Dtype

    named = [c for c in identifiers(table) if c.reason != Reason.INDEX or table.index is None]
    frame = to_arrow([*named, *labels]).to_pandas(types_mapper={pa.int64(): Int64Dtype()}.get)
    return frame if table.index is None else frame.set_axis(table.index)


def write_table(
    columns: Sequence[Column], suffix: str, file: IO[bytes], rows: Array | None = None
) -> int:
    """The cells as they were read. Returns how many had to be guarded."""
    if suffix.lower() == ".parquet":
        from pyarrow import parquet

        parquet.write_table(to_arrow(columns, rows), file)
        return 0
    arrays = [_some(cells, rows) for cells in original_cells(columns)]
    return write_delimited(_names(columns), arrays, suffix, file)
