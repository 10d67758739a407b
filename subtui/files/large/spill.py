"""Text is parsed once, into a temporary file that can be read by column."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import pairwise
from threading import Lock
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa

from subtui.disk import OnDisk, Place, Survey
from subtui.files.arrow import Arrow, from_numpy, is_text, shared_floats
from subtui.files.large.shelved import Shelved
from subtui.model.arrays import Array
from subtui.model.errors import InputError

_TEXT = pa.schema([("cells", pa.string())])
_ADVICE = "set TMPDIR to a folder with more room, or save the table as Parquet"


def temporary_file(size: int) -> IO[bytes]:
    """For about so many bytes. It has no name, so nobody else reads it and it outlasts no crash."""
    folder = tempfile.gettempdir()
    if size > (free := shutil.disk_usage(folder).free):
        sizes = f"{size / 1e9:,.1f} GB in {folder}, which has {free / 1e9:,.1f}"
        raise InputError(f"a text file this large takes {sizes}; {_ADVICE}")
    return tempfile.TemporaryFile()


@contextmanager
def writing_temporary() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.strerror and not error.filename:
            cause = f"{error.strerror.lower()} in {tempfile.gettempdir()}"
            raise InputError(f"{cause}; {_ADVICE}") from None
        raise


class _Piece(NamedTuple):
    """The bytes of one column in one part."""

    offset: int
    size: int


class Spill:
    """A shelf that is filled by `append`. Numbers are stored raw, and text in Arrow's format."""

    is_shared = False

    def __init__(self, rows: int, texts: Sequence[bool]) -> None:
        """`texts` says of each column whether it is text."""
        self._file = temporary_file(8 * rows * len(texts))
        weakref.finalize(self, self._file.close)
        self._texts, self._lock = list(texts), Lock()
        self._pieces: list[list[_Piece]] = [[] for _ in texts]
        self._surveys = [Survey()] * len(texts)
        self.starts: Array = np.zeros(1, np.int64)

    def append(self, arrays: Sequence[Arrow]) -> None:
        """A further part: an array for each column."""
        for key, array in enumerate(arrays):
            if is_text(array):
                data = pa.record_batch([array], _TEXT).serialize()
            else:
                data = shared_floats(array)
                self._surveys[key] = self._surveys[key].joined(Survey.of(data))
            self._pieces[key].append(self._write(data))
        self.starts = np.append(self.starts, self.starts[-1] + len(arrays[0]))

    def _write(self, data: Array | pa.Buffer) -> _Piece:
        with self._lock, writing_temporary():
            piece = _Piece(self._file.tell(), self._file.write(data))
            self._file.flush()
        return piece

    def _read(self, part: int, key: int) -> bytes:
        offset, size = self._pieces[key][part]
        return os.pread(self._file.fileno(), size, offset)

    def shelved(self, key: int) -> Shelved:
        size = int(self.starts[-1])
        if self._texts[key]:
            return Shelved(self, key, pa.string(), size)
        return Shelved(self, key, pa.float64(), size, self._surveys[key])

    def numbers(self, part: int, keys: Sequence[int]) -> Iterator[list[Array]]:
        yield [np.frombuffer(self._read(part, key)) for key in keys]

    def arrays(self, part: int, keys: Sequence[int]) -> Iterator[list[Arrow]]:
        yield [self._array(part, key) for key in keys]

    def _array(self, part: int, key: int) -> Arrow:
        data = self._read(part, key)
        if self._texts[key]:
            return pa.ipc.read_record_batch(pa.py_buffer(data), _TEXT)[0]
        return from_numpy(values := np.frombuffer(data), np.isnan(values))

    def keep(self, values: Array) -> OnDisk:
        lines = [values[start:stop] for start, stop in pairwise(self.starts)]
        pieces = list(map(self._write, lines))
        with self._lock:
            self._pieces.append(pieces)
            self._texts.append(False)
            key = len(self._pieces) - 1
        return OnDisk(self, Place(key), len(values), reduce(Survey.joined, map(Survey.of, lines)))
