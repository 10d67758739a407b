"""Alternative clusterings."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from subtui.api.request import Request
from subtui.api.result import Heading, Result, Watcher, run
from subtui.discovery.alternative import NOTHING, Alternative, Discovery
from subtui.discovery.discover import discover as discovering
from subtui.discovery.discover import load_libraries
from subtui.discovery.explanation import Explained, explain
from subtui.export import summaries
from subtui.export.summaries import Grid
from subtui.files.writing import replacing
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER
from subtui.model.table import Column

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


class DiscoveryResult(LabelledResult):
    """The clusterings that really differ, best first."""

    suffixes = (*Result.suffixes, ".tsv", ".parquet")

    @property
    def discovery(self) -> Discovery:
        assert self.snapshot.stage.discovery
        return self.snapshot.stage.discovery

    @property
    def alternatives(self) -> tuple[Alternative, ...]:
        return self.discovery.alternatives

    @property
    def labels(self) -> Array:
        """Rows × alternatives; -1 for a row that is in no cluster or could not be assessed."""
        labels = np.array([each.labels for each in self.alternatives], int).reshape(
            -1, self.table.size
        )
        return labels.T.clip(NO_CLUSTER)

    def label_columns(self) -> list[Column]:
        from subtui.export.tables import numbered

        return [numbered(each.name, each.labels) for each in self.alternatives]

    def to_dict(self) -> dict[str, Any]:
        return {
            "alternatives": list(map(self._alternative, self.alternatives)),
            "agreement": summaries.agreement(self.snapshot.stage.prepared, self.alternatives),
            "partial": self.snapshot.partial,
            "seconds": self.discovery.seconds,
            "notes": list(self.discovery.notes),
        }

    def _alternative(self, alternative: Alternative) -> dict[str, Any]:
        told, columns = explain(self.snapshot.stage.prepared, alternative), self.table.columns
        return {
            "name": alternative.name,
            "columns": self.table.names(alternative.telling),
            "strength": alternative.strength,
            "stability": alternative.stability,
            "clusters": list(map(self._cluster, told.clusters)),
            "unclustered": told.unclustered,
            "not_assessed": told.not_assessed,
            "agrees_with": [{"column": columns[j].name, "nmi": value} for j, value in told.agrees],
            "labels": alternative.labels.clip(NO_CLUSTER).tolist(),
        }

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
        if not self.alternatives:
            yield NOTHING if self.discovery.complete else "Stopped before anything was found."
        for each in self.alternatives:
            first, *others = summaries.alternative_facts(prepared, each)
            yield from (Heading(f"{each.name}: {first}"), *others)
            yield summaries.clusters_grid(prepared, each)
            yield ""
        if len(self.alternatives) > 1:
            yield summaries.agreement_grid(prepared, self.alternatives)

    def plots(self) -> "Sequence[Plot]":
        from subtui.export.pictures import alternative_plot

        return [alternative_plot(self.snapshot.stage, each) for each in self.alternatives]


def _is_large(path: Path) -> bool:
    with suppress(OSError):
        return path.stat().st_size > 20 << 20
    return False


def discover(data: Any, *, progress: Watcher = bool, **options: Any) -> DiscoveryResult:
    """Find the different ways in which the rows cluster, and explain them.

    `unlike` names a column whose grouping is known, and should be looked past.
    """
    request = Request.of(options)
    with request.working() as pool:
        if isinstance(data, str | os.PathLike) and _is_large(Path(data)):
            threading.Thread(target=load_libraries).start()
        start = request.start(data)

        def so_far(partials: list[Any]) -> Result:
            found = [
                Discovery((), complete=False),
                *(each for each in partials if isinstance(each, Discovery)),
            ]
            return DiscoveryResult(replace(start.with_stage(discovery=found[-1]), partial=True))

        found = run(
            discovering(start.stage.prepared, pool, request.settings.unlike), progress, so_far
        )
    return DiscoveryResult(start.with_stage(discovery=found))
