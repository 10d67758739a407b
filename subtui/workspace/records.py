"""Results as JSON values and arrays, and back. Columns go by name."""

from itertools import pairwise
from typing import Any

from subtui.files.results import fitted
from subtui.model.clustering import Clustering, flattened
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
    require((columns or not table.features) and all(table.columns[j].numeric for j in columns))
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
