"""CSV and its relatives. Arrow parses; untidy lines are tidied for it first."""

import csv
import io
import re
from collections.abc import Iterable
from functools import partial
from itertools import islice, zip_longest
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtui.files import numbers
from subtui.files.arrow import Arrow, floats, is_text
from subtui.files.cells import NO_ROWS_IN_FILE
from subtui.files.converting import Spelling
from subtui.files.fields import EXACT_WHOLE, Cells, Field, Text
from subtui.files.large.shelved import is_large
from subtui.files.large.spill import Spill, temporary_file, writing_temporary
from subtui.files.layout import Layout, find_layout
from subtui.files.options import MAX_LINE, MAX_ROWS, ReadOptions, check_size
from subtui.files.originals import Unparsed
from subtui.files.parser import Parser
from subtui.files.records import ALIGNED, SEPARATORS, Record, find_separator, is_comment, records
from subtui.files.roles import is_named_like_identifier
from subtui.files.source import Source
from subtui.model.errors import InputError
from subtui.model.limits import MAX_CELLS
from subtui.model.progress import counted
from subtui.model.text import listed

HEAD_LINES = 200
_HEAD_BYTES, _LEAST_HEAD_LINES = 1 << 20, 12  # fewer lines do if they are very long
_VOTING_COLUMNS = 200  # on the decimal mark
_WIDE, _WIDE_SAMPLE = 500, 20  # past so many columns, so many rows show each one's type
_LONGER_AT_FIRST = 1.5  # times: by how much the first lines may be longer than the others
_PADDED = re.compile(rf"\s*{numbers.PADDED}\s*")


def head(source: Source, encoding: str) -> list[str]:
    lines: list[str] = []
    with source.text(encoding) as text:
        size = 0
        while len(lines) < HEAD_LINES and (size < _HEAD_BYTES or len(lines) < _LEAST_HEAD_LINES):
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
    if 2 * sum(cell.count("\n") for cell in found[-1][1]) > len(lines):
        with source.text(options.encoding) as text:  # an open quote would hide the layout
            for _ in records(text, sep, is_row=lambda _: False):
                pass
    layout = find_layout(found, options.header)
    columns = zip_longest(*(row[:_VOTING_COLUMNS] for row in layout.sample), fillvalue="")
    decimal = options.decimal or numbers.decimal_mark(columns, is_point_usual=sep == ",")
    name = next((name for name, each in SEPARATORS.items() if each == sep), sep)
    notes = [f"separator: {name}" + ("; decimal comma" if decimal == "," else ""), *layout.notes]
    spelling = Spelling(decimal or ".", options.na)
    rows = _rows_if_large(source, lines, layout, options)
    parse = partial(_spilled, rows=rows) if rows else _parsed
    parser = Parser(source, len(layout.names), sep, layout.skip, options.encoding)
    arrays = parse(parser, layout, spelling) if _looks_tidy(parser, lines, layout) else None
    if arrays is None or _needs_tidying(arrays, layout, sep):
        tidy = temporary_file(source.size or 0) if rows else io.BytesIO()
        with source.text(options.encoding) as text, writing_temporary():
            numbered = records(text, sep, with_empty=True, is_row=layout.likeness.has_no_words)
            _tidy((each for each in numbered if each[0] > layout.skip), layout, tidy, notes)
        parser = Parser(source.standing_in(tidy), len(layout.names), longest_line=MAX_LINE)
        if (arrays := parse(parser, layout, spelling)) is None:
            raise InputError(f"a cell is past the limit of {MAX_LINE >> 20} MiB for a line")
    texts = _text_columns(layout) if rows else {j for j, a in enumerate(arrays) if is_text(a)}
    fields = [
        Field(name, array, Text.UNTYPED, None if j in texts else Unparsed(parser, j))
        for j, (name, array) in enumerate(zip(layout.names, arrays, strict=True))
    ]
    return Cells(fields, notes, True, decimal, sep == ",", layout.under_header)


def _rows_if_large(source: Source, lines: list[str], layout: Layout, options: ReadOptions) -> int:
    """The number of lines of a file that is too large to hold; else 0.

    They are counted only if there may be that many, and before any memory goes into them.
    """
    width, size = len(layout.names), source.size
    if size is not None:
        at_most = int(_LONGER_AT_FIRST * size * len(lines) / sum(map(len, lines)))
        is_within_limits = at_most <= min(MAX_ROWS, MAX_CELLS / width)
        if is_within_limits and not is_large(at_most, width, options):
            return 0
    rows = -layout.skip
    with source.open() as stream:
        while block := stream.read(1 << 22):
            ends = np.count_nonzero(
                np.frombuffer(block, np.uint8) == ord("\n")
            )  # quicker than count
            rows += int(ends) or block.count(b"\r")
            check_size(rows, width, cells=None if options.transpose else 0)
    if is_large(rows, width, options):
        return rows
    check_size(rows, width)
    return 0


def _chosen(sep: str) -> str:
    names = {**SEPARATORS, "\\t": "\t", " ": "whitespace", "space": "whitespace"}
    sep = names.get(sep.lower(), sep)
    if (len(sep) != 1 or sep in '"\r\n\0') and sep not in ALIGNED:
        raise InputError(f"--sep takes one character, 'tab' or 'whitespace', not {sep!r}")
    return sep


def _looks_tidy(parser: Parser, lines: list[str], layout: Layout) -> bool:
    """Whether Arrow may read the file as it is, going by its first lines."""
    sep = parser.sep
    if len(sep) != 1 or not sep.isascii() or any(f'{sep} "' in line for line in lines):
        return False
    above = islice(lines, layout.skip)
    return all(map(str.strip, above)) and not any(map(is_comment, layout.sample))


def _needs_tidying(arrays: list[Arrow], layout: Layout, sep: str) -> bool:
    """Whether the header comes again among the rows, or a cell may have swallowed some."""
    texts = [array for array in arrays if is_text(array)]
    if len(texts) == len(arrays) and layout.header:
        last = {line[-1] for line in layout.header}
        if last & set(arrays[-1][:].unique().to_pylist()):
            return True
    for array in (each[:] for each in texts):
        broken = array.filter(pc.or_(*(pc.match_substring(array, end) for end in "\n\r")))
        if (floats(pc.count_substring(broken, sep)) >= len(arrays) - 1).any():
            return True
    return False


def _sample(layout: Layout) -> list[list[str]]:
    width = len(layout.names)
    sample = [row for row in layout.sample if len(row) == width]
    return sample[: _WIDE_SAMPLE if width > _WIDE else None]


def _text_columns(layout: Layout) -> set[int]:
    sample = _sample(layout)
    return {j for j, name in enumerate(layout.names) if _stays_text(j, name, sample)}


def _parsed(parser: Parser, layout: Layout, spelling: Spelling) -> list[Arrow] | None:
    """None if some line has another number of cells."""
    texts, sample = _text_columns(layout), _sample(layout)
    for numbers_hold in True, False:  # the first takes half the memory
        try:
            arrays = parser.columns(texts, numbers_hold, spelling.decimal, spelling.parsed_as_empty)
        except pa.ArrowInvalid:
            pa.default_memory_pool().release_unused()
            continue
        return _with_exact_texts(arrays, parser, sample)
    return None


def _spilled(parser: Parser, layout: Layout, spelling: Spelling, rows: int) -> list[Arrow] | None:
    """As `_parsed`, for a file of about so many rows that are to stay on disk."""
    keys = range(parser.width)
    for texts in _text_columns(layout), set(keys):
        spill = Spill(rows, [j in texts for j in keys])
        batches = parser.batches(texts, spelling.decimal, spelling.parsed_as_empty)
        try:
            for batch in counted("reading", batches, rows, _size_of):
                spill.append(batch)
        except pa.ArrowInvalid:
            continue
        return _with_exact_texts(list(map(spill.shelved, keys)), parser, _sample(layout))
    return None


def _size_of(batch: list[Arrow]) -> int:
    return len(batch[0])


def _with_exact_texts(arrays: list[Arrow], parser: Parser, sample: list[list[str]]) -> list[Arrow]:
    doubtful = [j for j, array in enumerate(arrays) if _may_be_misread(array, j, sample)]
    for j, text in zip(doubtful, parser.texts(doubtful), strict=True):
        arrays[j] = text
    return arrays


def _stays_text(j: int, name: str, sample: list[list[str]]) -> bool:
    """Words, padded digits, and what may be identifiers, whose spelling counts."""
    cells = [row[j] for row in sample]
    first = next((cell for cell in cells if not numbers.is_empty(cell)), "")
    may_name_rows = (j == 0 and "." not in first) or is_named_like_identifier(name)
    return not numbers.marks(first) or may_name_rows or any(map(_PADDED.fullmatch, cells))


def _may_be_misread(array: Arrow, j: int, sample: list[list[str]]) -> bool:
    """Whether Arrow took it for dates or the like, or it has more digits than a float holds."""
    if is_text(array) or pa.types.is_null(array.type):
        return False
    if not pa.types.is_floating(array.type) and not pa.types.is_integer(array.type):
        return True
    is_whole = bool(sample) and sample[0][j].strip().isdecimal()
    return is_whole and (pc.max(array[:]).as_py() or 0) >= EXACT_WHOLE


def _tidy(body: Iterable[Record], layout: Layout, tidy: IO[bytes], notes: list[str]) -> None:
    """Writes plain CSV: short lines padded; comments, repeated headers and footnotes dropped."""
    width = len(layout.names)
    writer = csv.writer(text := io.TextIOWrapper(tidy, "utf-8", newline="", write_through=True))
    short: list[str] = []
    held: list[Record] = []  # empty or ill-fitting lines, which are no rows if nothing follows
    skipped: list[str] = []
    rows = 0

    def write(line: int, cells: list[str]) -> None:
        if _is_filled(cells[width:]):
            raise InputError(
                f"line {line} has {len(cells)} cells where the others have {width}; "
                "quote cells that hold the separator, or say --sep"
            )
        if len(cells) < width and _is_filled(cells):
            short.append(str(line))
        writer.writerow(cells[:width] + [""] * (width - len(cells)))

    def is_ill_fitting(cells: list[str]) -> bool:
        if len(cells) == width or any(map(numbers.marks, cells)):
            return False
        return not layout.likeness.familiar(cells).get(0)

    for line, cells in body:
        if layout.is_no_row(cells):
            skipped.append(str(line))
        elif not _is_filled(cells) or is_ill_fitting(cells):
            held.append((line, cells))
        else:
            for record in (*held, (line, cells)):
                write(*record)
            rows += len(held) + 1
            held.clear()
    if not rows:
        raise InputError(NO_ROWS_IN_FILE)
    if skipped := skipped + [str(line) for line, cells in held if _is_filled(cells)]:
        notes.append(f"skipped comments, headers or footnotes on line(s) {listed(skipped, 5)}")
    if short:
        notes.append(f"filled up {len(short)} short line(s) with empty cells: {listed(short, 5)}")
    text.detach()


def _is_filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))
