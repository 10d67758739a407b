"""From a view to its findings: by consensus, from a column's dip, or with a given count."""

from collections.abc import Iterator

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.choose import Ranking, rank
from subtui.discovery.dips import Dip, find_gaps
from subtui.discovery.evidence import judge
from subtui.discovery.factors import factors_of
from subtui.discovery.finding import Finding
from subtui.discovery.frame import Frame
from subtui.discovery.gaps import Parts, parts_of, within_gaps
from subtui.discovery.gaussians import fit_gaussians, ward_cuts
from subtui.discovery.graph import neighbours
from subtui.discovery.labeller import fit_labeller
from subtui.discovery.labels import cluster_count, explained, renumbered, variance_explained
from subtui.discovery.propose import Candidate, Family, mixture_axes, propose, whitenings_for
from subtui.discovery.space import Space, space_of
from subtui.discovery.strays import without_strays
from subtui.discovery.views import find_blocks
from subtui.model.arrays import Array
from subtui.parallel import Pool


def _propose(shared: tuple[Space, tuple[int, ...]], whitening: float) -> list[Candidate]:
    space, counts = shared
    return propose(space, whitening, counts)


def ranked_candidates(space: Space, pool: Pool, also: int = 2) -> Ranking:
    """`also` is a number of clusters to try besides the usual ones."""
    usual = (
        count for count in parameters.COUNTS if count * parameters.LEAST_ROWS <= len(space.rows)
    )
    shared = space, tuple(sorted({2, also, *usual}))
    proposed = pool.map(_propose, shared, whitenings_for(space))
    candidates = [candidate for geometry in proposed for candidate in geometry]
    if not candidates:  # a handful of rows
        candidates = [Candidate(next(ward_cuts(space.points, [2])), Family.GRAPH, 0)]
    return rank(space, candidates)


def best_candidate(frame: Frame, space: Space, ranking: Ranking, most: float = np.inf) -> Finding:
    """The best that is not the known grouping and has at `most` so many clusters, if any is."""

    def faults(candidate: Candidate) -> tuple[bool, bool]:
        return frame.is_known(candidate.labels, space.rows), candidate.count > most

    best = min(ranking.candidates, key=faults)
    origin = f"{best.family.value}, the best of {len(ranking.candidates)} candidates"
    return Finding(frame, space, best.labels, origin, ranking)


def by_consensus(frame: Frame, space: Space, pool: Pool) -> list[Finding]:
    """The view's partition; its factors, if it is a product; or nothing, if it is one curve."""
    parts = _parts(space)
    is_shattered = np.mean(parts.labels == 0) < parameters.MOSTLY  # more than mixtures would try
    if is_shattered and (factors := _factors(Finding(frame, space, parts.labels, ""))):
        return factors
    affordable = max(2, len(space.rows) // parameters.LEAST_ROWS)
    ranking = ranked_candidates(space, pool, int(np.clip(len(parts.is_curve), 2, affordable)))
    if not (found := _joined(best_candidate(frame, space, ranking), parts, pool)):
        return []
    if not space.is_coarse:
        found = found.relabelled(without_strays(space.values, found.labels), found.origin)
    if found.is_separate:
        return _factors(found) or [found]
    return [_unless_only_far_rows(found, pool)]


def _parts(space: Space) -> Parts:
    parts = parts_of(space.spread_points, space.close)
    if not parts.is_curve.any():
        return parts
    # Among few neighbours, a long thread breaks somewhere by chance.
    wider = neighbours(space.spread_points, 2 * parameters.CLOSE_NEIGHBOURS)
    return parts_of(space.spread_points, wider)


def _joined(found: Finding, parts: Parts, pool: Pool) -> Finding | None:
    """With its clusters joined where no valley parts them; None if that leaves one."""
    space = found.space
    labels = space.settled(within_gaps(space.spread_points, space.close, found.labels, parts))
    if cluster_count(labels) < 2:
        return None
    if cluster_count(labels) >= found.count:
        return found.relabelled(labels, found.origin)
    if np.mean(labels > 0) < parameters.SMALL and _beats_chance(found, labels == 0, pool):
        return found
    return found.relabelled(labels, f"{found.origin}, joined where no valley parts them")


def _unless_only_far_rows(found: Finding, pool: Pool) -> Finding:
    """A few far rows let a view pass the test. The rest then has to pass it too, to be divided."""
    coarsest = found.plain_grains[-1]
    has_far_rows = (
        cluster_count(coarsest) < found.count and np.mean(coarsest > 0) < parameters.NEGLIGIBLE
    )
    if has_far_rows and not _beats_chance(found, coarsest == 0, pool):
        return found.relabelled(coarsest, "a few far rows, and one cloud")
    return found


def _beats_chance(found: Finding, rows: Array, pool: Pool) -> bool:
    """Whether these of the view's rows do so by themselves, on their own scale."""
    inner = found.frame.within(found.space.rows[rows])
    space = space_of(inner, found.space.codes)
    return space is not None and judge(inner, space, 1, pool).beats_chance


def _factors(whole: Finding) -> list[Finding]:
    """Each in its own columns if they suffice to tell it, and else in those of the whole."""
    factors = factors_of(whole.space.values, whole.labels)
    origin, findings = f"a factor of a grid of {whole.count} clusters", []
    for labels in factors if len(factors) > 1 else ():
        found = Finding(whole.frame, whole.space, labels, origin, pieces=whole.labels)
        if own := space_of(whole.frame, found.marking(parameters.MOSTLY)):
            wanted = renumbered(found.in_frame[own.rows])
            refitted = _refitted(own, wanted)
            if explained(wanted, refitted) > 1 - parameters.NEGLIGIBLE:
                found = Finding(whole.frame, own, refitted, origin)
        findings.append(found)
    return findings


def _refitted(space: Space, labels: Array) -> Array:
    return fit_gaussians(mixture_axes(space.points), labels, False, space.grain).labels


def looked_into(found: Finding, pool: Pool) -> Finding:
    """A single wide gap sets the columns' scale and draws every method's vote. So each of its two
    sides is examined on its own scale, and divided if it has gaps too."""
    if found.count > 2 or found.ranking is None or not found.is_separate:
        return found
    labels = found.labels.copy()
    for side in 0, 1:
        members = np.flatnonzero(found.labels == side)
        inner = found.frame.within(found.space.rows[members])
        blocks = find_blocks(inner, found.space.codes)
        space = space_of(inner, blocks[0]) if blocks else None
        if space and judge(inner, space, parameters.MOST_VIEWS, pool).beats_chance:
            inside = by_consensus(inner, space, pool)
            if len(inside) == 1 and inside[0].is_separate:
                parts = inside[0].in_frame
                labels[members] = np.where(parts < 0, -1, cluster_count(labels) + parts)
    if (labels == found.labels).all():
        return found
    return found.relabelled(renumbered(labels), f"{found.origin}, and divided again")


def from_dip(frame: Frame, dip: Dip, among: Array) -> Finding | None:
    """The two sides of a dip in one of these codes, refitted in the codes that mark them, and cut
    again wherever those have further gaps."""
    shown = variance_explained(frame.values[:, among], dip.sides)
    if not (space := space_of(frame, among[shown >= parameters.MOSTLY * shown[dip.code]])):
        return None
    labels, cluster = renumbered(dip.sides[space.rows]), 0
    while cluster < cluster_count(labels):
        members = np.flatnonzero(labels == cluster)
        if gaps := find_gaps(space.values[members]):
            labels[members[gaps[0].sides == 1]] = cluster_count(labels)
        else:
            cluster += 1
    labels = renumbered(_refitted(space, labels), parameters.LEAST_ROWS)
    ends = np.hstack(
        [space.values == space.values.min(axis=0), space.values == space.values.max(axis=0)]
    )
    if cluster_count(labels) < 2 or any(
        explained(labels, at_end.astype(np.intp)) > parameters.MOSTLY for at_end in ends.T
    ):
        return None  # the refit slid off to a heap
    return Finding(frame, space, labels, f"a dip in {frame.names(among[[dip.code]])[0]}")


def with_count(found: Finding, count: int, pool: Pool) -> Finding | None:
    """The best partition of its view whose model gives exactly this many clusters, if any does."""
    for counted in _with_count(found, count, pool):
        frame, space = counted.frame, counted.space
        labeller = fit_labeller(frame, space, counted.labels, True, counted.pieces)
        labels = labeller.label(frame.prepared.table, frame.rows)
        if len(np.unique(labels[labels >= 0])) == count:
            return counted
    return None


def _with_count(found: Finding, count: int, pool: Pool) -> Iterator[Finding]:
    """The best first. A small cluster can be lost when empty cells are filled in by the model, so
    the last resort is made of complete rows."""
    for labels in found.plain_grains:
        if cluster_count(labels) == count and (labels >= 0).all():
            yield found if labels is found.labels else found.relabelled(labels, found.origin)
    frame, space, ranking = found.frame, found.space, found.ranking
    if space.distinct < count:
        return
    if ranking is None or all(each.count != count for each in ranking.candidates):
        ranking = ranked_candidates(space, pool, count)
    origin = f"the best of {count} clusters"
    for candidate in ranking.candidates:
        if candidate.count == count:
            yield Finding(frame, space, candidate.labels, origin, ranking)
            break
    complete = ~np.isnan(frame.values[np.ix_(space.rows, space.codes)]).any(axis=1)
    for part in space, space.within(np.flatnonzero(complete)):
        if len(part.rows) and part.distinct >= count:
            yield Finding(frame, part, next(ward_cuts(part.points, [count])), origin)
