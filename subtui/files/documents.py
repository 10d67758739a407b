"""subtui's own format for results: a JSON document."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import IO, Any

import numpy as np

from subtui.files.fitting import fitted, fitted_rows, gathered
from subtui.files.version1 import rows_as_first_read
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER, Cluster, Clustering
from subtui.model.errors import InputError
from subtui.model.provenance import Imported, Provenance, Pruned, Run, run_of
from subtui.model.table import Table
from subtui.model.text import encodable

FORMAT, VERSION = "subtui-clustering", 1
type Document = dict[str, Any]


def to_document(clusterings: Sequence[Clustering], table: Table) -> Document:
    """Of one result, or of a sweep."""
    documents = [_document(each, table) for each in clusterings]
    if len(documents) == 1:
        return documents[0]
    return {"format": FORMAT, "version": VERSION, "results": documents}


def write_json(clusterings: Sequence[Clustering], table: Table, file: IO[bytes]) -> None:
    text = json.dumps(to_document(clusterings, table), separators=(",", ":"))
    file.write(text.encode() + b"\n")


def _document(clustering: Clustering, table: Table) -> Document:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "name": clustering.name,
        "fingerprint": table.fingerprint,
    }
    if run := run_of(clustering.provenance):
        document |= {
            "spec": run.spec,
            "seed": run.seed,
            "seconds": run.seconds,
            "prepare": run.prepare,
        }
    document |= pruning_of(clustering.provenance)
    if len(clustering.scope) < table.size or len(clustering.unassessed):
        document["unlabelled"] = clustering.unlabelled.tolist()
    return document | {"clusters": [_entry(cluster, table) for cluster in clustering.clusters]}


def pruning_of(provenance: Provenance) -> Document:
    """The keys that a pruned result adds."""
    if not isinstance(provenance, Pruned):
        return {}
    return {"kept": list(provenance.kept), "stands_for": list(map(list, provenance.stands_for))}


def _entry(cluster: Cluster, table: Table) -> Document:
    entry: Document = {"columns": table.names(cluster.columns), "rows": cluster.rows.tolist()}
    if cluster.name:
        entry["name"] = cluster.name
    return entry


def from_document(document: Any, table: Table, name: str) -> list[Clustering]:
    """One result, or those of a sweep."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"it is JSON, but its format is not {FORMAT!r}")
    if document.get("version") != VERSION:
        raise InputError(
            f"it has version {document.get('version')!r}, and this subtui reads version {VERSION}"
        )
    places, is_reread = _places(document.get("fingerprint"), table)
    if isinstance(runs := document.get("results"), list):
        return [each for run in runs for each in from_document(run, table, name)]
    provenance = replace(_provenance(document), is_reread=is_reread)
    clusters = _clusters(document.get("clusters"), table, places)
    found = gathered(encodable(str(document.get("name") or name)), clusters, table, provenance)
    silent = fitted_rows(table, _rows(document.get("unlabelled", []), places))
    if places is not None:
        silent = np.union1d(silent, np.setdiff1d(table.rows, places))
    return [replace(found, unassessed=silent[found.statuses[silent] == NO_CLUSTER])]


def _places(fingerprint: object, table: Table) -> tuple[Array | None, bool]:
    """The table's row for each of the document's, if they differ; and whether its cells do."""
    if fingerprint in (None, table.fingerprint):
        return None, False
    if fingerprint == table.filled_fingerprint:
        return table.filled_rows, False
    if (rows := rows_as_first_read(table, str(fingerprint))) is not None:
        return rows, True
    raise InputError(f"it was made from another table than {table.name}: the fingerprints differ")


def _provenance(document: Document) -> Imported:
    spec, seed = document.get("spec"), document.get("seed")
    if not isinstance(spec, str):
        return Imported()
    prepare = str(document.get("prepare", "auto"))
    return Imported(run=Run(spec, seed if isinstance(seed, int) else 0, prepare), numbered=True)


def _rows(given: Any, places: Array | None) -> Array:
    try:
        rows = np.asarray(given)
        if places is None or not rows.size or (rows < 0).any():
            return rows
        return places[rows][places[rows] >= 0]
    except ValueError, IndexError, TypeError:
        raise InputError("a cluster's rows must be a list of the table's row numbers") from None


def _clusters(entries: Any, table: Table, places: Array | None) -> Iterator[Cluster]:
    if not isinstance(entries, Sequence):
        raise InputError("it has no list of clusters")
    for entry in entries:
        if (
            not isinstance(entry, dict)
            or "rows" not in entry
            or isinstance(entry.get("columns"), str | int | float | None)
        ):
            raise InputError("each cluster needs a list of rows and a list of columns")
        columns = table.positions(map(str, entry["columns"]))
        yield fitted(
            table, _rows(entry["rows"], places), columns, encodable(str(entry.get("name", "")))
        )
