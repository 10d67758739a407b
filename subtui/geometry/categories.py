"""Which text columns are categories, and which of their values count."""

import re

import numpy as np

from subtui.model.arrays import Array
from subtui.model.column import Column

MOST_VALUES = 50  # a text column with more holds names or free text
_COVERED = 0.85  # the share of its cells that those values have to fill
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


def is_category(column: Column, rows: Array) -> bool:
    """Whether it has a few short values that recur, and those are not dates."""
    codes, names = column.categories
    common = common_codes(column, rows)
    covered, filled = np.isin(codes[rows], common).sum(), np.count_nonzero(codes[rows] >= 0)
    if len(common) < 2 or covered < _COVERED * filled:
        return False
    values = [names[code] for code in common]
    dates = sum(1 for value in values if _DATE_OR_TIME.match(value))
    return bool(np.median(list(map(len, values))) <= _LONGEST and 2 * dates <= len(values))


def common_codes(column: Column, rows: Array) -> list[int]:
    """Those of the values that recur, the commonest first."""
    counts = np.bincount(column.categories[0][rows] + 1)[1:]
    common = np.argsort(-counts, kind="stable")[:MOST_VALUES]
    return common[counts[common] > 1].tolist()
