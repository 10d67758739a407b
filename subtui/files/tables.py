"""Open a table of any supported format."""

import csv
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, Any

from subtui.files.options import ReadOptions
from subtui.files.roles import apply_options, infer_roles, require_columns
from subtui.files.source import Source
from subtui.model.errors import InputError
from subtui.model.expressions import with_derived
from subtui.model.table import Column, Table
from subtui.model.text import count
from subtui.model.where import rows_where

if TYPE_CHECKING:
    from subtui.files.cells import Cells

_DAMAGE = EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, csv.Error


@contextmanager
def reading(name: object, encoding: str = "utf-8") -> Iterator[None]:
    """Turn whatever goes wrong with a file into one line that names it."""
    try:
        yield
    except UnicodeError:
        raise InputError(
            f"{name}: not {encoding} text; say --encoding, such as cp1252 or utf-16"
        ) from None
    except OSError as error:
        raise InputError(f"{name}: {(error.strerror or str(error)).lower()}") from None
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise
    except _DAMAGE as error:
        raise InputError(f"{name}: {error}") from None


def _cells(source: Source, options: ReadOptions) -> "Cells":
    from subtui.files.arff import is_arff, read_arff
    from subtui.files.binary import reader_for
    from subtui.files.delimited import head, read_delimited

    if reader := reader_for(source):
        return reader(source, options)
    lines = head(source, options.encoding)
    if (source.suffix == ".arff" and lines) or is_arff(lines):
        return read_arff(source, options)
    return read_delimited(source, lines, options)


def read_columns(
    source: Source, options: ReadOptions, keeps_words: bool = False
) -> tuple[list[Column], list[str]]:
    """The columns before they have roles, and notes on how they were read."""
    from subtui.files.cells import to_columns

    cells = replace(_cells(source, options), keeps_words=keeps_words)
    return to_columns(cells, options), cells.notes


def read_plain(source: Source, options: ReadOptions) -> Table:
    """Before `configure`."""
    with reading(source.path, options.encoding):
        columns, notes = read_columns(source, options)
        return _table(source.path.name, columns, notes)


def read_table(source: Source, options: ReadOptions) -> Table:
    table = read_plain(source, options)
    with reading(source.path):
        return configure(table, options)


def plain_frame(frame: Any, options: ReadOptions) -> Table:
    """From a pandas or Polars frame, an Arrow table or an array; before `configure`."""
    from subtui.files.binary import cells_of
    from subtui.files.cells import to_columns

    cells = cells_of(frame)
    table = _table("table", to_columns(cells, options), cells.notes)
    return replace(table, index=frame.index if hasattr(frame, "iloc") else None)


def _table(name: str, columns: list[Column], notes: list[str]) -> Table:
    from subtui.files.cells import blank_rows

    if len(blank := blank_rows(columns)):
        notes = [*notes, f"{count(len(blank), 'empty row')}: numbered, but not analysed"]
    return infer_roles(Table(name, tuple(columns), tuple(notes), blank=blank))


def configure(table: Table, options: ReadOptions) -> Table:
    """Apply the user's derived columns, roles and row filter."""
    table = apply_options(reduce(with_derived, options.derive, table), options)
    require_columns(table)
    if options.where:
        table = table.within(rows_where(table, options.where))
        if not len(table.rows):
            raise InputError(f"no row passes the filter {options.where!r}")
    return table
