"""The counterexample loop, for covers whose sets an oracle reveals as candidates miss them.

The sets known so far are a relaxation, so their optimum is a lower bound. Two methods share them. The search
keeps one tree, and asks the oracle at its leaves. The *rounds* repair a candidate greedily until the oracle
is content, which finds many sets for little work, and then give the relaxation to the whole back end.
"""

import math
from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import replace

from witness.errors import VerificationError
from witness.model.cover import Cover
from witness.model.cover.bits import Bits, sizes_of
from witness.model.stop import Stop
from witness.solvers import tuning
from witness.solvers.greedy import greedy
from witness.solvers.pipeline import Pipeline
from witness.solvers.presolve.reductions import with_hard_sets
from witness.solvers.search import dense
from witness.solvers.search.dense import Oracle as Oracle
from witness.solvers.solution import Bounds, OnBound, Solution, announcing
from witness.solvers.structure import fits_as_bits, has_only_large_sets, is_shallow
from witness.solvers.turns import STEP, Contender, Steps, take_turns


def solve_lazily(
    cover: Cover,
    oracle: Oracle,
    pipeline: Pipeline,
    lower: int = 0,
    start: Collection[int] | None = None,
    demand: int = 1,
    *,
    on_bound: OnBound | None = None,
    methods: Callable[[Bounds], list[Contender]] | None = None,
) -> Solution:
    """Solve the cover together with the oracle's sets, which need `demand` hits each, or all they have.

    `start` is a true solution, if one is known. `methods` makes further methods, which see the whole problem
    without the oracle. They take turns with the loop's own, and go first.
    The oracle may be called from any thread, though from one at a time.
    """
    pipeline = replace(pipeline, stop=Stop(parent=pipeline.stop))
    bounds = Bounds(lower, cover.cost_of(cover.usable()) + 1)
    bounds.effort.root_bound = lower
    bounds.watch = on_bound and announcing(on_bound, lower, bounds.upper - 1)
    if start is not None:
        bounds.offer(cover, start)
    loop = _Loop(cover, oracle, demand, bounds, pipeline)
    contenders = methods(bounds) if methods else []
    if loop.can_keep_a_tree():
        is_for_search = is_shallow(cover, bounds.upper) or has_only_large_sets(cover)
        searching, rounds = (1, tuning.LESSER_LOOP_PART) if is_for_search else (tuning.LESSER_LOOP_PART, 1)
        contenders += [
            Contender("rounds", loop.rounds(tuning.FIRST_ROUND_ALLOWANCE), rounds),
            Contender("search", loop.search(), searching, STEP),
        ]
    else:
        contenders.append(Contender("rounds", loop.rounds(math.inf), spent=STEP))
    if cover.is_feasible():
        take_turns(contenders, bounds, pipeline.stop)
    if bounds.best is None and (bounds.closed or not loop.cover.is_feasible()):
        return Solution(None, 0, 0, pipeline.backend, infeasible=True)
    return bounds.solution(pipeline.backend)


class _Loop:
    """The state that the search and the rounds share. `cover` holds the sets known so far, and grows."""

    def __init__(self, cover: Cover, oracle: Oracle, demand: int, bounds: Bounds, pipeline: Pipeline) -> None:
        self.cover, self._oracle, self._demand = cover, oracle, min(demand, 2**62)
        self._bounds, self._pipeline, self._stop = bounds, pipeline, pipeline.stop
        self._asked = 0

    def can_keep_a_tree(self) -> bool:
        """Whether the back end has the bit-parallel search, and that can hold the cover as it is."""
        cover = self.cover
        is_simple = not len(cover.soft) and not cover.least_size and cover.slack.at(0) >= 0
        has_small_costs = cover.costs is None or cover.costs.dtype != object
        return (
            self._pipeline.backend in ("auto", "search")
            and is_simple
            and has_small_costs
            and fits_as_bits(cover)
        )

    def rounds(self, allowance: float) -> Steps:
        """Repair a candidate and solve the known sets, in turn. The allowance grows if a solve uses it up."""
        bounds, candidate = self._bounds, tuple[int, ...]()
        while self.cover.is_feasible():
            candidate = tuple(sorted(greedy(self.cover, self._stop, candidate)))
            missed = self._ask(candidate)
            yield tuning.WORK_OF_ASKING
            if missed is None or len(missed) or not self.cover.is_feasible():
                continue
            relaxed, before = bounds.fork(), bounds.effort.work
            relaxed.allowance = allowance
            self._pipeline.narrow(self.cover, relaxed)
            bounds.prove(relaxed.lower, relaxed.backend)
            candidate = candidate if relaxed.best is None else relaxed.best
            if math.isinf(allowance) and not relaxed.closed:
                return
            yield tuning.WORK_OF_ASKING + bounds.effort.work - before
            allowance *= 1 if relaxed.closed else tuning.ROUND_GROWTH
        bounds.prove(bounds.upper)

    def search(self) -> Steps:
        """Search one tree, which at each leaf also gets the sets that the rounds have found meanwhile."""
        known = len(self.cover.hard)

        def news(candidate: tuple[int, ...]) -> Bits | None:
            nonlocal known
            if not len(self.cover.missed(candidate)):
                missed = self._ask(candidate)
                if missed is None or not len(missed):
                    return missed
            sets, known = self.cover.hard[known:].bits, len(self.cover.hard)
            return sets

        with closing(dense.lazy_steps(self.cover, self._bounds, news, self._demand)) as steps:
            asked = self._asked
            for work in steps:
                yield work + (self._asked - asked) * tuning.WORK_OF_ASKING
                asked = self._asked

    def _ask(self, candidate: tuple[int, ...]) -> Bits | None:
        """Add the sets that a solution of the relaxation misses, or else offer it."""
        cover, missed = self.cover, self._oracle(candidate)
        self._asked += 1
        if missed is None:
            self._stop.cancel()
        elif len(missed):
            missed = missed if cover.barred is None else missed & ~cover.barred
            self.cover = with_hard_sets(cover, missed, sizes_of(missed).clip(1, self._demand))
            if not len(self.cover.missed(candidate)):  # the oracle may want more hits than a set has columns
                self.cover = with_hard_sets(cover, missed, self._demand)
                if self.cover.is_feasible():
                    raise VerificationError(
                        "The oracle rejects some columns, but gives no set that they miss."
                    )
                self._bounds.prove(self._bounds.upper)
        else:
            self._bounds.offer(cover, candidate)
        return missed
