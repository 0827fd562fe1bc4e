"""The one problem underneath every question.

A *cover problem* asks for columns of least total cost such that

- every *hard* set is hit, as often as it demands;
- the *soft* sets left unhit weigh at most the *slack*, which may grow with the number of columns;
- there are at least `least_size` columns, all usable, the forced ones among them.

Adding a usable column never spoils a solution, so there is one exactly if all usable columns are one.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness.model.cover.bits import Bits, Integers, set_of, unpack, words_for
from witness.model.cover.decay import at_power
from witness.model.cover.sets import Sets


@dataclass(frozen=True)
class Slack:
    """The soft weight that may survive k columns: `allowance − tail · decay^k`, rounded down."""

    allowance: Fraction | int = 0
    tail: Fraction | int = 0
    decay: Fraction | int = 1

    @property
    def grows(self) -> bool:
        """Whether more columns can allow more weight."""
        return self.tail > 0 and self.decay < 1

    def at(self, size: int) -> int:
        """The slack for a solution of this size."""
        if not self.grows:
            return math.floor(self.allowance - self.tail)
        most = math.ceil(self.allowance) - 1  # some of the tail is always left
        return at_power(
            lambda power: min(most, math.floor(self.allowance - self.tail * power)), self.decay, size
        )


def first_size(enough: Callable[[int], bool], most: int) -> int:
    """The least size that is enough, or `most + 1` if none up to `most` is.

    >>> first_size(lambda size: 2**size > 100, 50)
    7
    """
    reach = 1
    while reach < most and not enough(reach):  # doubling keeps the powers of a decay small
        reach *= 2
    return bisect_left(range(min(reach, most) + 1), True, key=enough)


@dataclass(frozen=True, eq=False)
class Cover:
    """A cover problem. Its sets hold no barred column. Soft sets come from tables, and so are bits."""

    columns: int
    hard: Sets
    demands: Integers | None = None
    """The hits that each hard set needs; `None` means one each."""
    soft: Bits = field(default_factory=lambda: np.zeros((0, 0), np.uint64))
    weights: NDArray[Any] = field(default_factory=lambda: np.zeros(0, np.int64))
    """The soft sets' weights, heaviest first: int64, or Python integers of any size."""
    slack: Slack = Slack()
    least_size: int = 0
    costs: Integers | None = None
    """Each column's cost, at least 0; `None` means 1 each."""
    forced: tuple[int, ...] = ()
    barred: Bits | None = None

    def __post_init__(self) -> None:
        if not len(self.soft):
            object.__setattr__(self, "soft", np.zeros((0, words_for(self.columns)), np.uint64))

    @property
    def is_plain(self) -> bool:
        """Whether each set needs one hit and none may survive."""
        return self.demands is None and not len(self.soft)

    @property
    def cells(self) -> int:
        """The number of sets times the number of columns."""
        return (len(self.hard) + len(self.soft)) * self.columns

    def usable(self) -> list[int]:
        """The columns that are not barred."""
        if self.barred is None:
            return list(range(self.columns))
        usable: list[int] = np.flatnonzero(~unpack(self.barred, self.columns)).tolist()
        return usable

    def cost_list(self) -> list[int]:
        """Each column's cost."""
        return [1] * self.columns if self.costs is None else self.costs.tolist()

    def cost_of(self, chosen: Collection[int]) -> int:
        """The total cost of some columns."""
        return len(chosen) if self.costs is None else int(self.costs[list(chosen)].sum())

    def can_afford(self, budget: int) -> bool:
        """Whether the forced columns are usable, and cost at most so much."""
        return set(self.forced).issubset(self.usable()) and self.cost_of(self.forced) <= budget

    def most_columns(self, budget: int) -> int:
        """The greatest number of usable columns that cost at most so much together."""
        costs = self.cost_list()
        return bisect_right(list(accumulate(sorted(costs[column] for column in self.usable()))), budget)

    def needs(self, chosen: Collection[int] = ()) -> Integers:
        """The hits that each hard set still needs after these columns; negative if it has some to spare."""
        demands = np.ones(len(self.hard), np.int64) if self.demands is None else self.demands
        return demands - self.hard.hits(chosen) if len(chosen) else demands.copy()

    def missed(self, chosen: Collection[int]) -> NDArray[np.intp]:
        """The hard sets that these columns hit too seldom."""
        return np.flatnonzero(self.needs(chosen) > 0)

    def survivors(self, chosen: Collection[int]) -> NDArray[np.intp]:
        """The soft sets that these columns leave unhit."""
        return np.flatnonzero(~(self.soft & set_of(chosen, self.columns)).any(axis=1))

    def weight_left(self, chosen: Collection[int]) -> int:
        """The weight of the soft sets that these columns leave unhit."""
        return int(self.weights[self.survivors(chosen)].sum()) if len(self.soft) else 0

    def is_within_slack(self, chosen: Collection[int]) -> bool:
        """Whether the soft sets that survive these columns are light enough. The test is exact."""
        return self.weight_left(chosen) <= self.slack.at(len(chosen))

    def is_solved_by(self, chosen: Collection[int]) -> bool:
        """Whether some usable columns, the forced ones among them, are a solution."""
        return (
            len(chosen) >= self.least_size and not len(self.missed(chosen)) and self.is_within_slack(chosen)
        )

    def is_feasible(self) -> bool:
        """Whether there is any solution."""
        usable = self.usable()
        return set(self.forced).issubset(usable) and self.is_solved_by(usable)


class PlainRows(NamedTuple):
    """Distinct rows, whose cells in the usable columns differ exactly if their codes do.

    Each two rows of different groups give a hard set that demands one hit: the columns where they differ.
    """

    codes: NDArray[np.signedinteger]
    groups: Integers


class CoverBatch(NamedTuple):
    """Many cover problems with unit costs and demands, all cut from one packed table.

    The sets of target t are the other rows' differences from row `rows[t]`: the columns, usable for t,
    that both rows know and in which some plane differs. Rows before `hard_counts[t]` give hard sets,
    unless they are in the target's group. If `slacks[t]` is not negative, the rest give soft sets.
    """

    planes: Bits
    """Plane × word × row: each plane holds one bit of every cell's code."""
    known: Bits | None
    """Word × row: the columns that each row knows. It is `None` if every cell is known."""
    groups: Integers | None
    weights: Integers
    rows: Integers
    usable: Bits
    """Target × word: the columns that each target may use."""
    hard_counts: Integers
    slacks: Integers


class RankedTable(NamedTuple):
    """A whole class as the sweep takes it, with the heaviest row first. Costs and demands are all 1.

    Row r has a hard set for each row numbered below `rival_counts[r]` that is not its kin: the columns in
    which both have codes, and these differ.
    """

    codes: NDArray[np.uint16]
    """Row × column, with 0 for an unknown cell."""
    labels: NDArray[np.int32]
    """The number of labels in each column. Their codes start at 1."""
    kin: NDArray[np.int32]
    """A number for each row. Rows that share one are *kin*, and no rivals. Empty if no row has kin."""
    rival_counts: NDArray[np.int32]
    skips_twins: bool
    """Whether the empty sets are left out."""


class BitTable(NamedTuple):
    """A two-valued table in which each row has a hard set for every other: the columns where they differ."""

    by_row: Bits
    by_column: Bits
