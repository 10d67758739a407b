"""Rebuild sample_data/ from the packages that its README names.

python scripts/build_samples.py USDA_DATA_FOLDER CLASSIFICATION_FOLDER
"""

import csv
import gzip
import io
import json
import sys
from pathlib import Path

import numpy as np

OUT = Path(__file__).parent.parent / "sample_data"
NUTRIENTS = """water energy protein fat ash carbohydrate fibre sugars calcium iron magnesium
phosphorus potassium sodium zinc copper manganese selenium vitamin_C thiamin riboflavin niacin
pantothenate vitamin_B6 folate folic_acid food_folate folate_DFE choline vitamin_B12 vitamin_A_IU
vitamin_A retinol alpha_carotene beta_carotene cryptoxanthin lycopene lutein vitamin_E vitamin_D
vitamin_D_IU vitamin_K saturated monounsaturated polyunsaturated cholesterol"""
FOOD_GROUPS = """Dairy and Egg Products|Spices and Herbs|Baby Foods|Fats and Oils|Poultry Products|\
Soups, Sauces, and Gravies|Sausages and Luncheon Meats|Breakfast Cereals|Fruits and Fruit Juices|\
Pork Products|Vegetables and Vegetable Products|Nut and Seed Products|Beef Products|Beverages|\
Finfish and Shellfish Products|Legumes and Legume Products|Lamb, Veal, and Game Products|\
Baked Products|Sweets|Cereal Grains and Pasta|Fast Foods|Meals, Entrees, and Side Dishes|Snacks|\
American Indian/Alaska Native Foods|Restaurant Foods"""
GROUP_CODES = [*range(100, 2300, 100), 2500, 3500, 3600]
GLASS_TYPES = {
    "1": "building float",
    "2": "building non-float",
    "3": "vehicle float",
    "5": "container",
    "6": "tableware",
    "7": "headlamp",
}


def write(name, header, rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    data = text.getvalue().encode()
    (OUT / name).write_bytes(gzip.compress(data, mtime=0) if name.endswith(".gz") else data)


def foods(folder):
    def read(name):
        lines = (folder / name).read_text("cp1252").splitlines()
        return [row for row in csv.reader(lines, delimiter="^", quotechar="~") if len(row) > 2]

    groups = dict(zip(GROUP_CODES, FOOD_GROUPS.split("|"), strict=True))
    values = {row[0]: row[2:48] for row in read("ABBREV.txt")}
    rows = [[r[0], r[2], groups[int(r[1])], *values[r[0]]] for r in read("FOOD_DES.txt")]
    write("foods.csv.gz", ["id", "name", "group", *NUTRIENTS.split()], rows)


def glass(folder):
    rows = csv.reader((folder / "glass/glass.data.txt").read_text().split())
    header = ["id", "RI", "Na", "Mg", "Al", "Si", "K", "Ca", "Ba", "Fe", "type"]
    write("glass.csv", header, [[*row[:-1], GLASS_TYPES[row[-1]]] for row in rows])


def vowel(folder):
    lines = (folder / "vowel/vowel.dat").read_text().splitlines()
    rows = [
        [("train", "test")[int(row[0])], f"speaker {row[1]}", f"sex {row[2]}", *row[3:]]
        for row in csv.reader(line for line in lines if line and line[0] != "@")
    ]
    write("vowel.csv", ["set", "speaker", "sex", *(f"F{j}" for j in range(10)), "class"], rows)


def synthetic():
    rng, size = np.random.default_rng(2012), 750
    four, two = rng.integers(4, size=size), rng.integers(2, size=size)
    small = np.array([[20, 20, 30], [80, 30, 15], [35, 80, 80], [70, 70, 50]])
    large = np.array([[30, 70, 35, 65, 30, 70], [70, 35, 70, 30, 65, 30]])
    values = np.hstack(
        [
            rng.normal(small[four], 5),
            rng.normal(large[two], 7),
            rng.uniform(0, 100, (size, 3)),
        ]
    )
    names = [f"d{j}" for j in range(1, 13)]
    rows = [
        [*(f"{value:.2f}" for value in row), "abcd"[a], "xy"[b]]
        for row, a, b in zip(values, four, two, strict=True)
    ]
    write("synthetic.csv", [*names, "truth_3d", "truth_6d"], rows)
    clusters = [
        {"name": name, "columns": columns, "rows": np.flatnonzero(labels == i).tolist()}
        for labels, columns, letters in ((four, names[:3], "abcd"), (two, names[3:9], "xy"))
        for i, name in enumerate(letters)
    ]
    truth = {"format": "subtui-clustering", "version": 1, "clusters": clusters}
    (OUT / "synthetic.truth.json").write_text(json.dumps(truth, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    foods(Path(sys.argv[1]))
    glass(Path(sys.argv[2]))
    vowel(Path(sys.argv[2]))
    synthetic()
