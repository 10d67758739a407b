"""A clustering that discovery found."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from subtui.discovery.labeller import Labels
from subtui.model.arrays import Array
from subtui.model.clustering import NOT_ASSESSED, Clustering
from subtui.model.table import Subspace, Table

NOTHING = "Nothing beats chance: no set of columns was found in which the rows form clusters."
SEGMENTS = "The segments below are a cut of one cloud, not groups that the rows form."
DRIFT = "it follows the row order: neighbouring rows are alike, as under drift"


class Evidence(StrEnum):
    SEPARATE = "separate"
    OVERLAPPING = "overlapping"
    NONE = "none"

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Evidence.SEPARATE: "there is a gap between the clusters",
    Evidence.OVERLAPPING: "the clusters touch, but beat chance",
    Evidence.NONE: "this is a cut of one cloud",
}


@dataclass(frozen=True, eq=False)
class Alternative:
    """`labels` has a cluster, NO_CLUSTER or NOT_ASSESSED for each row of the file.

    `telling` has its columns of the `table`, the most telling first. `levels` label the same
    structure at several grains, the coarsest first; `labeller` is one of them.
    """

    name: str
    table: Table = field(repr=False)
    telling: tuple[int, ...]
    labels: Array
    evidence: Evidence
    strength: float
    stability: float
    labeller: Labels
    levels: tuple[Labels, ...]
    follows_row_order: bool = False

    @property
    def columns(self) -> Subspace:
        return tuple(sorted(self.telling))

    @property
    def numbers(self) -> tuple[int, ...]:
        """Those of `telling` that are not categories."""
        return tuple(j for j in self.telling if self.table.columns[j].numeric)

    @property
    def view(self) -> Subspace:
        """The numbers to draw it in: few enough to leave most rows complete."""
        most = len(self.numbers) if len(self.numbers) <= 12 else 6 + len(self.numbers) // 8
        return tuple(sorted(self.numbers[: min(most, 48)]))

    @cached_property
    def clustering(self) -> Clustering:
        """Its clusters' columns are numbers, since those are what a clustering is judged in."""
        columns = tuple(sorted(self.numbers)) or self.table.features
        found = Clustering.from_labels(self.name, self.labels, columns)
        return replace(found, origin={"not_assessed": int(np.sum(self.labels == NOT_ASSESSED))})


@dataclass(frozen=True, eq=False)
class Discovery:
    """The alternatives, best first; or, if nothing beats chance, the best `segments`.

    It is not `complete` while under way, or if it was stopped. `reasons` says what became of each
    view that was `tried`, and `categories` names the text columns that took part.
    """

    alternatives: tuple[Alternative, ...]
    segments: Alternative | None = None
    tried: int = 0
    complete: bool = True
    seconds: float = 0.0
    notes: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()

    @property
    def answers(self) -> tuple[Alternative, ...]:
        """The alternatives, or else the segments."""
        return (self.segments,) if self.segments else self.alternatives
