"""Matrices that are mostly zeros, kept so. Only the cells that are asked for are made dense."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from subtui.model.arrays import Array
from subtui.model.column import Column, Role
from subtui.model.limits import MAX_CELLS

_BLOCK_CELLS = 8_000_000  # that are reordered at a time: about 200 MB
_MOST_SEARCHED = 2000  # as many genes as single-cell tools keep
_LEAST_FILLED = 0.001  # the smallest group that discovery looks for
_SOUGHT_SHARE = 1 / 8  # of its filled cells; for more rows, making all dense is quicker


@dataclass(frozen=True, eq=False)
class Sparse:
    """A column of `size` numbers, which are 0 but for `data` in the ascending `rows`."""

    size: int
    rows: Array
    data: Array

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, wanted: Any) -> Array:
        if isinstance(wanted, slice):
            start, stop, step = wanted.indices(self.size)
            first, last = np.searchsorted(self.rows, np.array([start, stop], self.rows.dtype))
            dense = np.zeros(max(stop - start, 0))
            dense[self.rows[first:last] - start] = self.data[first:last]
            return dense[::step]
        if np.size(wanted) >= _SOUGHT_SHARE * len(self.rows):  # as any mask is
            return self[:][wanted]
        wanted = np.asarray(wanted)
        if wanted.size > 1 and (np.diff(wanted) == 1).all():
            return self[wanted[0] : wanted[-1] + 1]
        places = np.searchsorted(self.rows, wanted.astype(self.rows.dtype))
        places = np.minimum(places, len(self.rows) - 1)
        return np.where(self.rows[places] == wanted, self.data[places], 0).astype(float)[()]

    @property
    def missing(self) -> int:
        return int(np.count_nonzero(np.isnan(self.data)))

    @property
    def extent(self) -> tuple[float, float]:
        start = 0.0 if len(self.rows) < self.size else np.nan
        low, high = (
            way.reduce(self.data, initial=start, dtype=float) for way in (np.fmin, np.fmax)
        )
        return float(low), float(high)


def with_most_varied(columns: list[Column], notes: list[str]) -> list[Column]:
    """Of a matrix that would be past the limit if it were dense, only some columns are searched.

    Half are those with the most variance. The others have the most for their mean, as the marks
    of a small group do.
    """
    stores = {j: each.store for j, each in enumerate(columns) if isinstance(each.store, Sparse)}
    if len(stores) <= _MOST_SEARCHED or len(stores) * columns[0].size <= MAX_CELLS:
        return columns
    variance, dispersion = np.array(list(map(_variation, stores.values()))).T
    ranks = np.minimum(*(np.argsort(np.argsort(-each)) for each in (variance, dispersion)))
    left_out = set(
        np.array(list(stores))[np.argsort(ranks, kind="stable")[_MOST_SEARCHED:]].tolist()
    )
    notes.append(f"the {_MOST_SEARCHED:,} most varied columns are searched; --columns names others")
    return [
        each.given(Role.IGNORED, "varies less than the searched ones") if j in left_out else each
        for j, each in enumerate(columns)
    ]


def _variation(column: Sparse) -> tuple[float, float]:
    """Its variance; and that over its mean size, if enough cells are filled to tell."""
    data = np.nan_to_num(column.data.astype(float))
    variance = data @ data / column.size - (data.sum() / column.size) ** 2
    if np.count_nonzero(data) <= _LEAST_FILLED * column.size:
        return variance, 0.0
    return variance, variance / (np.abs(data).sum() / column.size)


def _columns(size: int, starts: Array, rows: Array, data: Array) -> list[Sparse]:
    spans = map(slice, starts[:-1].tolist(), starts[1:].tolist(), strict=True)
    return [Sparse(size, rows[span], data[span]) for span in spans]


def from_matrix(matrix: Any) -> list[Sparse]:
    """From any of SciPy's."""
    matrix = matrix.tocsc(copy=True)
    return from_columns(matrix.shape[0], matrix.indptr, matrix.indices, matrix.data)


def from_columns(size: int, starts: Array, rows: Array, data: Array) -> list[Sparse]:
    """From a matrix that is compressed by columns. It takes over the arrays."""
    from scipy.sparse import csc_array

    if starts[-1] < 2**31:  # or SciPy would widen the rows to match
        starts = starts.astype(np.int32)
    matrix = csc_array((data, rows, starts), (size, len(starts) - 1))
    matrix.check_format()
    matrix.sum_duplicates()
    return _columns(size, matrix.indptr, matrix.indices, matrix.data)


def from_rows(
    starts: Array, width: int, read: Callable[[slice], tuple[Array, Array]]
) -> list[Sparse]:
    """From a matrix that is compressed by rows, without ever holding it twice.

    `read` gives the columns and the values of a span of its filled cells.
    """
    from scipy.sparse import csr_array

    def blocks() -> Iterator[tuple[int, Any]]:
        cuts = np.searchsorted(starts, np.arange(0, starts[-1], _BLOCK_CELLS))
        cuts = np.unique([0, *cuts, len(starts) - 1])
        for first, last in zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True):
            columns, values = read(slice(starts[first], starts[last]))
            own_starts = starts[first : last + 1] - starts[first]
            block = csr_array((values, columns, own_starts), (last - first, width))
            block.check_format()
            block.sum_duplicates()
            yield first, block

    filled, is_single = np.zeros(width, np.int64), True
    for _, block in blocks():
        filled += np.bincount(block.indices, minlength=width)
        with np.errstate(over="ignore"):
            is_single &= np.array_equal(block.data.astype(np.float32), block.data, equal_nan=True)
    column_starts = np.append(0, np.cumsum(filled))
    rows = np.empty(column_starts[-1], np.int32)
    data = np.empty(column_starts[-1], np.float32 if is_single else np.float64)
    free = column_starts[:-1].copy()
    for first, block in blocks():
        block = block.tocsc()
        sizes = np.diff(block.indptr)
        places = np.repeat(free - block.indptr[:-1], sizes) + np.arange(block.nnz)
        rows[places], data[places] = block.indices + first, block.data
        free += sizes
    return _columns(len(starts) - 1, column_starts, rows, data)


def turned(columns: Sequence[Sparse]) -> list[Sparse]:
    """The matrix's rows, as columns."""
    starts = np.cumsum([0, *(len(column.rows) for column in columns)])
    rows = np.concatenate([column.rows for column in columns])
    data = np.concatenate([column.data for column in columns])
    return from_rows(starts, columns[0].size, lambda span: (rows[span], data[span]))
