"""Tables that are not text: Parquet, xlsx and .npy files, and frames and arrays in memory."""

import csv
import io
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
import pyarrow as pa

from subtui.files.cells import Cells, from_numpy
from subtui.files.delimited import head, read_delimited
from subtui.files.options import MAX_UNPACKED, ReadOptions, check_size
from subtui.files.source import Source
from subtui.model.arrays import Array
from subtui.model.errors import InputError, unknown

Reader = Callable[[Source, ReadOptions], Cells]


def reader_for(source: Source) -> Reader | None:
    """By the first bytes, so that standard input works too."""
    with source.open() as stream:
        start = stream.read(6)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is an old or encrypted Excel file; save it as xlsx or CSV")
    if start.startswith(b"PAR1") and (source.suffix in (".parquet", ".pq") or start[4:5] < b" "):
        return _read_parquet
    return _read_npy if start == b"\x93NUMPY" else _read_xlsx if start[:4] == b"PK\3\4" else None


def _seekable(source: Source) -> IO[bytes]:
    if not source.packed:
        return source.open()
    with source.open() as stream:
        return io.BytesIO(stream.read())


def _read_parquet(source: Source, options: ReadOptions) -> Cells:
    from pyarrow import parquet

    try:
        with _seekable(source) as stream:
            file = parquet.ParquetFile(stream)
            check_size(file.metadata.num_rows, file.metadata.num_columns)
            return _of_arrow(file.read(), "Parquet")
    except pa.ArrowException as error:
        raise InputError(f"it is not a sound Parquet file: {error}") from None


def _read_npy(source: Source, options: ReadOptions) -> Cells:
    try:
        with _seekable(source) as stream:
            form = np.lib.format
            first = form.read_magic(stream) == (1, 0)
            shape = (form.read_array_header_1_0 if first else form.read_array_header_2_0)(stream)[0]
            check_size(*(*shape, 1, 1)[:2])
            if len(shape) > 2:
                raise ValueError(f"it has {len(shape)} dimensions")
            stream.seek(0)
            values = np.load(stream, allow_pickle=False)
    except (ValueError, SyntaxError, TokenError) as error:
        raise InputError(f"it is not a plain 2-D array: {error}") from None
    return _of_array(values)


def _read_xlsx(source: Source, options: ReadOptions) -> Cells:
    """A sheet goes the way of a CSV file, because it has the same titles, notes and totals."""
    from python_calamine import CalamineError, CalamineWorkbook

    with _seekable(source) as stream:
        if sum(each.file_size for each in zipfile.ZipFile(stream).infolist()) > MAX_UNPACKED // 8:
            raise InputError(
                f"it unpacks to more than {MAX_UNPACKED >> 33} GiB, the limit for a workbook"
            )
        stream.seek(0)
        try:
            book = CalamineWorkbook.from_filelike(stream)
            name = _sheet(book, options.sheet)
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            check_size(sheet.height, sheet.width)
            rows = sheet.to_python(skip_empty_area=options.header is None)
        except CalamineError as error:
            raise InputError(f"it is not a sound workbook: {error}") from None
    text = io.StringIO()
    csv.writer(text).writerows([_spelled(cell) for cell in row] for row in rows)
    plain = Source(Path(name), text.getvalue().encode(errors="replace"))
    cells = read_delimited(plain, head(plain, "utf-8"), replace(options, sep=",", encoding="utf-8"))
    cells.notes[0] = f"sheet {name!r}"
    return cells


def _spelled(cell: Any) -> Any:
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell


def _sheet(book: Any, wanted: str | None) -> str:
    """The one that was asked for, or the only one that holds a table of numbers."""
    names = book.sheet_names
    if wanted is not None:
        fits = [n for i, n in enumerate(names, 1) if wanted.casefold() in (n.casefold(), str(i))]
        if not fits:
            raise unknown("sheet", wanted, names)
        return wanted if wanted in names else fits[0]

    def has_numbers(name: str) -> bool:
        rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=50)
        return sum(any(isinstance(cell, float | int) for cell in row) for row in rows) >= 3

    filled = names if len(names) == 1 else list(filter(has_numbers, names)) or names[:1]
    if len(filled) > 1:
        raise InputError(f"it has several sheets of numbers ({', '.join(filled[:8])}); say --sheet")
    return filled[0]


def _of_arrow(table: Any, kind: str) -> Cells:
    names = ["" if name.startswith("__index_level_") else name for name in table.column_names]
    return Cells(
        names,
        table.columns,
        [kind],
        identifiers=frozenset(j for j, name in enumerate(names) if not name),
    )


def _of_array(values: Array) -> Cells:
    if values.dtype.names and values.ndim == 1:
        names, lines = list(values.dtype.names), [values[name] for name in values.dtype.names]
    elif values.ndim in (1, 2):
        lines = list(values.T if values.ndim == 2 else values[None])
        names = [f"column{j + 1}" for j in range(len(lines))]
    else:
        raise InputError(
            f"a table has 2 dimensions, and this {type(values).__name__} has {values.ndim}"
        )
    return Cells(names, list(map(arrow_column, lines)), ["array"], exact=True)


def arrow_column(line: Any) -> Any:
    """Values of mixed types become text, in which the numbers are found as they are in a file."""
    if isinstance(line, np.ndarray) and line.dtype.kind in "fiub":
        return pa.chunked_array([from_numpy(np.asarray(line, float))])
    try:
        return pa.chunked_array([pa.array(line, from_pandas=True)])
    except (pa.ArrowException, OverflowError):
        return pa.chunked_array([["" if cell is None else str(cell) for cell in line]])


def cells_of(frame: Any) -> Cells:
    if hasattr(frame, "iloc"):
        frame = frame.to_frame() if frame.ndim == 1 else frame
        named = [
            i
            for i, name in enumerate(frame.index.names)
            if name is not None or frame.index.dtype.kind == "O"
        ]
        lines = [frame.index.get_level_values(i) for i in named] + [
            line for _, line in frame.items()
        ]
        names = ["" if line.name is None else str(line.name) for line in lines]
        cells = Cells(
            names,
            list(map(arrow_column, lines)),
            ["frame"],
            identifiers=frozenset(range(len(named))),
        )
    elif hasattr(frame, "__arrow_c_stream__"):
        cells = _of_arrow(pa.table(frame), "frame")
    else:
        cells = _of_array(np.asarray(frame.toarray() if hasattr(frame, "toarray") else frame))
    return replace(cells, exact=True)
