"""A table's columns on a common scale, for scores and pictures."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from subtui import disk
from subtui.geometry.transforms import Linear, Ranked, Transform, tame
from subtui.model.arrays import Array
from subtui.model.limits import require_room
from subtui.model.table import Table
from subtui.parallel import Pool

FITTED_ROWS = 20_000
SHOWN_ROWS = 10_000


def scramble(keys: Array) -> Array:
    """Well-mixed 64-bit hashes of whole numbers."""
    mixed = (keys.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for _ in range(2):
        mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xD6E8FEB86659FD93)
    return mixed ^ (mixed >> np.uint64(32))


def jitter(keys: Array, salt: int) -> Array:
    """A number in 0 to 1 for each key, the same whichever keys come with it."""
    return scramble(keys.astype(np.uint64) ^ np.uint64(salt << 32 & (2**64 - 1))) / 2.0**64


class Fitted(NamedTuple):
    """All that it takes to prepare a column's cells, without its table."""

    transform: Transform
    salt: int
    blank: Array

    def spread(self, rows: Array) -> Array:
        keys = rows - np.searchsorted(self.blank, rows)  # so that blank rows change nothing
        return jitter(keys, self.salt)


@dataclass(frozen=True, eq=False)
class Prepared:
    """Columns are fitted when first used. `modes` overrides `mode` for some of them."""

    table: Table
    mode: str = "auto"
    seed: int = 0
    modes: Mapping[int, str] = field(default_factory=dict)
    _transforms: dict[int, Transform] = field(default_factory=dict, init=False, repr=False)
    _shown: dict[int, Array] = field(default_factory=dict, init=False, repr=False)
    made: dict[object, Any] = field(default_factory=dict, init=False, repr=False)
    """What else has been fitted to it, under a key of the maker's choice."""

    @cached_property
    def order(self) -> Array:
        """The rows, shuffled once. Every sample is a prefix of this."""
        return np.random.default_rng(self.seed).permutation(self.table.rows)

    @cached_property
    def independent(self) -> Array:
        """Those of `order` that are the first of their unit. Evidence is counted in these."""
        if self.table.replicates is None:
            return self.order
        return self.order[np.sort(np.unique(self.table.units[self.order], return_index=True)[1])]

    @cached_property
    def at_hand(self) -> Array:
        """The rows whose cells are quick to get, ascending: of a table on disk, a sample."""
        if not disk.is_on_disk(self.table):
            return self.table.rows
        return np.sort(self.order[: disk.sample_size(self.table)])

    def sample_among(self, rows: Array) -> Array:
        """Those of these rows that are `at_hand`; all of them, if none is."""
        if self.at_hand is self.table.rows:
            return rows
        found = self.at_hand[self.table.mask(rows)[self.at_hand]]
        return found if len(found) else rows

    @property
    def shown(self) -> Array:
        """The rows that plots draw."""
        return self.order[:SHOWN_ROWS]

    def mode_of(self, position: int) -> str:
        return self.modes.get(position, self.mode)

    def transform(self, position: int) -> Transform:
        if position not in self._transforms:
            self._transforms[position] = self._fit(position)
        return self._transforms[position]

    def column(self, position: int, rows: Array | None = None) -> Array:
        """Float32 values from 0 to 1, NaN where empty; by default of the shown rows."""
        if rows is None:
            if position not in self._shown:
                self._shown[position] = self.column(position, self.shown)
            return self._shown[position]
        values = self.table.columns[position].store[rows]
        return (
            self.transform(position).apply(values, self.spread(position, rows)).astype(np.float32)
        )

    def spread(self, position: int, rows: Array) -> Array:
        """Where each row goes among those that it ties with, from 0 to 1."""
        return self.fitted(position).spread(rows)

    def fitted(self, position: int) -> Fitted:
        name = self.table.columns[position].name
        salt = zlib.crc32(name.encode(errors="replace")) + self.seed
        return Fitted(self.transform(position), salt, self.table.blank)

    def hold_sample(self, pool: Pool) -> None:
        """Of a table on disk, reads the rows that are to be `at_hand`."""
        if disk.is_on_disk(self.table):
            used = [j for j, each in enumerate(self.table.columns) if not each.is_excluded]
            disk.hold(self.table, used, self.at_hand, pool)

    def matrix(self, positions: Iterable[int], rows: Array | None = None) -> Array:
        """A line for each column."""
        positions = list(positions)
        require_room(len(self.shown if rows is None else rows), len(positions))
        return np.array([self.column(position, rows) for position in positions])

    def _range(self, position: int) -> tuple[float, float]:
        values = self.table.cells(position)
        low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        return (0.0, 0.0) if np.isnan(low) else (low, high - low)

    @cached_property
    def _widest_span(self) -> float:
        return max(self._range(position)[1] for position in self.table.features)

    def _fit(self, position: int) -> Transform:
        mode, column = self.mode_of(position), self.table.columns[position]
        if mode in ("minmax", "none"):
            low, span = self._range(position)
            if mode == "none":  # one factor for all columns leaves their proportions as they are
                return Linear(low, max(span, self._widest_span) or 1.0, "as in the file")
            return Linear(low, span or 1.0)
        sparse = column.missing - len(self.table.blank) > len(self.table.filled_rows) // 2
        values = column.store[self.order if sparse else self.order[:FITTED_ROWS]]
        ordered = np.sort(values[~np.isnan(values)][:FITTED_ROWS])
        if not len(ordered):
            return Linear(0.0, 1.0, "empty here")
        return Ranked(ordered) if mode == "rank" else tame(ordered)
