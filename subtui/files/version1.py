"""Whether a file is the one that subtui 0.1.0 saved work on, though it read the file otherwise.

That release knew a table by a fingerprint of its numbers. It kept codes such as 99, took `<0.05`
and `1D+3` for words and booleans for text, and guessed at typed text. It dropped empty rows, first
rows with many words, and last rows with names such as SD.
"""

import zlib
from collections.abc import Iterator

import numpy as np

from subtui.model.arrays import Array
from subtui.model.column import Column
from subtui.model.table import Table, cached_by_table, fingerprint_of

REREAD = "this was saved when the file was read less exactly; its marks are on the same records"
_MOST_LAST_ROWS = 9  # that it dropped: eight by their words, and one as a sum
_MOST_FIRST_ROWS = 60  # that are tried
_ONCE_WORDS = r"^\s*[<>≤≥]|[0-9.][dD][-+]?[0-9]"


@cached_by_table
def rows_as_first_read(table: Table, fingerprint: str) -> Array | None:
    """For each row that it had, the table's row or -1; None if that is not its fingerprint."""
    own = [each.cleaned or each for each in table.underived().columns if not each.is_joined]
    for columns, has_words in _readings(own):
        numbers = {
            each.name: _with_footer(each, table).comparable for each in columns if each.numeric
        }
        if not numbers:
            continue
        is_filled = ~np.logical_and.reduce([each.empty for each in columns])
        footer_rows = len(next(iter(numbers.values()))) - table.size
        rows = np.flatnonzero(np.append(is_filled, np.ones(footer_rows, bool)))
        leading = np.append(has_words[rows[rows < table.size]][:_MOST_FIRST_ROWS], False).argmin()
        for first in range(leading + 1):
            if size := _size_with(fingerprint, numbers, rows[first:], footer_rows):
                kept = rows[first : first + size]
                return np.where(kept < table.size, kept, -1)
    return None


def _with_footer(column: Column, table: Table) -> Column:
    rows = max(map(len, table.footer.values()), default=0)
    footer = table.footer.get(column.name, np.full(rows, np.nan))
    return Column(column.name, np.append(column.values, footer))


def _size_with(fingerprint: str, numbers: dict[str, Array], rows: Array, footer_rows: int) -> int:
    """How many of the first `rows` have the fingerprint; 0 if no number near all of them does."""
    least = max(1, len(rows) - footer_rows - _MOST_LAST_ROWS)
    sums = {name: zlib.crc32(values[rows[: least - 1]].data) for name, values in numbers.items()}
    for size, row in enumerate(rows[least - 1 :], least):
        for name, values in numbers.items():
            sums[name] = zlib.crc32(values[row : row + 1].data, sums[name])
        if fingerprint_of(size, sums) == fingerprint:
            return size
    return 0


def _readings(columns: list[Column]) -> Iterator[tuple[list[Column], Array]]:
    """The columns, and which rows had words among numbers. An array's booleans were numbers."""
    if not all(isinstance(column.store, np.ndarray) for column in columns):
        return
    pairs = list(map(_as_first_read, columns))
    read = [column for column, _ in pairs]
    has_words = np.logical_or.reduce([words for _, words in pairs])
    yield [each for each in read if not each.truth_words], has_words
    if any(each.truth_words for each in read):
        yield read, has_words


def _as_first_read(column: Column) -> tuple[Column, Array]:
    """And which of its cells were words among numbers."""
    import pyarrow.compute as pc

    from subtui.files import numbers
    from subtui.files.arrow import as_text, is_text, matches
    from subtui.files.codes import with_codes
    from subtui.files.converting import Spelling, has_few_strays, parsed
    from subtui.files.originals import Unparsed, original_cells

    no_words = np.zeros(column.size, bool)
    values = with_codes(column)
    is_parsed = column.original is None or isinstance(column.original, Unparsed)
    if column.numeric and (is_parsed or not is_text(original_cells([column])[0])):
        return Column(column.name, values, truth_words=column.truth_words), no_words
    if column.truth_words or column.levels == []:
        return column, no_words
    texts = pc.utf8_trim_whitespace(as_text(original_cells([column])[0]))
    is_filled = matches(texts, ".") & ~Spelling().blanks(texts, usual=True)
    if not column.numeric:
        bare = pc.replace_substring_regex(texts, numbers.DECORATION, "")
        values = max((parsed(bare, mark) for mark in ".,"), key=lambda v: np.isfinite(v).sum())
        is_whole = matches(bare, "^[0-9]+$").sum() > 0.95 * np.isfinite(values).sum()
        if is_whole and matches(bare, f"^{numbers.PADDED}$").any():
            return column, no_words
    values = np.where(matches(texts, _ONCE_WORDS), np.nan, values)
    is_word = is_filled & np.isnan(values)
    later = slice(np.append(is_word[:_MOST_FIRST_ROWS], False).argmin(), None)
    strays = matches(texts, _ONCE_WORDS) if column.numeric else is_word
    if (
        has_few_strays(np.isfinite(values[later]).sum(), int(strays[later].sum()))
        and np.isfinite(values).any()
    ):
        return Column(column.name, values), is_word
    return Column(column.name, np.where(is_filled, 0, -1), [""]), is_word & column.numeric
