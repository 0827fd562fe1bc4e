"""The checks that validation makes on one class, each decided from proved bounds alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from witness.errors import listed, quoted
from witness.model.results import Result
from witness.model.table.concept_class import ConceptClass, first_of_each
from witness.theory.batches import batch_bound, in_batches, size_of, total_size, within_twice_root
from witness.theory.interval import Interval


class CheckOutcome(StrEnum):
    """The outcome of a check, from best to worst."""

    HOLDS = "holds"
    NOT_APPLICABLE = "not applicable"
    UNDECIDED = "undecided"
    VIOLATED = "violated"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class AverageCheck:
    """An average teaching dimension beside its bound."""

    average: Interval
    count: int
    among: int
    """How many concepts the averaged ones must be told from, themselves included."""
    complexity: int | None = None
    """The batch, which is held to the batch bound; `None` for the whole class, held to 2√|C|."""

    @property
    def verdict(self) -> CheckOutcome:
        """Whether the bound holds."""
        if self._allows(self.average.upper):
            return CheckOutcome.HOLDS
        return CheckOutcome.UNDECIDED if self._allows(self.average.lower) else CheckOutcome.VIOLATED

    @property
    def exceeds_twice_root(self) -> bool:
        """Whether the average is proved to be above 2√`among`, as a batch's may be."""
        return self.average.lower is None or not within_twice_root(self.average.lower, self.among)

    @property
    def bound(self) -> float:
        """The bound, for display."""
        return (
            2 * float(self.among**0.5)
            if self.complexity is None
            else float(batch_bound(self.count, self.among))
        )

    @property
    def ratio(self) -> float | None:
        """The best average found, divided by the bound; `None` if there is none, or the bound is 0."""
        return (
            None if self.average.upper is None or not self.bound else float(self.average.upper) / self.bound
        )

    def _allows(self, average: Fraction | None) -> bool:
        if average is None:
            return False
        if self.complexity is None:
            return within_twice_root(average, self.among)
        return average <= batch_bound(self.count, self.among)


def why_not_applicable(cls: ConceptClass) -> str | None:
    """Why the two bounds do not apply to a class; `None` if they do."""
    if cls.tail:
        return "It has a tail, and the bounds are for finite classes."
    if cls.has_unknown_cells:
        return "It has unknown cells, and the bounds need every label."
    if not cls.is_plain:
        return "It has sets of states, ranges or a tolerance, and the bounds need plain labels."
    if cls.groups is not None:
        return "It has groups, and the bounds are for telling single concepts apart."
    if twins := sorted(set(range(len(cls))) - set(first_of_each(cls.codes))):
        names = listed(cls.concepts[row] for row in twins)
        return f"It has twins, and the bounds need distinct rows. These repeat an earlier one: {names}."
    return None


def check_class(results: Sequence[Result]) -> AverageCheck:
    """Check Kushilevitz's theorem, given every concept's TD."""
    return AverageCheck(total_size(results).per(len(results)), len(results), len(results))


def check_batches(cls: ConceptClass, results: Sequence[Result]) -> tuple[AverageCheck, ...]:
    """Check the batch bound, given every concept's TD_w.

    The bound's N counts the concepts that weigh at least as much as the batch's lightest. That is N_≤k if the
    weights fall as the complexity rises, but the bound holds either way.
    """
    rivals = dict(zip(cls.concepts, cls.ranking.at_least_as_heavy[cls.ranking.rank_of].tolist(), strict=True))
    return tuple(
        AverageCheck(
            batch.average,
            batch.count,
            max(rivals[result.concept] for result in batch.results),
            batch.complexity,
        )
        for batch in in_batches(cls, results)
    )


def disagreement(answers: dict[str, Result]) -> str | None:
    """How the back ends contradict each other on one target: one's witness is below another's bound."""
    sizes = {backend: size_of(result) for backend, result in answers.items()}
    for finder, found in sizes.items():
        for prover, proved in sizes.items():
            if found.upper is not None and (proved.lower is None or found.upper < proved.lower):
                claim = "there is none" if proved.lower is None else f"it takes {proved.lower}"
                return (
                    f"For {quoted(answers[finder].concept)}, {finder} finds a witness of size {found.upper}, "
                    f"but {prover} says that {claim}."
                )
    return None
