"""A partition of one view, and what can be said of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.choose import Ranking
from subtui.discovery.frame import Frame
from subtui.discovery.gaps import border_depths, far_apart
from subtui.discovery.labels import cluster_count, variance_explained
from subtui.discovery.space import Space
from subtui.model.arrays import Array
from subtui.model.text import count, listed


@dataclass(frozen=True, eq=False)
class Finding:
    """`labels` are of the space's rows. `origin` says, for the user, what proposed them.

    `ranking` has the candidates that it was chosen from, if any. A factor that needs all the
    columns of its grid has the grid's clusters as `pieces`.
    """

    frame: Frame
    space: Space
    labels: Array
    origin: str
    ranking: Ranking | None = None
    pieces: Array | None = None

    def __str__(self) -> str:
        return f"{count(self.count, 'cluster')} in {listed(self.frame.names(self.codes), 3)}"

    @property
    def count(self) -> int:
        return cluster_count(self.labels)

    @cached_property
    def in_frame(self) -> Array:
        """A label for each row of the frame; -1 for those that the space leaves out."""
        labels = np.full(self.frame.size, -1)
        labels[self.space.rows] = self.labels
        return labels

    @cached_property
    def shown(self) -> Array:
        """For each code of the frame, the share of its variance that the clusters explain."""
        return variance_explained(self.frame.values, self.in_frame)

    def marking(self, share: float) -> Array:
        """The codes of the view's columns that show it at least this share as well as the best."""
        codes = self.space.codes
        shown, columns = self.shown[codes], self.frame.columns[codes]
        return codes[np.isin(columns, columns[shown >= share * shown.max()])]

    @cached_property
    def codes(self) -> Array:
        """The codes that it lies in, the most telling first.

        Rings differ in no column's mean, so all of a few columns count.
        """
        codes = self.space.codes
        if self.pieces is not None:
            codes = self.marking(parameters.MOSTLY)
        elif len(codes) > parameters.FEW:
            codes = self.marking(parameters.NEGLIGIBLE)
        return codes[np.argsort(-self.shown[codes], kind="stable")]

    @property
    def weight(self) -> float:
        """How many columns show it clearly."""
        return float(np.square(self.shown[self.codes]).sum())

    @cached_property
    def _borders(self) -> tuple[Array, Array]:
        return border_depths(self.space.spread_points, self.space.close, self.labels)

    @property
    def strength(self) -> float:
        """The mean depth of its borders, each weighted by the rows on its smaller side."""
        depths, sizes = self._borders
        return float(np.average(depths, weights=sizes))

    @property
    def is_separate(self) -> bool:
        has_no_bridge = self._borders[0].min() >= parameters.MOSTLY
        has_no_lone_row = self._borders[1].min() > 1
        return bool(has_no_bridge and has_no_lone_row and self.strength >= parameters.SEPARATE)

    @cached_property
    def plain_grains(self) -> list[Array]:
        """Its labels, and coarser ones if its clusters plainly form sets."""
        coarser = far_apart(self.space.points, self.labels)
        return [self.labels] if coarser is None else [self.labels, coarser]

    def relabelled(self, labels: Array, origin: str) -> Finding:
        return replace(self, labels=labels, origin=origin, pieces=None)
