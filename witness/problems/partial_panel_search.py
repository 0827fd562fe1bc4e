"""The search for a panel with a share or a budget.

The pairs are counted from the partition that the columns make. That gives a first answer, a first bound, and
a search. The general back ends get the pairs as soft sets if they are few. Otherwise they learn, from each
candidate that fails, a set of columns of which any answer needs one.
"""

import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from witness import native
from witness.encodings.panels.bounds import partial_entropy_bound
from witness.encodings.panels.pairs import Pairs
from witness.encodings.shares import PairWeights, Scale
from witness.errors import InputError
from witness.model.cover import Cover, Slack, first_size
from witness.model.cover.bits import Bits, set_of
from witness.model.stop import Grace, Stop, Stopped
from witness.problems.problem import Request
from witness.solvers import tuning
from witness.solvers.budget import solve_within
from witness.solvers.lazy import solve_lazily
from witness.solvers.solution import Effort, Solution

_TOO_MANY_PAIRS = (
    "So many cells are unknown or overlap that the pairs of a longer search do not fit in memory. "
    "Ask for less, or use fewer rows or columns."
)


def best_choice(
    pairs: Pairs, cover: Cover, share: Fraction | None, budget: int | None, request: Request
) -> "Choice":
    """The best columns for a share or a budget. `cover` has only the columns, and can afford the budget."""
    weights, choice = PairWeights(pairs), Choice(cover, share, budget, request)
    with suppress(Stopped):
        try:
            _count(weights, choice, request)
        except MemoryError:  # unknown cells or overlaps have multiplied the blocks of the partition
            if (listed := weights.listed(request.stop)) is not None:
                choice.measure(*map(listed.weight_left, ((), choice.columns, cover.usable())))
                choice.solve_listed(listed, request.hint or choice.columns)
            elif not choice.is_measured:
                raise InputError(
                    "So many cells are unknown or overlap that --share and --max-cost must list the "
                    "pairs of rows, and this table has too many. Use fewer rows or columns."
                ) from None
            else:
                choice.why_open = _TOO_MANY_PAIRS
    return choice


def _count(weights: PairWeights, choice: "Choice", request: Request) -> None:
    """Narrow the bounds by counting, and leave what remains to the back end."""
    counter, is_listable = _Counter(weights, choice, request), weights.words <= tuning.LISTED_PAIRS
    try:
        counter.start(request.hint or ())
        if not choice.closed:
            _bound_by_entropy(weights.pairs, choice, request.stop)
        counter.exchange()
        if request.backend in ("auto", "search") and counter.search is not None:
            leaves_few = choice.wanted[1] - choice.scale.lost < tuning.FEW_PAIRS_LEFT * weights.kinds
            counter.branch(
                counter.search, tuning.COUNTING_BEFORE_LISTING if is_listable and leaves_few else math.inf
            )
        request.stop.check()
        if not choice.closed and is_listable and (listed := weights.listed(request.stop)) is not None:
            choice.solve_listed(listed, choice.columns)
        elif not choice.closed:
            counter.learn_sets()
    finally:
        counter.offer_the_first()
        counter.drop_spares()


def _bound_by_entropy(pairs: Pairs, choice: "Choice", stop: Stop) -> None:
    least_cost, (budget, most_left) = partial_entropy_bound(pairs, stop), choice.wanted
    counted = choice.scale.served + choice.scale.lost
    if choice.budget is None:
        choice.refute(least_cost(counted - most_left) - 1, most_left)
    else:
        choice.refute(budget, first_size(lambda left: least_cost(counted - left) <= budget, most_left) - 1)


class Choice:
    """The best columns so far, and a bound: on their cost for a share, or on the pairs left for a budget.

    Until the pairs are counted, it holds a trivial answer, and its counts of pairs mean nothing.
    """

    def __init__(self, cover: Cover, share: Fraction | None, budget: int | None, request: Request) -> None:
        self.cover, self._share, self._request = cover, share, request
        self.budget = None if budget is None else min(budget, cover.cost_of(cover.usable()))
        self.columns = tuple(cover.usable() if budget is None else cover.forced)
        self.cost, self.least_cost = cover.cost_of(self.columns), cover.cost_of(cover.forced)
        self.scale, self.left, self.least_left = Scale(1), 1, 0
        self.is_measured = False
        self.why_open: str | None = None
        self.backend, self.effort = "search" if request.backend == "auto" else request.backend, Effort()

    def measure(self, everything: int, left: int, lost: int) -> None:
        """Record the counts of all pairs, of those that the best columns leave, and of inseparable ones."""
        self.scale, self.left, self.least_left = Scale(everything - lost, lost), left, lost
        self.is_measured = True

    def guess(self, columns: Sequence[int]) -> None:
        """Spend a budget on the first of some further columns, if no time was left to count the pairs."""
        costs = self.cover.cost_list()
        for column in columns:
            if self.budget is not None and self.cost + costs[column] <= self.budget:
                self.columns, self.cost = tuple(sorted([*self.columns, column])), self.cost + costs[column]

    @property
    def wanted(self) -> tuple[int, int]:
        """The most that a better answer costs, and the most pairs that it leaves together."""
        if self.budget is None:
            return self.cost - 1, self.scale.slack(self._share or Fraction(0)).at(0)
        return self.budget, self.left - 1

    @property
    def closed(self) -> bool:
        """Whether the columns so far are proved best."""
        return self.least_cost >= self.cost if self.budget is None else self.least_left >= self.left

    def offer(self, columns: Collection[int], left: int) -> bool:
        """Keep some columns, which leave so many pairs, if they are better."""
        budget, most_left = self.wanted
        if left > most_left or self.cover.cost_of(columns) > budget:
            return False
        self.columns, self.cost, self.left = tuple(sorted(columns)), self.cover.cost_of(columns), left
        self._tell()
        return True

    def refute(self, budget: int, most_left: int) -> None:
        """Record that no columns within `budget` leave at most `most_left` pairs together."""
        if self.budget is None:
            self.least_cost = min(self.cost, max(self.least_cost, budget + 1))
        elif budget >= self.budget:
            self.least_left = min(self.left, max(self.least_left, most_left + 1))
        self._tell()

    def solve_listed(self, cover: Cover, hint: Collection[int] | None) -> None:
        """Give the pairs, as soft sets, to the back end."""
        pipeline = self._request.pipeline
        if self.budget is None:
            cover = replace(cover, slack=Slack(self.wanted[1]))
            found = pipeline.solve(cover, self.least_cost, self.cost, hint=hint)
            columns, self.backend, refuted = found.columns, found.backend, (found.lower - 1, self.wanted[1])
            self.effort.absorb(found.effort or Effort())
        else:
            best = solve_within(cover, self.budget, pipeline, hint=hint)
            assert best is not None  # the budget is known to pay for the forced columns
            columns, self.backend, refuted = (
                best.columns,
                best.backend,
                (self.budget, int(best.least_left) - 1),
            )
            self.effort.absorb(best.effort)
        if columns is not None:
            self.offer(columns, cover.weight_left(columns))
        self.refute(*refuted)

    def solution(self) -> Solution:
        """The best columns, with the bound on their cost."""
        return Solution(self.columns, self.cost, self.least_cost, self.backend, effort=self.effort)

    def _tell(self) -> None:
        if self.budget is None and self._request.on_bound is not None:
            self._request.on_bound(self.least_cost, self.cost, self.backend)
        elif self.budget is not None and self._request.on_share is not None:
            self._request.on_share(
                self.scale.share(self.left), self.scale.share(self.least_left), self.backend
            )


class _Counter:
    """The methods that count pairs from a partition. They add to the forced columns and the free ones."""

    def __init__(self, weights: PairWeights, choice: Choice, request: Request) -> None:
        self._choice, self._request, self._cover = choice, request, choice.cover
        self._stop: Stop = Grace(request.stop, tuning.GRACE_FOR_A_BUDGET)
        self._costs, forced = choice.cover.cost_list(), set(choice.cover.forced)
        optional = [column for column in choice.cover.usable() if column not in forced]
        self._paid = [column for column in optional if self._costs[column]]
        self._given = [*forced, *(column for column in optional if not self._costs[column])]
        everything = weights.together(self._stop)
        self._forced = everything.after(sorted(forced), self._stop.check)
        self._root = self._forced.after(self._given[len(forced) :], self._stop.check)
        # Columns that separate much make the blocks small before unknown cells can multiply them.
        gains = self._root.gains(self._paid, self._stop.check)
        best_first = [self._paid[place] for place in np.argsort(gains)[::-1]]
        try:
            left = self._root.pairs_after(best_first, self._stop.check)
        except Stopped:
            choice.guess(best_first[: np.count_nonzero(gains)])
            raise
        lost, self._best_first, self._left_by_first = left[-1], best_first, left
        choice.measure(everything.pairs, lost if choice.budget is None else self._forced.pairs, lost)
        choice.offer(self._given, self._root.pairs)
        has_small_costs = choice.cover.costs is None or choice.cover.costs.dtype != object
        self.search = native.shares.Search(self._root, self._paid, self._costs) if has_small_costs else None
        self._spent = choice.cover.cost_of(forced)

    def start(self, hint: Collection[int]) -> None:
        """Find the search's first bound, and then greedy answers."""
        choice, search = self._choice, self.search
        budget, most_left = choice.wanted
        if search is not None and choice.budget is None:
            room = first_size(lambda room: search.least_left(room) <= most_left, max(0, budget - self._spent))
            choice.refute(self._spent + room - 1, most_left)
        elif search is not None:
            choice.refute(budget, search.least_left(budget - self._spent) - 1)
        for start in dict.fromkeys([tuple(sorted(set(hint) - set(self._given))), ()]):
            self._filled(start)
        self._stop = self._request.stop

    def branch(self, search: native.shares.Search, allowance: float) -> None:
        """Search until the bounds meet or so much work is done. Without costs, sizes are tried in turn."""
        choice = self._choice

        def pause(work: int) -> None:
            choice.effort.work += work
            if self._stop.due() or choice.effort.work > allowance:
                raise Stopped

        def found(paid: list[int]) -> tuple[int, int]:
            choice.offer([*self._given, *paid], self._root.pairs_after(paid, pause)[-1])
            return -1 if choice.closed else choice.wanted[0] - self._spent, choice.wanted[1]

        with suppress(Stopped):
            while not choice.closed:
                by_size = choice.budget is None and self._cover.costs is None
                budget = choice.least_cost if by_size else choice.wanted[0]
                search.run(budget - self._spent, choice.wanted[1], found, pause)
                choice.refute(min(budget, choice.wanted[0]), choice.wanted[1])
        choice.effort.nodes += search.nodes

    def learn_sets(self) -> None:
        """Let the back end find the cheapest columns that leave few enough pairs, from its failures."""
        choice, cover, stop = self._choice, self._cover, Stop(parent=self._request.stop)

        def oracle(columns: tuple[int, ...]) -> Bits | None:
            with suppress(Stopped):
                together = self._forced.after(columns, stop.check)
                choice.offer(columns, together.pairs)
                if together.pairs <= choice.wanted[1]:
                    return cover.soft
                if not choice.closed:
                    return set_of(self._one_needed(together), cover.columns)[None]
            return None

        def on_bound(lower: int, upper: int, method: str) -> None:
            choice.refute(lower - 1, choice.wanted[1])
            if choice.closed:
                stop.cancel()

        pipeline = replace(self._request.pipeline, stop=stop)
        found = solve_lazily(cover, oracle, pipeline, choice.least_cost, on_bound=on_bound)
        choice.backend = found.backend
        choice.effort.absorb(found.effort or Effort())
        choice.refute(found.lower - 1, choice.wanted[1])

    def offer_the_first(self) -> None:
        """Offer as few of the best single columns as reach a share, in case no greedy answer was finished."""
        choice, left = self._choice, self._left_by_first
        if choice.budget is None:
            size = next(size for size, pairs in enumerate(left) if pairs <= choice.wanted[1])
            choice.offer([*self._given, *self._best_first[:size]], left[size])

    def drop_spares(self) -> None:
        """Keep only the columns that the best answer needs, preferring the cheap ones."""
        choice, forced = self._choice, set(self._cover.forced)
        most_left = choice.wanted[1] if choice.budget is None else choice.left
        pause = Grace(self._request.stop, tuning.GRACE_FOR_A_BUDGET).check

        def needed(together: native.shares.Together, columns: list[int]) -> list[int]:
            if together.pairs <= most_left or len(columns) <= 1:
                return columns * (together.pairs > most_left)
            first, last = columns[: len(columns) // 2], columns[len(columns) // 2 :]
            last = needed(together.after(first, pause), last)
            return needed(together.after(last, pause), first) + last

        with suppress(Stopped, MemoryError):
            kept = needed(self._forced, sorted(set(choice.columns) - forced, key=self._costs.__getitem__))
            choice.columns = tuple(sorted([*forced, *kept]))
            choice.cost = self._cover.cost_of(choice.columns)

    def _filled(self, start: Sequence[int]) -> tuple[list[int], int]:
        """Grow `start` greedily, less any first columns that cost too much. Also returns the pairs left."""
        choice, costs, paid = self._choice, self._costs, list(start)
        room = choice.wanted[0] - self._spent - self._cover.cost_of(paid)
        while paid and room < 0:
            room += costs[paid.pop(0)]
        together, free = self._root.after(paid, self._stop.check), self._paid
        while True:
            choice.offer([*self._given, *paid], together.pairs)
            if choice.closed or together.pairs <= choice.wanted[1]:
                return paid, together.pairs
            self._stop.check()
            free = [column for column in free if costs[column] <= room]
            gains = dict(zip(free, together.gains(free, self._stop.check), strict=True))
            if not (free := [column for column in free if gains[column]]):
                return paid, together.pairs
            paid.append(max(free, key={column: gains[column] / costs[column] for column in free}.__getitem__))
            together, room = together.after(paid[-1:], self._stop.check), room - costs[paid[-1]]

    def exchange(self) -> None:
        """Drop each column in turn and fill up again, for as long as that leaves fewer pairs."""
        choice, failures = self._choice, 0
        paid, left = sorted(set(choice.columns) - set(self._given)), math.inf
        for _ in range(tuning.MOST_EXCHANGES):
            if choice.closed or failures >= len(paid):
                return
            cost, (trial, trial_left) = choice.cost, self._filled(paid[1:])
            if trial_left < left:
                is_cheaper = choice.budget is None and choice.cost < cost
                paid, left, failures = trial, math.inf if is_cheaper else trial_left, 0
            else:
                paid, failures = [*paid[1:], paid[0]], failures + 1

    def _one_needed(self, together: native.shares.Together) -> list[int]:
        """Columns of which a better answer has one, since all the others leave too many pairs together."""
        needed, usable, pause = [], self._cover.usable(), self._stop.check
        for _, column in sorted(zip(together.gains(usable, pause), usable, strict=True)):
            if (fewer := together.after([column], pause)).pairs > self._choice.wanted[1]:
                together = fewer
            else:
                needed.append(column)
        return needed
