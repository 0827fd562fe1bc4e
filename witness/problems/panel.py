"""One set of columns that tells all rows apart."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, partial

import numpy as np

from witness.encodings.columns import check_columns_only
from witness.encodings.panels.bounds import entropy_bound
from witness.encodings.panels.pairs import Pairs, PairSets
from witness.encodings.panels.twins import find_distinct, find_twins
from witness.errors import InputError, VerificationError, listed
from witness.model.cover.bits import Bits, to_lists
from witness.model.question import Question
from witness.model.results import Example, Result, Status
from witness.model.stop import Grace, Stop, Stopped
from witness.model.table.concept_class import ConceptClass, checked_class
from witness.problems.panel_search import greedy_panel, table_methods
from witness.problems.problem import WITHOUT_TAIL, Problem, Replayed, Request, SolutionBatches, Task, scope_of
from witness.problems.symmetry.panels import orbital_methods
from witness.solvers import tuning
from witness.solvers.lazy import solve_lazily
from witness.solvers.listing.minimal import Missed, minimal_solutions
from witness.solvers.solution import Bounds, Solution
from witness.solvers.turns import Contender
from witness.verification.panel_lists import PanelReferee
from witness.verification.panels import check_no_other_twins, check_no_panel, check_twin_classes

_MORE_TWINS = "There may be more twins than are listed."


class Panel(Problem):
    """The problem of separating all rows of a table. It has one target, which is named "panel"."""

    kind = "panel"

    def __init__(self, cls: ConceptClass, question: Question) -> None:
        check_columns_only(question, "panel")
        super().__init__(checked_class(cls), question)
        self.scope = scope_of(cls, WITHOUT_TAIL)
        self._replayed: dict[tuple[Example, ...], Replayed] = {}

    def task(self, target: int, stop: Stop) -> Task:
        return _Pairs(self, stop)

    def replay(self, target: int, witness: Sequence[Example], stop: Stop) -> Replayed:
        """Check a panel. That takes seconds on a large table, so the outcome is kept for the result."""
        panel = tuple(witness)
        if panel not in self._replayed:
            self._replayed[panel] = Replayed(self._referee.cost(panel, stop.due))
        return self._replayed[panel]

    def examples(self, target: int, columns: Iterable[int]) -> tuple[Example, ...]:
        return tuple(map(self._examples.__getitem__, columns))

    @cached_property
    def _examples(self) -> tuple[Example, ...]:
        return super().examples(0, range(len(self.table.instances)))

    def replay_many(self, target: int, solutions: Sequence[Sequence[int]], stop: Stop) -> None:
        if len(solutions) == 1:  # it may well be the minimum too, which is then not replayed again
            self.replay(target, self.examples(target, solutions[0]), stop)
        else:
            self._referee.check(solutions, stop.due)

    @cached_property
    def _referee(self) -> PanelReferee:
        return PanelReferee(self.table, self.question)

    def replay_infeasible(self, target: int, twins: Collection[Sequence[str]], stop: Stop) -> None:
        try:  # the twins are a short cut, but the claim does not rest on them
            check_no_panel(self.table, self.question, next(iter(twins)))
        except (StopIteration, InputError, VerificationError):
            super().replay_infeasible(target, twins, stop)

    def replay_twins(self, target: int, result: Result, stop: Stop) -> str | None:
        if result.inseparable:
            check_twin_classes(self.table, self.question, result.inseparable, stop.due)
        elif result.status is Status.UNKNOWN or (
            result.cost is not None and not self.question.skip_inseparable
        ):
            return None
        if _MORE_TWINS in (result.reason or ""):
            return "The listed twins are twins. That there are no others is neither claimed nor checked."
        check_no_other_twins(self.table, self.question, result.inseparable, stop.due)
        return None


class _Pairs(Task):
    """A panel as a cover with a set for each pair of rows. It starts with the hardest pairs, and grows."""

    has_all_sets = False

    def __init__(self, problem: Panel, stop: Stop) -> None:
        self._problem, self._pairs = problem, Pairs(problem.table, problem.question)
        self._twins = twins = find_twins(self._pairs, stop)
        self._is_blocked = bool(twins.classes) and not problem.question.skip_inseparable
        self._known = (
            self._twin_pair() if self._is_blocked else self._pairs.sample().hardest(tuning.PAIRS_PER_ROUND)
        )
        self.cover, self.inseparable = self._pairs.cover_of(self._known.sets), twins.classes
        self.shortfall = twins.shortfall
        self.remark = None if twins.complete else _MORE_TWINS

    def missed(self, columns: Sequence[int], stop: Stop, most: int) -> Bits | None:
        if (missed := self._pairs.missed(columns, stop)) is None:
            return None
        hardest = missed.hardest(most)
        self._known = PairSets._make(map(np.concatenate, zip(self._known, hardest, strict=True)))
        self.cover = self._pairs.cover_of(self._known.sets)
        return hardest.sets

    def solve(self, request: Request) -> Solution:
        pairs, stop, grace = self._pairs, request.stop, Grace(request.stop, tuning.GRACE_FOR_A_PANEL)
        if self._is_blocked or not (self._twins.complete or self._problem.question.skip_inseparable):
            return Solution(None, 0, 0, request.backend, infeasible=self._is_blocked)

        def oracle(columns: tuple[int, ...]) -> Bits | None:
            most = tuning.PAIRS_PER_ROUND + len(self.cover.hard) // tuning.KNOWN_PAIRS_PER_EXTRA
            sets = self.missed(columns, stop, most)
            return None if sets is None or not (len(sets) or self._passes(columns, grace)) else sets

        greedy = greedy_panel(pairs, grace if request.hint else stop, request.hint or ())
        start = greedy if self._passes(greedy, grace) else None
        distinct, passes = find_distinct(pairs, self._twins, stop), partial(self._passes, stop=grace)
        lower = entropy_bound(pairs, distinct, stop)

        def methods(bounds: Bounds) -> list[Contender]:
            found = table_methods(pairs, self.cover, distinct, request, passes, bounds)
            return found + orbital_methods(pairs, self._problem.question, passes, request, bounds)

        return solve_lazily(
            self.cover,
            oracle,
            request.pipeline,
            lower,
            start,
            pairs.demand,
            on_bound=request.on_bound,
            methods=methods,
        )

    def minimal_solutions(self, stop: Stop, most_size: int | None) -> SolutionBatches:
        return self._listing(stop, most_size, None)

    def minimum_solutions(self, best: Solution, request: Request) -> SolutionBatches:
        first = list(best.columns or ())
        yield [first]
        most_size = best.cost if self.cover.costs is None else None
        for batch in self._listing(request.stop, most_size, best.cost):
            yield [columns for columns in batch if columns != first]

    def in_every_minimum(self, candidates: list[int], request: Request) -> list[int] | None:
        """The candidates, if every one of them is in all panels of any cost; otherwise `None`."""
        usable, forced = self._pairs.usable, self.cover.forced
        for column in set(candidates) - set(forced):
            missed = self._pairs.missed(
                [other for other in usable if other != column], request.stop, enough=1
            )
            if missed is None or not len(missed.sets):
                return None
        return candidates

    def _listing(self, stop: Stop, most_size: int | None, least_cost: int | None) -> SolutionBatches:
        more = self._pairs.plain_rows or self._missed_with_demands(stop)
        return minimal_solutions(
            self.cover, stop, more, most_size=most_size, least_cost=least_cost, most_demand=self._pairs.demand
        )

    def _missed_with_demands(self, stop: Stop) -> Missed:
        def missed(columns: list[int]) -> list[tuple[list[int], int]]:
            if (pairs := self._pairs.missed(columns, stop)) is None:
                raise Stopped
            sets = pairs.hardest(tuning.PAIRS_PER_ROUND).sets
            return list(zip(to_lists(sets), self._pairs.demands_of(sets).tolist(), strict=True))

        return missed

    def name(self, number: int) -> str:
        """Name a set by the numbers of two rows from different groups that have its pair's patterns."""
        pairs, first, second = self._pairs, self._known.first[number], self._known.second[number]
        a, b, groups = pairs.rows[first], pairs.rows[second], pairs.cls.groups
        if first == second or (groups is not None and groups[a] == groups[b]):
            a, mixed = (a, second) if second in pairs.mixed else (b, first)
            rows = np.flatnonzero(pairs.pattern_of == mixed)
            b = next(row for row in rows if row != a and (groups is None or groups[row] != groups[a]))
        return f"{a}:{b}"

    def why_infeasible(self) -> str:
        times, (first, *others) = self._problem.question.least_hits, self.inseparable
        obstacle = "No column separates" if times == 1 else f"Fewer than {times} columns separate"
        more = f", and likewise {len(others):,} more class{'es' * (len(others) > 1)} of twins" * bool(others)
        return f"{obstacle} {listed(first)}{more}. {self.cure('separate', 'separate the other pairs')}"

    def _passes(self, columns: Sequence[int], stop: Stop) -> bool:
        """Have the referee replay a panel, and say whether it finished in time. A false panel raises."""
        try:
            self._problem.replay(0, self._problem.examples(0, sorted(columns)), stop)
        except Stopped:
            return False
        return True

    def _twin_pair(self) -> PairSets:
        """Two rivals that make the panel infeasible."""
        pairs, cls = self._pairs, self._pairs.cls
        first, *others = map(cls.index, self._twins.classes[0])
        rival = next(row for row in others if cls.groups is None or cls.groups[row] != cls.groups[first])
        one, other = pairs.pattern_of[[first]], pairs.pattern_of[[rival]]
        return PairSets(one, other, pairs.differences(one, other))
