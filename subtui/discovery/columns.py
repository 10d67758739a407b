"""Which columns take part in discovery."""

import re

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.coding import Source
from subtui.model.arrays import Array
from subtui.model.table import Column, Table

_LONGEST = 50  # characters in a usual value; longer ones are sentences
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE_OR_TIME = re.compile(
    rf"""\d{{4}}[-/.](\d\d?|W\d\d?|Q\d)\b      # 2027-01, 2027/1/4, 2027-W01, 2027-Q1
    | \d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?\b        # 4.1.2027, 01/04/27
    | \d\d?[/.]\d{{4}}\b                       # 01/2027
    | \d\d?:\d\d                               # 9:30
    | (\w+,?\ )?(\d\d?\w*[-/.\ ]+)?({_MONTH})[a-z]*[-/.,\ ]+\d  # 4 Jan 2027, Mon, Jan 4
    """,
    re.IGNORECASE | re.VERBOSE,
)


def taking_part(table: Table, rows: Array) -> list[int]:
    """The features, and the text columns that are categories in these rows."""
    return [*table.features, *(j for j in table.texts if is_category(table.columns[j], rows))]


def is_category(column: Column, rows: Array) -> bool:
    """Whether it has a few short values that recur, and those are not dates."""
    counts = _common_values(column, rows)
    filled = np.count_nonzero(column.values[rows] >= 0)
    if len(counts) < 2 or sum(counts.values()) < (1 - parameters.SMALL) * filled:
        return False
    dates = sum(1 for value in counts if _DATE_OR_TIME.match(value))
    return bool(np.median(list(map(len, counts))) <= _LONGEST and 2 * dates <= len(counts))


def sources_of(column: Column, rows: Array) -> list[Source]:
    """What each of its codes stands for. Of two values, the second would only mirror the first."""
    if column.numeric:
        return [Source(column.name)]
    values = tuple(_common_values(column, rows))
    return [
        Source(column.name, value, values) for value in values[: 1 if len(values) == 2 else None]
    ]


def _common_values(column: Column, rows: Array) -> dict[str, int]:
    """The counts of the values that recur, the commonest first."""
    codes, names = column.categories
    counts = np.bincount(codes[rows] + 1)[1:]
    common = np.argsort(-counts, kind="stable")[: parameters.MOST_VALUES]
    return {names[code]: int(counts[code]) for code in common if counts[code] > 1}
