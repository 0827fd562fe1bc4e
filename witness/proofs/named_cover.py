"""A problem's covers as a proof sees them, with each set under the name that the checker knows."""

from witness.model.stop import Stop
from witness.problems.problem import Problem, Task
from witness.solvers import tuning


class NamedCover:
    """The covers of a problem's targets. It keeps the last one, which grows if it lacks some sets."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self.rules = problem, problem.rules
        self._target: str | None = None

    def task(self, target: str, stop: Stop) -> Task:
        """The task with a cover that every witness for the target solves."""
        if target != self._target:
            self._task, self._target = self._problem.task(self._problem.find(target), stop), target
            if not self._task.has_all_sets and self._task.cover.is_feasible():
                self._task.missed([], stop, tuning.PROOF_FIRST_SETS)
        return self._task

    def refine(self, columns: list[int], stop: Stop) -> bool:
        """Add the sets that some columns miss, or refine the weights. Returns false if they are a witness."""
        if self._task.sharpen(columns):
            return True
        missed = self._task.missed(columns, stop, tuning.PROOF_SETS_ADDED)
        return missed is None or len(missed) > 0
