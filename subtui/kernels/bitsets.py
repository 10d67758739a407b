"""Sets of rows: as ascending runs of one array, or as bits."""

from typing import NamedTuple

import numpy as np
from numpy import uint64, uintp

from subtui.kernels.jit import helper, kernel
from subtui.kernels.lanes import count_bits
from subtui.model.arrays import Array


class Runs(NamedTuple):
    """Sets of whole numbers, each an ascending run of one array.

    members: int32 or intp, `starts[-1]`.
    starts: intp, sets + 1; set i is `members[starts[i] : starts[i + 1]]`.
    """

    members: Array
    starts: Array


def group(rows: Array, labels: Array) -> tuple[Array, Array, Array]:
    """The rows by label, in their order; where each starts and ends; and one place of each.

    `rows` and `labels` are int32 and equally long; a label of -1 leaves its row out. Returns int32,
    the rows kept; intp, groups + 1; and intp, groups.
    """
    count = int(labels.max(initial=-1)) + 1
    ends, places = np.zeros(count + 1, np.intp), np.zeros(count, np.intp)
    _measure(labels, ends[1:], places)
    ends = np.cumsum(ends)
    members = np.empty(ends[-1], np.int32)
    _deal(rows, labels, ends.copy(), members)
    return members, ends, places


@helper
def _run_end(labels: Array, start: uintp) -> uintp:
    """Where the label at `start` first changes. A subspace often has one, so runs are long."""
    stop = start + uintp(1)
    while stop < uintp(len(labels)) and labels[stop] == labels[start]:
        stop += uintp(1)
    return stop


@kernel
def _measure(labels: Array, sizes: Array, places: Array) -> None:
    start = uintp(0)
    while start < uintp(len(labels)):
        label, stop = labels[start], _run_end(labels, start)
        if label >= 0:
            sizes[label] += stop - start
            places[label] = start
        start = stop


@kernel
def _deal(rows: Array, labels: Array, free: Array, members: Array) -> None:
    start = uintp(0)
    while start < uintp(len(labels)):
        label, stop = labels[start], _run_end(labels, start)
        if label >= 0:
            at = uintp(free[label])
            for i in range(stop - start):
                members[at + i] = rows[start + i]
            free[label] += stop - start
        start = stop


@helper
def _within(part: Array, whole: Array) -> bool:
    at = 0
    for value in part:
        while at < len(whole) and whole[at] < value:
            at += 1
        if at == len(whole) or whole[at] != value:
            return False
    return True


@kernel
def mark_repeated(
    row_sets: Runs, column_sets: Runs, by_first_row: Runs, share: float, repeated: Array
) -> None:
    """Mark each cluster of which another, in more columns, is a part with `share` of its rows.

    `row_sets` and `column_sets` have a set for each cluster. Set r of `by_first_row` has the
    clusters whose first row is r. `repeated` (bool, clusters) starts as False.
    """
    rows, row_starts = row_sets
    columns, column_starts = column_sets
    by_first, firsts = by_first_row
    for a in range(len(repeated)):
        own = rows[row_starts[a] : row_starts[a + 1]]
        space = columns[column_starts[a] : column_starts[a + 1]]
        for at in range(len(own)):
            for b in by_first[firsts[own[at]] : firsts[own[at] + 1]]:
                wider = column_starts[b + 1] - column_starts[b] > len(space)
                if wider and share * len(own) <= row_starts[b + 1] - row_starts[b] <= len(own) - at:
                    repeated[a] = _within(
                        space, columns[column_starts[b] : column_starts[b + 1]]
                    ) and _within(rows[row_starts[b] : row_starts[b + 1]], own[at:])
                    if repeated[a]:
                        break
            if repeated[a]:
                break


@kernel
def set_bits(members: Array, starts: Array, bits: Array) -> None:
    """Set each set's bits in its line of `bits` (uint64, at least sets × words).

    `members` (int32) and `starts` (intp, sets + 1) are as in `Runs`.
    """
    for i in range(len(starts) - 1):
        for member in members[starts[i] : starts[i + 1]]:
            bits[i, member >> 6] |= uint64(1) << uint64(member & 63)


@kernel
def count_members(members: Array, counts: Array) -> None:
    """Add 1 to `counts` (intp) at each of `members` (int32), which `np.bincount` would copy."""
    for member in members:
        counts[np.uint32(member)] += 1


@kernel
def count_common(some: Array, others: Array, counts: Array) -> None:
    """Add to counts[a, b] the bits that set a of `some` shares with set b of `others`.

    `some` is uint64, m × words; `others` uint64, words × n; and `counts` int32, m × n.
    """
    for a in range(len(some)):
        line = counts[a]
        for word in range(len(others)):
            own = some[a, word]
            if own:
                theirs = others[word]
                for b in range(len(line)):
                    line[b] += count_bits(own & theirs[b])
