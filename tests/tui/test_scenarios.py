"""The scenarios of Tatu et al., by keyboard, at 80×24."""

import numpy as np
from sklearn.metrics import adjusted_rand_score

from tests.tui.piloting import opened


def truth(table, name):
    return table.columns[table.find(name)].values


async def test_synthetic_clusters_of_one_view_are_mixed_in_another():
    async with opened("synthetic") as user:
        assert set(user.workspace.stage.representatives[0]) <= {0, 1, 2}
        await user.press("i n space m enter" + " n space m enter" * 3)
        marks = user.workspace.marks.labels
        marked = marks >= 0
        assert marked.mean() > 0.95
        assert (
            adjusted_rand_score(truth(user.workspace.table, "truth_3d")[marked], marks[marked])
            > 0.95
        )

        await user.press("1 l i n space")
        assert set(user.workspace.subspace) <= set(range(3, 9))
        assert "truth_6d" in user.screen
        shares = (
            np.bincount(marks[user.workspace.selection.mask & marked])
            / user.workspace.selection.count
        )
        assert len(shares) == 4
        assert shares.min() > 0.15

        await user.press("x 2 o 'marks enter i")
        assert set(user.workspace.subspace) <= {0, 1, 2}


async def test_foods_carbohydrate_and_fibre():
    async with opened("foods") as user:
        assert "in 12 groups" in user.screen
        await user.press("2 / 'carbohydrate,fibre enter o 'columns enter i")
        assert user.workspace.table.names(user.workspace.subspace) == ["carbohydrate", "fibre"]

        await user.press("n space")
        assert "Beef Products" in user.screen
        assert "▼ carbohydrate" in user.screen
        await user.press("m 'meat enter K K K K L L L L b L L L L K K K K b")
        assert "▲ fibre" in user.screen
        assert "Cereals" in user.screen
        await user.press("m 'grain enter")
        assert user.workspace.marks.names == ["meat", "grain"]

        group = user.workspace.stage.group_of(user.workspace.subspace)
        await user.press("1" + " l" * group + " enter l")
        assert user.workspace.stage.group_of(user.workspace.subspace) == group
        assert "meat" in user.screen
        await user.press("3 enter")
        assert "confirmatory" in user.screen
        assert "grain" in user.screen


async def test_keys_answer_during_a_search_and_q_leaves_with_0():
    async with opened("glass") as user:
        await user.pilot.press("S", "enter", "enter", "question_mark")
        await user.pilot.pause()
        assert "Each card is a different view" in user.screen
        await user.pilot.press("escape", "q")
    assert user.app.return_code == 0


async def test_a_drag_selects_and_a_resize_keeps_the_state():
    async with opened("synthetic", tab="inspect") as user:
        await user.pilot.mouse_down(offset=(8, 2))
        user.app.shell.mouse("drag", 25, 11)
        await user.pilot.mouse_up(offset=(25, 11))
        selected = user.workspace.selection.count
        assert 100 < selected < 650
        for size in (20, 5), (160, 48):
            await user.pilot.resize_terminal(*size)
        await user.settle()
        assert f"{selected} rows selected" in user.screen


async def test_a_focus_move_redraws_few_lines_and_an_idle_screen_none():
    async with opened("synthetic", (160, 48)) as user:
        sent = []
        user.app.view.refresh = lambda *regions, **_: sent.extend(regions)
        user.app.redraw()
        assert not sent
        await user.press("l")
        assert 0 < len(sent) <= 8
