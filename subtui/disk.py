"""Columns that stay on disk, and passes over a table's rows wherever it lies."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from subtui.model.arrays import Array
from subtui.model.column import Column
from subtui.model.progress import counted
from subtui.model.table import NO_ROWS, Table
from subtui.parallel import Pool

_NO_NUMBERS = np.zeros(0)
_HELD_ROWS = 20_000, 100_000  # the fewest serve every sample; the most, small groups' too
_HELD_CELLS = 8_000_000  # 64 MB
_ADDED_ROWS = 5000  # that a column holds on to when they are asked for: a screenful, or a cluster's


class Shelf(Protocol):
    """A table's numbers on disk, by key. Its rows lie in parts, which are read one by one."""

    @property
    def starts(self) -> Array:
        """Each part's first row, and then the number of rows."""

    @property
    def is_shared(self) -> bool:
        """Whether other machines may be able to read it."""

    def numbers(self, part: int, keys: Sequence[int]) -> Iterator[list[Array]]:
        """The part in batches of rows: for each key float64, NaN where empty, maybe read-only."""


class Place(NamedTuple):
    """Where a column lies on its shelf, and the numbers that stand for an empty cell there."""

    key: int
    emptied: Array = _NO_NUMBERS

    def cleaned(self, values: Array) -> Array:
        if not len(self.emptied):
            return values
        return np.where(np.isin(values, self.emptied), np.nan, values)


class Survey(NamedTuple):
    """A column's empty cells, and its lowest and highest number."""

    missing: int = 0
    low: float = np.nan
    high: float = np.nan

    @classmethod
    def of(cls, values: Array) -> Survey:
        if len(values) and not np.isnan(low := values.min()):
            return cls(0, float(low), float(values.max()))
        missing = np.count_nonzero(np.isnan(values))
        if missing == len(values):
            return cls(len(values))
        return cls(int(missing), float(np.fmin.reduce(values)), float(np.fmax.reduce(values)))

    def joined(self, other: Survey) -> Survey:
        low, high = np.fmin(self.low, other.low), np.fmax(self.high, other.high)
        return Survey(self.missing + other.missing, float(low), float(high))


class _Held(NamedTuple):
    rows: Array = NO_ROWS
    values: Array = _NO_NUMBERS

    def has(self, rows: Array) -> Array:
        if not len(self.rows):
            return np.zeros(len(rows), bool)
        return self.rows.take(np.searchsorted(self.rows, rows), mode="clip") == rows

    def values_of(self, rows: Array) -> Array:
        return self.values[np.searchsorted(self.rows, rows)]

    def with_more(self, rows: Array, values: Array) -> _Held:
        if not len(self.rows):
            return _Held(rows, values)
        rows, firsts = np.unique(np.append(self.rows, rows), return_index=True)
        return _Held(rows, np.append(self.values, values)[firsts])

    @property
    def is_too_much(self) -> bool:
        """There is room for the table's sample, and for those of two drills."""
        return len(self.rows) > 3 * _HELD_ROWS[1]


@dataclass(eq=False)
class OnDisk:
    """The first `size` numbers of a column on a shelf. Some rows of it are held in memory."""

    shelf: Shelf
    place: Place
    size: int
    survey: Survey
    held: _Held = field(default=_Held(), init=False, repr=False)

    def __len__(self) -> int:
        return self.size

    @property
    def missing(self) -> int:
        return self.survey.missing

    @property
    def extent(self) -> tuple[float, float]:
        return self.survey.low, self.survey.high

    def __getitem__(self, wanted: Any) -> Array:
        if isinstance(wanted, slice):
            start, stop, step = wanted.indices(self.size)
            if stop - start > _ADDED_ROWS:
                return self._read_span(start, stop)[::step]
            wanted = np.arange(start, stop, step)
        rows = np.asarray(wanted)
        if rows.dtype == bool or rows.size > _HELD_ROWS[1]:
            return self[:][rows]
        return self._look_up(rows.ravel()).reshape(rows.shape)[()]

    def _read_span(self, start: int, stop: int) -> Array:
        values, starts = np.empty(stop - start), self.shelf.starts
        for part in np.flatnonzero((starts[:-1] < stop) & (starts[1:] > start)).tolist():
            first = int(starts[part])
            for (batch,) in self.shelf.numbers(part, [self.place.key]):
                inside = batch[max(start - first, 0) : stop - first]
                values[max(first - start, 0) :][: len(inside)] = self.place.cleaned(inside)
                if (first := first + len(batch)) >= stop:
                    break
        return values

    def _look_up(self, rows: Array) -> Array:
        held = self.held
        if not len(others := np.unique(rows[~held.has(rows)])):
            return held.values_of(rows)
        parts = _by_part(self.shelf, others)
        read = np.concatenate([_gathered((self.shelf, [self.place]), each)[0] for each in parts])
        held = held.with_more(others, read)
        if len(others) <= _ADDED_ROWS and not held.is_too_much:
            self.held = held
        return held.values_of(rows)

    def holds(self, rows: Array) -> bool:
        return rows is self.held.rows or bool(self.held.has(rows).all())

    def without(self, cells: Array) -> OnDisk:
        """With these cells empty. No other cell may have one of their numbers."""
        values = self[:]
        emptied = np.union1d(self.place.emptied, values[cells])
        values[cells] = np.nan
        return replace(self, place=Place(self.place.key, emptied), survey=Survey.of(values))

    def head(self, size: int) -> OnDisk:
        return replace(self, size=size, survey=Survey.of(self[:size]))


class _Part(NamedTuple):
    """Some rows of the file, ascending, that all lie in the part of that `number`."""

    number: int
    rows: Array


def _by_part(shelf: Shelf, rows: Array) -> list[_Part]:
    pieces = np.split(rows, np.searchsorted(rows, shelf.starts[1:-1]))
    return [_Part(number, own) for number, own in enumerate(pieces) if len(own)]


def _taken(shelf: Shelf, places: Sequence[Place], part: _Part) -> Iterator[list[Array]]:
    """The numbers in the part's rows, for each batch that has some."""
    first, rows = int(shelf.starts[part.number]), part.rows
    for batch in shelf.numbers(part.number, [place.key for place in places]):
        inside, rows = np.split(rows, [np.searchsorted(rows, first + len(batch[0]))])
        if len(inside):
            pairs, own = zip(places, batch, strict=True), _as_index(inside - first)
            yield [place.cleaned(values[own]) for place, values in pairs]
        if not len(rows):
            return
        first += len(batch[0])


def _as_index(rows: Array) -> Array | slice:
    """Ascending rows as a slice if they can be, so that nothing is copied."""
    return slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] == len(rows) - 1 else rows


def _gathered(shared: tuple[Shelf, Sequence[Place]], part: _Part) -> Array:
    """Places × rows."""
    return np.hstack([np.array(batch) for batch in _taken(*shared, part)])


def _mapping(shelf: Shelf, pool: Pool) -> Callable[..., Iterator[Any]]:
    return pool.map if shelf.is_shared else pool.local


def _surveyed(shared: tuple[Shelf, Sequence[int]], part: int) -> list[Survey]:
    shelf, keys = shared
    surveys = [Survey()] * len(keys)
    for batch in shelf.numbers(part, keys):
        surveys = list(map(Survey.joined, surveys, map(Survey.of, batch), strict=True))
    return surveys


def survey(shelf: Shelf, keys: Sequence[int], pool: Pool) -> list[Survey]:
    """One for each key, in one pass."""
    parts, surveys = range(len(shelf.starts) - 1), [Survey()] * len(keys)
    found = _mapping(shelf, pool)(_surveyed, (shelf, keys), parts)
    for own in counted("reading", found, len(parts)):
        surveys = list(map(Survey.joined, surveys, own, strict=True))
    return surveys


def _stores(table: Table, positions: Sequence[int]) -> dict[int, OnDisk]:
    stores = ((j, table.columns[j].store) for j in positions)
    return {j: store for j, store in stores if isinstance(store, OnDisk)}


def is_on_disk(table: Table) -> bool:
    return any(isinstance(column.store, OnDisk) for column in table.columns)


def sample_size(table: Table) -> int:
    """How many rows of a table on disk are held in memory."""
    return int(np.clip(_HELD_CELLS // len(table.columns), *_HELD_ROWS))


def hold(table: Table, positions: Sequence[int], rows: Array, pool: Pool) -> None:
    """Reads these ascending rows in one pass, so that asking for them takes no other."""
    stores = [each for each in _stores(table, positions).values() if not each.holds(rows)]
    if not stores:
        return
    shelf, places = stores[0].shelf, [store.place for store in stores]
    parts = _by_part(shelf, rows)
    found = _mapping(shelf, pool)(_gathered, (shelf, places), parts)
    lines = np.hstack(list(counted("sampling", found, len(parts))))
    for store, values in zip(stores, lines, strict=True):
        held = store.held.with_more(rows, values)
        store.held = _Held(rows, values) if held.is_too_much else held


class Batch(NamedTuple):
    """Some `rows` of the file, and a `table` of only those and of the columns asked for."""

    rows: Array
    table: Table


@dataclass(frozen=True)
class Pass[Shared, Result]:
    """`task(shared, batch)` on all of a table's `rows`, at most `step` at a time."""

    task: Callable[[Shared, Batch], Result]
    shared: Shared
    step: int

    def over(
        self, table: Table, positions: Sequence[int], pool: Pool
    ) -> Iterator[tuple[Array, Result]]:
        """Each batch's rows and result, in order. A worker reads its part of a file itself."""
        columns = [table.columns[j] for j in positions]
        if not (stores := _stores(table, positions)):
            pieces = np.split(table.rows, range(self.step, len(table.rows), self.step))
            yield from zip(pieces, pool.local(self._on_rows, columns, pieces), strict=True)
            return
        shelf = next(iter(stores.values())).shelf
        places = {table.columns[j].name: store.place for j, store in stores.items()}
        parts = _by_part(shelf, table.rows)
        others = [column for column in columns if column.name not in places]
        items = ((part, _cut(others, part.rows)) for part in parts)
        shared = self, shelf, places, _cut(columns, NO_ROWS)
        found = _mapping(shelf, pool)(_on_part, shared, items)
        for part, own in zip(parts, found, strict=True):
            ends = np.cumsum([size for size, _ in own])
            yield from zip(np.split(part.rows, ends[:-1]), (each for _, each in own), strict=True)

    def _on_rows(self, columns: Sequence[Column], rows: Array) -> Result:
        return self.task(self.shared, Batch(rows, Table("", _cut(columns, rows))))


def _cut(columns: Sequence[Column], rows: Array) -> tuple[Column, ...]:
    index = _as_index(rows) if len(rows) else rows
    return tuple(column.take(index) for column in columns)


def _on_part[Shared, Result](
    shared: tuple[Pass[Shared, Result], Shelf, dict[str, Place], tuple[Column, ...]],
    item: tuple[_Part, tuple[Column, ...]],
) -> list[tuple[int, Result]]:
    """Each batch's size and result.

    All columns are shared without their rows. The item has those that are not on the shelf.
    """
    (work, shelf, places, columns), (part, others) = shared, item
    results, done = [], 0
    for lines in _taken(shelf, list(places.values()), part):
        span = slice(done, done := done + len(lines[0]))
        cells = {each.name: each.store[span] for each in others}
        cells |= zip(places, lines, strict=True)
        for start in range(0, len(lines[0]), work.step):
            some = slice(start, start + work.step)
            table = Table(
                "", tuple(replace(each, store=cells[each.name][some]) for each in columns)
            )
            batch = Batch(part.rows[span][some], table)
            results.append((table.size, work.task(work.shared, batch)))
    return results
