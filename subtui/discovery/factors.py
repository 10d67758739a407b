"""A clustering that is only every combination of two simpler ones."""

from collections.abc import Iterator, Sequence
from itertools import chain
from operator import itemgetter

import numpy as np

from subtui.discovery.frame import Frame
from subtui.discovery.labels import are_free, explained, joint, renumbered
from subtui.discovery.partition import Partition
from subtui.discovery.relevance import centres_of, relevance, relevance_within
from subtui.model.agreement import cross_table
from subtui.model.arrays import Array

_ABSENT, _PRESENT = 0.25, 0.5  # relevance
_ADDITIVE = 0.3
_MANY = 12  # with this many columns or clusters, a grid does not come about by chance


def _cells(a: Array, b: Array) -> list[Array]:
    """For each cluster of `joint(a, b)`, its cluster in each."""
    return [cross_table(joint(a, b), each).argmax(1) for each in (a, b)]


def _interaction(centres: Array, a: Array, b: Array) -> float:
    """How far the centres are from a sum of the two labels' effects; chance gives 1."""
    design = np.hstack([each[:, None] == np.unique(each) for each in (a, b)]) * 1.0
    effects, _, rank, _ = np.linalg.lstsq(design, centres)
    left, total = (np.square(centres - each).sum() for each in (design @ effects, centres.mean(0)))
    return float(left / (total + 1e-12) * (len(centres) - 1) / max(len(centres) - rank, 1))


def is_product(frame: Frame, whole: Partition, a: Array, b: Array) -> bool:
    """Whether `a` and `b` combine freely, make up the whole, and each has a column of its own.

    A column that tells nothing about either, but does about their combination, ties them together.
    """
    if not are_free(a, b) or explained(whole.labels, joint(a, b)) < 0.85:
        return False
    if _interaction(centres_of(frame, joint(a, b), whole.lines), *_cells(a, b)) > _ADDITIVE:
        return False
    alone = [relevance(frame, each, whole.lines) for each in (a, b)]
    given = [relevance_within(frame, *pair, whole.lines) for pair in ((a, b), (b, a))]
    own = [((alone[i] > _PRESENT) & (given[1 - i] < _ABSENT)).any() for i in (0, 1)]
    tied = (np.maximum(*alone) < _ABSENT) & (np.minimum(*given) > _PRESENT)
    return all(own) and not tied.any()


def factors(frame: Frame, whole: Partition, others: Sequence[Array]) -> list[Array]:
    """Two labelings whose combinations are the whole's clusters; `others` may be one of them.

    Or one, if a minor grouping subdivides its clusters unevenly. Or none.
    """
    if whole.count < 4:
        return []
    shown = np.union1d(np.flatnonzero(relevance(frame, whole.labels) > 0.7)[:400], whole.lines)
    centres = centres_of(frame, whole.labels, whole.lines)
    everywhere = centres_of(frame, whole.labels, shown)
    sizes, labels = np.bincount(whole.labels[whole.labels >= 0]), np.maximum(whole.labels, -1)
    grids, coarse, seen = [], [], set()
    for groups in chain(
        *(_groupings(each, whole.labels, others) for each in (centres, everywhere))
    ):
        key, parts = (groups[:, None] == groups).tobytes(), np.bincount(groups)
        if key in seen or not 1 < len(parts) < whole.count:
            continue
        seen.add(key)
        if np.ptp(parts) == 0:
            matched = _match(everywhere, groups)
            grids.append((_interaction(everywhere, groups, matched), groups, matched))
        if len(whole.lines) >= _MANY:
            coarse.append((_subdivided_alike(centres, sizes, groups), groups))
    for interaction, *pair in sorted(grids, key=itemgetter(0))[:3]:
        a, b = (np.append(each, -1)[labels] for each in pair)
        sure = max(whole.count, len(shown)) >= _MANY and are_free(a, b)
        if interaction < _ADDITIVE and (sure or is_product(frame, whole, a, b)):
            return [a, b]
    alike, groups = max(coarse, key=itemgetter(0), default=(0, sizes))
    return [np.append(groups, -1)[labels]] if alike > 1 else []


def without(frame: Frame, whole: Partition, factor: Array) -> Array | None:
    """The labels with clusters as one that only a known factor tells apart, if there are such."""
    table = cross_table(whole.labels, factor)
    pure = np.flatnonzero(table.max(1) > 0.95 * table.sum(1))
    classes = table.argmax(1)[pure]
    if not len(pure) or np.ptp(np.bincount(classes, minlength=table.shape[1])):
        return None
    merged = np.arange(whole.count + 1)
    merged[pure] = whole.count + _match(centres_of(frame, whole.labels, whole.lines)[pure], classes)
    labels = renumbered(np.where(whole.labels >= 0, merged[np.maximum(whole.labels, 0)], -1))
    return labels if labels.max() > 0 and are_free(labels, factor) else None


def _subdivided_alike(centres: Array, sizes: Array, groups: Array) -> float:
    """Above 1 if most groups are divided on a smaller scale, and more alike than by chance."""
    members = [np.flatnonzero(groups == group) for group in range(groups.max() + 1)]
    middles = np.array([np.average(centres[rows], 0, sizes[rows]) for rows in members])
    divided = [i for i, rows in enumerate(members) if len(rows) > 1]
    if len(divided) < 2 or sum(sizes[members[i]].sum() for i in divided) < 0.6 * sizes.sum():
        return 0.0
    offsets = [
        (centres[members[i]] - middles[i])
        * np.sqrt(sizes[members[i]] / sizes[members[i]].sum())[:, None]
        for i in divided
    ]
    overlaps = np.array([[np.square(a @ b.T).sum() for a in offsets] for b in offsets])
    own = np.diag(overlaps)
    agreement = (2 * overlaps / (own[:, None] + own))[np.triu_indices(len(own), 1)].mean()
    width, rank = centres.shape[1], np.mean([len(each) - 1 for each in offsets])
    chance = min(0.9, 0.15 + rank / width * (1 + 4 / len(divided)))
    gaps = np.linalg.norm(middles[:, None] - middles, axis=2)[np.triu_indices(len(middles), 1)]
    scale = gaps.min() / (2 * max(np.linalg.norm(each) for each in offsets) + 1e-12)
    return float(scale / 1.5 * (agreement > chance))


def _groupings(centres: Array, labels: Array, others: Sequence[Array]) -> Iterator[Array]:
    """Ways to group the clusters: as other labelings do, by their centres, and by one column."""
    from scipy.cluster.hierarchy import cut_tree, linkage

    count = len(centres)
    sizes = [size for size in range(2, count) if count % size == 0]
    for other in others:
        if explained(other, labels) > 0.85:
            yield np.unique(cross_table(labels, other).argmax(1), return_inverse=True)[1]
    yield from cut_tree(linkage(centres, "ward"), range(count * 2 // 3, 1, -1)).T
    for line in centres.T[:24]:
        for size in sizes:
            yield np.argsort(np.argsort(line)) // (count // size)


def _match(centres: Array, groups: Array) -> Array:
    """Pair off the clusters of all groups by where they lie in their group."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching  # loads sooner

    members = [np.flatnonzero(groups == group) for group in range(groups.max() + 1)]
    offsets = [centres[rows] - centres[rows].mean(0) for rows in members]
    offsets = [each / (np.linalg.norm(each) + 1e-12) for each in offsets]
    matched, pattern = np.zeros(len(groups), np.intp), offsets[0].copy()
    matched[members[0]] = np.arange(len(pattern))
    for rows, offset in zip(members[1:], offsets[1:], strict=True):
        likeness = offset @ pattern.T
        costs = csr_array(np.round(1e6 * (likeness.max() - likeness)) + 1)
        matched[rows] = min_weight_full_bipartite_matching(costs)[1]
        pattern[matched[rows]] += offset
    return matched
