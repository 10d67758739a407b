"""A clustering that discovery found, and the model that labels rows by it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from subtui.discovery.coding import Coding
from subtui.discovery.frame import Known
from subtui.discovery.mixture import Mixture
from subtui.model.arrays import Array
from subtui.model.clustering import NOT_ASSESSED, Clustering
from subtui.model.table import Subspace, Table

NOTHING = "Nothing beats chance: no set of columns was found in which the rows form clusters."


@dataclass(frozen=True, eq=False)
class Labeller:
    """Finds its columns by name, so it can label the rows of another table."""

    names: Sequence[str]
    codings: Sequence[Coding]
    mixture: Mixture
    known: Known | None = None
    shifts: Array | None = None

    def label(self, table: Table, rows: Array | slice) -> Array:
        lines = (table.columns[table.find(name)].values[rows] for name in self.names)
        values = np.array([c.encode(line) for c, line in zip(self.codings, lines, strict=True)])
        if self.known and self.shifts is not None:
            values -= self.shifts[:, self.known.codes(table, rows)]
        return self.mixture.label(values)


@dataclass(frozen=True, eq=False)
class Alternative:
    """`labels` has a cluster, NO_CLUSTER or NOT_ASSESSED for each row of the file.

    `telling` has its columns, the most telling first.
    """

    name: str
    telling: tuple[int, ...]
    labels: Array
    strength: float
    stability: float
    labeller: Labeller

    @property
    def columns(self) -> Subspace:
        return tuple(sorted(self.telling))

    @property
    def view(self) -> Subspace:
        """The columns to draw it in: few enough to leave most rows complete."""
        fitted = (
            self.telling if len(self.telling) <= 12 else self.telling[: 6 + len(self.telling) // 8]
        )
        return tuple(sorted(fitted[:48]))

    @cached_property
    def clustering(self) -> Clustering:
        found = Clustering.from_labels(self.name, self.labels, self.columns)
        return replace(found, origin={"not_assessed": int(np.sum(self.labels == NOT_ASSESSED))})


@dataclass(frozen=True, eq=False)
class Discovery:
    """The alternatives, best first. It is not `complete` while under way, or if it was stopped."""

    alternatives: tuple[Alternative, ...]
    tried: int = 0
    complete: bool = True
    seconds: float = 0.0
    notes: tuple[str, ...] = ()
