"""Cluster structure, measured against chance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from subtui import kernels
from subtui.geometry.transforms import Transform
from subtui.geometry.valleys import find_valleys
from subtui.model.arrays import Array
from subtui.model.spec import parameter
from subtui.model.text import count
from subtui.subspaces.blocks import by_blocks
from subtui.subspaces.copula import Ranks, correlations, distinct_rows, gaussian_twin, originals
from subtui.subspaces.scores.base import ChanceRule, Columns, Rule, Sample, Score, Scorer

MAX_COLUMNS = 2000
_BLUR = 0.05  # of the ranks: a thread thinner than this counts as no thinner
_WAVES = 3
_PROMISING_ROWS = 10_000  # enough to put the pairs in order
_SIGNIFICANT_DIP = 5.0
_LEAST_EFFECT = 0.02
_NOISE = 1.3  # the most that chance gives among thousands of pairs, times √rows


@dataclass(frozen=True)
class Structure(Score):
    """How much nearer neighbours are than in a twin table that has no clusters."""

    name = "structure"
    k: int = parameter(10, "which neighbour's distance is taken", low=1, high=200)

    def bind(self, sample: Sample) -> Scorer:
        return _StructureScorer(self, sample)


def _diluted(parents: Array, width: int) -> Array:
    """Noise spreads the same gain over one more column. Single columns set no bar."""
    return 1 - (1 - parents) ** (((width - 1) / width) ** 0.7) if width > 2 else np.zeros(1)


def _ranks_and_dips(
    values: Array, transforms: list[Transform], spreads: list[Array]
) -> list[Array]:
    """The two parts of their `Ranks`, and each column's score by itself.

    Ranks hide a column's own shape, so single columns are scored by their deepest dip.
    """
    ranks, columns = Ranks.of(values), zip(transforms, values, spreads, strict=True)
    prepared = np.array([how.apply(cells, spread) for how, cells, spread in columns], np.float32)
    at_an_end = (ranks.low == 0) | (ranks.low + ranks.width > 0.9999)
    crowded = at_an_end & (ranks.width > 0.02)  # a heap of zeros is no cluster
    dips = find_valleys(np.where(crowded, np.nan, prepared))
    sure = np.clip(dips.z - _SIGNIFICANT_DIP, 0, 1)
    return [ranks.low, ranks.width, sure * dips.depth * np.sqrt(dips.share / 8)]


def _surveyed(sample: Sample) -> tuple[Array, Ranks, Array]:
    """The sample's cells as columns × rows, their ranks, and each column's score by itself."""
    prepared, features = sample.prepared, sample.features
    values = np.array([prepared.table.columns[j].store[sample.rows] for j in features])
    transforms = [prepared.transform(j) for j in features]
    spreads = [prepared.spread(j, sample.rows) for j in features]
    low, width, alone = by_blocks(sample.pool, _ranks_and_dips, values, transforms, spreads)
    return values, Ranks(low, width), alone


def _blurred(ranks: Ranks, rng: Generator) -> Array:
    values = ranks.spread(rng)
    values += _BLUR * rng.random(values.shape, np.float32)
    return values


class _StructureScorer(Scorer):
    knows_single_columns = True
    parts = 2  # the table, and its twin

    def __init__(self, score: Structure, sample: Sample) -> None:
        super().__init__(sample)
        rng, pool = np.random.default_rng(sample.prepared.seed), sample.pool
        values, ranks, alone = _surveyed(sample)
        distinct = distinct_rows(ranks)
        if 4 <= len(distinct) < len(sample.rows):
            size = min(sample.size, len(distinct))
            sample = replace(sample, rows=sample.rows[distinct], size=size)
            values, ranks, alone = _surveyed(sample)
        self._k, self.rows = sample.neighbours(score.k), sample.size
        self._least = sample.least_rows(self._k)
        self.chance = _LEAST_EFFECT + _NOISE / np.sqrt(sample.size)

        alone[np.count_nonzero(~np.isnan(values), axis=1) < self._least] = np.nan
        lines = np.sort(np.argsort(-alone, kind="stable")[:MAX_COLUMNS])
        if left := len(alone) - len(lines):
            self.notes.append(f"did not combine the {left:,} columns with the least structure")
            values, ranks = values[lines], ranks[lines]
        correlated = correlations(ranks.middle)
        original = originals(values, ranks, correlated)
        self._note_stand_ins(sample, lines, lines[original])
        if len(kept := np.unique(original)) < len(lines):
            lines, ranks = lines[kept], ranks[kept]
            correlated = correlations(ranks.middle)
        self.columns, self._alone = tuple(sample.features[line] for line in lines), alone[lines]

        self._tables = [
            Columns(_blurred(table, rng), self.columns, sample.size, pool)
            for table in (ranks, gaussian_twin(ranks, correlated, rng, pool))
        ]
        self._line = self._tables[0].line
        self._tied = np.clip(4 * (np.abs(correlated) - 4 / self.rows**0.5), 0, 1)
        np.fill_diagonal(self._tied, 0)
        self._bins = [
            np.fmin(table.values * (kernels.spread.BINS / (1.001 + _BLUR)), 255).astype(np.uint8)
            for table in self._tables
        ]

    def _note_stand_ins(self, sample: Sample, lines: Array, original: Array) -> None:
        features, name = np.array(sample.features), sample.prepared.table.title
        stand_ins = zip(features[lines].tolist(), features[original].tolist(), strict=True)
        self.stand_ins = {a: b for a, b in stand_ins if a != b}
        if pairs := [f"{name([a])} as {name([b])}" for a, b in self.stand_ins.items()]:
            listed = ", ".join(pairs[:3]) + (", …" if len(pairs) > 3 else "")
            self.notes.append(f"searched {count(len(pairs), 'repeated column')} once: {listed}")

    def __call__(self, subspaces: Array) -> Array:
        measurements = [self.measure(subspaces, part) for part in range(self.parts)]
        return self.combined(subspaces, measurements)

    def measure(self, subspaces: Array, part: int) -> Array:
        """2 × subspaces: the rows that were used, and their mean log distance."""
        measured = np.zeros((2, len(subspaces)))
        if subspaces.shape[1] > 1:
            distances = self._tables[part].kth_distances(subspaces, self._k)
            kernels.spread.mean_log(distances, self._line[subspaces], self._bins[part], *measured)
        return measured

    def load_kernels(self) -> None:
        self.measure(np.zeros((0, 2), np.intp), 0)

    def combined(self, subspaces: Array, measurements: Sequence[Array]) -> Array:
        lines = self._line[subspaces]
        if subspaces.shape[1] == 1:
            return self._alone[lines[:, 0]]
        (_, real), (rows, twin) = measurements
        if not (enough := rows >= self._least).all():
            rows[~enough] = real[~enough] = np.nan
        doubt = _NOISE * (rows**-0.5 - self.rows**-0.5)
        # Ranks close the gaps within a column, so they are credited where another column agrees.
        tied = self._tied[lines[:, :, None], lines[:, None, :]].max(2)
        gaps = (tied * np.nan_to_num(self._alone[lines])).mean(1)
        return -np.expm1(real - twin + doubt - gaps)

    def rule(self) -> Rule:
        return ChanceRule(self.chance or 0, _diluted)

    def promising_pairs(self, most: int) -> tuple[Array, Array]:
        """Pairs whose low-frequency cosine moments differ most from the twin's."""
        size, rows = len(self.columns), min(2 * self.rows, _PROMISING_ROWS)
        promise = np.zeros((size, size), np.float32)
        waves = [
            [
                np.nan_to_num(np.cos(np.pi * a * table.values[:, :rows]))
                for a in range(1, 1 + _WAVES)
            ]
            for table in self._tables
        ]
        for a, b in zip(*np.triu_indices(_WAVES), strict=True):
            real, twin = (wave[a] @ wave[b].T for wave in waves)
            promise += np.square(real - twin) / (1 + (a == b))
        first, second = np.triu_indices(size, 1)
        both = (promise + promise.T)[first, second]
        best = np.argpartition(-both, most)[:most] if most < len(both) else slice(None)
        return np.array(self.columns)[np.column_stack([first[best], second[best]])], both[best]
