"""The tables that ship with the program."""

from pathlib import Path

FOLDER = (Path(__file__).parent.parent / "sample_data").resolve()
SAMPLES = {
    "foods": FOLDER / "foods.csv.gz",
    "synthetic": FOLDER / "synthetic.csv",
    "glass": FOLDER / "glass.csv",
    "vowel": FOLDER / "vowel.csv",
}
USE_CASES = {
    "glass": ("clique:xi=10,tau=0.2", "type"),
    "vowel": (
        "inscy:eps=8,minpts=2,minsize=16,density=10,grid=10,redundancy=0,prune=walk",
        "class",
    ),
}
"""The algorithm that the SubEval paper ran on a sample, and the column of its true classes."""
