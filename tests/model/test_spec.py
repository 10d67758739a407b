import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtui.model.errors import InputError
from subtui.model.spec import parse_spec, parse_sweep
from subtui.subspaces.scores import SCORES
from subtui.subspaces.scores.surfing import Surfing


@given(st.builds(Surfing, st.integers(1, 200), st.floats(0, 1)))
def test_a_spec_round_trips(score):
    assert parse_spec(score.spec, SCORES, "score") == score


@given(st.text("surfing:k=,/.-e019 noise", max_size=20))
def test_damage_is_an_input_error(text):
    with contextlib.suppress(InputError):
        assert isinstance(parse_spec(f"surfing:{text}", SCORES, "score"), Surfing)


def test_case_and_spaces_do_not_matter():
    assert parse_spec(" SURFING : K = 5 , noise=0, ", SCORES, "score") == Surfing(5, 0)


def test_a_sweep_is_every_combination():
    swept = parse_sweep("surfing:k=5/10,noise=0/0.5", SCORES, "score")
    assert swept == [Surfing(5, 0), Surfing(5, 0.5), Surfing(10, 0), Surfing(10, 0.5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("surfin", "did you mean 'surfing'"),
        ("surfing:nois=1", "did you mean 'noise'"),
        ("surfing:k=0", "whole number from 1"),
        ("surfing:k=2.5", "whole number"),
        ("surfing:k=nan", "whole number"),
        ("surfing:k", "key=value"),
        ("surfing:k=1,k=2", "twice"),
        ("surfing:k=1/2", "one value"),
    ],
)
def test_errors_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_spec(text, SCORES, "score")
