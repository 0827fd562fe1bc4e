"""Rules that shrink a cover as rows of bits. Each keeps the least cost, but not every solution with it."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from witness import native
from witness.model.cover import Cover, Slack
from witness.model.cover.bits import Bits, Integers, members_of, set_of, sizes_of
from witness.model.cover.sets import Sets
from witness.model.stop import Stop
from witness.native.paths import choose_path
from witness.solvers import tuning
from witness.solvers.forms import transposed


@dataclass(frozen=True, eq=False)
class Part:
    """A cover over some of another's columns, with none forced or barred."""

    cover: Cover
    columns: NDArray[np.intp]
    """The other cover's number for each column."""

    def lift(self, chosen: Collection[int]) -> list[int]:
        """These columns under the other cover's numbers."""
        lifted: list[int] = self.columns[list(chosen)].tolist()
        return lifted


def reduce(cover: Cover, stop: Stop, without: Collection[str] = ()) -> tuple[list[int], Part]:
    """Columns that some cheapest solution holds, and the problem that they leave.

    The cover must be feasible, with a fixed slack and no least size.
    """
    cover = replace(cover, hard=Sets(cover.columns, cover.hard.bits))
    taken, part = list(cover.forced), Part(take(cover, cover.forced), np.arange(cover.columns))
    for _ in range(tuning.MOST_PRESOLVE_ROUNDS):
        before = (len(part.cover.hard), len(part.cover.soft), part.cover.columns)
        cover = settle_soft_sets(part.cover)
        forced = [] if "tight sets" in without else _columns_of_tight_sets(cover)
        taken += part.lift(forced)
        cover = settle_soft_sets(take(cover, forced))
        if "implied sets" not in without and not stop.due():
            cover = _drop_implied_soft_sets(_drop_implied_sets(cover))
        if "equal soft sets" not in without and not stop.due():
            cover = settle_soft_sets(_merge_soft_sets(cover))
        smaller = _drop_needless_columns(cover, "dominated columns" not in without and not stop.due())
        part = Part(smaller.cover, part.columns[smaller.columns])
        if stop.due() or before == (len(part.cover.hard), len(part.cover.soft), part.cover.columns):
            break
    return taken, part


def with_hard_sets(cover: Cover, sets: Bits, demand: int | Integers = 1) -> Cover:
    """The cover with more hard sets."""
    demands = None
    if cover.demands is not None or np.any(demand != 1):
        demands = np.concatenate((cover.needs(), np.full(len(sets), demand)))
    return replace(cover, hard=cover.hard + Sets(cover.columns, sets), demands=demands)


def take(cover: Cover, columns: Collection[int]) -> Cover:
    """What is left to do once these columns are chosen. No set holds them any more."""
    if not columns:
        return cover
    chosen = set_of(columns, cover.columns)
    needs, alive = cover.needs(columns), cover.survivors(columns)
    return replace(
        cover,
        hard=cover.hard[needs > 0].without(chosen),
        demands=needs[needs > 0] if needs.max(initial=0) > 1 else None,
        soft=cover.soft[alive],
        weights=cover.weights[alive],
        forced=(),
    )


def settle_soft_sets(cover: Cover) -> Cover:
    """Take out the soft sets whose fate is certain.

    An empty one always uses up slack, and one that outweighs the slack becomes hard. If all the others may
    survive together, they are dropped.
    """
    if not len(cover.soft):
        return replace(cover, weights=np.zeros(0, np.int64), slack=Slack())
    filled = cover.soft.any(axis=1)
    slack = cover.slack.at(0) - int(cover.weights[~filled].sum())
    is_heavy = cover.weights > min(slack, int(cover.weights[0]))
    light = filled & ~is_heavy
    if int(cover.weights[light].sum()) <= slack:
        light[:], slack = False, 0
    settled = replace(cover, soft=cover.soft[light], weights=cover.weights[light], slack=Slack(slack))
    return with_hard_sets(settled, cover.soft[filled & is_heavy])


def restrict(cover: Cover, columns: NDArray[np.intp], by_column: Bits) -> Part:
    """The cover over just these columns. `by_column` is the transpose of its hard and soft sets together."""
    count = len(cover.hard)
    sets = transposed(by_column[columns], count + len(cover.soft))
    costs = None if cover.costs is None else cover.costs[columns]
    smaller = Cover(
        len(columns),
        Sets(len(columns), sets[:count]),
        cover.demands,
        sets[count:],
        cover.weights,
        cover.slack,
        0,
        costs,
    )
    return Part(smaller, columns)


def _columns_of_tight_sets(cover: Cover) -> list[int]:
    """The columns of the sets that have no more than they demand. Every solution holds them all."""
    return members_of(np.bitwise_or.reduce(cover.hard[cover.hard.sizes == cover.needs()].bits, axis=0))


def _drop_implied_sets(cover: Cover) -> Cover:
    """Drop each hard set that has a subset which demands at least as many hits.

    The sets that are left come smallest first.
    """
    kept = undominated(cover.hard.bits, cover.needs(), keep_small=True)
    return replace(
        cover, hard=cover.hard[kept], demands=None if cover.demands is None else cover.demands[kept]
    )


def _drop_implied_soft_sets(cover: Cover) -> Cover:
    """Drop the soft sets that hold a hard one. They never survive, so the solutions stay the same."""
    if not len(cover.soft) or not len(cover.hard):
        return cover
    choose_path()
    kept = native.dense.unimplied(cover.hard.bits, cover.soft, tuning.PASSES_SAVED_BY_DROPPING)
    return replace(cover, soft=cover.soft[kept], weights=cover.weights[kept])


def _merge_soft_sets(cover: Cover) -> Cover:
    """Merge equal soft sets, adding their weights. They survive together, so the solutions stay the same."""
    if len(cover.soft) < 2:
        return cover
    mixers = np.random.default_rng(0).integers(2**64, size=cover.soft.shape[1], dtype=np.uint64) | np.uint64(
        1
    )
    order = np.argsort((cover.soft ^ cover.soft >> np.uint64(32)) @ mixers)  # equal sets become neighbours
    sets = cover.soft[order]
    starts = np.flatnonzero(np.concatenate(([True], (sets[1:] != sets[:-1]).any(axis=1))))
    if len(starts) == len(sets):
        return cover
    totals = np.add.reduceat(cover.weights[order], starts)
    heaviest_first = np.lexsort((np.minimum.reduceat(order, starts), -totals))
    return replace(cover, soft=sets[starts[heaviest_first]], weights=totals[heaviest_first])


def _drop_needless_columns(cover: Cover, compares: bool) -> Part:
    """Drop each column that is in no set, or whose sets all hold another column that costs no more.

    The second rule fails with demands, where a solution may need both columns.
    """
    by_column = transposed(np.concatenate((cover.hard.bits, cover.soft)), cover.columns)
    kept = np.flatnonzero(by_column.any(axis=1))
    if cover.demands is None and compares:
        merits = np.zeros(len(kept), np.int64) if cover.costs is None else -cover.costs[kept]
        kept = np.sort(kept[undominated(by_column[kept], merits, keep_small=False)])
    return restrict(cover, kept, by_column)


def undominated(sets: Bits, merits: Integers, keep_small: bool) -> Integers:
    """The rows that no other dominates, best first.

    A dropped row holds a kept one of no less merit; or, without `keep_small`, lies within it.
    """
    sizes = sizes_of(sets)
    order = np.lexsort((-merits, sizes if keep_small else -sizes))
    comparisons = max(tuning.LEAST_COMPARISONS_EACH, tuning.MOST_COMPARISONS // max(1, len(sets)))
    return native.sparse.sift(sets, order, merits, keep_small, comparisons)
