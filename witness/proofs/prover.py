"""Prove that no solution of a cover is within a budget. The C++ prover splits this into cases."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import accumulate

import numpy as np

from witness import native
from witness.model.cover import Cover
from witness.model.cover.bits import sizes_of
from witness.model.stop import Stop
from witness.proofs.large_costs import plain_lines
from witness.proofs.relaxation import Relaxation
from witness.solvers import tuning
from witness.solvers.search import lagrangian

_ALL_WEIGHTS = 1 << 51  # the total that the weights are scaled to for the C++ prover
_LARGEST = 1 << 62  # its costs and sizes stay within this, so that they fit in 64 bits

Blocks = Iterator[list[str]]
"""The lines of a proof, some at a time."""


class Disproved(Exception):
    """The claim is false: the exception's columns are a solution within the budget."""

    def __init__(self, columns: list[int]) -> None:
        super().__init__(columns)
        self.columns = columns


def prove(cover: Cover, name: Callable[[int], str], budget: int, stop: Stop) -> Blocks:
    """The lines of a proof. Raises `Disproved` if there is none. `name` names a set as a `Task` does."""
    costs = cover.cost_list()
    if sum(costs) * min(int(cover.needs().max(initial=1)), cover.columns) >= _LARGEST:
        if (solution := (yield from plain_lines(cover, name, budget, stop))) is not None:
            raise Disproved(solution)
        return
    free = sorted(set(cover.usable()) - set(cover.forced))
    room = min(budget, _LARGEST) - cover.cost_of(cover.forced)
    most = bisect_right(list(accumulate(sorted(map(costs.__getitem__, free)))), room)
    claim = _Claim(cover, name, min(budget, _LARGEST), len(cover.forced) + most)
    is_deep = most >= tuning.DEEP_PROOF_COLUMNS
    patience, share = tuning.LP_TRIAL_IF_DEEP if is_deep else tuning.LP_TRIAL_IF_SHALLOW
    lines, start = claim.lines(None, stop), list[str]()
    while len(start) < patience and (block := next(lines, None)) is not None:
        start += block
    least = share * room if cover.costs is not None else max(share * room, room - tuning.WIDEST_LP_GAP)
    if len(start) >= patience and _may_reach(cover, least, room, stop):
        with suppress(ImportError):  # an old highspy keeps OR-Tools from loading, and packings may still do
            if (relaxation := claim.relaxation(stop)).bound(list(cover.forced), free, room) >= least:
                start, lines = [], claim.lines(relaxation, stop)
    yield start
    yield from lines


def _may_reach(cover: Cover, least: float, room: int, stop: Stop) -> bool:
    """Whether the relaxation may reach `least`. Solving it takes seconds on a large sparse cover."""
    if len(cover.soft):
        return not _is_solved_evenly(cover, least)
    if cover.forced or cover.costs is not None or not cover.hard.is_sparse or not lagrangian.suits(cover):
        return True
    return lagrangian.first_bound(cover, room + 1, stop) * tuning.LAGRANGIAN_SHORTFALL >= least


def _is_solved_evenly(cover: Cover, cost: float) -> bool:
    """Whether taking an equal fraction of every column, at this total cost, solves the relaxation."""
    part = min(1, cost / max(1, cover.cost_of(cover.usable())))
    weights = (cover.weights / cover.weights[0]).astype(float)
    left = np.einsum("i,i", weights, np.maximum(0, 1 - part * sizes_of(cover.soft)))
    is_light = Fraction(left) * cover.weights.item(0) <= cover.slack.at(0)
    return is_light and bool((part * cover.hard.sizes >= cover.needs()).all())


class _Claim:
    """A cover with weights that the C++ prover can hold. A soft set too heavy to survive counts as hard."""

    def __init__(self, cover: Cover, name: Callable[[int], str], budget: int, largest_size: int) -> None:
        self._cover, self._name, self._budget = cover, name, budget
        self._weights: list[int] = cover.weights.tolist()
        self._most_slack = most_slack = math.floor(self._slack(largest_size)) if self._weights else 0
        self._heavy = sum(weight > most_slack for weight in self._weights)
        self._sets = np.concatenate((cover.hard.bits, cover.soft))
        self._demands = np.concatenate((cover.needs(), np.ones(self._heavy, np.int64)))
        self._total = sum(self._weights[self._heavy :])

    def relaxation(self, stop: Stop) -> Relaxation:
        shares = np.array([weight / self._most_slack for weight in self._weights[self._heavy :]])
        return Relaxation(self._cover, self._sets, self._demands, shares, stop)

    def lines(self, relaxation: Relaxation | None, stop: Stop) -> Blocks:
        cover = self._cover
        prover = native.proofs.Prover(
            self._sets,
            self._demands,
            [weight * _ALL_WEIGHTS // self._total for weight in self._weights[self._heavy :]],
            cover.cost_list(),
            cover.usable(),
            cover.forced,
            min(cover.least_size, _LARGEST),
            self._budget,
            self._name,
            cache(self._rounded_slack),
            self._outweighing,
            relaxation.advise if relaxation else None,
        )
        while not prover.done:
            stop.check()
            yield prover.more().splitlines(keepends=True)
        if prover.solution is not None:
            raise Disproved(prover.solution)

    def _slack(self, size: int) -> Fraction:
        slack = self._cover.slack
        return slack.allowance - slack.tail * Fraction(slack.decay) ** size

    def _rounded_slack(self, size: int) -> int:
        return min(max(0, math.ceil(self._slack(size) * _ALL_WEIGHTS / self._total)), 2 * _ALL_WEIGHTS)

    def _outweighing(self, numbers: list[int], size: int) -> list[int]:
        first, slack = len(self._cover.hard), math.floor(self._slack(size))
        fitting = sum(total <= slack for total in accumulate(self._weights[n - first] for n in numbers))
        return numbers[: fitting + 1] if fitting < len(numbers) else []
