"""Listing every solution of a cover from which no column can be dropped, apart from the forced ones.

The compiled listing knows only hard sets. Soft sets and a least size reach it as further hard sets: more
columns never spoil a solution, so every solution holds a column outside any choice that is none.
"""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from witness import native
from witness.model.cover import Cover, PlainRows
from witness.model.limits import MAX_TOTAL_COST
from witness.model.stop import Stop
from witness.solvers import tuning
from witness.solvers.turns import STEP

Missed = Callable[[list[int]], list[tuple[list[int], int]]]
"""A function that gives hard sets that some columns miss, with their demands. It may raise `Stopped`."""


def minimal_solutions(
    cover: Cover,
    stop: Stop,
    more: PlainRows | Missed | None = None,
    *,
    most_size: int | None = None,
    least_cost: int | None = None,
    most_demand: int = 1,
) -> Iterator[list[list[int]]]:
    """Yield each minimal solution once, in batches. Raises `Stopped` if the stop falls due before the end.

    Args:
        cover: A feasible cover.
        stop: When to give up.
        more: Further hard sets, for a cover without soft sets or a least size.
        most_size: The most columns in a listed solution.
        least_cost: The optimum, to list all the solutions of that cost in place of the minimal ones.
        most_demand: The highest demand of the further sets.
    """
    demands, order = cover.needs(), np.argsort(cover.hard.sizes, kind="stable")
    costs, budget = ([1] * cover.columns, None) if least_cost is None else _rounded(cover, least_cost)
    terms = native.minimal.Terms(
        costs=costs,
        usable=_poorest_first(cover.usable(), more) if isinstance(more, PlainRows) else cover.usable(),
        forced=sorted(set(cover.forced)),
        most_size=cover.columns if most_size is None else min(most_size, cover.columns),
        least_cost=budget,
        most_demand=int(demands.max(initial=most_demand)),
    )
    listing = native.minimal.Listing(
        terms, cover.hard.bits[order], demands[order], _source(cover, more, stop)
    )
    is_rounded = least_cost is not None and costs != cover.cost_list()
    most = 1 + min(tuning.MOST_PER_BATCH, tuning.MOST_CELLS_PER_BATCH // max(1, cover.columns))
    for turn in count():  # the first answers come at once, and the later in batches that are cheap to replay
        steps = min(2 ** min(turn, 30), tuning.MOST_STEPS_PER_BATCH)
        batch = listing.next(1 + most * steps // tuning.MOST_STEPS_PER_BATCH, steps * STEP)
        if is_rounded:
            batch = [columns for columns in batch if cover.cost_of(columns) == least_cost]
        if batch:
            yield batch
        if listing.done:
            return
        stop.check()


def _rounded(cover: Cover, budget: int) -> tuple[list[int], int]:
    """Costs that the compiled listing can hold, and a budget that admits every solution within the true one.

    Costs are rounded down, but never to 0, since a free column may be added to any solution.
    """
    costs = [min(cost, budget + 1) for cost in cover.cost_list()]
    shift = (sum(costs) // MAX_TOTAL_COST).bit_length()
    raised = sum(0 < cost < 1 << shift for cost in costs)
    return [cost and max(1, cost >> shift) for cost in costs], (budget >> shift) + raised


def _poorest_first(columns: list[int], rows: PlainRows) -> list[int]:
    """Put last the columns that leave few rows together, since the later branches are the larger."""
    sample = rows.codes[:: 1 + len(rows.codes) // tuning.ROWS_SAMPLED_FOR_ORDER]
    return sorted(columns, key=lambda column: -int((np.bincount(sample[:, column]) ** 2).sum()))


def _source(cover: Cover, more: PlainRows | Missed | None, stop: Stop) -> native.minimal.Source | None:
    if isinstance(more, PlainRows):
        return native.minimal.Source(np.ascontiguousarray(more.codes.T, np.int32), more.groups)
    if more is not None:
        return native.minimal.Source(more)
    if len(cover.soft) or cover.least_size or cover.slack.at(0) < 0:
        return native.minimal.Source(lambda chosen: _outside_a_failure(cover, chosen, stop))
    return None


def _outside_a_failure(cover: Cover, chosen: list[int], stop: Stop) -> list[tuple[list[int], int]]:
    """A hard set that `chosen` misses, if it is no solution: the columns outside a maximal non-solution."""

    def suffices(columns: list[int]) -> bool:
        return len(columns) >= cover.least_size and cover.is_within_slack(columns)

    if suffices(chosen):
        return []
    outside = []
    for column in sorted(set(cover.usable()) - set(chosen)):
        stop.check()
        if suffices([*chosen, column]):
            outside.append(column)
        else:
            chosen = [*chosen, column]
    return [(outside, 1)]
