"""Open a table of any supported format."""

import csv
import lzma
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

from subtui.files.options import ReadOptions
from subtui.files.roles import apply_options, infer_roles, require_columns
from subtui.files.source import Source
from subtui.model.column import Column, Reason, Role
from subtui.model.errors import InputError
from subtui.model.expressions import with_derived
from subtui.model.table import Table
from subtui.model.text import count
from subtui.model.where import rows_where
from subtui.parallel import Pool

if TYPE_CHECKING:
    from subtui.files.fields import Cells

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


def read_columns(source: Source, options: ReadOptions) -> list[Column]:
    """Of a file of labels: before they have roles, and with every word and code kept."""
    from subtui.files.cells import to_columns
    from subtui.files.formats import read_cells

    return to_columns(read_cells(source, options, Pool(1)), options, keeps_words=True)


def read_plain(source: Source, options: ReadOptions, pool: Pool | None = None) -> Table:
    """Before `configure`. The `pool` makes the first pass over a table that stays on disk."""
    from subtui.files.formats import read_cells

    with reading(source.path, options.encoding):
        return _table(source.path.name, read_cells(source, options, pool or Pool(1)), options)


def read_table(source: Source, options: ReadOptions) -> Table:
    table = read_plain(source, options)
    with reading(source.path):
        return configure(table, options)


def plain_frame(frame: Any, options: ReadOptions) -> Table:
    """From a frame, an array or a mapping of columns; before `configure`."""
    from subtui.files.frames import cells_of

    table = _table("table", cells_of(frame), options)
    has_index = hasattr(frame, "iloc") and not options.transpose
    return replace(table, index=frame.index) if has_index else table


def _table(name: str, cells: Cells, options: ReadOptions) -> Table:
    from subtui.files import transposing
    from subtui.files.cells import blank_rows, to_columns
    from subtui.files.codes import without_codes
    from subtui.files.sparse import with_most_varied

    columns, notes = to_columns(cells, options), cells.notes
    if cells.is_turned:
        columns = transposing.with_chosen_rows(columns, options)
    elif options.transpose:
        columns = transposing.transposed(columns, cells.under_header, options, notes)
    columns = with_most_varied(columns, notes)
    if not options.keep_codes:
        columns = without_codes(columns)
    if len(blank := blank_rows(columns)):
        notes.append(f"{count(len(blank), 'empty row')}: numbered, but not analysed")
    table = infer_roles(Table(name, tuple(columns), tuple(notes), blank=blank, footer=cells.footer))
    if not options.transpose and (hint := transposing.suggestion(table)):
        table = replace(table, notes=(*table.notes, hint))
    return table


def with_sheets(table: Table, options: ReadOptions) -> Table:
    """With the annotations of --with."""
    from subtui.files.joining import joined

    identified = table.with_roles(_known(table, options.id), Role.ID, Reason.ID_OPTION)
    for path in map(Path, options.with_):
        sheet = read_plain(
            Source(path),
            ReadOptions(na=options.na, encoding=options.encoding, keep_codes=options.keep_codes),
        )
        with reading(path):
            identified = joined(identified, sheet.columns, path.name)
    added = identified.columns[len(table.columns) :]
    return replace(table, columns=(*table.columns, *added), notes=identified.notes)


def _known(table: Table, patterns: Sequence[str]) -> list[int]:
    """An option may also name a column that is yet to be joined or derived."""
    found = []
    for pattern in patterns:
        with suppress(InputError):
            found += table.match([pattern])
    return found


def configure(table: Table, options: ReadOptions) -> Table:
    """Apply the user's annotations, derived columns, roles and row filter."""
    from subtui.files.originals import with_written_identifiers

    table = reduce(with_derived, options.derive, with_sheets(table, options))
    table = with_written_identifiers(apply_options(table, options))
    require_columns(table)
    if options.where:
        table = table.within(rows_where(table, options.where))
        if not len(table.rows):
            raise InputError(f"no row passes the filter {options.where!r}")
    return table
