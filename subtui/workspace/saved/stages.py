"""A stage as a record, and back."""

from dataclasses import replace

from subtui.discovery.own import SIMILARITIES
from subtui.discovery.result import Alternative, Discovery
from subtui.geometry.prepare import Prepared
from subtui.geometry.transforms import MODES
from subtui.model.column import Column, Reason, Role
from subtui.model.provenance import Discovered
from subtui.model.spec import parse_spec
from subtui.model.table import Table
from subtui.subspaces.grouping import Hierarchy
from subtui.subspaces.scores import SCORES
from subtui.subspaces.scores.custom import Absent
from subtui.subspaces.search import Found
from subtui.workspace.options import settings_from
from subtui.workspace.saved.clusterings import clustering_from, clustering_record, marks_from
from subtui.workspace.saved.records import Places, Record, require, subspace_from
from subtui.workspace.stage import Stage


def stage_record(stage: Stage) -> Record:
    table, guide = stage.table, stage.guide
    return {
        "description": stage.description,
        "settings": stage.settings.spelled(),
        "rows": table.kept,
        "roles": [[column.name, column.role, column.reason] for column in table.columns],
        "modes": [[table.columns[j].name, mode] for j, mode in stage.prepared.modes.items()],
        "guide": clustering_record(guide, table) if guide else None,
        "found": _found_record(stage.found, table) if stage.found else None,
        "searched": stage.searched,
        "pinned": [[table.names(subspace), score] for subspace, score in stage.pinned.items()],
        "hierarchy": stage.hierarchy and _hierarchy_record(stage.hierarchy, table),
        "discovery": stage.discovery and _discovery_record(stage.discovery, table),
    }


def begun_stage_from(record: Record, table: Table) -> Stage:
    """The user's choices, for the table's own rows, and nothing that was computed."""
    roles = {name: (Role(role), str(reason)) for name, role, reason in record["roles"]}
    unknown = Role.IGNORED, "new since the save"
    columns = tuple(_with_role(each, *roles.get(each.name, unknown)) for each in table.columns)
    table = replace(table, columns=columns)
    options = dict(record["settings"])
    if options["score"].partition(":")[0] not in SCORES:
        options["score"] = Absent(options["score"])
    settings = settings_from(options)
    modes = {table.find(name): mode for name, mode in record["modes"]}
    require((table.features or table.texts) and len(table.rows))
    require(set(modes.values()) <= set(MODES))
    return Stage(
        prepared=Prepared(table, settings.prepare, settings.seed, modes),
        settings=settings,
        description=str(record["description"]),
        pinned={subspace_from(names, table): float(score) for names, score in record["pinned"]},
    )


def _with_role(column: Column, role: Role, reason: str) -> Column:
    """A column that has turned from text into numbers, or back, keeps its inferred role."""
    has_turned = reason == Reason.TEXT if column.numeric else role is Role.FEATURE
    return column if has_turned else column.given(role, reason)


def stage_from(record: Record, table: Table, places: Places) -> Stage:
    kept = None if record["rows"] is None else places.of(record["rows"])
    stage = begun_stage_from(record, replace(table, kept=kept))
    table, discovery = stage.table, record["discovery"]
    return replace(
        stage,
        guide=record["guide"] and marks_from(record["guide"], table, places),
        found=record["found"] and _found_from(record["found"], table),
        searched=bool(record["searched"]),
        hierarchy=record["hierarchy"] and _hierarchy_from(record["hierarchy"], table),
        discovery=discovery and _discovery_from(discovery, table, places),
    )


def _found_record(found: Found, table: Table) -> Record:
    return {
        "subspaces": list(map(table.names, found.subspaces)),
        "scores": found.scores,
        "evaluated": found.evaluated,
        "complete": found.complete,
        "seconds": found.seconds,
        "chance": found.chance,
        "notes": found.notes,
        "rows": found.rows,
    }


def _found_from(record: Record, table: Table) -> Found:
    require(record["scores"].shape == (len(record["subspaces"]),))
    return Found(
        subspaces=tuple(subspace_from(names, table) for names in record["subspaces"]),
        scores=record["scores"],
        evaluated=int(record["evaluated"]),
        complete=bool(record["complete"]),
        seconds=float(record["seconds"]),
        chance=None if record["chance"] is None else float(record["chance"]),
        notes=tuple(map(str, record["notes"])),
        rows=int(record["rows"]) if record.get("rows") else None,
    )


def _hierarchy_record(hierarchy: Hierarchy, table: Table) -> Record:
    return {
        "found": _found_record(hierarchy.found, table),
        "measure": hierarchy.measure.spec,
        "similarity": hierarchy.similarity,
        "merges": hierarchy.merges,
        "seconds": hierarchy.seconds,
    }


def _hierarchy_from(record: Record, table: Table) -> Hierarchy:
    found = _found_from(record["found"], table)
    hierarchy = Hierarchy(
        found=found,
        measure=parse_spec(record["measure"], SIMILARITIES, "similarity"),
        similarity=record["similarity"],
        merges=record["merges"],
        seconds=float(record["seconds"]),
    )
    require(hierarchy.similarity.shape == (len(found), len(found)))
    require(len(hierarchy.labels(1)) == len(found))
    return hierarchy


def _discovery_record(discovery: Discovery, table: Table) -> Record:
    segments = discovery.segments
    return {
        "alternatives": [clustering_record(each, table) for each in discovery.alternatives],
        "segments": segments and clustering_record(segments, table),
        "tried": discovery.tried,
        "complete": discovery.complete,
        "seconds": discovery.seconds,
        "notes": discovery.notes,
        "reasons": discovery.reasons,
        "categories": discovery.categories,
    }


def _discovery_from(record: Record, table: Table, places: Places) -> Discovery:
    def answer_from(saved: Record) -> Alternative:
        answer = clustering_from(saved, table, places)
        require(isinstance(answer.provenance, Discovered) and len(answer))
        return answer

    return Discovery(
        alternatives=tuple(map(answer_from, record["alternatives"])),
        segments=record["segments"] and answer_from(record["segments"]),
        tried=int(record["tried"]),
        complete=bool(record["complete"]),
        seconds=float(record["seconds"]),
        notes=tuple(map(str, record["notes"])),
        reasons=tuple(map(str, record["reasons"])),
        categories=tuple(map(str, record["categories"])),
    )
