"""A problem with its settings: encode a target, solve its cover, verify the witness."""

import logging
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, cast

from witness.errors import WitnessError
from witness.model.implicit import ImplicitClass
from witness.model.numbers import exact_text, posterior_text
from witness.model.progress import bounds_text, is_watched, under_way
from witness.model.question import Question
from witness.model.results import Kind, Result
from witness.model.set_system import SetSystem
from witness.model.settings import Settings
from witness.model.stop import Stop, interruptible
from witness.model.tables import Unlisted
from witness.problems import results
from witness.problems.problem import Problem, Request, Task
from witness.solvers.solution import Effort, Solution

if TYPE_CHECKING:
    from witness.solvers.pipeline import Pipeline

_log = logging.getLogger("witness.bounds")
_LONGEST_NAME_SHOWN = 24

# The class for each kind of problem, and that for its partial answers. Only the one in use is imported.
_PROBLEMS: dict[Kind, tuple[str, str]] = {
    "targets": ("targets:Targets", "partial:BestExamples"),
    "panel": ("panel:Panel", "partial_panel:PartialPanel"),
    "cover": ("cover:RowCover", "partial:PartialCover"),
}


def problem_of(table: Any, question: Question, kind: Kind = "targets") -> Problem:
    """The problem that a question poses on a table. Bare sets have no targets, and pose only a cover."""
    if isinstance(table, Unlisted):
        return cast(Problem, table.pose(question))
    if kind == "targets" and isinstance(table, SetSystem):
        kind = "cover"
    is_implicit = kind == "targets" and isinstance(table, ImplicitClass)
    name = "implicit:Implicit" if is_implicit else _PROBLEMS[kind][question.is_partial]
    return cast(Problem, resolve_name(f"witness.problems.{name}")(table, question))


class Job:
    """Solves targets, by their numbers. Threads may share a job, and it pickles."""

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings = problem, settings
        self._hint = None if settings.hint is None else problem.columns(settings.hint)

    @staticmethod
    def of(table: object, question: Question, settings: Settings, kind: Kind = "targets") -> "Job":
        """The job of answering a question on a table."""
        return Job(problem_of(table, question, kind), settings)

    def solve(self, target: Any = 0) -> Result:
        """Solve one target with all the workers. Ctrl-C ends the work with the best result so far."""
        with interruptible():
            return self.solve_some([self.problem.find(target)], Stop(), self.settings.workers)[0]

    def find_all(self, targets: Any) -> Sequence[int]:
        """The numbers of one target or several; all of them for `None`."""
        if targets is None:
            return range(len(self.problem.names))
        several = isinstance(targets, Iterable) and not isinstance(targets, str | Integral)
        return [self.problem.find(target) for target in (targets if several else [targets])]

    def solve_some(self, targets: Sequence[int], stop: Stop, threads: int = 1) -> list[Result]:
        """Solve the first target, and as many of the next ones as are quick to settle with it.

        A target's witness does not depend on which other targets come with it here.
        """
        began, stop = time.perf_counter(), Stop(self.settings.time_limit, stop)
        easy, lower = self.problem.settle_easy(targets, self.settings, stop)
        if not easy:
            return [self.solve_one(targets[0], stop, threads, lower, began)[0]]
        return list(map(_told, easy)) if _log.isEnabledFor(logging.INFO) else easy

    def solve_together(self, targets: Sequence[int]) -> Iterator[tuple[int, Result]]:
        """Yield the targets that are quickest to solve all at once, each with its result."""
        found = self.problem.settle_together(targets, self.settings)
        return (
            ((target, _told(result)) for target, result in found)
            if _log.isEnabledFor(logging.INFO)
            else found
        )

    def pipeline(self, stop: Stop, threads: int) -> "Pipeline":
        """The pipeline for one target, with the settings' back end and use of symmetry."""
        from witness.solvers.pipeline import Pipeline

        return Pipeline(self.settings.backend, stop, threads, self.settings.symmetry)

    def solve_one(
        self, target: int, stop: Stop, threads: int, lower: int = 0, began: float | None = None
    ) -> tuple[Result, Task, Solution]:
        """Solve a target, and return its result with the task and the solution behind it."""
        problem, report = self.problem, _Report(self.problem, target, began or time.perf_counter())
        is_heard = _log.isEnabledFor(logging.INFO) or is_watched()
        has_budget = problem.question.max_cost is not None
        on_bound = report.bounds if is_heard and not has_budget else None
        on_share = report.shares if is_heard and has_budget else None
        with under_way(report.standing):
            task = problem.task(target, stop)
            hint = None if self._hint is None else sorted(set(self._hint).intersection(task.cover.usable()))
            solution = task.solve(Request(self.pipeline(stop, threads), lower, hint, on_bound, on_share))
            if on_bound and solution.columns is not None:
                on_bound(solution.lower, solution.cost, solution.backend)
            report.orbits(solution.effort)
            return results.result_of(problem, target, solution, stop, task, report.seconds()), task, solution

    def solve_guarded(self, targets: Sequence[int], stop: Stop, threads: int = 1) -> list[Result]:
        """Like `solve_some`, but a crash costs only the target that causes it. A false claim ends the run."""
        try:
            return self.solve_some(targets, stop, threads)
        except (WitnessError, MemoryError):
            raise
        except Exception as error:
            if len(targets) > 1:
                return self.solve_guarded(targets[:1], stop, threads)
            return [self.failure(targets[0], f"{type(error).__name__}: {error}")]

    def not_reached(self, target: int) -> Result:
        """The result of a target that was not reached before Ctrl-C."""
        return results.not_reached(self.problem, target, self.settings.backend)

    def failure(self, target: int, cause: str) -> Result:
        """The result of a target that an error stopped."""
        return results.failure(self.problem, target, self.settings.backend, cause)


@dataclass
class _Report:
    """Keeps the bounds on one target for a watcher, and logs each pair once."""

    problem: Problem
    target: int
    began: float
    told: tuple[int | Fraction, int | Fraction] | None = None

    def seconds(self) -> float:
        return time.perf_counter() - self.began

    def bounds(self, lower: int, upper: int, method: str) -> None:
        if self.told != (pair := (min(lower, upper), upper)):
            self.told = pair
            if _log.isEnabledFor(logging.INFO):
                least, most = map(self.problem.rules.true_cost, pair)
                _tell(self.problem.names[self.target], least, most, self.seconds(), method)

    def standing(self) -> str:
        if self.told is None:
            bounds = "no bounds yet"
        elif self.problem.question.max_cost is None:
            bounds = bounds_text(*(self.problem.rules.true_cost(int(bound)) for bound in self.told))
        else:
            bounds = f"a share of {bounds_text(*self.told)}"
        name = self.problem.names[self.target]
        return f"{name[:_LONGEST_NAME_SHOWN]}{'…' * (len(name) > _LONGEST_NAME_SHOWN)}: {bounds}"

    def orbits(self, effort: Effort | None) -> None:
        if effort is not None and effort.orbits:
            name, seconds = self.problem.names[self.target], effort.seconds.get("symmetry", 0)
            sizes = ", ".join(f"{count} of size {size}" for size, count in Counter(effort.orbits).items())
            _log.info("%s: the columns' orbits are %s; symmetry took %.3f s", name, sizes, seconds)

    def shares(self, reached: Fraction, bound: Fraction, method: str) -> None:
        if self.told != (reached, bound):
            self.told, name = (reached, bound), self.problem.names[self.target]
            least, most = map(posterior_text, self.told)
            _log.info("%s: a share of %s to %s after %.3f s (%s)", name, least, most, self.seconds(), method)


def _told(result: Result) -> Result:
    _tell(result.concept, result.lower_bound, result.cost, result.runtime, result.backend)
    return result


def _tell(name: str, lower: Any, upper: Any, seconds: float, method: str) -> None:
    bounds = "infeasible" if upper is None else f"{exact_text(lower)} to {exact_text(upper)}"
    _log.info("%s: %s after %.3f s (%s)", name, bounds, seconds, method)
