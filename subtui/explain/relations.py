"""The small sets of columns in which one follows from the others by a straight line."""

import numpy as np

from subtui.model.arrays import Array

_MOST_PREDICTORS = 3  # of a column; a reason with more columns explains little
_EXPLAINED = 0.2  # the share of what is left of a column that a further predictor has to explain
_PARTNERS = 3  # with which a column is paired
_CLIP = 4.0  # standard deviations, so that a few wild rows make no relation


def linear_relations(values: Array) -> dict[tuple[int, ...], float]:
    """Of rows × columns: sets of their places, each with the share of one that the rest leave."""
    correlations, rows = _correlations(values), len(values)
    least = max(_EXPLAINED, 4 * np.log(values.shape[1] + 1) / rows)  # or chance would give some
    found: dict[tuple[int, ...], float] = {}
    for column, own in enumerate(correlations):
        for partner in np.argsort(-np.abs(own))[: _PARTNERS + 1].tolist():
            if partner != column and own[partner] ** 2 > least:
                found[min(column, partner), max(column, partner)] = 1 - own[partner] ** 2
        found |= _by_forward_selection(correlations, column, least)
    return found


def _correlations(values: Array) -> Array:
    """Each pair's, over the rows that have both."""
    filled = (~np.isnan(values)).astype(np.float32)
    counts = np.maximum(filled.sum(axis=0), 1)
    centred = np.nan_to_num(values - np.nansum(values, axis=0) / counts)
    limit = _CLIP * np.sqrt(np.square(centred).sum(axis=0) / counts)
    centred = centred.clip(-limit, limit)
    if filled.all():
        squares = np.square(centred).sum(axis=0)[:, None]
    else:
        squares = np.square(centred).T @ filled
    return centred.T @ centred / np.sqrt(squares * squares.T + 1e-30)


def _by_forward_selection(
    correlations: Array, column: int, least: float
) -> dict[tuple[int, ...], float]:
    """The column with its best two, and three, predictors, if the last of them adds enough."""
    found, chosen, factors = {}, [column], list[Array]()
    shared, left = correlations[column].astype(float), np.ones(len(correlations))
    for _ in range(_MOST_PREDICTORS):
        gains = np.where(left > 0.01, shared**2 / np.maximum(left, 0.01), 0)
        gains[chosen] = 0
        best = int(gains.argmax())
        if gains[best] <= 0 or left[column] <= 0:
            break
        is_worthwhile = gains[best] > least * left[column]
        factor = correlations[best] - sum(each * each[best] for each in factors)
        factors.append(factor / np.sqrt(left[best]))
        shared, left = shared - factors[-1] * factors[-1][column], left - factors[-1] ** 2
        chosen.append(best)
        if is_worthwhile:
            found[tuple(sorted(chosen))] = max(float(left[column]), 0.0)
    return found
