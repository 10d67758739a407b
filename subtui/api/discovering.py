"""Alternative clusterings."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from subtui.api.request import Request
from subtui.api.result import Heading, Result, Watcher, run
from subtui.discovery.alternative import DRIFT, Alternative, Discovery
from subtui.discovery.discover import discover as discovering
from subtui.discovery.discover import load_libraries
from subtui.discovery.explanation import Explained, explain
from subtui.discovery.labeller import label_rows
from subtui.export import summaries
from subtui.export.summaries import Grid
from subtui.files.writing import replacing
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER
from subtui.model.table import Column
from subtui.parallel import Pool

if TYPE_CHECKING:
    from pandas import DataFrame

    from subtui.views.plots import Plot


class LabelledResult(Result):
    """Has a label for each row, in one or more ways."""

    def label_columns(self) -> list[Column]:
        raise NotImplementedError

    def _columns(self) -> list[Column]:
        from subtui.export.tables import identifiers

        return [*identifiers(self.table), *self.label_columns()]

    def to_frame(self) -> "DataFrame":
        """The identifiers, and the labels: -1 for none, and empty where cells are missing."""
        import pyarrow as pa
        from pandas import Int64Dtype

        from subtui.export.tables import to_arrow

        return to_arrow(self._columns()).to_pandas(types_mapper={pa.int64(): Int64Dtype()}.get)

    def _write(self, path: Path) -> None:
        from subtui.export.tables import write_table

        if path.suffix.lower() == ".json":
            return super()._write(path)
        with replacing(path) as file:
            write_table(self._columns(), path.suffix, file)


@dataclass(frozen=True, eq=False, repr=False)
class DiscoveryResult(LabelledResult):
    """The clusterings that really differ, best first.

    If it is `with_levels`, `to_dict`, `to_frame` and `save` include each one's other grains.
    """

    with_levels: bool = False
    suffixes = (*Result.suffixes, ".tsv", ".parquet")

    @property
    def discovery(self) -> Discovery:
        assert self.snapshot.stage.discovery
        return self.snapshot.stage.discovery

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
        return [labels.clip(NO_CLUSTER) for labels in self._levels(alternative)]

    def _levels(self, alternative: Alternative) -> list[Array]:
        return [
            alternative.labels
            if level is alternative.labeller
            else label_rows(level, self.table, Pool(1))
            for level in alternative.levels
        ]

    @property
    def labels(self) -> Array:
        """Rows × alternatives; -1 for a row that is in no cluster or could not be assessed."""
        labels = np.array([each.labels for each in self.alternatives], int).reshape(
            -1, self.table.size
        )
        return labels.T.clip(NO_CLUSTER)

    def label_columns(self) -> list[Column]:
        from subtui.export.tables import numbered

        columns = []
        for each in self.discovery.answers:
            columns.append(numbered(each.name, each.labels))
            if self.with_levels:
                levels = zip(each.levels, self._levels(each), strict=True)
                columns += [
                    numbered(f"{each.name}_k{level.count}", labels) for level, labels in levels
                ]
        return columns

    def to_dict(self) -> dict[str, Any]:
        document = {
            "alternatives": list(map(self._alternative, self.alternatives)),
            "agreement": summaries.agreement(self.snapshot.stage.prepared, self.alternatives),
            "partial": self.snapshot.partial,
            "seconds": self.discovery.seconds,
            "notes": [*self.discovery.notes, *self._drift_notes()],
            "reasons": list(self.discovery.reasons),
        }
        if self.segments:
            document["segments"] = self._alternative(self.segments)
        return document

    def _drift_notes(self) -> list[str]:
        return [
            f"{each.name}: {DRIFT}" for each in self.discovery.answers if each.follows_row_order
        ]

    def _alternative(self, alternative: Alternative) -> dict[str, Any]:
        told, columns = explain(self.snapshot.stage.prepared, alternative), self.table.columns
        document = {
            "name": alternative.name,
            "evidence": str(alternative.evidence),
            "follows_row_order": alternative.follows_row_order,
            "columns": self.table.names(alternative.telling),
            "strength": alternative.strength,
            "stability": alternative.stability,
            "clusters": list(map(self._cluster, told.clusters)),
            "unclustered": told.unclustered,
            "not_assessed": told.not_assessed,
            "agrees_with": [{"column": columns[j].name, "nmi": value} for j, value in told.agrees],
            "labels": alternative.labels.clip(NO_CLUSTER).tolist(),
        }
        if self.with_levels:
            document["levels"] = [
                {"clusters": level.count, "labels": labels.tolist()}
                for level, labels in zip(alternative.levels, self.levels(alternative), strict=True)
            ]
        return document

    def _cluster(self, told: Explained) -> dict[str, Any]:
        columns, rule = self.table.columns, told.rule
        return {
            "label": told.label,
            "size": told.size,
            "rule": rule.spelled(self.table),
            "conditions": [
                {"column": columns[c.column].name, "operator": c.operator, "value": c.value}
                for c in rule.conditions
            ],
            "precision": rule.precision,
            "recall": rule.recall,
            "typical_rows": told.typical,
            "rich_in": [
                {"column": columns[e.column].name, "value": e.value, "share": e.inside}
                for e in told.rich_in
            ],
        }

    def summary(self) -> Iterator[str | Grid]:
        prepared = self.snapshot.stage.prepared
        yield from summaries.verdict(self.discovery)
        for each in self.discovery.answers:
            first, *others = summaries.alternative_facts(prepared, each)
            yield from (Heading(f"{each.name}: {first}"), *others)
            yield summaries.clusters_grid(prepared, each)
            yield ""
        if len(self.alternatives) > 1:
            yield summaries.agreement_grid(prepared, self.alternatives)

    def plots(self) -> "Sequence[Plot]":
        from subtui.export.pictures import alternative_plot

        return [alternative_plot(self.snapshot.stage, each) for each in self.discovery.answers]


def _is_large(path: Path) -> bool:
    with suppress(OSError):
        return path.stat().st_size > 20 << 20
    return False


def discover(
    data: Any,
    *,
    unlike: str | None = None,
    clusters: int | None = None,
    levels: bool = False,
    progress: Watcher = bool,
    **options: Any,
) -> DiscoveryResult:
    """Find the different ways in which the rows cluster, and explain them.

    `unlike` names a column whose grouping is known, and should be looked past. With `clusters`,
    every answer has exactly that many. With `levels`, the result's dictionary, frame and files
    have each answer's coarser and finer labels too.
    """
    request = Request.of(options | {"unlike": unlike, "clusters": clusters})
    settings = request.settings
    with request.working() as pool:
        if isinstance(data, str | os.PathLike) and _is_large(Path(data)):
            threading.Thread(target=load_libraries).start()
        start = request.start(data, needs_numbers=False)

        def so_far(partials: list[Any]) -> Result:
            found = [
                Discovery((), complete=False),
                *(each for each in partials if isinstance(each, Discovery)),
            ]
            return DiscoveryResult(replace(start.with_stage(discovery=found[-1]), partial=True))

        work = discovering(start.stage.prepared, pool, settings.unlike, settings.clusters)
        found = run(work, progress, so_far)
    return DiscoveryResult(start.with_stage(discovery=found), levels)
