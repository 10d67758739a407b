"""The tables that ship with the program."""

from pathlib import Path

FOLDER = (Path(__file__).parent.parent / "sample_data").resolve()
SAMPLES = {
    "foods": FOLDER / "foods.csv.gz",
    "synthetic": FOLDER / "synthetic.csv",
    "glass": FOLDER / "glass.csv",
    "vowel": FOLDER / "vowel.csv",
}
