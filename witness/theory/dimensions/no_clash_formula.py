"""Is there a teacher map with at most k examples for each concept? A SAT formula decides.

Variable (c, x) says that concept c shows instance x. Each concept has at most k true variables.
Each pair of rivals has a clause: one of the two shows an instance where they differ. A large class
starts with each concept's nearest rivals, and gains the clauses of the pairs that a model leaves clashing.
"""

from typing import Any

import numpy as np

from witness.model.cover.bits import sizes_of, unpack
from witness.model.stop import Stop
from witness.solvers import tuning
from witness.solvers.sat import Sat
from witness.theory.dimensions.rivalry import Rivalry, rows_in

MAX_LITERALS = 40_000_000
_LITERALS_PER_COUNTER_CELL = 12  # the variable and its two short clauses, weighed by their memory


class TooLargeError(Exception):
    """The formula would exhaust the memory."""


def find_teacher(rivalry: Rivalry, positive: bool, size: int, stop: Stop) -> list[list[int]] | None:
    """The columns that each concept shows, or `None` if no map has so few."""
    with Sat(stop.check) as solver:
        formula = _TeacherFormula(rivalry, positive, solver, stop)
        formula.limit_sizes(size)
        teacher: list[list[int]] = [[] for _ in rivalry.cls.concepts]
        while formula.forbid_clashes(teacher):
            if not solver.decide():
                return None
            teacher = formula.teacher()
        return teacher


class _TeacherFormula:
    def __init__(self, rivalry: Rivalry, positive: bool, solver: Sat, stop: Stop) -> None:
        self._rivalry, self._solver, self._stop = rivalry, solver, stop
        usable = rivalry.usable(slice(None), positive)
        self._variables = np.cumsum(usable).reshape(usable.shape) * usable
        """Concept × instance; 0 where the cell cannot be shown."""
        self._shown = int(usable.sum())
        self._literals = 0
        self._pairs: set[tuple[int, int]] = set()

    def limit_sizes(self, size: int) -> None:
        from pysat.card import CardEnc, EncType

        self._spend(_LITERALS_PER_COUNTER_CELL * self._shown * size)
        top = self._shown
        for variables in self._variables:
            if len(literals := variables[variables > 0].tolist()) > size:
                counter = CardEnc.atmost(literals, size, top, encoding=EncType.seqcounter)
                self._solver.add(counter.clauses)
                top = max(top, counter.nv)
                cells = len(literals) * size
                self._stop.check(tuning.CLASH_WORK_PER_LITERAL * _LITERALS_PER_COUNTER_CELL * cells)

    def forbid_clashes(self, teacher: list[list[int]]) -> bool:
        """Add clauses for the nearest of the rivals that clash. Say whether any do."""
        rivalry, width, before = self._rivalry, self._variables.shape[1], len(self._pairs)
        most = max(1, tuning.CLASH_LITERALS_PER_ROUND // max(1, self._variables.size))
        shown = np.zeros(self._variables.shape, np.bool_)
        for row, columns in enumerate(teacher):
            shown[row, columns] = True
        for row, columns in enumerate(teacher):
            unrefuted = np.array(rows_in(rivalry.rivals(row) & ~rivalry.refuted(row, columns)), np.int64)
            differences = rivalry.packed.differences(row, unrefuted)
            differs = unpack(differences, width)
            clashing = np.flatnonzero(~(differs & shown[unrefuted]).any(axis=1))
            nearest = clashing[np.argsort(sizes_of(differences[clashing]), kind="stable")[:most]]
            for index in nearest:
                self._separate(row, int(unrefuted[index]), differs[index])
            writing = tuning.CLASH_WORK_PER_LITERAL * width * len(nearest)
            self._stop.check(tuning.CLASH_WORK_PER_ROW + differs.size + writing)
        return len(self._pairs) > before

    def teacher(self) -> list[list[int]]:
        model = np.array(self._solver.model(), np.int64)
        shown = np.isin(self._variables, model[model > 0])
        return [np.flatnonzero(flags).tolist() for flags in shown]

    def _separate(self, row: int, rival: int, differs: Any) -> None:
        pair = min(row, rival), max(row, rival)
        if pair not in self._pairs:
            self._pairs.add(pair)
            variables = self._variables[list(pair)][:, differs]
            self._spend(variables.size)
            self._solver.add([variables[variables > 0].tolist()])

    def _spend(self, literals: int) -> None:
        self._literals += literals
        if self._literals > MAX_LITERALS:
            raise TooLargeError(f"The SAT formula would have over {MAX_LITERALS:,} literals. Use a subclass.")
