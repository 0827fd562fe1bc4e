"""Exact weights of any size, on solvers that hold only small integers.

Scaling the weights by the slack and rounding them down keeps every solution, so a bound on the
rounded cover holds for the exact one. A solution of the rounded cover is checked exactly. If it
fails, its heaviest survivors cannot all survive, and their union becomes a hard set. If that keeps
happening, light sets are vanishing in the rounding beside a heavy one. The cover is then split by
whether that one must be hit or has its weight set aside, and either half is scaled anew.
"""

import math
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import accumulate

import numpy as np

from witness.model.cover import Cover, Slack
from witness.model.stop import Stop
from witness.solvers import tuning
from witness.solvers.greedy import greedy
from witness.solvers.presolve.reductions import settle_soft_sets, with_hard_sets
from witness.solvers.solution import Bounds

_KEPT_BITS = 128  # the bits kept of a long slack, which is far more than any solver holds


def narrow_exactly(
    cover: Cover, bounds: Bounds, stop: Stop, largest_slack: int, narrow: Callable[[Cover, Bounds], None]
) -> None:
    """Narrow the bounds for a fixed slack, using `narrow` only on slacks up to `largest_slack`."""
    if not len(cover.soft) and cover.slack.at(0) >= 0:
        narrow(cover, bounds)
        return
    pending = [(cover, 0)]
    if cover.slack.at(0) > largest_slack and cover.is_feasible():
        bounds.offer(cover, greedy(cover, stop))
    while pending and not bounds.closed:
        case, cuts = pending.pop()
        if not case.is_feasible():
            continue
        case = settle_soft_sets(case)
        small, is_exact = _rounded(case, largest_slack)
        rounded = bounds.fork(shares_bounds=not pending, shares_solutions=is_exact)
        narrow(small, rounded)
        if not pending:
            bounds.prove(rounded.lower, rounded.backend)
        if rounded.best is not None and case.is_within_slack(rounded.best):
            bounds.offer(cover, rounded.best)
        elif rounded.best is not None:
            pending += _refined(case, rounded.best, cuts)
        if not rounded.closed or (pending and stop.due()):
            return
    bounds.prove(bounds.upper, bounds.backend)


def _rounded(cover: Cover, largest_slack: int) -> tuple[Cover, bool]:
    """The cover with small weights, and whether it is the same cover."""
    if not len(cover.soft):
        return cover, True
    weights: list[int] = cover.weights.tolist()
    slack, top, unit = cover.slack.at(0), min(largest_slack, 2**61 // len(weights)), 0
    too_fine = slack // (top + 1)
    for weight in weights:  # long numbers make each step slow, so it ends once no common unit can help
        if (unit := math.gcd(unit, weight)) <= too_fine:
            break
    if unit > too_fine:
        return replace(
            cover, weights=(cover.weights // unit).astype(np.int64), slack=Slack(slack // unit)
        ), True
    shift = max(0, slack.bit_length() - _KEPT_BITS)
    slack >>= shift
    small = np.array([(weight >> shift) * top // slack for weight in weights], np.int64)
    return replace(cover, soft=cover.soft[small > 0], weights=small[small > 0], slack=Slack(top)), False


def _refined(cover: Cover, candidate: Collection[int], cuts: int) -> list[tuple[Cover, int]]:
    """Covers that together keep every solution, but not this candidate."""
    survivors, slack = cover.survivors(candidate), cover.slack.at(0)
    fitting = sum(total <= slack for total in accumulate(cover.weights[survivors].tolist()))
    union = np.bitwise_or.reduce(cover.soft[survivors[: fitting + 1]], axis=0)
    cover = with_hard_sets(cover, union[None])
    if cuts < tuning.CUTS_BEFORE_SPLIT:
        return [(cover, cuts + 1)]
    heaviest = survivors[0]
    others = replace(
        cover, soft=np.delete(cover.soft, heaviest, 0), weights=np.delete(cover.weights, heaviest)
    )
    set_aside = replace(others, slack=Slack(slack - int(cover.weights[heaviest])))
    return [(with_hard_sets(others, cover.soft[heaviest, None]), 0), (set_aside, 0)]
