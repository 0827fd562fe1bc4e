"""Lower bounds for one language, by refuting one size of witness after another.

Each example has a *domain*, the strings that it may still be, and the search splits these domains. Some
example must end in each state, or flipping that state's label would give a rival. So a witness of size m has
its examples end in all the k states and in m − k more, and each such multiset is a *case* to refute. An
example may be repeated, so refuting a size refutes the smaller ones too.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from itertools import combinations_with_replacement
from threading import Lock

import numpy as np

from witness import native
from witness.model.stop import Stop, Stopped
from witness.regular.machines import Tables
from witness.regular.pool import StringPool
from witness.regular.rivals import can_label, left_by, structures
from witness.solvers import tuning
from witness.solvers.solution import Bounds
from witness.solvers.turns import STEP, Steps, in_turns

Pause = Callable[[int], None]
Ends = tuple[int, ...]
"""For each example, the state that it ends in."""

_ENDLESS = 1 << 62


class _Settled(Exception):
    """Raised when another method has settled the size."""


class _Overtaken(Exception):
    """Raised when another search has settled the case."""


class Cases:
    """The cases of one size that are not yet refuted. Searches on several threads take them in turn."""

    def __init__(self, pool: StringPool, size: int) -> None:
        states = range(pool.target.states)
        cases = ((*states, *more) for more in combinations_with_replacement(states, size - len(states)))
        # Over all strings an unlucky start can go on for ever, so there the cases restart on growing budgets.
        self._budgets = dict.fromkeys(cases, tuning.FIRST_CASE_BUDGET if pool.is_endless else _ENDLESS)
        self._lock = Lock()

    def __contains__(self, ends: Ends) -> bool:
        with self._lock:
            return ends in self._budgets

    def take(self) -> tuple[Ends, int] | None:
        """The case that has waited longest, and its budget."""
        with self._lock:
            if (ends := next(iter(self._budgets), None)) is None:
                return None
            budget = self._budgets.pop(ends)
            self._budgets[ends] = min(math.floor(budget * tuning.CASE_BUDGET_GROWTH), _ENDLESS)
            return ends, budget

    def refute(self, ends: Ends) -> None:
        """Record that a case holds no witness."""
        with self._lock:
            self._budgets.pop(ends, None)


class Splitting:
    """The search that splits domains for one target. It remembers the rivals that it has met."""

    def __init__(self, pool: StringPool, rivals: Tables, stop: Stop) -> None:
        self._pool, self._stop = pool, stop
        self._search: native.regular.Splitting
        if pool.is_endless:
            listed = structures(*pool.target.shape) if can_label(pool.target) else None
            self._search = native.regular.EndlessSplitting(pool.compiled, listed)
        else:
            self._search = native.regular.ListedSplitting(pool.compiled)
        self._search.meet(rivals)

    def witness_among(self, cases: Cases, pause: Pause) -> list[str] | None:
        """A witness in one of the cases; `None` if all are refuted."""
        while (case := cases.take()) is not None:
            with suppress(_Overtaken):
                if (found := self._decide(cases, *case, pause)) is not None:
                    return found
        return None

    def _decide(self, cases: Cases, ends: Ends, budget: int, pause: Pause) -> list[str] | None:
        def pause_in_case(work: int) -> None:
            pause(work)
            if ends not in cases:
                raise _Overtaken

        before, outcome = self._search.spent, self._search.decide(ends, budget, pause_in_case)
        if outcome is native.regular.Outcome.REFUTED:
            cases.refute(ends)
        if outcome is native.regular.Outcome.CANDIDATE:
            strings = list(map(self._pool.target.read, self._search.candidate))
            if not len(left := left_by(self._pool.target, strings, self._stop)):
                return strings
            self._search.meet(left)
        pause((self._search.spent - before) % STEP)  # the part of a step that is left over
        return None

    def needed_rivals(self) -> Tables:
        """The rivals that the refutations so far rest on, the most used first."""
        uses = np.array(self._search.uses)
        return self._search.rivals()[np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]]

    def steps(self, bounds: Bounds, cases_of: Callable[[int], Cases]) -> Steps:
        """Decide whether a witness has the size of the lower bound, and go on until the bounds meet."""

        def climb(pause: Pause) -> None:
            def pause_at_size(work: int) -> None:
                pause(work)
                if bounds.lower > size or bounds.closed:
                    raise _Settled

            while not bounds.closed:
                size = bounds.lower
                with suppress(_Settled):
                    if (found := self.witness_among(cases_of(size), pause_at_size)) is None:
                        bounds.prove(size + 1, "splitting")
                    else:
                        bounds.offer(self._pool.empty_cover, self._pool.columns(found))

        try:
            with suppress(Stopped):
                yield from in_turns(climb)
        finally:
            bounds.effort.nodes += sum(self._search.uses)
