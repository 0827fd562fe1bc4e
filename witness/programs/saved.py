"""A saved witness for the Kt learner, as a problem that `verify` can replay."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from witness.errors import InputError, VerificationError, quoted
from witness.formats.results.saved import Audited
from witness.model.question import Question
from witness.model.results import Example, Result
from witness.model.stop import Stop, Stopped
from witness.model.table.names import look_up
from witness.model.tables import Unlisted
from witness.problems.problem import Problem, Replayed, Task
from witness.programs.kt_teacher import KtTarget, teach_kt


def table_of(options: Mapping[str, Any]) -> "_Unlisted":
    """The target that some table options record."""
    try:
        return _Unlisted(KtTarget.of(**options["programs"]))
    except TypeError:
        raise InputError(f"The program is {quoted(options['programs'])}. Save the result again.") from None


def check_figures(audit: Audited, recheck: bool, time_limit: float | None, workers: int | None) -> None:
    """Confirm the lower bound, if asked, by teaching again."""
    if not recheck:
        return
    fresh = _taught_again(table_of(audit.saved.header.table_options).target, time_limit)
    for result in audit.saved:
        if fresh.cost is not None and fresh.cost < (result.lower_bound or 0):
            raise VerificationError(f"The lower bound is {result.lower_bound}, but {fresh.cost} examples do.")
    audit.trusted.discard("lower_bound")


def _taught_again(target: KtTarget, time_limit: float | None) -> Result:
    if not (fresh := teach_kt(**asdict(target), time_limit=time_limit)).settled:
        raise Stopped
    return fresh


@dataclass(frozen=True)
class _Unlisted(Unlisted):
    target: KtTarget

    def options(self) -> dict[str, Any]:
        return self.target.options()

    def pose(self, question: Question) -> Problem:
        if question != Question():
            raise InputError("The Kt learner is taught with no options in the question. Drop them.")
        return _KtTeaching(self, question)


class _KtTeaching(Problem):
    """The problem of teaching the Kt learner, which can be replayed but has no cover.

    More examples can mislead this learner, so no back end can find its witnesses.
    """

    kind = "targets"
    has_task = False

    def __init__(self, table: _Unlisted, question: Question) -> None:
        super().__init__(table, question)
        self._target = table.target
        self.names, self.scope = (self._target.program,), self._target.scope

    def find(self, target: Any) -> int:
        return look_up(target, {self._target.program: 0}, "program")

    def task(self, target: int, stop: Stop) -> Task:
        raise InputError("A certificate needs a listed class. Check this lower bound with --recheck.")

    def replay(self, target: int, witness: Sequence[Example], stop: Stop) -> Replayed:
        self._target.check(witness)
        return Replayed(len(witness))

    def replay_infeasible(self, target: int, twins: Collection[Sequence[str]], stop: Stop) -> None:
        if (size := _taught_again(self._target, None).size) is not None:
            raise VerificationError(f"The result says infeasible, but {size} examples do.")
