"""From a view to its findings: by consensus, from a column's dip, or with a given count."""

from collections.abc import Iterator

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.choose import Ranking, rank
from subtui.discovery.dips import Dip, find_gaps
from subtui.discovery.evidence import Verdict, judge
from subtui.discovery.factors import factors_of
from subtui.discovery.finding import Finding
from subtui.discovery.frame import Frame
from subtui.discovery.gaps import Parts, parts_of, within_gaps
from subtui.discovery.gaussians import fit_gaussians, ward_cuts
from subtui.discovery.graph import neighbours
from subtui.discovery.labeller import fit_labeller
from subtui.discovery.labels import cluster_count, explained, renumbered, variance_explained
from subtui.discovery.plans import Plan, Routine, all_done, carry_out, result_of, results_of, task
from subtui.discovery.propose import (
    Candidate,
    Family,
    mixture_axes,
    propose_communities,
    propose_mixtures,
    whitenings_for,
)
from subtui.discovery.space import Space, space_of
from subtui.discovery.strays import without_strays
from subtui.discovery.views import find_blocks
from subtui.model.arrays import Array
from subtui.parallel import Pool


def ranked_candidates(space: Space, also: int = 2) -> Plan[Ranking]:
    """`also` is a number of clusters to try besides the usual ones."""
    usual = (
        count for count in parameters.COUNTS if count * parameters.LEAST_ROWS <= len(space.rows)
    )
    counts, space = tuple(sorted({2, also, *usual})), space.surveyed()
    whitenings = whitenings_for(space)
    mixtures = [task(propose_mixtures, space, whitening, counts) for whitening in whitenings]
    graphs = [task(propose_communities, space, whitening) for whitening in whitenings]
    yield from all_done(*mixtures, *graphs)  # the longest first, so that few cores end together
    candidates = []
    for graph, mixture in zip(graphs, mixtures, strict=True):
        candidates += graph.result + mixture.result
    if not candidates:  # a handful of rows
        candidates = [Candidate(next(ward_cuts(space.points, [2])), Family.GRAPH, 0)]
    return (yield from rank(space, candidates))


def best_candidate(frame: Frame, space: Space, ranking: Ranking, most: float = np.inf) -> Finding:
    """The best that is not the known grouping and has at `most` so many clusters, if any is."""

    def faults(candidate: Candidate) -> tuple[bool, bool]:
        return frame.is_known(candidate.labels, space.rows), candidate.count > most

    best = min(ranking.candidates, key=faults)
    origin = f"{best.family.value}, the best of {len(ranking.candidates)} candidates"
    return Finding(frame, space, best.labels, origin, ranking)


def examined(frame: Frame, space: Space, views: int) -> Plan[tuple[Verdict, list[Finding]]]:
    """A view's test, as one of so many `views`, and its findings if it passes."""
    consensus = Routine(by_consensus(frame, space))
    verdict = yield from result_of(Routine(judge(frame, space, views)), meanwhile=[consensus])
    return verdict, (yield from result_of(consensus)) if verdict.beats_chance else []


def by_consensus(frame: Frame, space: Space) -> Plan[list[Finding]]:
    """The view's partition; its factors, if it is a product; or nothing, if it is one curve."""
    space, parts = yield from result_of(task(_with_parts, space))
    is_shattered = np.mean(parts.labels == 0) < parameters.MOSTLY  # more than mixtures would try
    if is_shattered and (factors := (yield from _factors(Finding(frame, space, parts.labels, "")))):
        return factors
    affordable = max(2, len(space.rows) // parameters.LEAST_ROWS)
    ranking = yield from ranked_candidates(space, int(np.clip(len(parts.is_curve), 2, affordable)))
    if not (found := (yield from _joined(best_candidate(frame, space, ranking), parts))):
        return []
    if not space.is_coarse:
        labels = yield from result_of(task(without_strays, space.values, found.labels))
        found = found.relabelled(labels, found.origin)
    if found.is_separate:
        return (yield from _factors(found)) or [found]
    return [(yield from _unless_only_far_rows(found))]


def _with_parts(space: Space) -> tuple[Space, Parts]:
    return space.surveyed(), _parts(space)


def _parts(space: Space) -> Parts:
    parts = parts_of(space.spread_points, space.close)
    if not parts.is_curve.any():
        return parts
    # Among few neighbours, a long thread breaks somewhere by chance.
    wider = neighbours(space.spread_points, 2 * parameters.CLOSE_NEIGHBOURS)
    return parts_of(space.spread_points, wider)


def _joined(found: Finding, parts: Parts) -> Plan[Finding | None]:
    """With its clusters joined where no valley parts them; None if that leaves one."""
    space = found.space
    labels = space.settled(within_gaps(space.spread_points, space.close, found.labels, parts))
    if cluster_count(labels) < 2:
        return None
    if cluster_count(labels) >= found.count:
        return found.relabelled(labels, found.origin)
    if np.mean(labels > 0) < parameters.SMALL and (yield from _beats_chance(found, labels == 0)):
        return found
    return found.relabelled(labels, f"{found.origin}, joined where no valley parts them")


def _unless_only_far_rows(found: Finding) -> Plan[Finding]:
    """A few far rows let a view pass the test. The rest then has to pass it too, to be divided."""
    coarsest = found.plain_grains[-1]
    has_far_rows = (
        cluster_count(coarsest) < found.count and np.mean(coarsest > 0) < parameters.NEGLIGIBLE
    )
    if has_far_rows and not (yield from _beats_chance(found, coarsest == 0)):
        return found.relabelled(coarsest, "a few far rows, and one cloud")
    return found


def _beats_chance(found: Finding, rows: Array) -> Plan[bool]:
    """Whether these of the view's rows do so by themselves, on their own scale."""
    inner = found.frame.within(found.space.rows[rows])
    space = yield from space_of(inner, found.space.codes)
    return space is not None and (yield from judge(inner, space, 1)).beats_chance


def _factors(whole: Finding) -> Plan[list[Finding]]:
    """Each in its own columns if they suffice to tell it, and else in those of the whole."""
    factors = yield from result_of(task(factors_of, whole.space.values, whole.labels))
    origin, findings = f"a factor of a grid of {whole.count} clusters", []
    for labels in factors if len(factors) > 1 else ():
        found = Finding(whole.frame, whole.space, labels, origin, pieces=whole.labels)
        if own := (yield from space_of(whole.frame, found.marking(parameters.MOSTLY))):
            wanted = renumbered(found.in_frame[own.rows])
            refitted = _refitted(own, wanted)
            if explained(wanted, refitted) > 1 - parameters.NEGLIGIBLE:
                found = Finding(whole.frame, own, refitted, origin)
        findings.append(found)
    return findings


def _refitted(space: Space, labels: Array) -> Array:
    return fit_gaussians(mixture_axes(space.points), labels, False, space.grain).labels


def looked_into(found: Finding) -> Plan[Finding]:
    """A single wide gap sets the columns' scale and draws every method's vote. So each of its two
    sides is examined on its own scale, and divided if it has gaps too."""
    if found.count > 2 or found.ranking is None or not found.is_separate:
        return found
    labels = found.labels.copy()
    sides = [np.flatnonzero(found.labels == side) for side in (0, 1)]
    divisions = yield from results_of(Routine(_divided(found, members)) for members in sides)
    for members, parts in zip(sides, divisions, strict=True):
        if parts is not None:
            labels[members] = np.where(parts < 0, -1, cluster_count(labels) + parts)
    if (labels == found.labels).all():
        return found
    return found.relabelled(renumbered(labels), f"{found.origin}, and divided again")


def _divided(found: Finding, members: Array) -> Plan[Array | None]:
    """Labels for these of the view's rows, if they hold separate clusters."""
    inner = found.frame.within(found.space.rows[members])
    blocks = find_blocks(inner, found.space.codes)
    space = (yield from space_of(inner, blocks[0])) if blocks else None
    # Most sides are one cluster, so nothing is proposed before the verdict.
    if not space or not (yield from judge(inner, space, parameters.MOST_VIEWS)).beats_chance:
        return None
    inside = yield from by_consensus(inner, space)
    return inside[0].in_frame if len(inside) == 1 and inside[0].is_separate else None


def from_dip(frame: Frame, dip: Dip, among: Array) -> Plan[Finding | None]:
    """The two sides of a dip in one of these codes, refitted in the codes that mark them, and cut
    again wherever those have further gaps."""
    shown = variance_explained(frame.values[:, among], dip.sides)
    marking = among[shown >= parameters.MOSTLY * shown[dip.code]]
    if not (space := (yield from space_of(frame, marking))):
        return None
    if not (cut := (yield from result_of(task(_cut_at_gaps, space, dip.sides[space.rows])))):
        return None
    return Finding(frame, *cut, f"a dip in {frame.names(among[[dip.code]])[0]}")


def _cut_at_gaps(space: Space, sides: Array) -> tuple[Space, Array] | None:
    labels, cluster = renumbered(sides), 0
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
    return space.surveyed(), labels


def with_count(found: Finding, count: int, pool: Pool) -> Finding | None:
    """The best partition of its view whose model gives exactly this many clusters, if any does."""
    for counted in _with_count(found, count, pool):
        frame, space = counted.frame, counted.space
        labeller = carry_out(fit_labeller(frame, space, counted.labels, True, counted.pieces), pool)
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
        ranking = carry_out(ranked_candidates(space, count), pool)
    origin = f"the best of {count} clusters"
    for candidate in ranking.candidates:
        if candidate.count == count:
            yield Finding(frame, space, candidate.labels, origin, ranking)
            break
    complete = ~np.isnan(frame.values[np.ix_(space.rows, space.codes)]).any(axis=1)
    for part in space, space.within(np.flatnonzero(complete)):
        if len(part.rows) and part.distinct >= count:
            yield Finding(frame, part, next(ward_cuts(part.points, [count])), origin)
