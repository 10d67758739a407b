"""Whether a partition comes back when it is sought again in other samples of the rows."""

import numpy as np

from subtui.discovery.frame import Frame
from subtui.discovery.partition import Partition, partition
from subtui.geometry.prepare import jitter
from subtui.model.agreement import adjusted_rand, cross_table

_RESAMPLES = 4
_SHARE, _MOST_ROWS = 0.8, 1200


def stability(frame: Frame, found: Partition) -> float:
    """The mean adjusted Rand index with the clusters of the same columns in each resample.

    A factor is one of several groupings in its columns, so each resampled cluster first takes the
    factor's label that most of its rows have.
    """
    share, scores = min(_SHARE, _MOST_ROWS / frame.size), []
    for draw in range(_RESAMPLES):
        among = jitter(np.arange(frame.size), 1000 + draw) < share
        if again := partition(frame, found.lines, among=among):
            labels = np.maximum(again.labels, -1)
            if found.is_factor:
                labels = np.append(cross_table(labels, found.labels).argmax(1), -1)[labels]
            scores.append(max(0.0, adjusted_rand(found.labels, labels)))
    return sum(scores) / _RESAMPLES
