"""Views: blocks of columns that depend on each other, and not on the rest."""

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.axes import noise_edge
from subtui.discovery.chance import z_beyond_chance
from subtui.discovery.dips import rough_dips
from subtui.discovery.frame import Frame
from subtui.discovery.scaling import standardised
from subtui.geometry.prepare import Prepared
from subtui.geometry.principal import principal
from subtui.model.arrays import Array
from subtui.model.column import Column
from subtui.model.components import components
from subtui.model.progress import finish
from subtui.model.table import Table
from subtui.parallel import Pool
from subtui.subspaces.copula import Ranks
from subtui.subspaces.scores.base import Sample
from subtui.subspaces.scores.structure import Structure
from subtui.subspaces.search import Search

_WAVES = 3  # cosines of a column's ranks: a trend, an arch and an S
_WAYS = 3  # of linking, which share the false alarms: by trend, by shape and by axes
_SEARCH_ROWS, _SEARCH_BUDGET, _SEARCHED_COLUMNS = 1000, 150, 400  # about 50 ms


def find_blocks(frame: Frame, codes: Array, search_on: Pool | None = None) -> list[Array]:
    """The blocks of two or more columns among these codes, the largest first.

    Given a pool to `search_on`, the columns that are left alone go through the subspace search.
    """
    if len(codes) < 2 or frame.size < 2 * parameters.LEAST_ROWS:
        return []
    if len(codes) > parameters.MOST_PAIRED:
        return _blocks_of_very_many(frame, codes, search_on)
    values, columns = frame.values[:, codes], frame.columns[codes]
    centred = standardised(values)
    linked = (columns[:, None] == columns) | _correlated(centred, centred)
    _link_by_shape(values, linked)
    _link_by_axes(centred, columns, linked)
    alone = _alone(components(linked), columns)
    alone = alone[frame.numeric[codes[alone]]]
    for subspace in (
        _searched(values[:, alone], frame.prepared.seed, search_on) if search_on else ()
    ):
        linked[alone[subspace[0]], alone[subspace]] = True
    blocks = [codes[block] for block in components(linked) if np.ptp(columns[block])]
    return sorted(blocks, key=lambda block: -len(block))[: parameters.MOST_VIEWS]


def _blocks_of_very_many(frame: Frame, codes: Array, pool: Pool | None) -> list[Array]:
    """Those with the deepest dips are compared in pairs. But if the rest vary together, all
    are one block.
    """
    values = frame.values[:, codes]
    paired = np.argsort(-rough_dips(values), kind="stable")[: parameters.MOST_PAIRED]
    blocks = find_blocks(frame, np.sort(codes[paired]), pool)
    if not _has_an_axis(standardised(np.delete(values, paired, axis=1))):
        return blocks
    return [codes]


def _has_an_axis(centred: Array) -> bool:
    """Whether many columns vary together more than independent ones would."""
    if centred.shape[1] <= parameters.MANY:
        return False
    return bool(principal(centred, 1)[0][0] > (1 + parameters.NEGLIGIBLE) * noise_edge(centred))


def _correlated(first: Array, second: Array) -> Array:
    """Which columns of `first` correlate with which of `second`, beyond chance in so many pairs."""
    rows, pairs = len(first), first.shape[1] * second.shape[1]
    chances = 2 * _WAYS * max(pairs, parameters.WIDE)  # either sign; and few pairs earn no leniency
    z = z_beyond_chance(chances)
    return np.abs(first.T @ second) > rows * np.tanh(z / np.sqrt(rows - 3))


def _alone(blocks: list[Array], columns: Array) -> Array:
    """The codes of the blocks that are one column."""
    single = (block for block in blocks if columns[block[0]] == columns[block[-1]])
    return np.concatenate([np.zeros(0, np.intp), *single])


def _link_by_shape(values: Array, linked: Array) -> None:
    """Link columns whose dependence is not a trend, as that of clusters on a triangle."""
    width, blocks = values.shape[1], components(linked)
    if len(blocks) == 1 or width * _WAVES > parameters.MOST_PAIRED / 2:
        return
    ranks = Ranks.of(values.T).middle.T
    waves = standardised(np.hstack([np.cos(np.pi * wave * ranks) for wave in range(1, _WAVES + 1)]))
    linked |= _correlated(waves, waves).reshape(_WAVES, width, _WAVES, width).any(axis=(0, 2))


def _link_by_axes(centred: Array, columns: Array, linked: Array) -> None:
    """Link what is too faint in any two columns, but shows in the leading axis of many."""
    blocks = components(linked)
    if len(blocks) == 1:
        return
    parts = [block for block in blocks if columns[block[0]] != columns[block[-1]]]
    alone = np.array([block[0] for block in blocks if len(block) == 1], np.intp)
    if _has_an_axis(centred[:, alone]):
        # Pairs miss much here, so a small block's isolation means nothing either.
        faint = np.concatenate([block for block in blocks if len(block) <= parameters.FEW])
        linked[faint[0], faint] = True
        parts = [faint, *(block for block in parts if len(block) > parameters.FEW)]
    if parts:
        axes = np.hstack([centred[:, part] @ principal(centred[:, part], 2)[1] for part in parts])
        axes, firsts = standardised(axes), [part[0] for part in parts]
        linked[firsts] |= _correlated(axes, centred).reshape(len(parts), 2, -1).any(axis=1)
        between = _correlated(axes, axes).reshape(len(parts), 2, len(parts), 2).any(axis=(1, 3))
        linked[np.ix_(firsts, firsts)] |= between


def _searched(values: Array, seed: int, pool: Pool) -> list[Array]:
    """Pairs and triples that the subspace search finds, such as spirals or a parity."""
    rows, width = values.shape
    if not 2 <= width <= _SEARCHED_COLUMNS or rows < parameters.SHAPE_ROWS:
        return []
    columns = (Column(str(j), column.astype(float)) for j, column in enumerate(values.T))
    sample = Sample.leading(Prepared(Table("", tuple(columns)), "minmax", seed), _SEARCH_ROWS, pool)
    search = Search(Structure().bind(sample), sample)
    found = finish(search.run(width + _SEARCH_BUDGET, widest=3))
    scored = zip(found.subspaces, found.scores, strict=True)
    return [np.array(subspace) for subspace, score in scored if score > (found.chance or 0)]
