import pytest

from tests.fuzzing import PARSERS, try_one


@pytest.mark.parametrize("parser", PARSERS)
def test_damaged_input_gives_a_result_or_a_clear_error(parser, tmp_path):
    for seed in range(200):
        try_one(parser, seed, tmp_path)
