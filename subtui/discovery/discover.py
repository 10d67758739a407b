"""From a table to its alternative clusterings. docs/methods.md describes the stages."""

import time
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.checks import follows_row_order, stability
from subtui.discovery.choose import grains
from subtui.discovery.finding import Finding
from subtui.discovery.frame import Frame, draw_frame
from subtui.discovery.labeller import MixtureLabeller, fit_labeller, label_rows
from subtui.discovery.labels import numbers_by_size
from subtui.discovery.partitions import best_candidate, ranked_candidates, with_count
from subtui.discovery.plans import Job, Plan, Routine, all_done, carry_out, result_of
from subtui.discovery.result import Alternative, Discovery
from subtui.discovery.select import Selection
from subtui.discovery.space import space_of
from subtui.geometry.prepare import Prepared
from subtui.geometry.valleys import find_valleys
from subtui.model.clustering import from_statuses
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work, converting
from subtui.model.provenance import Discovered, Evidence
from subtui.parallel import Pool


class _Models(NamedTuple):
    """Of one finding. `levels` has None in the place of its `own` model."""

    own: MixtureLabeller
    levels: list[MixtureLabeller | None]
    stability: float


def discover(
    prepared: Prepared,
    pool: Pool,
    unlike: str | None = None,
    clusters: int | None = None,
    prefix: str = "",
    previews: bool = False,
) -> Work[Discovery]:
    """Yields a `Discovery` as the partial result after each alternative is labelled.

    `unlike` names a known grouping to look past. With `clusters`, every answer has that many.
    The answers' names start with `prefix`. With `previews`, one that leads early is yielded too.
    """
    began = time.perf_counter()
    if clusters and clusters > parameters.MOST_CLUSTERS:
        raise InputError(f"clusters can be at most {parameters.MOST_CLUSTERS}, the limit")
    yield Progress("preparing")
    frame = draw_frame(prepared, unlike, pool=pool)
    selection = Selection(frame, pool)
    findings: list[Finding] = []

    @cache
    def modelling(found: Finding) -> Job[_Models]:
        return Routine(_models(found, total=bool(clusters)))

    @cache
    def labelled(number: int, found: Finding) -> Alternative | None:
        evidence = Evidence.SEPARATE if found.is_separate else Evidence.OVERLAPPING
        models = carry_out(result_of(modelling(found), list(map(modelling, findings))), pool)
        return _labelled(f"{prefix}alternative_{number}", found, evidence, models, pool)

    def preview(found: Finding) -> Discovery | None:
        first = labelled(1, found) if previews and not clusters else None
        return Discovery((first,), complete=False) if first else None

    findings = yield from converting(selection.run(), preview)
    notes = _notes(frame)
    if clusters:
        if findings and findings[0].count != clusters:
            notes += (
                f"{clusters} clusters were asked for; {findings[0].count} fit the table best",
            )
        counted = {found: with_count(found, clusters, pool) for found in findings}
        findings = [found for found in counted.values() if found]
        for found in (found for found, result in counted.items() if not result):
            selection.reasons.append(f"dropped the {found}: too few rows differ for {clusters}")
    result = Discovery(
        alternatives=(),
        tried=selection.tried,
        complete=False,
        notes=notes,
        reasons=tuple(selection.reasons),
        categories=tuple(frame.names(np.flatnonzero(~frame.numeric))),
    )
    for done, found in enumerate(findings, 1):
        if new := labelled(len(result.alternatives) + 1, found):
            result = replace(result, alternatives=(*result.alternatives, new))
        yield Progress("labelling rows", done, len(findings), result)
    if not result.alternatives:
        yield Progress("cutting the cloud")
        result = replace(result, segments=_segments(f"{prefix}segments", frame, clusters, pool))
    return replace(result, complete=True, seconds=time.perf_counter() - began)


def load_libraries() -> None:
    """What a first discovery would wait for; it can load while a large file is read."""
    import scipy.sparse  # noqa: F401

    find_valleys(np.zeros((1, 2)))


def _segments(name: str, frame: Frame, clusters: int | None, pool: Pool) -> Alternative | None:
    """The best cut of all the columns; None if the rows are all alike."""
    found = None
    if space := carry_out(space_of(frame, np.arange(len(frame.columns))), pool):
        ranking = carry_out(ranked_candidates(space, clusters or 2), pool)
        found = best_candidate(frame, space, ranking, parameters.MOST_SEGMENTS)
    if found and clusters:
        found = with_count(found, clusters, pool)
    if found:
        return _labelled(
            name, found, Evidence.NONE, carry_out(_models(found, total=True), pool), pool
        )
    if clusters:
        raise InputError(f"there are too few different rows for {clusters} clusters")
    return None


def _labelled(
    name: str, found: Finding, evidence: Evidence, models: _Models, pool: Pool
) -> Alternative | None:
    """None if its model tells no rows apart."""
    frame, labeller = found.frame, models.own
    labels = label_rows(labeller, frame.prepared.table, pool)
    numbers = numbers_by_size(labels, labeller.count)
    if numbers.max() < 1:
        return None
    in_cluster = labels >= 0
    labels[in_cluster], labeller = numbers[labels[in_cluster]], labeller.numbered(numbers)
    provenance = Discovered(
        telling=tuple(frame.names(found.codes)),
        evidence=evidence,
        strength=found.strength,
        stability=models.stability,
        levels=tuple(level or labeller for level in models.levels),
        follows_row_order=follows_row_order(found),
    )
    table = frame.prepared.table
    numeric = set(frame.columns[found.codes].tolist()) & set(table.features)  # to be judged in
    return from_statuses(name, labels, provenance, table, tuple(sorted(numeric)), model=labeller)


def _models(found: Finding, total: bool) -> Plan[_Models]:
    """If `total`, its own labels every row that has a cell."""
    own = Routine(fit_labeller(found.frame, found.space, found.labels, total, found.pieces))
    levels, stable = Routine(_levels(found)), Routine(stability(found))
    yield from all_done(own, levels, stable)
    return _Models(own.result, levels.result, stable.result)


def _levels(found: Finding) -> Plan[list[MixtureLabeller | None]]:
    """A factor that shares its columns with others has no other grain there."""
    if found.pieces is not None:
        return [None]
    ranking = found.ranking or (yield from ranked_candidates(found.space))
    frame, space = found.frame, found.space
    fits = [
        None if labels is found.labels else Routine(fit_labeller(frame, space, labels, True))
        for labels in grains(ranking, found.plain_grains)
    ]
    yield from all_done(*filter(None, fits))
    return [fit.result if fit else None for fit in fits]


def _notes(frame: Frame) -> tuple[str, ...]:
    notes = []
    if frame.size < 2 * parameters.LEAST_ROWS:
        notes.append(f"it takes {2 * parameters.LEAST_ROWS} rows to tell clusters from chance")
    if frame.size < len(frame.prepared.table.rows):
        notes.append(f"clusters were sought in {frame.size:,} of the rows, and all were labelled")
    if (unpaired := len(frame.columns) - parameters.MOST_PAIRED) > 0:
        notes.append(f"the {unpaired:,} columns with the shallowest dips were not tried in pairs")
    return tuple(notes)
