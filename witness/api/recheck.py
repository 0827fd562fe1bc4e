"""Prove results again, on a back end that had no part in them.

A proof credited to "auto" may be in pieces from several back ends. It is done again on two, so that
each piece is repeated by one that did not make it.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from witness.errors import InputError
from witness.model.numbers import exact_text
from witness.model.results import Result, Status, witness_text
from witness.model.settings import BACKENDS, Settings, checked_backend, thread_count
from witness.model.stop import checked_time_limit
from witness.problems.job import Job
from witness.problems.problem import Problem
from witness.runs.local import run_locally

_SECONDS_FOR_AN_OPEN_RESULT = 1.0  # it defeated one solver already, so it gets only a look
_CHOICES = ("cpsat", "maxsat")


class Outcome(NamedTuple):
    """The outcome of rechecking one lower bound on a second back end."""

    concept: str
    backend: str
    was_optimal: bool
    confirmed: bool
    failure: str | None


class Recheck:
    """Gathers the lower bounds of replayed results, and then solves their targets afresh."""

    def __init__(
        self, backend: str | None = None, time_limit: float | None = None, workers: int | None = None
    ) -> None:
        self._backend = None if backend in (None, "auto") else checked_backend(backend)
        self.time_limit, self.workers = checked_time_limit(time_limit), thread_count(workers)
        self._bounds = defaultdict[tuple[str, bool], dict[str, int | Fraction]](dict)

    @property
    def proofs(self) -> int:
        """How many proofs there are to repeat."""
        return sum(map(len, self._bounds.values()))

    def seconds_for(self, proved: bool) -> float | None:
        """The time limit for a result that is said to be proved, or for an open one."""
        return _SECONDS_FOR_AN_OPEN_RESULT if self.time_limit is None and not proved else self.time_limit

    def add(self, result: Result) -> None:
        """Note a result's lower bound. Infeasibility needs no solver: the replay has proved it."""
        optimal = result.status is Status.OPTIMAL
        if (bound := _bound_of(result)) is not None and (optimal or bound > 0):
            for backend in self._others(result.backend):
                bounds = self._bounds[backend, optimal]
                bounds[result.concept] = max(bound, bounds.get(result.concept, 0))

    def outcomes(self, problem: Problem) -> Iterator[Outcome]:
        """Solve each target afresh, and yield how the new result compares with its bound."""
        for (backend, optimal), bounds in self._bounds.items():
            job = Job(problem, Settings(backend, self.seconds_for(optimal), self.workers, symmetry=False))
            for _, fresh in run_locally(job, job.find_all(list(bounds))):
                name = fresh.concept
                failure = _contradiction(bounds[name], optimal, fresh, backend)
                holds = fresh.status is Status.INFEASIBLE or (_bound_of(fresh) or 0) >= bounds[name]
                confirmed = failure is None and holds
                yield Outcome(name, backend, optimal, confirmed, failure)

    def _others(self, used: str) -> list[str]:
        if self._backend == used:
            raise InputError(f"The back end {used} found these results. Recheck them with another one.")
        others = [name for name in dict.fromkeys((self._backend, *_CHOICES)) if name and name != used]
        return others[: 1 if used in BACKENDS and used != "auto" else 2]


def _bound_of(result: Result) -> int | Fraction | None:
    """A result's lower bound: on the cost, or with a budget, on the share that every answer misses."""
    return result.lower_bound if result.share_bound is None else 1 - result.share_bound


def _contradiction(bound: int | Fraction, optimal: bool, fresh: Result, backend: str) -> str | None:
    if fresh.failed:
        return f"The recheck on {backend} did not run. {fresh.reason}"
    if fresh.question.max_cost is not None:
        if fresh.share is not None and fresh.share > 1 - bound:
            return (
                f"The result says that the budget reaches a share of at most {exact_text(1 - bound)}, but "
                f"{backend} found {exact_text(fresh.share)}, with {witness_text(fresh.witness) or 'nothing'}."
            )
    elif fresh.cost is not None and fresh.cost < bound:
        return (
            f"The result says that no witness costs less than {exact_text(bound)}, but {backend} found "
            f"one of cost {exact_text(fresh.cost)}: {witness_text(fresh.witness) or 'the empty one'}."
        )
    if optimal and ((proved := _bound_of(fresh)) is None or proved > bound):
        return f"The witness is valid, so {backend} is wrong to say that none is so good."
    return None
