"""Subspaces in which known classes stay apart."""

from dataclasses import dataclass

import numpy as np

from subtui import kernels
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.spec import parameter
from subtui.model.table import Reason, Role
from subtui.subspaces.scores.base import Sample, Score, Scorer

_QUERIES = 240
_MAX_ROWS = 2000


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
        named = [column for column in labels if column.reason == Reason.LABEL_OPTION] or labels
        if len(named) != 1:
            raise InputError("say which classes to follow: label:column=NAME, or mark some rows")
        return named[0].categories[0]


class _LabelScorer(Scorer):
    def __init__(self, sample: Sample, classes: Array, k: int, own: int | None) -> None:
        super().__init__(sample)
        order = sample.prepared.order
        rows = order[classes[order] >= 0]
        codes = np.unique(classes[rows], return_inverse=True)[1]
        sizes = np.bincount(codes)
        if np.count_nonzero(sizes > 1) < 2:
            raise InputError("the label score needs two classes with two rows each")
        # The classes take turns to be queried, so that a small one counts as much as a large one.
        turn = np.empty(len(rows), np.intp)
        turn[np.argsort(codes, kind="stable")] = np.concatenate(list(map(np.arange, sizes)))
        queries = np.argsort(np.where(sizes[codes] > 1, turn, len(rows)), kind="stable")[:_QUERIES]
        others = np.setdiff1d(np.arange(min(len(rows), sample.size, _MAX_ROWS)), queries)
        chosen = np.concatenate([queries, others])
        self._codes = np.unique(codes[chosen], return_inverse=True)[1]
        self._queries, self._k = len(queries), min(k, max(1, len(chosen) // 3))
        self.columns = tuple(j for j in self.columns if j != own)
        if not self.columns:
            raise InputError("the label score needs a column besides the label")
        self._values = sample.prepared.matrix(self.columns, rows[chosen])
        self._least = min(sample.least_rows(self._k), len(chosen))
        self.chance = 0.01 + 2 / (self._queries * self._k) ** 0.5

    def __call__(self, subspaces: Array) -> Array:
        return np.array([self._purity(np.searchsorted(self.columns, each)) for each in subspaces])

    def _purity(self, lines: Array) -> float:
        complete = ~np.isnan(self._values[lines]).any(0)
        lists = kernels.agreement.neighbour_lists(self._values, lines, self._queries, self._k)
        asked = np.flatnonzero(lists[:, 0] != kernels.agreement.ABSENT)
        if complete.sum() < self._least or not len(asked):
            return np.nan
        own, sizes = self._codes[asked], np.bincount(self._codes[complete])
        same = (self._codes[lists[asked]] == own[:, None]).mean(1)
        chance, most = (sizes[own] - 1) / (complete.sum() - 1), (sizes[own] - 1) / self._k
        gains = (same - chance) / np.maximum(np.minimum(most, 1) - chance, 1e-9)
        return float(np.average(gains, weights=1 / np.bincount(own)[own]))
