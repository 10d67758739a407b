import pytest

from subtui import InputError
from subtui.files.results import read_results
from tests.fuzzing import PARSERS, TABLE, try_one


@pytest.mark.parametrize("parser", PARSERS)
def test_damaged_input_gives_a_result_or_a_clear_error(parser, tmp_path):
    for seed in range(200):
        try_one(parser, seed, tmp_path)


def test_labels_whose_lines_all_count_as_empty_are_refused(tmp_path):
    (path := tmp_path / "r.csv").write_text("name,c\n1e999,\n2e999,\n")
    with pytest.raises(InputError, match="no labels"):
        read_results(path, TABLE)
