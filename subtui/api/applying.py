"""New rows labelled by saved alternatives."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from subtui.api.discovering import DiscoveryResult, LabelledResult
from subtui.api.request import Request
from subtui.discovery.labeller import label_rows
from subtui.export.summaries import Grid
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER, NOT_ASSESSED
from subtui.model.errors import InputError
from subtui.model.table import Column
from subtui.workspace.saved import load_labellers


@dataclass(frozen=True, eq=False, repr=False)
class Applied(LabelledResult):
    labels: Mapping[str, Array]
    columns: Mapping[str, list[str]]
    suffixes = (".csv", ".tsv", ".parquet", ".json")

    @property
    def categories(self) -> list[str]:
        used = dict.fromkeys(name for names in self.columns.values() for name in names)
        return [name for name in used if self.table.find(name) not in self.table.features]

    def label_columns(self) -> list[Column]:
        from subtui.export.tables import numbered

        return [numbered(*each) for each in self.labels.items()]

    def to_dict(self) -> dict[str, Any]:
        answers = {
            name: {
                "name": name,
                "columns": self.columns[name],
                "labels": labels.clip(NO_CLUSTER).tolist(),
            }
            for name, labels in self.labels.items()
        }
        segments = {"segments": answers.pop("segments")} if "segments" in answers else {}
        return {"alternatives": list(answers.values()), **segments}

    def summary(self) -> Iterator[str | Grid]:
        rows = []
        for name, labels in self.labels.items():
            labels = labels[self.table.rows]
            sizes = ", ".join(
                f"{i}: {size:,}" for i, size in enumerate(np.bincount(labels[labels >= 0]))
            )
            rows.append(
                [
                    name,
                    *(f"{np.sum(labels == each):,}" for each in (NO_CLUSTER, NOT_ASSESSED)),
                    sizes,
                ]
            )
        yield Grid(["", ">in none", ">not assessed", "rows in each cluster"], rows)


def apply(saved: "str | os.PathLike[str] | DiscoveryResult", data: Any, **options: Any) -> Applied:
    """Label the rows of `data` by the alternatives of a discovery or of a .subtui file."""
    if isinstance(saved, DiscoveryResult):
        labellers = {a.name: a.labeller for a in saved.discovery.answers}
        read = saved.snapshot.origin.read
    else:
        labellers, read = load_labellers(Path(saved))
    request = Request.of(options)
    needed = tuple(dict.fromkeys(name for each in labellers.values() for name in each.numbers))
    needed = needed or tuple(
        dict.fromkeys(name for each in labellers.values() for name in each.names)
    )
    request = replace(
        request, read=replace(request.read, columns=needed, na=read.na + request.read.na)
    )
    try:
        start = request.start(data, needs_numbers=False)
        with request.working() as pool:
            labels = {name: label_rows(each, start.table, pool) for name, each in labellers.items()}
    except InputError as error:
        if "column" not in str(error):
            raise
        raise InputError(f"{error} (the alternatives need it)") from None
    return Applied(start, labels, {name: list(each.names) for name, each in labellers.items()})
