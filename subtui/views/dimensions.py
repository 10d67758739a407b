"""Dimension glyphs and histograms: which columns some subspaces hold."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

import numpy as np

from subtui.model.table import Subspace


def column_shares(subspaces: Iterable[Subspace]) -> dict[int, float]:
    """The share of the subspaces that hold each column, the commonest first."""
    listed = list(subspaces)
    return {j: uses / len(listed) for j, uses in Counter(chain(*listed)).most_common()}


def columns_that_matter(
    features: Subspace, wishes: Iterable[Iterable[int]], room: int
) -> list[int]:
    """All features if they fit; else each wish list's first, then each one's second, and so on."""
    if len(features) <= room:
        return list(features)
    turns = chain(chain.from_iterable(zip_longest(*wishes)), features)
    chosen: dict[int, None] = {}
    for column in turns:
        if len(chosen) >= room:
            break
        if column is not None:
            chosen[column] = None
    return sorted(chosen)


def log_share(part: int, whole: int) -> float:
    """The height of the orange bar, on which a group of one is still visible."""
    return float(np.log1p(part) / np.log1p(whole))


def dendrogram(parents: Sequence[int], count: int) -> list[int]:
    """The first `count` groups in an order in which no branches cross."""
    order = [0]
    for group in range(1, count):
        order.insert(order.index(parents[group]) + 1, group)
    return order
