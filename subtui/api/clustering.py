"""Subspace clustering algorithms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from subtui.algorithms import ALGORITHMS
from subtui.algorithms.base import Algorithm
from subtui.algorithms.running import Outcome, run_all
from subtui.api.request import Request
from subtui.api.result import Heading, Result, Watcher, run
from subtui.evaluation.criteria import assess
from subtui.evaluation.pruning import Cover
from subtui.export.files import RESULTS, write_results
from subtui.export.summaries import Grid
from subtui.files.results import sweep_document
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.progress import finish
from subtui.model.spec import parse_sweep
from subtui.model.table import Table
from subtui.model.text import count, listed
from subtui.parallel import Pool
from subtui.workspace.snapshot import SUFFIX

if TYPE_CHECKING:
    from pandas import DataFrame

    from subtui.views.plots import Plot

_LISTED = 12


@dataclass(frozen=True, eq=False, repr=False)
class ClusterResult(Result):
    """One clustering, or those of a sweep. `failures` says why any run gave none."""

    failures: tuple[str, ...] = ()
    suffixes = (SUFFIX, *RESULTS, ".svg", ".png")

    @property
    def clusterings(self) -> tuple[Clustering, ...]:
        return self.snapshot.results

    def to_dict(self) -> dict[str, Any]:
        return sweep_document(self.clusterings, self.table) | self._caveats

    @property
    def _caveats(self) -> dict[str, Any]:
        caveats = {"partial": self.snapshot.partial, "failures": list(self.failures)}
        return {key: value for key, value in caveats.items() if value}

    def to_frame(self) -> "DataFrame":
        """A row for each cluster."""
        from pandas import DataFrame

        rows = [
            (each.name, i, len(c.rows), self.table.names(c.columns), c.rows)
            for each in self.clusterings
            for i, c in enumerate(each.clusters)
        ]
        return DataFrame(rows, columns=["result", "cluster", "size", "columns", "rows"])

    def summary(self) -> Iterator[str | Grid]:
        for each in self.clusterings:
            covered = np.mean(each.labels(self.table.size)[self.table.rows] != -1)
            yield Heading(f"{each.name}: {count(len(each), 'cluster')}, {covered:.0%} of the rows")
            if len(self.clusterings) == 1 and len(each):
                order = sorted(
                    range(len(each)),
                    key=lambda i: -len(each.clusters[i].rows) * len(each.clusters[i].columns),
                )
                rows = [
                    [
                        str(i),
                        f"{len(each.clusters[i].rows):,}",
                        listed(self.table.names(each.clusters[i].columns), 10),
                    ]
                    for i in order[:_LISTED]
                ]
                yield Grid([">cluster", ">rows", "columns"], rows)
                yield from [f"and {len(each) - _LISTED:,} with fewer cells"] * (len(each) > _LISTED)

    def plots(self) -> "Sequence[Plot]":
        from subtui.export.pictures import quality_plots

        qualities = (finish(assess(self.table, each, Pool(1))) for each in self.clusterings[:1])
        return [
            plot for each in qualities for plot in quality_plots(self.snapshot.stage.prepared, each)
        ]

    def _write(self, path: Path) -> None:
        if path.suffix.lower() == ".json":
            return super()._write(path)
        write_results(self.clusterings, self.table, path)


def algorithms_of(specs: Sequence[str | Algorithm]) -> list[Algorithm]:
    return [
        each
        for spec in specs
        for each in (
            parse_sweep(spec, ALGORITHMS, "algorithm") if isinstance(spec, str) else [spec]
        )
    ]


def pruned(clustering: Clustering, table: Table, share: float, pool: Pool) -> Clustering:
    if not 0 < share <= 1:
        raise InputError(
            f"prune takes the share of the coverage to keep, above 0 and up to 1, not {share:g}"
        )
    if not len(clustering):
        return clustering
    cover = Cover.of(finish(assess(table, clustering, pool)))
    return cover.pruned(cover.needed(share))


def cluster(
    data: Any,
    *specs: str | Algorithm,
    prune: float | None = None,
    progress: Watcher = bool,
    **options: Any,
) -> ClusterResult:
    """Run algorithms, given as SPECs such as "clique:xi=10,tau=0.1/0.2".

    `prune` reduces each result to a few clusters that keep that share of its coverage.
    """
    request = Request.of(options)
    if not (algorithms := algorithms_of(specs)):
        raise InputError(f"name an algorithm: {', '.join(ALGORITHMS)}")
    with request.working() as pool:
        start = request.start(data)

        def result(outcomes: list[Outcome], partial: bool = True) -> ClusterResult:
            found = [each for each in outcomes if isinstance(each, Clustering)]
            failures = tuple(str(each) for each in outcomes if isinstance(each, InputError))
            if prune and not partial:
                found = [pruned(each, start.table, prune, pool) for each in found]
            return ClusterResult(
                replace(start, results=tuple(found), partial=partial, view={"tab": "results"}),
                failures,
            )

        done = result(run(run_all(start.stage.prepared, algorithms, pool), progress, result), False)
    if not done.clusterings:
        raise InputError(done.failures[0])
    return done
