"""Subspace search."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from subtui.api.request import Request
from subtui.geometry.prepare import Prepared
from subtui.model.progress import Progress, finish
from subtui.parallel import plain_libraries
from subtui.subspaces.grouping import Group, Hierarchy, group_subspaces
from subtui.workspace.settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult:
    """The interesting subspaces, best first, and their groups."""

    prepared: Prepared
    settings: Settings
    hierarchy: Hierarchy

    @property
    def groups(self) -> list[Group]:
        return self.hierarchy.cut(self.hierarchy.level(self.settings.groups))

    def to_dict(self) -> dict[str, Any]:
        found, table, groups = self.hierarchy.found, self.prepared.table, self.groups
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
            "score": self.settings.score.spec,
            "chance": found.chance,
            "notes": list(found.notes),
        }


@plain_libraries()
def search(
    data: Any, *, progress: Callable[[Progress], object] = bool, **options: Any
) -> SearchResult:
    """Find the subspaces in which rows group, and reduce them to a few different views."""
    request = Request.of(options)
    prepared, settings, pool = request.prepared(data), request.settings, request.pool()
    found = finish(settings.search(prepared, pool).run(settings.budget_for(prepared)), progress)
    grouping = group_subspaces(prepared, found, settings.similarity, pool)
    return SearchResult(prepared, settings, finish(grouping, progress))
