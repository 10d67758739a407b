"""Numbers such as 99 and -999 that stand for an empty cell."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from subtui.files.converting import cells_with, emptied
from subtui.model.arrays import Array
from subtui.model.column import Column, Emptied
from subtui.model.table import Table
from subtui.model.text import count

# A lone 9 is too often a count or a grade.
_NINES = re.compile(r"-9+(\.9+)?|99+(\.9+)?|9\.99+")
_LOOKED_AT = 1000  # other values, to see whether they end in 9 too


def without_codes(columns: Sequence[Column]) -> list[Column]:
    """A code has to be repeated in some column. Elsewhere in the table, once is then enough."""
    far = [_far_nines(column) if column.numeric and not column.reason else {} for column in columns]
    repeated = {code for codes in far for code, cells in codes.items() if cells > 1}
    cleaned = []
    for column, codes in zip(columns, far, strict=True):
        for code in codes:
            if code in repeated:
                column = without_code(column, code)
            else:
                note = f"{code:.15g} may be a code for empty; if so, say --na={code:.15g}"
                column = replace(column, notes=(*column.notes, note))
        cleaned.append(column)
    return cleaned


def without_code(column: Column, code: float) -> Column:
    cells = cells_with(column, code)
    if not len(rows := np.flatnonzero(cells)):
        return column
    note = f"{code:.15g} read as empty in {count(len(rows), 'cell')}; --keep-codes keeps it"
    codes = (*column.codes, Emptied(code, rows.astype(np.int32), float(column.store[rows[:1]][0])))
    return replace(emptied(column, cells), notes=(*column.notes, note), codes=codes)


def without_known_codes(table: Table, known: Mapping[str, Sequence[float]]) -> Table:
    """`known` are those of another table, by column. A few rows could not show them."""
    columns = (
        reduce(without_code, known.get(each.name, ()), each) if each.numeric else each
        for each in table.columns
    )
    return replace(table, columns=tuple(columns))


def with_codes(column: Column, span: slice = slice(None)) -> Array:
    """Its values before any code was emptied."""
    values = column.store[span].copy() if column.codes else column.store[span]
    start, stop, _ = span.indices(column.size)
    for each in column.codes:
        values[each.rows[(start <= each.rows) & (each.rows < stop)] - start] = each.value
    return values


def _as_nines(value: float) -> float | None:
    """The code that the value spells, in double or in single precision."""
    if not 9 <= abs(value) < 1e15:
        return None
    spellings = [f"{value:.15g}"]
    if float(np.float32(value)) == value:
        spellings.append(np.format_float_positional(np.float32(value), trim="-"))
    return next((float(each) for each in spellings if _NINES.fullmatch(each)), None)


def _far_nines(column: Column) -> dict[float, int]:
    """The codes at either end of its values, and how many cells have each."""
    if not any(map(_as_nines, column.extent)):
        return {}
    values = column.values
    distinct, cells = np.unique(values[~np.isnan(values)], return_counts=True)
    start, stop = 0, len(distinct)
    while start < stop and distinct[start] < 0 and _as_nines(distinct[start]):
        start += 1
    while start < stop and distinct[stop - 1] > 0 and _as_nines(distinct[stop - 1]):
        stop -= 1
    if start == stop or _are_prices(distinct[start:stop]):
        return {}
    while start and not _is_far(distinct[start - 1], distinct[start:stop]):
        start -= 1
    while stop < len(distinct) and not _is_far(distinct[stop], distinct[start:stop]):
        stop += 1
    ends = [*range(start), *range(stop, len(distinct))]
    return {_as_nines(distinct[i]) or 0.0: int(cells[i]) for i in ends}


def _is_far(code: float, others: Array) -> bool:
    """Further from the others than those are from each other, or alone below zero."""
    low, high = others[0], others[-1]
    if code < 0:
        return bool(low >= 0 or low - code > high - low)
    return bool(low < high and code - high > high - low)


def _are_prices(others: Array) -> bool:
    endings = [f"{value:.6g}"[-1] for value in others[:_LOOKED_AT]]
    return 2 * endings.count("9") > len(endings) > 1
