"""Rows of the table as they were read, with a column of labels for each clustering."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import IO, TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtui.export.delimited import recurs, write_delimited
from subtui.files.arrow import Arrow, as_text, flags, from_numpy, is_text, matches
from subtui.files.codes import with_codes
from subtui.files.converting import Spelling
from subtui.files.label_files import NAME_ENDING, SEVERAL
from subtui.files.originals import cleaned_cells, original_batches
from subtui.model.arrays import Array
from subtui.model.clustering import MIXED, NO_CLUSTER, NOT_ASSESSED, Clustering
from subtui.model.column import Column, Reason, Role
from subtui.model.progress import counted
from subtui.model.table import Table
from subtui.model.text import unused_name

if TYPE_CHECKING:
    from pandas import DataFrame

_WHOLE_NUMBER = re.compile("0|[1-9][0-9]{0,14}")  # that a float holds exactly
_PLAIN_NUMBER = r"^[-+−0-9.,'’eEdD\s\pZ]+$"  # with no unit and no limit
_BATCH_ROWS, _BATCH_CELLS = 500_000, 20_000_000  # that are written at a time, at most


@dataclass(frozen=True, eq=False)
class _Labels:
    """The store of a column of labels, at 2 bytes a row. `numbers` is indexed by status."""

    statuses: Array
    numbers: Array

    def __len__(self) -> int:
        return len(self.statuses)

    def __getitem__(self, rows: Any) -> Array:
        return self.numbers[self.statuses[rows]]

    @property
    def missing(self) -> int:
        return int(np.count_nonzero(self.statuses <= NOT_ASSESSED))

    @property
    def extent(self) -> tuple[float, float]:
        return float(np.fmin.reduce(self[:])), float(np.fmax.reduce(self[:]))


def numbered(name: str, statuses: Array) -> Column:
    """-1 for no cluster, and empty for a row that has no label."""
    return _numbered_by(name, statuses, range(int(statuses.max(initial=0)) + 1))


def _numbered_by(name: str, statuses: Array, numbers: Sequence[int]) -> Column:
    return Column(name, _Labels(statuses, np.array([*numbers, np.nan, np.nan, MIXED, NO_CLUSTER])))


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
        return _numbered_by(title, statuses, list(map(int, names)))
    lists: dict[int, list[str]] = {row: [] for row in mixed.tolist()}
    for name, cluster in zip(names, clustering.clusters if lists else (), strict=False):
        for row in cluster.rows[statuses[cluster.rows] == MIXED].tolist():
            lists[row].append(name)
    codes = (statuses.astype(np.int32) if lists else statuses).clip(-1)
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


def _typed(column: Column, cells: Arrow, span: slice) -> Arrow:
    """For a format with types. Text that only spelled numbers or booleans becomes those."""
    if not column.numeric or not is_text(cells) or column.cleaned:
        return cells
    if column.truth_words:
        return cleaned_cells(column.take(span)).cast(pa.bool_())
    values = with_codes(column, span)
    is_blank = Spelling().blanks(pc.utf8_trim_whitespace(as_text(cells)), usual=True)
    is_plain = matches(cells, _PLAIN_NUMBER) & ~np.isnan(values)
    is_kept = is_plain | is_blank | flags(pc.is_null(cells))
    return cleaned_cells(Column(column.name, values)) if is_kept.all() else cells


def _names(columns: Sequence[Column]) -> list[str]:
    names: dict[str, None] = {}
    for column in columns:
        names[unused_name(column.name, names, "{}_{}")] = None
    return list(names)


def _batches(columns: Sequence[Column], step: int) -> Iterator[tuple[slice, list[Arrow]]]:
    """Each span of rows, and its cells as they were read."""
    for number, cells in enumerate(original_batches(columns, step)):
        yield slice(number * step, number * step + len(cells[0])), cells


def _some(cells: list[Arrow], span: slice, rows: Array | None) -> list[Arrow]:
    if rows is None:
        return cells
    inside = from_numpy(rows[(span.start <= rows) & (rows < span.stop)] - span.start)
    return [each.take(inside) for each in cells]


def _common_types(columns: Sequence[Column], step: int) -> list[pa.DataType | None]:
    """For each column the type that fits all its batches; None if they cannot differ."""
    varying = [each for each in columns if each.numeric and not isinstance(each.store, _Labels)]
    found: dict[Column, set[pa.DataType]] = {column: set() for column in varying}
    for span, batch in _batches(varying, step) if varying and step < columns[0].size else ():
        for column, cells in zip(varying, batch, strict=True):
            found[column].add(_typed(column, cells, span).type)
    kinds = (found.get(column, set()) for column in columns)
    return [_widest(own) if len(own) > 1 else None for own in kinds]


def _widest(kinds: set[pa.DataType]) -> pa.DataType:
    return pa.float64() if kinds == {pa.int64(), pa.float64()} else pa.large_string()


def _typed_batches(columns: Sequence[Column], rows: Array | None, step: int) -> Iterator[pa.Table]:
    kinds, names = _common_types(columns, step), _names(columns)
    for span, batch in _batches(columns, step):
        arrays = []
        for column, cells, kind in zip(columns, batch, kinds, strict=True):
            cells = as_text(cells) if kind == pa.large_string() else _typed(column, cells, span)
            arrays.append(cells if kind is None else cells.cast(kind, safe=False))
        yield pa.Table.from_arrays(_some(arrays, span, rows), names)


def to_arrow(columns: Sequence[Column], rows: Array | None = None) -> pa.Table:
    return next(_typed_batches(columns, rows, columns[0].size))


def to_frame(table: Table, labels: Sequence[Column]) -> DataFrame:
    """The identifiers and these labels, under the index of the frame that the table came from."""
    from pandas import Int64Dtype

    named = [c for c in identifiers(table) if c.reason != Reason.INDEX or table.index is None]
    frame = to_arrow([*named, *labels]).to_pandas(types_mapper={pa.int64(): Int64Dtype()}.get)
    return frame if table.index is None else frame.set_axis(table.index)


def write_table(
    columns: Sequence[Column], suffix: str, file: IO[bytes], rows: Array | None = None
) -> int:
    """The cells as they were read, of all or of some ascending `rows`.

    Returns how many had to be guarded.
    """
    step = max(1, min(_BATCH_ROWS, _BATCH_CELLS // len(columns)))
    count = -(-columns[0].size // step)
    if suffix.lower() == ".parquet":
        _write_parquet(counted("writing", _typed_batches(columns, rows, step), count), file)
        return 0
    batches = (_some(cells, span, rows) for span, cells in _batches(columns, step))
    return write_delimited(_names(columns), counted("writing", batches, count), suffix, file)


def _write_parquet(batches: Iterator[pa.Table], file: IO[bytes]) -> None:
    from pyarrow import parquet

    first = next(batches)
    # Arrow would try a dictionary for each column, which costs more than the writing.
    recurring = [name for name in first.column_names if recurs(first[name])]
    with parquet.ParquetWriter(file, first.schema, use_dictionary=recurring) as writer:
        for batch in chain([first], batches):
            writer.write_table(batch)
