"""What a score must provide, and the rows that it is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from subtui import kernels
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.spec import Unit
from subtui.model.table import Subspace
from subtui.parallel import Pool
from subtui.subspaces.blocks import by_blocks
from subtui.subspaces.canonical import Canonical

_SPARE_ROWS = 3


@dataclass(frozen=True, eq=False)
class Sample:
    """A subspace is scored on the first `size` of `rows` that are complete in its columns.

    A table with empty cells gets spare rows, so that most subspaces are scored on equally many.
    `in_file` has each of the prepared columns' position in the table that was given, and `marks`
    gives each row of the file its marked class, or -1. A score can prepare itself on the `pool`.
    """

    prepared: Prepared
    rows: Array
    size: int
    in_file: Array
    pool: Pool
    marks: Array | None = None

    @classmethod
    def draw(
        cls, prepared: Prepared, size: int, marks: Array | None = None, pool: Pool | None = None
    ) -> Sample:
        """The same one, however the file's rows and columns are ordered."""
        canonical = Canonical.of(prepared)
        sample = cls.leading(canonical, size, pool or Pool(1))
        return replace(sample, in_file=canonical.in_file, marks=marks)

    @classmethod
    def leading(cls, prepared: Prepared, size: int, pool: Pool) -> Sample:
        """The first rows of its order, with the columns as they stand."""
        table = prepared.table
        holes = any(map(table.has_empty_cells, table.features))
        rows = prepared.independent[: size * (_SPARE_ROWS if holes else 1)]
        return cls(prepared, rows, min(size, len(rows)), np.arange(len(table.columns)), pool)

    @property
    def features(self) -> Subspace:
        return self.prepared.table.features

    def least_rows(self, k: int) -> int:
        """The fewest complete rows that are worth a score."""
        if self.size < 4:
            raise InputError(f"a search needs at least 4 rows, and there are {self.size}")
        return max(k + 2, min(self.size // 2, max(5 * k, min(self.size, 2000) // 20)))

    def neighbours(self, k: int) -> int:
        """`k`, or fewer if the table has too few rows for it."""
        return k if k + 2 <= self.size else max(1, self.size // 3)


class Columns:
    """Non-negative values, a line for each feature, ready for the neighbour kernel."""

    def __init__(self, values: Array, features: Subspace, size: int, pool: Pool) -> None:
        self.values, self.size = np.ascontiguousarray(values, np.float32), size
        (self.sorted_rows,) = by_blocks(pool, _sorted_rows, self.values)
        self.line = np.zeros(max(features) + 1, np.intp)
        self.line[list(features)] = np.arange(len(features))

    def kth_distances(self, subspaces: Array, k: int) -> Array:
        return kernels.neighbours.kth_distances(
            self.values, self.sorted_rows, self.line[subspaces], k, self.size
        )


def _sorted_rows(values: Array) -> list[Array]:
    return [np.argsort(values, axis=1).astype(np.uint32)]


class Rule(Protocol):
    """Steers one climb of the lattice, and is asked about each level in turn."""

    def judge(self, level: Array, scores: Array, parents: Array) -> tuple[Array, Array]:
        """Which subspaces to report and which to extend, given their best parents' scores."""


@dataclass
class ChanceRule:
    """Reports what beats chance, if every column in it adds something.

    `diluted` gives the score that parents would have with a column of noise added. Two columns
    that both have structure are extended even if they look unrelated: a third may tie them.
    """

    chance: float
    diluted: Callable[[Array, int], Array] = lambda parents, width: parents
    _shaped: Array | None = None

    def judge(self, level: Array, scores: Array, parents: Array) -> tuple[Array, Array]:
        width, reported = level.shape[1], scores > self.chance
        if self._shaped is None:
            self._shaped = level[reported, 0]
            return reported, np.ones(len(level), bool)
        reported &= scores > self.diluted(parents, width) + self.chance / (2 * width)
        return reported, reported | (width == 2 and np.isin(level, self._shaped).all(1))


class Scorer:
    """A score bound to a sample. Positions are those in the sample's table, except in `of`."""

    chance: float | None = None
    """Scores up to this are to be expected from a table with no structure, if that is known."""

    knows_single_columns = False
    """Whether their scores are at hand, and so not worth a task."""

    parts = 1
    """How many measurements a score is `combined` from. Spare cores take them side by side."""

    def __init__(self, sample: Sample) -> None:
        self.columns: Subspace = sample.features
        self.stand_ins: dict[int, int] = {}  # for columns that only repeat another
        self.notes: list[str] = []
        self.rows = sample.size  # that a subspace is scored on, at most
        self._places = np.argsort(sample.in_file)

    def __call__(self, subspaces: Array) -> Array:
        """A score for each line of column positions; NaN if it has too few complete rows."""
        raise NotImplementedError

    def measure(self, subspaces: Array, part: int) -> Array:
        return self(subspaces)

    def combined(self, subspaces: Array, measurements: Sequence[Array]) -> Array:
        return measurements[0]

    def load_kernels(self) -> None:
        """So that a search's time is not that of loading or compiling them."""
        self(np.array([self.columns[:2]], np.intp))

    def of(self, subspace: Subspace) -> float:
        """The score of any one subspace of the table that was given; NaN if it has none."""
        columns = sorted({self.stand_ins.get(j, j) for j in self._places[list(subspace)].tolist()})
        if not set(columns) <= set(self.columns):
            return np.nan
        return float(self(np.array([columns], np.intp))[0])

    def rule(self) -> Rule:
        return ChanceRule(self.chance or 0.0)

    def promising_pairs(self, most: int) -> tuple[Array, Array] | None:
        """Up to `most` pairs and their promise, if that can be told more cheaply than a score."""
        return None


@dataclass(frozen=True)
class Score(Unit):
    def bind(self, sample: Sample) -> Scorer:
        raise NotImplementedError
