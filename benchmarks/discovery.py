"""Discovery on real and planted tables, beside ClustPy.

CLUSTPY names a Python that has clustpy. Without it, only subtui is measured.
"""

import json
import os
import subprocess
from collections import defaultdict

import numpy as np
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import subtui
from benchmarks import harder, planted
from benchmarks.measuring import SHARED, SUBTUI, best_of, heading, process, row, spell, times
from benchmarks.real import TARGETS
from benchmarks.tables import FOLDER

CAP = 40  # seconds
_PEER = f"""import json, signal, sys, time, warnings, numpy as np
from clustpy.alternative import AutoNR, NrKmeans
warnings.simplefilter("ignore")
counts = json.loads(sys.argv[2])
spaces = counts + [1] * int(sys.argv[3])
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


def own(path):
    result = subtui.discover(path, threads=1)
    return result, best_of(lambda: subtui.discover(result.table, threads=1), 2)


def cell(outcome, score, seconds):
    if outcome is None:
        return f"no result in {CAP} s"
    return f"{score(outcome[1])}; {spell(outcome[0])}" + f" ({times(outcome[0] / seconds)})" * (
        outcome[0] != seconds
    )


def real():
    heading(
        "Real tables: NMI for each known labeling, one core",
        "table",
        "subtui",
        "NrKmeans, told the counts",
        "AutoNR",
    )
    for name, wanted in TARGETS.items() if SHARED.is_dir() else ():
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


def side_by_side():
    heading(
        "Planted tables, seed 0: clusterings whose labels were found, one core",
        "family",
        "subtui",
        "NrKmeans, told the counts",
        "AutoNR",
    )
    for name, family in planted.FAMILIES.items():
        if answers := planted.write(family, 0, path := FOLDER / "planted.csv"):
            result, seconds = own(path)

            def score(labelings, answers=answers):
                hits = (
                    any(
                        adjusted_rand_score(a.labels[a.labels >= 0], np.array(each)[a.labels >= 0])
                        >= 0.8
                        for each in labelings
                    )
                    for a in answers
                )
                return f"{sum(hits)} of {len(answers)}"

            others = peers(result.table, [int(a.labels.max()) + 1 for a in answers], True)
            row(
                name,
                *(cell(each, score, seconds) for each in [(seconds, result.labels.T), *others]),
            )


def accuracy():
    heading("Planted tables, seeds 100 to 109", "families", "found", "spurious", "where it fails")
    for title, families in ("planted.py", planted.FAMILIES), ("harder.py", harder.HARDER):
        counts = defaultdict(lambda: np.zeros(3, int))
        for name, family in families.items():
            for seed in range(100, 110):
                answers = planted.write(family, seed, path := FOLDER / "accuracy.csv")
                found = subtui.discover(path).to_dict()["alternatives"]
                hits = sum(
                    any(a.matches(r["columns"], r["labels"]) for r in found) for a in answers
                )
                counts[name] += hits, len(answers), len(found) - hits
        faults = [f"{name} {a}/{b} +{c}" for name, (a, b, c) in counts.items() if a < b or c]
        hits, total, spurious = sum(counts.values())
        row(title, f"{hits} of {total}", spurious, ", ".join(faults))


def memory():
    heading("Peak memory of discover", "family", "peak")
    for name in "wide", "tall":
        planted.write(planted.FAMILIES[name], 0, path := FOLDER / "memory.csv")
        row(name, f"{process(SUBTUI, 'discover', path)[1]:,.0f} MB")


def main():
    accuracy()
    memory()
    real()
    side_by_side()
