"""A clustering as a record, and back. Its labellers go to the document's list of `models`."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from subtui.model.clustering import Cluster, Clustering, flattened
from subtui.model.labeller import Labeller
from subtui.model.provenance import (
    Discovered,
    Evidence,
    FromColumn,
    Imported,
    Marked,
    Provenance,
    Pruned,
    Run,
)
from subtui.model.table import Table
from subtui.workspace.marks import MAX_MARKS, Mark, Marks, marks_of
from subtui.workspace.saved.labellers import labeller_from, labeller_record
from subtui.workspace.saved.records import Places, Record, require, rows_record, subspace_from


def model_record(clustering: Clustering, kind: str) -> Record:
    """`kind` is alternative, segments or other."""
    assert clustering.model
    provenance = clustering.provenance
    levels = provenance.levels if isinstance(provenance, Discovered) else (clustering.model,)
    return {
        "name": clustering.name,
        "kind": kind,
        "levels": list(map(labeller_record, levels)),
        "level": levels.index(clustering.model),
    }


def clustering_record(
    clustering: Clustering, table: Table, models: list[Record], kind: str = "other"
) -> Record:
    rows, starts = flattened([cluster.rows for cluster in clustering.clusters])
    if clustering.model:
        models.append(model_record(clustering, kind))
    return {
        "name": clustering.name,
        "provenance": _provenance_record(clustering.provenance),
        "names": [cluster.name for cluster in clustering.clusters],
        "columns": [table.names(cluster.columns) for cluster in clustering.clusters],
        "rows": rows,
        "starts": starts,
        "scope": rows_record(clustering.scope, table.size),
        "unassessed": clustering.unassessed,
        "model": len(models) - 1 if clustering.model else None,
    }


def clustering_from(
    record: Record, table: Table, places: Places, models: Sequence[Record]
) -> Clustering:
    levels: tuple[Labeller, ...] = ()
    model = None
    if record["model"] is not None:
        saved = models[record["model"]]
        levels = tuple(map(labeller_from, saved["levels"]))
        model = levels[saved["level"]]
    clusters = _clusters_from(record, table, places)
    require(all(len(cluster.rows) for cluster in clusters))
    provenance = _provenance_from(record["provenance"], levels)
    if isinstance(provenance, Discovered):
        require(model and table.positions(provenance.telling))
    return Clustering(
        name=str(record["name"]),
        clusters=clusters,
        provenance=provenance,
        size=table.size,
        scope=table.filled_rows if record["scope"] is None else places.of(record["scope"]),
        unassessed=places.of(record["unassessed"]),
        model=model,
    )


def marks_from(record: Record, table: Table, places: Places) -> Marks:
    colours = list(map(int, record["provenance"]["colours"]))
    require(all(0 <= colour < MAX_MARKS for colour in colours))
    classes = zip(_clusters_from(record, table, places), colours, strict=True)
    return marks_of((Mark(*each) for each in classes), table.size)


def _clusters_from(record: Record, table: Table, places: Places) -> tuple[Cluster, ...]:
    parts = zip(
        pairwise(record["starts"].tolist()), record["columns"], record["names"], strict=True
    )
    return tuple(
        Cluster(
            places.of(record["rows"][start:stop]).astype(np.int32),
            subspace_from(columns, table),
            str(name),
        )
        for (start, stop), columns, name in parts
    )


def _provenance_record(provenance: Provenance) -> Record:
    match provenance:
        case Discovered():
            return {
                "kind": "discovered",
                "telling": provenance.telling,
                "evidence": provenance.evidence,
                "strength": provenance.strength,
                "stability": provenance.stability,
                "follows_row_order": provenance.follows_row_order,
            }
        case Run():
            return {
                "kind": "run",
                "spec": provenance.spec,
                "seed": provenance.seed,
                "prepare": provenance.prepare,
                "seconds": provenance.seconds,
                "columns": provenance.columns,
                "in_view": provenance.in_view,
            }
        case FromColumn(column):
            return {"kind": "column", "column": column}
        case Marked(colours):
            return {"kind": "marked", "colours": colours}
        case Imported(path, run):
            return {"kind": "imported", "path": path, "run": run and _provenance_record(run)}
        case Pruned(whole, kept, stands_for):
            pruning = {"kept": kept, "stands_for": stands_for}
            return {"kind": "pruned", "whole": _provenance_record(whole), **pruning}


def _provenance_from(record: Record, levels: tuple[Labeller, ...]) -> Provenance:
    match record["kind"]:
        case "discovered":
            return Discovered(
                telling=tuple(map(str, record["telling"])),
                evidence=Evidence(record["evidence"]),
                strength=float(record["strength"]),
                stability=float(record["stability"]),
                levels=levels,
                follows_row_order=bool(record["follows_row_order"]),
            )
        case "run":
            return _run_from(record)
        case "column":
            return FromColumn(str(record["column"]))
        case "marked":
            return Marked(tuple(map(int, record["colours"])))
        case "imported":
            path, run = record["path"], record["run"]
            return Imported(path and str(path), run and _run_from(run))
        case "pruned":
            return Pruned(
                _provenance_from(record["whole"], levels),
                tuple(map(int, record["kept"])),
                tuple(tuple(map(int, group)) for group in record["stands_for"]),
            )
    raise ValueError(f"no clustering is of the kind {record['kind']!r}")


def _run_from(record: Record) -> Run:
    return Run(
        spec=str(record["spec"]),
        seed=int(record["seed"]),
        prepare=str(record["prepare"]),
        seconds=float(record["seconds"]),
        columns=tuple(map(str, record["columns"])),
        in_view=bool(record["in_view"]),
    )
