import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import subtui
from subtui.model.column import Column, Role
from subtui.model.errors import InputError
from subtui.model.expressions import with_derived
from subtui.model.table import Table
from subtui.workspace import saved

A, B = np.array([1.0, -4, np.nan, 9]), np.array([2.0, 0, 3, 0.5])
TABLE = Table(
    "t",
    (
        Column("a", A),
        Column("b", B),
        Column("a-b", B * 10),
        Column("mass (g)", B + 1),
        Column("2020", A),
        Column("kind", np.array([0, 1, 1, 0]), ["x", "y"], Role.LABEL),
    ),
)


def derived(formula):
    return with_derived(TABLE, f"new = {formula}").columns[-1].values


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        ("a - b", A - B),
        ("a − b", A - B),
        ("a-b", B * 10),
        ("A+MASS (G)*2", A + (B + 1) * 2),
        ("`2020` / 2020.0", A / 2020),
        ("-b^2 + 2 ** -1", -(B**2) + 0.5),
        ("sqrt(a)", [1, np.nan, np.nan, 3]),
        ("log(b) / log(2)", [1, np.nan, np.log2(3), -1]),
        ("a / b", [0.5, np.nan, np.nan, 18]),
        ("a ^ 0 * b", [2, 0, np.nan, 0.5]),
        ("ABS(a) - 1e-1", abs(A) - 0.1),
    ],
)
def test_arithmetic(formula, values):
    np.testing.assert_allclose(derived(formula), values)


FORMULAS = st.recursive(
    st.sampled_from(["a", "b", "2.5", "3.0"]),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from("+-*"), inner)
        | st.builds("{}({})".format, st.sampled_from(["", "-", "abs"]), inner)
    ),
)


@given(FORMULAS)
def test_it_agrees_with_python(formula):
    wanted = eval(formula, {"a": A, "b": B})
    np.testing.assert_allclose(derived(formula), np.broadcast_to(wanted, 4))


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("a + b", "NAME = EXPR"),
        ("B = a", "already"),
        ("new = ", "expected a column or a number"),
        ("new = a + mas (g)", "unknown function 'mas'"),
        ("new = a + knd", "did you mean 'kind'"),
        ("new = kind * 2", "holds text"),
        ("new = 2020 - a", "also a column"),
        ("new = (a", "expected '\\)'"),
        ("new = a > b", "or the end"),
        ("new = __import__('os')", "unknown function"),
        ("new = " + "(" * 999, "nested"),
        ("new = " + "-" * 999, "nested"),
        ("new = " + "a + " * 50_000, "past the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_definition_names_its_fault(definition, cause):
    with pytest.raises(InputError, match=cause):
        with_derived(TABLE, definition)


def colours(seed):
    rng = np.random.default_rng(seed)
    is_red, brightness = rng.random(300) < 0.5, rng.uniform(0, 60, 300)
    return pd.DataFrame(
        {"B": brightness + is_red + rng.normal(0, 0.08, 300), "V": brightness}
    ), is_red


@pytest.mark.parametrize("model_only", [False, True])
def test_a_derived_column_is_saved_and_derived_again(tmp_path, model_only):
    colours(0)[0].to_csv(table := tmp_path / "t.csv", index=False)
    result = subtui.discover(table, derive=["colour = B - V", "unused = 2 * V"], columns="colour")
    result.save(path := tmp_path / "t.subtui", model_only=model_only)
    if not model_only:
        assert saved.load(path).table.columns[2].formula == "B - V"
    new, is_red = colours(1)
    labels = subtui.apply(path, new).labels["alternative_1"]
    assert pd.crosstab(labels, is_red).max().sum() >= 298
    with pytest.raises(InputError, match=r"unknown column 'B'.*colour = B - V"):
        subtui.apply(path, new[["V"]])
