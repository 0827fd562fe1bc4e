"""A SAT solver whose calls can be left, and whose work is counted.

CaDiCaL cannot be interrupted, so it is called with a small budget of conflicts, over and over, with a
pause between two calls. The pause may raise `Stopped`. No caller ever sees an interrupted call, which
it could mistake for a proof.

On the main thread PySAT takes Ctrl-C for itself, and turns it into an error of its own. So solve on
another: inside `turns.in_turns`, or `stop.supervise(sat.decide, lambda: None)`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Self

from witness import native
from witness.solvers import tuning
from witness.solvers.solution import Effort


class Sat:
    """An incremental solver. `pause` hears of the work done, a step at a time; `Stop.check` will do.

    >>> with Sat(lambda work: None) as sat:
    ...     sat.add([[1, 2], [-2]])
    ...     sat.decide(), sat.model(), sat.decide([-1]), sat.core()
    (True, [1, -2], False, [-1])
    """

    def __init__(
        self,
        pause: Callable[[int], None],
        effort: Effort | None = None,
        options: Mapping[str, int] | None = None,
    ) -> None:
        from pysat.solvers import Cadical195

        self._solver, self._pause = Cadical195(), pause
        self._effort = effort or Effort()
        self._solver.configure(options or {})
        self._unreported = self._propagations = self._conflicts = 0
        self.variables = 0
        """The highest variable that is in use."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def fresh(self) -> int:
        """A new variable."""
        self.variables += 1
        return self.variables

    def spend(self, work: int) -> None:
        """Count some work, and pause if a step is full."""
        self._unreported += work
        if self._unreported >= native.STEP:
            work, self._unreported = self._unreported, 0
            self._pause(work)

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        """Add clauses of Python integers."""
        for clause in clauses:
            self._solver.add_clause(clause)
            self.spend(tuning.WORK_PER_CLAUSE + len(clause) * tuning.WORK_PER_LITERAL)

    def attempt(
        self, assumptions: Sequence[int] = (), conflicts: int = tuning.CONFLICTS_PER_CALL
    ) -> bool | None:
        """Whether some model obeys the assumptions; `None` if so many conflicts do not tell."""
        self._solver.conf_budget(conflicts)
        answer: bool | None = self._solver.solve_limited(assumptions=assumptions)
        counts = self._solver.accum_stats()
        self._effort.nodes += counts["conflicts"] - self._conflicts
        work = (counts["conflicts"] - self._conflicts) * tuning.WORK_PER_CONFLICT
        work += (counts["propagations"] - self._propagations) * tuning.WORK_PER_PROPAGATION
        self._conflicts, self._propagations = counts["conflicts"], counts["propagations"]
        self.spend(work + tuning.WORK_PER_CALL + len(assumptions) * tuning.WORK_PER_ASSUMPTION)
        return answer

    def decide(self, assumptions: Sequence[int] = ()) -> bool:
        """Whether some model obeys the assumptions."""
        while (answer := self.attempt(assumptions)) is None:
            pass
        return answer

    def model(self) -> list[int]:
        """The model of the last call: a literal for each variable up to the highest that was used."""
        model: list[int] = self._solver.get_model()
        return model

    def core(self) -> list[int]:
        """The unsatisfiable core of the last call: some assumptions that no model obeys together."""
        return list(self._solver.get_core() or ())
