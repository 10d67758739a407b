"""Every tab at both sizes, as text. UPDATE_SNAPSHOTS=1 rewrites them."""

import os
from itertools import zip_longest
from pathlib import Path

import pytest

from subtui.tui.keymap import TABS
from tests.tui.piloting import opened

FOLDER = Path(__file__).parent / "snapshots"
ROUNDING = 0.02  # the share of cells that another CPU's arithmetic may change


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
async def test_every_tab(size):
    async with opened(
        "synthetic", size, score="surfing", groups=6, cluster=["clique:tau=0.15"], tab="groups"
    ) as user:
        await user.press("v 'a enter")
        for name, key in TABS.items():
            await user.press(key)
            path = FOLDER / f"{name}-{size[0]}x{size[1]}.txt"
            lines = [line.rstrip() for line in user.screen.split("\n")]
            if os.environ.get("UPDATE_SNAPSHOTS"):
                path.write_text("\n".join(lines) + "\n")
            pairs = zip(lines, path.read_text().splitlines(), strict=True)
            wrong = sum(a != b for pair in pairs for a, b in zip_longest(*pair, fillvalue=" "))
            assert wrong <= ROUNDING * size[0] * size[1], f"{path.name} is now:\n{user.screen}"
