"""Markers, the neighbour embedding and `apply`. SCANPY names a Python that has scanpy."""

import json
import os
import subprocess
import sys
from collections import defaultdict

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_mutual_info_score

import subtui
from benchmarks import chance
from benchmarks.measuring import best_of, heading, row, spell, times
from benchmarks.real import labelled, labelled_names
from benchmarks.tables import FOLDER

_WARM = """import json, os, sys, time, numpy as np
os.environ["NUMBA_NUM_THREADS"] = "1"
values, types, axes = map(np.load(sys.argv[1]).get, ("values", "types", "axes"))
{before}
for _ in "cold", "warm":
    began, points = time.perf_counter(), []
    {run}
    seconds = time.perf_counter() - began
json.dump([seconds, np.asarray(points, float).tolist()], open(sys.argv[2], "w"))"""
_SCANPY = (
    "import scanpy as sc, pandas as pd; sc.settings.n_jobs = 1; "
    "cells = sc.AnnData(values); cells.obsm['X_pca'] = axes; "
    "cells.obs['type'] = pd.Categorical(types.astype(str))"
)
_MARKERS = {
    "subtui": (
        "import subtui",
        "subtui.profile(values, types, threads=1).markers",
    ),
    "scanpy": (_SCANPY, "sc.tl.rank_genes_groups(cells, 'type', method='wilcoxon')"),
}
_EMBEDDINGS = {
    "subtui": (
        "from subtui.geometry.methods import Umap",
        "place = Umap().fit(axes.T); "
        "points = np.hstack([place(part.T) for part in np.array_split(axes, 5)]).T",
    ),
    "scanpy": (
        _SCANPY,
        "sc.pp.neighbors(cells); sc.tl.umap(cells); points = cells.obsm['X_umap']",
    ),
}
_JUDGED_ROWS = 5000  # for trustworthiness, which takes the square of that


def _warm(method, before, run):
    python = sys.executable if method == "subtui" else os.environ.get("SCANPY")
    if not python:
        return None
    code, output = _WARM.format(before=before, run=run), FOLDER / "explaining.json"
    subprocess.run(
        [python, "-c", code, FOLDER / "atlas.npz", output], check=True, capture_output=True
    )
    return json.loads(output.read_text())


def atlas():
    heading("20,000 cells × 2,000 genes, one core", "work", "method", "warm", "trustworthiness")
    values, types = chance.atlas(np.random.default_rng(0))
    axes = PCA(50, random_state=0).fit_transform(values)
    np.savez(FOLDER / "atlas.npz", values=values, types=types, axes=axes)
    judged = np.random.default_rng(0).permutation(len(axes))[:_JUDGED_ROWS]
    for work, methods in ("markers", _MARKERS), ("embedding of 50 principal axes", _EMBEDDINGS):
        own = None
        for method, code in methods.items():
            if outcome := _warm(method, *code):
                seconds, points = outcome
                ratio = f" ({times(seconds / own)})" if own else ""
                trust = points and trustworthiness(
                    axes[judged], np.array(points)[judged], n_neighbors=15
                )
                row(work, method, spell(seconds) + ratio, f"{trust:.3f}" if points else "")
                own = own or seconds


def large():
    heading("A profile of 1,000,000 × 50 in five classes, from CSV", "work", "time")
    rng, path = np.random.default_rng(0), FOLDER / "classes.csv"
    classes = rng.integers(5, size=1_000_000)
    if not path.exists():
        frame = pd.DataFrame((rng.normal(size=(len(classes), 50)) + classes[:, None] / 4).round(4))
        frame.add_prefix("c").assign(kind=classes).to_csv(path, index=False)
    table = subtui.profile(path, "kind", label="kind").table
    row("pandas.read_csv", spell(best_of(lambda: pd.read_csv(path))))
    row("subtui reads it", spell(best_of(lambda: subtui.describe(path, columns="c0"))))
    row("the profile, with rules", spell(best_of(lambda: subtui.profile(table, "kind").to_dict())))


def _fit(classes, labels):
    return max(adjusted_mutual_info_score(each, labels) for each in classes)


def halves(seeds=range(3)):
    heading(
        "Half of each labelled table, applied to the other", "clustering", "mean AMI", "applied"
    )
    makers = {
        "the first alternative": lambda frame, seed: subtui.discover(frame, seed=seed),
        "k-means": lambda frame, seed: subtui.cluster(frame, "kmeans", seed=seed),
    }
    for name, make in makers.items():
        fits = []
        for frame, classes in map(labelled, labelled_names()):
            if name == "k-means" and not frame.select_dtypes("number").shape[1]:
                continue
            for seed in seeds:
                first, second = np.array_split(
                    np.random.default_rng(seed).permutation(len(frame)), 2
                )
                for own, other in (first, second), (second, first):
                    result = make(frame.iloc[own], seed)
                    applied = subtui.apply(result, frame.iloc[other])
                    pairs = (own, result), (other, applied)
                    fits.append(
                        [
                            _fit([c[rows] for c in classes], each.clusterings[0].labels)
                            for rows, each in pairs
                        ]
                    )
        row(name, *(f"{value:.3f}" for value in np.mean(fits, axis=0)))


def _stops(result, batch):
    try:
        subtui.apply(result, batch)
    except subtui.InputError as error:
        return "--allow-shift" in str(error)
    return False


def shifts():
    heading("Batches that apply stops at, from the other half of each table", "batch", "stopped")
    outcomes = defaultdict(list)
    for frame, _ in map(labelled, labelled_names()):
        first, second = np.array_split(np.random.default_rng(0).permutation(len(frame)), 2)
        result, new = subtui.discover(frame.iloc[first]), frame.iloc[second]
        labels = subtui.apply(result, new, allow_shift=True).clusterings[0].labels
        outcomes["all of it"].append(_stops(result, new))
        outcomes["25 rows"] += [
            _stops(result, new[at : at + 25]) for at in range(0, len(new), 25)[:5]
        ]
        outcomes["one cluster"] += [
            _stops(result, new[labels == each]) for each in set(labels) - {-1}
        ]
        telling = result.clusterings[0].provenance.telling
        for name in [name for name in telling if new[name].dtype.kind == "f"][:2]:
            for change, values in ("× 0.1", new[name] / 10), ("× 10", new[name] * 10):
                outcomes[f"a telling column {change}"].append(
                    _stops(result, new.assign(**{name: values}))
                )
    for batch, stopped in outcomes.items():
        row(batch, f"{sum(stopped)} of {len(stopped)}")


def main():
    atlas()
    large()
    halves()
    shifts()
