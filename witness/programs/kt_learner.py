"""The learner that charges for time as well as for length (Eq. 12, after Levin).

A program's Kt on some examples is ℓ + log2 T, for the length ℓ of its codeword and its total steps T
on them. The code compares the integers 2^ℓ · T, which it calls *costs*. Phase b gives each program
2^(b − ℓ) steps, so the first phase in which a program fits the examples holds all the cheapest ones.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from witness.model.progress import under_way
from witness.model.results import Status
from witness.model.stop import Stop, Stopped, checked_time_limit, interruptible
from witness.programs.machine import run_all
from witness.programs.pool import at_most, checked_bits
from witness.programs.syntax import Code, program_blocks, program_text
from witness.strings.examples import LabelledStrings, read_examples
from witness.strings.words import gamma_bits

DEFAULT_BUDGET = 36
MOST_BUDGET = 40

_CELLS_PER_RUN = 1 << 19


@dataclass(frozen=True)
class Guess:
    """The learner's answer. "infeasible" means that no program fits within the budget."""

    status: Status
    programs: tuple[str, ...] = ()
    """The programs of least Kt, in order."""
    cost: int | None = None
    """2^Kt, exactly."""

    @property
    def settled(self) -> bool:
        """Whether more time could not change the answer."""
        return self.status.settled

    @property
    def program(self) -> str | None:
        """The first program of least Kt."""
        return next(iter(self.programs), None)

    @property
    def kt(self) -> float | None:
        """Kt of the examples, in bits."""
        return None if self.cost is None else math.log2(self.cost)


def learn(
    examples: LabelledStrings, budget: int = DEFAULT_BUDGET, *, time_limit: float | None = None
) -> Guess:
    """Find the programs of least Kt that fit some labelled bit strings. Without examples, T counts as 1.

    Args:
        examples: A mapping from bit strings to 0 or 1, a witness, or a text such as "01+ 10-".
        budget: The largest Kt to try, in bits.
        time_limit: Seconds. At the limit the status is "unknown".

    >>> guess = learn("01+ 10-")
    >>> guess.program, guess.kt
    ('>o', 5.0)
    """
    stop, budget = Stop(checked_time_limit(time_limit)), checked_kt_budget(budget)
    sample = {checked_bits(string): label for string, label in read_examples(examples).items()}
    phase = 1
    with interruptible(), under_way(lambda: f"Kt: over {phase - 1} bits"):
        for phase in range(1, budget + 1):
            try:
                found = [
                    fitting
                    for bits, block in programs_within(2**phase // max(1, len(sample)), len(sample))
                    for fitting in _fitting(block, bits, sample, 2**phase, stop)
                ]
            except Stopped:
                return Guess(Status.UNKNOWN)
            if found:
                least = min(found)[0]
                return Guess(Status.OPTIMAL, tuple(text for cost, text in found if cost == least), least)
    return Guess(Status.INFEASIBLE)


def checked_kt_budget(budget: object) -> int:
    """Check a user's bound on Kt."""
    return at_most(budget, "The budget", 1, MOST_BUDGET)


def programs_within(most: int, inputs: int) -> Iterator[tuple[int, Code]]:
    """Yield the programs with 2^ℓ ≤ `most`, in blocks small enough to run at once, each with its ℓ."""
    first, rows = 1, max(1, _CELLS_PER_RUN // max(1, inputs))
    while 1 << (bits := gamma_bits(first)) <= most:
        for _, block in program_blocks(first, 2 * first - 1):
            yield from ((bits, block[start : start + rows]) for start in range(0, len(block), rows))
        first *= 2


def _fitting(block: Code, bits: int, sample: dict[str, bool], cost: int, stop: Stop) -> list[tuple[int, str]]:
    """The programs that fit the sample at no more than this cost, with their own costs."""
    runs = run_all(block, list(sample), cost >> bits, give_up=True, stop=stop)
    totals = np.maximum(runs.steps.sum(axis=1), 1)
    fits = (runs.labels == np.array(list(sample.values()))).all(axis=1) & (totals <= cost >> bits)
    return [(int(totals[row]) << bits, program_text(block[row])) for row in np.flatnonzero(fits)]
