import random

import numpy as np
import pandas as pd
import pytest
from rich.cells import cell_len

from benchmarks import chance
from subtui.tui.display import as_text
from subtui.tui.keymap import KEYMAP
from tests.driver import Driver
from tests.tables import table_of

SIZES = [(80, 24), (80, 24), (160, 48), (20, 5), (33, 9), (60, 14), (100, 30), (20, 40)]
KEYS = [key.keys[0] for keys in KEYMAP.values() for key in keys]
KEYS = [key for key in KEYS if key not in ("q", "ctrl+c")] + ["enter", "escape", "down"] * 6


def awkward():
    values = np.random.default_rng(0).integers(4, size=(14, 4)).astype(float)
    values[:7, 0] = values[7:, 1] = np.nan
    return table_of(values, ["身長と体重の比率", "[red]x[/]", "\x1b[2Jesc", "é́\tz"])


def only_text():
    return chance.answers(np.random.default_rng(0))[0][:200]


@pytest.mark.parametrize(
    ("seed", "data"),
    [(0, "synthetic"), (1, "glass"), (2, "foods"), (3, awkward()), (4, only_text())],
)
def test_nothing_raises(seed, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    algorithms = [] if isinstance(data, pd.DataFrame) else ["clique", "proclus"]
    rng, driver = random.Random(seed), Driver(data, budget=300, cluster=algorithms)
    for step in range(1500):
        if rng.random() < 0.03:
            driver.size = rng.choice(SIZES)
        if rng.random() < 0.05:
            for kind in "down", "drag", "up":
                driver.shell.mouse(kind, *map(rng.randrange, driver.size))
        typing = driver.shell.dialog and rng.random() < 0.6
        driver.shell.press(rng.choice(["enter", "down", "down", "escape"] if typing else KEYS))
        driver.session.background.drain()
        if step % 150 == 149:
            driver.settle()
        if rng.random() < 0.8:
            text = as_text(driver.paint())
            assert "\x1b" not in text
            assert max(map(cell_len, text.split("\n"))) <= driver.size[0]
    driver.settle()
