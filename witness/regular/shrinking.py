"""Local searches for a smaller witness, against all structures if they can be listed, or else some rivals."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from witness import native
from witness.model.cover.bits import members_of, pack
from witness.model.stop import Stop
from witness.regular.machines import Tables, tables_of
from witness.regular.pool import StringPool, longest_within
from witness.regular.rivals import missed_by, structures
from witness.solvers import tuning
from witness.solvers.solution import Bounds
from witness.solvers.turns import Steps


def collide(pool: StringPool, bounds: Bounds) -> Steps:
    """Repeatedly drop an example, and add the string that rules out the most structures.

    A structure is ruled out once it sends a positive and a negative example to the same state.
    """
    target = pool.target
    if pool.is_endless:
        window = longest_within(len(target.alphabet), tuning.WINDOW_STRINGS)
        longest = window + tuning.LETTERS_AROUND_WINDOW
    else:
        window, longest = pool.window, pool.length

    def best() -> list[tuple[int, ...]]:
        return list(map(target.spell, pool.strings(bounds.best or ())))

    walk = native.regular.Collisions(structures(*target.shape), tables_of([target]), best(), longest, window)
    while True:
        if bounds.upper < len(walk.best):
            walk.adopt(best())
        walk.walk(bounds.lower, work := tuning.COLLISION_STEP)
        if len(found := walk.best) < bounds.upper:
            bounds.offer(pool.empty_cover, pool.columns(map(target.read, found)))
        yield work


def swap(pool: StringPool, bounds: Bounds, rivals: Tables, stop: Stop) -> Steps:
    """Keep fewer examples than the best witness, and swap them until they refute every rival met."""
    best = list(bounds.best or ())
    if best[-1] >= len(pool):
        best = pool.columns(pool.suite)
    search, fruitless = native.regular.Swaps(len(pool), best), 0
    search.meet(pool.compiled.refuting(rivals))
    ask = partial(missed_by, pool, stop, most=tuning.MOST_FITTING_RIVALS)
    while True:
        fruitless += 1
        # Each witness costs a proof, so the first steps down are long. They shorten when they fail.
        stride = (len(best) - tuning.STRIDES_END * bounds.lower) // tuning.STRIDE_PART
        size = len(best) - max(1, stride >> fruitless // tuning.SWAPS_PER_STRIDE)
        if len(search.chosen) > size:
            search.drop()
        elif len(search.chosen) < size:
            search.add(min(set(best) - set(search.chosen)))
        elif not search.swap() and (missed := ask(search.chosen)) is not None:
            search.meet(missed)
            if not len(missed):
                best, fruitless = search.chosen, 0
                bounds.offer(pool.empty_cover, best)
            yield tuning.WORK_PER_FITTING * max(1, len(best) // tuning.EXAMPLES_PER_FITTING)
        yield tuning.WORK_PER_STRING_SWAP


def shortened(pool: StringPool, witness: Iterable[int], stop: Stop) -> list[int]:
    """Replace each example, the longest first, by the first listed string that does its job."""
    columns = sorted(witness, reverse=True)
    for place, column in enumerate(columns):
        others = columns[:place] + columns[place + 1 :]
        allowed = pack(np.arange(len(pool)) < min(column, len(pool)))
        while allowed.any():
            first = members_of(allowed)[0]
            if (missed := missed_by(pool, stop, [*others, first])) is None:
                return columns
            if not len(missed):
                columns[place] = first
                break
            allowed &= np.bitwise_and.reduce(missed)
    return columns
