"""Rule out one size for all the targets of a dense, two-valued table in one walk over the sets of columns.

Nearly all the work of searching such a table goes into showing that the size below the optimum is too small,
and each target visits much the same sets to show it. A witness of the next size is then quick to find.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from witness import native
from witness.model.cover import BitTable, CoverBatch
from witness.model.cover.bits import Integers
from witness.model.stop import Stop
from witness.model.threads import Workers
from witness.native.paths import choose_path
from witness.solvers import tuning
from witness.solvers.whole_class.batch import settle_batch
from witness.solvers.whole_class.sweep import Swept, walk_all

_LEAST_SIZE = 4  # a pivot and three more columns


class Plan(NamedTuple):
    """The largest size to sweep, and by what factor the sweep may exceed its usual work and still pay."""

    size: int
    gain: int


def has_parts_to_sweep(rows: int, size: int = _LEAST_SIZE + 1) -> bool:
    """Whether so many columns leave enough rows together, on average, that a sweep might beat the search."""
    return rows >> size >= tuning.LEAST_ROWS_IN_PART


def plan_for(probes: list[CoverBatch], columns: int, targets: int, most_work: int, stop: Stop) -> Plan | None:
    """The plan for so many targets, or `None` if the search is quicker. Each probe is one of the targets.

    A size is worth sweeping if most probes cannot get past it with their share of the sweep's work.
    """
    rows, majority = probes[0].planes.shape[-1], len(probes) // 2 + 1
    plan, size = None, _LEAST_SIZE + 1
    while size <= columns and has_parts_to_sweep(rows, size) and len(probes) >= majority:
        work_each = max(sum(_usual_work(rows, columns, size)) / targets, tuning.LEAST_SWEPT_WORK)
        known = np.array([plan.size + 1 if plan else 0])  # what the sweep of the plan so far would prove
        for gain in tuning.DENSE_SWEEP_GAINS:
            if gain * work_each > most_work or stop.due():
                return plan
            outcomes = [(probe, settle_batch(probe, int(gain * work_each), True, known)) for probe in probes]
            unsettled = [(probe, outcome.lower) for probe, outcome in outcomes if not len(outcome.sizes)]
            probes = [probe for probe, _ in unsettled]
            if sum(lower <= size for _, lower in unsettled) < majority:
                break
            plan = Plan(size, gain)
        size += 1
    return plan


def sweep_dense(
    table: BitTable, rows: Integers, plan: Plan, lowers: Integers, stop: Stop, threads: int
) -> Iterator[Swept]:
    """Solve the rows whose optimum is the plan's size, and raise the others' bounds in `lowers`.

    The size below is swept first, to show that those witnesses are least. Rows that have a witness of that
    size are left to the search. None of the given rows may have a twin.
    """
    choose_path()
    is_open = np.zeros(len(table.by_row), np.bool_)
    is_open[rows] = True
    with Workers(threads) as pool:
        for size in (plan.size - 1, plan.size):
            if size > len(table.by_column):
                return
            usual = _usual_work(len(is_open), len(table.by_column), size)
            budgets = {pivot: int(plan.gain * work) for pivot, work in enumerate(usual) if work}
            swept, left = walk_all(
                native.sweep.sweep_dense, table, is_open, size, budgets, stop, pool, threads
            )
            if left:
                lowers[is_open] = size + 1
            if size == plan.size and len(swept.rows):
                yield swept
            if not left or not is_open.any():
                return


def _usual_work(rows: int, columns: int, size: int) -> list[float]:
    """The work for each pivot if the table is like a random one; 0 for a column that cannot be the pivot."""
    return [native.sweep.dense_work(rows, columns, size, pivot) * (pivot >= 3) for pivot in range(columns)]
