"""Subspaces in which known classes stay apart."""

from dataclasses import dataclass

import numpy as np

from subtui import kernels
from subtui.model.arrays import Array
from subtui.model.column import Reason, Role
from subtui.model.errors import InputError
from subtui.model.spec import parameter
from subtui.subspaces.canonical import places_among_equals
from subtui.subspaces.scores.base import Sample, Score, Scorer

_QUERIES = 240
_MAX_ROWS = 2000
_ROWS_OF_A_UNIT = 6  # that take part; each more is a further neighbour to find and to pass over


@dataclass(frozen=True)
class Label(Score):
    """How often a row's neighbours are in its own class, beyond chance."""

    name = "label"
    column: str | None = parameter(None, "the classes; auto takes the marks, or else --label")
    k: int = parameter(10, "neighbours that are looked at", low=1, high=200)

    def bind(self, sample: Sample) -> Scorer:
        own = None if self.column is None else sample.prepared.table.find(self.column)
        return _LabelScorer(sample, self._classes(sample), self.k, own)

    def _classes(self, sample: Sample) -> Array:
        table = sample.prepared.table
        if self.column is not None:
            return table.columns[table.find(self.column)].categories[0]
        if sample.marks is not None:
            return sample.marks + 1  # the unmarked rows are a class too
        labels = [table.columns[j] for j in table.having(Role.LABEL)]
        named = [column for column in labels if column.reason == Reason.LABEL_OPTION]
        named = named or [column for column in labels if column.is_joined] or labels
        if len(named) != 1:
            raise InputError("say which classes to follow: label:column=NAME, or mark some rows")
        return named[0].categories[0]


class _LabelScorer(Scorer):
    def __init__(self, sample: Sample, classes: Array, k: int, own: int | None) -> None:
        super().__init__(sample)
        order, table = sample.prepared.order, sample.prepared.table
        rows, self._spare, size = order[classes[order] >= 0], 0, sample.size
        if table.replicates:
            rows, self._spare = (
                rows[_turns(table.units[rows]) < _ROWS_OF_A_UNIT],
                _ROWS_OF_A_UNIT - 1,
            )
            size *= _ROWS_OF_A_UNIT
        codes = np.unique(classes[rows], return_inverse=True)[1]
        sizes = np.bincount(codes)
        if np.count_nonzero(sizes > 1) < 2:
            raise InputError("the label score needs two classes with two rows each")
        # The classes take turns to be queried, so that a small one counts as much as a large one.
        turns = np.where(sizes[codes] > 1, _turns(codes), len(rows))
        queries = np.argsort(turns, kind="stable")[:_QUERIES]
        others = np.setdiff1d(np.arange(min(len(rows), size, _MAX_ROWS)), queries)
        chosen = np.concatenate([queries, others])
        self.rows = len(chosen)
        self._codes = np.unique(codes[chosen], return_inverse=True)[1]
        self._queries, self._k = len(queries), min(k, max(1, len(chosen) // 3))
        self.columns = tuple(j for j in self.columns if j != own)
        if not self.columns:
            raise InputError("the label score needs a column besides the label")
        self._values = sample.prepared.matrix(self.columns, rows[chosen])
        self._least = min(sample.least_rows(self._k), len(chosen))
        self._units = np.unique(table.units[rows[chosen]], return_inverse=True)[1]
        # Replicates ask the same question, and may all get their answer from one other unit.
        answers = max(1, self._k / np.bincount(self._units).mean())
        self.chance = 0.01 + 2 / (len(set(self._units[: self._queries])) * answers) ** 0.5

    def __call__(self, subspaces: Array) -> Array:
        return np.array([self._purity(np.searchsorted(self.columns, each)) for each in subspaces])

    def _purity(self, lines: Array) -> float:
        complete = ~np.isnan(self._values[lines]).any(0)
        wanted = self._k + self._spare
        lists = kernels.agreement.neighbour_lists(self._values, lines, self._queries, wanted)
        asked = np.flatnonzero(lists[:, 0] != kernels.agreement.ABSENT)
        if complete.sum() < self._least or not len(asked):
            return np.nan
        own, sizes = self._codes[asked], np.bincount(self._codes[complete])
        lists, peers, others = lists[asked], sizes[own] - 1, complete.sum() - 1
        if self._spare:
            lists = self._of_other_units(lists, asked, lines)
            is_replicate = (self._units[asked, None] == self._units) & complete
            peers = sizes[own] - (is_replicate & (self._codes == own[:, None])).sum(1)
            others = complete.sum() - is_replicate.sum(1)
        same = (self._codes[lists] == own[:, None]).mean(1)
        chance, most = peers / others, peers / self._k
        gains = (same - chance) / np.maximum(np.minimum(most, 1) - chance, 1e-9)
        return float(np.average(gains, weights=1 / np.bincount(own)[own]))

    def _of_other_units(self, lists: Array, asked: Array, lines: Array) -> Array:
        """The k nearest of each list that are no replicates of the row that it is for."""
        values = self._values[lines]
        squares = np.square(values[:, lists] - values[:, asked, None]).sum(axis=0)
        squares[self._units[lists] == self._units[asked, None]] = np.inf
        return np.take_along_axis(lists, np.argsort(squares, kind="stable")[:, : self._k], axis=1)


def _turns(keys: Array) -> Array:
    """For each entry, how many before it have the same key."""
    order, turns = np.argsort(keys, kind="stable"), np.empty(len(keys), np.intp)
    turns[order] = places_among_equals(keys[order])
    return turns
