"""Discovery beside its peers.

It runs R's mclust if `Rscript` has it. SCANPY and CLUSTPY name Pythons that have scanpy with
igraph, and clustpy. A peer that is not there is left out.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict

import numpy as np
import pandas as pd
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import (
    adjusted_mutual_info_score,
    normalized_mutual_info_score,
    silhouette_score,
)

import subtui
from benchmarks import chance, planted
from benchmarks.accuracy import best_fits
from benchmarks.measuring import SHARED, SUBTUI, best_of, heading, process, row, spell, times
from benchmarks.real import TARGETS, labelled_names
from benchmarks.real import labelled as labelled_table
from benchmarks.tables import FOLDER

_MCLUST = """suppressMessages(library(mclust))
x <- read.csv(commandArgs(TRUE)[1], header = FALSE)
seconds <- system.time(fit <- Mclust(head(x, 1500), verbose = FALSE))[[3]]
cat(seconds, predict(fit, x)$classification)"""
_TWICE = """import json, os, sys, time, numpy as np
os.environ["NUMBA_NUM_THREADS"] = "1"
{imports}
values = np.load(sys.argv[1])
for _ in "cold", "warm":
    began = time.perf_counter()
    {run}
    seconds = time.perf_counter() - began
json.dump([seconds, np.asarray(labels, int).tolist()], open(sys.argv[2], "w"))"""
_OWN_ATLAS = _TWICE.format(
    imports="import subtui", run="labels = subtui.discover(values, threads=1).labels[:, 0]"
)
_SCANPY = _TWICE.format(
    imports="import scanpy as sc; sc.settings.n_jobs = 1",
    run="cells = sc.AnnData(values); sc.pp.pca(cells, 50); sc.pp.neighbors(cells); "
    "sc.tl.leiden(cells, flavor='igraph', n_iterations=2); labels = cells.obs.leiden",
)
CAP = 40  # seconds
_PEER = f"""import json, signal, sys, time, warnings, numpy as np
from clustpy.alternative import AutoNR, NrKmeans
warnings.simplefilter("ignore")
counts = json.loads(sys.argv[2])
spaces = counts + [1] if sys.argv[3] == "1" else counts
model = NrKmeans(spaces, n_init=10, random_state=0) if counts else AutoNR(random_state=0)
values, began = np.load(sys.argv[1]), time.perf_counter()
signal.alarm({CAP})
labels = model.fit(values).labels_
print(json.dumps([time.perf_counter() - began, labels.reshape(len(values), -1).T.tolist()]))"""


def peers(table, counts, standardise):
    """Seconds and labelings of NrKmeans, told the counts, and of AutoNR; None if one did not end.

    They need complete data, so an empty cell gets its column's median. Tables in mixed units are
    standardised, and for those NrKmeans gets a space for the noise.
    """
    values = np.transpose([table.columns[j].values for j in table.features])
    values = np.where(np.isnan(values), np.nanmedian(values, 0), values)
    np.save(path := FOLDER / "peer.npy", values / values.std(0) if standardise else values)
    for given in (counts, []) if "CLUSTPY" in os.environ else ():
        done = subprocess.run(
            [
                os.environ["CLUSTPY"],
                "-c",
                _PEER,
                path,
                json.dumps(given),
                str(int(standardise or len(counts) < 2)),
            ],
            capture_output=True,
            check=False,
        )
        yield json.loads(done.stdout.splitlines()[-1]) if not done.returncode else None


def own(data):
    """The result, and the seconds from a table in memory to every row's labels."""
    result = subtui.discover(data, threads=1)
    return result, best_of(lambda: subtui.discover(result.table, threads=1), 2)


def cell(outcome, score, seconds):
    if outcome is None:
        return f"no result in {CAP} s"
    text = f"{score(outcome[1])}; {spell(outcome[0])}"
    if outcome[0] != seconds:
        text += f" ({times(outcome[0] / seconds)})"
    return text


def subsets():
    heading(
        "Clusterings in some columns: NMI for each known labeling, one core",
        "table",
        "subtui",
        "NrKmeans, told the counts",
        "AutoNR",
    )
    for name, wanted in TARGETS.items():
        result, seconds = own(SHARED / "data" / name)
        truths = [result.table.columns[result.table.find(each)].categories[0] for each in wanted]

        def score(labelings, truths=truths):
            return " / ".join(
                f"{max(normalized_mutual_info_score(t, each) for each in labelings[:5]):.2f}"
                for t in truths
            )

        others = peers(
            result.table,
            [int(each.max()) + 1 for each in truths],
            name.startswith(("penguins", "mice")),
        )
        row(
            name.split(".")[0],
            *(cell(each, score, seconds) for each in [(seconds, result.labels.T), *others]),
        )


def prepared_for_peers(values, axes):
    """Standardised, with dummies and medians, and on its principal axes if it has more columns."""
    values = pd.get_dummies(values).astype(float)
    values = values.fillna(values.median()).loc[:, values.std() > 0]
    points = ((values - values.mean()) / values.std()).to_numpy()
    axes = min(axes, len(points))
    return PCA(axes, random_state=0).fit_transform(points) if points.shape[1] > axes else points


def by_mclust(values):
    """Its seconds on 1,500 rows in 10 axes, and the labels that it then gives all rows."""
    points = prepared_for_peers(values, 10)
    order = np.random.default_rng(0).permutation(len(points))
    np.savetxt(path := FOLDER / "mclust.csv", points[order], delimiter=",")
    seconds, *labels = subprocess.check_output(["Rscript", "-e", _MCLUST, path]).split()
    return float(seconds), np.array(labels, int)[np.argsort(order)]


def by_kmeans(values):
    """With the number of clusters that has the best silhouette."""
    points = prepared_for_peers(values, 50)
    fits = [KMeans(k, n_init=3, random_state=0).fit_predict(points) for k in range(2, 13)]
    return max(
        fits, key=lambda each: silhouette_score(points, each, sample_size=2000, random_state=0)
    )


def by_hdbscan(values):
    return HDBSCAN(copy=True).fit_predict(prepared_for_peers(values, 50))


def labelled():
    heading("Real tables beside the peers, one core", "method", "mean AMI", "all tables", "slowest")
    outcomes, truths = defaultdict(list), []
    for name in labelled_names():
        values, classes = labelled_table(name)
        truths.append(classes)
        result, seconds = own(values)
        outcomes["subtui"].append((seconds, result.discovery.answers[0].labels.clip(-1)))
        if shutil.which("Rscript"):
            outcomes["mclust"].append(by_mclust(values))
        for peer, function in ("k-means, by silhouette", by_kmeans), ("HDBSCAN", by_hdbscan):
            began, labels = time.perf_counter(), function(values)
            outcomes[peer].append((time.perf_counter() - began, labels))
    for method, found in outcomes.items():
        seconds, labelings = zip(*found, strict=True)
        fits = [
            best_fits(classes, [labels]) for classes, labels in zip(truths, labelings, strict=True)
        ]
        row(
            method, f"{np.mean(np.concatenate(fits)):.2f}", spell(sum(seconds)), spell(max(seconds))
        )


def atlas():
    heading("20,000 cells × 2,000 genes, one core", "method", "AMI", "warm", "peak memory")
    values, types = chance.atlas(np.random.default_rng(0))
    np.save(path := FOLDER / "atlas.npy", values)
    for method, python, code in (
        ("subtui", sys.executable, _OWN_ATLAS),
        ("scanpy", os.environ.get("SCANPY"), _SCANPY),
    ):
        if python:
            peak = process(python, "-c", code, path, output := FOLDER / "atlas.json")[1]
            seconds, labels = json.loads(output.read_text())
            row(
                method,
                f"{adjusted_mutual_info_score(types, labels):.2f}",
                spell(seconds),
                f"{peak:,.0f} MB",
            )


def memory():
    heading("Peak memory of discover", "family", "peak")
    for name in "wide", "tall":
        planted.write(planted.FAMILIES[name], 0, path := FOLDER / "memory.csv")
        row(name, f"{process(SUBTUI, 'discover', path)[1]:,.0f} MB")


def main():
    if SHARED.is_dir():
        labelled()
        subsets()
    atlas()
    memory()
