"""Each method of `auto` alone, and `auto` without each, against brute force, closed forms and one another."""

import os
import subprocess
import sys
from functools import cache, partial

import numpy as np
import pytest
from pysat.solvers import Glucose4

from tests.random_classes import seeded
from tests.solvers.covers import least_cost, random_cover
from tests.solvers.sparse_covers import (
    dominating_grid,
    formula_as_cover,
    formula_as_graph,
    random_sets,
    side_by_side,
    thin_cover,
)
from witness import native
from witness.errors import InputError
from witness.model.stop import Stop
from witness.solvers import auto, cpsat, maxsat
from witness.solvers.forms import incidence_of
from witness.solvers.maxsat import packing
from witness.solvers.maxsat.counters import counter_of
from witness.solvers.maxsat.packing import good_packing
from witness.solvers.pipeline import SWITCHES, Pipeline
from witness.solvers.presolve.shrinking import RULES
from witness.solvers.sat import Sat
from witness.solvers.solution import Bounds
from witness.solvers.turns import hunting

CASES = int(os.environ.get("WITNESS_TEST_CASES", "60"))


@cache
def cases():
    covers = [make(rng, rng.randint(6, 12)) for rng in seeded(CASES) for make in (thin_cover, random_cover)]
    return [(cover, least_cost(cover)) for cover in covers]


@cache
def plain_cases():
    covers = [thin_cover(rng, rng.randint(4, 13)) for rng in seeded(3 * CASES)]
    return [(cover, least_cost(cover)) for cover in covers if cover.is_plain]


def decomposition(cover, bounds):
    return hunting(partial(native.sparse.decompose, incidence_of(cover)), cover, bounds, "decomposition")


def run(steps, cover):
    bounds = Bounds(0, sum(cover.cost_list()) + 1)
    list(steps(cover, bounds))
    assert bounds.best is None or cover.is_solved_by(bounds.best)
    return bounds


def assert_solved(cover, expected, **options):
    solution = Pipeline(**options).solve(cover)
    assert (solution.status, solution.cost) == ("optimal", expected)
    assert cover.is_solved_by(solution.columns)
    return solution


@pytest.mark.parametrize("steps", [decomposition, maxsat.steps])
def test_a_complete_method_alone(steps):
    for cover, expected in plain_cases():
        bounds = run(steps, cover)
        assert bounds.lower == bounds.upper == expected


def test_a_packing_is_tight_or_the_bound_rises():
    tight = 0
    for cover, expected in plain_cases():
        bounds = run(packing.steps, cover)
        assert bounds.lower <= expected
        assert bounds.closed or bounds.lower > native.sparse.pack(incidence_of(cover)).sum()
        assert bounds.upper == expected or not bounds.closed
        tight += bounds.closed
    assert 0 < tight < len(plain_cases())


@pytest.mark.parametrize("as_graph", [False, True])
def test_a_tight_packing_decides_a_formula(as_graph):
    answers = set()
    for rng in seeded(12):
        clauses = [[v * rng.choice([1, -1]) for v in rng.sample(range(1, 31), 3)] for _ in range(135)]
        with Glucose4(clauses) as solver:
            answers.add(satisfiable := solver.solve())
        bounds = run(packing.steps, (formula_as_graph if as_graph else formula_as_cover)(clauses, 30))
        assert (bounds.lower, bounds.closed) == (31 + 2 * 135 * as_graph - satisfiable, satisfiable)
    assert answers == {False, True}


def test_a_counter_counts_whatever_the_areas():
    for rng in seeded(30):
        inputs = range(1, rng.randint(2, 14))
        counter = counter_of(
            {literal: frozenset(rng.sample(range(20), rng.randint(0, 4))) for literal in inputs}
        )
        with Sat(lambda work: None) as sat:
            sat.variables = len(inputs)
            true = rng.sample(inputs, rng.randint(0, len(inputs)))
            sat.add([literal if literal in true else -literal] for literal in inputs)
            allowed = [sat.decide([-counter.more_than(most, sat)]) for most in range(len(inputs))]
        assert allowed == [len(true) <= most for most in range(len(inputs))]


def test_local_search_improves_a_packing():
    cover = dominating_grid(12, 12)
    packed = cover.hard[good_packing(cover, lambda work: None) > 0]
    assert len(packed) > native.sparse.pack(incidence_of(cover)).sum()
    assert np.bincount(packed.sparse[1]).max() == 1


@pytest.mark.parametrize("dearest", [1, 9, 500, 10**9])  # for each width of the tables' entries
def test_dynamic_programming_and_cores_agree_with_cpsat(dearest):
    for rng in seeded(3):
        costs = None if dearest == 1 else np.array([rng.randint(1, dearest) for _ in range(48)])
        for cover in (dominating_grid(6, 8, costs=costs), random_sets(rng, 55, 3, 48, costs=costs)):
            other = Bounds(0, sum(cover.cost_list()) + 1)
            cpsat.narrow(cover, other, Stop(), 1)
            for steps in (decomposition, maxsat.steps):
                bounds = run(steps, cover)
                assert bounds.lower == bounds.upper == other.lower == other.upper


def test_long_grids_have_their_known_domination_numbers():
    # Jacobson and Kinch's formulas for widths 2, 3 and 4.
    for width, expected in ((2, 2002 // 2), (3, (3 * 2000 + 4) // 4), (4, 2000)):
        assert_solved(dominating_grid(width, 2000), expected)


@pytest.mark.parametrize("switch", SWITCHES)
def test_without_each_rule_or_method(switch):
    """Presolve settles most small covers, so the methods are also tried without it."""
    without = [switch] if switch in RULES else [switch, *RULES]
    for cover, expected in cases()[SWITCHES.index(switch) % 3 :: 3]:
        assert switch not in assert_solved(cover, expected, without=without).effort.seconds


def test_an_unknown_switch_is_refused():
    with pytest.raises(InputError, match="triangles"):
        Pipeline(without=["triangle"]).solve(cases()[0][0])


@pytest.mark.parametrize("without", [(), RULES])
def test_many_parts(backend, without):
    for first in range(0, CASES, 12):
        covers, optima = zip(*plain_cases()[first : first + 11], cases()[2 * first], strict=True)
        cover = side_by_side(covers)
        assert_solved(cover, sum(optima), backend=backend, without=without)
        assert Pipeline(backend, without=without).solve(cover, upper=sum(optima))[:3:2] == (None, sum(optima))


def test_narrow_parts_are_solved_in_one_call(monkeypatch):
    monkeypatch.setattr(auto, "narrow", lambda *_: pytest.fail("a part was left to Python"))
    covers, optima = zip(*plain_cases() * 10, strict=True)
    assert_solved(side_by_side(covers), sum(optima), without=RULES)


def test_every_part_has_a_turn_before_any_has_a_long_one(monkeypatch):
    allowances = []
    monkeypatch.setattr(auto, "narrow", lambda cover, bounds, *_: allowances.append(bounds.allowance))
    solution = Pipeline().solve(side_by_side([random_sets(rng, 600, 3, 200) for rng in seeded(3)]))
    assert max(allowances[:3]) < min(allowances[3:6]) <= max(allowances[3:6]) < min(allowances[6:])
    assert solution.lower > 3 * 40


def test_an_engine_gives_way_after_its_allowance():
    cover = random_sets(next(iter(seeded(1))), 3000, 3, 1000)
    for narrow in (auto.narrow, maxsat.narrow, cpsat.narrow):
        bounds, stop = Bounds(0, 1001), Stop(120)
        bounds.allowance = 30_000_000
        narrow(cover, bounds, stop, 1)
        assert not bounds.closed
        assert not stop.due()


WITHOUT_ORTOOLS = """
import sys
sys.modules["ortools"] = None
import witness
from witness.solvers import auto
auto.METHODS["cpsat"] = auto.METHODS["cpsat"]._replace(share=lambda scene: auto.Share(1000, -1))
sets = [{a, b, c} for a in range(9) for b in range(a) for c in range(b)]
result = witness.hitting_set(sets, workers=1)
print(result.status, result.cost, "cpsat" in result.stats["seconds"])
try:
    witness.hitting_set(sets, backend="cpsat")
except witness.WitnessError as error:
    print(error)
"""


def test_auto_goes_on_if_ortools_cannot_be_loaded():
    output = subprocess.run(
        [sys.executable, "-c", WITHOUT_ORTOOLS], capture_output=True, text=True, check=True
    )
    assert output.stdout.startswith("optimal 7 True\nThe back end 'cpsat' cannot load OR-Tools")
