"""The neighbour kernel, the SURFING search and the whole pipeline, beside their peers."""

import json
import os
import subprocess
import sys
from functools import partial
from unittest.mock import patch

import faiss
import numpy as np
from pykdtree.kdtree import KDTree
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial import cKDTree
from sklearn.manifold import MDS
from sklearn.neighbors import NearestNeighbors

import subtui
from benchmarks.measuring import SUBTUI, best_of, heading, row, spell, times
from benchmarks.tables import path_of, planted
from subtui.api.request import Request
from subtui.files.samples import SAMPLES
from subtui.geometry.methods import Mds
from subtui.geometry.projection import project
from subtui.parallel import Pool
from subtui.subspaces.scores.base import Columns

K = 10
SHAPES = (
    (750, 2),
    (750, 6),
    (5000, 3),
    (5000, 8),
    (20_000, 2),
    (20_000, 8),
    (20_000, 16),
    (100_000, 4),
    (1_000_000, 4),
)
SURFING = {"score": "surfing:k=10,noise=0", "prepare": "minmax", "sample": "all"}


def flat(points):
    index = faiss.IndexFlatL2(points.shape[1])
    index.add(points)
    return index.search(points, K + 1)


PEERS = {
    "pykdtree": lambda points: KDTree(points).query(points, K + 1),
    "cKDTree": lambda points: cKDTree(points).query(points, K + 1),
    "faiss": flat,
}


def fastest_peer(tables):
    """Its name, and its seconds for each table. Brute force is left out where it is hopeless."""
    rows, width = tables[0].shape
    names = [name for name in PEERS if name != "faiss" or rows <= 5000 or width >= 8]
    seconds = {
        name: best_of(lambda name=name: list(map(PEERS[name], tables)), enough=1) for name in names
    }
    return min(seconds, key=seconds.get), min(seconds.values()) / len(tables)


def kernel():
    cpu = os.environ.get("NUMBA_CPU_NAME", "this CPU")
    heading(
        f"Neighbour kernel for {cpu}, one core", "rows × columns", "subtui", "fastest peer", "ratio"
    )
    for rows, width in SHAPES:
        points = np.random.default_rng(0).random((rows, width), np.float32)
        columns, count = (
            Columns(points.T, tuple(range(width)), rows, Pool(1)),
            max(1, 20_000 // rows),
        )
        call = partial(columns.kth_distances, np.tile(np.arange(width), (count, 1)), K)
        call()
        own, (name, theirs) = best_of(call) / count, fastest_peer([points] * count)
        row(f"{rows:,} × {width}", spell(own), f"{name}, {spell(theirs)}", times(theirs / own))


def with_avx2_only():
    narrow = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}
    subprocess.run(
        [sys.executable, "-m", "benchmarks", "search.kernel"], env=os.environ | narrow, check=True
    )


def traced(table, **options):
    """A SURFING search, and every subspace that it scored."""
    scored, real = [], Columns.kth_distances
    with patch.object(
        Columns, "kth_distances", lambda self, some, k: scored.extend(some) or real(self, some, k)
    ):
        return subtui.search(table, threads=1, **SURFING, **options), scored[2:]


def walk():
    heading(
        "Whole SURFING search for each subspace, one core",
        "rows",
        "subtui",
        "fastest peer's queries alone",
        "ratio",
    )
    for rows, budget in (750, 2000), (5000, 600), (20_000, 200), (100_000, 100):
        result, scored = traced(values := planted(rows, 12)[0], budget=budget)
        found = result.hierarchy.found
        values = ((values - values.min(0)) / np.ptp(values, axis=0)).astype(np.float32)
        name, theirs = fastest_peer(
            [np.ascontiguousarray(values[:, each]) for each in scored[:: len(scored) // 25]]
        )
        own = found.seconds / found.evaluated
        row(f"{rows:,}", spell(own), f"{name}, {spell(theirs)}", times(theirs / own))


def threads():
    def start(count):
        options = [f"--{key}={value}" for key, value in SURFING.items()]
        command = [
            SUBTUI,
            "search",
            path_of(20_000, 12),
            *options,
            "--budget=600",
            "--json",
            f"--threads={count}",
        ]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)

    def seconds(*counts):
        runs = (
            [
                json.loads(each.communicate()[0])["seconds"]["search"]
                for each in [*map(start, counts)]
            ]
            for _ in range(3)
        )
        return min(map(np.mean, runs))

    alone, threaded, apart = seconds(1), seconds(2), seconds(1, 1)
    heading("Two cores, 20,000 × 12", "two threads gain", "two processes gain", "share")
    row(times(alone / threaded), times(2 * alone / apart), f"{apart / 2 / threaded:.0%}")


def plain_pipeline(values, scored, kept):
    """SURFING's score, agreement of neighbours, Ward, and MDS of each representative."""
    values = (values - values.min(0)) / np.ptp(values, axis=0)
    for each in scored:
        distances = cKDTree(values[:, each]).query(values[:, each], K + 1)[0][:, -1]
        np.abs(distances - distances.mean()).sum()
    lists = np.array(
        [
            NearestNeighbors(n_neighbors=20)
            .fit(values[:2000, each])
            .kneighbors_graph(values[:100, each])
            .toarray()
            .ravel()
            for each in kept
        ],
        np.float32,
    )
    agreement = lists @ lists.T / 2000
    merges = linkage(np.sqrt(1 - agreement[np.triu_indices(len(kept), 1)]), "ward")
    for i in np.unique(fcluster(merges, 12, "maxclust"), return_index=True)[1]:
        if len(kept[i]) > 2:
            MDS(n_init=1, init="classical_mds").fit_transform(values[:1000, kept[i]])


def pipeline():
    heading(
        "Table to grouped thumbnails, one core",
        "table",
        "subtui",
        "SciPy and scikit-learn",
        "ratio",
    )
    for name in "synthetic", "vowel", "foods":
        table = Request.of({}).start(SAMPLES[name]).table
        table = table.within(table.complete(table.features, table.rows))
        result, scored = traced(table)
        values = np.transpose(
            [c.values if c.numeric else np.arange(table.size) for c in table.columns]
        )[table.rows]

        def own(table=table):
            result = subtui.search(table, threads=1, groups=12, **SURFING)
            subspaces = (result.hierarchy.found.subspaces[g.representative] for g in result.groups)
            return [project(result.workspace.stage.prepared, each, Mds()) for each in subspaces]

        own()
        ours = best_of(own)
        theirs = best_of(partial(plain_pipeline, values, scored, result.hierarchy.found.subspaces))
        row(
            f"{name}, {len(values):,} complete rows",
            spell(ours),
            spell(theirs),
            times(theirs / ours),
        )


def main():
    kernel()
    with_avx2_only()
    walk()
    threads()
    pipeline()
