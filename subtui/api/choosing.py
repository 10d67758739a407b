"""The one clustering that a caller names: of the workspace, from elsewhere, or yet to be made."""

import os
import re
from dataclasses import replace

from subtui.algorithms import ALGORITHMS, algorithms_of
from subtui.api.given import clusterings_of
from subtui.api.options import Given, Watcher
from subtui.api.running import carry_out
from subtui.files.label_files import require_labels
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError, UnknownColumnError, unknown
from subtui.model.text import listed
from subtui.parallel import Pool
from subtui.workspace import edits, jobs
from subtui.workspace.state import Key, Kind, Workspace

_FOUND = re.compile(r"alternative_\d+|segments", re.IGNORECASE)


def choose(
    workspace: Workspace, by: Given | None, pool: Pool, progress: Watcher | None
) -> tuple[Workspace, Key]:
    """The workspace with that clustering in it, and its key. None means the first alternative."""
    if by is None:
        return _first(workspace, pool, progress)
    if isinstance(by, Clustering) and (key := workspace.key_of(by)):
        return workspace, key
    if isinstance(by, str) and (key := key_named(workspace, by)):
        return workspace, key
    if not isinstance(by, str) or os.path.exists(by):  # noqa: PTH110
        return _imported(workspace, by)
    if by.partition(":")[0].strip().lower() in ALGORITHMS:
        if len(algorithms := algorithms_of([by])) > 1:
            raise InputError(f"{by} is a sweep; name one run")
        workspace = carry_out(jobs.cluster(workspace, pool, algorithms), workspace, progress)
        return workspace, Key(Kind.RESULT, workspace.results[-1].name)
    if _FOUND.fullmatch(by) and not workspace.stage.discovery:
        workspace = carry_out(jobs.discover(workspace, pool), workspace, progress)
        if key := key_named(workspace, by):
            return workspace, key
        found = listed([each.name for each in workspace.alternatives], 8) or "nothing"
        raise InputError(f"there is no {by}; discovery found {found}")
    known = [key.name for key in workspace.candidates]
    known += [*(column.name for column in workspace.table.columns), *ALGORITHMS]
    raise unknown("clustering, column or file", by, known)


def key_named(workspace: Workspace, name: str) -> Key | None:
    """Of a clustering that is there, or else of a column of classes."""
    for key in workspace.candidates:
        if key.name.casefold() == name.casefold() and key.kind is not Kind.COLUMN:
            return key
    runs = [each for each in workspace.results if each.name.startswith(f"{name.casefold()}:")]
    if len(runs) == 1:
        return workspace.key_of(runs[0])
    try:
        column = workspace.table.columns[workspace.table.find(name)]
    except UnknownColumnError:
        return None
    require_labels(column)
    return Key(Kind.COLUMN, column.name)


def _first(workspace: Workspace, pool: Pool, progress: Watcher | None) -> tuple[Workspace, Key]:
    """Of saved work, the one that was last under study."""
    if workspace.view.result and workspace.clustering(workspace.view.result):
        return workspace, workspace.view.result
    if not workspace.clusterings and not workspace.stage.discovery:
        workspace = carry_out(jobs.discover(workspace, pool), workspace, progress)
    for clustering in (*workspace.alternatives, *workspace.clusterings):
        if key := workspace.key_of(clustering):
            return workspace, key
    raise InputError("the rows are all alike, so there is no clustering; --by names one")


def _imported(workspace: Workspace, given: Given) -> tuple[Workspace, Key]:
    """Of several, the first. An array's values are all classes, as a column's are."""
    name = getattr(given, "name", None) if hasattr(given, "iloc") else None
    is_estimator = hasattr(given, "labels_")
    found = clusterings_of(given, workspace.whole.table, as_truth=not is_estimator)
    if not found:
        raise InputError("that holds no clustering")
    workspace = edits.add_result(workspace, replace(found[0], name=str(name or found[0].name)))
    return workspace, Key(Kind.RESULT, workspace.results[-1].name)


def clustering_at(workspace: Workspace, key: Key) -> Clustering:
    clustering = workspace.clustering(key)
    assert clustering is not None
    return clustering
