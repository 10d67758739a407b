"""New rows labelled by saved clusterings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from subtui.api.options import Data, File, Files, Names, Scheduler, public
from subtui.api.request import Request, naming
from subtui.api.result import Heading, LabelledResult, Result, labels_document
from subtui.api.running import carry_out
from subtui.explain.models import Kind, Model
from subtui.export.summaries import Grid
from subtui.files.codes import without_known_codes
from subtui.files.tables import configure, with_sheets
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER
from subtui.model.errors import InputError, UnknownColumnError
from subtui.model.expressions import defined_name, with_derived
from subtui.model.table import Table
from subtui.workspace import jobs
from subtui.workspace.models import modelled, models_of
from subtui.workspace.saved.file import Models, load_models
from subtui.workspace.saved.tables import codes_record
from subtui.workspace.state import Workspace


@dataclass(frozen=True, eq=False, repr=False)
class Applied(LabelledResult):
    """`notes` says which clusterings were left out, and which columns have shifted."""

    models: Mapping[str, Model]
    notes: Sequence[str] = ()
    suffixes = (".csv", ".tsv", ".parquet", ".json")

    @property
    def labels(self) -> dict[str, Array]:
        """By name; -1 for a row that is in no cluster or has no label."""
        return {clustering.name: clustering.labels for clustering in self.clusterings}

    @property
    def categories(self) -> list[str]:
        used = dict.fromkeys(name for model in self.models.values() for name in model.columns)
        return [name for name in used if self.table.find(name) not in self.table.features]

    def to_dict(self) -> dict[str, Any]:
        document: dict[str, Any] = {"alternatives": [], "clusterings": []}
        for clustering in self.clusterings:
            model = self.models[clustering.name]
            entry = {
                "name": clustering.name,
                "columns": model.columns,
                "names": clustering.names,
                "accuracy": model.accuracy,
                **labels_document(clustering),
            }
            if model.kind is Kind.ALTERNATIVE:
                document["alternatives"].append(entry)
            elif model.kind is Kind.SEGMENTS and "segments" not in document:
                document["segments"] = entry
            else:
                document["clusterings"].append(entry)
        return document | {"notes": list(self.notes)}

    def summary(self) -> Iterator[str | Grid]:
        for clustering in self.clusterings:
            accuracy = self.models[clustering.name].accuracy
            yield Heading(clustering.name)
            if accuracy is not None:
                yield f"its labeller is right on {accuracy:.1%} of saved rows that it had not seen"
            sizes = [len(cluster.rows) for cluster in clustering.clusters]
            others = {
                "in no cluster": int(np.count_nonzero(clustering.statuses == NO_CLUSTER)),
                "not assessed (empty cells)": len(clustering.unassessed),
            }
            lines = list(zip(clustering.titles, sizes, strict=True))
            lines += [(title, size) for title, size in others.items() if size]
            yield Grid(["cluster", ">rows"], [[title, f"{size:,}"] for title, size in lines])
            yield ""


@public
def apply(
    saved: File | Result,
    data: Data,
    *,
    allow_shift: bool = False,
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
) -> Applied:
    """Label the rows of `data` by every clustering of a result or of a .subtui file.

    A column that has plainly shifted or changed its unit is an error, unless you `allow_shift`.
    """
    request = Request.of(locals())
    with request.working() as pool:
        models, before, codes, notes = _models_in(saved)
        keep_codes = keep_codes or before.keep_codes
        read = replace(request.read, na=before.na + request.read.na, keep_codes=keep_codes)
        table, origin = replace(request, read=read).plain(data, pool)
        with naming(data):
            table = with_sheets(table if keep_codes else without_known_codes(table, codes), read)
            table, faults = _derived_again(table, before.derive, read.derive)
            models = _fitting(models, table, faults, notes)
            numbers = [name for model in models for name in model.numbers]
            needed = numbers or [name for model in models for name in model.columns]
            table = configure(table, replace(read, columns=tuple(needed), derive=(), with_=()))
        workspace = Workspace.of(table, request.settings, origin)
        job = jobs.apply(workspace, pool, models, allow_shift)
        workspace = carry_out(job, workspace, None, notes)
    return Applied(workspace, {model.name: model for model in models}, notes)


def _models_in(saved: File | Result) -> Models:
    if not isinstance(saved, Result):
        return load_models(Path(saved))
    if not (models := models_of(saved.workspace, modelled(saved.workspace))):
        raise InputError("that result holds no clustering")
    return Models(models, saved.workspace.origin.read, codes_record(saved.table), [])


def _derived_again(
    table: Table, saved: Sequence[str], given: Sequence[str]
) -> tuple[Table, dict[str, InputError]]:
    """With each saved column that it lacks; and for one that cannot be derived here, the cause."""
    for definition in given:
        table = with_derived(table, definition)
    faults = {}
    for definition in saved:
        name = defined_name(definition)
        if name.casefold() not in (column.name.casefold() for column in table.columns):
            try:
                table = with_derived(table, definition)
            except InputError as error:
                faults[name] = InputError(f"{error} (for {definition[:80]!r})")
    return table, faults


def _fitting(
    models: list[Model], table: Table, faults: Mapping[str, InputError], notes: list[str]
) -> list[Model]:
    """Those whose columns the table has. It must have the alternatives'; others get a note."""
    kept, causes = [], []
    for model in models:
        try:
            table.positions(model.columns)
            kept.append(model)
        except UnknownColumnError as error:
            cause = faults.get(error.name, error)
            if model.kind is not Kind.OTHER:
                raise InputError(f"{cause} (the alternatives need it)") from None
            causes.append(f"{model.name} was not applied: {cause}")
    if not kept:
        raise InputError(causes[0])
    notes += causes
    return kept
