"""The learner's preferences: exact weights in order, and the tail of an infinite class."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError, checking_method_keywords, quoted
from witness.model.cover.decay import at_power
from witness.model.numbers import Number, check_denominator, common_denominator, positive
from witness.model.question import Question

USUAL_BITS = 128  # so fine that only a witness within 10^-30 of ρ needs finer weights


@checking_method_keywords
@dataclass(frozen=True, init=False)
class Tail:
    """All the concepts that a table does not list.

    Of their `mass`, `mass · decay^k` is left after k examples. `max_weight`, if given, bounds
    the weight of each one of them. With `at_most`, what is left is only known to be no more than that.

    >>> Tail("0.03", decay="1/2").remaining(2)
    Fraction(3, 400)
    """

    mass: Fraction
    decay: Fraction
    max_weight: Fraction | None
    at_most: bool

    def __init__(
        self, mass: Number, decay: Number = 1, max_weight: Number | None = None, at_most: bool = False
    ) -> None:
        if at_most not in (True, False):
            raise InputError(f"The tail's at_most is {quoted(at_most)}. Give true or false.")
        object.__setattr__(self, "at_most", bool(at_most))
        bound = None if max_weight is None else positive(max_weight, "The tail's max_weight")
        object.__setattr__(self, "mass", positive(mass, "The tail's mass"))
        object.__setattr__(self, "decay", positive(decay, "The tail's decay"))
        object.__setattr__(self, "max_weight", bound)
        if self.decay > 1:
            raise InputError(f"The tail's decay is {decay}. Give a number above 0 and at most 1.")

    def doubts(self, question: Question) -> bool:
        """Whether a lower bound must hold without this tail, because its mass is only an upper bound.

        That never applies to TD or to ρ = 1, which have no witness under any tail, however light.
        """
        return self.at_most and question.measure != "td" and question.rho != 1

    def remaining(self, examples: int) -> Fraction:
        """The mass that is left after so many examples."""
        return self.mass if self.decay == 1 else self.mass * self.decay**examples

    def is_below(self, weight: Fraction, examples: int) -> bool:
        """Whether less than this weight is left after so many examples."""
        return at_power(lambda power: self.mass * power < weight, self.decay, examples)


class WholeWeights(NamedTuple):
    """The weight at each rank times `scale`, rounded down: int64 if the total fits, else Python integers."""

    at_rank: NDArray[Any]
    scale: int
    is_exact: bool
    """Whether nothing was lost in the rounding."""


class Ranking:
    """The concepts from heaviest to lightest. A concept's *rank* is its place in that order.

    Without a prior each of the `count` concepts weighs 1.
    """

    def __init__(self, prior: Sequence[Fraction] | None, count: int) -> None:
        self._levels, self._level_at = [(1, 1)], np.zeros(count, np.intp)
        self.order: NDArray[np.intp] = np.arange(count)
        """The row at each rank. Ties keep the order of the table."""
        self.rank_of = self.order
        """The rank of each row."""
        if prior is not None:
            ratios = [weight.as_integer_ratio() for weight in prior]
            distinct = sorted(dict(zip(ratios, prior, strict=True)).values(), key=_size, reverse=True)
            self._levels = [weight.as_integer_ratio() for weight in distinct]
            number_of = {ratio: number for number, ratio in enumerate(self._levels)}
            level_of = np.array([number_of[ratio] for ratio in ratios], np.intp)
            self.order = np.argsort(level_of, kind="stable")
            self.rank_of, self._level_at = np.argsort(self.order), level_of[self.order]
        self._ends = np.cumsum(np.bincount(self._level_at))
        self.at_least_as_heavy: NDArray[np.intp] = self._ends[self._level_at]
        """For each rank, how many concepts weigh at least as much, itself included."""
        self.is_uniform = len(self._levels) == 1

    def within_margin(self, margin: Fraction) -> NDArray[np.intp]:
        """For each rank, how many concepts weigh at least its weight over the margin, itself included."""
        if margin == 1:
            return self.at_least_as_heavy
        levels, lightest, last = self._levels, [], 0
        for top, bottom in levels:
            top, bottom = top * margin.denominator, bottom * margin.numerator
            while last + 1 < len(levels) and levels[last + 1][0] * bottom >= top * levels[last + 1][1]:
                last += 1
            lightest.append(last)
        return self._ends[lightest][self._level_at]

    @cached_property
    def usual(self) -> WholeWeights:
        """Whole weights that are cheap to hold. They are exact unless the common denominator is very long."""
        return self.rounded(USUAL_BITS)

    @cached_property
    def exact(self) -> WholeWeights:
        """The weights over their common denominator. They are refused if they would fill the memory."""
        if self.usual.is_exact:
            return self.usual
        return self._scaled(common_denominator(self._levels, "distinct weights"), True)

    def rounded(self, bits: int) -> WholeWeights:
        """The weights, rounded so that the lightest has `bits` bits. They are exact if that is no longer."""
        top, bottom = self._levels[-1]
        most_bits, scale = bits + max(0, bottom.bit_length() - top.bit_length() + 1), 1
        for denominator in {bottom for _, bottom in self._levels}:
            if (scale := math.lcm(scale, denominator)).bit_length() > most_bits:
                return self._scaled(1 << most_bits, False)
        return self._scaled(scale, True)

    def _scaled(self, scale: int, is_exact: bool) -> WholeWeights:
        check_denominator(scale, len(self._levels), "distinct weights")
        weights = [top * scale // bottom for top, bottom in self._levels]
        kind = np.int64 if not weights or weights[0] * len(self.order) < 2**62 else object
        return WholeWeights(np.array(weights, kind)[self._level_at], scale, is_exact)


def _size(weight: Fraction) -> tuple[float, Fraction]:
    """A key that sorts weights exactly and quickly. The nearest float never reverses their order."""
    try:
        return float(weight), weight
    except OverflowError:
        return math.inf, weight
