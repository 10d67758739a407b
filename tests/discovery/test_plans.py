"""Plans share rounds and look ahead, and discovery's answers do not depend on that."""

import numpy as np
import pytest

import subtui
from benchmarks import chance
from subtui.api.request import Request
from subtui.discovery.plans import Routine, carry_out, result_of, results_of, task
from subtui.parallel import Pool
from tests.tables import WidePool, sample, table_of


class Watched(Pool):
    """Notes the argument of each task in each round."""

    def __init__(self, cores):
        super().__init__(1)
        self.cores, self.rounds = cores, []

    @property
    def width(self):
        return self.cores

    def map(self, task, shared, items):
        self.rounds.append([call.args[0] for call in shared])
        return super().map(task, shared, items)


def in_turn(*numbers):
    total = 0
    for number in numbers:
        total += yield from result_of(task(abs, number))
    return total


def test_plans_share_their_rounds():
    pool, plans = Watched(2), (in_turn(1, 2), in_turn(10, 20))
    assert carry_out(results_of(map(Routine, plans)), pool) == [3, 30]
    assert pool.rounds == [[1, 10], [2, 20]]


@pytest.mark.parametrize(
    ("cores", "ran"), [(1, []), (2, [[1, 10], [2, 20]]), (9, [[1, 10, 5], [2, 20]])]
)
def test_only_idle_cores_look_ahead(cores, ran):
    pool, later = Watched(cores), [Routine(in_turn(10, 20)), task(abs, 5)]
    assert carry_out(result_of(Routine(in_turn(1, 2)), later), pool) == 3
    assert pool.rounds == ran
    assert carry_out(results_of(later), Pool(1)) == [30, 5]


def test_what_was_done_ahead_is_not_done_again():
    calls = []
    later = task(calls.append, 1)
    carry_out(result_of(task(abs, 1), [later]), Watched(2))
    carry_out(result_of(later), Watched(2))
    assert calls == [1]


def test_an_error_counts_only_if_the_result_is_wanted():
    pool, failing = Pool(2), Routine(in_turn("text"))
    assert carry_out(result_of(Routine(in_turn(1, 2, 3)), [failing]), pool) == 6
    with pytest.raises(TypeError):
        carry_out(result_of(failing), pool)


def answers(table, monkeypatch, pool, **options):
    monkeypatch.setattr(Request, "pool", lambda self: pool)
    result = subtui.discover(table, **options)
    levels = [np.array(result.levels(each)).tolist() for each in result.discovery.answers]
    return result.to_dict() | {"seconds": 0}, result.discovery.reasons, levels


@pytest.mark.parametrize(
    ("name", "options"), [("synthetic", {}), ("foods", {}), ("glass", {"clusters": 4})]
)
def test_the_answers_are_the_same_on_any_pool(name, options, monkeypatch):
    table = sample(name)
    one, *others = (
        answers(table, monkeypatch, p, **options) for p in (Pool(1), Pool(3), WidePool())
    )
    assert others == [one, one]


def test_no_task_takes_the_table_along(monkeypatch):
    values = chance.rotated(np.random.default_rng(0), 6, 4, 200_000)[0]
    answers(table_of(values), monkeypatch, pool := WidePool())
    assert max(map(len, pool.sent)) < values.nbytes / 3
