"""A table in an order that follows from its content, whatever the order in its file."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from subtui import kernels
from subtui.geometry.prepare import FITTED_ROWS, Prepared, jitter, scramble
from subtui.geometry.transforms import Transform
from subtui.model.arrays import Array
from subtui.model.column import Column, Role
from subtui.model.table import Subspace


@dataclass(frozen=True, eq=False)
class Canonical(Prepared):
    """The columns of `original` in the order of their names, and its rows shuffled by their cells.

    Rows keep their numbers. `in_file` has each column's position in the original.
    """

    original: Prepared = field(kw_only=True)
    in_file: Array = field(kw_only=True)

    @classmethod
    def of(cls, prepared: Prepared) -> Canonical:
        if cls not in prepared.made:
            columns = prepared.table.columns
            by_name = sorted(range(len(columns)), key=lambda j: columns[j].name)
            table = replace(prepared.table, columns=tuple(columns[j] for j in by_name))
            modes = {place: prepared.mode_of(j) for place, j in enumerate(by_name)}
            prepared.made[cls] = cls(
                table,
                prepared.mode,
                prepared.seed,
                modes,
                original=prepared,
                in_file=np.array(by_name, np.intp),
            )
        return prepared.made[cls]

    def own(self, subspaces: Iterable[Subspace]) -> list[Subspace]:
        """Subspaces of the original, by their positions here."""
        places = np.argsort(self.in_file).tolist()
        return [tuple(sorted(places[j] for j in subspace)) for subspace in subspaces]

    @cached_property
    def order(self) -> Array:
        rows = self.table.rows
        return rows[np.argsort(self._keys[rows])]

    def spread(self, position: int, rows: Array) -> Array:
        return jitter(self._keys[rows], self._salt(self.table.columns[position]))

    def _fit(self, position: int) -> Transform:
        if len(self.table.rows) <= FITTED_ROWS:  # fitted to all, so their order is of no account
            return self.original.transform(int(self.in_file[position]))
        return super()._fit(position)

    def _salt(self, column: Column) -> int:
        return zlib.crc32(column.name.encode(errors="replace")) + self.seed % 2**32

    @cached_property
    def _keys(self) -> Array:
        """For each row of the file, a hash of its features and of which copy of those it is.

        Without the latter, a sample would take all copies of a row or none.
        """
        table = self.table
        hashes = np.zeros(len(table.rows), np.uint64)
        for j in table.features:
            cells = np.ascontiguousarray(table.cells(j), float)
            kernels.hashes.add_column(cells, self._salt(table.columns[j]), hashes)
        keys = np.zeros(table.size, np.uint64)
        keys[table.rows] = scramble(hashes + self._earlier_copies(hashes))
        return keys

    def _earlier_copies(self, hashes: Array) -> Array:
        """For each row under analysis, how many with its hash come before it.

        Their classes and units decide that, so a label column never changes the sampled features.
        """
        table, earlier = self.table, np.zeros(len(hashes), np.uint64)
        if are_all_different(hashes):
            return earlier
        by_labels = np.zeros(len(hashes), np.uint64)
        for column in table.columns:
            if column.role is Role.LABEL or column is table.replicates:
                cells = column.comparable[table.rows]
                kernels.hashes.add_column(cells, self._salt(column), by_labels)
        earlier[np.lexsort((by_labels, hashes))] = places_among_equals(np.sort(hashes))
        return earlier


def are_all_different(keys: Array) -> bool:
    return bool(np.diff(np.sort(keys)).all())


def places_among_equals(ordered: Array) -> Array:
    """For each of these ascending keys, how many before it are the same."""
    return np.arange(len(ordered)) - np.searchsorted(ordered, ordered)
