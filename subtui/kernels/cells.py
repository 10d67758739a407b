"""Dense cells of a grid, and which of them touch."""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from subtui.kernels.jit import kernel
from subtui.kernels.linking import root
from subtui.model.arrays import Array


class DenseCells(NamedTuple):
    """The rows in the dense cells of some subspaces.

    starts: intp, subspaces + 1; subspace i has the places from `starts[i]` to `starts[i + 1]`.
    rows: int32, `starts[-1]`.
    cells: int32, as long; each row's cell. A subspace's cells are numbered from 0.
    """

    starts: Array
    rows: Array
    cells: Array


class SplitCells(NamedTuple):
    """The rows that are kept, subspace after subspace. The first `sizes.sum()` places are filled.

    sizes: intp, subspaces; how many rows each keeps.
    rows: int32, one longer than the rows before the split.
    cells: int32, as long; each row's new cell.
    """

    sizes: Array
    rows: Array
    cells: Array


@kernel
def split(level: DenseCells, bins: Array, xi: int, least: int, result: SplitCells) -> None:
    """Split each subspace's dense cells along one more column, and keep those that stay dense.

    `bins` (int16, the table's rows) is each row's cell in the column, or `xi` for none.
    """
    starts, rows, cells = level
    sizes, new_rows, new_cells = result
    counts, at = np.empty((len(bins) // least + 1) * (xi + 1), np.int32), uintp(0)
    keys = np.empty(len(bins), np.uint32)
    for space in range(len(sizes)):
        own, parents = rows[starts[space] : starts[space + 1]], cells[starts[space] :]
        size, top = uintp(len(own)), 0
        for i in range(size):
            top = max(top, parents[i])
        for cell in range((top + 1) * (xi + 1)):
            counts[cell] = 0
        for i in range(size):
            keys[i] = parents[i] * (xi + 1) + bins[uintp(own[i])]
            counts[keys[i]] += 1
        dense, before = 0, at
        for parent in range(top + 1):
            for cell in range(parent * (xi + 1), parent * (xi + 1) + xi):
                kept = counts[cell] >= least
                counts[cell] = dense if kept else -1
                dense += kept
            counts[parent * (xi + 1) + xi] = -1
        for i in range(size if dense else uintp(0)):
            cell = counts[keys[i]]
            new_rows[at], new_cells[at] = own[i], cell
            at += uintp(cell >= 0)
        sizes[space] = at - before


@kernel
def connect(spaces: Array, level: DenseCells, bins: Array, labels: Array) -> None:
    """Number the sets of cells that share a face, and give each row its set's number.

    Cells are in lexical order, so one's neighbour along a column comes after the last one's.

    `spaces` is intp, subspaces × their columns; `bins` int16, the table's columns × rows; and
    `labels` int32, as long as `level.rows`.
    """
    starts, rows, cells = level
    sample, parent = np.empty(bins.shape[1], np.int32), np.empty(bins.shape[1], np.int32)
    number, found = np.empty(bins.shape[1], np.int32), 0
    for space in range(len(spaces)):
        places, count = range(uintp(starts[space]), uintp(starts[space + 1])), 0
        for i in places:
            count = max(count, cells[i] + 1)
        for cell in range(count):
            parent[cell] = -1
        unseen = count
        for i in places:  # any one row of a cell tells where it lies
            if parent[cells[i]] < 0:
                sample[cells[i]], parent[cells[i]] = rows[i], cells[i]
                unseen -= 1
                if not unseen:
                    break
        for step in spaces[space]:
            a, b = 0, 1
            while b < count:
                order = 0
                for j in spaces[space]:
                    if order == 0:
                        order = bins[j, sample[b]] - bins[j, sample[a]] - (j == step)
                if order == 0:
                    parent[root(parent, b)] = root(parent, a)
                a += order >= 0
                b += order <= 0
        for cell in range(count):
            if parent[cell] == cell:
                number[cell] = found
                found += 1
        for cell in range(count):
            number[cell] = number[root(parent, cell)]
        for i in places:
            labels[i] = number[np.uint32(cells[i])]
