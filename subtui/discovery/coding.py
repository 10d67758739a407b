"""Code: columns as numbers of a common scale.

A column of numbers becomes one *code*, and a category becomes a 0/1 code for each of its values.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from subtui.discovery import parameters
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.table import Table

_BLOCK_CELLS = 1 << 17  # what stays in the processor's cache


class Source(NamedTuple):
    """A column. For a category, also the value that the code stands for, and all that are known."""

    column: str
    level: str | None = None
    levels: tuple[str, ...] = ()


class Scales(NamedTuple):
    """Float64 arrays with an entry for each code.

    A value outside `low` to `high` says nothing about its row. Where `bend` is not 0, a value
    becomes asinh((value − origin) / bend). It is then standardised by `centre` and `scale`.
    """

    low: Array
    high: Array
    origin: Array
    bend: Array
    centre: Array
    scale: Array

    def take(self, codes: Array | slice) -> Scales:
        return Scales(*(each[codes] for each in self))

    def apply(self, cells: Array) -> Array:
        """From rows × codes in the file's units to float32, with NaN where a cell says nothing."""
        values = cells - self.origin
        if len(bent := np.flatnonzero(self.bend)):
            values[:, bent] = np.arcsinh(values[:, bent] / self.bend[bent])
        values -= self.centre
        values /= self.scale
        by_code = values.T  # in the order of its memory, which makes a mask much quicker
        far = np.abs(by_code) > parameters.TAIL
        # Towards twice the tail, so gently that not even Cauchy's tails pile up.
        beyond = by_code[far]
        by_code[far] = parameters.TAIL * (2 * np.sign(beyond) - parameters.TAIL / beyond)
        for code in np.flatnonzero(np.isfinite(self.low) | np.isfinite(self.high)):
            is_wild = (cells[:, code] < self.low[code]) | (cells[:, code] > self.high[code])
            by_code[code, is_wild] = np.nan
        return values.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Known:
    """A grouping to look past. A value in class c becomes value · gains[c] + shifts[c].

    `gains` and `shifts` are classes × codes. Their last row is for a class that is not known.
    """

    column: str
    classes: Sequence[str]
    gains: Array
    shifts: Array


def class_numbers(table: Table, column: str, classes: Sequence[str], rows: Array | slice) -> Array:
    """Each row's place in `classes`, in another letter case if need be; else -1."""
    codes, names = table.columns[table.find(column)].categories
    place = {name.casefold(): i for i, name in enumerate(classes)}
    place |= {name: i for i, name in enumerate(classes)}
    numbers = [place.get(name, place.get(name.casefold(), -1)) for name in names]
    return np.array([*numbers, -1])[codes[rows]]


def read_cells(table: Table, sources: Sequence[Source], rows: Array | slice) -> Array:
    """Rows × sources in the file's units, as float64.

    An empty cell is NaN, and so is a category's value that is not known.
    """
    cells, numbers = [], {}
    for name, level, levels in sources:
        column = table.columns[table.find(name)]
        if level is not None:
            if name not in numbers:
                numbers[name] = class_numbers(table, name, levels, rows)
            cells.append(np.where(numbers[name] < 0, np.nan, numbers[name] == levels.index(level)))
        elif column.numeric:
            cells.append(column.store[rows])
        else:
            raise InputError(f"column {column.name!r} holds text where numbers are needed")
    return np.array(cells).T


@dataclass(frozen=True, eq=False)
class Coding:
    """Finds its columns by name, so it can code the rows of another table."""

    sources: Sequence[Source]
    scales: Scales
    known: Known | None = None

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(source.column for source in self.sources))

    def take(self, codes: Array) -> Coding:
        known = self.known and replace(
            self.known, gains=self.known.gains[:, codes], shifts=self.known.shifts[:, codes]
        )
        return Coding([self.sources[code] for code in codes], self.scales.take(codes), known)

    def lenient(self) -> Coding:
        """One that takes a row whose class is not known as it is."""
        known = self.known and replace(self.known, shifts=np.nan_to_num(self.known.shifts))
        return replace(self, known=known)

    def encode(self, table: Table, rows: Array) -> Array:
        """Float32, rows × codes, with NaN where a cell is empty or says nothing."""
        values = np.empty((len(rows), len(self.sources)), np.float32, order="F")
        if known := self.known:
            classes = class_numbers(table, known.column, known.classes, rows)
        step = max(1, _BLOCK_CELLS // max(len(rows), 1))
        for start in range(0, len(self.sources), step):
            codes = slice(start, start + step)
            cells = read_cells(table, self.sources[codes], rows)
            if known:
                cells = cells * known.gains[:, codes][classes] + known.shifts[:, codes][classes]
            values[:, codes] = self.scales.take(codes).apply(cells)
        return values

    def empty(self, table: Table, rows: Array) -> Array:
        """Rows × codes: whether the cell is empty, or the row's class is needed and not known."""
        empty = np.isnan(read_cells(table, self.sources, rows))
        if (known := self.known) and np.isnan(known.shifts[-1]).any():
            empty[class_numbers(table, known.column, known.classes, rows) < 0] = True
        return empty
