"""Tables that have their samples in columns, as nearly all omics tables do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from subtui.files import sparse
from subtui.files.arrow import Arrow, as_text, from_numpy, from_texts, whole
from subtui.files.cells import named
from subtui.files.converting import Spelling, to_column
from subtui.files.fields import Field, Text
from subtui.files.options import ReadOptions, check_size
from subtui.files.originals import Unparsed, as_written, original_cells
from subtui.files.roles import is_named_like_identifier
from subtui.model.arrays import Array
from subtui.model.column import Column, Reason, Role, Store
from subtui.model.errors import InputError
from subtui.model.table import NO_ROWS, Table
from subtui.model.text import listed

SAMPLES = "sample"
"""The column that has the names of the file's columns."""
_NONE_LEFT = "--transpose needs columns of numbers, and none is left"
# What looks like genes by samples:
_LEAST_ROWS, _LEAST_COLUMNS = 1000, 3
_ROWS_A_COLUMN = 10
_ALIKE = 3  # times, between the smallest and the largest of the columns' typical values
_LOOKED_AT = 5000  # rows


@dataclass(frozen=True, eq=False)
class _Turned:
    """Gives a row of the file's `samples` as the text of a column."""

    samples: Sequence[Column]

    def texts(self, positions: Sequence[int]) -> list[Arrow]:
        cells = pa.concat_arrays([whole(as_text(each)) for each in original_cells(self.samples)])
        starts = np.arange(len(self.samples)) * self.samples[0].size
        return [cells.take(from_numpy(starts + row)) for row in positions]

    def text_batches(self, positions: Sequence[int], step: int) -> Iterator[list[Arrow]]:
        texts = self.texts(positions)
        for start in range(0, len(self.samples), step):
            yield [each[start : start + step] for each in texts]


def transposed(
    columns: Sequence[Column],
    under_header: Sequence[Sequence[str]],
    options: ReadOptions,
    notes: list[str],
) -> list[Column]:
    """The file's columns of numbers become rows. Its first other column names the new columns."""
    table = Table("", tuple(columns))
    left_out = set(table.match(options.file_exclude))
    chosen = set(table.match(options.file_columns))
    kept = [j for j in range(len(columns)) if j not in left_out]
    naming = _naming(columns, kept, chosen)
    if chosen:
        kept = [j for j in kept if j in chosen]
    samples = [columns[j] for j in kept if j not in naming]
    if not samples:
        raise InputError(_NONE_LEFT)
    check_size(len(samples), samples[0].size, cells=0)
    filled = [j for j in naming if columns[j].missing < columns[j].size]
    titles = (
        as_written(columns[min(filled, key=lambda j: (j not in chosen, j))]) if filled else None
    )
    notes.append(f"transposed: {len(samples):,} of its columns are now the rows")
    if unused := [columns[j].name for j in naming if not titles or columns[j].name != titles.name]:
        notes.append(f"not samples, so left out: {listed(unused, 5)}")
    notes += [f"{column.name}: {note}" for column in samples for note in column.notes][:3]
    names = [column.name for column in samples]
    turned = [Column(SAMPLES, np.arange(len(names), dtype=np.int32), names, Role.ID, Reason.INDEX)]
    parser = _Turned(samples) if any(column.original for column in samples) else None
    for row, store in enumerate(_rows_of(samples)):
        name = " ".join(titles.cell(row).split()) if titles else f"row{row + 1}"
        turned.append(Column(name, store, original=Unparsed(parser, row) if parser else None))
    if len(columns) == len(under_header[0] if under_header else ()):
        places = [j for j in kept if j not in naming]
        turned += [_annotation(line, places) for line in under_header if len(line) == len(columns)]
    return named([each for each in turned if each.name or each.missing < each.size], notes)


def with_chosen_rows(columns: list[Column], options: ReadOptions) -> list[Column]:
    """Of a table that its reader has transposed, and whose first column has the file's names."""
    if not options.file_columns and not options.file_exclude:
        return columns
    names = (Column(columns[0].cell(row), NO_ROWS) for row in range(columns[0].size))
    table = Table("", tuple(names))
    chosen = table.match(options.file_columns) or range(len(table.columns))
    if not len(rows := np.setdiff1d(chosen, table.match(options.file_exclude)).astype(int)):
        raise InputError(_NONE_LEFT)
    return [column.take(rows) for column in columns]


def _naming(columns: Sequence[Column], kept: list[int], chosen: set[int]) -> list[int]:
    """The columns that are no samples: text, and numbers that stand for genes or the like."""
    numeric = [j for j in kept if columns[j].numeric and columns[j].role is not Role.ID]
    named_ids = {j for j in numeric if is_named_like_identifier(columns[j].name)}
    if 2 * len(named_ids) > len(numeric):  # the samples themselves are called so
        named_ids &= {0}
    samples: set[int] = set()
    for j in numeric:
        values = columns[j].store[:_LOOKED_AT]
        is_identifier = j in named_ids and not (values % 1 > 0).any()
        is_ordered = j == 0 and len(values) > 10 and (np.diff(values) > 0).all()
        is_empty_description = not samples and columns[j].missing == columns[j].size
        if j in chosen or not (is_identifier or is_ordered or is_empty_description):
            samples.add(j)
    return [j for j in kept if j not in samples]


def _rows_of(samples: Sequence[Column]) -> Sequence[Array | Store]:
    stores = [column.store for column in samples if isinstance(column.store, sparse.Sparse)]
    if len(stores) == len(samples):
        return sparse.turned(stores)
    check_size(len(samples), samples[0].size)
    return list(np.column_stack([column.values for column in samples]))


def _annotation(line: Sequence[str], places: list[int]) -> Column:
    """A line of words under the header says something of each sample, such as its group."""
    field = Field(line[0].strip(), from_texts([line[j] for j in places]), Text.UNTYPED)
    return to_column(field, Spelling(keeps_words=True)).given(Role.LABEL, "under the header")


def suggestion(table: Table) -> str | None:
    """A note for a table of many named rows and few columns, all of one kind."""
    features, size = table.features, table.size
    is_tall = size >= max(_LEAST_ROWS, _ROWS_A_COLUMN * len(features))
    is_named = any(not table.columns[j].numeric for j in table.having(Role.ID))
    if not is_tall or not is_named or len(features) < _LEAST_COLUMNS:
        return None
    typical = []
    for j in features:
        values = table.columns[j].store[:_LOOKED_AT]
        values = np.abs(values[~np.isnan(values)])
        typical.append(np.quantile(values, 0.9) if len(values) else 0)
    low, high = np.quantile(typical, [0.1, 0.9] if len(features) > 10 else [0, 1])
    if not high <= _ALIKE * low:
        return None
    return f"if its {len(features)} like columns are the samples to be grouped, say --transpose"
