"""Solving a shrunk cover part by part, so that a result cut short is close.

A greedy solution and a packing bound every part at once, and the narrow parts are solved in one compiled
call. The others get a short turn each, then a longer one, and only then as long as they take.
"""

import math
from collections.abc import Callable, Collection
from functools import cached_property, partial

import numpy as np

from witness import native
from witness.model.cover import Cover
from witness.model.cover.bits import Integers, sizes_of
from witness.model.cover.sets import Sets
from witness.model.stop import Stop
from witness.solvers import tuning
from witness.solvers.forms import incidence_of
from witness.solvers.greedy import greedy
from witness.solvers.presolve.reductions import Part
from witness.solvers.solution import Bounds
from witness.solvers.structure import has_short_sets, is_shallow

Narrow = Callable[[Cover, Bounds], None]


def narrow_parts(cover: Cover, bounds: Bounds, stop: Stop, narrow: Narrow, without: Collection[str]) -> None:
    """Narrow the bounds on a shrunk cover, using `narrow` only on connected parts."""
    if not len(cover.hard) and not len(cover.soft):
        bounds.offer(cover, (), "presolve")
    elif "components" in without or is_plainly_whole(cover):
        for solution in _first_solutions(cover, bounds, stop):
            bounds.offer(cover, solution)
        if not bounds.closed and not stop.due():
            narrow(cover, bounds)
    else:
        _Parts(cover, bounds, stop).narrow(narrow, without)


def _first_solutions(cover: Cover, bounds: Bounds, stop: Stop) -> list[list[int]]:
    with bounds.at_work("greedy"):
        solutions = [greedy(cover, stop, start) for start in dict.fromkeys([(), tuple(bounds.hint)])]
    bounds.hint = min(solutions, key=cover.cost_of)
    return solutions


class _Parts:
    """A solution and a bound for each part of a cover. `_chosen` flags the columns of all the solutions."""

    def __init__(self, cover: Cover, bounds: Bounds, stop: Stop) -> None:
        self._cover, self._bounds, self._stop = cover, bounds, stop
        self._incidence = incidence_of(cover)
        self._parts = Components(cover, self._incidence)
        self._chosen = np.ones(cover.columns, np.bool_)
        self._uppers = self._costs_by_part(np.arange(cover.columns))
        self._lowers = np.zeros(len(self._parts), np.int64)
        self._provers: dict[int, str | None] = {}
        self._lower = self._upper = 0
        """The sums over all parts."""

    def narrow(self, narrow: Narrow, without: Collection[str]) -> None:
        cover, bounds = self._cover, self._bounds
        for solution in _first_solutions(cover, bounds, self._stop):
            self._adopt(np.array(solution, np.int64), np.ones(len(self._parts), np.bool_))
        bounds.tell(None, int(self._uppers.sum()), "greedy")
        if "packing" not in without:
            self._lowers = self._parts.totals(
                self._parts.of_set, native.sparse.pack(self._incidence) * cover.needs()
            )
            bounds.prove(int(self._lowers.sum()))
        may_be_narrow = len(self._parts) > 1 or (
            has_short_sets(cover) and not is_shallow(cover, int(self._uppers[0]))
        )
        if (
            "decomposition" not in without
            and cover.demands is None
            and may_be_narrow
            and not self._stop.due()
        ):
            self._solve_narrow_parts()
        bounds.effort.root_bound = int(self._lowers.sum())
        del self._incidence
        if len(self._parts) > 1:
            self._take_rounds(narrow)
        bounds.offer(cover, np.flatnonzero(self._chosen).tolist())
        if len(self._parts) == 1 and not bounds.closed and not self._stop.due():
            narrow(cover, bounds)

    def _costs_by_part(self, columns: Integers) -> Integers:
        costs = self._cover.costs
        return self._parts.totals(self._parts.of_column[columns], 1 if costs is None else costs[columns])

    def _adopt(self, columns: Integers, is_solved: np.typing.NDArray[np.bool_]) -> None:
        """Take over the columns in each part that they solve more cheaply."""
        costs, part_of = self._costs_by_part(columns), self._parts.of_column
        is_better = is_solved & (costs < self._uppers)
        self._uppers[is_better], self._chosen[is_better[part_of]] = costs[is_better], False
        self._chosen[columns[is_better[part_of[columns]]]] = True

    def _solve_narrow_parts(self) -> None:
        with self._bounds.at_work("decomposition"):
            solved, columns = native.sparse.solve_narrow_parts(self._incidence, self._stop.due)
        self._adopt(columns, np.bincount(solved, minlength=len(self._parts)) > 0)
        self._lowers[solved] = self._uppers[solved]
        self._bounds.tell(None, int(self._uppers.sum()), "decomposition")
        self._bounds.prove(int(self._lowers.sum()), "decomposition")

    def _take_rounds(self, narrow: Narrow) -> None:
        bounds, roots = self._bounds, self._lowers.copy()
        self._lower, self._upper = int(self._lowers.sum()), int(self._uppers.sum())
        order = np.argsort(self._parts.widths, kind="stable")
        for allowance in tuning.PART_ALLOWANCES:
            waiting = order[(self._lowers < self._uppers)[order]].tolist()
            unsolved = len(waiting)
            for number in waiting:
                if max(bounds.lower, self._lower) >= min(bounds.upper, self._upper) or self._stop.due():
                    break
                hunt = self._hunt(number, narrow, math.inf if unsolved == 1 else allowance)
                unsolved -= hunt.closed
                if allowance == tuning.PART_ALLOWANCES[0]:
                    roots[number] = max(roots[number], min(hunt.effort.root_bound, hunt.lower))
        bounds.effort.root_bound = int(roots.sum())
        largest_first = (
            self._provers.get(number) for number in order[::-1].tolist() if number in self._provers
        )
        bounds.prove(self._lower, next(largest_first, None))

    def _hunt(self, number: int, narrow: Narrow, allowance: float) -> Bounds:
        """Narrow the bounds on one part, wanting only solutions that leave room for the other parts."""
        part, lower = self._parts[number], int(self._lowers[number])
        hunt = Bounds(lower, self._bounds.upper - (self._lower - lower))
        hunt.hint = np.flatnonzero(self._chosen[part.columns]).tolist()
        hunt.offer(part.cover, hunt.hint)
        hunt.allowance = min(allowance, self._bounds.allowance)
        hunt.allowance += tuning.PART_WORK_PER_MEMBER * int(part.cover.hard.sizes.sum())
        hunt.watch = partial(self._note, number)
        narrow(part.cover, hunt)
        if hunt.best is not None:
            self._chosen[part.columns] = False
            self._chosen[part.columns[list(hunt.best)]] = True
        if hunt.backend is not None:
            self._provers[number] = hunt.backend
        self._bounds.effort.absorb(hunt.effort)
        return hunt

    def _note(self, number: int, lower: int | None, upper: int | None, method: str) -> None:
        if lower is not None:
            self._lower, self._lowers[number] = self._lower + lower - int(self._lowers[number]), lower
        if upper is not None:
            self._upper, self._uppers[number] = self._upper + upper - int(self._uppers[number]), upper
        self._bounds.tell(self._lower, self._upper, method)


class Components:
    """The connected parts of a cover without soft or empty sets. Each is built when it is asked for."""

    def __init__(self, cover: Cover, incidence: native.Incidence) -> None:
        starts, members = cover.hard.sparse
        self._cover = cover
        self.of_column = native.sparse.label_parts(incidence)
        self.of_set = self.of_column[members[starts[:-1]]]
        self.widths = np.bincount(self.of_column)
        """The number of columns of each part."""

    def __len__(self) -> int:
        return len(self.widths)

    def __getitem__(self, number: int) -> Part:
        cover, (columns, rows) = (
            self._cover,
            (order[cuts[number] : cuts[number + 1]] for order, cuts in self._groups),
        )
        starts, members = cover.hard[rows].sparse
        sets = Sets(len(columns), (starts, np.searchsorted(columns, members)))
        demands, costs = _unless_ones(cover.demands, rows), _unless_ones(cover.costs, columns)
        return Part(Cover(len(columns), sets, demands, costs=costs), columns)

    def totals(self, parts: Integers, amounts: Integers | int) -> Integers:
        """For each part, the sum of the amounts that belong to it."""
        totals = np.zeros(len(self), np.int64)
        np.add.at(totals, parts, amounts)
        return totals

    @cached_property
    def _groups(self) -> list[tuple[Integers, Integers]]:
        orders = [(np.argsort(labels, kind="stable"), labels) for labels in (self.of_column, self.of_set)]
        return [(order, np.searchsorted(labels[order], np.arange(len(self) + 1))) for order, labels in orders]


def is_plainly_whole(cover: Cover) -> bool:
    """Whether a cover is plainly one part: it has soft sets, or one set's neighbours hold all columns."""
    if len(cover.soft) or cover.hard.is_sparse:
        return len(cover.soft) > 0
    sets = cover.hard.bits
    neighbours = sets[(sets & sets[-1]).any(axis=1)]
    return bool(sizes_of(np.bitwise_or.reduce(neighbours, axis=0)) == cover.columns)


def _unless_ones(values: Integers | None, places: Integers) -> Integers | None:
    return None if values is None or (values[places] == 1).all() else values[places]
