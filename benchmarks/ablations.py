"""What each part of discovery is worth: its accuracy with that one part taken out."""

from contextlib import ExitStack
from unittest.mock import patch

import numpy as np

import subtui
from benchmarks import accuracy, chance, harder, planted, real, variants
from benchmarks.accuracy import cases, each_of, mean_of
from benchmarks.measuring import SHARED, heading, row


def nothing(*_):
    return None


def at_once(result):
    """A plan that waits for nothing."""
    yield from ()
    return result


def no_columns(cells):
    return np.zeros(cells.shape[1], bool)


def no_bends(quantiles, lowest):
    return quantiles[0], np.zeros(len(lowest))


WITHOUT = {
    "nothing": {},
    "bends": {"scaling.fit_bends": no_bends},
    "wild cells": {"scaling._fences": lambda ordered: []},
    "rare groups": {"frame.find_gaps": lambda values, pool: []},
    "blocks": {
        "select.find_blocks": lambda frame, codes, pool=None: [codes] if len(codes) > 1 else []
    },
    "links by shape": {"views._link_by_shape": nothing},
    "links by axes": {"views._link_by_axes": nothing},
    "the subspace search": {"views._searched": lambda *_: []},
    "dips": {"select.find_dips": lambda values: at_once([])},
    "the view across": {"select.across": nothing},
    "categories": {"select.Selection._try_categories": nothing},
    "derived columns": {
        "trials.calculated": no_columns,
        "trials.are_fractions": no_columns,
        "trials.independent": lambda values, variables: variables,
    },
    "twins of shares": {"trials._shares": nothing},
    "the allowance": {"parameters.ALLOWANCE": 0},
    "second tests": {"parameters.SHAPE_ROWS": np.inf},
    "whitening": {"parameters.WHITENINGS": (0.0, 0.0, 0.0)},
    "sharpening": {"parameters.SHARPENINGS": (0.0, 0.5, 1.0)},
    "the graph's vote": {"parameters.RESOLUTIONS": ()},
    "favouring by ICL": {"parameters.FAVOURED": np.inf},
    "support": {"parameters.SUPPORT": 0},
    "joining within gaps": {"partitions.within_gaps": lambda points, lists, chosen, parts: chosen},
    "looking into two sides": {"select.looked_into": at_once},
    "factors": {"partitions.factors_of": lambda values, labels: [labels]},
}


def figures():
    first, levels, _ = zip(
        *each_of(accuracy.on_labelled, cases(real.labelled_names(), [0])), strict=True
    )
    glued = each_of(accuracy.on_glued, [(*each, 0) for each in real.glued()])
    known = each_of(
        accuracy.on_known,
        [(name, each) for name, wanted in real.TARGETS.items() for each in wanted],
    )
    false = each_of(accuracy.is_false, cases(chance.NULLS | variants.NULLS, range(2)))
    found = each_of(accuracy.is_found, cases(chance.GROUPED | variants.GROUPED, range(2)))
    families = [*planted.FAMILIES, harder.spirals.__name__, harder.cigars.__name__]
    hits, _, spurious = np.sum(each_of(accuracy.on_planted, cases(families, [0])), axis=0)
    means = (mean_of(each) for each in (first, levels, glued, [known]))
    return *means, sum(false), len(found) - sum(found), f"{hits} +{spurious}"


def main():
    heading(
        "Each part taken out",
        "without",
        "first",
        "levels",
        "glued",
        "subsets",
        "false",
        "missed",
        "planted",
    )
    subtui.discover(chance.frame(chance.cigars(np.random.default_rng(0))[0]), threads=1)  # compiles
    for part, changes in WITHOUT.items() if SHARED.is_dir() else ():
        with ExitStack() as stack:
            for name, value in changes.items():
                stack.enter_context(patch(f"subtui.discovery.{name}", value))
            row(part, *figures())
