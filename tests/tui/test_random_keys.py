"""Whatever is pressed, clicked or resized, nothing raises and no text becomes a command."""

import os
import random

import numpy as np
import pandas as pd
import pytest

from benchmarks import chance
from subtui.tui.dialogs import Dialog
from subtui.tui.keymap import EVERYWHERE, KEYMAP
from tests.driver import Driver
from tests.tables import table_of

SIZES = [(80, 24), (80, 24), (160, 48), (20, 5), (33, 9), (60, 14), (100, 30), (20, 40)]
STEPS, FIRST_SEED = (int(os.environ.get(*each)) for each in (("STEPS", 100), ("SEED", 0)))


def awkward():
    values = np.random.default_rng(0).integers(4, size=(14, 4)).astype(float)
    values[:7, 0] = values[7:, 1] = np.nan
    return table_of(values, ["身長と体重の比率", "[red]x[/]", "\x1b[2Jesc", "é́\tz"])


def only_text():
    return chance.answers(np.random.default_rng(0))[0][:200]


def act(driver, rng):
    if driver.app.screen is not driver.desk:
        answers = ["enter", "enter", "down", "escape", "3"]
        is_dialog = isinstance(driver.app.screen, Dialog)
        driver.press(rng.choice(answers) if is_dialog else "escape", waits=False)
    elif (chance := rng.random()) < 0.03:
        driver.do(driver.pilot.resize_terminal, *rng.choice(SIZES))
    elif chance < 0.1:
        width, height = driver.app.size
        driver.do(driver.pilot.click, offset=(rng.randrange(width), rng.randrange(height)))
    elif chance < 0.25:
        driver.press(rng.choice("123445556"), waits=False)
    else:
        section = rng.choice([*EVERYWHERE, "moving", *[driver.desk.current] * 3])
        key = rng.choice([key for key in KEYMAP[section] if key.action != "quit"])
        if key.keys:
            driver.press(key.keys[0], waits=rng.random() < 0.5)
        else:
            driver.do(driver.desk.carry_out, key.action)


@pytest.mark.parametrize(
    ("seed", "data"), [(0, "synthetic"), (1, "glass"), (2, awkward()), (3, only_text())]
)
def test_nothing_raises(seed, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    algorithms = [] if isinstance(data, pd.DataFrame) else ["clique", "proclus"]
    rng, driver = random.Random(FIRST_SEED + seed), Driver(data, budget=100, cluster=algorithms)
    for _ in range(STEPS):
        act(driver, rng)
        assert "\x1b" not in driver.text and not driver.has_ended
    driver.settle()
