"""What gives the rows of any table their clusters."""

from collections.abc import Sequence
from typing import Protocol

from subtui.model.arrays import Array
from subtui.model.table import Table


class Labeller(Protocol):
    """It finds its columns by name, and holds none of the rows that it was fitted to."""

    @property
    def names(self) -> Sequence[str]:
        """The columns that it judges by."""

    @property
    def needed(self) -> Sequence[str]:
        """Those, and the column of any grouping that it looks past."""

    @property
    def numbers(self) -> Sequence[str]:
        """Those of its `names` that have to hold numbers."""

    @property
    def count(self) -> int:
        """The number of clusters."""

    def label(self, table: Table, rows: Array) -> Array:
        """For each of these rows a cluster, NO_CLUSTER or NOT_ASSESSED."""
