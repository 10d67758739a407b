"""Algorithms run on a table, alone or as a sweep."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from subtui.algorithms.base import Algorithm, Data
from subtui.geometry.categories import is_category
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster, Clustering, from_clusters
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work, finish
from subtui.model.provenance import Run
from subtui.model.table import Subspace
from subtui.parallel import Pool

type Outcome = Clustering[Run] | InputError


class _Output(NamedTuple):
    """Rows and columns are numbered by their place in the `Data`."""

    spec: str
    seconds: float
    clusters: list[Cluster]
    unassessed: Array
    takes_categories: bool
    remark: str


def _timed(data: Data, algorithm: Algorithm) -> Work[_Output]:
    yield Progress(f"{algorithm.name}: choosing parameters")
    algorithm = algorithm.resolved(data)
    algorithm.load()
    began = time.perf_counter()
    clusters = yield from algorithm.run(data)
    seconds = time.perf_counter() - began
    filled = [cluster for cluster in clusters if len(cluster.rows)]
    unassessed, remark = (
        np.flatnonzero(algorithm.unassessed(data)),
        algorithm.remark(data, len(filled)),
    )
    return _Output(algorithm.spec, seconds, filled, unassessed, algorithm.takes_categories, remark)


def _attempt(data: Data, algorithm: Algorithm) -> _Output | InputError:
    try:
        return finish(_timed(data, algorithm))
    except InputError as error:
        return error


def _in_table(
    output: _Output, prepared: Prepared, view: Subspace, categories: Subspace
) -> Clustering[Run]:
    """With the table's numbers for rows and columns."""
    table, clusters = prepared.table, output.clusters
    columns = view or table.features
    if not table.is_whole or columns != tuple(range(len(columns))):
        rows = table.rows.astype(np.int32)
        clusters = [Cluster(rows[c.rows], tuple(columns[j] for j in c.columns)) for c in clusters]
    names = tuple(table.names(columns))
    used = tuple(table.names(categories)) if output.takes_categories else ()
    run = Run(
        output.spec,
        prepared.seed,
        prepared.mode,
        output.seconds,
        names,
        bool(view),
        used,
        output.remark,
    )
    name = f"{output.spec} in {table.title(view)}" if view else output.spec
    found = from_clusters(name, clusters, run, table)
    return replace(found, unassessed=table.rows[output.unassessed])


def run_all(
    prepared: Prepared, algorithms: Sequence[Algorithm], pool: Pool, view: Subspace = ()
) -> Work[None]:
    """Yields each run's `Outcome` as a partial result. A single run that fails raises.

    They run in all features, or in the columns of a `view`, prepared as its picture is.
    """
    data = Data.of(prepared, view or prepared.table.features, as_drawn=bool(view))
    table = prepared.table
    categories: Subspace = ()
    if not view and any(algorithm.takes_categories for algorithm in algorithms):
        categories = tuple(j for j in table.texts if is_category(table.columns[j], table.rows))
        data = data.with_categories(table, categories)
    outputs: Iterable[_Output | InputError]
    if len(algorithms) == 1:
        outputs = [(yield from _timed(data, algorithms[0]))]
    else:
        yield Progress("clustering", 0, len(algorithms))
        outputs = pool.map(_attempt, data, algorithms)
    for done, output in enumerate(outputs, 1):
        outcome = (
            output
            if isinstance(output, InputError)
            else _in_table(output, prepared, view, categories)
        )
        yield Progress("clustering", done, len(algorithms), outcome)
