"""Standard classes. The values come from exhaustive programs independent of this project, or closed forms."""

import inspect
import sys
from collections import Counter
from fractions import Fraction

import pytest

import witness
from witness.families import generate
from witness.solvers import tuning
from witness.theory import dimensions as measures

COLUMNS = ("vc", "rtd", "rtd+", "nctd", "nctd+", "query_depth", "littlestone")
GRID, EMPTY = {"width": 3, "height": 3}, {"empty": True}
TABLE = [
    ("singletons", {"n": 6}, (6, 6), {1: 6}, "1", (1, 1, 1, 1, 1, 5, 1)),
    ("singletons", {"n": 6} | EMPTY, (6, 7), {1: 6, 6: 1}, "12/7", (1, 1, 1, 1, 1, 6, 1)),
    ("powerset", {"n": 3}, (3, 8), {3: 8}, "3", (3, 3, 3, 2, 3, 3, 3)),
    ("powerset", {"n": 5}, (5, 32), {5: 32}, "5", (5, 5, 5, 3, 5, 5, 5)),
    ("thresholds", {"n": 8}, (8, 9), {1: 2, 2: 7}, "16/9", (1, 1, 1, 1, 1, 4, 3)),
    ("intervals", {"n": 6}, (6, 21), {2: 3, 3: 12, 4: 6}, "22/7", (2, 2, 2, 2, 2, 5, 4)),
    ("intervals", {"n": 6} | EMPTY, (6, 22), {2: 3, 3: 12, 4: 6, 6: 1}, "36/11", (2, 2, 2, 2, 2, 6, 4)),
    ("warmuth", {}, (5, 10), {3: 10}, "3", (2, 3, 3, 2, 2, 4, 3)),
    ("rectangles", GRID, (9, 36), {2: 1, 3: 12, 4: 18, 5: 5}, "15/4", (4, 2, 2, 2, 2, 8, 4)),
    ("rectangles", GRID | EMPTY, (9, 37), {2: 1, 3: 12, 4: 18, 5: 5, 9: 1}, "144/37", (4, 2, 2, 2, 2, 9, 4)),
    ("monotone_monomials", {"n": 4}, (16, 16), {1: 1, 2: 4, 3: 6, 4: 5}, "47/16", (4, 1, 1, 1, 1, 4, 4)),
    (
        "monotone_monomials",
        {"n": 4} | EMPTY,
        (16, 17),
        {1: 2, 2: 4, 3: 6, 4: 4, 5: 1},
        "49/17",
        (4, 1, 1, 1, 1, 5, 4),
    ),
    ("monomials", {"n": 3}, (8, 27), {2: 1, 3: 6, 4: 20}, "100/27", (3, 2, 2, 2, 2, 7, 4)),
    ("monomials", {"n": 3} | EMPTY, (8, 28), {2: 1, 3: 6, 4: 20, 8: 1}, "27/7", (3, 2, 2, 2, 2, 8, 4)),
    ("monomials", {"n": 4}, (16, 81), {2: 1, 3: 8, 4: 24, 5: 48}, "362/81", (4, 2, 2, 2, 2, 15, 5)),
    ("parities", {"n": 3}, (8, 8), {3: 8}, "3", (3, 3, 3, 1, 1, 3, 3)),
    ("projective_plane", {"q": 2}, (7, 14), {2: 7, 4: 7}, "3", (2, 2, 2, 2, 2, 6, 2)),
    ("projective_plane", {"q": 3}, (13, 26), {2: 13, 5: 13}, "7/2", (2, 2, 2, 2, 2, 12, 2)),
    ("threshold_functions", {"n": 3}, (8, 104), {4: 64, 6: 32, 8: 8}, "64/13", (4, 4, 8, 3, 8, 8, 6)),
    ("decision_lists", {"n": 3}, (8, 96), {4: 64, 6: 24, 8: 8}, "29/6", (4, 4, 8, 3, 8, 8, 5)),
]


@pytest.mark.parametrize("row", TABLE, ids=lambda row: f"{row[0]}-{row[2][1]}")
def test_every_column_of_the_table_of_standard_classes(row):
    family, parameters, shape, counts, average, values = row
    cls = getattr(witness.families, family)(**parameters)
    sizes = [result.size for result in witness.solve_all(cls, measure="td")]
    assert (len(cls.instances), len(cls)) == shape
    assert Counter(sizes) == counts
    assert Fraction(sum(sizes), len(sizes)) == Fraction(average)
    expected = dict(zip(COLUMNS, values, strict=True))
    expected |= {"td": max(counts), "pbtd": expected["rtd"], "pbtd+": expected["rtd+"]}
    found = witness.dimensions(cls, positive=True)
    assert {name: each.value for name, each in found.items()} == expected
    assert {each.status for each in found.values()} == {"optimal"}


def test_each_measure_has_a_function():
    cls = generate("threshold_functions", n=3)
    assert measures.teaching_dimension(cls).value == 8
    assert measures.recursive_teaching_dimension(cls).value == 4
    assert measures.recursive_teaching_dimension(cls, positive_only=True).value == 8
    assert measures.preference_based_teaching_dimension(cls).value == 4
    assert measures.preference_based_teaching_dimension(cls, positive_only=True).value == 8
    assert measures.no_clash_teaching_dimension(cls).value == 3
    assert measures.no_clash_teaching_dimension(cls, positive_only=True).value == 8
    assert measures.vc_dimension(cls).value == 4
    assert measures.littlestone_dimension(cls).value == 6
    assert measures.query_depth(cls, time_limit=60).value == 8


@pytest.mark.parametrize("n", [1, 2, 4, 6])
def test_the_powerset_needs_half_its_instances_without_clashes(n):
    assert measures.no_clash_teaching_dimension(witness.families.powerset(n)).value == -(-n // 2)


def test_halfplanes_on_a_grid():
    found = witness.dimensions(witness.families.halfplanes(5, 5), ["td", "rtd", "vc"])
    assert [each.value for each in found.values()] == [4, 3, 3]


def test_monomials_over_seven_variables():
    found = witness.dimensions(witness.families.monomials(7), ["rtd", "vc"], workers=2)
    assert [each.value for each in found.values()] == [2, 7]


def test_a_key_deeper_than_pythons_own_stack(monkeypatch):
    monkeypatch.setattr(tuning, "SECONDS_BEFORE_HELP", 60)
    limit, cls = sys.getrecursionlimit(), witness.families.singletons(150)
    sys.setrecursionlimit(len(inspect.stack(0)) + 100)
    try:
        found = measures.query_depth(cls, workers=1)
    finally:
        sys.setrecursionlimit(limit)
    assert (found.value, len(found.evidence["key"])) == (149, 149)
