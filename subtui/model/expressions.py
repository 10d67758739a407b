"""Arithmetic on columns, such as `log(B - V) / 2`. The text is parsed, never run."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from subtui.model.arrays import Array
from subtui.model.column import Column, Role
from subtui.model.errors import InputError, UnknownColumnError, unknown
from subtui.model.limits import MAX_EXPRESSION
from subtui.model.table import Table, cached_by_table
from subtui.model.text import count

MAX_DEPTH = 50  # brackets, well inside Python's own limit

FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "log": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
}
_QUOTED = r""""[^"]*"|'[^']*'|(?:`[^`]*`)+"""
_TOKEN = re.compile(rf"""\s*({_QUOTED}|[<>!=]=|<>|&&|\|\||[^\s<>!=()~,&|"'`]+|\S|$)""")
_NUMBER = re.compile(r"((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?|nan)", re.IGNORECASE)
_CALL = re.compile(r"(\w+)\s*\(")
_OPERAND_END = re.compile(
    r"\s*($|[-−+*/^<>!=)~,&|])|\s+(and|or|in|is|not)(?![^\s(])", re.IGNORECASE
)
_NAME_END = re.compile(r"\s[-−]|[+*/^<>!=()~,&|]|\s(and|or|in|is|not)(\s|\(|$)|$", re.IGNORECASE)
_DEFINITION = re.compile(rf"\s*({_QUOTED}|[^=]*?)\s*=(?!=)(.*)", re.DOTALL)


def unquoted(word: str) -> str:
    if word.startswith("`"):
        return word[1:-1].replace("``", "`")
    return word[1:-1] if word.startswith(('"', "'")) else word


def require_short(text: str, kind: str) -> None:
    if len(text) > MAX_EXPRESSION:
        raise InputError(
            f"{kind}: {len(text):,} characters is past the limit of {MAX_EXPRESSION:,}"
        )


@cached_by_table
def _names_by_length(table: Table) -> list[tuple[int, set[str]]]:
    """In lower case, the longest first."""
    names: dict[int, set[str]] = {}
    for column in table.columns:
        names.setdefault(len(column.name), set()).add(column.name.casefold())
    return sorted(names.items(), reverse=True)


class Reader:
    """Reads an expression from left to right. `kind` starts each of its error messages.

    A name needs no quotes, even with spaces or signs in it: the longest one that fits is taken.
    """

    def __init__(self, table: Table, text: str, kind: str) -> None:
        require_short(text, kind)
        self.table, self.text, self.kind, self.at = table, text, kind, 0

    def _token(self) -> re.Match[str]:
        found = _TOKEN.match(self.text, self.at)
        assert found
        if found[1] in ('"', "'", "`"):
            raise self.error(f"stray {found[1]}")
        return found

    @property
    def next(self) -> str:
        """The next word, sign or quoted text, in lower case; empty at the end."""
        return self._token()[1].lower()

    def pop(self) -> str:
        found = self._token()
        self.at = found.end()
        return found[1]

    def take(self, *words: str) -> bool:
        if is_there := self.next in words:
            self.pop()
        return is_there

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.kind}: {cause}")

    def fault(self, wanted: str) -> InputError:
        found = repr(self._token()[1][:40]) if self.next else "the end"
        return self.error(f"expected {wanted}, found {found}")

    def expect(self, word: str) -> None:
        if not self.take(word):
            raise self.fault(repr(word))

    def _sign(self, *signs: str) -> str:
        """Take one of these if it comes next, even with no space after it."""
        start = self._token().start(1)
        sign = next((sign for sign in signs if self.text.startswith(sign, start)), "")
        if sign:
            self.at = start + len(sign)
        return sign

    def column(self) -> Column | None:
        """The one whose name comes next, if there is one."""
        if self.next.startswith(('"', "'", "`")):
            return self.table.columns[self.table.find(unquoted(self.pop()))]
        start = self._token().start(1)
        for length, names in _names_by_length(self.table):
            name = self.text[start : start + length]
            if name.casefold() in names and _OPERAND_END.match(self.text, start + length):
                self.at = start + length
                return self.table.columns[self.table.find(name)]
        return None

    def number(self) -> float | None:
        found = _NUMBER.match(self.text, self._token().start(1))
        if not found or not _OPERAND_END.match(self.text, found.end()):
            return None
        self.at = found.end()
        return float(found[0])

    def arithmetic(self, depth: int = 0) -> Array:
        """Float64, for each row of the file. What has no finite value is empty."""
        with np.errstate(all="ignore"):
            values = np.broadcast_to(self._sum(depth), self.table.size)
        return np.where(np.isfinite(values), values, np.nan)

    def _sum(self, depth: int) -> Array:
        total = self._product(depth)
        while sign := self._sign("+", "-", "−"):
            other = self._product(depth)
            total = total + other if sign == "+" else total - other
        return total

    def _product(self, depth: int) -> Array:
        product = self._power(depth)
        while sign := self._sign("*", "/"):
            other = self._power(depth)
            product = product * other if sign == "*" else product / other
        return product

    def _power(self, depth: int) -> Array:
        if depth > MAX_DEPTH:
            raise self.error(f"nested more than {MAX_DEPTH} deep")
        if (base := self._column_or_number()) is None:
            if sign := self._sign("+", "-", "−"):
                return self._power(depth + 1) * (1 if sign == "+" else -1)
            base = self._bracket(depth + 1)
        if not self._sign("^", "**"):
            return base
        exponent = self._power(depth + 1)
        return np.where(np.isnan(base) | np.isnan(exponent), np.nan, base**exponent)

    def _column_or_number(self) -> Array | None:
        start = self.at
        number, end = self.number(), self.at
        self.at = start
        column = self.column()
        if column and number is not None and self.at == end:
            name = column.name
            raise self.error(f"{name} is also a column; write `{name}` for that, or else {number}")
        if column and not column.numeric:
            raise self.error(f"{column.name!r} holds text, not numbers")
        if column:
            return column.values
        self.at = end
        return None if number is None else np.array(number)

    def _bracket(self, depth: int) -> Array:
        start, function = self._token().start(1), None
        if call := _CALL.match(self.text, start):
            if (function := FUNCTIONS.get(call[1].lower())) is None:
                raise self.error(str(unknown("function", call[1], FUNCTIONS)))
            self.at = call.end()
        elif not self.take("("):
            raise self._unknown_name(start)
        inner = self._sum(depth)
        self.expect(")")
        return function(inner) if function else inner

    def _unknown_name(self, start: int) -> InputError:
        end = _NAME_END.search(self.text, start)
        assert end
        try:
            if name := " ".join(self.text[start : end.start()].split()):
                self.table.find(name)
        except UnknownColumnError as error:
            return error
        return self.fault("a column or a number")


def defined_name(definition: str) -> str:
    return _parts(definition)[0]


def _parts(definition: str) -> tuple[str, str]:
    require_short(definition, "derive")
    found = "=" in definition and _DEFINITION.fullmatch(definition)
    if not found or not unquoted(found[1]).strip():
        raise InputError(
            f"derive takes NAME = EXPR, as in 'ratio = a / b', not {definition[:60]!r}"
        )
    return unquoted(found[1]), found[2].strip()


def with_derived(table: Table, definition: str) -> Table:
    """With a further column, from text such as `colour = B - V`."""
    name, formula = _parts(definition)
    if any(column.name.casefold() == name.casefold() for column in table.columns):
        raise InputError(f"derive: there is a column {name!r} already; choose another name")
    reader = Reader(table, formula, f"derive {name}")
    values = reader.arithmetic()
    if reader.next:
        raise reader.fault("+, -, *, /, ^ or the end")
    values[table.blank] = np.nan
    column = Column(name, values, reason=f"= {formula}", formula=formula)
    if empty := column.missing - len(table.blank):
        note = f"empty in {count(empty, 'row')}, where {formula[:60]} has no value"
        column = replace(column, notes=(note,))
    if not np.fmin.reduce(values) < np.fmax.reduce(values):
        column = column.given(Role.IGNORED, "constant")
    return replace(table, columns=(*table.columns, column))
