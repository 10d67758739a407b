"""Cluster structure, measured against chance."""

from dataclasses import dataclass, replace

import numpy as np

from subtui import kernels
from subtui.geometry.valleys import find_valleys
from subtui.model.arrays import Array
from subtui.model.spec import parameter
from subtui.model.text import count
from subtui.subspaces.copula import Ranks, correlations, distinct_rows, gaussian_twin, originals
from subtui.subspaces.scores.base import ChanceRule, Columns, Rule, Sample, Score, Scorer

MAX_COLUMNS = 2000
_BLUR = 0.05  # of the ranks: a thread thinner than this counts as no thinner
_WAVES = 3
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


class _StructureScorer(Scorer):
    def __init__(self, score: Structure, sample: Sample) -> None:
        super().__init__(sample)
        table, rng = sample.prepared.table, np.random.default_rng(sample.prepared.seed)
        values = np.array([table.columns[j].store[sample.rows] for j in sample.features])
        ranks = Ranks.of(values)
        distinct = distinct_rows(ranks)
        if 4 <= len(distinct) < len(sample.rows):
            sample = replace(
                sample, rows=sample.rows[distinct], size=min(sample.size, len(distinct))
            )
            values = values[:, distinct]
            ranks = Ranks.of(values)
        self._k, self.rows = sample.neighbours(score.k), sample.size
        self._least = sample.least_rows(self._k)
        self.chance = _LEAST_EFFECT + _NOISE / np.sqrt(sample.size)

        alone = self._score_alone(sample, ranks)
        lines = self._lines_to_search(sample, values, ranks, alone)
        self.columns = tuple(sample.features[line] for line in lines)
        self._alone, ranks = alone[lines], ranks[lines]
        self._real, self._twin = (
            Columns(
                each.spread(rng) + _BLUR * rng.random(each.low.shape, np.float32),
                self.columns,
                sample.size,
            )
            for each in (ranks, gaussian_twin(ranks, rng))
        )
        self._tied = np.clip(4 * (np.abs(correlations(ranks.middle)) - 4 / self.rows**0.5), 0, 1)
        np.fill_diagonal(self._tied, 0)
        self._bins = [
            np.fmin(each.values * (kernels.spread.BINS / (1.001 + _BLUR)), 255).astype(np.uint8)
            for each in (self._real, self._twin)
        ]

    def _score_alone(self, sample: Sample, ranks: Ranks) -> Array:
        """Ranks hide a column's own shape, so single columns are scored by their deepest dip."""
        values = sample.prepared.matrix(sample.features, sample.rows)
        at_an_end = (ranks.low == 0) | (ranks.low + ranks.width > 0.9999)
        crowded = at_an_end & (ranks.width > 0.02)  # a heap of zeros is no cluster
        dips = find_valleys(np.where(crowded, np.nan, values))
        sure = np.clip(dips.z - _SIGNIFICANT_DIP, 0, 1)
        scores = sure * dips.depth * np.sqrt(dips.share / 8)
        return np.where((~np.isnan(values)).sum(1) >= self._least, scores, np.nan)

    def _lines_to_search(self, sample: Sample, values: Array, ranks: Ranks, alone: Array) -> Array:
        lines = np.sort(np.argsort(-alone, kind="stable")[:MAX_COLUMNS])
        if left := len(alone) - len(lines):
            self.notes.append(f"did not combine the {left:,} columns with the least structure")
        original = lines[originals(values[lines], ranks[lines])]
        features, name = np.array(sample.features), sample.prepared.table.title
        stand_ins = zip(features[lines].tolist(), features[original].tolist(), strict=True)
        self.stand_ins = {a: b for a, b in stand_ins if a != b}
        if pairs := [f"{name([a])} as {name([b])}" for a, b in self.stand_ins.items()]:
            listed = ", ".join(pairs[:3]) + (", …" if len(pairs) > 3 else "")
            self.notes.append(f"searched {count(len(pairs), 'repeated column')} once: {listed}")
        return lines[original == lines]

    def __call__(self, subspaces: Array) -> Array:
        lines = self._real.line[subspaces]
        if subspaces.shape[1] == 1:
            return self._alone[lines[:, 0]]
        rows, *logs = np.empty((3, len(subspaces)))
        for columns, bins, log in zip((self._real, self._twin), self._bins, logs, strict=True):
            distances = columns.kth_distances(subspaces, self._k)
            kernels.spread.mean_log(distances, lines, bins, rows, log)
        if not (enough := rows >= self._least).all():
            rows[~enough] = logs[0][~enough] = np.nan
        doubt = _NOISE * (rows**-0.5 - self.rows**-0.5)
        # Ranks close the gaps within a column, so they are credited where another column agrees.
        tied = self._tied[lines[:, :, None], lines[:, None, :]].max(2)
        gaps = (tied * np.nan_to_num(self._alone[lines])).mean(1)
        return -np.expm1(logs[0] - logs[1] + doubt - gaps)

    def rule(self) -> Rule:
        return ChanceRule(self.chance or 0, _diluted)

    def promising_pairs(self, most: int) -> tuple[Array, Array]:
        """Pairs whose low-frequency cosine moments differ most from the twin's."""
        size = len(self.columns)
        promise = np.zeros((size, size), np.float32)
        waves = [
            [
                np.nan_to_num(np.cos(np.pi * a * each.values[:, : 2 * self.rows]))
                for a in range(1, 1 + _WAVES)
            ]
            for each in (self._real, self._twin)
        ]
        for a, b in zip(*np.triu_indices(_WAVES), strict=True):
            real, twin = (wave[a] @ wave[b].T for wave in waves)
            promise += np.square(real - twin) / (1 + (a == b))
        first, second = np.triu_indices(size, 1)
        both = (promise + promise.T)[first, second]
        best = np.argpartition(-both, most)[:most] if most < len(both) else slice(None)
        return np.array(self.columns)[np.column_stack([first[best], second[best]])], both[best]
