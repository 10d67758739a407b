"""Clusterings in files: subtui's own format, and which reader takes any other."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from subtui.files.options import ReadOptions
from subtui.files.source import Source
from subtui.files.tables import reading
from subtui.model.clustering import MAX_CLUSTERS, Cluster, Clustering
from subtui.model.errors import InputError
from subtui.model.table import Table

FORMAT, VERSION = "subtui-clustering", 1


def fitted(table: Table, rows: Any, columns: Iterable[int], name: str = "") -> Cluster:
    """A cluster from outside, refused unless it fits the table."""
    rows, columns = np.asarray(rows), tuple(sorted(set(columns)))
    if rows.ndim != 1 or (rows.size and rows.dtype.kind not in "iu"):
        raise InputError("a cluster's rows must be a list of whole numbers")
    if len(wrong := rows[(rows < 0) | (rows >= table.size)]):
        raise InputError(f"it has row {wrong[0]}, but the table's rows are 0 to {table.size - 1}")
    if text := [j for j in columns if not table.columns[j].numeric]:
        raise InputError(f"column {table.title(text[:1])!r} holds text, so it is in no subspace")
    rows = rows.astype(np.int32)
    rows = rows if (np.diff(rows) > 0).all() else np.unique(rows)
    if table.kept is not None:
        rows = rows[np.isin(rows, table.kept, kind="table")]
    return Cluster(rows, columns or table.features, name)


def gathered(
    name: str, clusters: Iterable[Cluster], origin: dict[str, Any] | None = None
) -> Clustering:
    found: list[Cluster] = []
    for cluster in clusters:
        found += [cluster] * bool(len(cluster.rows))
        if len(found) > MAX_CLUSTERS:
            raise InputError(f"it has more than {MAX_CLUSTERS:,} clusters, which is the limit")
    return Clustering(name, tuple(found), origin or {})


def to_document(clustering: Clustering, table: Table) -> dict[str, Any]:
    clusters = [
        {"columns": table.names(c.columns), "rows": c.rows.tolist()}
        | ({"name": c.name} if c.name else {})
        for c in clustering.clusters
    ]
    about = {"name": clustering.name, "fingerprint": table.fingerprint, **clustering.origin}
    return {"format": FORMAT, "version": VERSION, **about, "clusters": clusters}


def from_entries(entries: Any, table: Table) -> Iterable[Cluster]:
    """Clusters from mappings with `rows` and `columns`."""
    if not isinstance(entries, Sequence):
        raise InputError("it has no list of clusters")
    for entry in entries:
        if (
            not isinstance(entry, dict)
            or "rows" not in entry
            or isinstance(entry.get("columns"), str | int | float | None)
        ):
            raise InputError("each cluster needs a list of rows and a list of columns")
        try:
            rows = np.asarray(entry["rows"])
        except ValueError:
            raise InputError("a cluster's rows must be a list of whole numbers") from None
        yield fitted(
            table,
            rows,
            (table.find(str(name)) for name in entry["columns"]),
            str(entry.get("name", "")),
        )


def from_document(document: Any, table: Table, name: str) -> list[Clustering]:
    """One result, or those of a sweep."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"it is JSON, but its format is not {FORMAT!r}")
    if document.get("version") != VERSION:
        raise InputError(
            f"it has version {document.get('version')!r}, and this subtui reads version {VERSION}"
        )
    if document.get("fingerprint") not in (None, table.fingerprint):
        raise InputError(
            f"it was made from another table than {table.name}: the fingerprints differ"
        )
    if isinstance(runs := document.get("results"), list):
        return [each for run in runs for each in from_document(run, table, name)]
    origin = {
        key: document[key]
        for key in ("spec", "seed", "prepare")
        if isinstance(document.get(key), str | int)
    }
    return [
        gathered(
            str(document.get("name") or name), from_entries(document.get("clusters"), table), origin
        )
    ]


def write_json(clusterings: Sequence[Clustering], table: Table, file: IO[bytes]) -> None:
    file.write(
        json.dumps(sweep_document(clusterings, table), separators=(",", ":")).encode() + b"\n"
    )


def sweep_document(clusterings: Sequence[Clustering], table: Table) -> dict[str, Any]:
    documents = [to_document(each, table) for each in clusterings]
    return (
        documents[0]
        if len(documents) == 1
        else {"format": FORMAT, "version": VERSION, "results": documents}
    )


def read_results(given: "str | Path", table: Table) -> list[Clustering]:
    """From a file, an ELKI folder, or a column of the table."""
    return [
        replace(each, origin={**each.origin, "source": str(given)}) for each in _read(given, table)
    ]


def _read(given: "str | Path", table: Table) -> list[Clustering]:
    from subtui.files import label_files, peers

    path = Path(given)
    if isinstance(given, str) and not os.path.exists(given):  # noqa: PTH110
        if ("/" in given or path.suffix) and all(column.name != given for column in table.columns):
            raise InputError(f"{given}: no such file or column")
        return [label_files.from_column(table, table.find(given))]
    with reading(path):
        if path.is_dir():
            return [gathered(path.name, peers.read_elki(path, table))]
        source = Source.at(path)
        if source.suffix in (".parquet", ".xlsx", ".npy"):
            return label_files.read_labels(source, table, ReadOptions())
        with source.text() as file:
            text = file.read()
        if text.lstrip()[:1] in ("{", "["):
            try:
                document = json.loads(text)
            except (ValueError, RecursionError) as error:
                raise InputError(f"it is not valid JSON: {error}") from None
            return from_document(document, table, path.name)
        if (clusters := peers.read_text(text, table, source.suffix)) is not None:
            return [gathered(path.name, clusters)]
        return label_files.read_labels(source, table, ReadOptions())


def read_truth(given: "str | Path", table: Table) -> Clustering:
    return the_truth(read_results(given, table))


def the_truth(found: Sequence[Clustering]) -> Clustering:
    if len(found) != 1 or not len(found[0]):
        raise InputError("a truth must be one clustering, with at least one cluster")
    return found[0]
