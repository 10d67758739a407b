"""The four ways in which Tatu et al. say two subspaces can relate."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.table import Subspace
from subtui.subspaces.similarity import tanimoto

SIMILAR_COLUMNS = 0.5


class Relation(Enum):
    """A name and a meaning, by (similar columns, similar neighbours)."""

    REDUNDANT = "redundant", "same columns, same neighbours"
    CONFIRMATORY = "confirmatory", "other columns, same neighbours"
    DOMINANT = "dominant dimensions", "same columns, other neighbours"
    COMPLEMENTARY = "complementary", "other columns, other neighbours"


@dataclass(frozen=True, eq=False)
class Relations:
    """Of one subspace to every subspace found."""

    columns: Array
    neighbours: Array
    members: dict[Relation, Array]
    """The clearest cases first."""


def similar_neighbours(agreement: Array) -> float:
    """The agreement that counts as similar: what only a tenth of all pairs reach."""
    few = agreement[:: 1 + len(agreement) // 200]
    return float(np.clip(np.quantile(few[few < 1], 0.9) if (few < 1).any() else 1, 0.02, 0.5))


def relate(index: int, held: Array, agreement: Array) -> Relations:
    columns, neighbours = tanimoto(held[index : index + 1], held)[0], agreement[index]
    near, alike = columns >= SIMILAR_COLUMNS, neighbours >= similar_neighbours(agreement)
    cases = {
        Relation.REDUNDANT: (near & alike, -neighbours),
        Relation.CONFIRMATORY: (~near & alike, columns - neighbours),
        Relation.DOMINANT: (near & ~alike, neighbours - columns),
        Relation.COMPLEMENTARY: (~near & ~alike, columns),
    }
    members = {}
    for relation, (chosen, key) in cases.items():
        chosen[index] = False
        members[relation] = np.flatnonzero(chosen)[np.argsort(key[chosen], kind="stable")]
    return Relations(columns, neighbours, members)


def dominating(prepared: Prepared, a: Subspace, b: Subspace, relation: Relation) -> int | None:
    """The column with the largest share in the distances, among those that explain the relation:
    a shared one where neighbours agree, and one that is not shared where they do not."""
    if relation is Relation.COMPLEMENTARY:
        return None
    columns = set(a) ^ set(b) if relation is Relation.DOMINANT else set(a) & set(b)
    return max(sorted(columns), key=lambda j: np.nanvar(prepared.column(j)), default=None)
