"""Take the manual's screenshots from the real program, in tmux."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPTS = Path(__file__).parent
FOLDER = SCRIPTS.parent / "docs" / "pictures"
CARBOHYDRATE_AND_FIBRE = "2 / carbohydrate,fibre Enter o columns Enter i"
PICTURES = {  # the sample, text that shows when it is ready, and bursts of keys
    "groups": ("foods", "12 groups", []),
    "ranking": ("foods", "12 groups", ["2"]),
    "map": ("foods", "12 groups", ["3"]),
    "inspect": ("foods", "12 groups", [CARBOHYDRATE_AND_FIBRE, "n Space"]),
    "alternatives": ("foods --label group --tab alternatives", "strength", []),
    "data": ("foods", "12 groups", ["0"]),
    "results": ("glass --truth type --cluster clique:tau=0.1/0.15/0.2/0.3", "stress", ["6"]),
    "clusters": ("glass", "stress", []),
    "coverage": ("glass", "stress", ["8"]),
    "dna": ("glass", "stress", ["9", "r"]),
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
