"""The lists of neighbours behind discovery's graphs and the embedding, beside their peers."""

import warnings
from functools import partial
from itertools import product

import faiss
import numpy as np
from pynndescent import NNDescent

from benchmarks.measuring import best_of, heading, row, spell, times
from subtui.kernels.nearby import nearest

K = 30  # as in discovery
RECALL = 0.95  # that an approximate peer must reach
SHAPES = (2000, 16), (2000, 50), (5000, 30), (20_000, 16)  # the last is more than subtui needs


def clustered(rows, width, clusters):
    rng = np.random.default_rng(0)
    centres = rng.normal(0, 2, (clusters, width))
    return (centres[rng.integers(clusters, size=rows)] + rng.normal(size=(rows, width))).astype(
        "f4"
    )


def flat(points, _):
    index = faiss.IndexFlatL2(points.shape[1])
    index.add(points)
    return index.search(points, K + 1)[1]


def inverted(points, probes):
    width, cells = points.shape[1], int(np.sqrt(len(points)) / 2)
    index = faiss.IndexIVFFlat(faiss.IndexFlatL2(width), width, cells)
    index.train(points)
    index.add(points)
    index.nprobe = probes
    return index.search(points, K + 1)[1]


def small_world(points, reach):
    index = faiss.IndexHNSWFlat(points.shape[1], 16)
    index.add(points)
    index.hnsw.efSearch = reach
    return index.search(points, K + 1)[1]


def descent(points, rounds):
    with warnings.catch_warnings(action="ignore"):
        index = NNDescent(points, n_neighbors=K + 1, n_iters=rounds, n_jobs=1, random_state=0)
        return index.neighbor_graph[0]


PEERS = {
    "faiss, flat": (flat, [None]),
    "faiss, IVF": (inverted, [1, 2, 3, 4, 6, 8, 12, 16, 24, 32]),
    "faiss, HNSW": (small_world, [16, 32, 64]),
    "pynndescent": (descent, [1, 2, 4, None]),
}


def recall(found, exact):
    return (found[:, :, None] == exact[:, None]).any(axis=1).mean()


def tuned_seconds(peer, settings, points, exact):
    """With the first of its settings that finds enough of the neighbours."""
    for setting in settings:
        if recall(peer(points, setting), exact) >= RECALL:
            return best_of(partial(peer, points, setting), enough=1)
    return np.inf


def main():
    faiss.omp_set_num_threads(1)
    heading(f"Lists of {K} neighbours, one core", "rows × columns", "clusters", "subtui", *PEERS)
    for shape, clusters in product(SHAPES, (1, 12)):
        exact = nearest(points := clustered(*shape, clusters), K)
        own = best_of(partial(nearest, points, K), 5)
        theirs = (tuned_seconds(*each, points, exact) for each in PEERS.values())
        ratios = (times(each / own) if each < np.inf else "" for each in theirs)
        row("{:,} × {}".format(*shape), clusters, spell(own), *ratios)
