"""A clustering corrected by hand."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from subtui.api.choosing import choose, clustering_at
from subtui.api.options import (
    Data,
    Files,
    Given,
    Names,
    Scheduler,
    Watcher,
    listed,
    public,
)
from subtui.api.request import Request
from subtui.api.result import Heading, LabelledResult, Result, cluster_document, labels_document
from subtui.api.running import carry_out
from subtui.explain.explanation import explain
from subtui.explain.names import named
from subtui.export.summaries import Grid, clusters_grid
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.text import count
from subtui.model.where import rows_where
from subtui.workspace import correcting, edits
from subtui.workspace.correcting import Name
from subtui.workspace.selection import Mode
from subtui.workspace.state import Key, Kind, Workspace

if TYPE_CHECKING:
    from subtui.views.plots import Plot


@dataclass(frozen=True, eq=False, repr=False)
class Edited(LabelledResult):
    """Its frame and files have the workspace's other clusterings too."""

    clustering: Clustering
    suffixes = (*Result.suffixes, ".tsv", ".parquet")

    def to_dict(self) -> dict[str, Any]:
        clustering = self.clustering
        told = explain(self.workspace.prepared_for(clustering), clustering)
        clusters = [
            {"name": clustering.names[each.label], **cluster_document(self.table, each)}
            for each in told.clusters
        ]
        return {"name": clustering.name, "clusters": clusters, **labels_document(clustering)}

    def summary(self) -> Iterator[str | Grid]:
        yield Heading(f"{self.clustering.name}: {count(len(self.clustering), 'cluster')}")
        yield clusters_grid(self.workspace.prepared_for(self.clustering), self.clustering)

    def plots(self) -> Sequence[Plot]:
        from subtui.export.pictures import clustering_plot

        return [clustering_plot(self.workspace.stage_of(self.clustering), self.clustering)]


@public
def edit(
    data: Data,
    by: Given | None = None,
    *,
    rename: Mapping[Name, str] | None = None,
    split: Name | Sequence[Name] | Mapping[Name, int] = (),
    move: Mapping[str, Name] | None = None,
    merge: Sequence[Name] | Sequence[Sequence[Name]] = (),
    unlike: str | None = None,
    clusters: int | None = None,
    label: Names | None = None,
    id: Names | None = None,
    columns: Names | None = None,
    exclude: Names | None = None,
    where: str | None = None,
    derive: Names | None = None,
    replicates: str | None = None,
    prepare: str = "auto",
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | str | None = None,
    na: Names | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    keep_codes: bool = False,
    transpose: bool = False,
    with_: Files | None = None,
    progress: Watcher | None = None,
) -> Edited:
    """Correct a clustering. A cluster goes by its name or its number.

    The steps come in this order. `rename` gives clusters new names. `split` runs discovery in
    each of its clusters; a dict gives the numbers of parts. `move` sends the rows that pass each
    filter to a cluster, which may be new. `merge` joins some clusters, or each of several lists.
    """
    request = Request.of(locals())
    with request.working() as pool:
        workspace, key = choose(request.open(data, pool), by, pool, progress)
        if key.kind is Kind.COLUMN:  # the column itself stays as it is
            workspace = edits.add_result(workspace, clustering_at(workspace, key))
            key = Key(Kind.RESULT, workspace.results[-1].name)
        for cluster, name in (rename or {}).items():
            workspace = correcting.rename(workspace, key, cluster, name)
        parts = split if isinstance(split, Mapping) else dict.fromkeys(listed(split))
        for cluster, number in parts.items():
            job = correcting.split(workspace, pool, key, cluster, number)
            try:
                workspace = carry_out(job, workspace, progress)
            except correcting.NoPartsError as error:
                raise InputError(f"{error}; --parts K cuts it all the same") from None
        for text, cluster in (move or {}).items():
            if not len(rows := rows_where(workspace.whole.table, text)):
                raise InputError(f"no row passes the filter {text!r}")
            workspace = correcting.move(edits.select(workspace, rows, Mode.REPLACE), key, cluster)
        for names in _to_merge(workspace, key, merge):
            workspace = correcting.merge(workspace, key, names)
    return Edited(workspace.with_view(result=key), clustering_at(workspace, key))


def _to_merge(workspace: Workspace, key: Key, given: Sequence[Any]) -> list[list[str]]:
    """By name, since a merge changes the numbers. Lists that share a cluster become one."""
    lists = given if all(isinstance(each, list | tuple) for each in given) else [given]
    clustering = clustering_at(workspace, key)
    clustering = named(workspace.prepared_for(clustering), clustering)
    groups: list[set[int]] = []
    for chosen in (set(map(clustering.find, each)) for each in lists):
        joined = chosen.union(*(group for group in groups if group & chosen))
        groups = [*(group for group in groups if not group & chosen), joined]
    return [[clustering.names[i] for i in sorted(group)] for group in groups]
