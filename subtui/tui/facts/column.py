"""What the Data tab says of a column, and which rows it lists."""

from functools import lru_cache

import numpy as np

from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.column import Role
from subtui.model.text import count, span
from subtui.tui.facts.row import short_cell
from subtui.tui.lines import width_of
from subtui.tui.plots.canvas import spark
from subtui.views.parallel import densities
from subtui.workspace.selection import Selection

BINS = 12
_TALLEST = 0.75  # which keeps one line's bars clear of the next's
_MEASURED_ROWS = 200  # that a column's width is taken from
_MOST_READ = 100  # selected rows that are read from disk to be listed


@lru_cache(256)
def shape_and_range(prepared: Prepared, position: int) -> tuple[str, str]:
    """A histogram, and the range or the number of values."""
    table, column = prepared.table, prepared.table.columns[position]
    if column.levels is not None:
        sizes = np.sort(np.bincount(table.cells(position) + 1)[1:])[::-1]
        heights = _TALLEST * sizes[:BINS] / sizes.max(initial=1)
        histogram = spark(heights) if column.role is Role.LABEL else ""
        return histogram, count(int(np.count_nonzero(sizes)), "value")
    extent = span(*(column if table.kept is None else column.take(prepared.at_hand)).extent)
    return spark(_TALLEST * densities(prepared, [position], BINS)[0]), extent


def empty_share(share: float) -> str:
    """Only none is blank, and only all is 100%."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "<1%" if share < 0.5 else ">99%"
    return f"{share:.0%}" if share else ""


@lru_cache(512)
def column_width(prepared: Prepared, position: int) -> int:
    table, column = prepared.table, prepared.table.columns[position].take(prepared.at_hand)
    rows = list(range(0, column.size, 1 + column.size // _MEASURED_ROWS))
    if column.numeric and not column.empty.all():
        rows += [int(np.nanargmin(column.values)), int(np.nanargmax(column.values))]
    cells = max(width_of(short_cell(column, row)) for row in rows)
    most = 30 if table.columns[position] is table.naming else 16
    return max(
        min(width_of(column.name), 14) + 1, cells + 1 if column.numeric else min(cells, most)
    )


def listable_rows(prepared: Prepared, selection: Selection | None) -> Array:
    """Of a table on disk, the sample; but any few selected rows, which are then read."""
    if not selection:
        return prepared.at_hand
    return (
        selection.rows if selection.count <= _MOST_READ else prepared.sample_among(selection.rows)
    )


def sorted_rows(
    prepared: Prepared, selection: Selection | None, position: int, descending: bool
) -> Array:
    """Empty cells come last."""
    rows, column = listable_rows(prepared, selection), prepared.table.columns[position]
    keys = column.store[rows]
    if column.levels is not None:
        ranks = np.argsort(np.argsort([level.casefold() for level in column.levels]))
        keys = np.append(ranks, np.nan)[keys]
    return rows[np.argsort(-keys if descending else keys, kind="stable")]
