"""Labels that stand for several states: a set of them, or a range of numbers."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from witness.errors import InputError, checking_method_keywords
from witness.model.numbers import Number, Ratio, exact, exact_text, simplest

_NUMERAL = re.compile(r"[+-]?(?:\d{1,400}(?:\.\d{0,400})?|\.\d{1,400})(?:[eE][+-]?\d{1,3})?", re.ASCII)


@checking_method_keywords
@dataclass(frozen=True, init=False, repr=False)
class Range:
    """A cell that may be any number from `low` to `high`, both included. The ends are exact.

    >>> print(Range(3, 5), Range("0.1", "1/3"), Range(-2, -1), sep="; ")
    3-5; 0.1-1/3; -2 to -1
    """

    low: int | Fraction
    high: int | Fraction

    def __init__(self, low: Number, high: Number) -> None:
        object.__setattr__(self, "low", simplest(exact(low, "A range's low end")))
        object.__setattr__(self, "high", simplest(exact(high, "A range's high end")))
        if self.low > self.high:
            raise InputError(f"The range {str(self)[:60]} runs backwards. Give the lower end first.")

    def __str__(self) -> str:
        low, high = decimal_text(self.low), decimal_text(self.high)
        return low if low == high else f"{low}{' to ' if self.low < 0 else '-'}{high}"

    def __repr__(self) -> str:
        ends = (end if isinstance(end, int) else decimal_text(end) for end in (self.low, self.high))
        return f"Range({', '.join(map(repr, ends))})"


State = int | float | str | Range
Label = State | frozenset[State]


class States(frozenset[State]):
    """A `frozenset` that prints in a fixed order.

    >>> print(States({"white", "red"}))
    red/white
    """

    __slots__ = ()

    def __str__(self) -> str:
        return "/".join(map(str, sorted(self, key=place_of)))

    def __repr__(self) -> str:
        return f"frozenset({{{', '.join(map(repr, sorted(self, key=place_of)))}}})"


def states_of(label: Label) -> Collection[State]:
    """The states that a label allows. A plain label is the set of one."""
    return label if isinstance(label, frozenset) else (label,)


def one_label(states: Collection[State]) -> Label:
    """The label that allows just these states."""
    distinct = States(states)
    return next(iter(distinct)) if len(distinct) == 1 else distinct


def place_of(label: Label) -> tuple[int, Any]:
    """The key that orders an alphabet: numbers, texts, ranges, sets."""
    if isinstance(label, frozenset):
        return 3, sorted(map(place_of, label))
    return (2, (label.low, label.high)) if isinstance(label, Range) else (isinstance(label, str), label)


def ends_of(state: int | float | Range) -> tuple[int | Fraction, int | Fraction]:
    """The least and the greatest number of a state. A float means its decimal text."""
    if isinstance(state, Range):
        return state.low, state.high
    number = state if isinstance(state, int) else Fraction(Decimal(repr(state)))
    return number, number


def ratios_of(state: int | float | Range) -> tuple[Ratio, Ratio]:
    """The ends of a state as numerators and denominators, which are faster than `ends_of`'s fractions."""
    if isinstance(state, Range):
        return state.low.as_integer_ratio(), state.high.as_integer_ratio()
    ratio = (state, 1) if isinstance(state, int) else Decimal(repr(state)).as_integer_ratio()
    return ratio, ratio


def span(low: int | Fraction, high: int | Fraction) -> int | float | Range:
    """The state from one number to another. A single number is a `Range` only if no float spells it.

    >>> span(2, 2), span(Fraction(1, 10), Fraction(1, 10)), span(Fraction(1, 3), Fraction(1, 3))
    (2, 0.1, Range('1/3', '1/3'))
    """
    if low == high and low.denominator == 1:
        return low.numerator
    if low == high and -(2**53) < low < 2**53 and ends_of(float(low))[0] == low:
        return float(low)
    return Range(low, high)


def united(labels: Iterable[Label], is_measured: bool) -> Label:
    """The label of a group: the union of its members' states, with the span of their measurements.

    >>> print(united([1, 4, "none"], False), united([1, 4, "none"], True))
    1/4/none none/1-4
    """
    states = {state for label in labels for state in states_of(label)}
    ends = [end for state in states if is_measured and not isinstance(state, str) for end in ends_of(state)]
    if ends:
        states = {span(min(ends), max(ends)), *(state for state in states if isinstance(state, str))}
    return one_label(states)


def measured(label: Label) -> Label:
    """What a label means in a column of measurements, where a text that spells a number is that number.

    >>> [measured(label) for label in ("0.50", "007", "1e3", "long")]
    [0.5, 7, 1000, 'long']
    """
    if isinstance(label, frozenset):
        return one_label([state for part in label for state in states_of(measured(part))])
    if isinstance(label, str) and _NUMERAL.fullmatch(label):
        number = Fraction(Decimal(label))
        return span(number, number)
    return label


def decimal_text(number: int | Fraction) -> str:
    """A number as a decimal if that ends, and as a fraction if not."""
    places = number.denominator.bit_length() - 1
    shifted, rest = divmod(abs(number.numerator) * 10**places, number.denominator)
    if rest or not places:
        return exact_text(number)
    digits = exact_text(shifted).zfill(places + 1)
    return f"{'-' if number < 0 else ''}{digits[:-places]}.{digits[-places:].rstrip('0')}"
