import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtui.model.column import Column, Role
from subtui.model.errors import InputError
from subtui.model.table import Table
from subtui.model.where import rows_where

TABLE = Table(
    "t",
    (
        Column("body mass", np.array([1, 5, np.nan, 9.0])),
        Column("Kind (a)", np.array([0, 1, 1, -1]), ["big nut", "seed"], Role.LABEL),
        Column(
            "day", np.array([0, 1, 2, 2]), ["2020-01-05", "2020-02-01", "2021-01-01"], Role.LABEL
        ),
        Column("B-Mag", np.array([2, 4, 1, 9.0])),
        Column("7", np.array([0, 0, 0, 99.0])),
        Column("due", np.array([0, 0, 1, -1]), ["2020-01-20", "2021-01-01"], Role.LABEL),
    ),
)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("body mass > 1", [1, 3]),
        ("not body mass > 1", [0]),
        ("BODY MASS != 5", [0, 3]),
        ("body mass is empty", [2]),
        ("`Kind (a)` = Big Nut or body mass >= 9e0", [0, 3]),
        ("'kind (a)' in (seed, 'big nut') and (body mass < 2 | body mass is empty)", [0, 2]),
        ('"Kind (a)" not in (seed)', [0]),
        ("'Kind (a)' ~ EE", [1, 2]),
        ("day <= 2020-02", [0, 1]),
        ("body mass>-1&&body mass<=5", [0, 1]),
        ("body mass > B-Mag", [1]),
        ("not body mass > B-Mag", [0, 3]),
        ("body mass-b-mag >= 0", [1, 3]),
        ("((body mass + 1) / 2 = sqrt(B-Mag) + 1) or (abs(-B-Mag) < 2)", [1, 2]),
        ("Kind (a) = seed and B-Mag > 2 * 1", [1]),
        ("7 > 1", [3]),
        ("body mass > 7", [3]),
        ("body mass > `7`", [0, 1]),
        ("day > due", [1]),
        ("day = due", [2]),
    ],
)
def test_filters(text, rows):
    assert rows_where(TABLE, text).tolist() == rows


@pytest.mark.parametrize(
    "text",
    ["", "mass > 1", "body mass >", "body mass > x", "day = 'a", "(" * 99, "__import__('os').x()"],
)
def test_a_wrong_filter_is_refused(text):
    with pytest.raises(InputError):
        rows_where(TABLE, text)


@given(
    st.lists(
        st.sampled_from([*"()><=,~1'-*^", "log(", "body mass", "day", "and", "not", "in", "is"])
    )
)
def test_no_text_does_more_than_pick_rows(words):
    with contextlib.suppress(InputError):
        assert set(rows_where(TABLE, " ".join(words))) <= {0, 1, 2, 3}
