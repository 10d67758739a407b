"""Test: whether a view's rows part more clearly than its twins' do."""

from typing import NamedTuple

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.axes import whitened
from subtui.discovery.borders import borders_of, rounded_within, weakest_links
from subtui.discovery.chance import z_beyond_chance
from subtui.discovery.frame import Frame
from subtui.discovery.gaps import parts_of
from subtui.discovery.gaussians import kmeans, ward_cuts
from subtui.discovery.graph import neighbours
from subtui.discovery.plans import Plan, result_of, results_of, task
from subtui.discovery.propose import mixture_axes
from subtui.discovery.space import Space
from subtui.discovery.trials import Trial, trial_of, trial_on_axes
from subtui.model.arrays import Array

_STARTING_ROWS = 400  # enough for Ward's method to place the starts of k-means


class Verdict(NamedTuple):
    """`codes` are those that were tested; the view's others only follow from them."""

    beats_chance: bool
    reason: str
    codes: Array

    def __str__(self) -> str:
        return f"{'beats chance' if self.beats_chance else 'dropped'}: {self.reason}"


def judge(frame: Frame, space: Space, views: int) -> Plan[Verdict]:
    """`views` says how many views are judged in all."""
    if len(space.rows) < 2 * parameters.LEAST_ROWS:
        return Verdict(False, "too few rows have these cells", space.codes)
    if (trial := (yield from trial_of(frame, space))) is None:
        return Verdict(False, "it is only fractions, or one or two categories", space.codes[:0])
    verdict = yield from _compared(trial, views)
    if verdict.beats_chance or trial.twins.is_heaped or len(space.rows) < parameters.SHAPE_ROWS:
        return verdict
    if (yield from _only_it_falls_apart(trial)):
        return Verdict(
            True,
            "its rows fall apart at a gap, and those of copies without clusters do not",
            trial.codes,
        )
    points = trial.points(0, blur=0)
    has_thin_axes = points.std(axis=0).min() < parameters.SURE * parameters.BLUR
    if has_thin_axes and trial.twins.shares is None:  # the blur may have hidden a shape there
        closer = yield from _compared(trial_on_axes(trial.codes, points, trial.seed), 2 * views)
        return closer if closer.beats_chance else verdict
    return verdict


def _compared(trial: Trial, views: int) -> Plan[Verdict]:
    draws = [task(_valleys, trial, draw) for draw in range(1 + parameters.MOST_TWINS)]
    valleys = yield from results_of(draws[: 1 + parameters.TWINS])
    while True:
        own, twins = _excess(np.array(valleys), len(trial.values))
        scatter = z_beyond_chance(views) * twins.std(ddof=1)
        bar = twins.mean() + scatter + parameters.EXCESS
        if not bar / 2 < own < 2 * bar or len(twins) >= parameters.MOST_TWINS:
            break
        drawn = len(valleys) + parameters.TWINS
        valleys = yield from results_of(draws[:drawn], meanwhile=draws[drawn:])
    reason = (
        f"valleys between its rows score {own:.2f}; copies without clusters set a bar of {bar:.2f}"
    )
    return Verdict(bool(own > bar), reason, trial.codes)


def valleys_of(points: Array) -> Array:
    """How surely the density falls between the clusters of k-means, for each geometry and count.

    Each is the combined z of the surest borders that a path through all the clusters has to cross.
    It is taken twice: as k-means saw the clusters, and with them made round.
    """
    scores, leading = [], mixture_axes(points)
    for whitening in parameters.WHITENINGS:
        scaled = whitened(leading if whitening == 1 else points, whitening)
        for cut in ward_cuts(scaled[:_STARTING_ROWS], parameters.TESTED_COUNTS):
            start = np.append(cut, np.full(len(scaled) - len(cut), -1))
            labels = kmeans(scaled, start)
            for geometry in scaled, rounded_within(leading, labels):
                z = borders_of(geometry, labels).z
                surest = np.sort(z[weakest_links(z)])[::-1]
                combined = np.cumsum(surest) / np.sqrt(np.arange(1, len(surest) + 1))
                scores.append(combined.max(initial=0))
    return np.array(scores)


def _valleys(trial: Trial, draw: int) -> Array:
    return valleys_of(trial.points(draw, trial.blur))


def _excess(valleys: Array, rows: int) -> tuple[float, Array]:
    """By how much the table, which is the first row, and each twin exceed the twins' mean.

    It is a root mean square, so that valleys at one count can suffice. Beyond what is sure, a z
    counts by its logarithm: where heaps make deep valleys, a twin only gets them roughly right.
    """

    def damped(z: Array) -> Array:
        return parameters.SURE * np.arcsinh(z / parameters.SURE)

    if_flat = (
        parameters.ALLOWANCE * rows / parameters.SAMPLE_ROWS
    )  # twins are more peaked than that
    chance = np.maximum((1 + parameters.ALLOWANCE) * valleys[1:].mean(axis=0), if_flat)
    above = np.maximum(damped(valleys) - damped(chance), 0)
    own, *twins = np.sqrt(np.square(above).mean(axis=1))
    return own, np.array(twins)


def _only_it_falls_apart(trial: Trial) -> Plan[bool]:
    if not (yield from result_of(task(_falls_apart, trial, 0))):
        return False
    twins = [task(_falls_apart, trial, draw) for draw in range(1, 1 + parameters.TWINS)]
    for place, twin in enumerate(twins):
        if (yield from result_of(twin, meanwhile=twins[place + 1 :])):
            return False
    return True


def _falls_apart(trial: Trial, draw: int) -> bool:
    """Whether gaps of any shape cut off more than a fringe. k-means misses those of spirals."""
    points = trial.points(draw, blur=0)
    parts = parts_of(points, neighbours(points, parameters.NEIGHBOURS))
    return bool(np.mean(parts.labels > 0) > parameters.SMALL)
