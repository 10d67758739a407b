"""Subspace clustering algorithms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from subtui.algorithms import ALGORITHMS, algorithms_of
from subtui.algorithms.base import Algorithm
from subtui.api.options import Data, Files, Names, Scheduler, Watcher, public
from subtui.api.request import Request
from subtui.api.result import Heading, Result
from subtui.api.running import carry_out
from subtui.export.files import RESULTS, write_results
from subtui.export.summaries import Grid
from subtui.files.documents import to_document
from subtui.model.clustering import NO_CLUSTER, Clustering
from subtui.model.errors import InputError
from subtui.model.progress import finish
from subtui.model.provenance import run_of
from subtui.model.text import count, listed
from subtui.parallel import Pool
from subtui.workspace import jobs
from subtui.workspace.state import SUFFIX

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
    def categories(self) -> Sequence[str]:
        runs = filter(None, (run_of(each.provenance) for each in self.clusterings))
        return list(dict.fromkeys(name for run in runs for name in run.categories))

    @property
    def notes(self) -> list[str]:
        """Why any run gave fewer clusters than were asked for."""
        runs = ((each.name, run_of(each.provenance)) for each in self.clusterings)
        return [f"{name} has {run.remark}" for name, run in runs if run and run.remark]

    def to_dict(self) -> dict[str, Any]:
        document = to_document(self.clusterings, self.table)
        if self.notes:
            document["notes"] = self.notes
        if self.failures:
            document["failures"] = list(self.failures)
        return document

    def to_frame(self) -> DataFrame:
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
            covered = np.mean(each.labels[self.table.rows] != NO_CLUSTER)
            yield Heading(f"{each.name}: {count(len(each), 'cluster')}, {covered:.0%} of the rows")
            if len(self.clusterings) == 1 and len(each):
                yield self._largest(each)
                if len(each) > _LISTED:
                    yield f"and {len(each) - _LISTED:,} with fewer cells"

    def _largest(self, clustering: Clustering) -> Grid:
        numbered = sorted(
            enumerate(clustering.clusters),
            key=lambda pair: -len(pair[1].rows) * len(pair[1].columns),
        )
        rows = [
            [str(i), f"{len(cluster.rows):,}", listed(self.table.names(cluster.columns), 10)]
            for i, cluster in numbered[:_LISTED]
        ]
        return Grid([">cluster", ">rows", "columns"], rows)

    def plots(self) -> Sequence[Plot]:
        from subtui.export.pictures import quality_plots

        evaluation = finish(jobs.evaluate(self.workspace, Pool(1), self.clusterings[0]))
        return quality_plots(self.workspace.whole, evaluation.quality)

    def _write_table(self, path: Path) -> int:
        return write_results(self.clusterings, self.table, path)


@public
def cluster(
    data: Data,
    *specs: str | Algorithm,
    prune: float | None = None,
    label: Names | None = None,
    id: Names | None = None,
    columns: Names | None = None,
    exclude: Names | None = None,
    where: str | None = None,
    derive: Names | None = None,
    replicates: str | None = None,
    prepare: str = "auto",
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | str | None = None,
    na: Names | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    keep_codes: bool = False,
    transpose: bool = False,
    with_: Files | None = None,
    progress: Watcher | None = None,
) -> ClusterResult:
    """Run algorithms, given as SPECs such as "clique:xi=10,tau=0.1/0.2"."""
    request, failures = Request.of(locals()), list[str]()
    if not (algorithms := algorithms_of(specs)):
        raise InputError(f"name an algorithm: {', '.join(ALGORITHMS)}")
    with request.working() as pool:
        workspace = request.start(data, pool).with_view(tab="results")
        workspace = carry_out(
            jobs.cluster(workspace, pool, algorithms), workspace, progress, failures
        )
        if not workspace.results:
            raise InputError(failures[0])
        if prune:
            workspace = carry_out(jobs.prune(workspace, pool, prune), workspace, progress)
    return ClusterResult(workspace.with_view(result=None), tuple(failures))
