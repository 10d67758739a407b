"""Results as JSON values and arrays, and back. Columns go by name."""

from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any

import numpy as np

from subtui.discovery.alternative import Alternative, Discovery, Labeller
from subtui.discovery.coding import Coding
from subtui.discovery.frame import Known
from subtui.discovery.mixture import Mixture
from subtui.files.results import fitted
from subtui.model.clustering import NOT_ASSESSED, Clustering, flattened
from subtui.model.table import Column, Role, Subspace, Table
from subtui.subspaces.grouping import Hierarchy
from subtui.subspaces.search import Found
from subtui.subspaces.similarity import Similarity

Record = dict[str, Any]


def require(condition: object) -> None:
    if not condition:
        raise ValueError("its parts do not fit together")


def columns_of(names: list[str], table: Table) -> Subspace:
    columns = tuple(sorted(map(table.find, names)))
    require(columns and all(table.columns[j].numeric for j in columns))
    return columns


def table_record(table: Table) -> list[Record]:
    return [
        {"name": c.name, "values": c.values, "levels": c.levels and list(c.levels)}
        for c in table.columns
    ]


def table_from(record: list[Record], name: str) -> Table:
    columns = tuple(
        Column(each["name"], each["values"], each["levels"], Role.IGNORED) for each in record
    )
    for column in columns:
        require(column.values.shape == (len(columns[0].values),))
        require(
            column.values.dtype == float
            if column.levels is None
            else column.values.max() < len(column.levels)
        )
    return Table(name, columns)


def clustering_record(clustering: Clustering, table: Table) -> Record:
    rows, starts = flattened([each.rows for each in clustering.clusters])
    return {
        "name": clustering.name,
        "origin": dict(clustering.origin),
        "names": [each.name for each in clustering.clusters],
        "columns": [table.names(each.columns) for each in clustering.clusters],
        "rows": rows,
        "starts": starts,
    }


def clustering_from(record: Record, table: Table) -> Clustering:
    parts = zip(
        pairwise(record["starts"].tolist()), record["columns"], record["names"], strict=True
    )
    whole = Table(table.name, table.columns)
    clusters = (
        fitted(whole, record["rows"][a:b], columns_of(names, whole), name)
        for (a, b), names, name in parts
    )
    return Clustering(str(record["name"]), tuple(clusters), dict(record["origin"]))


def hierarchy_record(hierarchy: Hierarchy, table: Table) -> Record:
    found = vars(hierarchy.found) | {"subspaces": list(map(table.names, hierarchy.found.subspaces))}
    found.pop("index", None)
    return {
        "found": found,
        "similarity": hierarchy.similarity,
        "merges": hierarchy.merges,
        "seconds": hierarchy.seconds,
    }


def hierarchy_from(record: Record, table: Table, measure: Similarity) -> Hierarchy:
    subspaces = tuple(columns_of(names, table) for names in record["found"]["subspaces"])
    found = Found(
        **record["found"] | {"subspaces": subspaces, "notes": tuple(record["found"]["notes"])}
    )
    hierarchy = Hierarchy(found, measure, record["similarity"], record["merges"], record["seconds"])
    require(found.scores.shape == (len(found),) and hierarchy.similarity.shape == (len(found),) * 2)
    require(len(hierarchy.labels(1)) == len(found))
    return hierarchy


def discovery_record(discovery: Discovery, table: Table) -> Record:
    alternatives = [
        {
            "name": each.name,
            "telling": table.names(each.telling),
            "labels": each.labels,
            "strength": each.strength,
            "stability": each.stability,
            "labeller": asdict(each.labeller),
        }
        for each in discovery.alternatives
    ]
    return vars(discovery) | {"alternatives": alternatives}


def labeller_from(record: Record) -> Labeller:
    codings, mixture = [Coding(**each) for each in record["codings"]], Mixture(**record["mixture"])
    mixture.label(np.zeros((len(codings), 1)))  # fails if the shapes do not fit
    require(len(codings) == len(record["names"]))
    known = Known(**record["known"]) if record["known"] else None
    return Labeller(record["names"], codings, mixture, known, record["shifts"])


def discovery_from(record: Record, table: Table) -> Discovery:
    alternatives = []
    for each in record["alternatives"]:
        columns_of(each["telling"], table)
        require(each["labels"].shape == (table.size,) and each["labels"].min() >= NOT_ASSESSED)
        parts = {
            "telling": tuple(map(table.find, each["telling"])),
            "labeller": labeller_from(each["labeller"]),
        }
        alternatives.append(Alternative(**each | parts))
    return replace(
        Discovery(**record), alternatives=tuple(alternatives), notes=tuple(record["notes"])
    )
