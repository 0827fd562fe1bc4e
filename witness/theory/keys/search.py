"""The searches for a key, put together for each aim, within one time limit."""

import math
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from itertools import count, takewhile
from typing import Any, NamedTuple, TypeVar

from witness.errors import worded
from witness.model.progress import bounds_text
from witness.model.results import Status
from witness.model.stop import Grace, Stop
from witness.solvers import tuning
from witness.solvers.turns import UNCOUNTED, Steps
from witness.theory.dimensions.dimension import Dimension
from witness.theory.dimensions.queries import DepthSearch, KeySearch
from witness.theory.dimensions.search import SearchContext
from witness.theory.dimensions.splits import Splitter
from witness.theory.dimensions.steps import unwound
from witness.theory.dimensions.trees import Tree
from witness.theory.keys.expected_depth import ExpectedDepthSearch
from witness.theory.keys.fewest_steps import StepSearch
from witness.theory.keys.questions import KeyQuestions
from witness.theory.keys.shortening import (
    ANY_DEPTH,
    KeyPlan,
    MoveRanking,
    Shortener,
    hasty_plan,
    plan_of,
    tree_of,
)

SomeKeySearch = TypeVar("SomeKeySearch", bound=KeySearch)


class Made(NamedTuple):
    """The outcome of a search for a key: what is proved, and the best key's numbered steps."""

    outcome: Dimension
    questions: list[dict[str, Any]]


class FewStepsSearch(KeySearch):
    """The search for a key with the fewest steps, within a depth if `start` is given.

    The exact search takes turns with ever wider local searches. It ends when the bounds meet, or after
    `effort` of counted work. Within a depth it also ends soon after a local search without a gain.
    """

    def __init__(self, context: SearchContext, effort: float, start: KeySearch | None = None) -> None:
        super().__init__(context, positive=False)
        self._effort, self._start = effort, start
        self._depth = ANY_DEPTH if start is None else start.tree.depth
        self._best: KeyPlan = {}

    def best_tree(self) -> Tree:
        """The shortest key so far."""
        return tree_of(self._best, self.splitter.concepts)

    def run(self) -> Steps:
        splitter, rivalry = self.splitter, self.rivalry
        if self._start is None:
            yield from splitter.prepare()
        if splitter.is_settled(splitter.concepts):
            self.upper = 0
            return
        ranking = MoveRanking(splitter, len(self.cls), rivalry.groups())
        exact, self.lower = StepSearch(splitter, len(self.cls)), 1
        local, proving = self._search_locally(ranking), self._prove(exact)
        effort = self._effort
        # A step here is one call of a recursion, too short to repay the bookkeeping of `take_turns`.
        while not self.closed and (self.upper is None or ranking.work + exact.work < effort):
            if self.upper is not None and exact.work < tuning.KEY_PROVING_PART * ranking.work:
                next(proving, None)
            elif next(local, None) is None:
                next(proving, None)
                effort = effort if self._start is None else min(effort, ranking.work + tuning.KEY_BRIEF_PROOF)
            yield UNCOUNTED
        if self.closed and self._start is None:
            effort = exact.work + tuning.KEY_BRIEF_PROOF
            yield from takewhile(lambda _: exact.work < effort, self._flatten(exact))
        elif not self.closed:
            self.gave_up = worded(
                "The search ended after a fixed effort. With --time-limit it goes on for longer."
            )

    def _offer(self, plan: KeyPlan) -> None:
        if plan and (self.upper is None or len(plan) < self.upper):
            self._best, self.upper = dict(plan), len(plan)

    def _search_locally(self, ranking: MoveRanking) -> Steps:
        """Improve a greedy key, or else the one to start from, again and again with more questions tried."""
        given = plan_of(self._start.tree, self.splitter) if self._start else {}
        self._offer(given)
        for width in (2**power for power in count(1)):
            shortener, best_before = Shortener(ranking, self.splitter.concepts, self._depth), self.upper
            yield from unwound(shortener.build())
            if not shortener.plan:
                shortener.adopt(self._best)
            before = ANY_DEPTH
            while len(shortener.plan) < before:
                before = len(shortener.plan)
                self._offer(shortener.plan)
                for work in unwound(shortener.improve(width)):
                    self._offer(shortener.plan)
                    yield work
            self._offer(shortener.plan)
            is_stuck = (
                self._start is not None and width > tuning.KEY_GREEDY_CHOICES and self.upper == best_before
            )
            if is_stuck or width > len(self.splitter.columns):
                return

    def _flatten(self, exact: StepSearch) -> Steps:
        """Among the keys with the fewest steps, look for ever shallower ones."""
        while (depth := self.best_tree().depth) > 1:
            if not (plan := (yield from unwound(exact.shortest(depth - 1, self.lower)))):
                return
            self._best = plan

    def _prove(self, exact: StepSearch) -> Steps:
        self.lower = exact.floor()
        while not self.closed:
            if plan := (yield from unwound(exact.shortest(self._depth, self.lower))):
                self._offer(plan)
            else:
                self.lower += 1


class _SeededDepthSearch(DepthSearch):
    """The search for the least depth. With groups or overlapping answers it starts from a greedy key.

    In such tables the search's own first key, made of the most even questions, is late and far longer.
    """

    def prepare(self) -> Steps:
        yield from super().prepare()
        is_plain = self.splitter.all_rivals and not self.rivalry.overlaps
        everyone = self.splitter.concepts
        if not is_plain and not self.splitter.is_settled(everyone):
            shortener = Shortener(MoveRanking(self.splitter, len(self.cls), self.rivalry.groups()), everyone)
            yield from unwound(shortener.build())
            self.tree = tree_of(shortener.plan, everyone)
            self.lower, self.upper = 1, self.tree.depth


class KeyMaker:
    """Makes one key for one class."""

    def __init__(self, context: SearchContext, measurements: Collection[int], seconds: float | None) -> None:
        self._context, self._seconds = context, seconds
        self._stop = context.stop = Stop(seconds)
        self._questions = KeyQuestions(context.rivalry, measurements)
        self._splitter = Splitter(context.rivalry, self._questions.find_answers(), self._questions.column_of)
        self._last_call = Grace(self._stop, tuning.GRACE_FOR_A_KEY)
        self._search: KeySearch | None = None
        self._time_for_haste = Stop(
            None if seconds is None else seconds * tuning.KEY_TIME_BEFORE_HASTE, self._stop
        )
        self._hasty: KeyPlan = {}
        """A poor key, which is given only if the search ends without one."""
        self._tried_in_haste = 0
        self._seconds_to_finish = tuning.GRACE_FOR_SHORTENING
        """The time that is set aside to write and check the key."""

    def of_least_expected_depth(self, weights: Sequence[int]) -> Made:
        """A key of least expected depth. The bounds are on the weighted sum of the depths."""
        with self._begun(ExpectedDepthSearch(self._context, weights)) as search:
            self._run(search, self._stop)
        return self._made(search, search.tree)

    def of_fewest_steps(self) -> Made:
        """A key with the fewest steps."""
        effort = tuning.KEY_EFFORT if self._seconds is None else math.inf
        with self._begun(FewStepsSearch(self._context, effort)) as search:
            self._run(search, self._stop)
        return self._made(search, search.best_tree())

    def of_least_depth(self) -> Made:
        """A key of least depth, which is then shortened within that depth."""
        part_of_limit = (self._seconds or math.inf) * tuning.KEY_TIME_BEFORE_SHORTENING
        patience = min(tuning.KEY_SECONDS_BEFORE_SHORTENING, part_of_limit)
        with self._begun(_SeededDepthSearch(self._context, positive=False)) as search:
            self._run(search, Stop(0))
            best: Tree | None = None
            while not search.finished and not self._stop.due():
                depth = search.upper
                self._run(search, Stop(patience, self._stop))
                # A search that has stalled may well be stopped, and its key should be short by then.
                if search.upper == depth and (best is None or search.tree.depth < best.depth):
                    best = self._shortened(search)
        if best is None or search.tree.depth < best.depth:
            best = self._shortened(search)
        return self._made(search, best)

    def standing(self, unit: int) -> str:
        """The present bounds on whatever is minimised, divided by `unit`, as text for the status line."""
        lower, upper = (self._search.lower, self._search.upper) if self._search else (0, None)
        return bounds_text(Fraction(lower, unit), None if upper is None else Fraction(upper, unit))

    def _begun(self, search: SomeKeySearch) -> closing[SomeKeySearch]:
        search.splitter, self._search = self._splitter, self._search or search
        return closing(search)

    def _run(self, search: KeySearch, stop: Stop) -> None:
        while not search.finished:
            if (stop if (had_key := search.upper is not None) else self._last_call).due():
                return
            search.step()
            if had_key or search is not self._search:
                continue
            if search.upper is not None:
                self._leave_time_for(search.upper if isinstance(search, FewStepsSearch) else search.tree.size)
            elif self._time_for_haste.due() and not search.rivalry.overlaps:  # overlaps multiply its steps
                self._make_haste()

    def _make_haste(self) -> None:
        """Try for a hasty key, if twice as many questions are ready as at the last try, or all are."""

        def gives_up(steps: int) -> bool:
            self._leave_time_for(steps)
            return self._last_call.due()

        ready, is_all = len(self._splitter.columns), self._splitter.is_prepared
        if not self._hasty and self._tried_in_haste < ready and (is_all or 2 * self._tried_in_haste <= ready):
            self._hasty, self._tried_in_haste = hasty_plan(self._splitter, gives_up), ready

    def _leave_time_for(self, steps: int) -> None:
        """Bring the stop forward, if need be, to leave time to write and check a key of so many steps."""
        rows = len(self._context.rivalry.cls)
        needed = steps * (tuning.KEY_SECONDS_PER_STEP + rows * tuning.KEY_SECONDS_PER_STEP_AND_ROW)
        if (more := needed - self._seconds_to_finish) > 0:
            self._stop.bring_forward(more)
            self._last_call.bring_forward(more)
            self._seconds_to_finish = needed

    def _shortened(self, search: KeySearch) -> Tree:
        if not search.upper or (self._seconds_to_finish > tuning.GRACE_FOR_SHORTENING and self._stop.due()):
            return search.tree
        start = FewStepsSearch(self._context, tuning.KEY_EFFORT_WITHIN_DEPTH, search)
        with self._begun(start) as shorter:
            self._run(shorter, Grace(self._stop, tuning.GRACE_FOR_SHORTENING))
        return search.tree if shorter.upper is None else shorter.best_tree()

    def _made(self, search: KeySearch, tree: Tree) -> Made:
        outcome = search.outcome("key", self._stop.reason())
        if search.upper is None and not self._hasty:
            return Made(outcome, [])
        if search.upper is None:
            outcome = replace(outcome, status=Status.FEASIBLE)
            tree = tree_of(self._hasty, self._splitter.concepts)
        return Made(outcome, self._questions.written(tree, self._splitter))
