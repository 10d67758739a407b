"""Steps that read as one sequence each, but whose tasks share the pool's rounds.

A *plan* is a generator that says which jobs it waits for, and which it may want next:

    verdict, ranking = task(test, points), Routine(ranked(points))
    if (yield from result_of(verdict, meanwhile=[ranking])):
        return (yield from result_of(ranking))

A round has every task that is waited for. Only cores that would be idle get the others, so one
core never does work in vain. Tasks are pure functions, and so no answer depends on the pool.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from subtui.parallel import Pool


class Wait(NamedTuple):
    needed: Sequence[Job[Any]]
    meanwhile: Iterable[Job[Any]]


type Plan[Result] = Generator[Wait, None, Result]


class _Outcome(NamedTuple):
    """An error is kept until the result is asked for, since it may never be."""

    value: Any = None
    error: Exception | None = None


class Job[Result]:
    """Nothing is done until a plan names it."""

    _outcome: _Outcome | None = None

    @property
    def result(self) -> Result:
        assert self._outcome
        if self._outcome.error:
            raise self._outcome.error
        return self._outcome.value

    def advance(self) -> list[Task[Any]]:
        """Go as far as the sent tasks allow. Returns those it needs next; none if it is done."""
        raise NotImplementedError

    def hopes(self) -> Iterator[Task[Any]]:
        """Tasks that it may need later, the likeliest first."""
        return iter(())


class Task[Result](Job[Result]):
    """A call for the pool. Its arguments may go to another machine, so they hold no table."""

    def __init__(self, call: Callable[[], Result]) -> None:
        self.call = call
        self.arrival: Callable[[], _Outcome] | None = None

    def advance(self) -> list[Task[Any]]:
        if self.arrival:
            self._outcome, self.arrival = self.arrival(), None
        return [] if self._outcome else [self]


class Routine[Result](Job[Result]):
    """A plan under way. What it does between its waits runs on the caller's thread."""

    def __init__(self, plan: Plan[Result]) -> None:
        self._plan, self._wait = plan, Wait((), ())

    def advance(self) -> list[Task[Any]]:
        while not self._outcome:
            if tasks := [task for job in self._wait.needed for task in job.advance()]:
                return tasks
            try:
                self._wait = next(self._plan)
            except StopIteration as end:
                self._outcome, self._wait = _Outcome(end.value), Wait((), ())
            except Exception as error:
                self._outcome, self._wait = _Outcome(error=error), Wait((), ())
        return []

    def hopes(self) -> Iterator[Task[Any]]:
        later = []
        for job in self._wait.meanwhile:
            yield from job.advance()
            later.append(job)
        for job in (*self._wait.needed, *later):
            yield from job.hopes()


def task[**Arguments, Result](
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Task[Result]:
    return Task(partial(function, *args, **kwargs))


def result_of[Result](job: Job[Result], meanwhile: Iterable[Job[Any]] = ()) -> Plan[Result]:
    yield Wait([job], meanwhile)
    return job.result


def results_of[Result](
    jobs: Iterable[Job[Result]], meanwhile: Iterable[Job[Any]] = ()
) -> Plan[list[Result]]:
    needed = list(jobs)
    yield Wait(needed, meanwhile)
    return [job.result for job in needed]


def all_done(*jobs: Job[Any]) -> Plan[None]:
    yield Wait(jobs, ())


def carry_out[Result](plan: Plan[Result], pool: Pool) -> Result:
    whole, cores = Routine(plan), pool.width
    while tasks := dict.fromkeys(whole.advance()):
        hoped = (each for each in whole.hopes() if each not in tasks)
        tasks |= dict.fromkeys(list(islice(hoped, -len(tasks) % cores)))
        outcomes = _Round([each.call for each in tasks], pool)
        for place, sent in enumerate(tasks):
            sent.arrival = partial(outcomes.of, place)
    return whole.result


def alone[Result](plan: Plan[Result]) -> Result:
    """On the caller's thread, which may be a task's."""
    return carry_out(plan, Pool(1))


class _Round:
    """Outcomes are only waited for when they are wanted, so a wrong guess holds nothing up."""

    def __init__(self, calls: Sequence[Callable[[], Any]], pool: Pool) -> None:
        places = range(len(calls))
        self._arriving = pool.map(_call, calls, places) if places[1:] else iter([_call(calls, 0)])
        self._arrived: list[_Outcome] = []

    def of(self, place: int) -> _Outcome:
        while len(self._arrived) <= place:
            self._arrived.append(next(self._arriving))
        return self._arrived[place]


def _call(calls: Sequence[Callable[[], Any]], place: int) -> _Outcome:
    try:
        return _Outcome(calls[place]())
    except Exception as error:
        return _Outcome(error=error)
