"""A clustering as a record, and back."""

from itertools import pairwise

import numpy as np

from subtui.model.clustering import Cluster, Clustering, flattened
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
from subtui.workspace.marks import Mark, Marks, marks_of
from subtui.workspace.saved.labellers import labeller_from, labeller_record
from subtui.workspace.saved.records import Places, Record, require, rows_record, subspace_from


def clustering_record(clustering: Clustering, table: Table) -> Record:
    rows, starts = flattened([cluster.rows for cluster in clustering.clusters])
    return {
        "name": clustering.name,
        "provenance": _provenance_record(clustering.provenance),
        "names": [cluster.name for cluster in clustering.clusters],
        "columns": [table.names(cluster.columns) for cluster in clustering.clusters],
        "rows": rows,
        "starts": starts,
        "scope": rows_record(clustering.scope, table.size),
        "unassessed": clustering.unassessed,
        "corrected": clustering.is_corrected,
        "labeller": clustering.model and labeller_record(clustering.model),
    }


def clustering_from(record: Record, table: Table, places: Places) -> Clustering:
    model = record["labeller"] and labeller_from(record["labeller"])
    clusters = _clusters_from(record, table, places)
    require(all(len(cluster.rows) for cluster in clusters))
    provenance = _provenance_from(record["provenance"])
    if isinstance(provenance, Discovered):
        require(table.positions(provenance.telling))
    return Clustering(
        name=str(record["name"]),
        clusters=clusters,
        provenance=provenance,
        table=table,
        scope=np.setdiff1d(places.of(record["scope"]), table.blank, assume_unique=True),
        unassessed=places.of(record["unassessed"]),
        model=model,
        is_corrected=bool(record["corrected"]),
    )


def marks_from(record: Record, table: Table, places: Places) -> Marks:
    colours = list(map(int, record["provenance"]["colours"]))
    require(all(colour >= 0 for colour in colours))
    classes = zip(_clusters_from(record, table, places), colours, strict=True)
    return marks_of((Mark(*each) for each in classes), table)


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
                "levels": list(map(labeller_record, provenance.levels)),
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
                "categories": provenance.categories,
                "remark": provenance.remark,
            }
        case FromColumn(column):
            return {"kind": "column", "column": column}
        case Marked(colours):
            return {"kind": "marked", "colours": colours}
        case Imported(path, run, numbered, empty):
            return {
                "kind": "imported",
                "path": path,
                "run": run and _provenance_record(run),
                "numbered": numbered,
                "empty": empty,
            }
        case Pruned(whole, kept, stands_for):
            pruning = {"kept": kept, "stands_for": stands_for}
            return {"kind": "pruned", "whole": _provenance_record(whole), **pruning}


def _provenance_from(record: Record) -> Provenance:
    match record["kind"]:
        case "discovered":
            return Discovered(
                telling=tuple(map(str, record["telling"])),
                evidence=Evidence(record["evidence"]),
                strength=float(record["strength"]),
                stability=float(record["stability"]),
                levels=tuple(map(labeller_from, record["levels"])),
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
            numbered, empty = bool(record["numbered"]), int(record.get("empty", 0))
            return Imported(path and str(path), run and _run_from(run), numbered, empty)
        case "pruned":
            return Pruned(
                _provenance_from(record["whole"]),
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
        categories=tuple(map(str, record["categories"])),
        remark=str(record["remark"]),
    )
