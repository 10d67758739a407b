"""Edits that correct any clustering of a workspace. Clusters go by their name or number."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from subtui.discovery.discover import discover
from subtui.discovery.labeller import MixtureLabeller, label_rows
from subtui.explain.names import default_names, is_default, named
from subtui.model import corrections
from subtui.model.clustering import Cluster, Clustering, from_statuses
from subtui.model.errors import InputError
from subtui.model.labeller import Labeller
from subtui.model.progress import Progress, converting
from subtui.model.provenance import Discovered
from subtui.model.text import unused_name
from subtui.parallel import Pool
from subtui.workspace import edits
from subtui.workspace.jobs import Job, Update
from subtui.workspace.state import MARKS, Key, Kind, Workspace

type Name = str | int


class NoPartsError(InputError):
    """A cluster is one cloud."""


def _clustering(workspace: Workspace, key: Key) -> Clustering:
    """With the default names, by which its clusters can be asked for."""
    if (clustering := workspace.clustering(key)) is None:
        raise InputError(f"{key.name} is no longer there")
    return named(workspace.prepared_for(clustering), clustering)


def _replaced(workspace: Workspace, key: Key, new: Clustering) -> Workspace:
    """A column stays as it is in the table, and its corrected classes become a result."""
    old = workspace.clustering(key)
    match key.kind:
        case Kind.COLUMN:
            return edits.add_result(workspace, new)
        case Kind.MARKS:
            return replace(workspace, marks=new)
        case Kind.TRUTH:
            return replace(workspace, truth=new)
        case Kind.RESULT:
            results = tuple(new if result is old else result for result in workspace.results)
            return replace(workspace, results=results)
    stages = tuple(
        replace(stage, discovery=stage.discovery.replacing(old, new))
        if stage.discovery and old in stage.answers
        else stage
        for stage in workspace.stages
    )
    return replace(workspace, stages=stages)


def rename(workspace: Workspace, key: Key, cluster: Name, name: str) -> Workspace:
    clustering = _clustering(workspace, key)
    return _replaced(
        workspace, key, corrections.renamed(clustering, clustering.find(cluster), name)
    )


def merge(workspace: Workspace, key: Key, clusters: Sequence[Name]) -> Workspace:
    """The result keeps a name that the user gave, and else gets a default one that suits it."""
    clustering = _clustering(workspace, key)
    chosen, prepared = sorted(map(clustering.find, clusters)), workspace.prepared_for(clustering)
    new = corrections.merged(clustering, chosen)
    names = [clustering.names[i] for i in dict.fromkeys(chosen)]
    if clustering.is_numbered:
        names = [name for name in names if not is_default(prepared.table, name)]
    name = " + ".join(names) or default_names(prepared, new)[chosen[0]]
    others = new.names[: chosen[0]] + new.names[chosen[0] + 1 :]
    new = corrections.renamed(new, chosen[0], unused_name(name, others))
    if isinstance(clustering.model, MixtureLabeller):
        kept = np.setdiff1d(np.arange(len(clustering)), np.setdiff1d(chosen, chosen[0]))
        numbers = np.searchsorted(kept, np.arange(len(clustering)))
        numbers[chosen] = chosen[0]
        new = replace(new, model=clustering.model.numbered(numbers))
    return _replaced(workspace, key, new)


def move(workspace: Workspace, key: Key, to: Name) -> Workspace:
    """Put the selected rows into that cluster, or into a new one of that name."""
    if key == MARKS:
        return edits.mark(workspace, str(to))
    clustering, rows = _clustering(workspace, key), workspace.whole.table.rows
    if not len(rows := rows[workspace.selection.mask[rows]]):
        raise InputError("select some rows first")
    try:
        target: Name = clustering.find(to)
    except InputError:
        target = str(to)
    return _replaced(edits.clear(workspace), key, corrections.moved(clustering, rows, target))


def split(
    workspace: Workspace, pool: Pool, key: Key, cluster: Name, count: int | None = None
) -> Job:
    """Run discovery in one cluster's rows, and put its first answer in that one's place."""
    clustering = _clustering(workspace, key)
    index, prepared = clustering.find(cluster), workspace.prepared_for(clustering)
    old = clustering.clusters[index]
    inside = replace(prepared, table=prepared.table.within(old.rows.astype(np.intp)))
    inside.hold_sample(pool)
    found = yield from converting(discover(inside, pool, clusters=count), lambda _: None)
    if not (found.answers if count else found.alternatives):
        raise NoPartsError(f"nothing beats chance inside {clustering.titles[index]}")
    answer = found.answers[0]
    assert isinstance(answer.model, MixtureLabeller)
    # Every row stays in some part; one that has no cell to tell by goes with the largest.
    statuses = label_rows(answer.model.totalled(), inside.table, pool).clip(0)
    inner = from_statuses("", statuses, answer.provenance, inside.table)
    is_described = clustering.is_numbered and is_default(prepared.table, old.name)
    taken, parts = set(clustering.names), []
    for part, name in zip(inner.clusters, default_names(inside, inner), strict=True):
        parent = old.name.split(", ")[0] if is_described else clustering.names[index]
        parts.append(Cluster(part.rows, old.columns, unused_name(f"{parent} / {name}", taken)))
        taken.add(parts[-1].name)
    new = corrections.split(clustering, index, parts)
    news = (
        f"split into {len(parts)} parts"
        if count
        else f"split into {len(parts)} {answer.provenance.evidence} parts"
    )
    yield Progress("splitting", partial=_replacing(workspace, key, new, news))


def to_level(workspace: Workspace, pool: Pool, key: Key, level: Labeller) -> Job:
    """Give an alternative one of its coarser or finer levels."""
    yield Progress("labelling rows")
    old = _clustering(workspace, key)
    statuses = label_rows(level, old.table, pool)
    new = from_statuses(old.name, statuses, old.provenance, old.table, old.columns, model=level)
    new = named(workspace.prepared_for(old), replace(new, is_corrected=True))
    if not old.is_corrected or _is_plain_level(old):
        yield Progress("labelling rows", partial=_replacing(workspace, key, new))
        return
    replacing = _replacing(workspace, key, new).change
    assert replacing

    def change(now: Workspace) -> Workspace:
        return edits.keep_corrected(replacing(now), old).with_view(result=key)

    news = "your corrections are kept as a grouping of their own"
    yield Progress("labelling rows", partial=Update(change, news, is_edit=True))


def _is_plain_level(clustering: Clustering) -> bool:
    """Whether a change of level is all that was done to it."""
    levels = clustering.provenance.levels if isinstance(clustering.provenance, Discovered) else ()
    is_unnamed = all(is_default(clustering.table, name) for name in clustering.names)
    return is_unnamed and any(clustering.model is level for level in levels)


def _replacing(before: Workspace, key: Key, new: Clustering, news: str = "") -> Update:
    def change(now: Workspace) -> Workspace:
        if now.clustering(key) is not before.clustering(key):
            raise InputError(f"{key.name} was changed meanwhile")
        return _replaced(now, key, new)

    return Update(change, news, is_edit=True)
