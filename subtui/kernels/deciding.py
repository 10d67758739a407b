"""A decision tree whose questions are all "is the row in this cluster?", split by entropy.

A node costs only the memberships that its rows have. A general tree sorts every column at every
node, and takes many times as long on a thousand small clusters.
"""

import numpy as np

from subtui.kernels.bitsets import Runs
from subtui.kernels.jit import helper, kernel
from subtui.model.arrays import Array

_LEAST_LEAF = 2  # rows, as in Weka's J48
_TIE = 1e-9  # entropies that differ by less differ by rounding, and the first cluster is taken


@helper
def _best_question(
    holders: Runs, classes: Array, rows: Array, clusters: int, n_log_n: Array
) -> tuple[int, int]:
    """The cluster that leaves the least entropy, or -1 at a leaf; and the commonest class.

    The rows are sorted by class.
    """
    members, starts = holders
    sizes, of_class = np.zeros(clusters, np.intp), np.zeros(clusters, np.intp)
    entropies, touched = np.zeros(clusters), np.empty(clusters + 1, np.intp)
    first = commonest = most = 0
    while first < len(rows):
        own, end, count = classes[rows[first]], first, 0
        while end < len(rows) and classes[rows[end]] == own:
            for at in range(starts[rows[end]], starts[rows[end] + 1]):
                touched[count] = cluster = members[at]
                count += of_class[cluster] == 0
                of_class[cluster] += 1
            end += 1
        size, first = end - first, end
        for cluster in touched[:count]:
            inside, of_class[cluster] = of_class[cluster], 0
            entropies[cluster] += n_log_n[size] - n_log_n[inside] - n_log_n[size - inside]
            sizes[cluster] += inside
        if size > most:
            commonest, most = own, size
    best, least = -1, np.inf
    for cluster in range(clusters if most < len(rows) else 0):
        inside, outside = sizes[cluster], len(rows) - sizes[cluster]
        entropy = entropies[cluster] + n_log_n[inside] + n_log_n[outside]
        if min(inside, outside) >= _LEAST_LEAF and entropy < least - _TIE:
            best, least = cluster, entropy
    return best, commonest


@helper
def _parted(rows: Array, is_inside: Array) -> tuple[Array, Array]:
    parts, counts = np.empty((2, len(rows)), np.intp), np.zeros(2, np.intp)
    for row in rows:
        side = np.intp(is_inside[row])
        parts[side, counts[side]] = row
        counts[side] += 1
    return parts[0, : counts[0]], parts[1, : counts[1]]


@kernel
def told_right(inside: Array, holders: Runs, classes: Array, known: Array, asked: Array) -> int:
    """How many `asked` rows a tree of the `known` rows gives their class.

    `inside` is bool, clusters × rows, and `holders` lists the same as each row's clusters.
    `classes` is intp, rows. `known` and `asked` are intp, the former sorted by class.
    """
    n_log_n = np.zeros(len(known) + 1)
    for n in range(1, len(n_log_n)):
        n_log_n[n] = n * np.log(n)
    nodes, right = [(known, asked)], 0
    while nodes:
        known, asked = nodes.pop()
        cluster, commonest = _best_question(holders, classes, known, len(inside), n_log_n)
        if cluster < 0:
            for row in asked:
                right += classes[row] == commonest
            continue
        knowns, askeds = _parted(known, inside[cluster]), _parted(asked, inside[cluster])
        for side in range(2):
            if len(askeds[side]):
                nodes.append((knowns[side], askeds[side]))
    return right
