"""A field whose cells are on disk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import pyarrow as pa

from subtui.disk import OnDisk, Place, Shelf, Survey
from subtui.files.arrow import Arrow
from subtui.files.options import ReadOptions
from subtui.model.arrays import Array

LARGE_CELLS = 100_000_000  # 800 MB; below that, memory is cheaper than reading several times
LARGE_ROWS = 100_000  # with fewer, the sample would be most of the table


def is_large(rows: int, columns: int, options: ReadOptions) -> bool:
    return rows > LARGE_ROWS and rows * columns > LARGE_CELLS and not options.transpose


class ArrowShelf(Shelf, Protocol):
    """One that has columns of any type."""

    def arrays(self, part: int, keys: Sequence[int]) -> Iterator[list[Arrow]]:
        """As `numbers`, but as they are stored."""

    def keep(self, values: Array) -> OnDisk | Array:
        """Numbers that were made of one of its columns: on disk too, if it can write."""


@dataclass(frozen=True, eq=False)
class Shelved:
    """Stands in for an Arrow array, which a slice of it is. Numbers have a `survey`."""

    shelf: ArrowShelf
    key: int
    type: pa.DataType
    size: int
    survey: Survey | None = None

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, span: slice) -> Arrow:
        start, stop, _ = span.indices(self.size)
        chunks, starts = [], self.shelf.starts
        for part in np.flatnonzero((starts[:-1] < stop) & (starts[1:] > start)).tolist():
            first = int(starts[part])
            for (batch,) in self.shelf.arrays(part, [self.key]):
                if first + len(batch) > start:
                    chunks.append(batch[max(start - first, 0) : stop - first])
                if (first := first + len(batch)) >= stop:
                    break
        return pa.chunked_array(chunks, self.type)

    def cells(self, span: slice = slice(None)) -> Arrow:
        """It is its own `Original`."""
        return self[span]

    def head(self, size: int) -> Shelved:
        return replace(self, size=size, survey=self.survey and self.numbers().head(size).survey)

    def numbers(self) -> OnDisk:
        assert self.survey
        return OnDisk(self.shelf, Place(self.key), self.size, self.survey)
