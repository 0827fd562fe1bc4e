"""Symmetric problems, with their rows and columns shuffled, on one core.

Beside this checkout it times SCIP, and the commit whose Python `WITNESS_RELEASE` names, if it is set.
"""

import argparse
import json
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import numpy as np

import witness
from benchmarks import symmetric_problems as problems
from benchmarks.data import DATA
from benchmarks.measuring import called_by, figure, print_table
from benchmarks.sparse_covers import from_file
from witness import families

Sets = list[list[int]]


def rivals(cls: witness.ConceptClass) -> Sets:
    """The sets of the TD of the first row."""
    return [np.flatnonzero(row != cls.codes[0]).tolist() for row in cls.codes[1:]]


# The optimum of each problem, and its sets or else its table for a panel.
SINGLE: dict[str, tuple[int, Callable[[], Sets | np.ndarray]]] = {
    "TD in `parities(8)`": (8, lambda: rivals(families.parities(8))),
    "TD of a constant in `juntas(7, 3)`": (12, lambda: rivals(families.juntas(7, 3))),
    "scpclr10": (25, lambda: from_file(DATA / "covers" / "scpclr10.txt")[0]),
    "stein81": (61, partial(problems.affine_lines, 3, 4)),
    "The football pool for 5 matches": (27, partial(problems.balls, 3, 5)),
    "Blocking the affine plane of order 7": (13, partial(problems.affine_lines, 7, 2)),
    "Identifying code of the 6-cube": (19, partial(problems.identifying_sets, 6)),
    "Metric dimension of the 9-cube": (7, partial(problems.distances, 2, 9)),
    "Metric dimension of the 10-cube": (7, partial(problems.distances, 2, 10)),
    "stein135": (103, lambda: problems.tripled(problems.tripled(problems.bose_triples(5)))),
}
# Each class, and how many times the cap it gets.
WHOLE = {
    "`parities(8)`": (partial(families.parities, 8), 1),
    "`juntas(7, 3)`": (partial(families.juntas, 7, 3), 30),
    "`decision_lists(6)`": (partial(families.decision_lists, 6), 30),
}


def time_one(name: str, cap: float) -> None:
    """Print the sums of the bounds, and the processor time. At the cap the solver gets a Ctrl-C."""
    if name in WHOLE:
        table = problems.shuffled_table(WHOLE[name][0]().codes)
        cls = witness.ConceptClass(table ^ np.random.default_rng(1).integers(2, size=table.shape[1]))
        solve = partial(witness.solve_all, cls, measure="td")
    elif isinstance(given := SINGLE[name][1](), np.ndarray):
        solve = partial(witness.panel, witness.ConceptClass(problems.shuffled_table(given)))
    else:
        solve = partial(witness.hitting_set, problems.shuffled_sets(given))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGPROF, lambda *_: signal.raise_signal(signal.SIGINT))
    began = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, cap)
    answer, seconds = solve(workers=1), time.process_time() - began
    signal.setitimer(signal.ITIMER_PROF, 0)
    results = answer if name in WHOLE else [answer]
    lower, upper = sum(each.lower_bound for each in results), sum(each.cost or np.inf for each in results)
    print(json.dumps([lower, upper, seconds]))


def measured(name: str, cap: float) -> list[list[float]]:
    """The bounds and the time for this checkout, and for the other commit."""
    pythons = filter(None, (sys.executable, os.environ.get("WITNESS_RELEASE")))
    return [called_by(python, "symmetry:time_one", name, cap) for python in pythons]


def by_scip(name: str, cap: float) -> str:
    from benchmarks.plain_models import Model, scip

    optimum, sets = SINGLE[name][0], SINGLE[name][1]()
    if isinstance(sets, np.ndarray):  # each set of a pair of rows, once
        distinct = {(one != other).tobytes() for one, other in combinations(sets, 2)}
        sets = [np.flatnonzero(np.frombuffer(each, np.bool_)).tolist() for each in sorted(distinct)]
    began = time.process_time()
    found = scip(Model([1] * (1 + max(map(max, sets))), problems.shuffled_sets(sets)), cap)
    if found not in (None, optimum):
        raise SystemExit(f"SCIP disagrees on {name}.")
    return f"over {cap:g}" if found is None else figure(time.process_time() - began)


def single_rows(names: list[str], cap: float) -> Iterator[list[object]]:
    for name in names:
        optimum, runs = SINGLE[name][0], measured(name, cap)
        if not all(lower <= optimum <= upper for lower, upper, _ in runs):
            raise SystemExit(f"The bounds on {name} leave out its optimum.")
        cells = [seconds if lower == upper else f"{lower} to {upper}" for lower, upper, seconds in runs]
        yield [name, optimum, *[*cells, ""][:2], by_scip(name, cap)]


def whole_rows(names: list[str], cap: float) -> Iterator[list[object]]:
    for name in names:
        runs = measured(name, most := cap * WHOLE[name][1])
        if not all(lower <= runs[0][0] <= upper for lower, upper, _ in runs):
            raise SystemExit(f"The commits disagree on {name}.")
        cells = [seconds if lower == upper else f"over {most:g}" for lower, upper, seconds in runs]
        is_compared = len(runs) == 2 and all(isinstance(cell, float) for cell in cells)
        yield [name, *[*cells, ""][:2], runs[1][2] / runs[0][2] if is_compared else ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""], help="run only the rows with one in their name")
    parser.add_argument("--cap", type=float, default=10, help="seconds")
    given = parser.parse_args()
    names = [name for name in (*SINGLE, *WHOLE) if any(word in name for word in given.words)]
    single = [name for name in names if name in SINGLE and (DATA.is_dir() or name != "scpclr10")]
    print_table(["Seconds", "Optimum", "Now", "The other commit", "SCIP"], single_rows(single, given.cap))
    whole = whole_rows([name for name in names if name in WHOLE], given.cap)
    print_table(["Seconds for the TD of all targets", "Now", "The other commit", "Times faster"], whole)


if __name__ == "__main__":
    main()
