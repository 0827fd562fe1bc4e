"""All minimal witnesses, and all minimum and minimal panels, against brute force."""

import json
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import witness
from tests import brute_force
from tests.panels.cases import column_options, columns_of, random_table, target_case
from witness.encodings.panels.sieve import number_rows
from witness.errors import InputError, VerificationError
from witness.model.question import Question
from witness.problems import lists
from witness.solvers import tuning
from witness.verification.panel_lists import PanelReferee
from witness.verification.panels import check_panel


def minimal_among(valid, most=None):
    valid = set(valid)
    return sorted(
        columns
        for columns in valid
        if (most is None or len(columns) <= most)
        and not (columns and valid & set(combinations(columns, len(columns) - 1)))
    )


def assert_lists(cls, found, expected):
    assert [columns_of(cls, examples) for examples in found] == expected
    assert (found.complete, found.reason, found.count) == (True, None, len(expected))
    counts = Counter(cls.instances[column] for columns in expected for column in columns)
    assert found.occurrences == counts
    assert set(found.in_every) == {name for name, times in counts.items() if times == len(expected)}


def subsets(columns):
    return [chosen for size in range(columns + 1) for chosen in combinations(range(columns), size)]


def panel_case(seed):
    rng = random.Random(seed)
    rows, columns = rng.choice([1, 4, 9, 25]), rng.randint(3, 7)
    groups = [rng.choice("abc") for _ in range(rows)] if rng.random() < 0.3 else None
    cls = witness.ConceptClass(random_table(rng, rows, columns, rng.choice([2, 3, 6])), groups=groups)
    options = column_options(rng, columns)
    return cls, options | {"best_effort": "redundancy" in options and rng.random() < 0.5}


def is_panel(cls, columns, options):
    try:
        check_panel(cls, Question.of(**options), [witness.Example(cls.instances[j], None) for j in columns])
    except VerificationError:
        return False
    return True


def test_minimal_witnesses():
    for seed in range(150):
        cls, target, options = target_case(seed)
        costs, most = options.pop("costs", None), [None, None, 2][seed // 6 % 3]
        valid = list(brute_force.witnesses(cls, target, **options))
        found = witness.witnesses(cls, target, minimal=True, max_size=most, costs=costs, **options)
        assert_lists(cls, found, minimal_among(valid, most))
        assert found.result.cost == min((brute_force.cost_of(cls, c, costs) for c in valid), default=None)


def test_minimum_and_minimal_panels(monkeypatch):
    monkeypatch.setattr(tuning, "PAIRS_PER_ROUND", 1)  # so that most pairs come from oracles
    for seed in range(100):
        cls, options = panel_case(seed)
        valid = [columns for columns in subsets(len(cls.instances)) if is_panel(cls, columns, options)]
        cost_of = {columns: brute_force.cost_of(cls, columns, options.get("costs")) for columns in valid}
        least, most = min(cost_of.values(), default=None), [None, None, 3][seed % 3]
        cheapest = sorted(columns for columns in valid if cost_of[columns] == least)
        assert_lists(cls, witness.panels(cls, **options), cheapest)
        found = witness.panels(cls, minimal=True, max_size=most, **options)
        assert_lists(cls, found, minimal_among(valid, most))
        assert found.result.cost == least
        first = witness.panels(cls, 1, **options)
        assert first.in_every in (None, witness.panels(cls, **options).in_every)


def test_the_referee_of_many_panels_agrees_with_that_of_one():
    for seed in range(40):
        cls, options = panel_case(seed)
        referee, choices = PanelReferee(cls, Question.of(**options)), subsets(len(cls.instances))
        for columns in random.Random(seed).sample(choices, min(30, len(choices))):
            if is_panel(cls, columns, options):
                referee.check([columns], lambda: False)
            else:
                with pytest.raises(VerificationError):
                    referee.check([columns], lambda: False)


@pytest.mark.parametrize("few_pairs", [0, 3, 10**6])
def test_the_referee_finds_one_false_panel_among_many(few_pairs, monkeypatch):
    monkeypatch.setattr("witness.verification.panel_lists._FEW_PAIRS", few_pairs)
    for seed in range(40):
        (cls, options), rng = panel_case(seed), random.Random(seed)
        referee, choices = PanelReferee(cls, Question.of(**options)), subsets(len(cls.instances))
        valid = [columns for columns in choices if is_panel(cls, columns, options)]
        referee.check(valid, lambda: False)
        for false in sorted(sorted(set(choices) - set(valid)), key=len)[-8:]:
            with pytest.raises(VerificationError):
                referee.check(rng.sample([*valid, false], len(valid) + 1), lambda: False)


@pytest.mark.parametrize("dtype", [np.int8, np.uint64])
def test_many_rows_are_numbered_as_they_first_appear(dtype):
    rows, numbers = np.random.default_rng(0).integers(-9, 9, size=(5000, 3)).astype(dtype), {}
    expected = [numbers.setdefault(bytes(row), len(numbers)) for row in rows]
    first, found = number_rows(rows)
    assert found.tolist() == expected
    assert first.tolist() == np.unique(expected, return_index=True)[1].tolist()


def test_the_keys_of_a_long_table():
    cells = np.unique(
        np.random.default_rng(0).integers([2, 3, 9, 30, 50, 200, 500, 900], size=(3000, 8)), axis=0
    )
    keys = [c for c in subsets(8)[1:] if len(set(map(bytes, cells[:, c].copy()))) == len(cells)]
    cls = witness.ConceptClass(cells)
    assert_lists(cls, witness.panels(cls, minimal=True), minimal_among(keys))


def pairs_of_columns(count):
    """The first row has 2^count minimal witnesses."""
    return witness.ConceptClass(
        np.vstack([np.zeros(2 * count, int), np.repeat(np.eye(count, dtype=int), 2, 1)])
    )


def test_a_stream_outlasts_a_full_list(monkeypatch):
    monkeypatch.setattr(lists, "MOST_EXAMPLES", 50)
    cut = witness.witnesses(pairs_of_columns(5), 0, minimal=True)
    assert (len(cut), cut.count, cut.complete) == (10, 10, False)
    assert "at most 50 examples" in cut.reason
    seen = []
    found = witness.witnesses(pairs_of_columns(5), 0, minimal=True, on_result=seen.append)
    assert (len(found), found.count, len(set(seen)), found.complete) == (10, 32, 32, True)
    assert set(found.occurrences.values()) == {16}


def test_a_limit_and_a_time_limit():
    cls = pairs_of_columns(60)
    some = witness.witnesses(cls, 0, 7, minimal=True)
    assert (len(some), some.complete, some.reason, some.result.size) == (7, False, None, 60)
    assert witness.witnesses(pairs_of_columns(3), 0, 8, minimal=True).complete
    for seconds in (0, 0.05):
        late = witness.witnesses(cls, 0, minimal=True, time_limit=seconds)
        assert (late.complete, late.in_every, late.reason) == (False, None, "The time limit was reached.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_size": 2}, "minimal"),
        ({"minimal": True, "max_size": -1}, "largest size"),
        ({"on_result": []}, "function"),
        ({"rho": "1/2"}, "rho"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        witness.panels(pairs_of_columns(2), **options)


def test_commands(cli, tmp_path):
    table, saved = tmp_path / "staff.csv", tmp_path / "keys.json"
    table.write_text("floor,wing,desk\nlow,east,a\nlow,west,b\ntop,east,c\ntop,west,d\n")
    listed = cli("panels", table, "--no-names", "--minimal")
    assert listed.out.splitlines()[:4] == ["floor, wing", "desk", "", "The table has 2 minimal panels."]
    assert "Occurrences: floor 1, wing 1, desk 1." in listed.out
    assert "1 minimum panel of size 1" in cli("panels", table, "--no-names").out
    saved.write_text(cli("panels", table, "--no-names", "--minimal", "--json").out)
    assert cli("verify", table, saved).status == 0
    capped = cli("witnesses", table, "--no-names", "--target", "c1", "--minimal", "--max-size", 1)
    assert "c1 has 1 minimal witness of size at most 1." in capped.out
    lines = cli("panels", table, "--no-names", "--minimal", "--stream", "--json").out.splitlines()
    *streamed, summary = map(json.loads, lines)
    assert sorted(len(line["witness"]) for line in streamed) == [1, 2]
    assert (summary["count"], summary["complete"], summary["witnesses"]) == (2, True, [])
