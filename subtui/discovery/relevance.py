"""In which columns a clustering shows."""

import numpy as np

from subtui.discovery.frame import BINS, Frame
from subtui.model.arrays import Array

_MINOR = 0.025  # a smaller cluster does not choose columns, unless it is all there is


def relevance(frame: Frame, labels: Array, lines: Array | slice = slice(None)) -> Array:
    """For each column, the most that two clusters' distributions differ in it, from 0 to 1.

    That is their total variation distance less what chance gives, or 0 if it is not significant.
    """
    counts = frame.histograms(labels, lines)
    sizes = np.bincount(labels[labels >= 0], minlength=counts.shape[1])
    major = np.argsort(-sizes, kind="stable")[
        : max(2, np.count_nonzero(sizes >= _MINOR * sizes.sum()))
    ]
    counts, best = counts[:, major], np.zeros(len(counts))
    totals = counts.sum(2) + 1e-9
    shares = counts / totals[:, :, None]
    doubt = 2.2 * BINS + 3 * np.log(len(frame.values) * len(major) ** 2)
    for a in range(1, len(major)):
        gaps = shares[:, :a] - shares[:, a : a + 1]
        pooled = (counts[:, :a] + counts[:, a : a + 1]) / (totals[:, :a] + totals[:, a : a + 1])[
            :, :, None
        ]
        size = 1 / (1 / totals[:, :a] + 1 / totals[:, a : a + 1])
        distance, chance = np.abs(gaps).sum(2) / 2, np.minimum(0.4 * np.sqrt(BINS / size), 0.9)
        deviance = size * (gaps**2 / (pooled + 1e-9)).sum(2)
        beyond = np.sqrt(np.maximum(distance**2 - chance**2, 0) / (1 - chance**2))
        best = np.maximum(
            best, np.where(deviance > np.minimum(doubt, 3.2 * size), beyond, 0).max(1)
        )
    return best


def relevance_within(
    frame: Frame, labels: Array, given: Array, lines: Array | slice = slice(None)
) -> Array:
    """`relevance` among rows that are alike in `given`: the mean over its clusters."""
    sizes = np.bincount(given[given >= 0])
    largest = np.argsort(-sizes, kind="stable")[:6]
    each = [relevance(frame, np.where(given == c, labels, -1), lines) for c in largest]
    return np.average(each, 0, sizes[largest])


def centres_of(frame: Frame, labels: Array, lines: Array) -> Array:
    """Each cluster's mean in each of the lines."""
    values, members = frame.values[lines], (labels == np.arange(labels.max() + 1)[:, None]) * 1.0
    return members @ np.nan_to_num(values).T / np.maximum(members @ ~np.isnan(values).T, 1)


def variance_explained(frame: Frame, labels: Array, lines: Array) -> Array:
    filled = 1 - np.isnan(frame.values[lines]).mean(1)
    return np.bincount(labels[labels >= 0]) @ centres_of(frame, labels, lines) ** 2 * filled
