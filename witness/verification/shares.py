"""Replay a partial cover or panel against its definition. This file imports no encoding and no solver."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from witness.errors import VerificationError, listed
from witness.model.numbers import exact_text, posterior_text
from witness.model.question import Question
from witness.model.results import Example
from witness.model.set_system import SetSystem
from witness.model.table.concept_class import ConceptClass
from witness.model.table.names import positions_of
from witness.verification.panels import pairs_together, separates_some, usable_names
from witness.verification.targets import check_choice, checked_budget, costs_by_name, hits_of, total_cost


def check_partial_cover(
    system: SetSystem, prior: Sequence[Fraction] | None, question: Question, witness: Sequence[Example]
) -> tuple[int | Fraction, Fraction]:
    """The cost of some columns, and their share of the rows that can be covered, weighed by the prior."""
    positions = positions_of(system.instances)

    def covered(names: Sequence[str]) -> int | Fraction:
        rows = np.flatnonzero(hits_of(system, [positions[name] for name in names])).tolist()
        return len(rows) if prior is None else sum(prior[row] for row in rows)

    chosen, usable, cost = _checked_choice(system, question, witness)
    return cost, _checked_share(question, covered(chosen), covered(usable))


class PartialPanelReferee:
    """Replays the partial panels of one question. It counts the inseparable pairs only once."""

    def __init__(self, cls: ConceptClass, question: Question) -> None:
        self._cls, self._question, self._usable = cls, question, usable_names(cls, question)
        self._inseparable: int | None = None

    def inseparable(self, late: Callable[[], bool]) -> int:
        """How many pairs all the usable columns leave together. Raises `Stopped` once `late()` is true."""
        if self._inseparable is None:
            self._inseparable = pairs_together(self._cls, self._usable, late)
        return self._inseparable

    def check(self, witness: Sequence[Example], late: Callable[[], bool]) -> tuple[int | Fraction, Fraction]:
        """The cost of some columns, and their share of the pairs that can be separated."""
        cls, question = self._cls, self._question
        chosen, usable, cost = _checked_choice(cls, question, witness)
        if set(chosen) == set(usable):
            return cost, Fraction(1)
        everything, left = pairs_together(cls, [], late), pairs_together(cls, chosen, late)
        if 0 < left == everything and self._inseparable is None and separates_some(cls, usable, late):
            return cost, _checked_share(question, 0, 1)
        return cost, _checked_share(question, everything - left, everything - self.inseparable(late))


def _checked_choice(
    table: ConceptClass | SetSystem, question: Question, witness: Sequence[Example]
) -> tuple[list[str], list[str], int | Fraction]:
    """The chosen columns, all the usable ones, and the cost of the former, if the question allows them."""
    chosen = [example.instance for example in witness]
    check_choice(chosen, question)
    if strangers := set(chosen).difference(table.instances):
        raise VerificationError(f"There are no instances {listed(sorted(strangers))}.")
    cost = checked_budget(total_cost(costs_by_name(table, question), witness), question)
    return chosen, usable_names(table, question), cost


def _checked_share(question: Question, reached: int | Fraction, reachable: int | Fraction) -> Fraction:
    share = Fraction(reached) / reachable if reachable else Fraction(1)
    if question.share is not None and share < question.share:
        raise VerificationError(f"The share is {posterior_text(share)}, below {exact_text(question.share)}.")
    return share
