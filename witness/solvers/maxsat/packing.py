"""Asking whether a packing is tight, which is plain SAT.

A packing prices the sets so that no column's sets are priced above its cost. A solution costs just the sum
of the prices exactly if it hits each priced set once, and has only columns whose sets are priced at their
full cost. Of a priced pair, one column is then the negation of the other, so they share a variable.
A clique of pairs can be priced too, as a set that demands all its columns but one.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np

from witness import native
from witness.model.cover import Cover
from witness.model.cover.bits import Integers
from witness.model.cover.sets import Sets
from witness.solvers import tuning
from witness.solvers.forms import holders, incidence_of
from witness.solvers.sat import Sat
from witness.solvers.scaling.small_costs import rounded_down
from witness.solvers.solution import Bounds
from witness.solvers.structure import cliques, has_short_sets
from witness.solvers.turns import Steps, in_turns

_FOR_FINDING = {"stabilizeonly": 1, "rephaseint": 10, "walkmineff": 1_000_000}
"""Options that make CaDiCaL run its own local search early and often."""


def suits(cover: Cover) -> bool:
    """Whether the method applies, and a packing may come near the optimum."""
    return cover.is_plain and has_short_sets(cover)


def steps(cover: Cover, bounds: Bounds) -> Steps:
    """Find a solution that costs as much as the packing, or prove that every solution costs more."""
    return in_turns(partial(_decide, cover, bounds))


def _decide(cover: Cover, bounds: Bounds, pause: Callable[[int], None]) -> None:
    with Sat(pause, bounds.effort, _FOR_FINDING) as sat:
        extended = _with_cliques(cover, sat.spend)
        prices = good_packing(extended, sat.spend)
        total = int(prices @ extended.needs())
        bounds.prove(total, "tight packing")
        if bounds.lower > total or extended.hard.sizes[prices > 0].max(initial=0) > tuning.LONGEST_PRICED:
            return
        literals = _literals(extended.hard[prices > 0])
        sat.add([literals[column] for column in members] for members in cover.hard.lists())
        sat.add([-literals[column] for column in group] for group in _excesses(extended, prices))
        while (is_tight := sat.attempt()) is None and bounds.lower == total:
            pass
        if is_tight:
            true = {literal for literal in sat.model() if literal > 0}
            chosen = [
                column for column, literal in enumerate(literals) if (abs(literal) in true) == (literal > 0)
            ]
            bounds.offer(cover, chosen)
        elif is_tight is False:
            bounds.prove(total + 1, "tight packing")


def _with_cliques(cover: Cover, spend: Callable[[int], None]) -> Cover:
    larger = []
    for clique in cliques(cover) if cover.costs is None else ():
        spend(tuning.WORK_PER_CLIQUE_PAIR * len(clique) ** 2)
        if len(clique) > 2:
            larger.append(clique)
    sets = Sets.of_lists(larger, cover.columns)
    demands = np.concatenate((cover.needs(), sets.sizes - 1))
    return replace(cover, hard=cover.hard + sets, demands=demands) if larger else cover


def _literals(priced: Sets) -> list[int]:
    """A literal for each column. The two columns of a priced pair share a variable."""
    literals = list(range(1, priced.columns + 1))
    prices_met = np.bincount(priced.sparse[1], minlength=priced.columns)
    for one, other in priced[priced.sizes == 2].lists():
        if prices_met[one] == prices_met[other] == 1:
            literals[other] = -literals[one]
    return literals


def _excesses(cover: Cover, prices: Integers) -> Iterator[Sequence[int]]:
    """Yield the groups of columns that no solution as cheap as the packing can hold together."""
    spare = np.array(cover.cost_list(), np.int64)
    np.subtract.at(spare, cover.hard.sparse[1], np.repeat(prices, cover.hard.sizes))
    yield from ([column] for column in np.flatnonzero(spare).tolist())
    for members, demand in zip(cover.hard[prices > 0].lists(), cover.needs()[prices > 0], strict=True):
        yield from combinations(members, demand + 1)


def good_packing(cover: Cover, spend: Callable[[int], None], solution: Collection[int] = ()) -> Integers:
    """A price for each hard set, as in `native/sparse/packing.hpp`.

    Sets that the solution hits no more than it must count double: as cores, they leave nothing to undo.
    """
    prices = native.sparse.pack(incidence_of(rounded_down(cover)))
    if prices.all() or cover.costs is not None or not has_short_sets(cover):
        return prices
    needs, left_out = cover.needs(), np.flatnonzero(prices == 0).tolist()
    worths = needs * (1 + (cover.hard.hits(solution) == needs))
    walk = native.heuristics.Walk(_clashes(cover, worths), [], 0, left_out)
    work = min(tuning.PACKING_WORK_PER_MEMBER * int(cover.hard.sizes.sum()), tuning.MOST_PACKING_WORK)
    for done in range(0, work, native.STEP):
        step = min(native.STEP, work - done)
        left_out = walk.run(0, int(worths[left_out].sum()), step) or left_out
        spend(step)
    return 1 - np.bincount(left_out, minlength=len(prices))


def _clashes(cover: Cover, worths: Integers) -> native.Incidence:
    """The packing problem as a cover with the roles swapped: of each column's sets, leave out all but one."""
    by_column = holders(cover.hard)
    shared = by_column[by_column.sizes > 1]
    return native.Incidence(*shared.sparse, worths, shared.sizes - 1)
