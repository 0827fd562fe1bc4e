"""Each measure against its definition, and the relations between them."""

from itertools import product
from math import inf

import numpy as np
import pytest

import witness
from tests.dimensions.definitions import Definitions
from tests.random_classes import random_class, seeded
from witness.model.table.states import states_of
from witness.solvers import tuning
from witness.theory.dimensions.checker import never_exceeds
from witness.theory.dimensions.measures import SEARCHES


def distinct_binary(rng, most_rows, most_columns):
    width, density = rng.randint(1, most_columns), rng.choice([0.2, 0.5, 0.5, 0.8])
    rows = {tuple(int(rng.random() < density) for _ in range(width)) for _ in range(most_rows)}
    return witness.ConceptClass(rng.sample(sorted(rows), rng.randint((len(rows) + 1) // 2, len(rows))))


def assert_as_defined(cls, names, **options):
    truth = Definitions(cls, options.get("skip_inseparable", False))
    for name, found in witness.dimensions(cls, names, **options).items():
        if found.status != "undefined":
            assert (inf if found.status == "infeasible" else found.value) == truth.value(name), name


def test_all_measures_on_awkward_classes():
    for rng in seeded(250):
        cls = random_class(rng, groups=rng.random() < 0.3, most_rows=5, most_columns=4)
        assert_as_defined(cls, None, positive=True, skip_inseparable=rng.random() < 0.5)


def test_the_further_measures_on_awkward_classes():
    for rng in seeded(120):
        cls = random_class(rng, groups=rng.random() < 0.3, most_rows=8, most_columns=4)
        assert_as_defined(cls, ["td_min", "xtd", "star", "std"], skip_inseparable=rng.random() < 0.5)


def test_the_further_measures_on_larger_classes():
    for rng in seeded(25):
        assert_as_defined(distinct_binary(rng, 20, 6), ["td_min", "xtd", "star", "std"])


def test_sets_and_ranges_leave_the_measures_that_teach():
    cells = [0, 1, 2, frozenset({0, 1}), frozenset({1, 2}), None]
    for rng in seeded(60):
        rows = [rng.choices(cells, k=4) for _ in range(rng.randint(1, 5))] + [[cells[3], 0, 1, 2]]
        as_range = {cells[3]: witness.Range(0, 1), cells[4]: witness.Range(1, 2)}
        ranges = witness.ConceptClass([[as_range.get(cell, cell) for cell in row] for row in rows])
        truth = Definitions(sets := witness.ConceptClass(rows), skip := rng.random() < 0.7)
        truth.separates = lambda columns, a, b, rows=rows: any(apart(rows[a][j], rows[b][j]) for j in columns)
        for cls in (sets, ranges):
            found = witness.dimensions(cls, list(SEARCHES), skip_inseparable=skip)
            for name in ("td", "td_min", "rtd", "pbtd", "nctd", "std"):
                value = found.pop(name).value
                assert (inf if value is None else value) == truth.value(name)
            assert all(each.status == "undefined" and each.reason for each in found.values())


def apart(one, other):
    return None not in (one, other) and set(states_of(one)).isdisjoint(states_of(other))


def test_the_deeper_searches_on_larger_awkward_classes():
    for rng in seeded(60):
        cls = random_class(rng, groups=rng.random() < 0.4, most_rows=20, most_columns=6)
        assert_as_defined(
            cls, ["td", "rtd", "rtd+", "vc", "littlestone", "query_depth"], skip_inseparable=True
        )


def test_td_on_every_back_end(backend, monkeypatch):
    monkeypatch.setattr(tuning, "SMALL_CLASS_CELLS", 0)
    for rng in seeded(15):
        cls = random_class(rng, groups=rng.random() < 0.3, most_rows=25)
        assert_as_defined(cls, "td", skip_inseparable=True, backend=backend)


@pytest.mark.parametrize("lazily", [False, True])
def test_nctd_where_sat_has_to_decide(lazily, monkeypatch):
    if lazily:
        monkeypatch.setattr(tuning, "CLASH_LITERALS_PER_ROUND", 1)
    for rng in seeded(40):
        assert_as_defined(distinct_binary(rng, 12, 4), ["nctd", "nctd+"])


@pytest.mark.parametrize("workers", [1, 3])
def test_searches_that_share_their_work_and_forget_what_they_knew(workers, monkeypatch):
    monkeypatch.setattr(tuning, "SMALL_CLASS_CELLS", 0)
    monkeypatch.setattr(tuning, "PAIRS_WORTH_THREADS", 0)
    monkeypatch.setattr(tuning, "MOST_BLOCKERS", 4)
    monkeypatch.setattr(tuning, "REMEMBERED_BYTES", 2_000)
    for rng in seeded(25 if workers == 1 else 6):
        cls = distinct_binary(rng, 30, 7)
        assert_as_defined(cls, ["rtd", "rtd+", "vc", "littlestone", "query_depth"], workers=workers)


def test_columns_in_several_words():
    for rng in seeded(15):
        cls = distinct_binary(rng, 20, 6)
        wide = np.zeros((len(cls), 200), np.int8)
        wide[:, rng.sample(range(200), len(cls.instances))] = cls.codes
        found = witness.dimensions(witness.ConceptClass(wide), ["td", "rtd", "rtd+", "vc"])
        assert [each.value for each in found.values()] == list(map(Definitions(cls).value, found))


def test_each_inequality_that_tightens_a_bound_holds():
    for rng in seeded(40):
        cls = distinct_binary(rng, 14, 5)
        cls = cls.replace(groups=rng.choices("pqr", k=len(cls))) if (grouped := rng.random() < 0.4) else cls
        found = witness.dimensions(cls, list(SEARCHES), positive=True)
        for smaller, larger in product(found, repeat=2):
            assert not never_exceeds(smaller, larger, grouped) or found[smaller].value <= found[larger].value


def test_the_known_relations():
    for rng in seeded(40):
        cls = distinct_binary(rng, 24, 7)
        value = {name: found.value for name, found in witness.dimensions(cls, positive=True).items()}
        assert value["nctd"] <= value["rtd"] == value["pbtd"] <= value["td"] <= value["query_depth"]
        assert value["nctd"] <= value["nctd+"] <= value["rtd+"] == value["pbtd+"]
        assert value["vc"] <= value["littlestone"]
        assert 2 ** value["littlestone"] <= len(cls) <= 2 ** value["query_depth"]


@pytest.mark.parametrize("name", ["rtd", "rtd+"])
def test_each_stage_of_the_plan_is_the_easiest_concepts_with_minimum_witnesses(name):
    for rng in seeded(30):
        cls = distinct_binary(rng, 16, 6)
        plan = witness.dimensions(cls, name)[name].evidence["plan"]
        found = [({len(shown) for shown in stage.values()}, set(map(cls.index, stage))) for stage in plan]
        assert found == [({size}, stage) for size, stage in Definitions(cls).stages(name == "rtd+")]


@pytest.mark.parametrize("name", ["pbtd", "pbtd+"])
def test_the_preference_order_serves_as_a_prior(name):
    for rng in seeded(20):
        cls = distinct_binary(rng, 16, 6)
        found = witness.dimensions(cls, name)[name]
        results = witness.solve_all(cls.replace(prior=found.evidence["prior"]), positive_only=name == "pbtd+")
        assert max(result.size for result in results) == found.value
