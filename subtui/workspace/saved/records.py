"""What all parts of the saved form have in common. Columns go by name."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from subtui.model.arrays import Array
from subtui.model.table import Subspace, Table

type Record = dict[str, Any]


def require(condition: object) -> None:
    if not condition:
        raise ValueError("its parts do not fit together")


def subspace_from(names: list[str], table: Table) -> Subspace:
    columns = tuple(sorted(table.positions(names)))
    require((columns or not table.features) and all(table.columns[j].numeric for j in columns))
    return columns


def rows_record(rows: Array, size: int) -> Array | None:
    """None stands for all of them."""
    return None if len(rows) == size else rows


@dataclass(frozen=True, eq=False)
class Places:
    """For each row that a file speaks of, its row in the table, or -1 if it is gone."""

    rows: Array
    is_reread: bool = False
    """Whether the file is the same, but was read otherwise when it was saved."""

    def of(self, saved: Array | None) -> Array:
        """Ascending, and without those that are gone."""
        if saved is None:
            saved = np.arange(len(self.rows))
        require(saved.ndim == 1 and saved.dtype.kind in "iu" and saved.min(initial=0) >= 0)
        rows = self.rows[saved]
        rows = rows[rows >= 0]
        return rows if (np.diff(rows) > 0).all() else np.unique(rows)
