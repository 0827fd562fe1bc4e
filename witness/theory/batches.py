"""A class in batches of equal complexity, and the bounds on a batch's average TD_w."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import isqrt
from typing import Any

from witness.errors import checking_method_keywords
from witness.formats.files import FilePath
from witness.model.numbers import Number
from witness.model.question import Question
from witness.model.results import Result, Status, heading_of
from witness.model.results.display import MathText, Sheet, Tabular, data_frame, scope_note
from witness.model.settings import Settings
from witness.model.table.concept_class import ConceptClass, checked_class
from witness.problems.job import Job
from witness.runs.run import JobRun
from witness.theory.interval import Interval, range_text, total_of, value_and_ends


@dataclass(frozen=True)
class Batch:
    """The concepts of one complexity k."""

    complexity: int
    cumulative: int
    """N_≤k, the number of concepts in this batch and the earlier ones."""
    results: tuple[Result, ...] = field(repr=False)

    @property
    def count(self) -> int:
        """N_k, the number of concepts."""
        return len(self.results)

    @property
    def settled(self) -> bool:
        """Whether every concept's value is proved."""
        return all(result.status.settled for result in self.results)

    @property
    def average(self) -> Interval:
        """The average TD_w. Its `value` is exact when every result is optimal."""
        return total_size(self.results).per(self.count)

    @property
    def maximum(self) -> Interval:
        """The largest TD_w."""
        lowers = [result.lower_bound for result in self.results]
        uppers = [result.cost for result in self.results]
        return Interval.of(
            *(None if None in ends else max(filter(None, ends), default=0) for ends in (lowers, uppers))
        )


@checking_method_keywords
class Batches(list[Batch], Tabular):
    """A list of batches, the simplest first."""

    by_cost = False
    """Whether the values are least costs, and not numbers of examples."""

    @property
    def settled(self) -> bool:
        """Whether every concept's value is proved."""
        return all(batch.settled for batch in self)

    @property
    def reason(self) -> str | None:
        """Why some values are not proved. If the concepts differ in that, it is the commonest reason."""
        reasons = Counter(result.reason for batch in self for result in batch.results if not result.settled)
        return max(reasons, key=reasons.__getitem__, default=None)

    @property
    def measure(self) -> str:
        """What was solved, such as "TD_w^[0.95]"."""
        return heading_of(self[0].results[0].question) + " by cost" * self.by_cost

    def as_sheet(self) -> Sheet:
        rows = (
            (
                each.complexity,
                each.count,
                each.cumulative,
                range_text(each.average, True),
                range_text(each.maximum, True),
            )
            for each in self
        )
        headers = [
            *map(MathText, ("k", "N_k", "N_≤k")),
            *(part + " cost" * self.by_cost for part in ("average", "maximum")),
        ]
        return Sheet(headers, rows, len(self), [scope_note(self[0].results[0].scope), self.reason])

    def to_dataframe(self) -> Any:
        """A row for each batch, with bounds on its average and maximum, and their values where proved."""
        parts = [f"{part}{end}" for part in ("average", "maximum") for end in ("", "_lower", "_upper")]
        rows = [
            (
                each.complexity,
                each.count,
                each.cumulative,
                *value_and_ends(each.average),
                *value_and_ends(each.maximum),
            )
            for each in self
        ]
        return data_frame(["complexity", "count", "cumulative", *parts], rows)

    def plot(self, path: FilePath | None = None, *, overwrite: bool = False) -> Any:
        """A matplotlib figure of each batch's average and maximum, which is also saved if given a path."""
        from witness.theory.plots import plot_batches

        return plot_batches(
            self.measure, {each.complexity: (each.average, each.maximum) for each in self}
        ).saved(path, overwrite)


def batches(
    cls: ConceptClass,
    rho: Number | None = None,
    *,
    by_cost: bool = False,
    backend: str = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    symmetry: bool = True,
) -> Batches:
    """Solve TD_w, or TD_w^[ρ], for every concept and group the results by complexity.

    Without complexities, concepts of equal weight form a batch, numbered from 1 for the heaviest.
    Examples are counted, whatever they cost, unless `by_cost` asks for the least costs.

    >>> from witness.families import monomials
    >>> [(batch.count, int(batch.average.value)) for batch in batches(monomials(2))]
    [(1, 0), (4, 2), (4, 3)]
    """
    job = Job.of(
        checked_class(cls) if by_cost else without_costs(cls),
        Question.of(rho=rho),
        Settings.of(backend, time_limit, workers, symmetry=symmetry),
    )
    found = in_batches(cls, JobRun(job).results())
    found.by_cost = by_cost
    return found


def without_costs(cls: ConceptClass) -> ConceptClass:
    """The class with every example at cost 1, as teaching dimensions count examples."""
    return cls if checked_class(cls).costs is None else cls.replace(costs=None)


def rows_by_batch(cls: ConceptClass) -> dict[int, list[int]]:
    """The rows of each complexity, the simplest first."""
    complexity = cls.complexity
    if complexity is None:
        rivals = cls.ranking.at_least_as_heavy[cls.ranking.rank_of].tolist()
        number_of = {count: number for number, count in enumerate(sorted(set(rivals)), start=1)}
        complexity = tuple(number_of[count] for count in rivals)
    rows: dict[int, list[int]] = {k: [] for k in sorted(set(complexity))}
    for row, k in enumerate(complexity):
        rows[k].append(row)
    return rows


def in_batches(cls: ConceptClass, results: Sequence[Result]) -> Batches:
    """Group the results, which are in the order of the rows."""
    found, cumulative = Batches(), 0
    for complexity, rows in rows_by_batch(cls).items():
        cumulative += len(rows)
        found.append(Batch(complexity, cumulative, tuple(results[row] for row in rows)))
    return found


def size_of(result: Result) -> Interval:
    """What is proved about the least cost of a witness, which without costs is its size."""
    return Interval.of(result.lower_bound, result.cost)


def total_size(results: Sequence[Result]) -> Interval:
    """What is proved about the sum of the least costs."""
    proved = sum(result.cost or 0 for result in results if result.status is Status.OPTIMAL)
    others = (size_of(result) for result in results if result.status is not Status.OPTIMAL)
    return Interval.exactly(proved) + total_of(others)


def batch_bound(count: int, among: int) -> Fraction:
    """The greatest possible average TD of `count` concepts, within `among` distinct, fully known ones.

    With N = `among`, it is the least t + N/t − 2 for t from 1 to `count`. That is convex in t, with its
    minimum at √N.

    >>> batch_bound(1, 6), batch_bound(100, 100)
    (Fraction(5, 1), Fraction(18, 1))
    """
    choices = (min(count, isqrt(among)), min(count, isqrt(among) + 1))
    return min(t + Fraction(among, t) - 2 for t in choices)


def within_twice_root(average: Fraction, concepts: int) -> bool:
    """Whether average ≤ 2√concepts, in integer arithmetic."""
    return average.numerator**2 <= 4 * concepts * average.denominator**2
