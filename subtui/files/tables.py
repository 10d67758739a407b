"""Open a table of any supported format."""

import csv
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from subtui.files.options import ReadOptions
from subtui.files.roles import apply_options, infer_roles, require_features
from subtui.files.source import Source
from subtui.model.errors import InputError
from subtui.model.table import Table
from subtui.model.where import rows_where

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
    except (InputError, *_DAMAGE) as error:
        raise InputError(f"{name}: {error}") from None


def read_table(source: Source, options: ReadOptions) -> Table:
    from subtui.files.arff import is_arff, read_arff
    from subtui.files.cells import to_columns
    from subtui.files.delimited import head, read_delimited

    with reading(source.path, options.encoding):
        lines = head(source, options.encoding)
        if (source.suffix == ".arff" and lines) or is_arff(lines):
            cells = read_arff(source, options)
        else:
            cells = read_delimited(source, lines, options)
        columns = infer_roles(to_columns(cells, options))
        return configure(Table(source.path.name, columns, tuple(cells.notes)), options)


def configure(table: Table, options: ReadOptions) -> Table:
    """Apply the user's roles and row filter."""
    table = apply_options(table, options)
    require_features(table)
    if options.where:
        table = table.within(rows_where(table, options.where))
        if not len(table.rows):
            raise InputError(f"no row passes the filter {options.where!r}")
    return table
