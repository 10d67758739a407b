"""The algorithms and the discovery as scikit-learn estimators."""

from dataclasses import dataclass, field, make_dataclass
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from subtui.algorithms import ALGORITHMS
from subtui.algorithms.base import Algorithm
from subtui.api.clustering import cluster
from subtui.api.discovering import discover
from subtui.discovery.labeller import label_rows
from subtui.discovery.result import Alternative
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER
from subtui.model.column import Column
from subtui.model.table import Table
from subtui.parallel import Pool

__all__ = ["P3C", "Clique", "Discovery", "Doc", "Inscy", "MineClus", "Proclus", "Subclu"]


class _Estimator(ClusterMixin, BaseEstimator):
    """Every column is a feature, and NaN is an empty cell."""

    prepare: str
    random_state: Any
    n_jobs: int | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _table(self, values: Any, reset: bool = True) -> Table:
        values = validate_data(
            self,
            values,
            reset=reset,
            dtype=np.float64,
            ensure_all_finite="allow-nan",
            ensure_min_samples=1 + reset,
        )
        names = getattr(self, "feature_names_in_", [f"x{j}" for j in range(values.shape[1])])
        return Table("X", tuple(map(Column, names, np.ascontiguousarray(values.T), strict=True)))

    def _options(self) -> dict[str, Any]:
        given = self.random_state
        seed = given if isinstance(given, Integral) else check_random_state(given).randint(2**31)
        return {"prepare": self.prepare, "seed": seed, "threads": effective_n_jobs(self.n_jobs)}


@dataclass(eq=False, repr=False, kw_only=True)
class Discovery(_Estimator):
    """Finds the alternative clusterings.

    `labels_` is the best one, `alternatives_` has a column of labels for each, `subspaces_` their
    columns, and `result_` their explanations. With nothing found, every label is -1; but if a
    number of `clusters` is asked for, `labels_` is then the best cut into that many.
    """

    clusters: int | None = None
    prepare: str = "auto"
    random_state: Any = 0
    n_jobs: int | None = None

    def fit(self, X: Any, y: Any = None) -> Self:
        table = self._table(X)
        self.result_ = discover(table, clusters=self.clusters, **self._options())
        self.alternatives_ = self.result_.labels
        self.subspaces_ = [each.columns for each in self.result_.alternatives]
        self.labels_ = np.full(table.size, NO_CLUSTER)
        if best := self._best():
            self.labels_ = best.labels.astype(int)
        return self

    def predict(self, X: Any) -> Array:
        check_is_fitted(self)
        table = self._table(X, reset=False)
        if not (best := self._best()) or not best.model:
            return np.full(table.size, NO_CLUSTER)
        return label_rows(best.model, table, Pool(1)).clip(NO_CLUSTER).astype(int)

    def _best(self) -> Alternative | None:
        answers = self.result_.discovery.answers if self.clusters else self.result_.alternatives
        return answers[0] if answers else None


class _Algorithm(_Estimator):
    algorithm: ClassVar[type[Algorithm]]

    def fit(self, X: Any, y: Any = None) -> Self:
        table = self._table(X)
        given = {each.name: getattr(self, each.name) for each in self.algorithm.parameters()}
        found = cluster(table, self.algorithm(**given), **self._options()).clusterings[0]
        self.spec_ = found.name
        # Labels have to be consecutive, so the clusters that are no row's label come last.
        is_label = np.isin(np.arange(len(found)), found.labels)
        order = np.argsort(~is_label, kind="stable")
        self.clusters_ = [(found.clusters[i].rows, found.clusters[i].columns) for i in order]
        self.labels_ = np.append(np.argsort(order), NO_CLUSTER)[found.labels]
        return self


_ABOUT = """

`clusters_` has each cluster's rows and columns, and `spec_` the parameters that were used.
`labels_` indexes it. Where clusters overlap, a row goes with the one that has the most columns.
"""


def _estimator(name: str) -> Any:
    """Its parameters are the algorithm's, with the same defaults."""
    algorithm = ALGORITHMS[name.lower()]
    defaults = {each.name: each.default for each in algorithm.parameters()}
    defaults |= {"prepare": "auto", "random_state": 0, "n_jobs": None}
    fields = [(key, Any, field(default=value)) for key, value in defaults.items()]
    about = {"algorithm": algorithm, "__doc__": algorithm.summary() + _ABOUT}
    made = make_dataclass(
        name, fields, bases=(_Algorithm,), namespace=about, eq=False, repr=False, kw_only=True
    )
    made.__module__ = __name__
    return made


Clique, Subclu, Inscy, Proclus = map(_estimator, ("Clique", "Subclu", "Inscy", "Proclus"))
Doc, MineClus, P3C = map(_estimator, ("Doc", "MineClus", "P3C"))


def expected_failures(estimator: Any) -> dict[str, str]:
    """The checks of scikit-learn that an estimator does not pass, and why."""
    too_few = "its tests of significance find no interval in the 50 rows of this check"
    return {"check_clustering": too_few} if isinstance(estimator, P3C) else {}
