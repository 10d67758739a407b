"""The tutorial's keys lead to the tutorial's numbers."""

import re
from pathlib import Path

from tests.driver import Driver

TEXT = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text()


def quoted(pattern):
    return re.search(pattern, TEXT)[1]


def test_the_foods():
    driver = Driver("foods", (200, 48), label="group")
    assert quoted(r"fall into (\d+ \w+ groups)") in driver.text
    clusters = re.findall(r"^\| (.+?) \| ([\d,]+) \| (.+?) \| (\d+%) \| (\d+%) \|", TEXT, re.M)
    assert len(clusters) == 3
    for cells in clusters:
        assert " ".join(cells) in " ".join(driver.text.split())

    assert quoted(r"coarser answer, of (\d+ groups)") in driver.press("[").text
    assert "0 meat and fish" in driver.press("r 'meat␣and␣fish enter 2").text
    driver.press("x 'carbohydrate enter y 'fibre enter n space")
    assert quoted(r"what the ([\d,]+ rows) are") + " selected" in driver.text


def test_the_glass():
    driver = Driver("glass", cluster=["clique:xi=10,tau=0.2"], truth="type")
    assert quoted(r"its (\d+ clusters)") in driver.text
    assert "4 of 125 chosen" in driver.press("5 5 .").text
    assert len(driver.press("5 % enter").workspace.result) < 12
