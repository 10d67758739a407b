"""Row filters such as `fat > 10 and group != "Sweets"`. The text is parsed, never run."""

import keyword
import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from subtui.model.arrays import Array
from subtui.model.errors import InputError, unknown
from subtui.model.table import Column, Table

_TOKEN = re.compile(
    r"""\s*("[^"]*"|'[^']*'|(?:`[^`]*`)+|[<>!=]=|<>|&&|\|\||[<>=()~,&|]|[^\s<>!=()~,&|"'`]+)"""
)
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
_TESTS = (*_COMPARE, "~", "in", "is", "not")
_STOPS = {*_COMPARE, *_AND, *_OR, "~", "(", ")", ",", ""}
_MAX_DEPTH = 50

# The rows for which a test is true, and those for which it is false. As in SQL, a comparison
# with an empty cell is neither.
_Truth = tuple[Array, Array]


def quoted(name: str) -> str:
    """A column's name as both a filter and pandas' `query` need it."""
    is_word = keyword.iskeyword(name) or name.lower() in (*_AND, *_OR, *_TESTS)
    return name if name.isidentifier() and not is_word else f"`{name.replace('`', '``')}`"


def is_quotable(value: str) -> bool:
    """Whether this text, in quotes that it lacks, means itself to both of those."""
    return value.isprintable() and "\\" not in value and ('"' not in value or "'" not in value)


def rows_where(table: Table, text: str) -> Array:
    """Those of the table's rows that pass the filter."""
    parser = _Parser(table, text)
    passed, _ = parser.either(0)
    parser.expect("")
    return table.rows[passed[table.rows]]


class _Parser:
    def __init__(self, table: Table, text: str) -> None:
        self.table, self.tokens = table, _TOKEN.findall(text)[::-1]
        if rest := _TOKEN.sub("", text).strip():
            raise InputError(f"filter: stray {rest[0]}")

    @property
    def next(self) -> str:
        return self.tokens[-1].lower() if self.tokens else ""

    def take(self, *words: str) -> bool:
        found = self.next in words
        if found and self.tokens:
            self.tokens.pop()
        return found

    def fault(self, wanted: str) -> InputError:
        found = repr(self.tokens[-1]) if self.tokens else "the end"
        return InputError(f"filter: expected {wanted}, found {found}")

    def expect(self, word: str) -> None:
        if not self.take(word):
            raise self.fault(repr(word) if word else "'and', 'or' or the end")

    def words(self, wanted: str, *stops: str) -> str:
        if self.next.startswith("`"):
            return self.tokens.pop()[1:-1].replace("``", "`")
        if self.next.startswith(('"', "'")):
            return self.tokens.pop()[1:-1]
        words = []
        while self.next not in _STOPS and self.next not in stops:
            words.append(self.tokens.pop())
        if not words:
            raise self.fault(wanted)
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
        if depth > _MAX_DEPTH:
            raise InputError(f"filter: nested more than {_MAX_DEPTH} deep")
        if self.take("not"):
            return self.term(depth + 1)[::-1]
        if self.take("("):
            inner = self.either(depth + 1)
            self.expect(")")
            return inner
        column = self.table.columns[self.table.find(self.words("a column", *_TESTS))]
        if self.take("is"):
            negated = self.take("not")
            self.expect("empty")
            return (~column.empty, column.empty) if negated else (column.empty, ~column.empty)
        negated = self.take("not")
        passed = self.test(column) ^ negated
        return passed & ~column.empty, ~passed & ~column.empty

    def test(self, column: Column) -> Array:
        if self.take("in"):
            self.expect("(")
            passed = _compare(column, "=", self.words("a value"))
            while self.take(","):
                passed |= _compare(column, "=", self.words("a value"))
            self.expect(")")
            return passed
        sign = self.next
        if not self.take(*_COMPARE, "~"):
            raise self.fault("a comparison such as > or = (quote a name that holds signs)")
        return _compare(column, sign, self.words("a value"))


def _compare(column: Column, sign: str, value: str) -> Array:
    if column.numeric and sign != "~":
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
    elif all(re.match(r"\d{4}-\d\d", text) for text in [value, *names]):
        passed = [_COMPARE[sign](name[: len(value)], value) for name in names]
    else:
        raise InputError(
            f"filter: {sign} needs numbers or YYYY-MM-DD dates, and {column.name!r} holds text"
        )
    return np.array([*passed, False])[codes]
