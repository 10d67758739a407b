"""The clusters in one set of columns: cut at gaps until none is left, then model the parts."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations

import numpy as np

from subtui.discovery.bridges import Cloud, is_bridged
from subtui.discovery.cuts import CHANCE, Cut, Doubt, curved_cut, dip_between, straight_cuts
from subtui.discovery.frame import Frame
from subtui.discovery.labels import donors, entropy_of, renumbered
from subtui.discovery.mixture import Mixture, fit_mixture
from subtui.discovery.pooled import pooled_clusters
from subtui.model.agreement import entropy
from subtui.model.arrays import Array

MAX_CLUSTERS = 40
_DETAIL = 0.4  # a cut on a smaller scale than this, of overlapping parts, is a detail
_STRAIGHT, _CURVED, FIXED = 0.85, 0.96, 1.0  # how loosely a model may fit the cuts
_LEAST_SHARE, _MINOR_SHARE = 0.005, 0.06


@dataclass(frozen=True, eq=False)
class Partition:
    """A label for each of the frame's rows, by a model of some of its lines.

    `depth` is how empty the gaps between the clusters are, from 0 to 1.
    """

    lines: Array
    labels: Array
    model: Mixture
    depth: float
    is_factor: bool = False

    @cached_property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    @cached_property
    def information(self) -> float:
        return entropy_of(self.labels)

    @property
    def strength(self) -> float:
        """The depth, lowered if nearly all rows are in one cluster or in none."""
        clustered = np.mean(self.labels >= 0) ** 0.25
        return float(self.depth * clustered * -np.expm1(-2.5 * self.information))


def usable(frame: Frame, lines: Array, hint: Array | None = None) -> tuple[Array, Array]:
    """Rows to fit on, and their values.

    If too few are complete, an empty cell borrows from another row of the hinted cluster. Borrowed
    values serve the fit only.
    """
    values = frame.values[lines]
    empty = np.isnan(values)
    complete, mostly = ~empty.any(0), empty.mean(0) < 0.4
    if len(lines) <= 3 or complete.sum() >= 0.6 * mostly.sum():
        return np.flatnonzero(complete), values[:, complete]
    rng, groups = np.random.default_rng(0), np.zeros(frame.size, int) if hint is None else hint
    for line, gaps in zip(values, empty, strict=True):
        if gaps.any():
            line[gaps] = line[donors(groups, ~gaps, rng)][gaps]
    rows = np.flatnonzero(mostly & ~np.isnan(values).any(0))
    return rows, values[:, rows]


def least_size(frame: Frame, rows: int) -> int:
    return max(8, int(_LEAST_SHARE * rows), int(5 * frame.repeats))


def modelled(
    frame: Frame, lines: Array, labels: Array, depth: float, loose: float
) -> Partition | None:
    """The labels as a model of these lines gives them, if that leaves two clusters."""
    rows, values = usable(frame, lines, labels)
    least = least_size(frame, len(rows))
    for _ in range(3):
        if not len(rows) or (given := renumbered(labels[rows], least)).max() < 1:
            return None
        model = fit_mixture(values, given, loose)
        labels = model.label(frame.values[lines])
        if np.bincount(labels[rows][labels[rows] >= 0], minlength=given.max() + 1).min() >= least:
            return Partition(lines, labels, model, depth)
    return None


def partition(
    frame: Frame,
    lines: Array,
    tries: int = 1,
    hint: Array | None = None,
    among: Array | None = None,
) -> Partition | None:
    """The clusters in these lines, if there are any that `tries` attempts would not find by chance.

    `hint` is a clustering whose directions are tried too; `among` marks the rows to look at.
    """
    rows, values = usable(frame, lines, hint)
    if among is not None:
        rows, values = rows[among[rows]], values[:, among[rows]]
    least = least_size(frame, len(rows))
    waiting, parts, cuts = [np.arange(len(rows))], list[Array](), list[Cut]()
    widest = 0.0
    while waiting:
        part = waiting.pop(0)
        cut = None
        if len(part) >= 2 * least and len(parts) + len(waiting) < MAX_CLUSTERS - 1:
            doubt = Doubt(
                CHANCE + (0 if cuts else 2 * np.log(tries)),
                least,
                int(_MINOR_SHARE * len(rows)),
                frame.repeats,
                not cuts,
            )
            cut = _best_cut(frame, rows[part], values[:, part], _hints(hint, rows[part]), doubt)
        if cut and not cut.curved:
            distance, radius = _scales(values[:, part], cut.labels)
            widest = max(widest, distance)
            along_curve = cut.depth < 0.97 and any(each.curved for each in cuts)
            if along_curve or distance < min(_DETAIL * widest, 1.5 * radius):
                cut = None
        if cut is None:
            parts.append(part)
        else:
            cuts.append(cut)
            waiting += [part[cut.labels == side] for side in range(cut.labels.max() + 1)]
    labels = np.full(frame.size, -1)
    if not cuts:
        if frame.repeats > 1 or not (pooled := pooled_clusters(values)):
            return None
        labels[rows], depth = pooled
        return modelled(frame, lines, labels, depth, _STRAIGHT)
    weights = [len(cut.labels) * entropy(np.bincount(cut.labels + 1)[1:]) for cut in cuts]
    depth = float(np.average([cut.depth for cut in cuts], weights=weights))
    curved = any(cut.curved for cut in cuts)
    for number, part in enumerate(parts):
        labels[rows[part]] = number
    found = modelled(frame, lines, labels, depth, _CURVED if curved else _STRAIGHT)
    while found and not curved and (joined := _joined(found, rows, values)) is not None:
        found = modelled(frame, lines, joined, depth, _STRAIGHT)
    return found


def _scales(values: Array, labels: Array) -> tuple[float, float]:
    """The distance between the two sides' centres, and the sides' radius."""
    a, b = values[:, labels == 0], values[:, labels == 1]
    return float(np.linalg.norm(a.mean(1) - b.mean(1))), float(
        (a.var(1) + b.var(1)).sum() / 2
    ) ** 0.5


def _hints(hint: Array | None, rows: Array) -> Array:
    if hint is None:
        return np.zeros((0, len(rows)))
    present = np.flatnonzero(np.bincount(np.maximum(hint[rows], -1) + 1)[1:] >= 8)[:6]
    return (hint[rows] == present[:, None]).astype(float)


def _best_cut(frame: Frame, rows: Array, values: Array, hints: Array, doubt: Doubt) -> Cut | None:
    """A clean straight cut; else a curved one; else a shallower straight one."""

    cloud = Cloud(values)

    def real(cut: Cut | None) -> bool:
        return cut is not None and not is_bridged(cut, cloud, _witnesses(frame, rows, values, cut))

    straight = next(filter(real, straight_cuts(values, hints, doubt)), None)
    if straight and straight.depth > 0.9:
        return straight
    curved = curved_cut(values, max(doubt.least, doubt.minor))
    better = curved and (straight is None or curved.depth > straight.depth + 0.05)
    return curved if better and real(curved) else straight


def _witnesses(frame: Frame, rows: Array, values: Array, cut: Cut) -> Array:
    """The coordinates in which the rows in the gap are most concentrated."""
    labels = np.full(frame.size, -1)
    labels[rows] = cut.between
    if cut.between.sum() < 4:
        return np.vstack([values[:3], cut.across])
    counts = frame.histograms(labels)
    company = (counts[:, 1] ** 2 / np.maximum(counts.sum(1), 1)).sum(1)
    return np.array([*chain(frame.values[np.argsort(-company)[:6]][:, rows], cut.across)])


def _joined(found: Partition, rows: Array, values: Array) -> Array | None:
    """The labels with neighbours as one where no valley is between; None if all have one."""
    labels, means = found.labels[rows], found.model.middles[: found.count]
    gaps = np.square(means[:, None] - means).sum(2)
    near = np.argsort(gaps)[:, 1:3]
    weak = []
    for a, b in combinations(range(found.count), 2):
        if b in near[a] or a in near[b]:
            dips = dip_between(values[:, labels == a], values[:, labels == b])
            if (evidence := float((dips.z * (dips.depth > 0.3)).max())) < 3:
                weak.append((evidence, a, b))
    joined, taken = found.labels.copy(), set[int]()
    for _, a, b in sorted(weak):
        if taken.isdisjoint((a, b)):
            joined[found.labels == b] = a
            taken |= {a, b}
    return joined if weak else None
