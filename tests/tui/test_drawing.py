"""What reaches the terminal. UPDATE_SNAPSHOTS=1 rewrites the snapshots."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from textual.strip import Strip

from subtui.api.exploring import make_app
from subtui.tui.keymap import VIEWS
from subtui.tui.lines import fit, width_of
from subtui.tui.pens import PENS
from subtui.tui.plots import plotting
from subtui.tui.plots.canvas import SPACE, Canvas
from tests.driver import Driver

SNAPSHOTS = Path(__file__).parent / "snapshots"
BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])  # of a braille character, as in Unicode


def test_plotext_lights_exactly_the_dots_asked_for():
    lit = np.random.default_rng(0).random((12, 22)) < 0.3
    glyphs = plotting.scatter(lit)
    naive = [[(lit[y : y + 4, x : x + 2] * BITS).sum() for x in range(0, 22, 2)] for y in (0, 4, 8)]
    assert (np.where(glyphs == SPACE, 0, glyphs - plotting.BRAILLE) == naive).all()


def test_a_bar_is_as_long_as_its_share():
    bars = plotting.bars(np.array([0, 0.001, 0.49, 1]), 20)
    assert bars == ["▆" * length for length in (0, 1, 10, 20)]


def test_wide_names_stay_aligned_and_text_stays_text():
    assert {width_of(fit("身長と体重", width)) - width for width in range(14)} == {0}
    canvas = Canvas.blank(12, 1, PENS["dark"])
    canvas.text(0, 0, "身長[b]\x1b")
    canvas.text(1, 0, "x")
    text = canvas.settled()[0].tobytes().decode("utf-32-le")
    assert text.replace("\0", "").rstrip() == " x長[b]\ufffd"


def test_ascii_and_mono_lose_no_meaning():
    driver = Driver(theme="mono", ascii=True, label="truth_3d", budget=100)
    assert "aaa" in driver.text
    for view in VIEWS:
        assert driver.press(view).text.isascii(), driver.text
        assert driver.press("?").text.isascii(), driver.text
        driver.press("escape")


@pytest.mark.parametrize(("value", "is_mono"), [("", False), ("1", True)])
def test_an_empty_no_color_is_unset(monkeypatch, value, is_mono):
    monkeypatch.setenv("NO_COLOR", value)
    app = make_app("unread.csv", {})
    assert app.no_color == (app.theme == "mono") == bool(app.ansi_color) == is_mono


def test_a_ramp_tells_apart_the_values_of_a_column_of_mostly_zeros():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(1000, 2)), columns=["a", "b"])
    frame["dose"] = np.where(np.arange(1000) < 810, 0, rng.lognormal(size=1000))
    driver = Driver(frame, x="b", y="a", colour="dose")
    labels = driver.scenery.colouring.labels
    assert "→ b  ↑ a" in driver.text and " dose: " in driver.text
    assert set(labels[:810]) == {0} and set(labels[810:]) == {1, 2, 3, 4, 5}
    assert (np.diff(labels[np.argsort(frame["dose"])]) >= 0).all()
    assert "→ b (log)" in driver.press("X").text and "of 1,000 rows" in driver.text


def exact_table():
    """Whole numbers by arithmetic, so that no processor rounds a dot another way."""
    row = np.arange(240)
    kind, scatter = row % 3, lambda step, size: row * step % size + row * 31 % 11
    columns = {"length": 40 * kind + scatter(7, 23), "weight": 50 * (kind == 1) + scatter(5, 29)}
    return pd.DataFrame(columns | {"age": scatter(3, 37), "kind": np.array(list("abc"))[kind]})


def coloured(driver):
    """The text, and below it each run of one style in each line."""
    runs = (
        " ".join(f"{segment.cell_length}:{style_of(segment)}" for segment in strip.simplify())
        for strip in map(Strip, driver.strips)
    )
    return "\n".join([driver.text, "", *runs, ""])


def style_of(segment):
    style = segment.style
    colours = (each.get_truecolor().hex for each in (style.color, style.bgcolor) if each)
    traits = (trait for trait in ("bold", "reverse", "underline", "dim") if getattr(style, trait))
    return "/".join([*colours, *traits])


@pytest.mark.parametrize(
    ("name", "keys"),
    [("profile", "2"), ("inspect", "x 'length enter y 'weight enter"), ("data", "6")],
)
def test_snapshot(name, keys):
    screen = coloured(Driver(exact_table(), by="kind", tab="data").press(keys))
    path = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(screen)
    assert screen == path.read_text()


@pytest.mark.parametrize("keys", ["e down", ": 'quit"])
def test_the_choice_in_focus_shows_without_colours(keys):
    driver = Driver(theme="mono", tab="data").press(keys)
    driver.do(driver.pilot.pause, 0.4)
    assert sum(any(each.style.underline for each in strip) for strip in driver.strips) == 1
