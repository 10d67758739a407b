"""The connected parts of a small, dense graph."""

import numpy as np

from subtui.model.arrays import Array


def components(linked: Array) -> list[Array]:
    """The nodes of each part, ascending. `linked` is nodes × nodes; a link counts both ways."""
    linked = linked | linked.T
    parts, waiting = [], np.ones(len(linked), bool)
    while waiting.any():
        newest = part = np.array([waiting.argmax()])
        while len(newest):
            waiting[newest] = False
            newest = np.flatnonzero(linked[newest].any(axis=0) & waiting)
            part = np.append(part, newest)
        parts.append(np.sort(part))
    return parts
