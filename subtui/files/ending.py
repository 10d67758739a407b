"""Where the rows of a sheet end, and its totals and footnotes begin."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from subtui.model.arrays import Array
from subtui.model.column import Column

TAIL_ROWS, TAIL_COLUMNS = 12, 50  # that are looked at
_LEAST_ROWS = 2  # to be summed up; twice that where no word says so
_JUDGED, _JUDGED_CELLS = 12, 40_000_000  # numbers of a row; fewer if their columns fill 300 MB
_SUM_ERROR = 1e-3  # relative; the rows may have been rounded after they were added up
_NAMED_SUM_ERROR = 1e-2  # official tables round more boldly
# The most that a match may owe to chance. Only an odd row comes near a sum, but many near a mean.
_CHANCE_OF_SUMS, _CHANCE_OF_ONE_SUM, _CHANCE_OF_MEANS = 1e-2, 1e-4, 1e-5

type Statistic = Callable[[Array], float]


def _deviation(values: Array) -> float:
    return values.std(ddof=1) if len(values) > 1 else 0.0


class _Summary(NamedTuple):
    """Words, and what a row that is called so may hold. It `is_a_cell` of some other row."""

    words: str
    statistics: Sequence[Statistic]
    is_a_cell: bool = False


_TOTAL = _Summary("(grand |sub ?)?(totals?|sum|summe|gesamt|all|overall)", [np.sum, np.mean])
_SUMMARIES = (
    _TOTAL,
    _Summary("average|avg|mean|mittelwert|moyenne", [np.mean]),
    _Summary(r"sd|std|st(d|andard)?\.? ?dev(iation)?|stabw", [_deviation, np.std]),
    _Summary("sem?", [lambda values: _deviation(values) / math.sqrt(len(values))]),
    _Summary("var(iance)?", [lambda values: _deviation(values) ** 2, np.var]),
    _Summary("count|n", [len]),
    _Summary("median", [np.median], is_a_cell=True),
    _Summary("min(imum)?", [np.min], is_a_cell=True),
    _Summary("max(imum)?", [np.max], is_a_cell=True),
)


def rows_before_footer(columns: Sequence[Column], tail: list[list[str]], notes: list[str]) -> int:
    """How many rows there are. `tail` has the text of the last ones."""
    size = columns[0].size
    lines = dict(zip(range(size - len(tail), size), tail, strict=True))
    is_remark = {row: _is_remark(row, lines) for row in lines}
    earliest = size - 1
    while earliest - 1 in lines and (is_remark[earliest] or _summary_named(lines[earliest])):
        earliest -= 1
    for end in range(max(earliest, _LEAST_ROWS), size):
        footer = range(end, size)
        if all(is_remark[row] or _sums_up(columns, row, end, lines[row]) for row in footer):
            break
    else:
        end = size
    for row in (row for row in range(end, size) if any(lines[row])):
        cause = "a footnote" if is_remark[row] else "its numbers sum up the other rows"
        notes.append(f"left out the row {_title(lines[row])[:30]!r} at the end: {cause}")
    while end - 1 in lines and not any(lines[end - 1]):
        end -= 1
    if re.fullmatch(_TOTAL.words, title := _title(lines.get(end - 1, [])), re.IGNORECASE):
        notes.append(f"the last row {title!r} is kept: its numbers do not sum up the others")
    return end


def _title(line: list[str]) -> str:
    return next(filter(None, line), "")


def _summary_named(line: list[str]) -> _Summary | None:
    title = _title(line)
    return next((s for s in _SUMMARIES if re.match(rf"({s.words})\b", title, re.IGNORECASE)), None)


def _is_remark(row: int, lines: dict[int, list[str]]) -> bool:
    """Whether it is empty, or a phrase in the first cell that is unlike the names above it."""
    first, *others = lines[row]
    if any(others) or not first:
        return not any(others)
    names = [line[0] for other, line in lines.items() if other < row and any(line[1:])]
    has_phrases = any(" " in name for name in names)
    is_a_name = has_phrases and ":" not in first and len(first) <= 2 * max(map(len, names))
    return len(others) >= 2 and " " in first and not is_a_name


def _sums_up(columns: Sequence[Column], row: int, end: int, line: list[str]) -> bool:
    """Whether the row's numbers follow from those of the rows before `end`."""
    numbers = [c for c in columns[:TAIL_COLUMNS] if c.numeric and not np.isnan(c.store[row])]
    judged = numbers[: np.clip(_JUDGED_CELLS // end, 3, _JUDGED)]
    pairs = [(float(c.store[row]), _filled(c, end)) for c in judged]
    if not (pairs := [(value, above) for value, above in pairs if len(above)]):
        return False
    with np.errstate(all="ignore"):
        if summary := _summary_named(line):
            return _is_as_named(summary, pairs)
        return end >= 2 * _LEAST_ROWS and _is_unnamed_summary(pairs)


def _filled(column: Column, end: int) -> Array:
    values = column.store[:end]
    return values[~np.isnan(values)] if column.missing else values


def _rounding(value: float) -> float:
    """Half a unit of its last decimal place."""
    decimals = len(np.format_float_positional(value, trim="-").partition(".")[2])
    return max(0.5 * 10.0**-decimals, 1e-9 * abs(value))


def _is_as_named(summary: _Summary, pairs: list[tuple[float, Array]]) -> bool:
    hits = sum(
        any(abs(value - statistic(above)) <= _rounding(value) for statistic in summary.statistics)
        for value, above in pairs
    )
    if hits == len(pairs) or (2 * hits > len(pairs) and not summary.is_a_cell):
        return True
    return summary is _TOTAL and any(_is_total(value, above) for value, above in pairs)


def _is_total(value: float, above: Array) -> bool:
    """Of all rows, or of subtotals among them. One such number is enough: others may be rates."""
    sums = above.sum() / np.array([1, 2])
    is_beyond_rows = abs(value) > np.abs(above).max()
    return bool(is_beyond_rows and (np.abs(value - sums) <= _NAMED_SUM_ERROR * abs(value)).any())


def _is_unnamed_summary(pairs: list[tuple[float, Array]]) -> bool:
    totals = [(value, above, above.sum()) for value, above in pairs]
    sums = [
        (value, above, total)
        for value, above, total in totals
        if value and abs(value - total) <= _SUM_ERROR * abs(total)
    ]
    if sums and len(sums) >= 0.6 * sum(value != 0 for value, _ in pairs):
        return _chance(sums) < (_CHANCE_OF_SUMS if len(sums) > 1 else _CHANCE_OF_ONE_SUM)
    means = [(value, above, total / len(above)) for value, above, total in totals]
    are_means = all(abs(value - mean) <= _rounding(value) for value, _, mean in means)
    return are_means and _chance(means) < _CHANCE_OF_MEANS


def _chance(matches: list[tuple[float, Array, float]]) -> float:
    """Roughly, that an ordinary row comes as near to these targets."""
    chance = 1.0
    for value, above, target in matches:
        window = 2 * max(abs(value - target), _rounding(value))
        chance *= window / max(above.std(), abs(target - above.mean()), window)
    return chance
