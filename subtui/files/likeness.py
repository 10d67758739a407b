"""What the rows of a sheet look like, so that other lines can be told from them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from subtui.files.numbers import is_empty, is_word, marks
from subtui.files.records import is_comment

type Line = list[str]

_BODY_LINES = 30  # the last of the first lines: they are past any title
_LOOKED_AT = 400  # columns
_LEAST_TELLING = 3  # numbers, for their order or their range to mean anything
# What stands in place of a measurement, and is never a unit.
_UNMEASURED = re.compile(
    r"[<>].+|n\.?[dtq]\.?|b\.?[dq]\.?l\.?|l?lo[dq]|missing|absent|pending|failed|unknown|refused",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\d+")


def _shape(cell: str) -> str:
    return _DIGITS.sub("9", cell.strip().lstrip("-"))


def _numbers(cells: Iterable[str]) -> list[float]:
    """Of the cells that are plain numbers, with either decimal mark."""
    found = []
    for cell in filter(marks, cells):
        with suppress(ValueError):
            found.append(float(cell if "." in marks(cell) else cell.replace(",", ".")))
    return found


def _steps(values: Sequence[float]) -> set[float]:
    return {round(b - a, 6) for a, b in pairwise(values)}


class Likeness:
    """Of the `lines` at the start of a sheet, whose rows have `width` cells."""

    def __init__(self, lines: Sequence[Line], width: int) -> None:
        self.lines, self.width = lines, width
        full = [line for line in lines if len(line) == width and not is_comment(line)]
        self.body = full[max(1, len(full) - _BODY_LINES) :] or full
        self.numeric = [
            j
            for j in range(min(width, _LOOKED_AT))
            if 2 * sum(bool(marks(line[j])) for line in self.body)
            > sum(not is_empty(line[j]) for line in self.body)
        ]
        self.least_filled = min(map(self.filled, self.body), default=width)
        self._shapes: dict[int, dict[str, list[Line]]] = {}  # of the columns that were asked about
        self._measured: dict[int, bool] = {}  # by the identity of one of the lines

    @staticmethod
    def filled(line: Line) -> int:
        return sum(bool(cell.strip()) for cell in line)

    def words(self, line: Line) -> int:
        """How many it has where the rows have numbers."""
        return sum(is_word(line[j]) for j in self.numeric)

    def is_measured(self, line: Line) -> bool:
        """Whether it has mostly numbers where the rows do."""
        if len(line) != self.width or is_comment(line):
            return False
        is_padded_title = 2 * self.filled(line) < self.least_filled
        numbers = sum(bool(marks(line[j])) for j in self.numeric)
        return numbers > self.words(line) and not is_padded_title

    def has_no_words(self, line: Line) -> bool:
        return len(line) == self.width and bool(self.numeric) and not self.words(line)

    def _lines_by_shape(self, j: int) -> dict[str, list[Line]]:
        if j not in self._shapes:
            self._shapes[j] = defaultdict(list)
            for line in self.lines:
                if len(line) == self.width:
                    self._shapes[j][_shape(line[j])].append(line)
        return self._shapes[j]

    def is_familiar(self, cell: str, j: int) -> bool:
        """Whether the rows have it in that column, but for its digits."""
        if j in self.numeric and _UNMEASURED.fullmatch(cell.strip()):
            return self._has_rows
        return any(map(self._is_row, self._lines_by_shape(j).get(_shape(cell), ())))

    def _is_row(self, line: Line) -> bool:
        if id(line) not in self._measured:
            self._measured[id(line)] = self.is_measured(line)
        return self._measured[id(line)]

    @cached_property
    def _has_rows(self) -> bool:
        return any(map(self._is_row, self.lines))

    def familiar(self, line: Line) -> dict[int, bool]:
        """That for each filled cell."""
        cells = line[: min(self.width, _LOOKED_AT)] if self._has_rows else []
        return {j: self.is_familiar(cell, j) for j, cell in enumerate(cells) if not is_empty(cell)}

    def resembles_rows(self, line: Line) -> bool:
        """Whether its name or class is like the rows', or half of its cells are."""
        familiar = self.familiar(line)
        has_name = any(known for j, known in familiar.items() if j not in self.numeric)
        return has_name or 2 * sum(familiar.values()) >= len(familiar)

    def lacks_name(self, line: Line) -> bool:
        """Whether its first cell is empty, as no row's is."""
        return not line[0].strip() and all(row[0].strip() for row in self.body)

    def counts_up(self, line: Line) -> bool:
        """Whether its cells look like years, wavelengths or positions."""
        try:
            values = [float(line[j]) for j in self.numeric]
        except ValueError:
            return False
        steps = _steps(values)
        rising = len(values) >= 8 and min(steps) > 0
        return rising or (steps == {1} and (len(values) > 2 or line[self.numeric[0]] == "0"))

    def is_axis(self, line: Line) -> bool:
        """Whether its numbers are in order, and are unlike the rows' in two of three ways.

        They may be evenly spaced, lie outside every column's range, or lack the rows' fractions.
        """
        values = _numbers(line[j] for j in self.numeric)
        rows = [row for row in self.body if row is not line]
        if len(values) < max(len(self.numeric), _LEAST_TELLING) or len(rows) < _LEAST_TELLING:
            return False
        steps = _steps(values)
        if min(steps) <= 0 <= max(steps):
            return False
        pairs = [
            (value, column)
            for value, j in zip(values, self.numeric, strict=True)
            if (column := _numbers(row[j] for row in rows))
        ]
        is_even = len(steps) == 1
        is_outside = not any(min(column) <= value <= max(column) for value, column in pairs)
        lacks_fractions = all(
            value.is_integer() and 2 * sum(map(float.is_integer, column)) < len(column)
            for value, column in pairs
        )
        return bool(pairs) and is_even + is_outside + lacks_fractions >= 2

    def is_row_named_like_comment(self, line: Line) -> bool:
        """Whether it is a row such as "% fat" or "# of visits", going by its other cells."""
        if len(line) != self.width or 0 in self.numeric or not line[0].strip("#%/ "):
            return False
        numbers = sum(bool(marks(line[j])) for j in self.numeric)
        has_class = any(known for j, known in self.familiar(line).items() if j not in self.numeric)
        return numbers > self.words(line) or (has_class and not self.words(line))
