"""From Arrow columns, whichever format they came from, to the table's columns."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtui.files import numbers
from subtui.files.options import ReadOptions, check_size
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.table import NO_ROWS, Column, Reason, Role
from subtui.model.text import count
from subtui.parallel import Pool

_TOTAL = re.compile(
    r"((grand|sub) ?)?(totals?|sum|summe|gesamt|average|mean|median|std|sd|min|max|count):?", re.I
)
_SENTINELS = (-99999, -9999, -999.9, -999, -99.9, -99, -9, 999, 9999, 99999)


@dataclass
class Cells:
    """Named Arrow columns, and notes on how they were read.

    If `exact`, no row is left out: the caller will line results up with its own rows.
    If `keeps_words`, a column with a few words among numbers is text, and loses none of them.
    """

    names: list[str]
    arrays: list[Any]
    notes: list[str]
    decimal: str = "."
    nominal: dict[int, list[str]] = field(default_factory=dict)
    identifiers: frozenset[int] = frozenset()
    exact: bool = False
    keeps_words: bool = False


def to_columns(cells: Cells, options: ReadOptions) -> list[Column]:
    """Convert the columns, and empty `cells.arrays` on the way to save memory."""
    if not cells.arrays or not len(cells.arrays[0]):
        raise InputError("the file has a header but no rows")
    check_size(len(cells.arrays[0]), len(cells.arrays))
    footer = 0 if cells.exact else _footer(cells)

    def convert(_: None, j: int) -> Column:
        array, cells.arrays[j] = cells.arrays[j], None
        name, large = " ".join(cells.names[j].split()), len(array) > 500_000
        column = _convert(name, array[: len(array) - footer], cells, options)
        if j in cells.nominal or pa.types.is_dictionary(array.type):
            column = column.given(Role.LABEL, "declared as categories")
            column = replace(column, declared=cells.nominal.get(j, ()))
        if large and j % 8 == 7:
            pa.default_memory_pool().release_unused()
        return column.given(Role.ID, Reason.INDEX) if j in cells.identifiers else column

    with closing(Pool(pa.cpu_count() if len(cells.arrays[0]) > 100_000 else 1)) as pool:
        converted = pool.local(convert, None, range(len(cells.names)))
        columns = [each for each in converted if each.name or each.missing < len(each.values)]
    if not columns:
        raise InputError("the file is empty")
    return _named(columns if cells.exact else _without_end(columns, cells.notes), cells.notes)


def _footer(cells: Cells) -> int:
    """How many rows at the end are totals or footnotes, going by their words."""
    size, found = len(cells.arrays[0]), 0
    tails = [array[max(0, size - 8) :].to_pylist() for array in cells.arrays[:50]]
    for back in range(1, min(8, size - 1)):
        row = [str(tail[-back]).strip() for tail in tails if tail[-back] not in (None, "")]
        if not row:
            continue
        first = next(j for j, tail in enumerate(tails) if tail[-back] not in (None, ""))
        totals = _TOTAL.fullmatch(row[0]) and (
            pc.sum(pc.equal(cells.arrays[first], tails[first][-back])).as_py() == 1
        )
        footnote = len(row) == 1 < len(tails) - 1 and " " in row[0] and first == 0
        if not (totals or (footnote and not _is_ordinary(tails, back))):
            break
        found = back
        cells.notes.append(f"left out the last row {row[0][:30]!r}: totals or a footnote")
    return found


def _is_ordinary(tails: list[list[Any]], back: int) -> bool:
    """Whether a row that has only a first cell is a named row with no measurements."""
    text = str(tails[0][-back])
    others = [str(cell) for cell in tails[0][:-back] if cell]
    worded = any(" " in other for other in others)
    return worded and ":" not in text and len(text) <= 2 * max(map(len, others))


def _floats(array: Any) -> Array:
    """A writable copy, NaN where null. It reads the buffers, as `to_numpy` would load pandas."""
    array = array.cast(pa.float64(), safe=False)
    values, at = np.empty(len(array)), 0
    for chunk in array.chunks if isinstance(array, pa.ChunkedArray) else [array]:
        if size := len(chunk):
            valid, data = chunk.buffers()
            part = values[at : at + size]
            part[:] = np.frombuffer(data, np.float64, size, 8 * chunk.offset)
            if chunk.null_count:
                bits = np.unpackbits(np.frombuffer(valid, np.uint8), bitorder="little")
                part[bits[chunk.offset : chunk.offset + size] == 0] = np.nan
            at += size
    return values


def from_numpy(values: Array, empty: Array | None = None) -> Any:
    """An Arrow array of numbers. It is built from buffers, as `pa.array` would load pandas."""
    valid = None if empty is None else pa.py_buffer(np.packbits(~empty, bitorder="little"))
    data = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [valid, data])


def _convert(name: str, array: Any, cells: Cells, options: ReadOptions) -> Column:
    kind = array.type
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind) or pa.types.is_null(kind):
        return _numeric(name, _floats(array), options)
    if pa.types.is_integer(kind) and not (np.abs(values := _floats(array)) >= 2**53).any():
        return _numeric(name, values, options)
    try:
        text = pc.utf8_trim_whitespace(array.cast(pa.large_string()))
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return Column(name, np.full(len(array), -1), [], Role.IGNORED, f"of type {kind}")
    encoded = pc.dictionary_encode(text.combine_chunks())
    levels, codes = encoded.dictionary, np.nan_to_num(_floats(encoded.indices), nan=-1)
    codes = codes.astype(np.int32)
    blanks = "|".join(map(re.escape, (*numbers.EMPTY, *options.na)))
    blank = _matches(levels, f"(?i)^(?:{blanks})$")
    uses = np.bincount(codes[codes >= 0], minlength=len(levels)) * ~blank
    if column := _as_numbers(name, levels, codes, uses, cells, options):
        return column
    return _as_text(name, levels.to_pylist(), codes, uses)


def _matches(texts: Any, pattern: str) -> Array:
    return _floats(pc.match_substring_regex(texts, pattern)) == 1


def _as_numbers(
    name: str, levels: Any, codes: Array, uses: Array, cells: Cells, options: ReadOptions
) -> Column | None:
    """The column as numbers, if all but a few of its cells spell one."""
    if _matches(levels, "^[０-９．，＋－％]+$").any():
        levels = pa.array([each.translate(numbers.HALF_WIDTH) for each in levels.to_pylist()])
    bare = pc.utf8_trim_whitespace(pc.replace_substring_regex(levels, numbers.DECORATION, ""))
    decimal = options.decimal or numbers.decimal_mark(bare[:200].to_pylist(), cells.decimal)
    fitting = pc.match_substring_regex(bare, numbers.pattern(decimal))
    fits = _floats(fitting) == 1
    good, stray = uses[fits].sum(), uses[~fits].sum()
    if stray > (0 if cells.keeps_words else max(0.1 * good, min(2, good / 2))):
        return None
    padded, whole = (uses[_matches(bare, f"^{each}$")].sum() for each in (numbers.CODE, r"\d+"))
    if padded and whole > 0.95 * good:
        return None
    plain, grouping = bare.filter(fitting), numbers.GROUPING + ("." if decimal == "," else ",")
    for old, new in (f"[{grouping}]", ""), (",", "."), (r"^\((.*)\)$", r"-\1"), ("−", "-"):
        plain = pc.replace_substring_regex(plain, old, new)
    parsed = np.full(len(levels) + 1, np.nan)
    parsed[:-1][fits] = _floats(pc.replace_substring_regex(plain, "^(.*)-$", r"-\1"))
    parsed[:-1][uses == 0] = np.nan
    column = _numeric(name, parsed[codes], options)
    if stray:
        words = ", ".join(repr(levels[i].as_py()[:20]) for i in np.flatnonzero(uses * ~fits)[:3])
        note = f"{count(stray, 'cell')} of text read as empty: {words}"
        column = replace(column, notes=(note, *column.notes))
    return column


def _as_text(name: str, levels: list[str], codes: Array, uses: Array) -> Column:
    """Levels in sorted order. In a column of categories, `Male` and `MALE` are one."""
    fold = len(levels) <= 1000 and 2 * len(levels) <= len(codes)
    keys = list(map(_folded, levels)) if fold else levels
    spelling = {keys[i]: levels[i] for i in np.argsort(uses, kind="stable") if uses[i]}
    place = {key: i for i, key in enumerate(sorted(spelling))}
    recode = np.array([*(place.get(key, -1) for key in keys), -1], np.int32)
    merged = int(np.count_nonzero(uses)) - len(place)
    notes = (f"merged {count(merged, 'spelling')} of the same word",) if merged else ()
    return Column(name, recode[codes], [spelling[key] for key in place], Role.LABEL, notes=notes)


def _folded(word: str) -> str:
    """Case can carry meaning in short or oddly cased words: `Aa` and `AA`, `SBc` and `Sbc`."""
    word = " ".join(unicodedata.normalize("NFKC", word).split())
    word = word[:-1] if re.search(r"[^\W\d]{3}\.$", word) else word
    plain = word in (word.lower(), word.upper(), word.title(), word.capitalize())
    return word.casefold() if plain and len(word) > 2 else word


def _numeric(name: str, values: Array, options: ReadOptions) -> Column:
    notes = []
    for word in options.na:
        if re.fullmatch(r"[-+]?\d+(\.\d*)?", word):
            values[values == float(word)] = np.nan
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if np.isinf(low) or np.isinf(high):
        notes.append(f"{count(int(np.isinf(values).sum()), 'infinite cell')} read as empty")
        values[np.isinf(values)] = np.nan
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    for code in (value for value in (low, high) if value in _SENTINELS):
        rest = values[(values != code) & ~np.isnan(values)]
        if len(rest) and np.abs(rest - code).min() > max(np.ptp(rest), 1):
            notes.append(f"{code:g} looks like a code for empty; if so, say --na={code:g}")
    column = Column(name, values, notes=tuple(notes))
    _ = column.missing  # counted while the values are in the cache
    return column


def blank_rows(columns: Sequence[Column]) -> Array:
    """The rows with nothing in them."""
    if not all(column.missing for column in columns):
        return NO_ROWS
    rows = np.flatnonzero(columns[0].empty)
    for column in columns[1:]:
        rows = rows[column.take(rows).empty]
    if len(rows) == len(columns[0].values):
        raise InputError("the file has a header but no rows")
    return rows


def _without_end(columns: list[Column], notes: list[str]) -> list[Column]:
    """Drop the blank rows at the end, and a last row that is the sum of the others.

    A blank row before the end stays, so that the rows after it keep their numbers.
    """
    size = len(columns[0].values)
    filled = np.delete(np.arange(size), blank_rows(columns))
    last = filled[-1]
    numbers = [c.values for c in columns[:50] if c.numeric and abs(c.values[last]) > 0]
    sums = sum(bool(np.isclose(v[last], np.nansum(v[:last]), 1e-3, 0)) for v in numbers)
    if len(filled) > 4 and sums >= max(2, 0.6 * len(numbers)):
        last = filled[-2]
        notes.append("left out the last row: it is the sum of the others")
    return columns if last == size - 1 else [column.take(slice(last + 1)) for column in columns]


def _named(columns: list[Column], notes: list[str]) -> list[Column]:
    """Give every column a name of its own."""
    taken, seen, named = {column.name for column in columns}, set(), []
    for j, column in enumerate(columns):
        name = base = column.name or ("index" if j == 0 else f"column{j + 1}")
        copy = 1
        while name in seen or (name != column.name and name in taken):
            copy += 1
            name = f"{base}_{copy}"
        if column.name and name != column.name:
            notes.append(f"a second column {column.name!r} is called {name!r}")
        seen.add(name)
        named.append(column if name == column.name else replace(column, name=name))
    return named
