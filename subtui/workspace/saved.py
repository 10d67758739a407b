"""The .subtui file."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from subtui.discovery.labeller import Labels
from subtui.files.archive import read_archive, write_archive
from subtui.files.options import ReadOptions
from subtui.files.results import fitted
from subtui.files.source import Source
from subtui.files.tables import read_table, reading
from subtui.files.writing import replacing
from subtui.geometry.prepare import Prepared
from subtui.geometry.transforms import MODES
from subtui.model.errors import InputError
from subtui.model.table import Role, Table
from subtui.workspace import records
from subtui.workspace.discovery_records import (
    discovery_from,
    discovery_record,
    from_version1,
    labellers_from,
)
from subtui.workspace.options import parse_options
from subtui.workspace.records import Record, require
from subtui.workspace.snapshot import Origin, Snapshot, Stage

FORMAT, VERSION = "subtui-workspace", 2
_DAMAGE = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    RuntimeError,
    EOFError,
    SyntaxError,
    TokenError,
    zipfile.BadZipFile,
)


def save(snapshot: Snapshot, path: Path, mode: int = 0o666, with_table: bool = True) -> None:
    """A table that has no file is saved too, unless `with_table` is false."""
    table, source = snapshot.table, snapshot.origin.path
    document = {
        "format": FORMAT,
        "version": VERSION,
        "partial": snapshot.partial,
        "contents": snapshot.contents,
        "table": {
            "name": table.name,
            "paths": [
                os.path.relpath(source.parent.resolve() / source.name, path.resolve().parent),
                str(source),
            ]
            if source
            else [],
            "read": vars(snapshot.origin.read),
            "fingerprint": table.fingerprint,
            "columns": records.table_record(table) if with_table and not source else None,
        },
        "stages": [_stage_record(each) for each in snapshot.stages],
        "results": [records.clustering_record(each, table) for each in snapshot.results],
        "truth": records.clustering_record(snapshot.truth, table) if snapshot.truth else None,
        "marks": records.clustering_record(snapshot.marks, table),
        "selected": snapshot.selected,
        "view": dict(snapshot.view),
    }
    with replacing(path, mode) as file:
        write_archive(document, file)


def _stage_record(stage: Stage) -> Record:
    prepared, table, settings = stage.prepared, stage.prepared.table, stage.settings.spelled()
    return {
        "description": stage.description,
        "settings": settings | ({"score": None} if settings["score"] == "custom" else {}),
        "rows": table.kept,
        "roles": [[c.name, c.role, c.reason] for c in table.columns],
        "modes": [[table.columns[j].name, mode] for j, mode in prepared.modes.items()],
        "hierarchy": records.hierarchy_record(stage.hierarchy, table) if stage.hierarchy else None,
        "searched": stage.searched,
        "pinned": [[table.names(subspace), score] for subspace, score in stage.pinned.items()],
        "discovery": discovery_record(stage.discovery, table) if stage.discovery else None,
    }


def _stage_from(record: Record, table: Table) -> Stage:
    roles = {name: (Role(role), reason) for name, role, reason in record["roles"]}
    columns = tuple(
        c.given(*roles.get(c.name, (Role.IGNORED, "new since the save"))) for c in table.columns
    )
    table = replace(table, columns=columns, kept=None)
    settings = parse_options(record["settings"])[1]
    if record["rows"] is not None:
        table = table.within(fitted(table, record["rows"], ()).rows.astype(np.intp))
    modes = {table.find(name): mode for name, mode in record["modes"]}
    require(
        (table.features or table.texts) and len(table.rows) and set(modes.values()) <= set(MODES)
    )
    return Stage(
        Prepared(table, settings.prepare, settings.seed, modes),
        settings,
        record["description"],
        record["hierarchy"]
        and records.hierarchy_from(record["hierarchy"], table, settings.similarity),
        record["searched"],
        {records.columns_of(names, table): float(score) for names, score in record["pinned"]},
        record["discovery"] and discovery_from(record["discovery"], table),
    )


@contextmanager
def opened(path: Path, arrays: bool = True) -> Iterator[Any]:
    """The document. Whatever goes wrong in using it is reported as damage to the file."""
    with reading(path):
        try:
            document = read_archive(path, arrays)
            require(document["format"] == FORMAT)
            if document["version"] not in (1, VERSION):
                raise InputError(
                    f"it has version {document['version']!r}, and this subtui reads versions up to "
                    f"{VERSION}"
                )
            for stage in document["stages"] if document["version"] == 1 else ():
                stage["discovery"] = stage["discovery"] and from_version1(stage["discovery"])
            yield document
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"it is damaged, or not a subtui workspace ({error})") from None


def _find_table(about: Record, read: ReadOptions, folder: Path) -> tuple[Table, Path | None]:
    """By its path from the workspace's folder, by its full path, or by its name in that folder."""
    if about["columns"]:
        return records.table_from(about["columns"], about["name"]), None
    places = dict.fromkeys(folder / each for each in (*about["paths"], Path(about["name"]).name))
    if not (present := [each for each in places if each.is_file()]):
        raise InputError(
            f"its table {about['name']} is not at {about['paths'][-1]}; put it beside the workspace"
        )
    for place in present:
        if (table := read_table(Source(place), read)).fingerprint == about["fingerprint"]:
            return table, Path(os.path.normpath(place))
    raise InputError(
        f"its table {present[0]} has changed since it was saved, so the results no longer fit"
    )


def load(path: Path, table: Table | None = None) -> Snapshot:
    """`table` is its table, if that is open already."""
    with opened(path) as document:
        read, source = parse_options(document["table"]["read"])[0], None
        if table is None:
            table, source = _find_table(document["table"], read, path.resolve().parent)
        stages = tuple(_stage_from(each, table) for each in document["stages"])
        table, selected = stages[0].prepared.table, document["selected"]
        marks = records.clustering_from(document["marks"], table)
        require(len(marks) == sum(0 <= each < 26 for each in marks.origin.get("colours", ())))
        return Snapshot(
            Origin(source, read),
            stages,
            tuple(records.clustering_from(each, table) for each in document["results"]),
            document["truth"] and records.clustering_from(document["truth"], table),
            marks,
            None if selected is None else fitted(table, selected, ()).rows,
            dict(document["view"]),
            bool(document["partial"]),
        )


def load_labellers(path: Path) -> tuple[dict[str, Labels], ReadOptions]:
    """The saved alternatives' models, which need no table, and how that table was read."""
    with opened(path) as document:
        discovery = document["stages"][-1]["discovery"]
        if not (labellers := discovery and labellers_from(discovery)):
            raise InputError(
                "it holds no alternatives; subtui discover DATA -o FILE.subtui saves them"
            )
        return labellers, parse_options(document["table"]["read"])[0]
