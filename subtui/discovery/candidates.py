"""From seeds to the few partitions that really differ."""

from dataclasses import replace
from functools import cache, partial
from itertools import combinations, islice

import numpy as np

from subtui.discovery.factors import factors, is_product, without
from subtui.discovery.frame import Frame
from subtui.discovery.labels import are_free, explained, joint
from subtui.discovery.partition import FIXED, Partition, modelled, partition, usable
from subtui.discovery.relevance import relevance, relevance_within, variance_explained
from subtui.discovery.threads import is_one_thread
from subtui.geometry.valleys import find_valleys
from subtui.model.agreement import cross_table, nmi
from subtui.model.arrays import Array
from subtui.model.clustering import NO_CLUSTER
from subtui.model.progress import Progress, Work
from subtui.parallel import Pool

MAX_ALTERNATIVES = 12
_MAX_GROWN, _MAX_JOINS = 40, 30
_LARGEST_ROUND = 32
_FITTED_COLUMNS = 64
_CORE = 0.62  # of the best column's relevance
_SHOWN = 0.3
_SAME = 0.8
_MANY = 12  # columns
_LEAST_DEPTH = 0.55
_TIDY = 8  # more clusters than this have to be cleanly parted


def core_lines(frame: Frame, labels: Array, given: Array | None = None) -> Array:
    """The columns that show the labels nearly as well as any, among rows alike in `given`."""
    shows = relevance(frame, labels) if given is None else relevance_within(frame, labels, given)
    shows = shows * frame.original
    core = np.flatnonzero(shows >= max(_CORE * shows.max(), 0.2))
    if len(core) > _FITTED_COLUMNS:  # an even sample keeps the columns of every cluster
        clearest = core[shows[core] >= min(0.9 * shows.max(), np.sort(shows)[-_FITTED_COLUMNS])]
        core = clearest[np.linspace(0, len(clearest) - 1, _FITTED_COLUMNS).astype(int)]
    return core


def _keeps(wider: Partition, found: Partition) -> bool:
    kept = explained(found.labels, wider.labels) > 0.7 or wider.depth > found.depth + 0.15
    kept &= wider.count <= _TIDY or wider.depth > 0.95
    return kept and wider.depth > found.depth - 0.12 and wider.strength > 0.8 * found.strength


class Candidates:
    """The partitions found so far."""

    def __init__(self, frame: Frame) -> None:
        self.frame, self._growths = frame, 0
        self.found: list[Partition] = []
        self._products: list[Partition] = []
        self._covers: list[Array] = []
        self._joined: set[frozenset[Partition]] = set()
        self._refines, self._telling = cache(_refines), cache(partial(_is_telling, frame))
        self._thread = cache(partial(_is_thread, frame))
        self._made_of = cache(partial(_is_made_of, frame))

    def knows(self, labels: Array, depth: float = 0) -> bool:
        """Whether one partition that is as clear, or two together, already tell these labels."""
        clear = [each.labels for each in self.found + self._products if each.depth > depth - 0.1]
        shares = [explained(labels, each) for each in clear]
        if max(shares, default=0) > _SAME:
            return True
        best = [clear[i] for i in np.argsort(shares)[-2:] if shares[i] > 0.1]
        return len(best) == 2 and explained(labels, joint(*best)) > 0.9

    def wants(self, seed: Array) -> bool:
        """Whether a seed may still show something new."""
        if self._growths >= _MAX_GROWN or self._is_covered(seed):
            return False
        if len(seed) > 1:
            return True
        line = self.frame.values[seed[0]]
        dip = find_valleys(line[None])
        return not self.knows(np.where(np.isnan(line), -1, line > dip.cut[0]))

    def consider(self, found: Partition) -> None:
        """Grow a seed's partition, if it is new."""
        known = len(found.lines) != 3 and self.knows(found.labels, found.depth)
        if not known and not self._has(found):
            self._growths += 1
            self._grow(found)

    def _is_covered(self, lines: Array) -> bool:
        """Whether these are a few of the many columns of a known clustering."""
        return any(cover.sum() > _MANY and cover[lines].all() for cover in self._covers)

    def _is_taken(self, core: Array, start: Array) -> bool:
        """Whether growing into these columns would only lead to a known clustering again."""
        wide = [
            each
            for each in self.found
            if len(each.lines) > max(_MANY, len(start)) and each.depth < 0.95
        ]
        return any(np.isin(core, each.lines).sum() > max(3, 0.6 * len(core)) for each in wide)

    def _cover(self, found: Partition) -> None:
        if found.depth > 0.95:
            self._covers.append(relevance(self.frame, found.labels) > 0.8)

    def _given(self, found: Partition) -> Array | None:
        """A known factor that is mixed into these labels."""
        shares = {
            each: explained(found.labels, each.labels) for each in self.found if each.is_factor
        }
        mixed = [e for e in shares if 0.15 < shares[e] < _SAME > explained(e.labels, found.labels)]
        return max(mixed, key=shares.__getitem__).labels if mixed else None

    def _grow(self, found: Partition) -> None:
        """Move to the columns in which the clusters show, for as long as that loses nothing."""
        tried = {found.lines.tobytes()}
        for _ in range(4):
            if self._add_factors(found):
                return
            core = core_lines(self.frame, found.labels, self._given(found))
            if len(tried) == 1 and self._is_taken(core, found.lines):
                break
            for lines in core, np.union1d(core, found.lines):
                if len(lines) and lines.tobytes() not in tried:
                    tried.add(lines.tobytes())
                    wider = partition(self.frame, lines, hint=found.labels)
                    if wider and _keeps(wider, found):
                        found = wider
                        break
            else:
                break
        self.found.append(found)
        self._cover(found)

    def _add_factors(self, whole: Partition) -> bool:
        labelings = factors(self.frame, whole, [each.labels for each in self.found])
        if not labelings and (given := self._given(whole)) is not None:
            labelings = [each for each in [without(self.frame, whole, given)] if each is not None]
        parts = [self._factor(whole, labels) for labels in labelings]
        if not parts or parts[0] is None:
            return False
        self._products.append(whole)
        self._cover(whole)
        for part in filter(None, parts):
            if not self._has(part) and not self._add_factors(part):
                self.found.append(part)
        return True

    def _has(self, found: Partition) -> bool:
        clear = (each for each in self.found if each.depth > found.depth - 0.1)
        return any(nmi(found.labels, each.labels) > 0.9 for each in clear)

    def _factor(self, whole: Partition, labels: Array) -> Partition | None:
        lines = core_lines(self.frame, labels)
        for each in lines, np.union1d(lines, whole.lines):
            part = modelled(self.frame, each, labels, whole.depth, FIXED) if len(each) else None
            if part and nmi(part.labels, labels) > 0.93:
                return replace(part, is_factor=True)
        return None

    def join(self) -> bool:
        """Try one pair together, of which some clusters never meet: they may be one clustering."""
        for a, b in combinations(self.chosen(), 2):
            if (pair := frozenset((a, b))) in self._joined or are_free(a.labels, b.labels):
                continue
            if len(self._joined) >= _MAX_JOINS:
                break
            self._joined.add(pair)
            both = partition(
                self.frame, np.union1d(a.lines, b.lines), hint=joint(a.labels, b.labels)
            )
            if not both or both.depth <= max(0.8, min(a.depth, b.depth) - 0.05):
                continue
            if min(explained(each.labels, both.labels) for each in (a, b)) > _SAME:
                self._grow(both)
                return True
        return False

    def chosen(self) -> list[Partition]:
        """The strongest first, without products, and without those that say the same."""
        sound = (each for each in self.found if self._telling(each) and not self._thread(each))
        found = [each for each in sound if not self._is_product(each)]
        whole = [
            a for a in found if not any(self._refines(b, a) or _is_shadow(a, b) for b in found)
        ]
        kept: list[Partition] = []
        for each in sorted(whole, key=lambda each: (-round(each.strength, 2), -len(each.lines))):
            if not any(_repeats(each, other) for other in kept):
                kept.append(each)
        return kept[:MAX_ALTERNATIVES]

    def _is_product(self, whole: Partition) -> bool:
        others = [each for each in self.found if 0.15 < explained(whole.labels, each.labels) < 0.9]
        return any(self._made_of(whole, a, b) for a, b in combinations(others[:6], 2))


def _is_made_of(frame: Frame, whole: Partition, a: Partition, b: Partition) -> bool:
    if (a.is_factor or b.is_factor) and are_free(a.labels, b.labels):
        return explained(whole.labels, joint(a.labels, b.labels)) > 0.9
    simpler = max(a.information, b.information) < 0.9 * whole.information
    return simpler and is_product(frame, whole, a.labels, b.labels)


def _refines(fine: Partition, coarse: Partition) -> bool:
    finer = fine.count > coarse.count and fine.information > coarse.information + 0.05
    clear = fine.depth > coarse.depth - 0.25
    return finer and clear and explained(coarse.labels, fine.labels) > _SAME


def _is_shadow(vague: Partition, clear: Partition) -> bool:
    return vague.depth < clear.depth - 0.12 and set(vague.lines) <= set(clear.lines)


def _repeats(a: Partition, b: Partition) -> bool:
    shares = explained(a.labels, b.labels), explained(b.labels, a.labels)
    return max(shares) > 0.7 or nmi(a.labels, b.labels) > 0.42


def _is_telling(frame: Frame, found: Partition) -> bool:
    """Not just the values of a few ordinal columns, nor one column's zeros."""
    width = len(found.lines)
    strays = np.mean(found.labels == NO_CLUSTER) > (0.25 * width**2 - 0.05 if width <= 8 else 0.6)
    if found.depth < _LEAST_DEPTH or strays:
        return False
    ties = np.nan_to_num(frame.ties[found.lines])
    if ((ties > 0.04).sum(1) > 0.8 * (ties > 0).sum(1)).all():
        return len(found.lines) >= 5 or found.depth > 0.95
    if len(found.lines) == 1:
        heaped = cross_table(found.labels, (ties[0] > 0.03).astype(int))
        return int(np.sum(heaped[:, 0] > 0.5 * heaped.sum(1))) > 1
    return True


def _is_thread(frame: Frame, found: Partition) -> bool:
    lines = np.union1d(np.flatnonzero(relevance(frame, found.labels) > 0.2)[:30], found.lines)
    rows, values = usable(frame, lines, found.labels)
    return len(lines) > 1 and len(rows) >= 60 and is_one_thread(values, found.labels[rows])


def _sprout(frame: Frame, seed: Array) -> tuple[Array, Partition | None]:
    return seed, partition(frame, seed, len(frame.values))


def explore(frame: Frame, seeds: list[Array], pool: Pool) -> Work[list[Partition]]:
    """A round of seeds is tried at once; its size is fixed, so that threads change nothing."""
    candidates, done, size = Candidates(frame), 0, 2
    waiting = iter(seeds)
    while chosen := list(islice(filter(candidates.wants, waiting), size)):
        for seed, found in pool.map(_sprout, frame, chosen):
            if found and candidates.wants(seed):
                candidates.consider(found)
            done += 1
            yield Progress("trying subspaces", done, len(seeds))
        size = min(2 * size, _LARGEST_ROUND)
    yield Progress("joining clusterings")
    while candidates.join():
        yield Progress("joining clusterings")
    return candidates.chosen()


def shown_lines(frame: Frame, found: Partition, others: list[Partition]) -> Array:
    """Every column that the clusters show in, unless another clustering accounts for that.

    The most telling come first.
    """
    shows = relevance(frame, found.labels)
    lines = np.flatnonzero(shows >= max(_SHOWN, _CORE * shows.max()))
    for other in others:
        theirs = relevance(frame, other.labels)
        if len(contested := np.flatnonzero((theirs > shows + 0.1) & (shows > 0.1))):
            own = relevance_within(frame, found.labels, other.labels, contested)
            lines = np.union1d(np.setdiff1d(lines, contested), contested[own > 0.5])
    lines = np.union1d(lines, found.lines)
    return lines[np.argsort(-variance_explained(frame, found.labels, lines), kind="stable")]
