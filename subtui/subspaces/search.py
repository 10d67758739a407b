"""SURFING's bottom-up walk of the lattice, for any score, within a budget."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.table import Subspace
from subtui.subspaces.batches import scores_in_batches
from subtui.subspaces.lattice import Lookup, choose, joins, keys_of, parent_keys
from subtui.subspaces.scores.base import Sample, Scorer

DEFAULT_SAMPLE = 1500
MAX_KEPT = 5000
_FEW, _MANY = 24, 150


def default_budget(columns: int) -> int:
    return 2500 + min(columns, 20_000)


@dataclass(frozen=True, eq=False)
class Found:
    """The interesting subspaces, best first. Each was scored on at most `rows` rows."""

    subspaces: tuple[Subspace, ...]
    scores: Array
    evaluated: int
    complete: bool
    seconds: float = 0.0
    chance: float | None = None
    notes: tuple[str, ...] = ()
    rows: int | None = None

    def __len__(self) -> int:
        return len(self.subspaces)

    @cached_property
    def index(self) -> dict[Subspace, int]:
        return {subspace: i for i, subspace in enumerate(self.subspaces)}

    def thinned(self, most: int) -> Found:
        """The best `most` subspaces."""
        return replace(self, subspaces=self.subspaces[:most], scores=self.scores[:most])

    def including(self, others: Mapping[Subspace, float]) -> Found:
        scores = dict(others) | dict(zip(self.subspaces, self.scores, strict=True))
        listed, values = list(scores), np.array(list(scores.values()))
        order = np.argsort(-values, kind="stable")
        return replace(self, subspaces=tuple(listed[i] for i in order), scores=values[order])

    @property
    def beats_chance(self) -> bool:
        return self.chance is None or bool((self.scores > self.chance).any())


@dataclass
class _Pass:
    """What one climb from the single columns has seen."""

    interesting: list[tuple[Array, Array]] = field(default_factory=list)
    neutral: list[tuple[Array, Array]] = field(default_factory=list)
    fallback: tuple[Array, Array] | None = None
    left_out: float = 0


def _varied(subspaces: list[Subspace], order: list[int]) -> list[int]:
    """Leave out larger subspaces that would give a column over a third of the places so far."""
    uses: Counter[int] = Counter()
    kept: list[int] = []
    for i in order:
        if len(subspaces[i]) <= 2 or max(map(uses.__getitem__, subspaces[i])) < 2 + len(kept) / 3:
            kept.append(i)
            uses.update(subspaces[i])
    return kept


class Search:
    """Remembers every score, so a second run with a larger budget pays only for what is new."""

    def __init__(self, scorer: Scorer, sample: Sample) -> None:
        self.scorer, self._pool, self._in_file = scorer, sample.pool, sample.in_file
        self._known: dict[int, Lookup] = {}
        self._evaluated = self._skipped = 0
        self._seconds = 0.0

    def run(self, budget: int, widest: float = np.inf) -> Work[Found]:
        """Yields a `Found` as the partial result after each level."""
        self._load_kernels()
        self._began = time.perf_counter() - self._seconds
        while True:
            before, seen = self._evaluated, _Pass()
            yield from self._climb(budget, widest, seen, streaming=not self._known)
            spare = budget - self._evaluated
            worthwhile = spare > budget // 20 or spare >= seen.left_out
            if not (seen.left_out and worthwhile and self._evaluated > before):
                self._seconds = time.perf_counter() - self._began
                return self._found(seen, complete=not seen.left_out)

    def _load_kernels(self) -> None:
        self.scorer.load_kernels()
        choose(np.array([[0], [1]], np.intp), np.zeros(2), 1)

    def _climb(self, budget: int, widest: float, seen: _Pass, streaming: bool) -> Work[None]:
        level, rule = np.array(self.scorer.columns, np.intp)[:, None], self.scorer.rule()
        promise, below = np.zeros(len(level)), Lookup.empty()
        while len(level) and level.shape[1] <= widest:
            width = level.shape[1]
            level, scores = yield from self._score_level(level, promise, budget, seen)
            if not len(level):
                break
            parents = np.fmax.reduce(below.get(parent_keys(level))[0], 1, initial=-np.inf)
            reported, extended = rule.judge(level, scores, parents)
            seen.interesting.append((level[reported], scores[reported]))
            if width <= 2:
                seen.fallback = level, scores
            if width > 1:
                seen.neutral.append((level[extended & ~reported], scores[extended & ~reported]))
                if streaming:
                    yield Progress("searching", self._evaluated, budget, self._found(seen, False))
            below = Lookup.of(keys_of(level), scores)
            level, promise = self._next_level(level[extended], scores[extended], budget, seen)
        if seen.fallback is None:
            raise InputError("no column has enough filled cells to be searched")

    def _next_level(
        self, level: Array, scores: Array, budget: int, seen: _Pass
    ) -> tuple[Array, Array]:
        if level.shape[1] == 1 and (pairs := self.scorer.promising_pairs(4 * budget)):
            all_pairs = len(level) * (len(level) - 1) // 2
            seen.left_out += max(0, all_pairs - len(pairs[0]))
            return pairs
        candidates, promise, whole = joins(level, scores, 4 * budget)
        seen.left_out += 0 if whole else np.inf
        return candidates, promise

    def _score_level(
        self, level: Array, promise: Array, budget: int, seen: _Pass
    ) -> Work[tuple[Array, Array]]:
        """Score as many candidates as this level's share of the budget allows."""
        width, spare = level.shape[1], max(0, budget - self._evaluated)
        known, keys = self._known.get(width, Lookup.empty()), keys_of(level)
        new = np.flatnonzero(~known.get(keys)[1])
        share = (1.0, 0.6, 0.4)[width - 1] if width <= 3 else 0.35
        roomy = len(new) <= 0.7 * spare or 2 ** min(len(self.scorer.columns), 64) - 1 <= budget
        quota = min(len(new), spare if roomy else max(int(share * spare), min(spare, 8)))
        seen.left_out += len(new) - quota
        new = new[choose(level[new], promise[new], quota)] if quota else new[:0]
        parts: list[Array] = [np.zeros(0)]
        try:
            for part in scores_in_batches(self.scorer, level[new], self._pool):
                parts.append(part)
                skipped = int(np.isnan(part).sum())
                self._evaluated += len(part) - skipped
                self._skipped += skipped
                first = width == 2 and len(parts) == 2 and not len(known.keys)
                glimpse = self._glimpse(level[new[: len(part)]], part) if first else None
                yield Progress("searching", self._evaluated, budget, glimpse)
        finally:
            done = np.concatenate(parts)
            self._known[width] = known = known.plus(keys[new[: len(done)]], done)
        scores = known.get(keys)[0]
        return level[~np.isnan(scores)], scores[~np.isnan(scores)]

    def _glimpse(self, subspaces: Array, scores: Array) -> Found | None:
        """The most promising pairs, to have something to show at once."""
        order = np.argsort(-scores, kind="stable")[: min(_FEW, np.count_nonzero(~np.isnan(scores)))]
        best = tuple(self._as_in_file(subspaces[order]))
        return (
            Found(best, scores[order], self._evaluated, False, chance=self.scorer.chance)
            if best
            else None
        )

    def _as_in_file(self, level: Array) -> list[Subspace]:
        return list(map(tuple, np.sort(self._in_file[level], axis=1).tolist()))

    def _is_meagre(self, parts: list[tuple[Array, Array]]) -> bool:
        """Whether nothing was found, or only one or two subspaces that barely beat chance."""
        scores = np.concatenate([scores for _, scores in parts])
        return len(scores) <= 2 and bool((scores < 1.5 * (self.scorer.chance or -np.inf)).all())

    def _found(self, seen: _Pass, complete: bool) -> Found:
        parts, notes = list(seen.interesting), list(self.scorer.notes)
        if self.scorer.chance is None and sum(len(level) for level, _ in parts) < _FEW:
            parts += seen.neutral
            notes.append("few subspaces beat all their parents, so the neutral ones are listed too")
        elif self.scorer.chance is not None:  # a column stands alone if nothing larger holds it
            held = np.concatenate([[-1], *(level.ravel() for level, _ in parts[1:])])
            alone = ~np.isin(parts[0][0][:, 0], held)
            parts[0] = parts[0][0][alone], parts[0][1][alone]
        if seen.fallback is not None and self._is_meagre(parts):
            level, scores = seen.fallback
            listed = np.concatenate([keys_of(each) for each, _ in parts])
            best = np.argsort(-scores, kind="stable")[:_FEW]
            best = best[~np.isin(keys_of(level[best]), listed)]
            parts.append((level[best], scores[best]))
            if len(listed):
                notes.append("little beats chance, so the next best are listed too")
        subspaces = [subspace for level, _ in parts for subspace in self._as_in_file(level)]
        scores = np.concatenate([scores for _, scores in parts])
        order = np.argsort(-scores, kind="stable").tolist()
        if self.scorer.chance is not None and len(order) > _MANY:
            order = _varied(subspaces, order)
        if len(order) > MAX_KEPT:
            notes.append(f"kept the best {MAX_KEPT:,} of {len(order):,} subspaces")
            del order[MAX_KEPT:]
        if self._skipped:
            notes.append(f"skipped {self._skipped:,} subspaces with too few complete rows")
        return Found(
            tuple(subspaces[i] for i in order),
            scores[order],
            self._evaluated,
            complete,
            time.perf_counter() - self._began,
            self.scorer.chance,
            tuple(notes),
            self.scorer.rows,
        )
