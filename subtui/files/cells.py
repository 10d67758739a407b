"""From a reader's fields to the table's columns."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtui.files import numbers
from subtui.files.arrow import as_text, flags, from_numpy, is_text, matches
from subtui.files.converting import Spelling, to_column
from subtui.files.ending import TAIL_COLUMNS, TAIL_ROWS, rows_before_footer
from subtui.files.fields import Cells, Field, Text
from subtui.files.large.shelved import Shelved
from subtui.files.options import ReadOptions, check_size
from subtui.files.sparse import Sparse
from subtui.model.arrays import Array
from subtui.model.column import Column
from subtui.model.errors import InputError
from subtui.model.progress import counted
from subtui.model.table import NO_ROWS
from subtui.model.text import encodable
from subtui.parallel import Pool

NO_ROWS_IN_FILE = "the file has a header but no rows"
_THREADED_ROWS = 100_000  # below this, threads cost more than they save
_RELEASED_ROWS, _RELEASED_COLUMNS = 500_000, 8  # how often Arrow is asked to give memory back
_SHELVED_THREADS = 2  # each may hold a whole column of text
_VOTING_CELLS = 200  # of a column, on the decimal mark


def to_columns(cells: Cells, options: ReadOptions, keeps_words: bool = False) -> list[Column]:
    """Converts the fields, and empties them on the way to save memory.

    If it `keeps_words`, a column with a few words among numbers is text, and loses none of them.
    """
    if not cells.fields or not (size := len(cells.fields[0].array)):
        raise InputError(NO_ROWS_IN_FILE)
    dense = sum(not isinstance(field.array, Sparse | Shelved) for field in cells.fields)
    check_size(size, len(cells.fields), size * dense)
    decimal = options.decimal or cells.decimal or _decimal_mark(cells)
    spelling = Spelling(decimal, options.na, keeps_words)
    if cells.is_sheet:
        columns = _sheet_columns(cells, spelling)
    else:
        columns = _converted(cells.fields, spelling)
    if not (columns := [each for each in columns if each.name or each.missing < each.size]):
        raise InputError("the file is empty")
    return named(columns, cells.notes)


def _decimal_mark(cells: Cells) -> str:
    """For a table whose first lines showed none."""
    columns = []
    for field in cells.fields:
        if field.text is not Text.TYPED and is_text(field.array):
            has_mark = matches(texts := field.array[:], "[.,]")
            if field.typed_numbers is not None:
                has_mark &= ~field.typed_numbers
            rows = np.flatnonzero(has_mark)[:_VOTING_CELLS]
            columns.append(texts.take(from_numpy(rows)).to_pylist())
    return numbers.decimal_mark(columns, cells.is_point_usual) or "."


def _converted(fields: list[Field], spelling: Spelling) -> list[Column]:
    """Lets go of each field's numbers once they are copied."""
    size = len(fields[0].array)

    def convert(_: None, j: int) -> Column:
        field = fields[j]
        column = to_column(replace(field, name=_tidy(field.name)), spelling)
        if not isinstance(field.array, Sparse | Shelved) and pa.types.is_floating(field.array.type):
            fields[j] = replace(field, array=None)
        if size > _RELEASED_ROWS and j % _RELEASED_COLUMNS == _RELEASED_COLUMNS - 1:
            pa.default_memory_pool().release_unused()
        return column

    threads = pa.cpu_count() if size > _THREADED_ROWS else 1
    if any(isinstance(field.array, Shelved) for field in fields):
        threads = min(threads, _SHELVED_THREADS)
    with closing(Pool(threads)) as pool:
        columns = pool.local(convert, None, range(len(fields)))
        return list(counted("checking columns", columns, len(fields) * (size > _RELEASED_ROWS)))


def _tidy(name: str) -> str:
    return encodable(" ".join(name.split()))


def _sheet_columns(cells: Cells, spelling: Spelling) -> list[Column]:
    """Without the empty rows, totals and footnotes at the end."""
    if not (size := _rows_to_last_filled(cells.fields)):
        raise InputError(NO_ROWS_IN_FILE)
    fields, cells.fields = [_cut(field, size) for field in cells.fields], []
    ends = (as_text(field.array[-TAIL_ROWS:]).to_pylist() for field in fields[:TAIL_COLUMNS])
    tail = [[(cell or "").strip() for cell in line] for line in zip(*ends, strict=True)]
    columns = _converted(fields, spelling)
    if (end := rows_before_footer(columns, tail, cells.notes)) == size:
        return columns
    cells.footer.update({each.name: each.store[end:] for each in columns if each.numeric})
    return [
        replace(column, store=column.values[:end])
        if field.array is None
        else to_column(replace(_cut(field, end), name=column.name), spelling)
        for field, column in zip(fields, columns, strict=True)
    ]


def _cut(field: Field, size: int) -> Field:
    if size == len(field.array):
        return field
    typed = None if field.typed_numbers is None else field.typed_numbers[:size]
    array = field.array.head(size) if isinstance(field.array, Shelved) else field.array[:size]
    return replace(field, array=array, typed_numbers=typed)


def _rows_to_last_filled(fields: Sequence[Field]) -> int:
    size, end = len(fields[0].array), 0
    for field in fields:
        for start in size - 1, end:  # the last row is nearly always filled
            rest = field.array[start:]
            is_filled = flags(pc.is_valid(rest))
            if is_text(rest):
                is_filled &= ~Spelling().blanks(pc.utf8_trim_whitespace(as_text(rest)), usual=True)
            if is_filled.any():
                end = start + int(np.flatnonzero(is_filled)[-1]) + 1
            if end == size:
                return end
    return end


def blank_rows(columns: Sequence[Column]) -> Array:
    """The rows with nothing in them."""
    if not all(column.missing for column in columns):
        return NO_ROWS
    rows = np.flatnonzero(columns[0].empty)
    for column in columns[1:]:
        rows = rows[column.take(rows).empty] if len(rows) else rows
    if len(rows) == columns[0].size:
        raise InputError(NO_ROWS_IN_FILE)
    return rows


def named(columns: Sequence[Column], notes: list[str]) -> list[Column]:
    """Gives every column a name of its own."""
    taken, seen = {column.name for column in columns}, set()
    copies: dict[str, int] = {}
    renamed, repeats = [], []
    for j, column in enumerate(columns):
        name = base = column.name or ("index" if j == 0 else f"column{j + 1}")
        while name in seen or (name != column.name and name in taken):
            copies[base] = copies.get(base, 1) + 1
            name = f"{base}_{copies[base]}"
        if column.name and name != column.name:
            repeats.append(f"a second column {column.name!r} is called {name!r}")
        seen.add(name)
        renamed.append(column if name == column.name else column.changed(name=name))
    if repeats:
        notes.append(repeats[0] + (f", and so on for {len(repeats) - 1:,}" if repeats[1:] else ""))
    return renamed
