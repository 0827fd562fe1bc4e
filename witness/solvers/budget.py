"""The least weight that can survive, when the columns may cost only so much.

Whether some weight is within reach is a cover problem with that slack and a cut-off on the cost. A greedy
answer and a bound from the columns' separate gains give a first range, and such problems narrow it.
"""

from bisect import bisect_right
from collections.abc import Callable, Collection
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness.model.cover import Cover
from witness.model.cover.bits import to_sparse, unpack
from witness.model.stop import Grace, Stop
from witness.model.table.labels import row_blocks
from witness.solvers import tuning
from witness.solvers.forms import coarse_weights
from witness.solvers.greedy import without_spares
from witness.solvers.pipeline import Pipeline
from witness.solvers.presolve.reductions import with_hard_sets
from witness.solvers.solution import Effort, Solution

Weight = int | Fraction
"""The weight of some soft sets, together with what is left of the tail in the cover's slack."""


class Purchase(NamedTuple):
    """The best columns found within a budget."""

    columns: tuple[int, ...]
    left: Weight
    """The weight that survives them."""
    least_left: Weight
    """A lower bound on the weight that any columns within the budget leave."""
    backend: str
    effort: Effort


def solve_within(
    cover: Cover,
    budget: int,
    pipeline: Pipeline,
    *,
    hint: Collection[int] | None = None,
    on_bound: Callable[[Weight, Weight, str], None] = lambda *_: None,
) -> Purchase | None:
    """Leave the least weight at a cost of at most `budget`; `None` if the forced columns cannot be had.

    The cover has only soft sets, and the allowance of its slack plays no part. No column of the answer can
    be spared, but another answer that leaves as little may cost less. `hint` is some usable columns to start
    from. `on_bound` hears of the bounds on the weight that is left, the lower first.
    """
    stop, effort, usable = pipeline.stop, Effort(), cover.usable()
    if not cover.can_afford(budget):
        return None
    budget, grace = min(budget, cover.cost_of(usable)), Grace(stop, tuning.GRACE_FOR_A_BUDGET)
    starts = [{*cover.forced, *hint}, cover.forced] if hint else [cover.forced]
    best = min((_filled(cover, start, budget, grace) for start in starts), key=lambda c: _left(cover, c))
    most_columns = cover.most_columns(budget)
    left, least = _left(cover, best), _first_bound(cover, budget) + _tail(cover, most_columns)
    # Any two weights that can be left differ by a multiple of the grain.
    grain = Fraction(1, cover.slack.tail.denominator * cover.slack.decay.denominator**most_columns)
    credited, lead = pipeline.backend, 0  # the lead is the work on small steps, less that on halving
    on_bound(least, left, "greedy")
    while least < left and not stop.due():
        # A small step often ends the search, and halving keeps the questions few. They share the work.
        wanted = (least + left - grain) // (2 * grain) * grain if lead > 0 else left - grain
        found = pipeline.solve(_allowing(cover, wanted), budget, budget + 1)
        effort.absorb(spent := found.effort or Effort())
        lead += (spent.work + tuning.WORK_OF_A_QUESTION) * (-1 if lead > 0 else 1)
        if found.columns is not None:
            best = _filled(cover, found.columns, budget, grace)
            left = _left(cover, best)
        elif found.infeasible or found.lower > budget:
            least, credited = wanted + grain, found.backend
        else:
            break
        on_bound(least, left, found.backend)
    effort.root_bound = 0
    dearest_first = sorted(set(best), key=cover.cost_list().__getitem__, reverse=True)
    needed = without_spares(_allowing(cover, left), best, dearest_first, grace)
    return Purchase(tuple(sorted(needed)), left, least, credited, effort)


def contender(cover: Cover, budget: int, best: Collection[int], pipeline: Pipeline) -> Solution:
    """Seek columns within the budget that may leave less than `best`, if the weights were rounded down.

    Such columns hit a survivor of `best`, and the rounding took less than 1 from each survivor. The tail must
    not decay.
    """
    survivors, budget = cover.survivors(best), min(budget, cover.cost_of(cover.usable()))
    cover = with_hard_sets(cover, np.bitwise_or.reduce(cover.soft[survivors], axis=0)[None])
    close = _allowing(cover, _left(cover, best) + len(survivors))
    found = pipeline.solve(close, budget, budget + 1)
    return found._replace(infeasible=found.infeasible or found.lower > budget)


def _tail(cover: Cover, size: int) -> Weight:
    return cover.slack.tail * cover.slack.decay**size


def _left(cover: Cover, chosen: Collection[int]) -> Weight:
    return cover.weight_left(chosen) + _tail(cover, len(chosen))


def _allowing(cover: Cover, weight: Weight) -> Cover:
    """The cover whose solutions leave at most this weight."""
    return replace(cover, slack=replace(cover.slack, allowance=weight))


def _gains(cover: Cover, rows: NDArray[np.intp], weights: NDArray[Any]) -> NDArray[Any]:
    """For each column, the total weight of the soft sets among `rows` that hold it."""
    gains = np.zeros(cover.columns, weights.dtype)
    for block in row_blocks(len(rows), cover.columns):
        sets, their_weights = cover.soft[rows[block]], weights[rows[block]]
        if np.count_nonzero(sets) * tuning.WORDS_PER_SPARSE_WORD < sets.size:
            starts, members = to_sparse(sets)
            np.add.at(gains, members, np.repeat(their_weights, np.diff(starts)))
        else:
            gains += np.einsum("i,ij", their_weights, unpack(sets, cover.columns))
    return gains


def _filled(cover: Cover, start: Collection[int], budget: int, stop: Stop) -> list[int]:
    """Grow `start`, if the budget allows it, by the columns that gain the most for their cost."""
    chosen, costs = list(start if cover.cost_of(start) <= budget else cover.forced), cover.cost_list()
    weights = coarse_weights(cover)[0]
    prices = np.array([cost / max(1, budget) if cost <= budget else 2 for cost in costs]) + 1e-30
    room, alive = budget - cover.cost_of(chosen), cover.survivors(chosen)
    gains = _gains(cover, alive, weights)
    cheapest_first = np.array(sorted(range(cover.columns), key=costs.__getitem__), np.intp)
    while not stop.due():
        gains[cheapest_first[bisect_right(cheapest_first, room, key=costs.__getitem__) :]] = 0
        if gains.max(initial=0) <= 0:
            break
        chosen.append(column := int(np.argmax(gains / prices)))
        is_hit = cover.soft[alive, column // 64] >> np.uint64(column % 64) & np.uint64(1) > 0
        gains -= _gains(cover, alive[is_hit], weights)
        alive, room = alive[~is_hit], room - costs[column]
    if cover.slack.grows:  # any column at all shrinks the tail
        for column in sorted(set(cover.usable()).difference(chosen), key=costs.__getitem__):
            if (room := room - costs[column]) >= 0:
                chosen.append(column)
    return chosen


def _first_bound(cover: Cover, budget: int) -> int:
    """A lower bound on the weight that is left, from a fractional knapsack of the columns' separate gains."""
    alive, costs, (weights, unit) = cover.survivors(cover.forced), cover.cost_list(), coarse_weights(cover)
    gains, room = _gains(cover, alive, weights).tolist(), budget - cover.cost_of(cover.forced)
    useful = [column for column, gain in enumerate(gains) if gain and costs[column] <= room]
    gained = 0
    # Gains are below 2^62, so unequal ratios differ within 124 binary places, and this order is exact.
    for column in sorted(useful, key=lambda column: (costs[column] << 124) // gains[column]):
        if costs[column] > room:
            gained += gains[column] * room // costs[column]
            break
        gained, room = gained + gains[column], room - costs[column]
    return max(cover.weight_left(cover.forced) - gained * unit, cover.weight_left([*cover.forced, *useful]))
