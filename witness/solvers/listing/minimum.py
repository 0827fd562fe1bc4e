"""Listing every cheapest solution of a cover.

A *part* of the solutions is given by forced and barred columns. One solution of a part, with the further
columns a, b, c, …, splits the rest of it into smaller parts: without a; with a, without b; and so on.
Any back end can find a part's solution, so nothing here depends on which reductions it makes.
A part with few columns left to choose is listed at once instead, by the search.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from witness import native
from witness.model.cover import Cover, Slack
from witness.model.cover.bits import set_of
from witness.model.limits import MAX_TOTAL_COST
from witness.model.stop import Stop
from witness.solvers import tuning
from witness.solvers.pipeline import Pipeline
from witness.solvers.presolve.reductions import with_hard_sets
from witness.solvers.search.dense import native_problem
from witness.solvers.solution import Solution

Columns = tuple[int, ...]


class _Subproblem(NamedTuple):
    forced: Columns
    barred: Columns
    depth: int
    """About how many columns are left to choose."""


def enumerate_solutions(
    cover: Cover, cost: int, pipeline: Pipeline, first: Columns | None = None
) -> Iterator[Columns]:
    """Yield each solution of this cost once. No solution may cost less.

    The list is complete unless the stop is due when it ends. `first` is a known solution, which leads it.
    """
    if first is None and (first := _solve(cover, cost, (), (), pipeline).columns) is None:
        return
    yield first
    stop, can_branch = pipeline.stop, cover.cells <= tuning.MOST_LISTED_CELLS
    lister = Lister(cover, cost) if can_branch and sum(cover.cost_list()) <= MAX_TOTAL_COST else None
    # A named back end does the solving itself, apart from trying each last column in turn.
    reach = tuning.LISTED_DEPTH if pipeline.backend in ("auto", "search") else 1
    splits = [_split(cover, _Subproblem(cover.forced, (), 0), first)]
    while splits and not stop.due():
        if (part := next(splits[-1], None)) is None:
            splits.pop()
            continue
        if lister and part.depth <= reach:
            yield from lister.solutions(part.forced, part.barred, stop)
            continue
        found = _solve(cover, cost, part.forced, part.barred, pipeline).columns
        if found is not None:
            yield found
            splits.append(_split(cover, part, found))


def shared_columns(
    cover: Cover,
    cost: int,
    pipeline: Pipeline,
    candidates: Iterable[int],
    finer: Callable[[Columns], Cover | None] = lambda _: None,
) -> list[int] | None:
    """The candidates that are in every solution of this least cost; `None` if stopped first.

    While solutions turn up that do without the barred candidates, twice as many are barred at once. If a
    solution owes that to rounded weights, `finer` gives a cover that rounds them less.
    """
    shared, at_once = set(candidates) & set(cover.forced), 1
    doubtful = sorted(set(candidates) - shared)
    while doubtful:
        if pipeline.stop.due():
            return None
        barred = tuple(doubtful[:at_once])
        other = _solve(cover, cost, (), barred, pipeline)
        if other.columns is not None and (better := finer(other.columns)) is not None:
            cover = better
        elif other.columns is not None:
            doubtful, at_once = sorted(set(doubtful) & set(other.columns)), 2 * at_once
        elif not other.infeasible and other.lower <= cost:
            return None
        elif len(barred) > 1:
            at_once = 1
        else:
            shared.add(doubtful.pop(0))
    return sorted(shared)


def _solve(cover: Cover, cost: int, forced: Columns, barred: Columns, pipeline: Pipeline) -> Solution:
    """Look in one part for a solution of this cost. A dearer one counts as none."""
    gone = set_of(barred, cover.columns)
    part = replace(
        cover,
        hard=cover.hard.without(gone),
        soft=cover.soft & ~gone,
        forced=tuple(sorted({*cover.forced, *forced})),
        barred=gone if cover.barred is None else gone | cover.barred,
    )
    return pipeline.solve(part, cost, cost + 1)


def _split(cover: Cover, part: _Subproblem, solution: Columns) -> Iterator[_Subproblem]:
    """Disjoint parts that hold all of this part but the solution, the smallest first."""
    if cover.costs is not None:  # columns that cost nothing can be added to a solution
        free = sorted({j for j in cover.usable() if not cover.costs[j]} - {*solution, *part.barred})
        for passed, column in reversed(list(enumerate(free))):
            yield _Subproblem((*solution, column), (*part.barred, *free[:passed]), len(free) - passed)
    further = sorted(set(solution) - set(part.forced))
    for kept, column in reversed(list(enumerate(further))):
        yield _Subproblem((*part.forced, *further[:kept]), (*part.barred, column), len(further) - kept)


_WEIGHT_BITS = 61


class Lister:
    """Lists the cheapest solutions of a feasible cover from one search tree.

    The search holds a relaxation: the slack is that of the largest solution, and the weights are rounded
    down. Where that is not the cover itself, each solution is then checked exactly.
    """

    def __init__(self, cover: Cover, cost: int) -> None:
        self._cover, self._cost, self._usable = cover, cost, set_of(cover.usable(), cover.columns)
        problem = native_problem(_relaxed(cover, cost))
        problem.sort()
        self._listing = native.dense.Listing(problem)
        self._is_exact = not len(cover.soft) and not cover.slack.grows and not cover.least_size

    def solutions(self, forced: Columns, barred: Columns, stop: Stop) -> Iterator[Columns]:
        """Yield the solutions with all the forced columns and none of the barred, until the stop is due."""
        columns, done = self._cover.columns, False
        self._listing.restart(set_of(forced, columns), self._usable & ~set_of(barred, columns), self._cost)
        while not done and not stop.due():
            found, done = self._listing.more()
            yield from (tuple(c) for c in found if self._is_exact or self._cover.is_solved_by(c))


def _relaxed(cover: Cover, cost: int) -> Cover:
    usable = cover.usable()
    if cover.least_size and cover.costs is not None:
        cover = with_hard_sets(cover, set_of(usable, cover.columns)[None], cover.least_size)
    if not len(cover.soft):
        return cover
    cheapest_first = np.sort(np.array(cover.cost_list())[usable])
    slack = cover.slack.at(int(np.count_nonzero(np.cumsum(cheapest_first) <= cost)))
    weights: list[int] = cover.weights.tolist()
    heavy = sum(weight > slack for weight in weights)  # and so as good as hard
    shift = max(0, sum(weights[heavy:]).bit_length() - _WEIGHT_BITS)
    light = np.array([weight >> shift for weight in weights[heavy:]], np.int64)
    rounded = Slack(min(slack >> shift, 1 << _WEIGHT_BITS))
    return replace(
        with_hard_sets(cover, cover.soft[:heavy]), soft=cover.soft[heavy:], weights=light, slack=rounded
    )
