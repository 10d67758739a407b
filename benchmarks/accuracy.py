"""How often discovery is right: on real tables, on tables with no groups, and on planted ones."""

import multiprocessing
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score, normalized_mutual_info_score

import subtui
from benchmarks import chance, harder, planted, real, variants
from benchmarks.measuring import SHARED, heading, row

NULLS, GROUPED = chance.NULLS | variants.NULLS, chance.GROUPED | variants.GROUPED
PLANTED = planted.FAMILIES | harder.HARDER


def each_of(function, cases):
    """In forked processes, which inherit any patch."""
    with multiprocessing.get_context("fork").Pool() as pool:
        return pool.starmap(function, cases, 1)


def first_answer(values, **options):
    return subtui.discover(values, threads=1, **options).discovery.answers[0].labels.clip(-1)


def best_fits(truths, labelings):
    return [max(adjusted_mutual_info_score(truth, each) for each in labelings) for truth in truths]


def on_labelled(name, seed):
    """For each labeling the first answer's AMI and the best of three with levels; alternatives."""
    values, truths = real.labelled(name)
    result = subtui.discover(values, seed=seed, threads=1)
    answers = result.discovery.answers[:3]
    levels = [labels for each in answers for labels in result.levels(each)]
    first = best_fits(truths, [answers[0].labels.clip(-1)])
    return first, best_fits(truths, levels), len(result.alternatives)


def when_told(name, seed):
    values, truths = real.labelled(name)
    told = (first_answer(values, seed=seed, clusters=int(truth.max()) + 1) for truth in truths)
    return list(map(adjusted_mutual_info_score, truths, told, strict=True))


def with_next_seed(name, seed):
    values = real.labelled(name)[0]
    return adjusted_mutual_info_score(
        *(first_answer(values, seed=each) for each in (seed, seed + 1))
    )


def on_glued(values, truths, seed):
    answers = subtui.discover(values, seed=seed, threads=1).discovery.answers[:3]
    return best_fits(truths, [each.labels.clip(-1) for each in answers])


def on_known(name, column, seed=0):
    result = subtui.discover(SHARED / "data" / name, seed=seed, threads=1)
    truth = result.table.columns[result.table.find(column)].categories[0]
    return max((normalized_mutual_info_score(truth, each) for each in result.labels.T), default=0)


def is_false(name, seed):
    table = chance.frame(NULLS[name](chance.generator(name, seed)))
    return bool(subtui.discover(table, threads=1).alternatives)


def is_found(name, seed):
    values, truth = GROUPED[name](chance.generator(name, seed))
    labels = subtui.discover(chance.frame(values), threads=1).labels.T[:3]
    return any(chance.mean_f1(truth, each) >= 0.9 for each in labels)


def on_planted(name, seed):
    """How many clusterings were found, planted, and spurious."""
    with tempfile.TemporaryDirectory() as folder:
        answers = planted.write(PLANTED[name], seed, path := Path(folder, "table.csv"))
        result = subtui.discover(path, threads=1)
    said = [(list(each.provenance.telling), each.labels) for each in result.alternatives]
    found = sum(any(answer.matches(*each) for each in said) for answer in answers)
    return found, len(answers), len(said) - found


def cases(names, seeds):
    return [(name, seed) for name in names for seed in seeds]


def mean_of(lists):
    return f"{np.mean(np.concatenate(lists)):.3f}"


def labelled():
    heading(
        "Real tables, by seed", "seed", "first", "levels", "told", "glued", "evidence", "next seed"
    )
    for seed in range(3) if SHARED.is_dir() else ():
        tables = cases(real.labelled_names(), [seed])
        first, levels, reported = zip(*each_of(on_labelled, tables), strict=True)
        glued = each_of(on_glued, [(*each, seed) for each in real.glued()])
        figures = map(mean_of, (first, levels, each_of(when_told, tables), glued))
        agreement = np.mean(each_of(with_next_seed, tables))
        row(seed, *figures, np.count_nonzero(reported), f"{agreement:.2f}")


def generated():
    heading("Generated tables, seeds 100 to 109", "families", "result", "where it fails")
    seeds = range(100, 110)
    for module in chance, variants:
        title = module.__name__.removeprefix("benchmarks.") + ".py"
        for families, judge, word in (
            (module.NULLS, is_false, "false"),
            (module.GROUPED, is_found, "found"),
        ):
            tried = cases(families, seeds)
            outcomes = each_of(judge, tried)
            failed = (
                name
                for (name, _), yes in zip(tried, outcomes, strict=True)
                if yes == (judge is is_false)
            )
            faults = ", ".join(f"{name} {times}" for name, times in Counter(failed).items())
            row(title, f"{sum(outcomes)} of {len(tried)} {word}", faults)
    for title, families in ("planted.py", planted.FAMILIES), ("harder.py", harder.HARDER):
        totals = np.reshape(
            each_of(on_planted, cases(families, seeds)), (len(families), -1, 3)
        ).sum(1)
        named = zip(families, totals, strict=True)
        faults = ", ".join(f"{name} {a}/{b} +{c}" for name, (a, b, c) in named if a < b or c)
        row(title, "{} of {} found, {} spurious".format(*totals.sum(0)), faults)


def main():
    labelled()
    generated()
