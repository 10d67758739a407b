"""Choose: the parts that gaps leave, whatever their shape, and the borders that hold."""

from typing import NamedTuple

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.borders import Borders, borders_of, depths_of, rounded_within, weakest_links
from subtui.discovery.graph import communities
from subtui.discovery.labels import centres_of, cluster_count, joint, renumbered
from subtui.model.agreement import cross_table
from subtui.model.arrays import Array
from subtui.model.components import components


class Parts(NamedTuple):
    """`labels` has each row's part. `is_curve` says for each part whether it is one bent thread."""

    labels: Array
    is_curve: Array


def touching(lists: Array, labels: Array) -> Array:
    """Clusters × clusters: whether rows of each have rows of the other among their neighbours."""
    count = cluster_count(labels)
    reached = np.zeros((count + 1, count + 1), bool)  # the last is for rows in no cluster
    reached[labels[:, None], labels[lists]] = True
    return (reached & reached.T)[:count, :count]


def parts_of(points: Array, lists: Array) -> Parts:
    """Cut the rows into small pieces, and join those that touch with no gap between them.

    `lists` has each point's neighbours, the nearest first. The largest part is number 0.
    """
    (pieces,) = communities(lists, [1.0])
    rounded, touch = rounded_within(points, pieces), touching(lists, pieces)
    borders, centres = borders_of(rounded, pieces), centres_of(points, pieces)
    is_gap = (depths_of(rounded, pieces) >= parameters.GAP) & (borders.z >= parameters.SURE)
    sizes, close = np.bincount(pieces), lists[:, : parameters.CLOSE_NEIGHBOURS][:, -1]
    reaches = np.bincount(pieces, np.linalg.norm(points - points[close], axis=1)) / sizes
    groups = sorted(components(touch & ~is_gap), key=lambda members: -sizes[members].sum())
    numbers, is_curve = np.zeros(len(touch), np.intp), np.zeros(len(groups), bool)
    for number, members in enumerate(groups):
        numbers[members] = number
        if _is_bent_thread(centres[members], reaches[members], touch[np.ix_(members, members)]):
            is_curve[number] = _lacks_valleys(borders, touch, members, 2 / 3 * parameters.SURE)
    return Parts(numbers[pieces], is_curve)


def _is_bent_thread(centres: Array, reaches: Array, touch: Array) -> bool:
    """Whether pieces follow each other in single file, on a path much longer than its span.

    `reaches` are the distances between neighbours in each piece. A thread's are under its radius.
    """
    joints = np.triu(touch, 1)
    if not 3 < joints.sum() <= parameters.THREAD * len(centres):  # fewer show no curve
        return False
    straight = np.linalg.norm(centres[:, None] - centres, axis=2)
    paths = np.where(touch, straight, np.inf)
    for via in range(len(centres)):
        paths = np.minimum(paths, paths[:, [via]] + paths[via])
    is_thin = np.median(reaches) < straight[joints].mean() / 2
    return bool(is_thin and paths.max() > parameters.THREAD * straight.max())


def _lacks_valleys(borders: Borders, touch: Array, members: Array, bar: float) -> bool:
    """Whether these clusters' borders have a mean z under `bar`, and are surely no gaps."""
    inner = np.ix_(members, members)
    z = borders.z[inner]
    at_gaps = Borders(borders.peak, (1 - parameters.GAP) * borders.peak).z[inner]
    links = weakest_links(z, touch[inner])
    lack = (at_gaps - z)[links]
    return bool(lack.sum() / np.sqrt(len(lack)) > parameters.SURE and z[links].mean() < bar)


def within_gaps(points: Array, lists: Array, chosen: Array, parts: Parts) -> Array:
    """The chosen labels; or the parts, divided only where the chosen borders are valleys.

    Every method cuts a ring or a long cluster into stretches, and they can agree on where.
    """
    part_of, count = parts.labels, len(parts.is_curve)
    if not parts.is_curve[0] and not 1 < count <= cluster_count(chosen):
        return chosen
    cells = joint(chosen, part_of)
    smaller = np.minimum(np.bincount(chosen)[chosen], np.bincount(part_of)[part_of])
    is_sliver = np.bincount(cells)[cells] < parameters.SMALL * smaller
    cells = renumbered(np.where(is_sliver, -1, cells))
    if cluster_count(cells) < 2:
        return chosen
    owners = cross_table(cells, part_of).argmax(axis=1)
    borders, touch = borders_of(rounded_within(points, cells), cells), touching(lists, cells)
    labels = part_of.copy()
    for part in np.flatnonzero(np.bincount(owners) > 1):
        members, inside = np.flatnonzero(owners == part), part_of == part
        if not parts.is_curve[part] and not _lacks_valleys(
            borders, touch, members, parameters.SURE / 3
        ):
            labels[inside] = count + np.where(cells < 0, members[0], cells)[inside]
    return renumbered(labels)


def border_depths(points: Array, lists: Array, labels: Array) -> tuple[Array, Array]:
    """The depth of each border that keeps the clusters apart, and the rows on its smaller side."""
    depths = depths_of(rounded_within(points, labels), labels)
    depths[~touching(lists, labels)] = 1
    sizes, links = np.bincount(labels[labels >= 0]), weakest_links(depths)
    return depths[links], np.minimum(sizes[links[0]], sizes[links[1]])


def far_apart(points: Array, labels: Array) -> Array | None:
    """Coarser labels, if the clusters form sets that are twice as far apart as their members."""
    if cluster_count(labels) < 3:
        return None
    centres = centres_of(rounded_within(points, labels), labels)
    distances = np.linalg.norm(centres[:, None] - centres, axis=2)
    lengths = np.sort(distances[weakest_links(distances)])
    jumps = lengths[1:] / np.maximum(lengths[:-1], np.finfo(np.float32).eps)
    if jumps.max() < 2:
        return None
    sets = np.full(len(centres) + 1, -1)
    for number, members in enumerate(components(distances <= lengths[jumps.argmax()])):
        sets[members] = number
    return renumbered(sets[labels])
