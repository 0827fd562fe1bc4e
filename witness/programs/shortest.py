"""Teaching the learner that prefers the shortest program, with the ordinary solver."""

import time
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Unpack

import numpy as np

from witness.errors import InputError, quoted
from witness.model.numbers import Number
from witness.model.question import Question
from witness.model.results import Result
from witness.model.stop import Stop, abrupt, checked_time_limit, interruptible
from witness.model.table.concept_class import ConceptClass
from witness.problems.arguments import Costs, Keywords, job_for, spelled_out
from witness.programs.census import DEFAULT_INDEX_BITS, take_census
from witness.programs.machine import labelling
from witness.programs.pool import DEFAULT_LENGTH, DEFAULT_STEPS, InputPool
from witness.theory.batches import Batch, batches, total_size
from witness.theory.interval import Interval, total_of

_LEAST_SECONDS = 0.3  # the least time for listing and for solving, which are worth a small overrun


@dataclass(frozen=True)
class Expectation:
    """The expected TD_w of the labellings that programs compute. The tail makes the sums intervals."""

    batches: list[Batch]
    weighted_sum: Interval
    """The sum of 2^-K · TD_w, which is what Proposition 1 bounds by 1 + √2."""
    mean: Interval
    """The weighted sum with the weights scaled to sum to 1."""

    @property
    def settled(self) -> bool:
        """Whether every listed concept's value is proved."""
        return all(batch.settled for batch in self.batches)


@spelled_out
def teach(
    program: str,
    rho: Number | None = None,
    *,
    index_bits: int = DEFAULT_INDEX_BITS,
    max_length: int = DEFAULT_LENGTH,
    steps: int = DEFAULT_STEPS,
    backend: str = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    measure: str = "preference",
    costs: Costs | None = None,
    **options: Unpack[Keywords],
) -> Result:
    """TD_w, or TD_w^[ρ], of what a program computes, in the class `concepts(index_bits, max_length, steps)`.

    The result names the concept's first program. The other options are those of `witness.solve`.

    >>> result = teach("><>o", index_bits=8)
    >>> result.concept, result.size
    ('>o', 1)
    """
    with interruptible():
        teacher = ProgramTeacher(program, index_bits, InputPool(max_length, steps), time_limit)
        return teacher.teach(
            measure=measure, rho=rho, costs=costs, backend=backend, workers=workers, **options
        )


class ProgramTeacher:
    """Lists the programs once, and then answers questions about one of them, all within one time limit."""

    def __init__(self, program: str, index_bits: int, pool: InputPool, time_limit: float | None) -> None:
        self._program, self._began = program, time.monotonic()
        self._seconds = checked_time_limit(time_limit)
        with abrupt():
            labels = labelling(program, pool)  # refuses a bad program before the long work
        listing = Stop(None if self._seconds is None else max(self._seconds, _LEAST_SECONDS))
        self.cls, self._why_short = take_census(index_bits, pool, listing)
        self.row: int | None = next(
            iter(np.flatnonzero((self.cls.codes == labels).all(axis=1)).tolist()), None
        )
        """The row that the program computes; `None` if the time ran out before it was listed."""
        if self.row is None and self._why_short is None:
            raise InputError(
                f"No listed program labels the pool as {quoted(program)} does. "
                "Raise the number of index bits."
            )

    def teach(self, **options: Any) -> Result:
        """Answer one question. The options are those of `witness.solve`, apart from the time limit."""
        seconds = self._seconds
        if seconds is not None:
            seconds = max(self._began + seconds - time.monotonic(), min(seconds, _LEAST_SECONDS))
        job = job_for(self.cls, time_limit=seconds, **options)
        # Every listed concept outweighs all later ones, so they have no bearing on plain TD_w.
        if self.row is not None and (self._why_short is None or job.problem.question == Question()):
            result = job.solve(self.row)
            return replace(result, reason=" ".join(filter(None, (result.reason, self._why_short))) or None)
        name = self._program if self.row is None else self.cls.concepts[self.row]
        reason = f"{Stop().reason()} {self._why_short}"
        return replace(job.not_reached(0), concept=name, reason=reason)


def expected(
    cls: ConceptClass,
    *,
    backend: str = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    symmetry: bool = True,
) -> Expectation:
    """The expected TD_w of a class from `concepts`, when a concept is sampled with its weight 2^-K.

    The options are those of `witness.solve_all`.
    """
    if not isinstance(cls, ConceptClass) or cls.tail is None or cls.complexity is None:
        raise InputError(f"The class is {quoted(cls)}. Give one from witness.programs.concepts.")
    solved = batches(cls, None, backend=backend, time_limit=time_limit, workers=workers, symmetry=symmetry)
    listed = total_of(total_size(batch.results).per(2**batch.complexity) for batch in solved)
    # Later programs may add no concept at all, or fill the tail with concepts that need the whole pool.
    weighted_sum = listed + Interval.of(0, cls.tail.mass * len(cls.instances))
    mass = sum(map(cls.weight, range(len(cls))), cls.tail.mass)
    return Expectation(solved, weighted_sum, weighted_sum / Interval.exactly(mass))


def proposition_9(size: Fraction | int, rho: Fraction, complexity: int) -> Fraction | None:
    """Proposition 9's bound on TD_w^[ρ], given TD_w as `size`. There is none at ρ = 1.

    >>> proposition_9(0, Fraction(3, 4), 1)
    Fraction(6, 1)
    """
    return None if rho == 1 else size + rho / (1 - rho) * (1 << complexity)
