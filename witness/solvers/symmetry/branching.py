"""Orbital branching: a few cases, chosen by symmetry, which the ordinary searches then settle.

A *case* is the cover with some columns taken and others barred. Take an orbit of the columns that a case has
left, under the symmetries of what is left of the cover. If a solution holds some column of the orbit, then a
symmetry maps it to an equally cheap one that holds the first. So two cases keep the least cost: take the
first, or bar them all. Likewise: bar the first, or take them all. Each case's symmetries are found anew.

The cases do not keep every solution, so listing never takes its parts from them. They are searched in passes
with a rising cutoff, so that a stopped search still has a bound.
"""

import heapq
import math
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from witness.model.cover import Cover
from witness.model.cover.bits import Bits, Integers, set_of, unpack
from witness.model.stop import Stop, Stopped
from witness.solvers import tuning
from witness.solvers.presolve.reductions import Part, reduce
from witness.solvers.search import dense, graphs, lagrangian
from witness.solvers.solution import Bounds
from witness.solvers.symmetry.groups import NAME, column_orbits, orbit_sizes, work_of_looking
from witness.solvers.tuning import SECOND, Share
from witness.solvers.turns import Steps, StepsTo

_IN_VAIN = tuning.WORK_BEFORE_LOOK * tuning.SYMMETRY_PART  # what a look that may be in vain is charged

LeafSearch = Callable[[Cover, Bounds], Steps]


def share(cover: Cover) -> Share | None:
    """The method's share; `None` if the cover is too large. It waits until a look adds little work."""
    if cover.cells > tuning.MOST_SYMMETRIC_CELLS:
        return None
    return Share(tuning.SYMMETRY_PART, tuning.WORK_BEFORE_LOOK * work_of_looking(cover) / SECOND)


def steps(cover: Cover, bounds: Bounds, stop: Stop) -> Steps:
    """Look for symmetries of a presolved cover, and branch on them if they have large orbits."""
    most_work = tuning.LOOK_PATIENCE * work_of_looking(cover)
    with suppress(Stopped):
        while True:
            found = column_orbits(cover, most_work, stop.check)
            sizes = orbit_sizes(found.leaders)
            is_useful = len(sizes) * tuning.LEAST_MEAN_ORBIT <= cover.columns
            if found.is_finished or (is_useful and most_work >= tuning.ENOUGH_LOOKING):
                break
            most_work *= tuning.ROUND_GROWTH
            yield found.work * (1 if sizes[0] > 1 and most_work <= tuning.ENOUGH_LOOKING else _IN_VAIN)
        if is_useful:
            bounds.effort.orbits = sizes
            yield found.work
            yield from CaseTree(cover, bounds, stop, found.work).steps()


@dataclass(order=True)
class _OpenCase:
    lower: int
    """No wanted solution of the case costs less."""
    age: int
    """Among equal bounds, the newest case comes first."""
    taken: list[int] = field(compare=False)
    barred: Bits = field(compare=False)
    may_split: bool = field(default=True, compare=False)


class CaseTree:
    """The open cases of a cover with a fixed slack, small numbers and no least size.

    `look` is the work that it took to find the cover's symmetries.
    """

    def __init__(self, cover: Cover, bounds: Bounds, stop: Stop, look: int) -> None:
        self._cover, self._bounds, self._stop, self._look = cover, bounds, stop, look
        self._ages, self._searches = count(0, -1), _LeafSearches()
        barred = ~set_of(cover.usable(), cover.columns)
        self._open = [_OpenCase(bounds.lower, next(self._ages), list(cover.forced), barred)]

    def steps(self) -> Steps:
        """Search until the bounds meet, or a case outgrows the memory of the searches. Raises `Stopped`."""
        bounds, cases = self._bounds, self._open
        stride, last = max(1, int(np.median(self._cover.cost_list())) // 2), 0
        while not bounds.closed:
            cutoff, total = bounds.lower + stride, 0
            while bounds.lower < min(cutoff, bounds.upper):
                with closing(self._visit(heapq.heappop(cases), cutoff)) as visiting:
                    for work in visiting:
                        total += work
                        yield work
                if self._searches.have_given_up:
                    return
                bounds.prove(cases[0].lower if cases else bounds.upper, NAME)
            # Each pass repeats the last one's work, so it should be several times as long.
            stride = 2 * stride if total < tuning.PASS_GROWTH * last else max(1, stride // 2)
            last = total

    def _visit(self, case: _OpenCase, cutoff: int) -> Steps:
        """Raise a case's bound to the cutoff, or split it."""
        bounds, left = self._bounds, self._left_of(case)
        yield tuning.WORK_PER_CASE + self._cover.cells
        if left is None:
            return
        if not left.cover.cells:
            bounds.offer(self._cover, case.taken, NAME)
            return
        paid = self._cover.cost_of(case.taken)
        hunt = Bounds(max(0, bounds.lower - paid), min(cutoff, bounds.upper) - paid)
        if not hunt.closed and case.may_split:
            work = self._searches.probe(left.cover, hunt)
            self._note(case, left, hunt)
            yield work
        if not hunt.closed and case.may_split and (yield from self._split(case, left)):
            return
        with closing(self._searches.race(left.cover, hunt)) as racing:
            for work in racing:
                self._note(case, left, hunt)
                yield work
                if bounds.lower >= cutoff:  # another method has overtaken this pass
                    break
        case.lower = max(case.lower, paid + hunt.lower)
        heapq.heappush(self._open, case)

    def _left_of(self, case: _OpenCase) -> Part | None:
        """The reduced cover that a case leaves, if it has a solution. The case adopts the reductions."""
        cover, barred = self._cover, case.barred
        rest = replace(
            cover,
            hard=cover.hard.without(barred),
            soft=cover.soft & ~barred,
            forced=tuple(case.taken),
            barred=barred,
        )
        if not rest.is_feasible():
            return None
        case.taken, left = reduce(rest, self._stop)
        self._stop.check()
        case.barred = ~set_of([*case.taken, *left.columns.tolist()], cover.columns)
        return left

    def _note(self, case: _OpenCase, left: Part, hunt: Bounds) -> None:
        """Take over what the searches have found in a case."""
        case.lower = max(case.lower, self._cover.cost_of(case.taken) + hunt.lower)
        self._bounds.effort.nodes, hunt.effort.nodes = self._bounds.effort.nodes + hunt.effort.nodes, 0
        if hunt.best is not None:
            self._bounds.offer(self._cover, case.taken + left.lift(hunt.best), NAME)

    def _split(self, case: _OpenCase, left: Part) -> StepsTo[bool]:
        """Replace a case by two, unless it has no symmetry. The value says whether it did."""
        cover, bounds = left.cover, self._bounds
        found = column_orbits(cover, tuning.LOOK_PATIENCE * self._look, self._stop.check)
        yield found.work
        if len(orbit_sizes(found.leaders)) == cover.columns:
            case.may_split = False
            return False
        orbit = left.lift(_best_orbit(cover, found.leaders).tolist())
        room = bounds.upper - self._cover.cost_of(case.taken)
        takes_most = 2 * room > cover.cost_of(range(cover.columns))
        sides = [(orbit, []), ([], orbit[:1])] if takes_most else [([], orbit), (orbit[:1], [])]
        for taken, barred in sides:
            gone = case.barred | set_of(barred, self._cover.columns)
            heapq.heappush(self._open, _OpenCase(case.lower, next(self._ages), case.taken + taken, gone))
        bounds.effort.nodes += len(sides)
        return True


def _best_orbit(cover: Cover, leaders: Integers) -> Integers:
    """The orbit of several columns that has the most weight in small sets."""
    cells = unpack(np.concatenate((cover.hard.bits, cover.soft)), cover.columns)
    urgency = np.concatenate((cover.needs(), cover.weights / (cover.slack.at(0) + 1)))
    weights = np.einsum("i,ij", urgency / cells.sum(axis=1).clip(1) ** tuning.SMALL_SET_POWER, cells)
    scores = np.bincount(leaders, weights)
    return np.flatnonzero(leaders == np.where(np.bincount(leaders) > 1, scores, -1).argmax())


class _LeafSearches:
    """The dense and the Lagrangian search. The one that has lately settled more cases gets more work."""

    def __init__(self) -> None:
        self._wins: dict[LeafSearch, float] = {_on_bits: 1, lagrangian.steps: 1}
        self._spent: dict[LeafSearch, float] = dict.fromkeys(self._wins, 0)
        self.have_given_up = False

    def probe(self, cover: Cover, hunt: Bounds) -> int:
        """Search for about as long as it takes to split a case, and return the work."""
        hunt.allowance = tuning.PROBE_WORK + tuning.PROBE_PER_CELL * cover.cells
        with closing(max(self._suited(cover), key=self._wins.__getitem__)(cover, hunt)) as searching:
            work = _step(searching, hunt)[0]
        hunt.allowance = math.inf
        return work

    def race(self, cover: Cover, hunt: Bounds) -> Steps:
        """Search until the bounds meet, or both searches outgrow their memory."""
        with ExitStack() as stack:
            running = {each: stack.enter_context(closing(each(cover, hunt))) for each in self._suited(cover)}
            while running and not hunt.closed:
                search = min(running, key=self._spent.__getitem__)
                work, has_ended = _step(running[search], hunt)
                if has_ended:
                    del running[search]
                part = max(tuning.LESSER_SEARCH_PART, self._wins[search] / max(self._wins.values()))
                self._spent[search] += work / part
                if hunt.closed:
                    self._wins = {other: wins * tuning.WIN_DECAY for other, wins in self._wins.items()}
                    self._wins[search] += 1
                yield work
        self.have_given_up = not hunt.closed

    def _suited(self, cover: Cover) -> list[LeafSearch]:
        return list(self._wins) if lagrangian.suits(cover) else [_on_bits]


def _step(searching: Steps, hunt: Bounds) -> tuple[int, bool]:
    """The work of one step, and whether it was the last."""
    before, work = hunt.effort.work, next(searching, None)
    return (hunt.effort.work - before, True) if work is None else (work, False)


def _on_bits(cover: Cover, bounds: Bounds) -> Steps:
    return (graphs.steps if graphs.is_graph(cover) else dense.steps)(cover, bounds)
