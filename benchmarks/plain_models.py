"""What a competent user would write: one clause for each rival, one model for each target.

Each solver returns the optimum, or `None` if it ran into the cap.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from threading import Timer

import numpy as np
import pyscipopt
from ortools.sat.python import cp_model
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

import witness


@dataclass
class Model:
    costs: Sequence[int]
    hard: list[list[int]]
    soft: list[tuple[list[int], int]] = field(default_factory=list)
    slack: int = 0


def model_of(cls: witness.ConceptClass, weights: np.ndarray, target: int, rho: Fraction | None) -> Model:
    """For a class without unknown cells, and with integer weights."""
    differs = cls.codes != cls.codes[target]
    model = Model([1] * len(cls.instances), [])
    for rival, weight in enumerate(weights.tolist()):
        if rival != target and weight >= weights[target]:
            model.hard.append(np.flatnonzero(differs[rival]).tolist())
        elif rival != target and rho:
            model.soft.append((np.flatnonzero(differs[rival]).tolist(), weight))
    model.slack = int(int(weights[target]) * (1 - rho) / rho) if rho else 0
    return model


def rc2(model: Model, cap: float, **options: bool) -> int | None:
    formula = WCNF()
    for members in model.hard:
        formula.append([column + 1 for column in members])
    for column, cost in enumerate(model.costs):
        formula.append([-(column + 1)], weight=cost)
    with RC2(formula, **options) as solver:
        timer = Timer(cap, solver.interrupt)
        timer.start()
        found = solver.compute(expect_interrupt=True)
        timer.cancel()
        return None if found is None or solver.interrupted else solver.cost


def cpsat(model: Model, cap: float, **parameters: int) -> int | None:
    built = cp_model.CpModel()
    chosen = [built.new_bool_var("") for _ in model.costs]
    for members in model.hard:
        built.add_bool_or([chosen[column] for column in members])
    survives = [built.new_bool_var("") for _ in model.soft]
    for (members, _), survivor in zip(model.soft, survives, strict=True):
        built.add_bool_or([survivor, *(chosen[column] for column in members)])
    if survives:
        built.add(
            cp_model.LinearExpr.weighted_sum(survives, [weight for _, weight in model.soft]) <= model.slack
        )
    built.minimize(cp_model.LinearExpr.weighted_sum(chosen, model.costs))
    solver = cp_model.CpSolver()
    for name, value in {"num_workers": 1, "max_time_in_seconds": cap, **parameters}.items():
        setattr(solver.parameters, name, value)
    return round(solver.objective_value) if solver.solve(built) == cp_model.OPTIMAL else None


def scip(model: Model, cap: float) -> int | None:
    """For a model without soft sets."""
    solver = pyscipopt.Model()
    solver.hideOutput()
    solver.setParam("limits/time", cap)
    taken = [solver.addVar(vtype="B", obj=cost) for cost in model.costs]
    for members in model.hard:
        solver.addCons(pyscipopt.quicksum(taken[column] for column in members) >= 1)
    solver.optimize()
    return round(solver.getObjVal()) if solver.getStatus() == "optimal" else None


Solver = Callable[[Model, float], int | None]
PLAIN: dict[str, Solver] = {
    "RC2": rc2,
    "CP-SAT, LP": partial(cpsat, linearization_level=2),
    "CP-SAT, guided": partial(cpsat, optimize_with_core=True, linearization_level=0),
}
