"""Shrinking a cover by the rules that suit its form: those on bits, the sparse ones, or both."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np

from witness import native
from witness.model.cover import Cover
from witness.model.cover.bits import Integers, pack, unpack, words_for
from witness.model.cover.sets import Sets
from witness.model.stop import Stop
from witness.solvers import tuning
from witness.solvers.forms import incidence_of
from witness.solvers.presolve.reductions import Part, reduce, take
from witness.solvers.structure import has_short_sets

RULES = native.sparse.RULES


@dataclass(frozen=True, eq=False)
class Shrunk:
    """A cover whose least cost is `paid` less than another's. No column is forced, barred or unused."""

    cover: Cover
    paid: int
    columns: Integers
    """The other cover's number for each column."""
    lift: Callable[[Collection[int]], list[int]]
    """A function that turns a solution into one of the other cover, which costs at most `paid` more."""


def shrink(cover: Cover, stop: Stop, without: Collection[str] = ()) -> Shrunk:
    """Shrink a feasible cover that has a fixed slack and no least size. `without` names rules to skip."""
    if not _suits_bits(cover):
        taken = list(cover.forced)
        return _after(cover, taken, Part(take(cover, taken), np.arange(cover.columns)), stop, without)
    taken, part = reduce(cover, stop, without)
    if not len(part.cover.soft) and has_short_sets(part.cover) and not _suits_bits(part.cover):
        return _after(cover, taken, part, stop, without)
    return Shrunk(part.cover, cover.cost_of(taken), part.columns, lambda chosen: taken + part.lift(chosen))


def used_part(cover: Cover) -> Part | None:
    """The same cover over just the columns that matter, if most are plainly in no set."""
    if not cover.hard.is_sparse or len(cover.soft) or cover.least_size or cover.slack.grows:
        return None
    starts, members = cover.hard.sparse
    if cover.columns <= 2 * (len(members) + len(cover.forced)) + tuning.FEW_MEMBERS:
        return None
    columns = np.union1d(members, np.array(cover.forced, np.int64))
    smaller = replace(
        cover,
        columns=len(columns),
        hard=Sets(len(columns), (starts, np.searchsorted(columns, members))),
        costs=None if cover.costs is None else cover.costs[columns],
        forced=tuple(np.searchsorted(columns, cover.forced).tolist()),
        barred=None if cover.barred is None else pack(unpack(cover.barred, cover.columns)[columns]),
    )
    return Part(smaller, columns)


def _suits_bits(cover: Cover) -> bool:
    members, sets = int(cover.hard.sizes.sum()), len(cover.hard)
    if len(cover.soft) or members <= tuning.FEW_MEMBERS:
        return len(cover.soft) > 0
    if cover.hard.is_sparse:
        return members * tuning.CELLS_PER_MEMBER_AS_BITS >= sets * cover.columns
    return members >= sets * words_for(cover.columns)


def _after(cover: Cover, taken: list[int], part: Part, stop: Stop, without: Collection[str]) -> Shrunk:
    """Apply the sparse rules to what some taken columns have left."""
    rules = sum(1 << number for number, name in enumerate(RULES) if name not in without)
    left = native.sparse.presolve(incidence_of(part.cover), rules, stop.due)
    starts, members, costs, demands, columns = left.arrays()
    smaller = Cover(
        len(columns),
        Sets(len(columns), (starts, members)),
        demands if demands.max(initial=1) > 1 else None,
        costs=None if (costs == 1).all() else costs,
    )
    return Shrunk(
        smaller,
        cover.cost_of(taken) + left.paid,
        part.columns[columns],
        lambda chosen: taken + part.lift(left.lift(list(chosen))),
    )
