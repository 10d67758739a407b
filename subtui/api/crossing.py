"""Two clusterings crossed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from subtui.api.choosing import choose, clustering_at
from subtui.api.options import Data, Files, Given, Names, Scheduler, Watcher, public
from subtui.api.request import Request
from subtui.api.result import Heading, Result
from subtui.explain.cross import Cross
from subtui.export.profiles import cross_facts, cross_grid
from subtui.export.summaries import Grid
from subtui.workspace import jobs

if TYPE_CHECKING:
    from pandas import DataFrame

    from subtui.views.plots import Plot


@dataclass(frozen=True, eq=False, repr=False)
class CrossResult(Result):
    cross: Cross
    suffixes = (".json", ".csv", ".tsv", ".parquet", ".svg", ".png")

    def to_dict(self) -> dict[str, Any]:
        cross = self.cross
        return {
            "first": {"name": cross.first, "clusters": cross.down},
            "second": {"name": cross.second, "clusters": cross.across},
            "counts": cross.counts.tolist(),
            "shares": cross.shares.tolist(),
            "left_out": cross.left_out,
            "nmi": cross.nmi,
            "ari": cross.ari,
        }

    def to_frame(self) -> DataFrame:
        """A row for each pair of clusters, with its rows and their share of the first's."""
        from pandas import DataFrame

        cross, shares = self.cross, self.cross.shares
        rows = [
            (down, across, cross.counts[i, j], shares[i, j])
            for i, down in enumerate(cross.down)
            for j, across in enumerate(cross.across)
        ]
        return DataFrame(rows, columns=["first", "second", "rows", "share"])

    def summary(self) -> Iterator[str | Grid]:
        yield Heading(f"{self.cross.first} (down) by {self.cross.second} (across)")
        yield from (cross_grid(self.cross), cross_facts(self.cross))

    def plots(self) -> Sequence[Plot]:
        from subtui.views.profiles import cross_heatmap

        return [cross_heatmap(self.cross)]


@public
def cross(
    data: Data,
    first: Given,
    second: Given,
    *,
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
) -> CrossResult:
    """Count the rows in each pair of clusters of two clusterings, given as `profile` takes one."""
    request = Request.of(locals())
    with request.working() as pool:
        workspace, down = choose(request.open(data, pool), first, pool, progress)
        workspace, across = choose(workspace, second, pool, progress)
        pair = clustering_at(workspace, down), clustering_at(workspace, across)
        return CrossResult(workspace, jobs.cross(workspace, *pair))
