"""The algorithms beside their peers, on every reference case that takes one over a second.

ELKI_JAR names ELKI 0.7.1, and RSCRIPT an Rscript that has the subspace package, which wraps
OpenSubspace. OpenSubspace's recorded time counts too, and is the only one for INSCY and MineClus.
"""

import os
import sys

import numpy as np

import subtui
from benchmarks.measuring import SUBTUI, heading, process, row, spell, times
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


def peer_run(command, read):
    """Seconds by the peer's own clock, and its peak megabytes."""
    log = FOLDER / "peer.log"
    try:
        peak = process("sh", "-c", f'exec timeout {CAP} "$@" >{log} 2>&1', "sh", *command)[1]
        return read(log.read_text()), peak
    except RuntimeError, ValueError:
        return None


def peers(case):
    name, _, rest = case["spec"].partition(":")
    values = dict(each.split("=") for each in rest.split(","))
    path = reference.FOLDER / case["data"]
    yield "OpenSubspace, recorded", (case["peer_seconds"], None)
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


def cases():
    heading(
        "Algorithms, one core",
        "data",
        "SPEC",
        "subtui",
        "fastest peer",
        "ratio",
        "peak, subtui and peer",
    )
    for case in reference.cases(lambda case: (case["peer_seconds"] or 0) > 1):
        seconds = own(case["data"], case["spec"])
        outcomes = {name: each for name, each in peers(case) if each}
        name = min(outcomes, key=lambda name: outcomes[name][0])
        peak = process(
            SUBTUI, "cluster", reference.FOLDER / case["data"], case["spec"], "--prepare=none"
        )[1]
        peaks = [peak, *sorted(each[1] for each in outcomes.values() if each[1])[:1]]
        spec = ",".join(case["spec"].split(",")[:2])
        if case["spec"].count(",") > 1:
            spec += ",…"
        row(
            case["data"][5:-5],
            f"`{spec}`",
            spell(seconds),
            f"{name}, {spell(outcomes[name][0])}",
            times(outcomes[name][0] / seconds),
            ", ".join(f"{each:.0f}" for each in peaks) + " MB",
        )
    for data, spec in UNFINISHED if reference.cases() else ():
        row(
            data,
            f"`{spec}`",
            spell(own(f"data/{data}.arff", spec)),
            "OpenSubspace, recorded: over 60 s",
            "",
            "",
        )


_EVALUATE = """import sys, numpy as np, subtui
rng = np.random.default_rng(0)
sizes = rng.geometric(1 / 2000, 10_000)
clusters = [(np.unique(rng.integers(100_000, size=n)), rng.permutation(20)[:4]) for n in sizes]
subtui.evaluate(sys.argv[1], clusters, truth=clusters[:10])"""


def evaluating():
    seconds, peak = process(sys.executable, "-c", _EVALUATE, path_of(100_000, 20))
    heading("Evaluating 10,000 clusters of 100,000 rows, against a truth", "time", "peak")
    row(spell(seconds), f"{peak:,.0f} MB")


def main():
    cases()
    evaluating()
