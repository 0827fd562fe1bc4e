"""What TD, TD_w and TD_w^[ρ] each ask of a witness, apart from the labels."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness.model.cover import Cover, Slack, first_size
from witness.model.cover.bits import Integers
from witness.model.question import Question
from witness.model.table.concept_class import ConceptClass
from witness.model.table.prior import Tail


class Terms(NamedTuple):
    """What a measure asks of one target's witness."""

    hard_count: int
    """The concepts of rank below this must be refuted."""
    slack: Slack | None = None
    """The most that the lighter concepts which survive may weigh; `None` if they do not matter."""
    least_size: int = 0
    """The number of examples that the tail calls for. It exceeds the instances if no number is enough."""


class Shortfall(NamedTuple):
    """Whether some inseparable sets can be hit, but too seldom (`partly`), or not at all (`wholly`)."""

    partly: bool = False
    wholly: bool = False

    @staticmethod
    def of(sizes: Integers) -> "Shortfall":
        """The shortfall of inseparable sets that have these sizes."""
        return Shortfall(bool(sizes.any()), not sizes.all())


@dataclass(frozen=True, eq=False)
class Encoded:
    """A target's cover problem, and the row behind each set."""

    cover: Cover
    hard_rows: NDArray[np.intp]
    soft_rows: NDArray[np.intp]
    inseparable: NDArray[np.intp]
    """The rivals that cannot be refuted often enough. The cover omits them if the question skips them."""
    shortfall: Shortfall


class Measure:
    """The terms that a question sets for the targets of a class."""

    def __init__(self, cls: ConceptClass, question: Question) -> None:
        self._cls, self._question = cls, question
        self.rival_counts: Integers = (
            np.full(len(cls), len(cls))
            if question.measure == "td"
            else cls.ranking.within_margin(question.margin)
        )
        """For each rank, the number of heaviest concepts that include all its rivals."""
        self.doubts_tail = cls.tail is not None and cls.tail.doubts(question)
        """Whether the tail is only a bound, so that a lower bound must hold without it."""

    def terms(self, rank: int, scale: int, with_tail: bool = True) -> Terms:
        """The terms for the target of this rank, if the weights are multiplied by `scale`."""
        cls, question, rivals = self._cls, self._question, self.rival_counts.item(rank)
        tail, weight = cls.tail if with_tail else None, cls.weight(cls.ranking.order.item(rank))
        if question.max_cost is not None:
            return Terms(0, Slack())  # every concept is soft, and a budget has no slack of its own
        if question.measure == "td":  # a tail can never be refuted in full
            return Terms(rivals, None, len(cls.instances) + 1 if tail else 0)
        least_size = 0 if tail is None else self._size_to_beat(tail, weight / question.margin)
        if not (rho := question.rho):
            return Terms(rivals, None, least_size)
        # w / (w + survivors + tail) ≥ ρ is the same as survivors ≤ w(1 − ρ)/ρ − tail.
        (top, bottom), (reached, whole) = weight.as_integer_ratio(), rho.as_integer_ratio()
        allowance = Fraction(top * scale * (whole - reached), bottom * reached)
        if tail is None:
            return Terms(rivals, Slack(allowance))
        slack = Slack(allowance, tail.mass * scale, tail.decay)
        return Terms(
            rivals, slack, max(least_size, first_size(lambda size: slack.at(size) >= 0, len(cls.instances)))
        )

    def _size_to_beat(self, tail: Tail, weight: Fraction) -> int:
        """The number of examples after which no concept of the tail can weigh as much as `weight`."""
        if tail.mass < weight or (tail.max_weight is not None and tail.max_weight < weight):
            return 0
        examples = first_size(lambda size: tail.is_below(weight, size), len(self._cls.instances))
        return examples + self._question.least_hits - 1


def demands_of(question: Question, sizes: Integers) -> Integers | None:
    """The hits that sets of these sizes need; `None` for one each."""
    if question.redundancy == 1:
        return None
    most = min(question.redundancy, 2**62)
    return sizes.clip(1, most) if question.best_effort else np.full(len(sizes), most)
