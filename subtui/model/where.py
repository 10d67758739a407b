"""Row filters such as `fat > 10 and sugar < fat / 2`. The text is parsed, never run."""

import keyword
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from subtui.model.arrays import Array
from subtui.model.column import Column
from subtui.model.errors import InputError, UnknownColumnError, unknown
from subtui.model.expressions import MAX_DEPTH, Reader, unquoted
from subtui.model.table import Table

_COMPARE: dict[str, Callable[..., Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<>": operator.ne,
}
_AND, _OR = ("and", "&", "&&"), ("or", "|", "||")
_TRUTH_VALUES = {"false": "0", "true": "1"}
_TESTS = (*_COMPARE, "~", "in", "is", "not")
_STOPS = {*_COMPARE, *_AND, *_OR, "~", "(", ")", ",", ""}

# The rows for which a test is true, and those for which it is false. As in SQL, a comparison
# with an empty cell is neither.
type _Truth = tuple[Array, Array]


def quoted(name: str) -> str:
    """A column's name as both a filter and pandas' `query` need it."""
    is_word = keyword.iskeyword(name) or name.lower() in (*_AND, *_OR, *_TESTS)
    return name if name.isidentifier() and not is_word else f"`{name.replace('`', '``')}`"


def is_quotable(value: str) -> bool:
    """Whether this text, in quotes that it lacks, means itself to both of those."""
    return value.isprintable() and "\\" not in value and ('"' not in value or "'" not in value)


def rows_where(table: Table, text: str) -> Array:
    """Those of the table's rows that pass the filter."""
    parser = _Parser(table, text, "filter")
    passed, _ = parser.either(0)
    if parser.next:
        raise parser.fault("'and', 'or' or the end")
    return table.rows[passed[table.rows]]


class _Parser(Reader):
    def value(self) -> str:
        if self.next.startswith(('"', "'", "`")):
            return unquoted(self.pop())
        words = []
        while self.next not in _STOPS:
            words.append(self.pop())
        if not words:
            raise self.fault("a value")
        return " ".join(words)

    def either(self, depth: int) -> _Truth:
        true, false = self.both(depth)
        while self.take(*_OR):
            other = self.both(depth)
            true, false = true | other[0], false & other[1]
        return true, false

    def both(self, depth: int) -> _Truth:
        true, false = self.term(depth)
        while self.take(*_AND):
            other = self.term(depth)
            true, false = true & other[0], false | other[1]
        return true, false

    def term(self, depth: int) -> _Truth:
        if depth > MAX_DEPTH:
            raise self.error(f"nested more than {MAX_DEPTH} deep")
        if self.take("not"):
            return self.term(depth + 1)[::-1]
        start = self.at
        try:
            column = self.subject(depth)
        except InputError:  # a bracket may hold tests, and not arithmetic
            self.at = start
            if not self.take("("):
                raise
            inner = self.either(depth + 1)
            self.expect(")")
            return inner
        if self.take("is"):
            negated = self.take("not")
            self.expect("empty")
            return (~column.empty, column.empty) if negated else (column.empty, ~column.empty)
        negated = self.take("not")
        passed, is_known = self.test(column, depth)
        passed = passed ^ negated
        return passed & is_known, ~passed & is_known

    def subject(self, depth: int) -> Column:
        """What is tested: a column, or arithmetic."""
        start = self.at
        if (column := self.column()) and self.next in _TESTS:
            return column
        self.at = start
        values = self.arithmetic(depth)
        return Column(self.text[start : self.at].strip(), values)

    def test(self, column: Column, depth: int) -> tuple[Array, Array]:
        """The rows that pass, and those in which both sides are filled."""
        if self.take("in"):
            self.expect("(")
            passed = _compare(column, "=", self.value())
            while self.take(","):
                passed |= _compare(column, "=", self.value())
            self.expect(")")
            return passed, ~column.empty
        sign = self.next
        if not self.take(*_COMPARE, "~"):
            raise self.fault("a comparison such as > or =")
        if sign != "~" and (other := self.other_side(column, depth)):
            return _compare_columns(column, sign, other), ~(column.empty | other.empty)
        return _compare(column, sign, self.value()), ~column.empty

    def other_side(self, column: Column, depth: int) -> Column | None:
        """A column or arithmetic. None for a plain value, which comes first if it may be both."""
        start, first = self.at, self.next
        is_value = first.startswith(('"', "'")) or first in _STOPS - {"("}
        if not is_value and not first.startswith(("`", "(")):
            is_value = _is_value_of(column, self.value()) and self.next != "("
            self.at = start
        if is_value:
            return None
        if column.numeric:
            return Column("a number", self.arithmetic(depth))
        with suppress(UnknownColumnError):
            if other := self.column():
                return other
        self.at = start
        return None


def _is_value_of(column: Column, text: str) -> bool:
    if column.truth_words and text.casefold() in _TRUTH_VALUES:
        return True
    if column.levels is not None:
        return text.casefold() in map(str.casefold, column.levels)
    try:
        float(text)
    except ValueError:
        return False
    return True


def _compare_columns(column: Column, sign: str, other: Column) -> Array:
    if column.numeric:
        return _COMPARE[sign](column.values, other.values)
    if other.numeric:
        raise InputError(f"filter: {column.name!r} holds text, and {other.name!r} numbers")
    (codes, names), (other_codes, other_names) = column.categories, other.categories
    _require_order(column, sign, [*names, *other_names])
    ranks = np.unique([name.casefold() for name in (*names, *other_names)], return_inverse=True)[1]
    return _COMPARE[sign](ranks[codes], ranks[len(names) + other_codes])


def _require_order(column: Column, sign: str, texts: list[str]) -> None:
    needs_order = _COMPARE[sign] not in (operator.eq, operator.ne)
    if needs_order and not all(re.match(r"\d{4}-\d\d", text) for text in texts):
        raise InputError(
            f"filter: {sign} needs numbers or YYYY-MM-DD dates, and {column.name!r} holds text"
        )


def _compare(column: Column, sign: str, value: str) -> Array:
    if column.levels is not None and column.cleaned and column.cleaned.numeric:  # numeric ids
        is_equality = _COMPARE.get(sign) in (operator.eq, operator.ne)
        if sign != "~" and not (is_equality and value in column.levels):
            column = column.cleaned
    if column.numeric and sign != "~":
        if column.truth_words:
            value = _TRUTH_VALUES.get(value.casefold(), value)
        try:
            return _COMPARE[sign](column.values, float(value))
        except ValueError:
            raise InputError(f"filter: {column.name!r} holds numbers, not {value!r}") from None
    codes, names = column.categories
    wanted, folded = value.casefold(), [name.casefold() for name in names]
    if sign == "~":
        passed = [wanted in name for name in folded]
    elif _COMPARE[sign] in (operator.eq, operator.ne):
        if value in names:  # `Aa` is not `aa` where a column has both
            wanted, folded = value, list(names)
        elif wanted not in folded:
            raise unknown(f"{column.name} value", value, names[:1000])
        passed = [_COMPARE[sign](name, wanted) for name in folded]
    else:
        _require_order(column, sign, [value, *names])
        passed = [_COMPARE[sign](name[: len(value)], value) for name in names]
    return np.array([*passed, False])[codes]
