"""Between Arrow's arrays and numpy's, through their buffers: Arrow's own ways would load pandas."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtui.model.arrays import Array

type Arrow = Any
"""An Arrow array, whole or in chunks."""
MOST_LISTED = 100_000  # texts that become Python's strings at once: some megabytes


def chunks_of(array: Arrow) -> list[Arrow]:
    return array.chunks if isinstance(array, pa.ChunkedArray) else [array]


def whole(array: Arrow) -> Arrow:
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def floats(array: Arrow) -> Array:
    """A writable float64 copy, NaN where null."""
    array = array.cast(pa.float64(), safe=False)
    # Arrow's pool hands back the pages of columns that were let go, which are cheaper than new.
    values, at = np.frombuffer(pa.allocate_buffer(8 * len(array)), np.float64), 0
    for chunk in chunks_of(array):
        if size := len(chunk):
            valid, data = chunk.buffers()
            part = values[at : at + size]
            part[:] = np.frombuffer(data, np.float64, size, 8 * chunk.offset)
            if chunk.null_count:
                bits = np.unpackbits(np.frombuffer(valid, np.uint8), bitorder="little")
                part[bits[chunk.offset : chunk.offset + size] == 0] = np.nan
            at += size
    return values


def shared_floats(array: pa.Array) -> Array:
    """As `floats`, but read-only where that saves the copy."""
    if array.type != pa.float64() or array.null_count or not len(array):
        return floats(array)
    return np.frombuffer(array.buffers()[1], np.float64, len(array), 8 * array.offset)


def flags(array: Arrow) -> Array:
    """Booleans, false where null."""
    return floats(array) == 1


def matches(texts: Arrow, pattern: str) -> Array:
    return flags(pc.match_substring_regex(texts, pattern))


def _validity(empty: Array | None) -> Any:
    return None if empty is None else pa.py_buffer(np.packbits(~empty, bitorder="little"))


def from_numpy(values: Array, empty: Array | None = None) -> Arrow:
    """Of numbers or booleans."""
    if values.dtype == bool:
        return from_numpy(values.view(np.uint8), empty).cast(pa.bool_())
    values = np.ascontiguousarray(values, values.dtype.newbyteorder("="))
    buffers = [_validity(empty), pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


class Texts(Sequence[str]):
    """Texts that stay in an Arrow array: Python's own take five times the memory."""

    def __init__(self, array: pa.Array) -> None:
        self.array = array.cast(pa.large_string())

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, index: Any) -> Any:
        found = self.array[index]
        return found.to_pylist() if isinstance(index, slice) else found.as_py()

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), MOST_LISTED):
            yield from self[start : start + MOST_LISTED]


def listed_texts(array: pa.Array) -> Sequence[str]:
    return Texts(array) if len(array) > MOST_LISTED else array.to_pylist()


def from_texts(texts: Sequence[str], empty: Array | None = None) -> Arrow:
    """What is not Unicode in them, such as half of a surrogate pair, becomes a question mark."""
    if isinstance(texts, Texts) and empty is None:
        return texts.array
    encoded = [text.encode(errors="replace") for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [_validity(empty), pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)


def is_text(array: Arrow) -> bool:
    return array.type in (pa.string(), pa.large_string(), pa.string_view())


def as_text(array: Arrow) -> Arrow:
    """Each cell spelled out; lists and the like as Python spells them."""
    if pa.types.is_dictionary(array.type):
        return pa.chunked_array(
            [as_text(chunk.dictionary).take(chunk.indices) for chunk in chunks_of(array)],
            pa.large_string(),
        )
    try:
        return array.cast(pa.large_string())
    except pa.ArrowNotImplementedError, pa.ArrowInvalid:
        return from_texts(list(map(str, array.to_pylist())), flags(pc.is_null(array)))


def coded(texts: Arrow) -> tuple[Array, Arrow]:
    """Int32 codes, -1 where null, and the distinct texts that they stand for."""
    encoded = pc.dictionary_encode(whole(texts))
    return np.nan_to_num(floats(encoded.indices), nan=-1).astype(np.int32), encoded.dictionary


def decoded(codes: Array, levels: Arrow) -> Arrow:
    return levels.take(from_numpy(codes, codes < 0))
