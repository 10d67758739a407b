"""New rows labelled by saved alternatives."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from subtui.api.discovering import DiscoveryResult
from subtui.api.options import Data, File, Names, public
from subtui.api.request import Request
from subtui.api.result import LabelledResult, labels_document
from subtui.api.running import carry_out
from subtui.export.summaries import Grid
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER
from subtui.model.errors import InputError, UnknownColumnError
from subtui.workspace import jobs
from subtui.workspace.saved import load_models, models_of
from subtui.workspace.saved.file import Model


@dataclass(frozen=True, eq=False, repr=False)
class Applied(LabelledResult):
    models: Mapping[str, Model]
    suffixes = (".csv", ".tsv", ".parquet", ".json")

    @property
    def labels(self) -> dict[str, Array]:
        """By name; -1 for a row that is in no cluster or has no label."""
        return {clustering.name: clustering.labels for clustering in self.clusterings}

    @property
    def categories(self) -> list[str]:
        used = dict.fromkeys(
            name for model in self.models.values() for name in model.labeller.names
        )
        return [name for name in used if self.table.find(name) not in self.table.features]

    def to_dict(self) -> dict[str, Any]:
        document: dict[str, Any] = {"alternatives": [], "clusterings": []}
        for clustering in self.clusterings:
            model = self.models[clustering.name]
            about = {"name": clustering.name, "columns": list(model.labeller.names)}
            entry = about | labels_document(clustering)
            if model.kind == "alternative":
                document["alternatives"].append(entry)
            elif clustering.name == "segments":
                document["segments"] = entry
            else:
                document["clusterings"].append(entry)
        return document

    def summary(self) -> Iterator[str | Grid]:
        rows = []
        for clustering in self.clusterings:
            in_none = np.count_nonzero(clustering.statuses == NO_CLUSTER)
            sizes = ", ".join(f"{each.name}: {len(each.rows):,}" for each in clustering.clusters)
            rows.append([clustering.name, f"{in_none:,}", f"{len(clustering.unassessed):,}", sizes])
        yield Grid(["", ">in none", ">not assessed", "rows in each cluster"], rows)


@public
def apply(
    saved: File | DiscoveryResult,
    data: Data,
    *,
    label: Names | None = None,
    id: Names | None = None,
    columns: Names | None = None,
    exclude: Names | None = None,
    where: str | None = None,
    prepare: str = "auto",
    seed: int = 0,
    threads: int | None = None,
    scheduler: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | str | None = None,
    na: Names | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Applied:
    """Label the rows of `data` by the alternatives of a discovery or of a .subtui file."""
    request = Request.of(locals())
    if isinstance(saved, DiscoveryResult):
        models, read = models_of(saved.workspace), saved.workspace.origin.read
    else:
        models, read = load_models(Path(saved))
    labellers = {name: model.labeller for name, model in models.items()}
    numbers = [name for labeller in labellers.values() for name in labeller.numbers]
    needed = numbers or [name for labeller in labellers.values() for name in labeller.names]
    read = replace(request.read, columns=tuple(needed), na=read.na + request.read.na)
    try:
        with request.working() as pool:
            workspace = replace(request, read=read).start(data)
            return Applied(
                carry_out(jobs.apply(workspace, pool, labellers), workspace, None), models
            )
    except UnknownColumnError as error:
        if all(error.name not in labeller.names for labeller in labellers.values()):
            raise
        raise InputError(f"{error} (the alternatives need it)") from None
