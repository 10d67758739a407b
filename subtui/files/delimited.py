"""CSV and its relatives, as Arrow tables. Arrow parses; untidy lines are tidied for it first."""

import csv
import io
import os
import re
from collections.abc import Iterable
from itertools import islice
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from subtui.files import numbers
from subtui.files.cells import Cells
from subtui.files.layout import (
    SEPARATORS,
    Layout,
    Record,
    find_layout,
    find_separator,
    is_comment,
    records,
)
from subtui.files.options import MAX_CELLS, MAX_LINE, MAX_ROWS, ReadOptions, check_size
from subtui.files.source import Source
from subtui.model.errors import InputError

HEAD_LINES = 200
_HEAD_BYTES = 1 << 20
_CODE = re.compile(rf"\s*{numbers.CODE}\s*")


def head(source: Source, encoding: str) -> list[str]:
    lines: list[str] = []
    with source.text(encoding) as text:
        size = 0
        while len(lines) < HEAD_LINES and (size < _HEAD_BYTES or len(lines) < 12):
            if not (line := text.readline(MAX_LINE)):
                break
            if len(line) == MAX_LINE:
                raise InputError(f"line {len(lines) + 1} is past the limit of {MAX_LINE >> 20} MiB")
            if "\0" in line:
                raise InputError("it holds zero bytes, so it is binary or needs --encoding utf-16")
            lines.append(line)
            size += len(line)
    return lines


def read_delimited(source: Source, lines: list[str], options: ReadOptions) -> Cells:
    sep = _chosen(options.sep) if options.sep else lines and find_separator(lines)
    if not sep or not (found := list(records(lines, sep))):
        raise InputError("the file is empty")
    layout = find_layout(found, options.header)
    cells = (cell for row in layout.sample for cell in row[:200])
    decimal = options.decimal or numbers.decimal_mark(cells, "." if sep == "," else None)
    name = next((name for name, each in SEPARATORS.items() if each == sep), sep)
    notes = [f"separator: {name}" + ("; decimal comma" if decimal == "," else ""), *layout.notes]
    _check_extent(source, lines, len(layout.names))
    table = None
    if len(sep) == 1 and not any(f'{sep} "' in line for line in lines):
        table = _read_tidy(source, layout, sep, decimal, options)
    if table is None:
        with source.text(options.encoding) as text:
            numbered = records(text, sep, with_empty=True)
            body = (record for record in numbered if record[0] > layout.skip)
            table = parse_records(body, layout, decimal, options, notes)
    return Cells(layout.names, table.columns, notes, decimal)


def _check_extent(source: Source, lines: list[str], width: int) -> None:
    """Count the lines of a file that may be past a limit, before any memory goes into it."""
    check_size(0, width)
    size = len(source.data) if source.data is not None else source.path.stat().st_size
    likely = size * (50 if source.packed else 1) / max(1, sum(map(len, lines)) / len(lines))
    if 2 * likely > min(MAX_ROWS, MAX_CELLS / width):
        rows = -HEAD_LINES
        with source.open() as stream:
            while block := stream.read(1 << 22):
                check_size(rows := rows + block.count(b"\n"), width)


def _chosen(sep: str) -> str:
    names = {**SEPARATORS, "\\t": "\t", " ": "whitespace", "space": "whitespace"}
    sep = names.get(sep.lower(), sep)
    if (len(sep) != 1 or sep in '"\r\n') and sep not in ("whitespace", "tabs", "spaces"):
        raise InputError(f"--sep takes one character, 'tab' or 'whitespace', not {sep!r}")
    return sep


def _read_tidy(
    source: Source, layout: Layout, sep: str, decimal: str, options: ReadOptions
) -> pa.Table | None:
    """The table, unless some line has another number of cells, or is a comment or a header."""
    if not sep.isascii() or any(is_comment(cells) for cells in layout.sample):
        return None
    with source.text(options.encoding) as text:
        if any(not line.strip() for line in islice(text, layout.skip)):
            return None
    for numbers_hold in True, False:
        try:
            direct = source.data is None and not source.packed
            with pa.OSFile(os.fsencode(source.path)) if direct else source.open() as stream:
                table = _parse(
                    stream,
                    layout,
                    sep,
                    decimal,
                    options,
                    layout.skip,
                    options.encoding,
                    numbers_hold,
                )
            break
        except pa.ArrowInvalid:
            pa.default_memory_pool().release_unused()
    else:
        return None
    only_text = all(pa.types.is_string(field.type) for field in table.schema)
    return (
        None if only_text and layout.names[-1] in table.columns[-1].unique().to_pylist() else table
    )


def _parse(
    stream: IO[bytes],
    layout: Layout,
    sep: str,
    decimal: str,
    options: ReadOptions,
    skip: int = 0,
    encoding: str = "utf-8",
    numbers_hold: bool = False,
) -> pa.Table:
    """If `numbers_hold`, a column that starts with numbers must go on so: half the memory."""
    width = len(layout.names)
    sample = [cells for cells in layout.sample if len(cells) == width]

    def stays_text(j: int) -> bool:
        cells = [row[j] for row in sample[: 20 if width > 500 else None]]
        first = next((cell for cell in cells if not numbers.is_empty(cell)), "")
        return not numbers.marks(first) or any(map(_CODE.fullmatch, cells))

    types = {str(j): pa.string() if stays_text(j) else pa.float64() for j in range(width)}
    empty = [form for word in numbers.EMPTY for form in (word, word.upper())]
    table = arrow_csv.read_csv(
        stream,
        arrow_csv.ReadOptions(
            column_names=list(map(str, range(width))),
            skip_rows=skip,
            encoding=encoding,
            block_size=max(1 << 21, width << 12),
        ),
        arrow_csv.ParseOptions(
            delimiter=sep, newlines_in_values=not numbers_hold or pa.string() in types.values()
        ),
        arrow_csv.ConvertOptions(
            column_types={
                j: kind for j, kind in types.items() if numbers_hold or kind == pa.string()
            },
            null_values=[*empty, "NaN", *options.na],
            true_values=[],
            false_values=[],
            decimal_point=decimal,
        ),
    )
    if any(pa.types.is_binary(field.type) for field in table.schema):
        raise pa.ArrowInvalid("not text")
    whole = (
        j for j in range(width) if numbers_hold and sample and sample[0][j].strip().isdecimal()
    )
    if any(
        types[str(j)] == pa.float64() and (pc.max(table[j]).as_py() or 0) >= 2**53 for j in whole
    ):
        raise pa.ArrowInvalid("too many digits for a number")
    return table


def parse_records(
    body: Iterable[Record], layout: Layout, decimal: str, options: ReadOptions, notes: list[str]
) -> pa.Table:
    """Pad short lines, drop comments, repeated headers and footnotes, and add notes to say so."""
    width, tidy = len(layout.names), io.BytesIO()
    writer = csv.writer(text := io.TextIOWrapper(tidy, "utf-8", newline="", write_through=True))
    short: list[int] = []
    held: list[Record] = []  # empty or ill-fitting lines, which are no rows if nothing follows
    rows = skipped = 0

    def write(line: int, cells: list[str]) -> None:
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"line {line} has {len(cells)} cells where the others have {width}; "
                "quote cells that hold the separator, or say --sep"
            )
        if len(cells) < width and is_filled(cells):
            short.append(line)
        writer.writerow(cells[:width] + [""] * (width - len(cells)))

    def is_filled(cells: list[str]) -> bool:
        return any(map(str.strip, cells))

    def has_numbers(cells: list[str]) -> bool:
        return any(map(numbers.marks, cells))

    for line, cells in body:
        if cells == layout.names or (
            is_comment(cells) and (len(cells) != width or not has_numbers(cells))
        ):
            skipped += 1
        elif not is_filled(cells) or (len(cells) != width and not has_numbers(cells)):
            held.append((line, cells))
        else:
            for record in (*held, (line, cells)):
                write(*record)
            rows += len(held) + 1
            held.clear()
            if rows % 1024 == 0:
                check_size(rows, width)
    if not rows:
        raise InputError("the file has a header but no rows")
    if skipped := skipped + sum(is_filled(cells) for _, cells in held):
        notes.append(f"skipped {skipped} line(s) of comments or footnotes")
    if short:
        listed = ", ".join(map(str, short[:5])) + (", …" if len(short) > 5 else "")
        notes.append(f"{len(short)} short line(s), filled up with empty cells: {listed}")
    text.detach().seek(0)
    return _parse(tidy, layout, ",", decimal, options)
