"""Run an installed subtui from another folder: python -m scripts.check_wheel ENVIRONMENT."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.terminal import Terminal

environment = Path(sys.argv[1]).resolve()
program, [package] = environment / "bin/subtui", environment.glob("lib/*/site-packages/subtui")
assert (package / "py.typed").exists() and (package / "sample_data/README.md").exists()
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    command = [program, "discover", package / "sample_data/synthetic.csv", "--json"]
    assert len(json.loads(subprocess.check_output(command))["alternatives"]) == 2
    with Terminal([program, "demo"], XDG_STATE_HOME=folder) as terminal:
        terminal.expect("rows fall into")
        terminal.send("q")
        assert terminal.end() == 0
print(f"{program} runs")
