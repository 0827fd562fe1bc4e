"""A witness for a target of an implicit class. Each rival that the oracle gives is one more set."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from witness.errors import InputError, VerificationError, quoted
from witness.model.cover import Cover
from witness.model.cover.bits import Bits, pack, set_of
from witness.model.cover.sets import Sets
from witness.model.implicit import ImplicitClass, Labels, labels_text
from witness.model.implicit.asking import current_stop, patiently
from witness.model.question import Question
from witness.model.results import Example, Result
from witness.model.stop import Stop, Stopped
from witness.model.table.concept_class import ConceptClass
from witness.problems.problem import Problem, Replayed, Request, Task
from witness.solvers import tuning
from witness.solvers.lazy import solve_lazily
from witness.solvers.solution import Solution
from witness.verification.implicit import Examiner, Rival, cost_of


class Implicit(Problem):
    """The problem of teaching concepts of an implicit class. A target gets its number when first named."""

    kind = "targets"
    has_oracle = True
    has_sure_fingerprint = False

    def __init__(self, cls: ImplicitClass, question: Question, targets: Iterable[Labels] = ()) -> None:
        _check_fit(question)
        super().__init__(cls, question)
        self._cls = cls.under(question.measure)
        self._numbers, self._targets = dict[Labels, int](), list[_Target]()
        self.names: list[str] = []
        self.measure = "TD_w" if self._cls.prefers and question.measure != "td" else "TD"
        for target in targets:
            self.find(target)

    def __reduce__(self) -> tuple[type[Problem], tuple[object, ...]]:
        return Implicit, (self.table, self.question, list(self._numbers))

    def find(self, target: Any) -> int:
        labels = self._cls.labels_of(target)
        if labels not in self._numbers:
            self._numbers[labels] = len(self.names)
            self.names.append(labels_text(labels))
            self._targets.append(_Target(Examiner(self._cls, labels)))
        return self._numbers[labels]

    def task(self, target: int, stop: Stop) -> Task:
        return _OracleTask(self, self._targets[target])

    def examples(self, target: int, columns: Iterable[int]) -> tuple[Example, ...]:
        labels = self._targets[target].examiner.target
        return tuple([Example(self.table.instances[column], labels[column]) for column in columns])

    def replay(self, target: int, witness: Sequence[Example], stop: Stop) -> Replayed:
        known = self._targets[target]
        shown = known.examiner.positions(witness, self.question, self.columns(name for name, _ in witness))
        if shown not in known.witnesses:
            patiently(lambda: known.examiner.check(shown), stop)
        return Replayed(cost_of(witness, self.question))

    def replay_infeasible(self, target: int, twins: Collection[Sequence[str]], stop: Stop) -> None:
        try:
            self.replay(target, self.examples(target, self.usable(self._targets[target])), stop)
        except VerificationError:
            return
        raise VerificationError("The result says infeasible, but all the examples together are a witness.")

    def replay_rivals(self, target: int, result: Result, stop: Stop) -> str | None:
        """Check a result's rivals, and keep them for a later search, such as a recheck, to begin with."""
        known = self._targets[target]
        known.rivals = list(map(known.examiner.rival_of, result.rivals))
        if false := patiently(lambda: _first_false(known.examiner, known.rivals, stop), stop):
            raise VerificationError(f"{quoted(labels_text(false.labels))} is listed as a rival, but is none.")
        if self._cls.is_rival is None:
            return "The lower bound rests on the oracle: the class has no is_rival to check its rivals with."
        return None

    def usable(self, target: "_Target") -> list[int]:
        """The instances, by position, that the question lets a teacher show."""
        forbidden, positive = set(self.columns(self.question.forbid)), self.question.positive_only
        return [
            at
            for at, label in enumerate(target.examiner.target)
            if at not in forbidden and (label == 1 or not positive)
        ]


def listed_class(cls: ImplicitClass, results: Sequence[Result]) -> ConceptClass:
    """The listed class of a result's target and rivals, over which its lower bound is certified."""
    if len(results) != 1:
        raise InputError("A certificate for an implicit class is about one target. Give each its own.")
    name, rivals = results[0].concept, results[0].rivals
    names = [name, *(f"rival {number}" for number in range(1, len(rivals) + 1))]
    return ConceptClass([cls.labels_of(name), *rivals], names, cls.instances)


class _Target:
    """What the oracle has said about one target."""

    def __init__(self, examiner: Examiner) -> None:
        self.examiner, self.rivals, self.witnesses = examiner, list[Rival](), set[tuple[int, ...]]()


class _OracleTask(Task):
    """The task of refuting an oracle's rivals. A certificate names each by its row in `listed_class`."""

    has_all_sets = False

    def __init__(self, problem: Implicit, target: _Target) -> None:
        self._target, self._examiner, self._found = target, target.examiner, list(target.rivals)
        self._usable, rules, columns = problem.usable(target), problem.rules, len(target.examiner.target)
        barred = ~set_of(self._usable, columns) & set_of(range(columns), columns)
        self.cover = Cover(
            columns, Sets(columns, barred[None][:0]), costs=rules.costs, forced=rules.forced, barred=barred
        )
        self._uses, cls = np.zeros(columns), self._examiner.cls
        self._has_own_test = type(cls) is ImplicitClass and cls.is_rival is not None
        dearest = max([1, *self.cover.cost_list()])
        prices = np.array([cost / dearest for cost in self.cover.cost_list()]) + 1e-9
        self._prices = np.where(np.isin(range(columns), self._usable), prices, np.inf)

    def name(self, number: int) -> str:
        return str(number + 1)

    def why_infeasible(self) -> str:
        if unusable := set(self.cover.forced).difference(self._usable):
            name = self._examiner.cls.instances[min(unusable)]
            return f"The required {quoted(name)} cannot be shown as an example of this target."
        twin = next(rival for rival in self._found if not rival.differs[self._usable].any())
        return f"No example refutes {quoted(labels_text(twin.labels))}."

    def missed(self, columns: Sequence[int], stop: Stop, most: int) -> Bits | None:
        before = len(self._found)
        try:
            patiently(lambda: self._pursue(list(columns), most), stop)
        except Stopped:
            return None
        return self._sets(self._found[before:])

    def solve(self, request: Request) -> Solution:
        stop = request.stop
        try:
            start = patiently(lambda: self._begin(request), stop)
        except Stopped:
            return Solution(None, 0, 0, request.backend)
        self.cover = replace(self.cover, hard=Sets(self.cover.columns, self._sets(self._found)))
        solution = solve_lazily(
            self.cover,
            lambda columns: self.missed(columns, stop, tuning.RIVALS_PER_QUESTION),
            request.pipeline,
            start=start,
            on_bound=request.on_bound,
        )
        found = list(self._found)
        self._check_answers(found, solution)
        self.rivals = tuple(rival.labels for rival in found)
        return solution

    def _begin(self, request: Request) -> list[int] | None:
        """Check the target, gather the first rivals, and find a first witness if there is any."""
        self._examiner.check_target()
        for rival in () if self._found else self._examiner.near():
            current_stop().check()
            self._found.append(rival)
        if not set(self.cover.forced) <= set(self._usable):
            return None
        hints = [] if request.hint is None else [sorted({*request.hint, *self.cover.forced})]
        return next((shown for shown in (*hints, self._usable) if not self._pursue(shown, 1)), None)

    def _pursue(self, shown: list[int], most: int) -> bool:
        """Gather up to `most` rivals, refuting each before asking again. Returns whether there was any."""
        for count in range(most):
            current_stop().check()
            if (rival := self._examiner.rival(shown)) is None:
                self._target.witnesses.add(tuple(sorted(shown)))
                return count > 0
            if self._has_own_test and not self._examiner.is_rival(rival):
                raise InputError(
                    f"The oracle gave {quoted(labels_text(rival.labels))}, but is_rival denies it."
                )
            self._found.append(rival)
            self._uses += rival.differs
            merits = rival.differs * self._uses / self._prices
            if not merits.any():
                break
            shown = [*shown, int(merits.argmax())]
        return True

    def _sets(self, rivals: Sequence[Rival]) -> Bits:
        sets: Bits = pack(
            np.array([rival.differs for rival in rivals], np.bool_).reshape(len(rivals), self.cover.columns)
        )
        return sets & set_of(self._usable, self.cover.columns)

    def _check_answers(self, found: list[Rival], solution: Solution) -> None:
        """Refuse an oracle that gave a rival which a supposed witness does not refute."""
        shown = list(solution.columns or ())
        for rival in found if solution.columns is not None else ():
            if not rival.differs[shown].any():
                raise InputError(
                    f"The oracle said that the positions {quoted(shown)} leave no rival, and later gave "
                    f"{quoted(labels_text(rival.labels))}. It must find a rival whenever there is one."
                )


def _first_false(examiner: Examiner, rivals: Sequence[Rival], stop: Stop) -> Rival | None:
    for rival in rivals:
        stop.check()
        if not examiner.is_rival(rival):
            return rival
    return None


def _check_fit(question: Question) -> None:
    options = {
        "rho needs the weights of all the concepts": question.rho is not None,
        "--max-cost needs the weights of all the concepts": question.max_cost is not None,
        "--margin needs the weights of all the concepts": question.margin != 1,
        "--share needs the rows of a table": question.share is not None,
        "--per-group needs groups": question.per_group,
        "--redundancy needs the rivals that few examples refute": question.redundancy > 1,
        "--skip-inseparable needs a list of the twins": question.skip_inseparable,
    }
    for need, asked in options.items():
        if asked:
            raise InputError(f"{need}, which an oracle does not give. Drop it, or list the class.")
