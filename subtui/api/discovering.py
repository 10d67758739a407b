"""Alternative clusterings."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from subtui.api.options import Data, Files, Names, Scheduler, Watcher, public
from subtui.api.request import Request
from subtui.api.result import Heading, LabelledResult, Result, cluster_document, labels_document
from subtui.api.running import carry_out
from subtui.discovery.discover import load_libraries
from subtui.discovery.labeller import label_rows
from subtui.discovery.result import DRIFT, Alternative, Discovery
from subtui.explain.explanation import explain
from subtui.export import summaries
from subtui.export.summaries import Grid
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER
from subtui.model.column import Column
from subtui.parallel import Pool, plain_libraries
from subtui.workspace import jobs

if TYPE_CHECKING:
    from subtui.views.plots import Plot

_LARGE = 20 << 20  # bytes; such a file takes long enough to read for libraries to load meanwhile


@dataclass(frozen=True, eq=False, repr=False)
class DiscoveryResult(LabelledResult):
    """The clusterings that really differ, best first.

    If it is `with_levels`, `to_dict`, `to_frame` and `save` include each one's other grains.
    """

    with_levels: bool = False
    threads: int | None = None
    _levels: dict[Alternative, list[Array]] = field(default_factory=dict, init=False)
    suffixes = (*Result.suffixes, ".tsv", ".parquet")

    @property
    def discovery(self) -> Discovery:
        assert self.workspace.stage.discovery
        return self.workspace.stage.discovery

    @property
    def alternatives(self) -> tuple[Alternative, ...]:
        return self.discovery.alternatives

    @property
    def segments(self) -> Alternative | None:
        """If nothing beats chance, the best cut of the one cloud that the rows form."""
        return self.discovery.segments

    @property
    def categories(self) -> Sequence[str]:
        return self.discovery.categories

    def levels(self, alternative: Alternative) -> list[Array]:
        """Its labels at each grain, the coarsest first; -1 as in `labels`."""
        return [statuses.clip(NO_CLUSTER) for statuses in self._statuses_by_level(alternative)]

    def _statuses_by_level(self, alternative: Alternative) -> list[Array]:
        if alternative not in self._levels:
            with closing(Pool(self.threads)) as pool, plain_libraries():
                self._levels[alternative] = [
                    alternative.statuses
                    if level is alternative.model
                    else label_rows(level, self.table, pool)
                    for level in alternative.provenance.levels
                ]
        return self._levels[alternative]

    @property
    def labels(self) -> Array:
        """Rows × alternatives; -1 for a row that is in no cluster or has no label."""
        labels = np.array([each.labels for each in self.alternatives], int)
        return labels.reshape(-1, self.table.size).T

    def label_columns(self) -> list[Column]:
        from subtui.export.tables import label_columns, numbered

        columns = []
        for answer in self.discovery.answers:
            columns += label_columns([answer])
            if self.with_levels:
                levels = zip(answer.provenance.levels, self._statuses_by_level(answer), strict=True)
                columns += [
                    numbered(f"{answer.name}_k{level.count}", each) for level, each in levels
                ]
        return columns

    def to_dict(self) -> dict[str, Any]:
        document = {
            "alternatives": list(map(self._alternative, self.alternatives)),
            "agreement": summaries.agreement(self.workspace.prepared, self.alternatives),
            "partial": self.workspace.partial,
            "seconds": self.discovery.seconds,
            "notes": [*self.discovery.notes, *self._drift_notes()],
            "reasons": list(self.discovery.reasons),
        }
        if self.segments:
            document["segments"] = self._alternative(self.segments)
        return document

    def _drift_notes(self) -> list[str]:
        return [
            f"{each.name}: {DRIFT}"
            for each in self.discovery.answers
            if each.provenance.follows_row_order
        ]

    def _alternative(self, alternative: Alternative) -> dict[str, Any]:
        told, columns = explain(self.workspace.prepared, alternative), self.table.columns
        found = alternative.provenance
        document = {
            "name": alternative.name,
            "evidence": str(found.evidence),
            "follows_row_order": found.follows_row_order,
            "columns": list(found.telling),
            "strength": found.strength,
            "stability": found.stability,
            "clusters": [
                {"name": alternative.names[each.label], **cluster_document(self.table, each)}
                for each in told.clusters
            ],
            "unclustered": told.unclustered,
            "not_assessed": told.not_assessed,
            "agrees_with": [{"column": columns[j].name, "nmi": value} for j, value in told.agrees],
            **labels_document(alternative),
        }
        if self.with_levels:
            document["levels"] = [
                {"clusters": level.count, "labels": labels.tolist()}
                for level, labels in zip(found.levels, self.levels(alternative), strict=True)
            ]
        return document

    def summary(self) -> Iterator[str | Grid]:
        prepared = self.workspace.prepared
        yield from summaries.verdict(self.discovery)
        for each in self.discovery.answers:
            first, *others = summaries.alternative_facts(prepared, each)
            yield from (Heading(f"{each.name}: {first}"), *others)
            yield summaries.clusters_grid(prepared, each)
            yield ""
        if len(self.alternatives) > 1:
            yield summaries.agreement_grid(prepared, self.alternatives)

    def plots(self) -> Sequence[Plot]:
        from subtui.export.pictures import clustering_plot

        return [clustering_plot(self.workspace.stage, each) for each in self.discovery.answers]


def _is_large(path: Path) -> bool:
    with suppress(OSError):
        return path.is_dir() or path.stat().st_size > _LARGE
    return False


@public
def discover(
    data: Data,
    *,
    unlike: str | None = None,
    clusters: int | None = None,
    levels: bool = False,
    projection: str | None = None,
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
) -> DiscoveryResult:
    """Find the different ways in which the rows cluster, and explain them.

    With `levels`, the result's dictionary, frame and files have each answer's coarser and finer
    labels too.
    """
    request = Request.of(locals())
    with request.working() as pool:
        if isinstance(data, str | os.PathLike) and _is_large(Path(data)):
            threading.Thread(target=load_libraries).start()
        workspace = request.start(data, pool)
        workspace = carry_out(jobs.discover(workspace, pool), workspace, progress)
    return DiscoveryResult(workspace, levels, request.threads)
