"""The expected teaching dimension as a sum over batches, with Eq. 8's bound for those not listed."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

from witness.errors import InputError, checking_method_keywords, quoted, worded
from witness.formats.files import FilePath
from witness.model.numbers import Number
from witness.model.results.display import MathText, Sheet, Tabular, data_frame
from witness.theory.expectation.growth import Growth, Moment
from witness.theory.expectation.sampling import named_sampling
from witness.theory.interval import Interval, range_text, total_of, value_and_ends


@dataclass(frozen=True)
class BatchSum:
    """What is known about the sum of TD_w over one batch."""

    complexity: int
    count: int
    lower: int | Fraction
    """A lower bound that is proved over all instances."""
    upper: int | Fraction | None
    """An upper bound from any pool of instances; `None` if some concept has no witness there."""


@dataclass(frozen=True)
class Term:
    """One batch's part of an expectation; or, without a complexity, that of all batches not listed."""

    complexity: int | None
    count: int | None
    mass: Interval
    """V_k, the chance that the target is in this batch."""
    average: Interval | None
    """The expected TD_w of a target from this batch; `None` if none is ever sampled."""
    contribution: Interval

    @property
    def parts(self) -> tuple[Interval, Interval | None, Interval]:
        """The mass, the average and the contribution."""
        return self.mass, self.average, self.contribution

    @staticmethod
    def of_average(complexity: int, count: int | None, mass: Interval, average: Interval) -> "Term":
        """The term of a batch whose concepts share its mass equally."""
        return Term(complexity, count, mass, average, mass * average)

    @staticmethod
    def of_sum(complexity: int | None, count: int | None, mass: Interval, contribution: Interval) -> "Term":
        """The term of a batch whose contribution is known, from which its average follows."""
        average = (contribution / mass).shortened() if mass.lower else None
        return Term(complexity, count, mass, average, contribution)

    def share_of(self, whole: Interval) -> "Term":
        """The same term, with its mass as a share of the whole."""
        mass, contribution = self.mass / whole, self.contribution / whole
        return replace(self, mass=mass.shortened(), contribution=contribution.shortened())


@checking_method_keywords
@dataclass(frozen=True)
class Expected(Tabular):
    """An expected teaching dimension, as the sum of its terms."""

    total: Interval
    terms: tuple[Term, ...]
    entropy: float | None
    """The sampling prior's entropy in bits. On an infinite class, the listed concepts' part of it."""
    warnings: tuple[str, ...] = ()
    scope: str | None = None
    settled: bool = True
    """False if the interval was widened by a time limit, by Ctrl-C, or by a tail that is only a bound."""
    measure: str = field(default="TD_w", compare=False)
    """The name of the measure that is averaged."""
    monotone: bool = field(default=True, repr=False)
    """Whether v rises exactly where w does, as the paper's Eq. 7 asks."""
    most_shown: int | None = field(default=None, repr=False, compare=False)
    """How many batches have a row of their own in the table for people."""
    reason: str | None = field(default=None, repr=False, compare=False)
    """Why the expectation is not settled."""

    @property
    def value(self) -> Fraction | None:
        """The expectation, if it is finite and known exactly."""
        return self.total.value

    @property
    def infinite_class(self) -> bool:
        """Whether the last term stands for batches that are not listed."""
        return self.terms[-1].complexity is None

    def as_sheet(self) -> Sheet:
        named = [("rest" if term.complexity is None else term.complexity, term) for term in self.terms]
        folded = slice(self.most_shown or len(named), len(named) - self.infinite_class)
        if len(later := self.terms[folded]) > 1:
            mass, count = total_of(term.mass for term in later), sum(term.count or 0 for term in later)
            together = Term.of_sum(None, count, mass, total_of(term.contribution for term in later))
            named[folded] = [(f"{later[0].complexity} to {later[-1].complexity}", together)]
        rows = ((name, term.count, *map(range_text, term.parts)) for name, term in named)
        headers = [*map(MathText, ("k", "N_k", "V_k")), "average", "contribution"]
        return Sheet(headers, rows, len(named), list(self._notes()))

    def to_dataframe(self) -> Any:
        """A row for each term. A value is missing unless it is known exactly. Its bounds stand beside it."""
        names = [
            name + end for name in ("mass", "average", "contribution") for end in ("", "_lower", "_upper")
        ]
        rows = [
            (term.complexity, term.count, *chain(*map(value_and_ends, term.parts))) for term in self.terms
        ]
        return data_frame(["complexity", "count", *names], rows)

    def plot(self, path: FilePath | None = None, *, overwrite: bool = False) -> Any:
        """A matplotlib figure of the terms, which is also saved if given a path."""
        from witness.theory.plots import plot_expectation

        listed = {term.complexity: term.parts for term in self.terms if term.complexity is not None}
        rest = f", of which later batches: {range_text(self.terms[-1].contribution)}" * self.infinite_class
        return plot_expectation(self.measure, listed, range_text(self.total) + rest).saved(path, overwrite)

    def _notes(self) -> Iterator[str]:
        yield f"E_v[{self.measure}]: {range_text(self.total, fractions=True)}" + f", {self.scope}" * bool(
            self.scope
        )
        if self.total.lower is None:
            listed = (term for term in self.terms if term.complexity is not None)
            taught = all(term.contribution.lower is not None for term in listed)
            yield (
                "The sum of the lower bounds diverges." if taught else "Some sampled concept has no witness."
            )
        elif self.infinite_class and self.terms[-1].contribution.upper is None:
            yield worded("The upper bound diverges. It takes a --bound with a finite sum under this prior.")
        if self.entropy is not None:
            yield f"Entropy of v: {'at least ' * self.infinite_class}{self.entropy:.4f} bits"
        if self.reason:
            yield self.reason


@dataclass(frozen=True)
class BatchBounds:
    """Formulas in k that bound the average TD_w of every batch k of an infinite class."""

    lower: Growth
    upper: Growth | None

    @staticmethod
    def parse(at_least: Number | None, bound: Number | None) -> "BatchBounds":
        """Read the two formulas."""
        return BatchBounds(Growth.parse(at_least or 0), None if bound is None else Growth.parse(bound))

    def summed(self, moment: Moment) -> Interval:
        """Bounds on the sum of V_k times batch k's average, over the batches that `moment` sums."""
        least, most = self.lower.summed(moment).lower, self.upper.summed(moment).upper if self.upper else None
        if most is not None and (least is None or least > most):
            raise InputError("The lower bound on the batches exceeds the upper one. Correct one of them.")
        return Interval(least, most)

    def fill(self, k: int, average: Interval) -> Interval:
        """A listed batch's average, with D_k as its upper bound if it has none."""
        if average.upper is not None or self.upper is None:
            return average
        if average.lower is None or self.upper.at(k) < average.lower:
            raise InputError(f"The bound is below what is proved for batch {k}. Give a larger one.")
        return Interval(average.lower, self.upper.at(k))


def expected_from_batches(
    figures: Iterable[BatchSum],
    sampling: str,
    bound: Number | None,
    at_least: Number | None = None,
) -> Expected:
    """Enclose E_v[TD_w] on an infinite class, of which the first batches are known.

    Args:
        figures: The first batches, in order. A complexity that is passed over has no concepts.
        sampling: "geometric:P", "poisson:L", "zeta:S" or "elias-gamma".
        bound: D_k, a formula in k that no later batch's average TD_w exceeds, such as "3k^3".
        at_least: A formula that no later batch's average is below, over all instances.

    >>> expected_from_batches([BatchSum(1, 1, 1, 1)], "geometric:1/6", "k^2", "k^2").value
    Fraction(66, 1)
    """
    listed, limits = [batch for batch in figures if batch.count], BatchBounds.parse(at_least, bound)
    if not listed or any(a.complexity >= b.complexity for a, b in pairwise(listed)):
        raise InputError(
            "Give at least one batch with concepts, and give the batches in order of complexity."
        )
    prior = named_sampling(sampling, listed[0].complexity)
    before = [0, *accumulate(batch.count for batch in listed)]
    terms, shares = [], []
    for batch, earlier in zip(listed, before, strict=False):
        k, count = batch.complexity, batch.count
        mass = prior.mass(k, count, earlier)
        average = limits.fill(k, Interval.of(batch.lower, batch.upper).per(count))
        terms.append(Term.of_average(k, count, mass, average))
        shares.append(TermPart(f"batch {k}", Fraction(-k), mass.per(count), count))
    moment = partial(prior.moment, listed[-1].complexity + 1, before[-1])
    return summed([*terms, rest_term(moment, limits)], shares)


class TermPart(NamedTuple):
    """Some concepts that are alike under both priors."""

    name: str
    preference: Fraction
    """Any number that grows with the concepts' weight under the learning prior w."""
    mass: Interval
    """Each concept's relative weight under the sampling prior v."""
    concepts: int = 1


def rest_term(moment: Moment, limits: BatchBounds) -> Term:
    """The term of the batches that are not listed."""
    return Term.of_sum(None, None, moment(0, Fraction(1)), limits.summed(moment))


def summed(terms: Sequence[Term], shares: Sequence[TermPart]) -> Expected:
    """Scale the terms so that their masses sum to 1, and add them up."""
    whole = total_of(term.mass for term in terms)
    total = total_of(term.contribution for term in terms) / whole
    scaled = (term.share_of(whole) for term in terms)
    entropy = math.fsum(_entropy((share.mass / whole).lower, share.concepts) for share in shares)
    return Expected(
        total.shortened(), tuple(scaled), entropy if shares else None, monotone=not disorder(shares)
    )


def _entropy(chance: Fraction | None, concepts: int) -> float:
    if not chance:
        return 0.0
    return float(concepts * chance) * (math.log2(chance.denominator) - math.log2(chance.numerator))


def disorder(shares: Sequence[TermPart]) -> tuple[str, ...]:
    """A warning if v does not rise exactly where w does, as Eq. 7 asks; else nothing."""
    ranked = sorted((-share.preference, -(share.mass.lower or 0), share.name) for share in shares)
    for (w, v, name), (next_w, next_v, next_name) in pairwise(ranked):
        if (w < next_w) != (v < next_v):
            learning = "more than" if w < next_w else "as much as"
            sampled = "more often" if v < next_v else "equally often" if v == next_v else "less often"
            return (
                f"The priors are not monotonically related (Eq. 7): {quoted(name)} weighs {learning} "
                f"{quoted(next_name)} for the learner, but per concept is sampled {sampled}.",
            )
    return ()
