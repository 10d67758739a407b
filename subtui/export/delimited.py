"""CSV that a spreadsheet shows and does not run."""

from collections.abc import Iterable, Sequence
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtui.files.arrow import Arrow, as_text, from_numpy, from_texts, matches, whole
from subtui.model.text import MAY_RUN, inert

_PROBED = 1000  # cells, to see whether a column's values recur
_NEGATIVE_NUMBER = r"^-[0-9.]+$"  # the commonest text with a sign, let through without Python


def write_delimited(
    names: list[str], batches: Iterable[Sequence[Arrow]], suffix: str, file: IO[bytes]
) -> int:
    """Each batch has some rows of every column. Returns how many cells were guarded."""
    separator = "\t" if suffix.lower() == ".tsv" else ","
    header, guarded = _fit_to_write(from_texts(names))
    file.write(separator.join(header.to_pylist()).encode() + b"\n")
    between, end, nothing = from_texts([separator, "\n", ""])
    for arrays in (batch for batch in batches if len(batch[0])):
        columns, changed = zip(*map(_fit_to_write, arrays), strict=True)
        guarded += sum(changed)
        lines = pc.binary_join_element_wise(*columns, between, null_handling="replace")
        lines = pc.binary_join_element_wise(lines, end, nothing)
        _, ends, data = lines.buffers()
        file.write(data[: np.frombuffer(ends, np.int64)[len(lines)]])
    return guarded


def recurs(cells: Arrow) -> bool:
    """Whether its first cells have few values."""
    if len(cells) < _PROBED or pa.types.is_nested(cells.type):
        return False
    return len(as_text(cells[:_PROBED]).unique()) < _PROBED / 10


def _fit_recurring(texts: Arrow) -> tuple[Arrow, int]:
    """Looks at each text once, and at the cells again only if one has to be guarded."""
    encoded = pc.dictionary_encode(texts)
    levels, guarded = _guarded_and_quoted(encoded.dictionary)
    return _guarded_and_quoted(texts) if guarded else (levels.take(encoded.indices), 0)


def _fit_to_write(array: Arrow) -> tuple[Arrow, int]:
    """Guarded, and in quotes where they are needed; and how many were guarded."""
    texts = whole(as_text(array))
    if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        return texts, 0
    if recurs(texts):
        return _fit_recurring(texts)
    return _guarded_and_quoted(texts)


def _guarded_and_quoted(texts: Arrow) -> tuple[Arrow, int]:
    guarded = 0
    if (may_run := matches(texts, MAY_RUN)).any():
        mask = from_numpy(may_run & ~matches(texts, _NEGATIVE_NUMBER))
        before = texts.filter(mask).to_pylist()
        after = list(map(inert, before))
        guarded = sum(old != new for old, new in zip(before, after, strict=True))
        texts = pc.replace_with_mask(texts, mask, from_texts(after))
    # A spreadsheet may part the lines at any of these, and would run what follows one.
    if (needs_quotes := matches(texts, r'[,;\t"\r\n]')).any():
        quote, nothing = from_texts(['"', ""])
        doubled = pc.replace_substring(texts, '"', '""')
        quoted = pc.binary_join_element_wise(quote, doubled, quote, nothing)
        texts = pc.if_else(from_numpy(needs_quotes), quoted, texts)
    return texts, guarded
