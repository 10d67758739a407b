"""Which reader takes a clustering that is named by a path or a column."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from subtui.files import label_files, peers
from subtui.files.documents import from_document
from subtui.files.fitting import fitted, gathered
from subtui.files.source import Source
from subtui.files.tables import reading
from subtui.model.clustering import Cluster, Clustering, from_column
from subtui.model.errors import InputError
from subtui.model.provenance import FromColumn
from subtui.model.table import NO_ROWS, Table


def read_results(given: str | Path, table: Table, as_truth: bool = False) -> list[Clustering]:
    """From a file, an ELKI folder, or a column of the table."""
    path = Path(given)
    if isinstance(given, str) and not os.path.exists(given):  # noqa: PTH110
        if ("/" in given or path.suffix) and all(column.name != given for column in table.columns):
            raise InputError(f"{given}: no such file or column")
        return [_from_own_column(table, table.find(given), as_truth)]
    with reading(path):
        found = _read_file(path, table)
    return [replace(each, provenance=replace(each.provenance, path=str(given))) for each in found]


def _from_own_column(table: Table, position: int, as_truth: bool) -> Clustering:
    column = table.columns[position]
    label_files.require_labels(column)
    if as_truth or not label_files.holds_cluster_numbers(column):
        return from_column(table, position)
    return replace(label_files.from_labels(column, table), provenance=FromColumn(column.name))


def _read_file(path: Path, table: Table) -> list[Clustering]:
    every_row = replace(table, kept=None, blank=NO_ROWS)
    if path.is_dir():
        return [_from_peer(path.name, peers.read_elki(path, every_row), table)]
    source = Source.at(path).ready()
    if source.suffix in (".parquet", ".feather", ".jsonl", ".xlsx", ".npy"):
        return label_files.read_labels(source, table)
    with source.text() as file:
        text = file.read()
    if text.lstrip()[:1] in ("{", "["):
        try:
            document = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"it is not valid JSON: {error}") from None
        return from_document(document, table, path.name)
    if (clusters := peers.read_text(text, every_row, source.suffix)) is not None:
        return [_from_peer(path.name, clusters, table)]
    return label_files.read_labels(source, table)


def _from_peer(name: str, clusters: Iterable[Cluster], table: Table) -> Clustering:
    """A file that puts a blank row in a cluster has numbered the rows without the blank ones."""
    listed = gathered(name, clusters, table)
    found, filled = listed.clusters, table.filled_rows
    lists_blank = any(np.isin(table.blank, cluster.rows).any() for cluster in found)
    if lists_blank and all(cluster.rows[-1] < len(filled) for cluster in found):
        found = tuple(replace(cluster, rows=filled[cluster.rows]) for cluster in found)
    return gathered(
        name, (fitted(table, c.rows, c.columns) for c in found), table, listed.provenance
    )


def the_truth(found: Sequence[Clustering]) -> Clustering:
    if len(found) != 1 or not len(found[0]):
        raise InputError("a truth must be one clustering, with at least one cluster")
    return found[0]
