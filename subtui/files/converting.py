"""From one field, whichever format it came from, to a column of numbers or of text."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtui.disk import OnDisk
from subtui.files import numbers
from subtui.files.arrow import (
    MOST_LISTED,
    Arrow,
    as_text,
    coded,
    flags,
    floats,
    from_numpy,
    from_texts,
    is_text,
    listed_texts,
    matches,
)
from subtui.files.fields import EXACT_WHOLE, Field, Text
from subtui.files.large.shelved import Shelved
from subtui.files.originals import Cleaned, Kept, KeptText, Retyped, cleaned_cells
from subtui.files.sparse import Sparse
from subtui.model.arrays import Array
from subtui.model.column import Column, Role
from subtui.model.text import count

_STRAY_SHARE, _FEW_STRAYS = 0.1, 2  # of words that a column of numbers may have
_MOST_FOLDED = 1000  # values; a column with more holds names, in which case may count
_LARGEST = 1e300  # beyond it, sums overflow; the largest float is also a code for no value
_PROBED = 20  # cells, before a conversion that is slow to fail


@dataclass(frozen=True)
class Spelling:
    """How a table's text is to be read. If it `keeps_words`, one word makes a column text."""

    decimal: str = "."
    na: tuple[str, ...] = ()
    keeps_words: bool = False

    @property
    def parsed_as_empty(self) -> list[str]:
        """The spellings of an empty cell that Arrow's parser is told of."""
        return [*(form for word in numbers.EMPTY for form in (word, word.upper())), "NaN", *self.na]

    def blanks(self, levels: Arrow, usual: bool) -> Array:
        """Which of the texts stand for an empty cell; by the user's words, and the `usual` ones."""
        words = ("", *self.na, *(numbers.EMPTY if usual else ()))
        options = from_texts([word.lower() if usual else word for word in words])
        return flags(pc.is_in(pc.utf8_lower(levels) if usual else levels, options))


def to_column(field: Field, spelling: Spelling) -> Column:
    shelved = isinstance(field.array, Shelved)
    column = _from_shelf(field, spelling) if shelved else _converted(field, spelling)
    if column.numeric:
        column = _without_non_numbers(column, spelling)
    _ = column.missing  # counted while the values are in the processor's cache
    column = column.changed(original=field.original or column.original, declared=field.declared)
    return column.given(*field.role) if field.role else column


def _from_shelf(field: Field, spelling: Spelling) -> Column:
    """Plain numbers stay on disk. Any other column is read whole, to see what it is."""
    shelved: Shelved = field.array
    if survey := shelved.survey:
        is_inexact = pa.types.is_integer(shelved.type) and (
            max(-survey.low, survey.high) >= EXACT_WHOLE
        )
        if not is_inexact:
            plain = _converted(replace(field, array=shelved[:0]), spelling)
            return replace(plain, store=shelved.numbers(), original=plain.original and shelved)
    cells = shelved[:]
    if field.text is Text.UNTYPED and (values := _plain_floats(field, cells, spelling)) is not None:
        return Column(field.name, shelved.shelf.keep(values))
    column = _converted(replace(field, array=cells), spelling)
    store = shelved.shelf.keep(column.values) if column.numeric else column.store
    return replace(column, store=store, original=column.original and shelved)


def _plain_floats(field: Field, cells: Arrow, spelling: Spelling) -> Array | None:
    """What Arrow's parser makes of a column that it was to read as floats, if it can."""
    if not field.original:
        return None
    cells = pc.if_else(pc.is_in(cells, from_texts(spelling.parsed_as_empty)), None, cells)
    if spelling.decimal != ".":
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "?"), spelling.decimal, ".")
    with suppress(pa.ArrowInvalid):
        values = floats(pc.utf8_trim(cells, " \t"))
        return None if (np.abs(values) >= EXACT_WHOLE).any() else values
    return None


def _converted(field: Field, spelling: Spelling) -> Column:
    name, array = field.name, field.array
    if isinstance(array, Sparse):
        return Column(name, array)
    kind = array.type
    if pa.types.is_floating(kind) or pa.types.is_null(kind):
        return Column(name, values := floats(array), original=Retyped(values, _plain(kind)))
    if pa.types.is_boolean(kind):
        values = floats(array)
        return Column(name, values, original=Retyped(values, kind), truth_words=("false", "true"))
    if pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        values = floats(array if pa.types.is_integer(kind) else as_text(array))
        is_whole = pa.types.is_integer(kind) or kind.scale <= 0
        if not (is_whole and (np.abs(values) >= EXACT_WHOLE).any()):
            return Column(name, values, original=None if pa.types.is_integer(kind) else Kept(array))
    if field.text is not Text.TYPED and is_text(array):
        return _plain_integers(name, array) or _from_writing(field, spelling)
    if pa.types.is_nested(kind) or not _can_be_text(array):
        codes = np.full(len(array), -1, np.int32)
        return Column(name, codes, [], Role.IGNORED, f"of type {kind}", original=Kept(array))
    return _from_typed_text(field, spelling)


def _plain(kind: pa.DataType) -> pa.DataType:
    return pa.float64() if pa.types.is_null(kind) else kind


def _can_be_text(array: Arrow) -> bool:
    with suppress(pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return pa.types.is_dictionary(array.type) or array.cast(pa.large_string()) is not None
    return False


def _plain_integers(name: str, texts: Arrow) -> Column | None:
    """A quick way for text that is spelled just as its numbers would be."""
    with suppress(pa.ArrowInvalid):
        texts[:_PROBED].cast(pa.int64())
        integers = texts.cast(pa.int64())
        values = floats(integers)
        if integers.cast(texts.type).equals(texts) and not (np.abs(values) >= 1e15).any():
            return Column(name, values)
    return None


def _uses(codes: Array, blank: Array) -> Array:
    """How many cells have each level; none for a blank one."""
    return np.where(blank, 0, np.bincount(codes + 1, minlength=len(blank) + 1)[1:])


def _from_typed_text(field: Field, spelling: Spelling) -> Column:
    codes, levels = coded(as_text(field.array))
    uses = _uses(codes, spelling.blanks(levels, usual=False))
    column = _as_text(field.name, levels, codes, uses, folds=False)
    if field.declared or pa.types.is_dictionary(field.array.type):
        column = _numbered_classes(column)
    elif is_text(field.array) and _spell_numbers(levels[:_PROBED].to_pylist()):
        column = replace(column, notes=("stored as text; --columns reads it as numbers",))
    is_changed = not is_text(field.array) or not uses.all() or column.numeric
    return replace(column, original=Kept(field.array)) if is_changed else column


def _spell_numbers(texts: list[str]) -> bool:
    has_fractions = any("." in text for text in texts)
    return has_fractions and not any(map(numbers.is_word, texts))


def _numbered_classes(column: Column) -> Column:
    """Declared categories that are all plain numbers can be ordered and compared as such."""
    levels = column.levels or ()
    if not all(re.fullmatch(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", level) for level in levels):
        return column
    values = np.array([*map(float, levels), np.nan])
    if len(np.unique(values)) < len(values):
        return column
    return Column(column.name, values[column.values])


def spelled_numbers(column: Column) -> Column:
    """A column of text as numbers, if each of its cells spells one or is empty."""
    levels = pc.utf8_trim_whitespace(from_texts(column.levels or ()))
    values = parsed(pc.replace_substring_regex(levels, numbers.LIMIT, ""), ".")
    is_number = np.isfinite(values)
    if not is_number.any() or not (is_number | Spelling().blanks(levels, usual=True)).all():
        return column
    original = column.original or Kept(cleaned_cells(column))
    store = np.append(values, np.nan)[column.values]
    return replace(column, store=store, levels=None, original=original, notes=(), cleaned=column)


def _from_writing(field: Field, spelling: Spelling) -> Column:
    written = KeptText(*coded(field.array.cast(pa.large_string())))
    codes, levels = written.codes, pc.utf8_trim_whitespace(written.levels)
    if is_trimmed := not levels.equals(written.levels):
        merged, levels = coded(levels)
        codes = np.append(merged, np.int32(-1))[codes]
    uses = _uses(codes, spelling.blanks(levels, usual=True))
    column = _as_booleans(field.name, levels, codes, uses)
    if column := column or _as_numbers(field, levels, codes, uses, spelling):
        return replace(column, original=written)
    if field.text is Text.MIXED:
        uses = _uses(codes, spelling.blanks(levels, usual=False))
    column = _as_text(field.name, levels, codes, uses, field.text is Text.UNTYPED)
    is_changed = is_trimmed or len(column.levels or ()) < len(levels)
    return replace(column, original=written) if is_changed else column


def _as_booleans(name: str, levels: Arrow, codes: Array, uses: Array) -> Column | None:
    used = np.argsort(uses)[-np.count_nonzero(uses) :] if 0 < len(levels) <= _PROBED else ()
    words = {levels[i].as_py().lower(): levels[i].as_py() for i in used}
    if not words or words.keys() - {"false", "true"} or not uses.any():
        return None
    values = np.where(uses > 0, matches(levels, "(?i)^true$"), np.nan)
    truth_words = words.get("false", "false"), words.get("true", "true")
    return Column(name, np.append(values, np.nan)[codes], truth_words=truth_words)


def has_few_strays(good: int, stray: int) -> bool:
    """Whether a column with so many numbers and words is one of numbers."""
    return stray <= max(_STRAY_SHARE * good, min(_FEW_STRAYS, good / 2))


def _as_numbers(
    field: Field, levels: Arrow, codes: Array, uses: Array, spelling: Spelling
) -> Column | None:
    """The column as numbers, if all but a few of its cells spell one."""
    if matches(levels, "^[０-９．，＋－％＜＞]+$").any():
        levels = from_texts([each.translate(numbers.HALF_WIDTH) for each in levels.to_pylist()])
    bare = pc.utf8_trim_whitespace(pc.replace_substring_regex(levels, numbers.DECORATION, ""))
    is_limit = matches(bare, numbers.LIMIT)
    if is_limit.any():
        bare = pc.replace_substring_regex(bare, numbers.LIMIT, "")
    values = np.append(parsed(bare, spelling.decimal), np.nan)
    values[:-1][uses == 0] = np.nan
    values = values[codes]
    is_filled = np.append(uses > 0, False)[codes]
    if (typed := field.typed_numbers) is not None and spelling.decimal != ".":
        values[typed & is_filled] = parsed(bare, ".")[codes[typed & is_filled]]
    good = _uses(codes[~np.isnan(values)], uses == 0)
    strays = uses - good
    if strays.any() and (spelling.keeps_words or not has_few_strays(good.sum(), strays.sum())):
        return None
    limits, whole = good[is_limit].sum(), good[matches(bare, "^[0-9]+$")].sum()
    are_codes = good[matches(bare, f"^{numbers.PADDED}$")].any() and whole > 0.95 * good.sum()
    are_lists = whole == good.sum() and strays[matches(bare, f"^{numbers.LIST}$")].sum() > 1
    are_bands = limits and (limits == good.sum() or spelling.keeps_words)
    if are_codes or are_lists or are_bands:
        return None
    notes = []
    if strays.any():
        notes.append(
            f"{count(strays.sum(), 'cell')} of text read as empty: {_some(levels, strays)}"
        )
    if limits:
        notes.append(f"{count(limits, 'cell')} read as the limit: {_some(levels, good * is_limit)}")
    return Column(field.name, values, notes=tuple(notes))


def _some(levels: Arrow, uses: Array) -> str:
    return ", ".join(repr(levels[i].as_py()[:20]) for i in np.flatnonzero(uses)[:3])


def parsed(texts: Arrow, decimal: str) -> Array:
    """Float64, NaN for a text that is no number."""
    fitting = pc.match_substring_regex(texts, numbers.pattern(decimal))
    plain, grouping = texts.filter(fitting), numbers.GROUPING + ("." if decimal == "," else ",")
    for old, new in (
        (f"[{grouping}]", ""),
        (",", "."),
        ("[dD]", "e"),
        (r"^\((.*)\)$", r"-\1"),
        ("−", "-"),
        ("^(.*)-$", r"-\1"),
    ):
        plain = pc.replace_substring_regex(plain, old, new)
    values = np.full(len(texts), np.nan)
    values[flags(fitting)] = floats(plain)
    return values


def _as_text(name: str, texts: Arrow, codes: Array, uses: Array, folds: bool) -> Column:
    """Levels in sorted order. If it `folds`, `Male` and `MALE` are one category."""
    if len(texts) > MOST_LISTED:
        return _as_names(name, texts, codes, uses)
    levels = texts.to_pylist()
    are_categories = len(levels) <= _MOST_FOLDED and 2 * len(levels) <= len(codes)
    keys = list(map(_folded, levels)) if folds and are_categories else levels
    spelling = {keys[i]: levels[i] for i in np.argsort(uses, kind="stable") if uses[i]}
    place = {key: i for i, key in enumerate(sorted(spelling))}
    recode = np.array([*(place.get(key, -1) for key in keys), -1], np.int32)
    merged = int(np.count_nonzero(uses)) - len(place)
    notes = (f"merged {count(merged, 'spelling')} of the same word",) if merged else ()
    return Column(name, recode[codes], [spelling[key] for key in place], Role.LABEL, notes=notes)


def _as_names(name: str, texts: Arrow, codes: Array, uses: Array) -> Column:
    """As `_as_text`, for more texts than Python should hold."""
    order = floats(pc.sort_indices(texts)).astype(np.int32)
    order = order[uses[order] > 0]
    recode = np.full(len(texts) + 1, -1, np.int32)
    recode[order] = np.arange(len(order), dtype=np.int32)
    return Column(name, recode[codes], listed_texts(texts.take(from_numpy(order))), Role.LABEL)


def _folded(word: str) -> str:
    """Case can carry meaning in short or oddly cased words: `Aa` and `AA`, `SBc` and `Sbc`."""
    word = " ".join(unicodedata.normalize("NFKC", word).split())
    word = word[:-1] if re.search(r"[^\W\d]{3}\.$", word) else word
    plain = word in (word.lower(), word.upper(), word.title(), word.capitalize())
    return word.casefold() if plain and len(word) > 2 else word


def _without_non_numbers(column: Column, spelling: Spelling) -> Column:
    """Infinities and the numbers that --na names are empty."""
    for word in spelling.na:
        if re.fullmatch(r"[-+]?\d+(\.\d*)?", word):
            column = emptied(column, cells_with(column, float(word)))
    if any(abs(end) > _LARGEST for end in column.extent):
        is_infinite = np.abs(column.values) > _LARGEST
        cells = count(int(is_infinite.sum()), "cell")
        note = f"{cells} read as empty: infinite, or beyond {_LARGEST:g}"
        column = replace(emptied(column, is_infinite), notes=(*column.notes, note))
    return column


def cells_with(column: Column, number: float) -> Array:
    """Whether each cell is that number, be it in single precision."""
    values = column.values
    if float(number).is_integer() and abs(number) < 2**24:
        return values == number
    with np.errstate(over="ignore"):
        return (values == number) | (values == float(np.float32(number)))


def emptied(column: Column, cells: Array) -> Column:
    """With these cells empty for the analysis, but not for an export."""
    if not cells.any():
        return column
    store = column.store
    store = store.without(cells) if isinstance(store, OnDisk) else np.where(cells, np.nan, store[:])
    return replace(column, store=store, original=column.original or Cleaned(column))
