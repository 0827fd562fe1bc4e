"""The methods for one language, and how they share the work."""

from contextlib import closing, suppress
from functools import cache, partial

from witness.model.stop import Stop, Stopped
from witness.model.threads import Workers
from witness.native.paths import choose_path
from witness.regular.machines import Automaton, Tables, first_difference
from witness.regular.pool import StringPool
from witness.regular.rivals import closest, cover_of, left_by, missed_by
from witness.regular.shrinking import collide, shortened, swap
from witness.regular.splitting import Cases, Splitting
from witness.regular.vectors import cover_over_all_strings, few_rivals
from witness.solvers import tuning
from witness.solvers.lazy import solve_lazily
from witness.solvers.pipeline import Pipeline
from witness.solvers.search.dense import lazy_steps
from witness.solvers.solution import Bounds, OnBound, Solution
from witness.solvers.turns import Contender, Steps, take_turns
from witness.verification.structures import can_list


class WitnessSearch:
    """The search for one language's least witness. Its first lower bound is one example for each state."""

    def __init__(
        self, pool: StringPool, witness: list[int], stop: Stop, effort: float, on_bound: OnBound | None = None
    ) -> None:
        """Start from a known witness. The stop is cancelled once the methods have spent `effort` work."""
        choose_path()
        self.pool, self.stop, self._effort, self._on_bound = pool, stop, effort, on_bound
        self.bounds = Bounds(pool.target.states, len(witness) + 1)
        self.bounds.offer(pool.empty_cover, witness)
        self.bounds.effort.root_bound = pool.target.states
        self._moves = pool.target.states * len(pool.target.alphabet)
        self._working = tuning.FIRST_RIVALS_IF_ENDLESS if pool.is_endless else tuning.FIRST_RIVALS
        """How many rivals splitting starts with."""
        needed = tuning.HEAD_START_GROWTH ** (min(self._moves, tuning.MOST_HEAD_START_MOVES) - 1)
        self._head_start = max(needed, tuning.LEAST_HEAD_START)
        """The work that a local search needs to come near the optimum."""
        self._patience = tuning.HEAD_STARTS_OF_PATIENCE * self._head_start

    def narrow(self, backend: str, threads: int) -> None:
        """Work until the bounds meet, or the stop is due."""
        with suppress(Stopped):
            self.stop.check()
            if self.bounds.closed:
                return
            if backend in ("auto", "search"):
                self._compete(threads)
            else:
                self._leave_proof_to(backend, threads)

    def solution(self, backend: str) -> Solution:
        """The best witness and bound so far. Examples are first shortened, where that is quick."""
        found = self.bounds.solution("search" if backend == "auto" else backend)
        if found.columns is None or not can_list(*self.pool.target.shape):
            return found
        columns = tuple(sorted(set(shortened(self.pool, found.columns, self.stop))))
        return found._replace(columns=columns, cost=len(columns))

    def _compete(self, threads: int) -> None:
        pool, bounds = self.pool, self.bounds
        on_strings = not pool.is_endless and pool.target.states <= tuning.MOST_STATES_FOR_DENSE_SEARCH
        affordable = self._head_start // tuning.HEAD_START_PER_RIVAL
        reserve = min(tuning.RIVAL_CELLS_IN_RESERVE // len(pool), affordable) if on_strings else 0
        rivals = closest(pool, max(reserve, tuning.CANDIDATES_PER_RIVAL * self._working), self.stop)
        first, cases_of = self._undominated(rivals), cache(partial(Cases, pool))
        teams = [
            [self._contender("splitting", Splitting(pool, first, self.stop).steps(bounds, cases_of))]
            for _ in range(1 if self._is_small() else min(threads, tuning.MOST_SPLITTING_THREADS))
        ]
        teams[0].insert(0, self._walker(rivals))
        if on_strings:
            steps = lazy_steps(cover_of(pool, rivals), bounds, partial(missed_by, pool, self.stop))
            teams[0].append(self._contender("search", steps, tuning.STRING_SEARCH_PART))
        halt = Stop(parent=self.stop)
        with Workers(len(teams)) as crew:
            others = [crew.submit(take_turns, team, bounds, halt) for team in teams[1:]]
            try:
                take_turns(teams[0], bounds, halt)
            finally:
                halt.cancel()
            for other in others:
                other.result()

    def _is_small(self) -> bool:
        return self._moves <= tuning.MOST_MOVES_ON_ONE_THREAD

    def _leave_proof_to(self, backend: str, threads: int) -> None:
        pool, bounds, stop = self.pool, self.bounds, self.stop
        rivals = self._undominated(closest(pool, tuning.CANDIDATES_PER_RIVAL * self._working, stop))
        if pool.is_endless:
            self._prove_by_vectors(rivals, backend, threads)
            return
        spent = 0
        for work in self._walker(rivals).steps:
            if (spent := spent + work) > self._patience or bounds.closed or stop.due():
                break
        oracle = partial(missed_by, pool, stop)
        found = solve_lazily(
            cover_of(pool, rivals), oracle, Pipeline(backend, stop, threads), bounds.lower, bounds.best
        )
        bounds.offer(pool.empty_cover, found.columns or bounds.best or ())
        bounds.prove(found.lower, backend)

    def _prove_by_vectors(self, rivals: Tables, backend: str, threads: int) -> None:
        pool, bounds, stop = self.pool, self.bounds, self.stop
        try:
            self._compete(threads)
        finally:
            claimed, bounds.lower = bounds.lower, pool.target.states
        for size in range(claimed - 1, bounds.lower - 1, -1):
            cover = cover_over_all_strings(pool.target, few_rivals(pool, rivals, size, stop), stop)
            if cover is not None:
                bounds.prove(Pipeline(backend, stop, threads).solve(cover, upper=size + 1).lower, backend)
                return

    def _undominated(self, rivals: Tables) -> Tables:
        return self.pool.compiled.undominated(rivals, self._working, self.stop.check)

    def _walker(self, rivals: Tables) -> Contender:
        name = "local search"
        if not can_list(*self.pool.target.shape):
            steps = swap(self.pool, self.bounds, rivals, self.stop)
            return Contender(name, self._reporting(name, steps), tuning.STRING_SWAPS_PART)
        return Contender(name, self._tiring(self._reporting(name, collide(self.pool, self.bounds))))

    def _tiring(self, steps: Steps) -> Steps:
        """Pass a method's steps on, charging more for each the longer no better witness has been found."""
        upper, fruitless = self.bounds.upper, 0
        with closing(steps):
            for work in steps:
                fruitless = fruitless + work if self.bounds.upper == upper else 0
                upper = self.bounds.upper
                yield work * (1 + fruitless // self._patience)

    def _contender(self, name: str, steps: Steps, share: float = 1) -> Contender:
        waiting = self._head_start if can_list(*self.pool.target.shape) else 0
        return Contender(name, self._reporting(name, steps), share, waiting)

    def _reporting(self, name: str, steps: Steps) -> Steps:
        with closing(steps):
            for work in steps:
                if self._on_bound is not None:
                    self._on_bound(self.bounds.lower, self.bounds.upper, name)
                self._effort -= work
                if self._effort < 0:
                    self.stop.cancel()
                yield work


def first_witness(pool: StringPool, stop: Stop) -> list[int] | Automaton:
    """The columns of a first witness or, if the pool holds none, a rival that none of its strings refutes.

    The witness is the conformance suite. If the pool lacks part of that, it is the rest with one more example
    for each rival that is left. Raises `Stopped` if time runs out.
    """
    target, strings = pool.target, [string for string in pool.suite if string in pool]
    while strings != pool.suite:
        stop.check()
        if not len(left := left_by(target, strings, stop)):
            break
        rival = Automaton.from_table(left[0], target.alphabet)
        difference = first_difference(target, rival)
        assert difference is not None
        if difference not in pool:
            return rival.minimal()
        strings.append(difference)
    return pool.columns(strings)
