"""Take the manual's screenshots from the real program, in tmux."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPTS = Path(__file__).parent
FOLDER = SCRIPTS.parent / "docs" / "pictures"
FOODS = "foods --label group"
PICTURES = {  # the sample, text that shows when it is ready, and bursts of keys
    "alternatives": (FOODS, "rich in", []),
    "profile": (FOODS, "rich in", ["2", "j"]),
    "inspect": (f"{FOODS} --x carbohydrate --y fibre", "fibre", ["n Space"]),
    "groups": ("foods --tab groups", "12 groups", []),
    "ranking": ("foods --tab ranking", "by score", []),
    "map": ("foods --tab map", "stress", []),
    "results": ("glass --truth type --cluster clique:tau=0.1/0.2/0.3 --tab results", "chance", []),
    "clusters": ("glass", "stress", []),
    "coverage": ("glass", "stress", ["5"]),
    "dna": ("glass", "stress", ["5 5", "."]),
    "data": (FOODS, "rich in", ["6"]),
}


def take(name: str, sample: str, ready: str, bursts: list[str]) -> None:
    options = [f"--output={FOLDER / name}.png", "--size=80x24", "--still=2", "--timeout=90"]
    steps = [f"--wait={ready}", *(f"--keys={keys}" for keys in bursts)]
    program = [sys.executable, "-m", "subtui", "demo", *sample.split()]
    with tempfile.TemporaryDirectory() as empty:
        subprocess.run(
            [sys.executable, SCRIPTS / "screenshot.py", *options, *steps, "--", *program],
            env=os.environ | {"XDG_STATE_HOME": empty, "XDG_CONFIG_HOME": empty},
            check=True,
        )


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in sys.argv[1:] or PICTURES:
        take(name, *PICTURES[name])
