"""The fast path for whole classes: the search settles a run of easy targets in one call."""

from typing import NamedTuple

import numpy as np

from witness import native
from witness.model.cover import CoverBatch
from witness.model.cover.bits import Bits, Integers
from witness.native.paths import choose_path
from witness.solvers import tuning

BATCH_BACKENDS = ("auto", "search")


class Settled(NamedTuple):
    """The answers for a prefix of a batch's targets."""

    chosen: Bits
    """A minimum solution for each target, as a row of bits."""
    sizes: Integers
    """The size of each solution, or -1 for a target that has none."""
    nodes: Integers
    root_bounds: Integers
    twins: Integers
    """For each target, the number of its twins. Unless they are skipped, they leave no solution."""
    lower: int
    """A lower bound for the target after the prefix."""


def work_within(seconds: float | None, most: int = tuning.BATCH_WORK_EACH) -> int:
    """The work that a batch may spend on a target that has this time limit."""
    return most if seconds is None else int(min(most, seconds * tuning.CAUTIOUS_WORK_PER_SECOND))


def settle_batch(
    batch: CoverBatch,
    work_each: int = tuning.BATCH_WORK_EACH,
    skip_inseparable: bool = False,
    lowers: Integers | None = None,
) -> Settled:
    """Solve targets until a moment has passed or one is too hard. `lowers` are bounds already proved."""
    choose_path()
    lowers = np.zeros(len(batch.rows), np.int64) if lowers is None else lowers
    return Settled(
        *native.dense.settle(*batch, lowers, skip_inseparable, work_each, tuning.BATCH_WORK_IN_ALL)
    )
