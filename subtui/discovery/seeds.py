"""Where to start looking: sets of the frame's lines, the most promising first."""

from collections import Counter
from itertools import zip_longest

import numpy as np

from subtui.discovery.frame import MAX_COMBINED, Frame
from subtui.discovery.pooled import MOST_ROWS
from subtui.geometry.prepare import Prepared
from subtui.geometry.valleys import find_valleys
from subtui.model.arrays import Array
from subtui.model.progress import Work
from subtui.model.table import Column, Table
from subtui.parallel import Pool
from subtui.subspaces.copula import correlations
from subtui.subspaces.scores.base import Sample
from subtui.subspaces.scores.structure import Structure
from subtui.subspaces.search import Search

_SINGLES, _SMALL, _BLOCKS = 600, 60, 12
_BLOCK_WIDTH = 60
_SEARCH_ROWS, _SEARCH_BUDGET = 1000, 700


def find_seeds(frame: Frame, pool: Pool) -> Work[list[Array]]:
    """Columns with a dip, small subspaces that beat chance, and blocks of correlated columns."""
    heaps = (frame.ties > 0.03) & np.array([coding.band > 0 for coding in frame.codings])[:, None]
    dips = find_valleys(np.where(heaps, np.nan, frame.values))
    merit = np.nan_to_num(dips.z * dips.depth)
    best = np.argsort(-merit, kind="stable")
    best = best[frame.original[best]]
    singles = [np.array([j]) for j in best[:_SINGLES] if dips.z[j] > 4.5 and dips.depth[j] > 0.4]
    filled = (~np.isnan(frame.values)).sum(1)
    lines = np.sort(best[filled[best] >= 16][:MAX_COMBINED])
    small = (yield from _small_subspaces(frame, lines, pool)) if len(lines) > 1 else []
    blocks = _blocks(frame.values[lines], frame.size) if len(lines) > 1 else []
    turns = zip_longest(singles, small, [lines[block] for block in blocks])
    return [seed for turn in turns for seed in turn if seed is not None]


def _small_subspaces(frame: Frame, lines: Array, pool: Pool) -> Work[list[Array]]:
    table = Table("", tuple(Column(str(j), frame.values[j]) for j in lines))
    sample = Sample.draw(Prepared(table, "minmax"), _SEARCH_ROWS)
    search = Search(Structure().bind(sample), sample, pool)
    found = yield from search.run(len(lines) + _SEARCH_BUDGET + len(lines) // 2, widest=3)
    uses: Counter[int] = Counter()
    seeds = []
    for subspace, score in zip(found.subspaces, found.scores, strict=True):
        fresh = min(uses[j] for j in subspace) < 2 and max(uses[j] for j in subspace) < 6
        if len(subspace) > 1 and score > 0.6 * (found.chance or 0) and fresh:
            uses.update(subspace)
            seeds.append(lines[list(subspace)])
    return seeds[:_SMALL]


def _blocks(values: Array, rows: int) -> list[Array]:
    """A clustering that is faint in each of many columns shows only as their correlation."""
    strength = np.abs(correlations(values))
    strength[strength < max(0.08, np.sqrt((6 + 3 * np.log(len(values))) / rows))] = 0
    blocks: list[Array] = []
    weight = np.square(strength).sum(1)
    while len(blocks) < _BLOCKS and weight.max() > 1:
        hub = int(weight.argmax())
        order = np.argsort(-strength[hub], kind="stable")
        near = order[strength[hub, order] > 0.4 * strength[hub, order[1]]]
        blocks.append(np.sort(near[:_BLOCK_WIDTH]))
        weight[near] = 0
    return blocks + [np.arange(len(values))] * (len(values) <= (30 if rows <= MOST_ROWS else 12))
