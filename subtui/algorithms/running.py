"""Algorithms run on a table, alone or as a sweep."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from subtui.algorithms.base import Algorithm, Data
from subtui.geometry.prepare import Prepared
from subtui.model.clustering import Cluster, Clustering
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work, finish
from subtui.model.table import Subspace
from subtui.parallel import Pool

Outcome = Clustering | InputError


def _timed(data: Data, algorithm: Algorithm) -> Work[Clustering]:
    yield Progress(f"{algorithm.name}: choosing parameters")
    algorithm = algorithm.resolved(data)
    algorithm.load()
    began = time.perf_counter()
    clusters = yield from algorithm.run(data)
    origin = {"spec": algorithm.spec, "seed": data.seed, "seconds": time.perf_counter() - began}
    return Clustering(algorithm.spec, tuple(each for each in clusters if len(each.rows)), origin)


def _attempt(data: Data, algorithm: Algorithm) -> Outcome:
    try:
        return finish(_timed(data, algorithm))
    except InputError as error:
        return error


def _in_table(found: Clustering, prepared: Prepared, columns: Subspace) -> Clustering:
    """With the table's numbers for rows and columns."""
    table, clusters = prepared.table, found.clusters
    if not table.is_whole or columns != tuple(range(len(columns))):
        rows = table.rows.astype(np.int32)
        clusters = tuple(
            Cluster(rows[c.rows], tuple(columns[j] for j in c.columns)) for c in clusters
        )
    return replace(found, clusters=clusters, origin={**found.origin, "prepare": prepared.mode})


def run_all(
    prepared: Prepared, algorithms: Sequence[Algorithm], pool: Pool, columns: Subspace = ()
) -> Work[list[Outcome]]:
    """One run that fails raises. In a sweep, its error stands in its place.

    Each outcome is also yielded as a partial result. Given `columns` are prepared as pictures are.
    """
    as_drawn, columns = bool(columns), columns or prepared.table.features
    data, outcomes = Data.of(prepared, columns, as_drawn), list[Outcome]()
    runs: Iterable[Outcome]
    if len(algorithms) == 1:
        runs = [(yield from _timed(data, algorithms[0]))]
    else:
        yield Progress("clustering", 0, len(algorithms))
        runs = pool.map(_attempt, data, algorithms)
    for run in runs:
        outcomes.append(_in_table(run, prepared, columns) if isinstance(run, Clustering) else run)
        yield Progress("clustering", len(outcomes), len(algorithms), outcomes[-1])
    return outcomes
