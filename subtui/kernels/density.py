"""Rows that have many others within a radius, and the connected sets of them."""

from typing import NamedTuple

import numpy as np

from subtui.kernels.boxtree import build, gather
from subtui.kernels.crowding import DENSE, SPARSE, DensityRule, grades
from subtui.kernels.jit import helper, kernel
from subtui.kernels.reach import connected_sets, nearest
from subtui.model.arrays import Array

SET, GRADE = range(2)


class Members(NamedTuple):
    """The rows of the sets of some subspaces: dense ones, and `SPARSE` ones within their reach.

    starts: intp, subspaces + 1; subspace i has the places from `starts[i]` to `starts[i + 1]`.
    rows: int32, at least `starts[-1]`; ascending within a subspace.
    tags: int32, as long × 2; each row's `SET`, numbered through all subspaces, and its `GRADE`.
    """

    starts: Array
    rows: Array
    tags: Array


class SetRule(NamedTuple):
    """What makes a set.

    least: its fewest dense rows.
    nearest: whether a sparse row must be in the set of the nearest dense one, or any in reach.
    """

    least: int
    nearest: bool


@kernel
def box_counts(line: Array, windows: Array, eps: float, counts: Array) -> None:
    """For each row, an upper bound on the rows of its window within `eps` in a column.

    `line` is float64, rows; `windows` intp, 2 × rows, the start and stop of a run of rows, both
    ascending; and `counts` int32, rows.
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
    values: Array,
    spaces: Array,
    parents: Members,
    possible: Array,
    rules: tuple[DensityRule, SetRule],
    result: Members,
) -> None:
    """Fill `result` with each subspace's sets, given those of a subspace with a column less.

    A column more only parts rows. So a dense row was dense before, and its neighbours were members.

    `values` is float64, columns × rows, NaN where empty; `spaces` intp, subspaces × their columns,
    the new one last; and `possible` bool, rows, False for a row that is known not to be dense.
    """
    density_rule, set_rule = rules
    at = numbered = result.starts[0] = 0
    for space in range(len(spaces)):
        first, columns = parents.starts[space], spaces[space]
        rows = parents.rows[first : parents.starts[space + 1]]
        is_asked, asked = np.empty(len(rows), np.bool_), 0
        for i in range(len(rows)):
            is_asked[i] = possible[rows[i]] & (parents.tags[first + i, GRADE] >= DENSE)
            asked += is_asked[i]
        if asked >= set_rule.least:
            sets, graded, count = _sets(values, columns, rows, is_asked, density_rule, set_rule)
            for i in range(len(rows)):
                if sets[i] >= 0:
                    result.rows[at] = rows[i]
                    result.tags[at, SET], result.tags[at, GRADE] = numbered + sets[i], graded[i]
                    at += 1
            numbered += count
        result.starts[space + 1] = at


@helper
def _sets(
    values: Array,
    columns: Array,
    rows: Array,
    is_asked: Array,
    density_rule: DensityRule,
    set_rule: SetRule,
) -> tuple[Array, Array, int]:
    """In one subspace: each row's set or -1, its grade, and the number of sets.

    Sets are numbered by their first dense rows. No row that `is_asked` has an empty cell.
    """
    sets, limit = np.full(len(rows), -1, np.int32), density_rule.limit
    is_filled, is_chosen = np.empty(len(rows), np.bool_), np.empty(len(rows), np.bool_)
    for i in range(len(rows)):
        is_filled[i] = np.isfinite(values[columns[-1], rows[i]])
    graded = grades(build(*gather(values, columns, rows, is_filled)), is_asked, density_rule)

    for i in range(len(rows)):
        is_chosen[i] = graded[i] >= DENSE
    points, places = gather(values, columns, rows, is_chosen)
    if len(places) < set_rule.least:
        return sets, graded, 0
    tree = build(points, places)
    count, kept = _number(connected_sets(tree, limit), tree.names, set_rule.least, sets)
    if not count:
        return sets, graded, 0

    if kept < len(places):  # a set that is too small must not take a row from another's border
        for i in range(len(rows)):
            is_chosen[i] = sets[i] >= 0
        tree = build(*gather(values, columns, rows, is_chosen))
    for i in range(len(rows)):
        is_chosen[i] = is_filled[i] & (graded[i] == SPARSE)
    points, places = gather(values, columns, rows, is_chosen)
    neighbours = nearest(tree, points, len(places), limit, count == 1 or not set_rule.nearest)
    for i in range(len(places)):
        if neighbours[i] >= 0:
            sets[places[i]] = sets[neighbours[i]]
    return sets, graded, count


@helper
def _number(roots: Array, places: Array, least: int, sets: Array) -> tuple[int, int]:
    """Number the large enough sets at these places of `sets`. Returns how many, and their rows."""
    sizes, numbers = np.full(len(roots), 0, np.int32), np.full(len(roots), -1, np.int32)
    for i in range(len(roots)):
        sets[places[i]] = roots[i]
        sizes[roots[i]] += 1
    count = kept = 0
    for i in range(len(sets)):
        own = sets[i]
        if own >= 0:
            if numbers[own] < 0 and sizes[own] >= least:
                numbers[own] = count
                count += 1
                kept += sizes[own]
            sets[i] = numbers[own]
    return count, kept
