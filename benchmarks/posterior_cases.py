"""The questions of TD_w^[ρ] that the benchmarks time. Any commit can build them."""

import json
import time
from collections.abc import Callable
from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

import witness
from witness import families, regular


class Case(NamedTuple):
    build: Callable[[], witness.ConceptClass]
    rho: str
    target: int | str


def zipf(rows: int, columns: int, seed: int = 1) -> witness.ConceptClass:
    cells = np.random.default_rng(seed).random((rows, columns)) < 0.5
    return witness.ConceptClass(cells, prior=[10**6 // rank for rank in range(1, rows + 1)])


def intervals(points: int) -> witness.ConceptClass:
    """The empty concept at weight points², and every interval at weight 1."""
    ends, places = np.array(list(combinations_with_replacement(range(points), 2))), np.arange(points)
    cells = np.vstack([places < 0, (ends[:, :1] <= places) & (places <= ends[:, 1:])])
    return witness.ConceptClass(cells, prior=[points**2] + [1] * len(ends))


def monomials() -> witness.ConceptClass:
    """A monomial of r literals weighs 2^-r, and `false` has none."""
    cls = families.monomials(6, empty=True)
    return cls.replace(prior=[*list(cls.prior)[:-1], 1])


def languages() -> witness.ConceptClass:
    return regular.languages(4, 6).replace(tail=None)


RANDOM = {
    f"{rows:,} × {columns}, ρ = {rho}, rank {rank:,}": Case(partial(zipf, rows, columns), rho, rank - 1)
    for rows, columns, rho, rank in [
        (2000, 64, "0.9", 30),
        (10_000, 64, "0.5", 100),
        (10_000, 64, "0.5", 1000),
        (10_000, 64, "0.99", 1),
        (20_000, 128, "0.9", 1),
        (20_000, 128, "0.9", 3),
    ]
}
STRUCTURED = {
    f"{name}, ρ = {rho}": Case(build, rho, target)
    for name, build, rho, target in [
        ("decision_lists(5), row 0", partial(families.decision_lists, 5), "0.9", 0),
        ("decision_lists(6), row 0", partial(families.decision_lists, 6), "0.9", 0),
        ("monomials(6), false", monomials, "0.9", "false"),
        ("juntas(6, 3), row 0", partial(families.juntas, 6, 3), "0.5", 0),
        ("languages(4, 6), row 100", languages, "0.9", 100),
        ("languages(4, 6), row 100", languages, "0.99", 100),
        ("intervals on 60 points, empty", partial(intervals, 60), "0.97", 0),
        ("intervals on 100 points, empty", partial(intervals, 100), "0.99", 0),
    ]
}


def main(name: str, cap: float) -> None:
    """Print the best time of some runs, and the optimum if it is proved. A ρ stands for a whole class."""
    witness.solve(zipf(300, 20), 3, rho="0.9", costs={"x1": 2})  # loads the modules
    case, times = {**RANDOM, **STRUCTURED}.get(name), list[float]()
    while len(times) < 3 and sum(times) < 3:
        cls = case.build() if case else zipf(2000, 64)
        began = time.process_time()
        if case:
            results = [witness.solve(cls, case.target, rho=case.rho, time_limit=cap, workers=1)]
        else:
            results = witness.solve_all(cls, None, 1, rho=name)
        times.append(time.process_time() - began)
    is_proved = all(result.status == "optimal" for result in results)
    print(json.dumps([min(times), sum(result.cost for result in results) if is_proved else None]))
