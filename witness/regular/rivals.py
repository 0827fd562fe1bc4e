"""Finding rivals of one language: those that few strings refute, and those that some examples leave."""

from collections.abc import Collection
from functools import cache

import numpy as np

from witness import native
from witness.model.cover import Cover
from witness.model.cover.bits import Bits, sizes_of
from witness.model.cover.sets import Sets
from witness.model.stop import Stop, Stopped
from witness.regular.machines import Automaton, Tables, tables_of
from witness.regular.pool import StringPool
from witness.regular.referee import rival_left
from witness.solvers import tuning
from witness.verification.structures import can_list


@cache
def structures(states: int, letters: int) -> native.regular.Structures:
    """All tables of moves with so many states and letters, where `can_list` allows that."""
    return native.regular.Structures(states, letters)


def can_label(target: Automaton) -> bool:
    """Whether it is affordable to try each structure of the target's shape with each labelling."""
    return can_list(*target.shape) and target.states <= tuning.MOST_LABELLED_STATES


def closest(pool: StringPool, most: int, stop: Stop) -> Tables:
    """Rivals that few strings refute, the closest first. Raises `Stopped` if time runs out."""
    target = pool.target
    if can_label(target):
        return structures(*target.shape).closest(tables_of([target]), pool.window, most, stop.check)
    return pool.compiled.neighbours(most, tuning.NEIGHBOURHOOD_WORK, stop.check)


def cover_of(pool: StringPool, rivals: Tables) -> Cover:
    """The problem of refuting some rivals with the listed strings."""
    return Cover(len(pool), Sets(len(pool), pool.compiled.refuting(rivals)))


def left_by(target: Automaton, strings: Collection[str], stop: Stop) -> Tables:
    """Some rivals that these examples leave; none only if they are a witness. May raise `Stopped`."""
    own, spelled = tables_of([target]), list(map(target.spell, strings))
    rivals = native.regular.fitting_rivals(
        own, spelled, tuning.MOST_FITTING_RIVALS, tuning.MOST_FITTING_GUESSES, stop.check
    )
    if not len(rivals) and (rival := rival_left(target, strings, stop)) is not None:
        return tables_of([rival])
    return rivals


def missed_by(
    pool: StringPool, stop: Stop, columns: Collection[int], most: int = tuning.RIVALS_PER_QUESTION
) -> Bits | None:
    """The set of refuting strings for each of some rivals that the columns leave; `None` if stopped."""
    try:
        stop.check()
        sets = pool.compiled.refuting(left_by(pool.target, pool.strings(columns), stop))
    except Stopped:
        return None
    distinct = np.array(list({one.tobytes(): one for one in sets}.values())) if len(sets) else sets
    return distinct[np.argsort(sizes_of(distinct), kind="stable")[:most]]
