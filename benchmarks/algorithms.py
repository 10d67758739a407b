"""The algorithms beside their peers and on a large table, and the evaluation of many clusters.

ELKI_JAR names ELKI 0.7.1, and RSCRIPT an Rscript that has the subspace package, which wraps
OpenSubspace. A ratio is only ever with one of these. OpenSubspace's own times were recorded on
another machine, so they have a table of their own.
"""

import os
import sys
import time
from pathlib import Path

import numpy as np

import subtui
from benchmarks.measuring import SUBTUI, heading, process, python, row, spell, times
from benchmarks.tables import FOLDER, path_of
from tests import reference

CAP = 60
_ELKI = {
    "clique": "CLIQUE -clique.xsi {xi} -clique.tau {tau}",
    "subclu": "SUBCLU -subclu.epsilon {eps} -subclu.minpts {minpts}",
    "proclus": "PROCLUS -projectedclustering.k {k} -projectedclustering.l {dims} -proclus.seed 1",
    "doc": "DOC -doc.alpha {alpha} -doc.beta {beta} -doc.w {width} -doc.seed 1",
    "p3c": "P3C -p3c.alpha {alpha} -p3c.threshold 1e-{poisson}",
}
_R = {
    "clique": "CLIQUE(x, {xi}, {tau})",
    "proclus": "ProClus(x, {k}, {dims})",
    "p3c": "P3C(x, {alpha}, {poisson})",
}
UNFINISHED = ("D20", "clique:xi=10,tau=0.1"), ("N30", "p3c:poisson=24"), ("N30", "p3c:poisson=20")


def peer_run(command, read, repeats=3, enough=10.0):
    """The best of some runs in seconds by the peer's own clock, and its peak megabytes."""
    log, runs = FOLDER / "peer.log", []
    try:
        while len(runs) < repeats and sum(seconds for seconds, _ in runs) < enough:
            peak = process("sh", "-c", f'exec timeout {CAP} "$@" >{log} 2>&1', "sh", *command)[1]
            runs.append((read(log.read_text()), peak))
    except RuntimeError, ValueError:
        pass
    return min(runs, default=None)


def peers(case):
    name, _, rest = case["spec"].partition(":")
    values = dict(each.split("=") for each in rest.split(","))
    path = reference.FOLDER / case["data"]
    if name in _ELKI and "ELKI_JAR" in os.environ:
        words = (
            "-dbc.parser ArffParser -time -evaluator NoAutomaticEvaluation -resulthandler "
            f"DiscardResultHandler -algorithm clustering.subspace.{_ELKI[name].format(**values)}"
        )
        command = [
            "java",
            "-jar",
            os.environ["ELKI_JAR"],
            "KDDCLIApplication",
            "-dbc.in",
            path,
            *words.split(),
        ]
        yield (
            "ELKI",
            peer_run(command, lambda log: int(log.rpartition(".runtime:")[2].split()[0]) / 1000),
        )
    if name in _R and "RSCRIPT" in os.environ:
        code = (
            f'library(subspace); x <- read.csv("{path}", FALSE, comment.char="@"); x <- x[, '
            f'-ncol(x)]; cat("\\n", system.time({_R[name].format(**values)})[3])'
        )
        yield (
            "R subspace",
            peer_run([os.environ["RSCRIPT"], "-e", code], lambda log: float(log.split()[-1])),
        )


def own(data, spec):
    runs = (
        subtui.cluster(reference.table_for(data), spec, prepare="none", seed=seed)
        for seed in range(5)
    )
    return float(np.median([each.clusterings[0].provenance.seconds for each in runs]))


def slow_cases():
    """The reference cases that take OpenSubspace over a second."""
    return reference.cases(lambda case: (case["peer_seconds"] or 0) > 1)


def short(spec):
    parts = spec.split(",")
    return f"`{spec}`" if len(parts) <= 2 else f"`{parts[0]},{parts[1]},…`"


def cases():
    columns = "data", "SPEC", "subtui", "fastest peer", "ratio", "peak, subtui and peer"
    heading("Algorithms beside their peers", *columns)
    for case in slow_cases():
        if not (outcomes := {name: each for name, each in peers(case) if each}):
            continue
        path, seconds = reference.FOLDER / case["data"], own(case["data"], case["spec"])
        fastest = min(outcomes, key=lambda name: outcomes[name][0])
        peak = process(SUBTUI, "cluster", path, case["spec"], "--prepare=none")[1]
        row(
            path.stem,
            short(case["spec"]),
            spell(seconds),
            f"{fastest}, {spell(outcomes[fastest][0])}",
            times(outcomes[fastest][0] / seconds),
            f"{peak:.0f}, {min(theirs for _, theirs in outcomes.values()):.0f} MB",
        )


def recorded():
    """The cases that no peer here can run or finish."""
    columns = "data", "SPEC", "subtui, here", "OpenSubspace, elsewhere"
    heading("Recorded on another machine", *columns)
    for case in slow_cases():
        if case["spec"].partition(":")[0] not in _ELKI | _R:
            seconds = own(case["data"], case["spec"])
            name = Path(case["data"]).stem
            row(name, short(case["spec"]), spell(seconds), spell(case["peer_seconds"]))
    for name, spec in UNFINISHED if reference.cases() else ():
        row(name, short(spec), spell(own(f"data/{name}.arff", spec)), f"over {CAP} s")


def large():
    heading("100,000 × 30 with default parameters, one core", "SPEC", "clusters", "CPU time")
    for name in "subclu", "inscy":
        subtui.cluster(path_of(1000, 12), name)  # loads the kernels
        path, began = path_of(100_000, 30), time.process_time()
        (found,) = subtui.cluster(path, name, threads=1).clusterings
        row(short(found.name), len(found), spell(time.process_time() - began))


_EVALUATE = """import sys, time, numpy as np, subtui
rng = np.random.default_rng(0)
sizes = rng.geometric(1 / 2000, 10_000)
clusters = [(np.unique(rng.integers(100_000, size=n)), rng.permutation(20)[:4]) for n in sizes]
subtui.evaluate(sys.argv[1], clusters[:300], truth=clusters[:10])  # loads the kernels
began = time.process_time()
subtui.evaluate(sys.argv[1], clusters, truth=clusters[:10], threads=1)
print(time.process_time() - began)"""


def evaluating():
    path = path_of(100_000, 20)
    seconds, peak = python(_EVALUATE, path), process(sys.executable, "-c", _EVALUATE, path)[1]
    title = "Evaluating 10,000 clusters of 100,000 rows against a truth, one core"
    heading(title, "CPU time", "peak")
    row(spell(seconds), f"{peak:,.0f} MB")


def main():
    cases()
    recorded()
    large()
    evaluating()
