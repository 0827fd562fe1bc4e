"""Exact decisions about decay^k, without writing out a power that may have millions of digits."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from witness.model.limits import MAX_DIGITS

Answer = TypeVar("Answer")

_FIRST_BITS = 128
_SHORT_BITS = 2048  # a power this short is quicker to compute than to enclose


def at_power(monotone: Callable[[Fraction], Answer], decay: Fraction | int, exponent: int) -> Answer:
    """`monotone(decay**exponent)`, for a decay above 0 and at most 1.

    The power is enclosed ever more tightly until both ends give one answer. Only a tie needs it in full,
    and then it is no longer than the number that it ties with.

    >>> at_power(lambda power: power < Fraction(1, 3), Fraction("0.999999"), 10**9)
    True
    """
    bits, in_full = _FIRST_BITS, (decay.denominator - 1).bit_length() * exponent
    while in_full > max(bits, _SHORT_BITS):
        low, high = map(monotone, power_bounds(decay, exponent, bits))
        if low == high:
            return low
        bits *= 4
    return monotone(Fraction(decay) ** exponent)


def is_too_long(decay: Fraction, exponent: int) -> bool:
    """Whether `decay**exponent` has more digits than a number in a file may have."""
    return exponent * math.log10(decay.denominator) > MAX_DIGITS


def power_bounds(decay: Fraction | int, exponent: int, bits: int) -> tuple[Fraction, Fraction]:
    """A lower and an upper bound on `decay**exponent`, computed with `bits` binary places."""
    base = (decay.numerator << bits) // decay.denominator
    low = high = 1 << bits
    for digit in f"{exponent:b}":
        low, high = low * low >> bits, -(-high * high >> bits)
        if digit == "1":
            low, high = low * base >> bits, -(-high * (base + 1) >> bits)
    return Fraction(low, 1 << bits), Fraction(high, 1 << bits)
