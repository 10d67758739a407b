"""Some rows of the table, and what was found in them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from subtui.discovery.result import Alternative, Discovery
from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.table import NO_ROWS, Subspace, Table
from subtui.subspaces.grouping import Group, Hierarchy
from subtui.subspaces.scores.base import Score
from subtui.subspaces.search import Found
from subtui.subspaces.similarity import Similarity
from subtui.workspace.settings import Settings


class SearchTask(NamedTuple):
    prepared: Prepared
    score: Score
    sample: int
    guide: Clustering | None


class GroupingTask(NamedTuple):
    found: Found | None
    pinned: frozenset[Subspace]
    similarity: Similarity


class DiscoveryTask(NamedTuple):
    prepared: Prepared
    unlike: str | None
    clusters: int | None


@dataclass(frozen=True, eq=False)
class Stage:
    """`found` is what the search has found, and `searched` whether that ran to its end.

    `hierarchy` groups those subspaces and the `pinned` ones. `guide` is the marks as they were when
    the score was chosen, which the label score follows.

    A task is all that a job's result depends on. The result belongs to any stage with that task.
    """

    prepared: Prepared
    settings: Settings
    description: str = ""
    guide: Clustering | None = None
    found: Found | None = None
    searched: bool = False
    pinned: Mapping[Subspace, float] = field(default_factory=dict)
    hierarchy: Hierarchy | None = None
    discovery: Discovery | None = None

    @property
    def table(self) -> Table:
        return self.prepared.table

    @property
    def search_task(self) -> SearchTask:
        return SearchTask(self.prepared, self.settings.score, self.settings.sample, self.guide)

    @property
    def grouping_task(self) -> GroupingTask:
        return GroupingTask(self.found, frozenset(self.pinned), self.settings.similarity)

    @property
    def discovery_task(self) -> DiscoveryTask:
        return DiscoveryTask(self.prepared, self.settings.unlike, self.settings.clusters)

    @cached_property
    def needs_grouping(self) -> bool:
        """Whether the hierarchy is of other subspaces, or by another similarity, than it should."""
        if not self.found or not self.hierarchy:
            return bool(self.found)
        is_of_others = self.hierarchy.found.index.keys() != {*self.found.subspaces, *self.pinned}
        return is_of_others or self.hierarchy.measure != self.settings.similarity

    @property
    def answers(self) -> tuple[Alternative, ...]:
        return self.discovery.answers if self.discovery else ()

    @cached_property
    def groups(self) -> list[Group]:
        hierarchy = self.hierarchy
        return hierarchy.cut(hierarchy.level(self.settings.groups)) if hierarchy else []

    @cached_property
    def group_numbers(self) -> Array:
        """For each subspace of the hierarchy, its group."""
        return self.hierarchy.labels(len(self.groups)) if self.hierarchy else NO_ROWS

    @property
    def representatives(self) -> list[Subspace]:
        subspaces = self.hierarchy.found.subspaces if self.hierarchy else ()
        return [subspaces[group.representative] for group in self.groups]

    def group_of(self, subspace: Subspace) -> int | None:
        index = self.hierarchy.found.index.get(subspace) if self.hierarchy else None
        return None if index is None else int(self.group_numbers[index])
