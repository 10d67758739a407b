"""A column of a table: its values, its role, and the cells that it was read from."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from subtui.model.arrays import Array
from subtui.model.errors import InputError


class Role(StrEnum):
    FEATURE = "feature"
    LABEL = "label"
    ID = "id"
    IGNORED = "ignored"


class Reason(StrEnum):
    """The reasons for a role that change what a column takes part in. Others only inform."""

    TEXT = "text"
    INDEX = "the frame's index"
    LABEL_OPTION = "--label"
    WITH_OPTION = "--with"
    ID_OPTION = "--id"
    COLUMNS_OPTION = "--columns"
    EXCLUDE_OPTION = "--exclude"
    NOT_IN_COLUMNS = "not in --columns"
    REPLICATES_OPTION = "--replicates"
    TRUTH_OPTION = "--truth"
    BY_HAND = "chosen by you"


class Store(Protocol):
    """Numbers that are not kept as an array. Indexing gives those of some rows, as float64."""

    def __len__(self) -> int: ...

    def __getitem__(self, rows: Any) -> Array: ...

    @property
    def missing(self) -> int: ...

    @property
    def extent(self) -> tuple[float, float]: ...


class Original(Protocol):
    def cells(self, span: slice = ...) -> Any:
        """A column's cells as they were read, in an Arrow array."""


class Emptied(NamedTuple):
    """The `rows` in which a `code` such as 99.9 was read as empty, and their exact `value`."""

    code: float
    rows: Array
    value: float


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers as floats, NaN where empty; or text as indices into `levels`, -1 where empty.

    `store[rows]` gives some of its `values` without making all of them.
    """

    name: str
    store: Array | Store
    levels: Sequence[str] | None = None
    role: Role = Role.FEATURE
    reason: str = ""
    notes: tuple[str, ...] = ()
    declared: Sequence[str] = ()
    """Its classes in the order in which the file lists them, if it does."""
    formula: str = ""
    """What it is derived by, if it is not in the file."""
    is_joined: bool = False
    """Whether it comes from a sheet of annotations."""
    original: Original | None = None
    """None if its values are what was read."""
    codes: tuple[Emptied, ...] = ()
    truth_words: tuple[str, str] | None = None
    """Of booleans, how 0 and 1 are spelled."""
    cleaned: Column | None = None
    """What reading made of it, if its role has since turned it into text or into numbers."""

    @property
    def values(self) -> Array:
        return self.store if isinstance(self.store, np.ndarray) else self.store[:]

    @property
    def size(self) -> int:
        return len(self.store)

    @cached_property
    def extent(self) -> tuple[float, float]:
        """Its lowest and its highest number; NaN if it has none."""
        if not isinstance(self.store, np.ndarray):
            return self.store.extent
        return float(np.fmin.reduce(self.store)), float(np.fmax.reduce(self.store))

    @property
    def numeric(self) -> bool:
        return self.levels is None

    @property
    def has_classes(self) -> bool:
        """Whether it has several values, which recur, and no fractions."""
        if self.numeric and (self.values % 1 > 0).any():
            return False
        return 1 < len(self.categories[1]) <= (self.size - self.missing) / 2

    @property
    def is_excluded(self) -> bool:
        """Whether the user left it out. Its cells are then neither stored nor reported."""
        chosen = Reason.EXCLUDE_OPTION, Reason.NOT_IN_COLUMNS, Reason.BY_HAND
        return self.role is Role.IGNORED and self.reason in chosen

    @property
    def empty(self) -> Array:
        if not isinstance(self.store, np.ndarray) and not self.missing:
            return np.zeros(self.size, bool)
        return np.isnan(self.values) if self.numeric else self.values < 0

    @cached_property
    def missing(self) -> int:
        if not isinstance(self.store, np.ndarray):
            return self.store.missing
        return int(np.count_nonzero(self.empty))

    @property
    def comparable(self) -> Array:
        """Float64 that is equal, bit for bit, for equal cells of any file."""
        if self.levels is None:
            values = self.values + 0.0  # makes -0 into 0
            if self.missing:
                values[np.isnan(values)] = np.inf
            return values.astype("<f8", copy=False)
        sums = np.full(len(self.levels) + 1, np.inf, "<f8")
        for code in np.flatnonzero(np.bincount(self.values + 1)[1:]).tolist():
            sums[code] = zlib.crc32(self.levels[code].casefold().encode(errors="replace"))
        return sums[self.values]

    @cached_property
    def checksum(self) -> int:
        return zlib.crc32(self.comparable.data)

    @cached_property
    def categories(self) -> tuple[Array, Sequence[str]]:
        """A code for each row, -1 where empty, and the name of each code."""
        if self.levels is not None:
            return self.values, self.levels
        empty = np.isnan(values := self.values)
        distinct = np.unique(values[~empty])
        codes = np.where(empty, -1, np.searchsorted(distinct, values))
        return codes, list(map(self._spelled, distinct))

    def _spelled(self, value: float) -> str:
        return self.truth_words[int(value)] if self.truth_words else f"{value:.15g}"

    def cell(self, row: int) -> str:
        value = self.store[row : row + 1][0]
        if self.levels is not None:
            return self.levels[value] if value >= 0 else ""
        return "" if np.isnan(value) else self._spelled(value)

    def take(self, rows: Array | slice) -> Column:
        """The values of some rows, without their originals."""
        return replace(self, store=self.store[rows], original=None, codes=(), cleaned=None)

    def changed(self, **changes: Any) -> Column:
        """With the same values, and so with what is known of them."""
        column = replace(self, **changes)
        known = vars(self).keys() & {"extent", "missing", "checksum"}
        vars(column).update({name: vars(self)[name] for name in known})
        return column

    def given(self, role: Role, reason: str) -> Column:
        if role is Role.FEATURE and not self.numeric:
            raise InputError(f"column {self.name!r} holds text, so it cannot be searched")
        return self.changed(role=role, reason=reason)
