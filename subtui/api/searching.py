"""Subspace search."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from subtui.api.request import Request
from subtui.api.result import Heading, Result, Watcher, run
from subtui.export.summaries import Grid, groups_grid
from subtui.model.progress import Progress, Work, finish
from subtui.model.text import count
from subtui.parallel import Pool
from subtui.subspaces.grouping import Group, Hierarchy, group_subspaces
from subtui.subspaces.search import Found
from subtui.workspace.snapshot import Stage

if TYPE_CHECKING:
    from pandas import DataFrame

    from subtui.views.plots import Plot

_KEPT_IF_STOPPED = 500


class SearchResult(Result):
    """The interesting subspaces, best first, and their groups."""

    @property
    def hierarchy(self) -> Hierarchy:
        assert self.snapshot.stage.hierarchy
        return self.snapshot.stage.hierarchy

    @property
    def groups(self) -> list[Group]:
        return self.hierarchy.cut(self.hierarchy.level(self.snapshot.stage.settings.groups))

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
            "seconds": {"search": found.seconds, "grouping": self.hierarchy.seconds},
            "score": self.snapshot.stage.settings.score.spec,
            "partial": self.snapshot.partial,
            "chance": found.chance,
            "notes": list(found.notes),
        }

    def to_frame(self) -> "DataFrame":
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
        if not found.beats_chance:
            yield "Nothing beats chance: these are the best of a table with no clusters."
        yield groups_grid(self.table, self.hierarchy, groups)

    def plots(self) -> "Sequence[Plot]":
        from subtui.export.pictures import group_plots

        return group_plots(self.snapshot.stage)


def searching(stage: Stage, pool: Pool) -> Work[Hierarchy]:
    prepared, settings = stage.prepared, stage.settings
    found = yield from settings.search(prepared, pool).run(settings.budget_for(prepared))
    yield Progress("grouping", partial=found)
    return (yield from group_subspaces(prepared, found, settings.similarity, pool))


def search(data: Any, *, progress: Watcher = bool, **options: Any) -> SearchResult:
    """Find the subspaces in which rows group, and reduce them to a few different views.

    `data` is a pandas or Polars frame, an array or a path, and the options are the command line's.
    `score` may also be a function of a subspace's rows × columns.
    """
    request = Request.of(options)
    with request.working() as pool:
        start = request.start(data)

        def so_far(partials: list[Found]) -> Result:
            if not partials:
                raise KeyboardInterrupt
            found = replace(partials[-1].thinned(_KEPT_IF_STOPPED), complete=False)
            grouping = group_subspaces(
                start.stage.prepared, found, request.settings.similarity, Pool(1)
            )
            return SearchResult(replace(start.with_stage(hierarchy=finish(grouping)), partial=True))

        hierarchy = run(searching(start.stage, pool), progress, so_far)
    return SearchResult(start.with_stage(hierarchy=hierarchy, searched=True))
