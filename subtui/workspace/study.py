"""One clustering under study: which of its clusters are in focus, chosen and filtered."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from subtui.evaluation.criteria import Quality
from subtui.evaluation.diagnoses import Diagnosis, diagnose
from subtui.model.arrays import Array
from subtui.model.clustering import Cluster
from subtui.views.coverage import Bar, passing


@dataclass(frozen=True, eq=False)
class Probe:
    """Rows, or a column, that are in no cluster but are to be shown like one."""

    title: str
    cluster: Cluster


@dataclass(eq=False)
class Study:
    quality: Quality
    filters: tuple[Bar, ...] = ()
    probe: Probe | None = None
    focus: int = field(init=False)
    chosen: Array = field(init=False)
    visible: Array = field(init=False)
    """The clusters that pass the filters, ascending."""

    def __post_init__(self) -> None:
        sizes = self.quality.by_cluster["size"]
        self.focus = int(sizes.argmax()) if len(sizes) else 0
        self.chosen = np.zeros(len(sizes), bool)
        self.visible = np.arange(len(sizes))

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        return diagnose(self.quality)

    @cached_property
    def names(self) -> list[str]:
        """Short ones: a cluster that has a number goes by that."""
        clustering = self.quality.clustering
        return (
            list(map(str, range(len(clustering)))) if clustering.is_numbered else clustering.names
        )

    @property
    def clusters(self) -> tuple[Cluster, ...]:
        return self.quality.clustering.clusters

    @property
    def by_size(self) -> Array:
        """The visible clusters, the largest first."""
        return self.visible[
            np.argsort(-self.quality.by_cluster["size"][self.visible], kind="stable")
        ]

    def toggle_filter(self, bar: Bar) -> None:
        kept = tuple(each for each in self.filters if each != bar)
        self.filters = kept if bar in self.filters else (*kept, bar)
        mask = passing(self.quality, self.filters)
        self.visible, self.chosen, self.probe = np.flatnonzero(mask), self.chosen & mask, None
        if mask.any() and not mask[self.focus]:
            self.focus = int(np.where(mask, self.quality.by_cluster["size"], 0).argmax())

    def choose(self, clusters: Array) -> None:
        self.chosen, self.probe = np.zeros_like(self.chosen), None
        self.chosen[np.intersect1d(clusters, self.visible).astype(int)] = True
        if self.chosen.any() and not self.chosen[self.focus]:
            self.focus = int(self.examined[0])

    def single_out(self, cluster: int) -> None:
        for bar in self.filters:
            self.toggle_filter(bar)
        self.choose(np.array([cluster]))

    def toggle(self, clusters: Array) -> None:
        chosen = self.chosen.copy()
        chosen[clusters] = not chosen[clusters].all()
        self.chosen, self.probe = chosen, None

    @property
    def examined(self) -> Array:
        """The chosen clusters, the largest first; or else the one in focus."""
        if not self.chosen.any():
            return np.array([self.focus])
        chosen = np.flatnonzero(self.chosen)
        return chosen[np.argsort(-self.quality.by_cluster["size"][chosen], kind="stable")]
