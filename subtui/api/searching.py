"""Subspace search."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from subtui.api.options import Data, Files, Names, Scheduler, Scoring, Watcher, public
from subtui.api.request import Request
from subtui.api.result import Heading, Result
from subtui.api.running import Interrupted, carry_out
from subtui.export.summaries import Grid, groups_grid
from subtui.model.text import count
from subtui.parallel import Pool
from subtui.subspaces.grouping import Group, Hierarchy
from subtui.workspace import jobs
from subtui.workspace.searcher import Searcher

if TYPE_CHECKING:
    from pandas import DataFrame

    from subtui.views.plots import Plot


class SearchResult(Result):
    """The interesting subspaces, best first, and their groups."""

    @property
    def hierarchy(self) -> Hierarchy:
        assert self.workspace.stage.hierarchy
        return self.workspace.stage.hierarchy

    @property
    def groups(self) -> list[Group]:
        return self.workspace.stage.groups

    def to_dict(self) -> dict[str, Any]:
        found, table, groups = self.hierarchy.found, self.table, self.groups
        listed = zip(found.subspaces, found.scores, self.hierarchy.labels(len(groups)), strict=True)
        return {
            "subspaces": [
                {"columns": table.names(subspace), "score": float(score), "group": int(group)}
                for subspace, score, group in listed
            ],
            "groups": [
                {"representative": g.representative, "size": len(g.members)} for g in groups
            ],
            "evaluated": found.evaluated,
            "complete": found.complete,
            "sample": {"scored": found.rows, "of": len(self.workspace.stage.table.rows)},
            "seconds": {"search": found.seconds, "grouping": self.hierarchy.seconds},
            "score": self.workspace.settings.score.spec,
            "partial": self.workspace.partial,
            "chance": found.chance,
            "notes": list(found.notes),
        }

    def to_frame(self) -> DataFrame:
        """A row for each subspace."""
        from pandas import DataFrame

        frame = DataFrame(self.to_dict()["subspaces"])
        return frame.assign(
            representative=frame.index.isin([g.representative for g in self.groups])
        )

    def summary(self) -> Iterator[str | Grid]:
        found, groups = self.hierarchy.found, len(self.groups)
        extent = (
            "the walk was complete" if found.complete else "a larger --budget would look further"
        )
        yield Heading(
            f"{count(len(found), 'subspace')} in {count(groups, 'group')}; "
            f"{found.evaluated:,} scored, {extent}"
        )
        rows = len(self.workspace.stage.table.rows)
        if found.rows and found.rows < rows:
            share = f"{found.rows:,} of the {rows:,} rows"
            if 0 < self.workspace.settings.sample < rows:
                yield f"Scores are from a sample: {share}; --sample takes more."
            else:  # repeated rows count once, and some scores have a limit of their own
                yield f"Scores are from {share}."
        if not found.beats_chance:
            yield "Nothing beats chance: these are the best of a table with no clusters."
        yield groups_grid(self.table, self.hierarchy, groups)

    def plots(self) -> Sequence[Plot]:
        from subtui.export.pictures import group_plots

        return group_plots(self.workspace.stage)


@public
def search(
    data: Data,
    *,
    score: Scoring | None = None,
    budget: int | None = None,
    sample: int | str | None = None,
    groups: int | None = None,
    similarity: str | None = None,
    projection: str | None = None,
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
) -> SearchResult:
    """Find the subspaces in which rows group, and reduce them to a few different views."""
    request = Request.of(locals())
    with request.working() as pool:
        workspace = request.start(data, pool)
        job = jobs.search(workspace, Searcher(workspace.stage.search_task, pool))
        try:
            return SearchResult(carry_out(job, workspace, progress))
        except Interrupted as stopped:
            so_far = stopped.workspace
            raise Interrupted(carry_out(jobs.group(so_far, Pool(1)), so_far, None)) from None
