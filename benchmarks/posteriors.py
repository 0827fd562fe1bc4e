"""TD_w^[ρ]: beside the commit whose Python `WITNESS_RELEASE` names, and beside HiGHS and CP-SAT.

python -m benchmarks.posteriors [random | structured | classes | nodes | cores] [--time-limit SECONDS]
"""

import argparse
import math
import os
import sys
from collections.abc import Iterator
from fractions import Fraction
from operator import truediv
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

import highspy
import numpy as np

import witness
from benchmarks import budgets, plain_models
from benchmarks.measuring import called_by, figure, print_table, timed
from benchmarks.posterior_cases import RANDOM, STRUCTURED, Case, zipf
from witness.native.paths import choose_path

HARD_TARGET = "10,000 × 64, ρ = 0.5, rank 1,000"


def solved(python: str, name: str, cap: float) -> tuple[float, int | None]:
    """The seconds, and the optimum if it was proved."""
    seconds, optimum = called_by(python, "posterior_cases:main", name, cap)
    return seconds, optimum


def shown(seconds: float, optimum: int | None, ours: int | None) -> str:
    if optimum not in (None, ours):
        raise SystemExit(f"We found {ours}, and the other solver {optimum}.")
    return ("over " if optimum is None else "") + figure(seconds)


def against_release(names: list[str], cap: float) -> Iterator[list[object]]:
    ratios = []
    for name in names:
        ours, optimum = solved(sys.executable, name, cap)
        theirs, other = solved(os.environ["WITNESS_RELEASE"], name, cap)
        ratios.append(theirs / ours)
        yield [name, optimum, shown(theirs, other, optimum), ours, shown(theirs / ours, other, optimum)]
    if names[0] in RANDOM:
        yield ["**Geometric mean**", "", "", "", geometric_mean(ratios)]


def highs(model: Path, cap: float) -> int | None:
    solver = highspy.Highs()
    solver.silent()
    solver.readModel(str(model))
    return budgets.highs(solver, cap)[0]


def plain_model(cls: witness.ConceptClass, case: Case) -> plain_models.Model:
    """The exported model once more, since CP-SAT reads none of its formats."""
    prior = list(cls.prior)
    scale = math.lcm(*(weight.denominator for weight in prior))
    weights = np.array([int(weight * scale) for weight in prior], object)
    target = case.target if isinstance(case.target, int) else cls.concepts.index(case.target)
    return plain_models.model_of(cls, weights, target, Fraction(case.rho))


def against_solvers(cap: float) -> Iterator[list[object]]:
    for name, case in STRUCTURED.items():
        ours, optimum = solved(sys.executable, name, cap)
        cls = case.build()
        with TemporaryDirectory() as folder:
            witness.export(cls, case.target, Path(folder) / "model.lp", rho=case.rho)
            others = [timed(highs, Path(folder) / "model.lp", cap)]
        others.append(timed(plain_models.cpsat, plain_model(cls, case), cap, linearization_level=2))
        yield [name, optimum, *(shown(seconds, other, optimum) for other, seconds in others), ours]


def node_cost(case: Case, **question: str) -> list[object]:
    result = witness.solve(case.build(), case.target, workers=1, **question)
    nodes = result.stats["nodes"]
    return [f"{nodes:,}", 1e9 * result.stats["seconds"]["search"] / nodes]


def node_rows() -> Iterator[list[object]]:
    for name in (HARD_TARGET, "20,000 × 128, ρ = 0.9, rank 3"):
        yield [name, *node_cost(RANDOM[name], rho=RANDOM[name].rho)]
    yield ["10,000 × 64, TD", *node_cost(RANDOM[HARD_TARGET], measure="td")]


def core_rows() -> Iterator[list[object]]:
    for name, case in {
        HARD_TARGET: RANDOM[HARD_TARGET],
        "50,000 × 100, ρ = 0.9, rank 3": Case(lambda: zipf(50_000, 100), "0.9", 2),
    }.items():
        cls = case.build()
        runs = [timed(witness.solve, cls, case.target, rho=case.rho, workers=n)[1] for n in [1, 2] * 7]
        one, two = runs[::2], runs[1::2]  # a virtual machine's speed drifts, so neighbours are compared
        yield [name, median(one), median(two), median(map(truediv, one, two))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--time-limit", type=float, default=30)
    options = parser.parse_args()
    cap, versus = options.time_limit, ["Optimum", "The other commit", "Now", "Times faster"]
    tables = {
        "random": (["Seconds", *versus], against_release(list(RANDOM), cap)),
        "structured": (["Seconds", "Optimum", "HiGHS", "CP-SAT", "witness"], against_solvers(cap)),
        "classes": (["All targets, ρ", *versus], against_release(["0.5", "0.9", "0.99"], cap)),
        "nodes": (["Target", "Nodes", "Nanoseconds each"], node_rows()),
        "cores": (["Seconds", "One core", "Two cores", "Times faster"], core_rows()),
    }
    print(f"Vector instructions: {choose_path()}\n")
    for name in options.tables or tables:
        print_table(*tables[name])


if __name__ == "__main__":
    main()
