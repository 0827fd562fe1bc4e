"""A teacher for the Kt learner, within a budget.

An example adds to the running time of every program, so it can turn the learner away from the target.
A superset of a witness therefore need not be one, this is no cover problem, and the teacher tries
the sets of examples by size.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.errors import VerificationError
from witness.model.cover.bits import Integers
from witness.model.numbers import whole
from witness.model.progress import under_way
from witness.model.results import Example, Result, Status
from witness.model.stop import Stop, Stopped, abrupt, checked_time_limit, interrupted, interruptible
from witness.programs.kt_learner import DEFAULT_BUDGET, checked_kt_budget, learn, programs_within
from witness.programs.machine import labelling, run_all
from witness.programs.pool import DEFAULT_LENGTH, DEFAULT_STEPS, InputPool
from witness.programs.syntax import parse, program_text
from witness.strings.words import name_of

DEFAULT_EXAMPLES = 5


@dataclass(frozen=True)
class KtTarget:
    """A program to teach, with the bounds that make the question finite."""

    program: str
    budget: int
    max_examples: int
    max_length: int
    steps: int

    @staticmethod
    def of(program: str, budget: int, max_examples: int, max_length: int, steps: int) -> "KtTarget":
        """Check the arguments of `teach_kt`."""
        InputPool(max_length, steps)
        most = whole(max_examples, "The maximum number of examples")
        return KtTarget(
            program_text(parse(program)), checked_kt_budget(budget), most, int(max_length), int(steps)
        )

    @property
    def pool(self) -> InputPool:
        """The strings on which programs are judged."""
        return InputPool(self.max_length, self.steps)

    @property
    def scope(self) -> str:
        """The words that limit a result to these bounds."""
        return f"{self.pool.scope}, with Kt at most {self.budget} and at most {self.max_examples} examples"

    def options(self) -> dict[str, Any]:
        """The table options of a result file, which then needs no table beside it."""
        return {"programs": asdict(self)}

    def check(self, witness: Sequence[Example]) -> None:
        """Raise unless the examples are the target's own, and lead the learner to its concept."""
        pool = self.pool
        labels = labelling(self.program, pool)
        own = set(map(Example, map(name_of, pool.strings), labels.tolist()))
        if len(own.intersection(witness)) < len(witness) or len(witness) > self.max_examples:
            raise VerificationError("The examples are too many, or not all distinct and the program's own.")
        guess = learn(witness, self.budget)
        if guess.status is Status.UNKNOWN:
            raise Stopped
        found = [run_all(parse(each)[None], pool.strings, pool.steps).labels[0] for each in guess.programs]
        if not found or (np.array(found) != labels).any():
            raise VerificationError("The Kt learner does not find the target from the teacher's examples.")


@dataclass(frozen=True, slots=True, kw_only=True)
class KtLesson(Result):
    """A result for the Kt learner. It holds its target, so that it can be verified without a table."""

    target: KtTarget = field(repr=False)

    @classmethod
    def subject_of(cls, results: Sequence[Any]) -> dict[str, Any]:
        first: KtTarget = results[0].target
        return first.options() if all(getattr(each, "target", None) == first for each in results) else {}


def teach_kt(
    program: str,
    budget: int = DEFAULT_BUDGET,
    *,
    max_examples: int = DEFAULT_EXAMPLES,
    max_length: int = DEFAULT_LENGTH,
    steps: int = DEFAULT_STEPS,
    time_limit: float | None = None,
) -> Result:
    """Find the fewest examples on which every program of least Kt labels the pool as this one does.

    Args:
        program: The target.
        budget: The largest Kt that the learner may need, in bits.
        max_examples: The most examples to try.
        max_length: The pool holds the bit strings up to this length.
        steps: The most steps that a program of the target concept may take on one string.
        time_limit: Seconds. At the limit the result is "unknown", with a lower bound.

    >>> learn(teach_kt(">>o").witness).program
    '>>o'
    """
    stop = Stop(checked_time_limit(time_limit))
    with abrupt():
        taught = KtTarget.of(program, budget, max_examples, max_length, steps)
        target = labelling(program, pool := taught.pool)
    lesson, size = partial(KtLesson, taught.program, scope=taught.scope, target=taught), 0
    with interruptible(), under_way(lambda: f"Examples: at least {size}"):
        try:
            costs = _ExampleCosts(target, pool, 2**taught.budget, stop)
            for size in range(min(taught.max_examples, len(target)) + 1):
                if (columns := costs.witness_of_size(size)) is not None:
                    witness = tuple(Example(name_of(pool.strings[c]), int(target[c])) for c in columns)
                    taught.check(witness)
                    return lesson(Status.OPTIMAL, witness, size, size)
        except Stopped:
            return lesson(Status.UNKNOWN, lower_bound=size, reason=stop.reason(), interrupted=interrupted())
    reason = "No such examples lead the learner to it. Raise the budget, the length or their number."
    return lesson(Status.INFEASIBLE, reason=reason)


class _ExampleCosts:
    """The cost of each example to the target's programs and to the rivals. A wrong label is over budget."""

    def __init__(self, target: NDArray[np.int8], pool: InputPool, cost: int, stop: Stop) -> None:
        self.stop, cost = stop, _cost_to_beat(target, pool, cost, stop)
        self.cost = cost
        """The cost above which no program can be the learner's choice."""
        self.is_first = bool((labelling("o", pool) == target).all())
        own, rivals = [np.zeros((0, len(target)), np.int64)], [np.zeros((0, len(target)), np.int64)]
        for bits, block in programs_within(cost, len(target)):
            allowed = cost >> bits
            runs = run_all(block, pool.strings, max(allowed, pool.steps), stop=stop)
            right = runs.labels == target
            is_own = (right & (runs.steps <= pool.steps)).all(axis=1)
            costs = np.where(
                right & (runs.steps <= allowed), np.minimum(runs.steps, allowed) << bits, cost + 1
            )
            own.append(costs[is_own])
            rivals.append(np.unique(costs[~is_own], axis=0))
        self.own, self.rivals = _undominated(np.vstack(own), stop), _undominated(np.vstack(rivals), stop)

    def witness_of_size(self, size: int) -> tuple[int, ...] | None:
        """The first set of `size` columns that is a witness, or `None` if there is none."""
        if size == 0:
            return () if self.is_first else None
        own, rivals = (np.pad(costs, ((0, 0), (1, 0))) for costs in (self.own, self.rivals))
        return next(self._wins(own, rivals, 0, size), None)

    def _wins(self, own: Integers, rivals: Integers, first: int, size: int) -> Iterator[tuple[int, ...]]:
        """Yield the sets of `size` columns from `first` on that make one of the target's programs cheapest.

        Each row holds a program's cost so far, and then its cost for each of those columns.
        """
        self.stop.check()
        if not len(own):
            return
        if size == 1:
            best, rival = (
                (rows[:, :1] + rows[:, 1:]).min(axis=0, initial=self.cost + 1) for rows in (own, rivals)
            )
            yield from ((first + int(offset),) for offset in np.flatnonzero(best < rival))
            return
        for offset in range(own.shape[1] - size):
            later = self._wins(
                self._shown(own, offset), self._shown(rivals, offset), first + offset + 1, size - 1
            )
            yield from ((first + offset, *columns) for columns in later)

    def _shown(self, rows: Integers, offset: int) -> Integers:
        totals = rows[:, 0] + rows[:, offset + 1]
        left: Integers = rows[totals <= self.cost, offset + 1 :]
        left[:, 0] = totals[totals <= self.cost]
        return left


def _cost_to_beat(target: NDArray[np.int8], pool: InputPool, cost: int, stop: Stop) -> int:
    """The highest cost that matters: the budget, or that of the target's first program if it is less."""
    for bits, block in programs_within(cost, len(target)):
        runs = run_all(block, pool.strings, pool.steps, give_up=True, stop=stop)
        if (is_own := (runs.labels == target).all(axis=1)).any():
            return min(cost, int(runs.steps[is_own].sum(axis=1).min()) << bits)
    return cost


def _undominated(costs: Integers, stop: Stop) -> Integers:
    """Drop the programs that another one matches or beats on every example."""
    rest, kept = costs[np.argsort(costs.sum(axis=1), kind="stable")], [costs[:0]]
    while len(rest):
        stop.check()
        kept.append(rest[:1].copy())
        rest = rest[(rest < rest[0]).any(axis=1)]
    return np.vstack(kept)
