"""What sets each cluster apart."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from subtui.api.choosing import choose, clustering_at
from subtui.api.options import (
    Data,
    Files,
    Given,
    Names,
    Scheduler,
    Watcher,
    checked_top,
    listed,
    public,
)
from subtui.api.request import Request
from subtui.api.result import Heading, Result, cluster_document
from subtui.explain.explanation import Explained, explain
from subtui.explain.markers import Marker
from subtui.explain.profile import Profile
from subtui.export import summaries
from subtui.export.profiles import AUC_MEANING, MARKER_FIGURES, markers_frame, markers_grid
from subtui.export.summaries import Grid
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.progress import finish
from subtui.model.text import count
from subtui.model.where import rows_where
from subtui.workspace import jobs
from subtui.workspace.marks import as_clustering

if TYPE_CHECKING:
    from pandas import DataFrame

    from subtui.views.plots import Plot

_PRINTED = 5  # markers of a cluster, unless another number is asked for


@dataclass(frozen=True, eq=False, repr=False)
class ProfileResult(Result):
    """The `top` markers of each cluster, or all. Its figure is of the `plotted` columns, if any."""

    profile: Profile
    top: int | None = None
    plotted: Sequence[int] = ()
    suffixes = (*Result.suffixes, ".tsv", ".parquet")

    @property
    def clusterings(self) -> Sequence[Clustering]:
        return [self.profile.clustering]

    @property
    def categories(self) -> Sequence[str]:
        values = (each for each in self.profile.markers.variables if each.code is not None)
        return self.table.names(dict.fromkeys(variable.column for variable in values))

    @cached_property
    def markers(self) -> dict[str, list[Marker]]:
        """By the cluster's name, the most telling first."""
        names, markers = self.profile.clustering.names, self.profile.markers
        return {names[i]: markers.of(line, self.top) for line, i in enumerate(self.profile.listed)}

    @cached_property
    def _explained(self) -> list[Explained]:
        clusters = explain(self.profile.prepared, self.profile.clustering).clusters
        return [clusters[i] for i in self.profile.listed]

    def to_dict(self) -> dict[str, Any]:
        profile = self.profile
        clusters = [
            {
                "name": name,
                **cluster_document(self.table, told),
                "markers": list(map(_document, own)),
            }
            for (name, own), told in zip(self.markers.items(), self._explained, strict=True)
        ]
        return {
            "name": profile.clustering.name,
            "against": None
            if profile.against is None
            else profile.clustering.names[profile.against],
            "within": profile.within,
            "clusters": clusters,
            "notes": [profile.about_p_values],
        }

    def to_frame(self) -> DataFrame:
        """A row for each cluster and column."""
        return markers_frame(self.profile, self.top)

    def summary(self) -> Iterator[str | Grid]:
        profile, titles = self.profile, self.profile.clustering.titles
        size = count(len(profile.listed), "cluster")
        yield f"{profile.clustering.name}: {size}, against {profile.compared_with}"
        for line, told in enumerate(self._explained):
            yield from ("", Heading(f"{titles[told.label]}: {count(told.size, 'row')}"))
            if told.rule.conditions:
                yield summaries.rule_sentence(self.table, told.rule)
            yield markers_grid(profile.markers.of(line, self.top or _PRINTED))
        yield from ("", AUC_MEANING, profile.about_p_values)

    def plots(self) -> Sequence[Plot]:
        from subtui.views.profiles import distributions, marker_heatmap

        prepared, clustering = self.profile.prepared, self.profile.clustering
        plots = [distributions(prepared, clustering, j) for j in self.plotted]
        return plots or [marker_heatmap(self.profile)]


def _document(marker: Marker) -> dict[str, Any]:
    figures = ((name, getattr(marker, name)) for name in MARKER_FIGURES)
    document: dict[str, Any] = {"column": marker.column}
    document |= {name: value if math.isfinite(value) else None for name, value in figures}
    if marker.values:
        document["values"] = [
            {"value": value, "share": inside, "share_rest": outside}
            for value, inside, outside in marker.values
        ]
    if marker.same_as:
        document["same_as"] = list(marker.same_as)
    return document


@public
def profile(
    data: Data,
    by: Given | None = None,
    *,
    select: str | None = None,
    against: str | int | None = None,
    within: str | None = None,
    top: int | None = None,
    plot: Names = (),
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
) -> ProfileResult:
    """The columns that mark each cluster of a clustering, or the rows that `select` picks.

    Each is compared with the rest, or `against` one cluster; and only `within` the classes of a
    column, if one is named. The figure is a heatmap, or the distributions of the columns to `plot`.
    """
    request, top = Request.of(locals()), checked_top(top)
    if select is not None and by is not None:
        raise InputError("give either a clustering or a selection, not both")
    with request.working() as pool:
        workspace = request.open(data, pool)
        table = workspace.whole.table
        plotted = table.match(listed(plot))
        if select is None:
            workspace, key = choose(workspace, by, pool, progress)
            workspace, clustering = workspace.with_view(result=key), clustering_at(workspace, key)
        else:
            clustering = as_clustering(table, rows_where(table, select), select)
        job = jobs.profile(workspace, pool, clustering, against, within)
        return ProfileResult(workspace, finish(job, progress), top, plotted)
