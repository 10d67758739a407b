"""Rows that have many others within a radius, and the connected sets of them."""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from subtui.kernels.jit import helper, kernel, summing_helper
from subtui.kernels.linking import root
from subtui.model.arrays import Array


class SortedTable(NamedTuple):
    """A table whose rows are sorted by the first column of every subspace.

    values: float64, columns × rows; NaN where empty.
    windows: intp, 2 × rows; the start and stop of a run of rows that holds a row's neighbours.
    """

    values: Array
    windows: Array


class Candidates(NamedTuple):
    """Subspaces of one size, and the rows that may be dense in each.

    spaces: intp, subspaces × their columns.
    starts: intp, subspaces + 1; subspace i has `rows[starts[i] : starts[i + 1]]`.
    rows: int32, `starts[-1]`; ascending within a subspace.
    possible: bool, the table's rows; False for a row that is known not to be dense.
    """

    spaces: Array
    starts: Array
    rows: Array
    possible: Array


class DensityRule(NamedTuple):
    """What makes a row dense, and a set large enough.

    eps: the radius of a neighbourhood.
    limit: the largest square whose root is within `eps`.
    power: a neighbour counts 1 if this is 0, else this power of Epanechnikov's kernel.
    dense: the least density of a row.
    least: the fewest rows of a set.
    """

    eps: float
    limit: float
    power: int
    dense: float
    least: int


class DenseSets(NamedTuple):
    """The rows that are kept, subspace after subspace. The first `sizes.sum()` places are filled.

    sizes: intp, subspaces; how many rows each keeps.
    rows: int32, as long as the candidates' rows.
    labels: int32, as long; each row's set, numbered through all the subspaces.
    densities: float64, as long.
    """

    sizes: Array
    rows: Array
    labels: Array
    densities: Array


@helper
def _squares(values: Array, columns: Array, row: int, low: int, size: int, squares: Array) -> None:
    for i in range(uintp(size)):
        squares[i] = 0.0
    for j in columns:
        line, own = values[j, low:], values[j, row]
        for i in range(uintp(size)):
            squares[i] += (line[i] - own) * (line[i] - own)


@summing_helper
def _density(squares: Array, size: int, limit: float, eps: float, power: int) -> float:
    if power == 0:
        count = 0
        for i in range(uintp(size)):
            count += squares[i] <= limit
        return float(count)
    total = 0.0
    for i in range(uintp(size)):
        height = 1 - squares[i] / (eps * eps) if squares[i] <= limit else 0.0
        total += height if power == 1 else height * height
    return total / eps


@kernel
def box_counts(line: Array, windows: Array, eps: float, counts: Array) -> None:
    """For each row, an upper bound on the rows of its window within `eps` in a column.

    `line` is float64, rows; `windows` intp, 2 × rows, as in `SortedTable`; and `counts` int32,
    rows.
    """
    low, high = np.inf, -np.inf
    for value in line:
        low = min(low, value) if value == value else low
        high = max(high, value) if value == value else high
    width = max(eps / 7.99, high / len(line) - low / len(line))
    reach, held = int(eps / width) + 1, np.zeros(len(line) + 20, np.int32)
    bins = np.full(len(line), len(held) - 1, np.int32)
    for row in range(len(line)):
        if line[row] == line[row]:
            bins[row] = 8 + min(len(line), int(line[row] / width - low / width))
    start = stop = 0
    for row in range(len(line)):
        for entering in range(stop, windows[1, row]):
            held[bins[entering]] += 1
        for leaving in range(start, windows[0, row]):
            held[bins[leaving]] -= 1
        start, stop, counts[row] = windows[0, row], windows[1, row], 0
        if line[row] == line[row]:
            for near in range(bins[row] - reach, bins[row] + reach + 1):
                counts[row] += held[near]


@kernel
def components(
    table: SortedTable, candidates: Candidates, rule: DensityRule, result: DenseSets
) -> None:
    """Fill `result` with each subspace's connected sets of dense rows, if large enough."""
    values, windows = table
    spaces, starts, rows, possible = candidates
    eps, limit, power, dense, least = rule
    sizes, new_rows, labels, densities = result
    size, at, found = values.shape[1], 0, 0
    squares, parent = np.empty(size), np.full(size, -1, np.int32)
    members, links = np.empty(size, np.int32), np.empty(size, np.int32)
    for space in range(len(spaces)):
        first = end = at
        for row in rows[starts[space] : starts[space + 1]]:
            if not possible[row]:
                continue
            low, width = windows[0, row], windows[1, row] - windows[0, row]
            _squares(values, spaces[space], row, low, width, squares)
            density = _density(squares, width, limit, eps, power)
            if density >= dense:
                new_rows[end], densities[end], members[row] = row, density, 0
                end += 1
                _link(parent, squares, links, row, low, limit)
        for i in range(first, end):
            labels[i] = root(parent, new_rows[i])
            members[labels[i]] += 1
        for i in range(first, end):
            row, parent[new_rows[i]] = new_rows[i], -1
            if labels[i] == row:  # a root is its set's first row
                links[row] = found if members[row] >= least else -1
                found += members[row] >= least
            if links[labels[i]] >= 0:
                new_rows[at], densities[at], labels[at] = row, densities[i], links[labels[i]]
                at += 1
        sizes[space] = at - first


@helper
def _link(parent: Array, squares: Array, links: Array, row: int, low: int, limit: float) -> None:
    """Join a row to the earlier dense rows in reach. Mostly they are one set already."""
    earlier, least, most = parent[low:], np.int32(row), np.int32(-1)
    for i in range(uintp(row - low)):
        near = (squares[i] <= limit) & (earlier[i] >= 0)
        least = min(least, earlier[i] if near else np.int32(row))
        most = max(most, earlier[i] if near else np.int32(-1))
    parent[row] = least
    if most > least:
        count = 0
        for i in range(row - low):
            links[count] = low + i
            count += (squares[i] <= limit) & (earlier[i] >= 0) & (earlier[i] != least)
        own = root(parent, least)
        for i in range(count):
            other = root(parent, links[i])
            parent[max(own, other)] = parent[links[i]] = own = min(own, other)
        parent[row] = parent[least] = own


@kernel
def with_borders(
    table: SortedTable, columns: Array, rows: Array, labels: Array, limit: float, given: Array
) -> None:
    """Give every row within reach of the labelled `rows` the label of the nearest.

    `columns` (intp) is the subspace, and `limit` the squared reach. `rows` and `labels` are int32
    and equally long. `given` is int32, the table's rows.
    """
    values, windows = table
    squares, nearest = np.empty(len(given)), np.full(len(given), np.inf)
    for at in range(len(rows)):
        low, width = windows[0, rows[at]], windows[1, rows[at]] - windows[0, rows[at]]
        _squares(values, columns, rows[at], low, width, squares)
        best, theirs = nearest[low:], given[low:]
        for i in range(uintp(width)):
            nearer = (squares[i] <= limit) & (squares[i] < best[i])
            best[i], theirs[i] = (squares[i], labels[at]) if nearer else (best[i], theirs[i])
