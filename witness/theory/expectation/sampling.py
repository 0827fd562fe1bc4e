"""Sampling priors that are constant on each batch. Masses are relative: the caller divides by their sum."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from math import comb, factorial

from witness.errors import InputError, quoted, unknown_name
from witness.model.numbers import positive
from witness.theory.interval import Interval, total_of

NAMES = ("uniform", "learning", "geometric", "poisson", "zeta", "elias-gamma")
_DIVERGES = Interval(None, None)
_PARAMETER_BELOW = {"geometric": 1, "poisson": 1000, "zeta": 200}
_LATEST_PEAK = 20_000  # the furthest that the largest term of a Poisson sum may lie
_FINEST_PARAMETER = 10**20
_TERMS_SUMMED = 300
_DECIMALS = Context(prec=50)
_POWER_ERROR = Fraction(1, 10**40)  # a relative error, far above what 50 digits lose


class Sampling(ABC):
    """A sampling prior, which gives batch k the mass V_k. `before` counts the concepts of earlier batches."""

    @abstractmethod
    def mass(self, k: int, count: int, before: int) -> Interval:
        """V_k, for a batch of `count` concepts."""

    @abstractmethod
    def moment(self, first: int, before: int, degree: int, base: Fraction) -> Interval:
        """The sum of V_k · k^degree · base^k over all k from `first` on."""


@dataclass(frozen=True)
class Geometric(Sampling):
    """The sampling prior V_k = p(1 − p)^(k − 1)."""

    p: Fraction

    def mass(self, k: int, count: int, before: int) -> Interval:
        return Interval.exactly(self.p * (1 - self.p) ** (k - 1))

    def moment(self, first: int, before: int, degree: int, base: Fraction) -> Interval:
        return Interval.exactly(self.p / (1 - self.p)) * power_series(first, degree, base * (1 - self.p))


@dataclass(frozen=True)
class Poisson(Sampling):
    """The sampling prior V_k ∝ rate^k / k!, which favours the batches near `rate` (the paper's section 7)."""

    rate: Fraction

    def mass(self, k: int, count: int, before: int) -> Interval:
        return Interval.exactly(self.rate**k / factorial(k))

    def moment(self, first: int, before: int, degree: int, base: Fraction) -> Interval:
        if base * self.rate > _LATEST_PEAK:
            raise InputError(
                f"The bound's base times the rate of poisson is over {_LATEST_PEAK:,}. Lower one of them."
            )
        return exponential_series(first, degree, base * self.rate)


@dataclass(frozen=True)
class Zeta(Sampling):
    """The sampling prior V_k ∝ (k + shift)^-s, where the shift is 1 if the complexities start at 0."""

    s: Fraction
    shift: int = 0

    def mass(self, k: int, count: int, before: int) -> Interval:
        return _power(k + self.shift, -self.s)

    def moment(self, first: int, before: int, degree: int, base: Fraction) -> Interval:
        if self.s <= 1:
            raise InputError("zeta:S sums to infinity on an infinite class unless S is above 1. Raise S.")
        if self.shift:
            raise InputError("zeta on an infinite class needs complexities from 1. Add 1 to each of them.")
        return _DIVERGES if base > 1 else zeta_from(first, self.s - degree)


@dataclass(frozen=True)
class EliasGamma(Sampling):
    """The sampling prior that weighs the j-th concept by the j-th codeword, evened out in each batch."""

    def mass(self, k: int, count: int, before: int) -> Interval:
        return Interval.exactly(_mass_after(before) - _mass_after(before + count))

    def moment(self, first: int, before: int, degree: int, base: Fraction) -> Interval:
        left = Interval.exactly(_mass_after(before))
        if degree == 0 and base == 1:
            return left
        # Nothing says how many concepts the later batches have, and so how far out that mass lies.
        return Interval((left * Interval.exactly(first**degree * base**first)).lower, None)


def named_sampling(text: str, least_complexity: int = 1) -> Sampling:
    """Read "geometric:P", "poisson:L", "zeta:S" or "elias-gamma"."""
    name, _, parameter = text.partition(":")
    if name not in NAMES:
        raise unknown_name("sampling prior", text, NAMES)
    if text == "elias-gamma":
        return EliasGamma()
    if name not in _PARAMETER_BELOW:
        raise InputError(
            f"The sampling prior {quoted(text)} does not fit here. "
            "Give geometric:P, poisson:L, zeta:S or elias-gamma."
        )
    if not parameter:
        raise InputError(
            f"The sampling prior {name} needs a parameter. Write it like geometric:1/6, poisson:3 or zeta:5."
        )
    number = positive(parameter, f"The parameter of {name}")
    if number >= (limit := _PARAMETER_BELOW[name]):
        raise InputError(f"The parameter of {name} is {quoted(parameter)}. Give a number below {limit}.")
    if number.denominator > _FINEST_PARAMETER:
        raise InputError(f"The parameter of {name} is {quoted(parameter)}. Round it to 20 decimal places.")
    if name == "poisson":
        return Poisson(number)
    return Geometric(number) if name == "geometric" else Zeta(number, int(least_complexity == 0))


def power_series(first: int, degree: int, ratio: Fraction) -> Interval:
    """The sum of k^degree · ratio^k from k = `first` on. Shifting k by one gives it from the lower degrees.

    >>> power_series(1, 1, Fraction(1, 2)).value
    Fraction(2, 1)
    """
    if ratio >= 1:
        return _DIVERGES
    sums: list[Fraction] = []
    for d in range(degree + 1):
        shifted = sum(comb(d, j) * sums[j] for j in range(d))
        sums.append((first**d * ratio**first + ratio * shifted) / (1 - ratio))
    return Interval.exactly(sums[-1])


def exponential_series(first: int, degree: int, x: Fraction) -> Interval:
    """The sum of k^degree · x^k / k! from k = `first` on, where `first` is at least 1.

    The ratio of a term to the one before falls. Once it is below a half, the rest is less than the last term.
    """
    k, total, term = first, Decimal(0), Decimal(1)  # in units of the first term
    with localcontext(_DECIMALS):
        while True:
            ratio = Decimal(x.numerator) / x.denominator / (k + 1) * (Decimal(k + 1) / k) ** degree
            total += term
            if 2 * ratio < 1 and term < total.scaleb(-45):
                break
            k, term = k + 1, term * ratio
    value = Fraction(total) * first**degree * x**first / factorial(first)
    return Interval(value * (1 - _POWER_ERROR), value * (1 + _POWER_ERROR)).shortened()


def zeta_from(first: int, s: Fraction) -> Interval:
    """The sum of k^-s from k = `first` on.

    Past the terms that are added up, two successive Euler–Maclaurin sums enclose the rest, as the
    derivatives of x^-s alternate in sign.
    """
    if s <= 1:
        return _DIVERGES
    n = first + _TERMS_SUMMED
    most = n / (s - 1) + Fraction(1, 2) + s / (12 * n)
    least = most - s * (s + 1) * (s + 2) / (720 * n**3)
    head = total_of(_power(k, -s) for k in range(first, n))
    return (head + _power(n, -s) * Interval(least, most)).shortened()


def _power(k: int, exponent: Fraction) -> Interval:
    if exponent.denominator == 1:
        return Interval.exactly(Fraction(k) ** exponent.numerator)
    value = Fraction(_DECIMALS.power(k, _DECIMALS.divide(exponent.numerator, exponent.denominator)))
    return Interval(value * (1 - _POWER_ERROR), value * (1 + _POWER_ERROR))


def _mass_after(count: int) -> Fraction:
    """The weight of the codewords after the first `count`.

    Those from 2^i to 2^(i + 1) − 1 have 2i + 1 bits.
    """
    i = (count + 1).bit_length() - 1
    return Fraction(1, 2**i) - Fraction(count + 1 - 2**i, 2 ** (2 * i + 1))
