"""A sheet of a workbook. It is laid out as a CSV file may be, but its cells have types."""

import zipfile
from contextlib import suppress
from itertools import islice
from typing import Any

from subtui.files.cells import NO_ROWS_IN_FILE
from subtui.files.delimited import HEAD_LINES
from subtui.files.fields import Cells, field_of_values, spelled
from subtui.files.layout import find_layout
from subtui.files.options import MAX_WORKBOOK, ReadOptions, check_size
from subtui.files.source import Source
from subtui.model.errors import InputError, unknown
from subtui.model.text import listed

type Row = list[Any]
_PROBED_ROWS, _LEAST_ROWS = 50, 3  # so many of a sheet's first rows have numbers if it is a table


def read_workbook(source: Source, options: ReadOptions) -> Cells:
    name, rows = _sheet_rows(source, options.sheet)
    filled = ((number, row) for number, row in enumerate(rows, 1) if row.count(None) < len(row))
    found = [(number, list(map(spelled, row))) for number, row in islice(filled, HEAD_LINES)]
    if not found:
        raise InputError("the file is empty")
    layout = find_layout(found, options.header)
    body, skipped = [], []
    for number, row in enumerate(rows[layout.skip :], layout.skip + 1):
        if float not in map(type, row) and layout.is_no_row(list(map(spelled, row))):
            skipped.append(str(number))
        else:
            body.append(row)
    if not body:
        raise InputError(NO_ROWS_IN_FILE)
    notes = [f"sheet {name!r}", *layout.notes]
    if skipped:
        notes.append(f"skipped comments or headers in row(s) {listed(skipped, 5)}")
    fields = list(map(field_of_values, layout.names, zip(*body, strict=True), strict=True))
    return Cells(fields, notes, is_sheet=True, under_header=layout.under_header)


def _sheet_rows(source: Source, wanted: str | None) -> tuple[str, list[Row]]:
    """From its first row, and its first column that has anything. None is an empty cell."""
    from python_calamine import CalamineError, CalamineWorkbook

    with source.seekable() as stream:
        if sum(each.file_size for each in zipfile.ZipFile(stream).infolist()) > MAX_WORKBOOK:
            raise InputError(
                f"it unpacks to more than {MAX_WORKBOOK >> 30} GiB, the limit for a workbook"
            )
        stream.seek(0)
        try:
            book = CalamineWorkbook.from_filelike(stream)
            name = _sheet_name(book, wanted)
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            check_size(sheet.height, sheet.width)
            top, left = sheet.start or (0, 0)
            rows = sheet.to_python(empty_as_none=True)
        except (CalamineError, ValueError, OverflowError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"it is not a sound workbook: {error}") from None
    rows = [*([None] * sheet.width for _ in range(top)), *rows]
    with suppress(CalamineError):  # not every kind of workbook tells of its merged cells
        for (first, column), (last, _) in sheet.merged_cell_ranges:
            if 0 <= column - left < sheet.width:
                for row in rows[first + 1 : last + 1]:
                    row[column - left] = rows[first][column - left]
    return name, rows


def _sheet_name(book: Any, wanted: str | None) -> str:
    """The one that was asked for, or the only visible one that holds numbers, or else a table."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    names = book.sheet_names
    if wanted is not None:
        fits = [n for i, n in enumerate(names, 1) if wanted.casefold() in (n.casefold(), str(i))]
        if not fits:
            raise unknown("sheet", wanted, names)
        return wanted if wanted in names else fits[0]

    shown = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
    if not (names := [s.name for s in book.sheets_metadata if (s.typ, s.visible) == shown]):
        raise InputError("it has no visible sheet of cells; say --sheet")
    if len(names) == 1:
        return names[0]
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    starts = [sheet.to_python(nrows=_PROBED_ROWS, empty_as_none=True) for sheet in sheets]
    for what, is_row in ("numbers", _has_number), ("text", _has_several_cells):
        tables = [
            name
            for name, rows in zip(names, starts, strict=True)
            if sum(map(is_row, rows)) >= _LEAST_ROWS
        ]
        if len(tables) > 1:
            raise InputError(f"it has several sheets of {what} ({listed(tables, 8)}); say --sheet")
        if tables:
            return tables[0]
    return names[0]


def _has_number(row: Row) -> bool:
    return any(isinstance(cell, float | int) for cell in row)


def _has_several_cells(row: Row) -> bool:
    return len(row) - row.count(None) > 1
