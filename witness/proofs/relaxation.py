"""Multipliers and splits from the linear relaxation, for sparse covers, soft sets and costs.

Its floats are only advice: the prover closes a case when the rounded multipliers close it exactly.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.encodings.panels.sieve import number_rows
from witness.model.cover import Cover
from witness.model.cover.bits import Bits, Integers, members_of, sizes_of, unpack
from witness.model.stop import Stop
from witness.solvers import tuning

_PARAMETERS = "use_dual_simplex: true use_preprocessing: false"
_TOLERANCE = 1e-6
_NO_COLUMN = -1


class Relaxation:
    """One linear program for all the cases of a proof. A set joins it once a solution misses it.

    The first of the `sets` have `demands`. Each of the others may survive in part, and then uses up that part
    of its share of the slack. The first of several equal ones stands for them all, with all their shares.
    """

    def __init__(
        self, cover: Cover, sets: Bits, demands: Integers, of_slack: NDArray[np.float64], stop: Stop
    ) -> None:
        from ortools.linear_solver import pywraplp  # type: ignore[import-untyped]

        self._cover, self._stop, self._solver = cover, stop, pywraplp.Solver.CreateSolver("GLOP")
        self._solver.SetSolverSpecificParametersAsString(_PARAMETERS)
        self._costs, self._sets, self._demands, self._own_part = cover.cost_list(), sets, demands, of_slack
        firsts, numbers = number_rows(sets[len(demands) :])
        self._first_copy = firsts[numbers]
        self._of_slack = np.bincount(self._first_copy, of_slack, len(of_slack))
        self._smallest_first = np.argsort(sizes_of(sets[: len(demands)]), kind="stable")
        self._slack = self._solver.Constraint(0, 1) if len(of_slack) else None
        self._variables = [self._solver.NumVar(0, 0, "") for _ in self._costs]
        for variable, cost in zip(self._variables, self._costs, strict=True):
            self._solver.Objective().SetCoefficient(variable, cost)
        self._rows: dict[int, Any] = {}
        self._shares: NDArray[np.float64] = np.zeros(cover.columns)
        self._taken, self._free = set[int](), set[int]()

    def bound(self, taken: list[int], free: list[int], room: int) -> float:
        """The relaxed cost of finishing a case; -1 if unknown. It stops at a bound that exceeds the room."""
        self._move_to(set(taken), set(free))
        while not self._stop.due() and self._solver.Solve() == self._solver.OPTIMAL:
            cost: float = self._solver.Objective().Value() - self._cover.cost_of(taken)
            if cost > room + _TOLERANCE:
                return cost
            self._shares = np.array([variable.solution_value() for variable in self._variables])
            if not self._add_missed():
                return cost
        return -1

    def advise(self, taken: list[int], free: list[int], room: int) -> tuple[list[tuple[int, float]], int]:
        """The multipliers that close a case, or else a column to split it on: a costly, fractional one."""
        bound, shares = self.bound(taken, free, room), self._shares
        if bound > room + _TOLERANCE:
            return self._duals(), _NO_COLUMN
        used = [j for j in free if shares[j] > _TOLERANCE and bound != -1]
        return [], max(used, key=lambda j: shares[j] * (1 - shares[j]) * self._costs[j], default=_NO_COLUMN)

    def _move_to(self, taken: set[int], free: set[int]) -> None:
        for j in (taken ^ self._taken) | (free ^ self._free):
            self._variables[j].SetBounds(int(j in taken), int(j in taken or j in free))
        self._taken, self._free = taken, free

    def _duals(self) -> list[tuple[int, float]]:
        """Each set's multiplier. Noise could lift that of a light set past its limit, so it is cut there."""
        rate, hard = abs(self._slack.dual_value()) if self._slack else 0, len(self._demands)
        duals = np.zeros(len(self._sets))
        duals[list(self._rows)] = [row.dual_value() for row in self._rows.values()]
        with np.errstate(all="ignore"):  # a share may be too small for a float
            rates = np.nan_to_num(duals[hard:][self._first_copy] / self._of_slack[self._first_copy])
        duals[hard:] = np.minimum(rates, rate) * self._own_part
        return [(number, duals.item(number)) for number in np.flatnonzero(duals).tolist()]

    def _add_missed(self) -> bool:
        support, hard = np.flatnonzero(self._shares > _TOLERANCE), len(self._demands)
        hits = np.einsum("ij,j", unpack(self._sets, self._cover.columns)[:, support], self._shares[support])
        missed = self._smallest_first[(hits[:hard] < self._demands - 1000 * _TOLERANCE)[self._smallest_first]]
        added = [number for number in missed.tolist() if number not in self._rows][: tuning.LP_SETS_ADDED]
        added += self._heaviest_survivors(hits[hard:])
        for number in added:
            demand = self._demands.item(number) if number < hard else 1
            row = self._rows[number] = self._solver.Constraint(demand, self._solver.infinity())
            for column in members_of(self._sets[number]):
                row.SetCoefficient(self._variables[column], 1)
            if self._slack is not None and number >= hard:
                survives = self._solver.NumVar(0, self._solver.infinity(), "")
                row.SetCoefficient(survives, 1)
                self._slack.SetCoefficient(survives, self._of_slack.item(number - hard))
        return bool(added)

    def _heaviest_survivors(self, hits: NDArray[np.float64]) -> list[int]:
        """If too much weight survives, the sets that leave the most of it and are not yet in the program."""
        left, hard = self._of_slack * np.maximum(0, 1 - hits), len(self._demands)
        if left.sum() <= 1 + _TOLERANCE or len(self._rows) >= tuning.MOST_LP_SETS:
            return []
        left[[number - hard for number in self._rows if number >= hard]] = 0
        most = tuning.LP_SETS_ADDED + int(len(self._rows) * tuning.LP_SOFT_GROWTH)
        heaviest = np.argsort(-left, kind="stable")[:most]
        numbers: list[int] = (hard + heaviest[left[heaviest] > _TOLERANCE**2]).tolist()
        return numbers
