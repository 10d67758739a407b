"""P3C's cluster cores: the largest sets of intervals that hold more rows than chance would."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import and_

import numpy as np

from subtui.algorithms.base import TooManyError
from subtui.model.arrays import Array
from subtui.model.clustering import as_bits

MAX_STEPS = 300_000
MAX_CORES = 2000


@dataclass(frozen=True, eq=False)
class Interval:
    column: int
    width: float
    inside: Array
    bits: int

    @classmethod
    def of(cls, column: int, line: Array, low: float, high: float) -> Interval:
        inside = (line <= high) & ((line > low) | (low == 0))
        return cls(column, high - low, inside, as_bits(np.flatnonzero(inside)))


def dense_intervals(line: Array, alpha: float) -> list[tuple[float, float]]:
    """Runs of the fullest bins, marked one by one until the rest pass for uniform."""
    from scipy.special import chdtri

    if len(line := line[~np.isnan(line)]) < 2:
        return []
    bins = round(1 + math.log2(len(line)))
    counts = np.bincount(np.clip(np.ceil(line * bins) - 1, 0, bins - 1).astype(int), minlength=bins)
    order, marked = np.argsort(-counts, kind="stable"), np.zeros(bins + 2, int)
    for done in range(bins - 1):
        rest = counts[order[done:]]
        if not rest.any() or len(rest) * rest.var() / rest.mean() <= chdtri(len(rest) - 1, alpha):
            break
        marked[order[done] + 1] = 1
    return [
        (low / bins, high / bins) for low, high in np.flatnonzero(np.diff(marked)).reshape(-1, 2)
    ]


class Cores:
    """A core grows by an interval if, for each of its intervals, the others' rows crowd into it.

    `surprise` is minus the log of the Poisson probability that is too low for chance.
    """

    def __init__(self, intervals: Sequence[Interval], surprise: float, spec: str) -> None:
        self._intervals, self._surprise, self._spec = intervals, surprise, spec
        self._found: list[frozenset[Interval]] = []
        self._steps = 0

    def maximal(self) -> list[list[Interval]]:
        for i, each in enumerate(self._intervals):
            self._extend([each], each.bits, self._intervals[i + 1 :])
        kept = [a for a in self._found if len(a) > 1 and not any(a < b for b in self._found)]
        return [sorted(core, key=self._intervals.index) for core in kept]

    def crowds(self, support: int, given: int, width: float) -> bool:
        expected = given * width
        if support <= expected:
            return False
        return expected + math.lgamma(support + 1) - support * math.log(expected) > self._surprise

    def holds(self, core: Sequence[Interval]) -> bool:
        before = list(accumulate((each.bits for each in core), and_, initial=-1))
        support, after = before[-1].bit_count(), -1
        for i in range(len(core) - 1, -1, -1):
            if not self.crowds(support, (before[i] & after).bit_count(), core[i].width):
                return False
            after &= core[i].bits
        return True

    def _extend(self, core: list[Interval], rows: int, others: Sequence[Interval]) -> None:
        size = rows.bit_count()
        supports = {
            each: (rows & each.bits).bit_count()
            for each in others
            if each.column != core[-1].column
        }
        tail = [
            each
            for each in sorted(supports, key=supports.__getitem__)
            if self.crowds(supports[each], size, each.width)
        ]
        if self._is_known([*core, *tail]):
            return
        self._steps += 1 + len(tail)
        if self._steps > MAX_STEPS or len(self._found) > MAX_CORES:
            raise TooManyError(
                f"{self._spec} passed the limit of {MAX_CORES:,} cores or {MAX_STEPS:,} sets "
                "of intervals; raise poisson"
            )
        if len(tail) > 1 and self.holds([*core, *tail]):  # then all between need no look
            self._found.append(frozenset([*core, *tail]))
            return
        tail = [each for each in tail if self.holds([*core, each])]
        for i, each in enumerate(tail):
            self._extend([*core, each], rows & each.bits, tail[i + 1 :])
        if not tail and not self._is_known(core):
            self._found.append(frozenset(core))

    def _is_known(self, core: Sequence[Interval]) -> bool:
        return any(map(frozenset(core).issubset, reversed(self._found)))
