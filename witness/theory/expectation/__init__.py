"""The expected teaching dimension E_v[TD_w], under a sampling prior v apart from the learning prior w."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import isqrt

from witness.errors import InputError, WitnessWarning
from witness.model.numbers import Number, non_negative, whole
from witness.model.results import Result
from witness.model.table.concept_class import ConceptClass, checked_class
from witness.model.table.names import one_each
from witness.model.table.prior import Tail
from witness.theory.batches import Batch, batch_bound, batches, rows_by_batch, size_of
from witness.theory.expectation.growth import Moment
from witness.theory.expectation.sampling import named_sampling
from witness.theory.expectation.series import (
    BatchBounds,
    Expected,
    Term,
    TermPart,
    disorder,
    rest_term,
    summed,
)
from witness.theory.interval import Interval, total_of

SamplingPrior = str | Mapping[str, Number] | Iterable[Number]

_MOST_TERMS = 1000
_FEWEST_SHOWN = 20
_CODE_LENGTHS = 200  # past these, Proposition 1's terms sum to under 10^-24


def expected(
    cls: ConceptClass | None = None,
    sampling: SamplingPrior = "learning",
    rho: Number | None = None,
    *,
    bound: Number | None = None,
    at_least: Number | None = None,
    all_instances: bool = False,
    terms: int = 8,
    by_cost: bool = False,
    backend: str = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    symmetry: bool = True,
) -> Expected:
    """Compute E_v[TD_w], or E_v[TD_w^[ρ]]: exactly on a finite class, and as an interval on an infinite one.

    Args:
        cls: A class. With a tail, `bound` or `at_least` it is the first batches of an infinite one.
            Without a class, the result is Eq. 8's sum alone.
        sampling: "learning" for v = w, "uniform", "geometric:P", "poisson:L", "zeta:S", "elias-gamma", or a
            weight for each concept, as a list or by name. Concepts that are not named are never sampled.
        rho: The posterior that each witness must give its target.
        bound: D_k, a formula that the average of no unlisted batch k exceeds, such as "3k^3". For
            "elias-gamma" without a class, also "batch" for the batch bound and "paper" for 2√N_≤k.
        at_least: A formula that the average of no unlisted batch is below.
        all_instances: The infinite class has no useful instances beyond the table's. Otherwise a
            minimum on the table is only an upper bound.
        terms: How many batches to list. A class has all of its terms, and shows at least 20 singly.
        by_cost: Average the least cost, such as the teaching size, and not the number of examples.

    >>> from witness.families import monomials
    >>> expected(monomials(2)).value, expected(sampling="geometric:1/6", bound="k^2").total.upper
    (Fraction(7, 4), Fraction(66, 1))
    """
    if cls is None:
        if rho is not None:
            raise InputError("ρ is for the concepts of a class. Give a class, or leave ρ out.")
        if by_cost:
            raise InputError("--by-cost is for the costs of a class. Give a class, or leave it out.")
        return _from_bounds_alone(sampling, bound, at_least, whole(terms, "terms", least=1))
    cls = checked_class(cls)
    limits = BatchBounds.parse(at_least, bound) if cls.tail or (bound, at_least) != (None, None) else None
    if limits and rho and not cls.tail:
        raise InputError("A posterior depends on the concepts that are not listed. Give the class a tail.")
    masses, moment = _masses(cls, sampling, infinite=limits is not None)
    rest = [rest_term(moment, limits)] if limits and moment else []
    solved = batches(
        cls, rho, by_cost=by_cost, backend=backend, time_limit=time_limit, workers=workers, symmetry=symmetry
    )
    bounds_of = partial(_over_all_instances, by_cost=by_cost) if limits and not all_instances else size_of
    listed = [
        _term(batch, [masses[row] for row in rows], list(map(bounds_of, batch.results)), limits)
        for batch, rows in zip(solved, rows_by_batch(cls).values(), strict=True)
    ]
    shares = [TermPart(name, cls.weight(row), masses[row]) for row, name in enumerate(cls.concepts)]
    found = summed(listed + rest, shares)
    if not isinstance(sampling, str):  # weights may be a slip, whereas a named prior was chosen as it is
        found = replace(found, warnings=disorder(shares))
    found = replace(found, most_shown=max(_FEWEST_SHOWN, whole(terms, "terms", least=1)))
    for message in found.warnings:
        warnings.warn(message, WitnessWarning, stacklevel=3)
    scope = "with this tail" if cls.tail else None
    if all_instances or not limits:
        scope = solved[0].results[0].scope
    return replace(found, scope=scope, settled=solved.settled, measure=solved.measure, reason=solved.reason)


def _term(batch: Batch, masses: list[Interval], sizes: list[Interval], limits: BatchBounds | None) -> Term:
    k, mass = batch.complexity, total_of(masses)
    if len(set(masses)) > 1 or not mass.lower:
        return Term.of_sum(k, batch.count, mass, total_of(map(Interval.__mul__, masses, sizes)))
    average = total_of(sizes).per(batch.count)
    return Term.of_average(k, batch.count, mass, limits.fill(k, average) if limits else average)


def _over_all_instances(result: Result, by_cost: bool) -> Interval:
    """Bounds on a target's optimum if there are unlisted instances. One may do alone, at no cost."""
    return Interval.of(int(result.lower_bound != 0 and not by_cost), result.cost)


def _masses(
    cls: ConceptClass, sampling: SamplingPrior, infinite: bool
) -> tuple[list[Interval], Moment | None]:
    """Each concept's relative weight under v, and the sums over the batches that are not listed."""
    if not isinstance(sampling, str) or sampling == "uniform":
        if infinite:
            raise InputError(
                "This sampling prior gives no chance to the concepts that an infinite class does not list. "
                "Give learning, geometric:P, poisson:L, zeta:S or elias-gamma."
            )
        weights = [1] * len(cls) if isinstance(sampling, str) else _given_weights(cls, sampling)
        return [Interval.exactly(weight) for weight in weights], None
    rows = rows_by_batch(cls)
    if sampling == "learning":
        if infinite and not cls.tail:
            raise InputError(
                "v = w needs the weight of the concepts that are not listed. Give the class a tail, "
                "or sample by geometric:P, poisson:L, zeta:S or elias-gamma."
            )
        moment = partial(_tail_moment, cls.tail, max(rows) + 1) if cls.tail else None
        return [Interval.exactly(cls.weight(row)) for row in range(len(cls))], moment
    prior, masses, before = named_sampling(sampling, min(rows)), {}, 0
    for k, members in rows.items():
        masses.update(dict.fromkeys(members, prior.mass(k, len(members), before).per(len(members))))
        before += len(members)
    return [masses[row] for row in range(len(cls))], partial(prior.moment, max(rows) + 1, before)


def _tail_moment(tail: Tail, first: int, degree: int, base: Fraction) -> Interval:
    """Bounds on a tail's `Moment`. Its batches are unknown, so only a constant has a finite upper bound."""
    least = Fraction(0) if tail.at_most else tail.mass * first**degree * base**first
    return Interval(least, tail.mass if degree == 0 and base == 1 else None)


def _given_weights(cls: ConceptClass, given: Mapping[str, Number] | Iterable[Number]) -> list[Fraction]:
    if isinstance(given, Mapping):
        by_row = {cls.index(name): weight for name, weight in given.items()}
        given = [by_row.get(row, 0) for row in range(len(cls))]
    items = zip(cls.concepts, one_each(given, len(cls), "sampling weights", "concept"), strict=True)
    weights = [non_negative(weight, f"The sampling weight of {name!r}") for name, weight in items]
    if not any(weights):
        raise InputError("Every sampling weight is 0. Give some concept a positive one.")
    return weights


def _from_bounds_alone(
    sampling: SamplingPrior, bound: Number | None, at_least: Number | None, terms: int
) -> Expected:
    """Sum Eq. 8 without a class. Under Elias gamma, batch k is the 2^(k − 1) codewords of one length."""
    if bound is None or not isinstance(sampling, str) or sampling in ("learning", "uniform"):
        raise InputError("Give a class, or a sampling prior and a bound, such as geometric:1/6 and k^2.")
    if terms > _MOST_TERMS:
        raise InputError(f"Too many terms are asked for. Give at most {_MOST_TERMS:,}.")
    by_counting = sampling == "elias-gamma" and bound in ("batch", "paper")
    prior = named_sampling("geometric:1/2" if sampling == "elias-gamma" else sampling)
    limits = BatchBounds.parse(at_least, "2 * 1.5^k" if by_counting else bound)  # 1.5 is above √2
    assert limits.upper
    last, found = terms + _CODE_LENGTHS * by_counting, []
    for k in range(1, last + 1):
        most = _counting_bound(k, str(bound)) if by_counting else limits.upper.at(k)
        if most < (least := max(limits.lower.at(k), Fraction(0))):
            raise InputError(f"For batch {k} the bound is below 0 or below the lower bound. Correct it.")
        count = 2 ** (k - 1) if sampling == "elias-gamma" else None
        found.append(Term.of_average(k, count, prior.mass(k, 1, 0), Interval(least, most)))
    later = [*found[terms:], rest_term(partial(prior.moment, last + 1, 0), limits)]
    rest = Term.of_sum(
        None, None, total_of(term.mass for term in later), total_of(term.contribution for term in later)
    )
    return summed([*found[:terms], rest], [])


def _counting_bound(k: int, kind: str) -> Fraction:
    """A bound on the average of 2^(k − 1) concepts among 2^k − 1. A square root is rounded up."""
    if kind == "batch":
        return batch_bound(2 ** (k - 1), 2**k - 1)
    return Fraction(isqrt(4 * (2**k - 1) * 10**40 - 1) + 1, 10**20)
