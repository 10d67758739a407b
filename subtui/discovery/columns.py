"""Which columns take part in discovery."""

import re

import numpy as np

from subtui.discovery import parameters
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
    codes, names = column.categories
    counts = np.bincount(codes[rows] + 1, minlength=len(names) + 1)[1:]
    common = np.argsort(-counts, kind="stable")[: parameters.MOST_VALUES]
    common = common[counts[common] > 1]
    if len(common) < 2 or counts[common].sum() < (1 - parameters.SMALL) * counts.sum():
        return False
    if np.median([len(names[level]) for level in common]) > _LONGEST:
        return False
    dates = sum(1 for level in common if _DATE_OR_TIME.match(names[level]))
    return 2 * dates <= len(common)
