"""The real tables that discovery is judged on."""

import numpy as np
import pandas as pd

from benchmarks.measuring import SHARED

# Tables with a clustering in some of their columns: for each known labeling, the NMI to reach.
TARGETS = {
    "stickfigures.csv.gz": {"label_upper_body": 0.95, "label_lower_body": 0.95},
    "fruit.csv": {"label_colour": 0.9},
    "penguins-raw.csv": {"Species": 0.9},
    "mice_protein.csv": {"Behavior": 0.9},
    "nrletters.csv.gz": {"label_letter": 0.95, "label_colour": 0.95, "label_corner": 0.95},
}
FOLDER = SHARED / "data/labelled"


def labelled_names():
    return sorted(path.name.removesuffix(".csv.gz") for path in FOLDER.glob("*.csv.gz"))


def split(table):
    """The table without its known classes, and a list of those."""
    truths = table.filter(regex="^truth").astype(str)
    return table.drop(columns=truths.columns), [pd.factorize(truths[name])[0] for name in truths]


def labelled(name):
    return split(pd.read_csv(FOLDER / f"{name}.csv.gz"))


def glued():
    """Pairs of unrelated tables side by side among noise, each with its first labeling."""
    rng = np.random.default_rng(0)
    tables = [pd.read_csv(FOLDER / f"{name}.csv.gz") for name in labelled_names()]
    fit = sorted((each for each in tables if len(each) >= 140 and each.shape[1] <= 70), key=len)
    for pair in zip(fit[::2], fit[1::2], strict=False):
        rows = min(*map(len, pair), 3000)
        drawn = (each.sample(rows, random_state=rng).reset_index(drop=True) for each in pair)
        (left, first), (right, second) = map(split, drawn)
        values = pd.concat(
            [left, right, pd.DataFrame(rng.normal(size=(rows, 10)).round(4))], axis=1
        )
        values = values.iloc[:, rng.permutation(values.shape[1])]
        values.columns = [f"c{j}" for j in range(values.shape[1])]
        yield values, [first[0], second[0]]
