"""CSV that a spreadsheet shows and does not run."""

from collections.abc import Sequence
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtui.files.arrow import Arrow, as_text, from_numpy, from_texts, matches, whole
from subtui.model.text import MAY_RUN, inert

_BATCH_CELLS = 4_000_000  # that are spelled out at a time
_NEGATIVE_NUMBER = r"^-[0-9.]+$"  # the commonest text with a sign, let through without Python


def write_delimited(names: list[str], arrays: Sequence[Arrow], suffix: str, file: IO[bytes]) -> int:
    """Returns how many cells were guarded."""
    separator = "\t" if suffix.lower() == ".tsv" else ","
    header, guarded = _fit_to_write(from_texts(names))
    file.write(separator.join(header.to_pylist()).encode() + b"\n")
    between, end, nothing = from_texts([separator, "\n", ""])
    step = max(1, _BATCH_CELLS // len(arrays))
    for start in range(0, len(arrays[0]), step):
        columns = []
        for array in arrays:
            cells, changed = _fit_to_write(array[start : start + step])
            columns.append(cells)
            guarded += changed
        lines = pc.binary_join_element_wise(*columns, between, null_handling="replace")
        lines = pc.binary_join_element_wise(lines, end, nothing)
        _, ends, data = lines.buffers()
        file.write(data[: np.frombuffer(ends, np.int64)[len(lines)]])
    return guarded


def _fit_to_write(array: Arrow) -> tuple[Arrow, int]:
    """Guarded, and in quotes where they are needed; and how many were guarded."""
    texts, guarded = whole(as_text(array)), 0
    if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        return texts, 0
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
