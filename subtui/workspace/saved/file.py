"""Saving a workspace, and opening one."""

from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import numpy as np

from subtui.explain.models import Model
from subtui.files.fitting import refitted
from subtui.files.options import ReadOptions
from subtui.files.version1 import REREAD
from subtui.geometry.methods import METHODS
from subtui.model.clustering import Clustering
from subtui.model.column import Reason, Role
from subtui.model.errors import InputError
from subtui.model.expressions import with_derived
from subtui.model.provenance import Imported, run_of
from subtui.model.spec import parse_spec
from subtui.model.table import Table
from subtui.model.text import count
from subtui.model.where import rows_where
from subtui.workspace.models import modelled, models_of
from subtui.workspace.options import read_options_from
from subtui.workspace.saved import identity
from subtui.workspace.saved.clusterings import (
    clustering_from,
    clustering_record,
    marks_from,
)
from subtui.workspace.saved.document import opened, write
from subtui.workspace.saved.finding import find_table, paths_record
from subtui.workspace.saved.models import model_from, model_record
from subtui.workspace.saved.records import Places, Record
from subtui.workspace.saved.stages import begun_stage_from, stage_from, stage_record
from subtui.workspace.saved.tables import cells_record, codes_record, read_record
from subtui.workspace.selection import Mode, Selection
from subtui.workspace.state import Key, Kind, Origin, View, Workspace

_MOST_FITTED = 4  # classifiers when saving, so that a sweep saves quickly; `apply` fits any others


def save(workspace: Workspace, path: Path) -> None:
    """A table that has no file is saved too."""
    document = document_of(workspace, path, with_cells=workspace.origin.path is None)
    labelled = modelled(workspace)
    lacking = [clustering for clustering in labelled if not clustering.model][_MOST_FITTED:]
    models = models_of(workspace, [each for each in labelled if each not in lacking])
    write(
        document | {"models": list(map(model_record, models)), "has_all_models": not lacking}, path
    )


def save_models(workspace: Workspace, path: Path) -> None:
    """Only what `apply` needs, which says nothing about any one row."""
    if not (models := list(map(model_record, models_of(workspace, modelled(workspace))))):
        raise InputError("there is no clustering to save a model of")
    read = workspace.origin.read
    kept = ReadOptions(na=read.na, keep_codes=read.keep_codes, derive=read.derive)
    codes = codes_record(workspace.whole.table, _withheld(workspace))
    about = {"read": read_record(kept), "codes": codes}
    write({"table": about, "models": models, "has_all_models": True, "stages": []}, path)


def document_of(workspace: Workspace, path: Path, with_cells: bool) -> Record:
    """Without the models for `apply`, which take a while to fit."""
    table, view, truth = workspace.whole.table, workspace.view, workspace.truth
    return {
        "partial": workspace.partial,
        "contents": workspace.contents,
        "table": {
            "name": table.name,
            "paths": paths_record(workspace.origin.path, path),
            "read": read_record(workspace.origin.read),
            "sheets": [paths_record(Path(each), path) for each in workspace.origin.read.with_],
            "codes": codes_record(table, _withheld(workspace)),
            "signature": identity.signature_of(table),
            "keys": identity.keys_record(table, workspace.marks.scope),
            "cells": cells_record(table, _withheld(workspace)) if with_cells else None,
            "blank": table.blank,
        },
        "stages": [stage_record(stage) for stage in workspace.stages],
        "results": [clustering_record(result, table) for result in workspace.results],
        "truth": clustering_record(truth, table) if truth else None,
        "marks": clustering_record(workspace.marks, table),
        "models": [],
        "has_all_models": False,
        "selected": workspace.selection.rows,
        "view": {
            "tab": view.tab,
            "focus": table.names(view.focus),
            "result": view.result,
            "colour": view.colour,
            "projection": view.projection and view.projection.spec,
        },
    }


def _withheld(workspace: Workspace) -> set[int]:
    """The excluded columns, but for one set aside by hand after a result was made in it."""
    excluded = (
        {j for j, column in enumerate(stage.table.columns) if column.is_excluded}
        for stage in workspace.stages
    )
    by_hand = {j for j, (_, reason) in enumerate(workspace.table.roles) if reason == Reason.BY_HAND}
    used = by_hand & {j for result in workspace.results for j in result.columns}
    return set.intersection(*excluded) - used


def load(path: Path, table: Table | None = None, origin: Origin = Origin()) -> Workspace:
    """`table` is its table, if that is open already, and `origin` where it came from.

    Of a table that has changed since, only the user's own work is `carried` over.
    """
    with opened(path) as document:
        _require_rows(document)
        about = document["table"]
        read = read_options_from(about["read"])
        if table is None:
            table, origin = find_table(document, read, path.resolve().parent)
        else:
            origin = Origin(origin.path, origin.read.choosing_like(read))
            table = reduce(with_derived, read.derive, table.underived())
        if read.where and not about["cells"]:
            table = table.within(rows_where(replace(table, kept=None), read.where))
        places = identity.same_places(about, table)
        if places and places.is_reread:
            table = replace(table, notes=(*table.notes, REREAD))
        if places and _has_its_numbers(document, table):
            workspace = _workspace_from(document, table, places, origin)
            if (
                about["cells"]
                or not read.where
                or np.array_equal(workspace.whole.table.rows, table.rows)
            ):
                return workspace
        return _carried(document, table, origin)


def _has_its_numbers(document: Record, table: Table) -> bool:
    """Whether the columns that were searched are still read as numbers."""
    texts = {column.name for column in table.columns if not column.numeric}
    roles = (each for stage in document["stages"] for each in stage["roles"])
    return not any(role == Role.FEATURE and name in texts for name, role, _ in roles)


def load_clusterings(path: Path, table: Table) -> list[Clustering]:
    """Those that were made in a workspace, which has to be of this very table."""
    with opened(path) as document:
        _require_rows(document)
        if not (places := identity.same_places(document["table"], table)):
            raise InputError(
                f"it was made from another table than {table.name}, or from its rows in another "
                "order; subtui apply labels other rows"
            )
        saved = _workspace_from(document, table, places, Origin())
        return [
            replace(
                refitted(each, table),
                provenance=Imported(str(path), run_of(each.provenance), each.is_numbered),
            )
            for each in saved.clusterings
        ]


class Models(NamedTuple):
    """With how their table was read, the `codes` that were empty in it, and notes."""

    models: list[Model]
    read: ReadOptions
    codes: dict[str, list[float]]
    notes: list[str]


def load_models(path: Path) -> Models:
    """Only those that are not stored need their table."""
    with opened(path) as document:
        models = list(map(model_from, document["models"]))
        read, has_all = read_options_from(document["table"]["read"]), document["has_all_models"]
        if (codes := document["table"]["codes"]) is None:  # version 1 took them as numbers
            read, codes = replace(read, keep_codes=True), {}
        codes = {str(name): list(map(float, own)) for name, own in codes.items()}
    notes = []
    if not has_all:
        try:
            workspace, stored = load(path), {model.name for model in models}
            lacking = [each for each in modelled(workspace) if each.name not in stored]
            models += models_of(workspace, lacking)
        except InputError as error:
            if not models:
                raise
            notes.append(f"its other clusterings were not applied: {error}")
    if not models:
        raise InputError(
            f"{path}: it holds no clustering; subtui discover DATA -o {path} saves some"
        )
    return Models(models, read, codes, notes)


def _require_rows(document: Record) -> None:
    if not document["stages"]:
        raise InputError("it holds a model and no rows; subtui apply labels a table with it")


def _workspace_from(document: Record, table: Table, places: Places, origin: Origin) -> Workspace:
    truth = document["truth"]
    stages = tuple(stage_from(each, table, places) for each in document["stages"])
    table, selection = stages[0].table, Selection.empty(table.size)
    if document["selected"] is not None:
        selection = selection.changed(places.of(document["selected"]), Mode.REPLACE)
    return Workspace(
        origin=origin,
        stages=stages,
        marks=marks_from(document["marks"], table, places),
        selection=selection,
        results=tuple(clustering_from(each, table, places) for each in document["results"]),
        truth=truth and clustering_from(truth, table, places),
        view=_view_from(document["view"], stages[-1].table),
        partial=bool(document["partial"]),
        reread=REREAD if places.is_reread else "",
    )


def _view_from(record: Record, table: Table) -> View:
    def key_from(saved: list[str] | None) -> Key | None:
        if not saved or (saved[0] == Kind.COLUMN and saved[1] not in names):
            return None
        return Key(Kind(saved[0]), str(saved[1]))

    names, projection = {column.name for column in table.columns}, record["projection"]
    numbers = {column.name for column in table.columns if column.numeric}
    return View(
        tab=str(record["tab"]),
        focus=table.positions(name for name in record["focus"] if name in numbers),
        result=key_from(record["result"]),
        colour=key_from(record["colour"]),
        projection=projection and parse_spec(projection, METHODS, "projection"),
    )


def _carried(document: Record, table: Table, origin: Origin) -> Workspace:
    """The settings, pins and marks on a changed table. Nothing that was computed fits it."""
    changed = f"its table {origin.path or table.name} has changed since it was saved"
    saved = document["marks"]
    if not len(saved["rows"]):
        raise InputError(f"{changed}, so the results no longer fit")
    names = {column.name for column in table.columns}
    first = document["stages"][0]
    modes = [[name, mode] for name, mode in first["modes"] if name in names]
    pinned = [[subspace, score] for subspace, score in first["pinned"] if names >= set(subspace)]
    stage = begun_stage_from(first | {"modes": modes, "pinned": pinned}, table)
    features = stage.table.names(stage.table.features)
    saved |= {
        "columns": [
            [name for name in each if name in features] or features for each in saved["columns"]
        ]
    }
    places = identity.same_places(document["table"], table) or identity.changed_places(
        document["table"], stage.table, saved["rows"]
    )
    marks = marks_from(saved, stage.table, places)
    cause = "is now read more exactly" if places.is_reread else "has changed"
    if not len(marks):
        raise InputError(f"{changed}, and has none of the marked rows")
    before, now = len(set(saved["rows"].tolist())), len(marks.scope)
    rows = (
        f"all {count(now, 'marked row')}" if now == before else f"{now:,} of {before:,} marked rows"
    )
    return Workspace(
        origin=origin,
        stages=(stage,),
        marks=marks,
        selection=Selection.empty(table.size),
        view=View(tab=str(document["view"]["tab"])),
        carried=f"the table {cause}: carried over {rows}, but no results",
    )
