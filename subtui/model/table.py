"""A table in the file's own units."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property, wraps
from itertools import chain
from typing import Any, Concatenate

import numpy as np

from subtui.model.arrays import Array
from subtui.model.column import Column, Reason, Role
from subtui.model.errors import UnknownColumnError, unknown

type Subspace = tuple[int, ...]
"""Positions in `Table.columns`, ascending."""


_REPLICATE_NUMBER = re.compile(r"(?<=.)[-_./ ]+(r|rep)?\d+$", re.IGNORECASE)
NO_ROWS: Array = np.zeros(0, np.intp)


def fingerprint_of(size: int, checksums: Mapping[str, int]) -> str:
    return hashlib.sha256(ascii((size, sorted(checksums.items()))).encode()).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class Table:
    """Rows keep their position in the file; a filter only narrows `rows`.

    `blank` has the rows with nothing in them, which are never among `rows`. `index` is that of the
    pandas frame that the table came from.
    """

    name: str
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    kept: Array | None = field(default=None, repr=False)
    blank: Array = field(default_factory=lambda: NO_ROWS, repr=False)
    index: Any = field(default=None, repr=False)
    footer: Mapping[str, Array] = field(default_factory=dict, repr=False)
    """By column, the numbers of the totals and footnotes after its rows."""

    @cached_property
    def derived_values(self) -> dict[object, Any]:
        """For `cached_by_table`."""
        return {}

    @property
    def size(self) -> int:
        """The number of data rows in the file."""
        return self.columns[0].size

    @cached_property
    def rows(self) -> Array:
        """The rows under analysis, ascending."""
        return self.filled_rows if self.kept is None else self.kept

    @cached_property
    def filled_rows(self) -> Array:
        """All but the blank rows."""
        rows = np.arange(self.size)
        return np.delete(rows, self.blank) if len(self.blank) else rows

    def without_blank_rows(self) -> Table:
        """All the other rows, numbered as if the blank ones were not in the file."""
        if not len(self.blank):
            return self
        return Table(self.name, tuple(column.take(self.filled_rows) for column in self.columns))

    def underived(self) -> Table:
        """With only the file's own columns."""
        own = tuple(column for column in self.columns if not column.formula)
        return self if len(own) == len(self.columns) else replace(self, columns=own)

    def has_empty_cells(self, position: int) -> bool:
        return self.columns[position].missing > len(self.blank)

    @cached_property
    def features(self) -> Subspace:
        return self.having(Role.FEATURE)

    @cached_property
    def texts(self) -> Subspace:
        """The labels that discovery may use: those that are labels only because they hold text."""
        labels = self.having(Role.LABEL)
        return tuple(
            j for j in labels if self.columns[j].reason in (Reason.TEXT, Reason.COLUMNS_OPTION)
        )

    @property
    def roles(self) -> list[tuple[Role, str]]:
        return [(column.role, column.reason) for column in self.columns]

    def having(self, role: Role) -> Subspace:
        return tuple(j for j, column in enumerate(self.columns) if column.role is role)

    @property
    def chosen_label(self) -> int | None:
        """The first column that --label named; failing that, the first classes from --with."""
        labels = self.having(Role.LABEL)
        named = [j for j in labels if self.columns[j].reason == Reason.LABEL_OPTION]
        joined = (j for j in labels if self.columns[j].reason == Reason.WITH_OPTION)
        return next(chain(named, (j for j in joined if self.columns[j].has_classes)), None)

    @property
    def replicates(self) -> Column | None:
        """The column that --replicates named."""
        return next((c for c in self.columns if c.reason == Reason.REPLICATES_OPTION), None)

    @cached_property
    def units(self) -> Array:
        """For each row a number that it shares with its replicates, and with no other row.

        Names that all differ, such as 309_1 and 309_2, are taken without their last number.
        """
        if (column := self.replicates) is None:
            return np.arange(self.size)
        codes, names = column.categories
        if not column.numeric and len(names) == self.size - column.missing:
            stems = [_REPLICATE_NUMBER.sub("", name) for name in names]
            codes = np.append(np.unique(stems, return_inverse=True)[1], -1)[codes]
        return np.where(codes < 0, len(names) + np.arange(self.size), codes)

    @cached_property
    def fingerprint(self) -> str:
        """Follows from the file's numbers, or else its text, whatever their roles and order."""
        return fingerprint_of(self.size, {each.name: each.checksum for each in self._telling()})

    @cached_property
    def filled_fingerprint(self) -> str:
        """As if the blank rows were not in the file."""
        if not len(self.blank):
            return self.fingerprint
        checksums = {each.name: each.take(self.filled_rows).checksum for each in self._telling()}
        return fingerprint_of(len(self.filled_rows), checksums)

    def _telling(self) -> list[Column]:
        own = [each.cleaned or each for each in self.underived().columns if not each.is_joined]
        return [column for column in own if column.numeric] or own

    def names(self, subspace: Iterable[int]) -> list[str]:
        return [self.columns[j].name for j in subspace]

    def positions(self, names: Iterable[str]) -> tuple[int, ...]:
        return tuple(map(self.find, names))

    def title(self, subspace: Iterable[int]) -> str:
        return " · ".join(self.names(subspace))

    @property
    def is_whole(self) -> bool:
        """Whether `rows` are all the rows of the file."""
        return self.kept is None and not len(self.blank)

    def cells(self, position: int) -> Array:
        """A column's values in `rows`."""
        column = self.columns[position]
        return column.values if self.is_whole else column.store[self.rows]

    def mask(self, rows: Array) -> Array:
        chosen = np.zeros(self.size, bool)
        chosen[rows] = True
        return chosen

    def within(self, rows: Array) -> Table:
        return replace(self, kept=rows)

    def with_roles(self, positions: Iterable[int], role: Role, reason: str) -> Table:
        columns = list(self.columns)
        for j in positions:
            columns[j] = columns[j].given(role, reason)
        return replace(self, columns=tuple(columns))

    def complete(self, subspace: Iterable[int], rows: Array) -> Array:
        """Those of `rows` that have no empty cell in the subspace."""
        for j in subspace:
            if self.columns[j].missing:
                rows = rows[~np.isnan(self.columns[j].store[rows])]
        return rows

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {column.name: j for j, column in enumerate(self.columns)}

    def find(self, name: str) -> int:
        """The column of that name, in any letter case if that leaves only one."""
        if name in self._positions:
            return self._positions[name]
        wanted = name.strip().casefold()
        alike = [j for other, j in self._positions.items() if other.casefold() == wanted]
        if len(alike) != 1:
            error = UnknownColumnError(unknown("column", name, self._positions))
            error.name = name
            raise error
        return alike[0]

    def match(self, patterns: Iterable[str]) -> list[int]:
        """The columns that comma lists of names and globs stand for, in the order given."""
        found: list[int] = []
        for text in patterns:
            parts = [text] if text in self._positions else map(str.strip, text.split(","))
            for part in filter(None, parts):
                globbed = [
                    j
                    for name, j in self._positions.items()
                    if set(part) & set("*?[") and fnmatchcase(name.casefold(), part.casefold())
                ]
                exact = part in self._positions
                found += globbed if globbed and not exact else [self.find(part)]
        return list(dict.fromkeys(found))

    @cached_property
    def naming(self) -> Column | None:
        """The identifier that reads most like a name."""

        def letters(column: Column) -> int:
            return sum(c.isalpha() for row in range(min(50, self.size)) for c in column.cell(row))

        return max((self.columns[j] for j in self.having(Role.ID)), key=letters, default=None)

    def row_name(self, row: int) -> str:
        return (self.naming.cell(row) if self.naming else "") or f"row {row}"

    def rows_named(self, text: str) -> Array:
        """The rows with every word of the text in an identifier; or the row of that number."""
        words, found = text.casefold().split(), np.zeros(self.size, bool)
        for codes, names in (self.columns[j].categories for j in self.having(Role.ID)):
            fits = [all(word in name for word in words) for name in map(str.casefold, names)]
            found |= np.array([*fits, False])[codes]
        number = text.removeprefix("row ")
        if number.isdecimal() and int(number) < self.size and (number != text or not found.any()):
            found = np.arange(self.size) == int(number)
        return self.rows[found[self.rows]]


def cached_by_table[**Arguments, Value](
    function: Callable[Concatenate[Table, Arguments], Value],
) -> Callable[Concatenate[Table, Arguments], Value]:
    """Remembers each result in its table."""

    @wraps(function)
    def cached(table: Table, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        known, key = table.derived_values, (function.__qualname__, args, tuple(kwargs.items()))
        if key not in known:
            known[key] = function(table, *args, **kwargs)
        return known[key]

    return cached
