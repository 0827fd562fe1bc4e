import random
import signal
import tracemalloc
from contextlib import nullcontext
from itertools import combinations

import numpy as np
import pytest

import witness
from tests.brute_force import cost_of, refutations, subsets
from tests.panels.cases import column_options, columns_of, random_table
from witness import ConceptClass, Example
from witness.encodings.panels import pairs, sieve, twins
from witness.model.question import Question
from witness.model.stop import Stop
from witness.solvers import tuning
from witness.verification.panels import check_no_panel, check_panel

APPLE_OPTIONS = ("--transpose", "--missing", "-1", "T/C", "C/G")


def panel_case(seed, most_rows=9):
    rng = random.Random(seed)
    rows, columns = rng.randint(1, most_rows), rng.randint(2, 7)
    groups = [rng.choice("abc") for _ in range(rows)] if rng.random() < 0.4 else None
    return ConceptClass(random_table(rng, rows, columns), groups=groups), column_options(rng, columns)


def rival_pairs(cls):
    groups = cls.groups or cls.concepts
    return [(a, b) for a, b in combinations(range(len(cls)), 2) if groups[a] != groups[b]]


def by_brute_force(cls, skip_inseparable=False, require=(), forbid=(), redundancy=1, costs=None):
    """Every valid panel with its cost, and a test for twins."""
    rows = [cls.row(row) for row in range(len(cls))]
    usable = [j for j, name in enumerate(cls.instances) if name not in forbid]

    def apart(pair, columns=usable):
        return refutations(rows[pair[0]], rows[pair[1]], columns)

    def together(pair):
        return apart(pair) < redundancy

    needs = {p: min(redundancy, apart(p)) if skip_inseparable else redundancy for p in rival_pairs(cls)}
    panels = {
        columns: cost_of(cls, columns, costs)
        for columns in subsets(usable)
        if set(map(cls.column, require)) <= set(columns) and all(apart(p, columns) >= needs[p] for p in needs)
    }
    return panels, together


def test_panels_match_brute_force(backend):
    statuses = set()
    for seed in range(120):
        cls, options = panel_case(seed)
        panels, _ = by_brute_force(cls, **options)
        result = witness.panel(cls, backend=backend, workers=1, **options)
        statuses.add(result.status)
        assert result.cost == min(panels.values(), default=None), seed
        assert result.status == ("optimal" if panels else "infeasible"), seed
        assert not panels or columns_of(cls, result.witness) in panels, seed
    assert statuses == {"optimal", "infeasible"}


def test_pairs_that_come_a_few_at_a_time_give_the_same_optimum(monkeypatch):
    monkeypatch.setattr(pairs, "_MOST_PAIRS_PER_STEP", 4)
    monkeypatch.setattr(sieve, "_ROWS_PER_BLOCK", 3)
    monkeypatch.setattr(sieve, "_PAIRS_PER_CALL", 0)
    for seed in range(200, 280):
        cls, options = panel_case(seed, most_rows=16)
        assert witness.panel(cls, **options).cost == min(
            by_brute_force(cls, **options)[0].values(), default=None
        )


def test_classes_hold_only_twins_and_all_rival_twins():
    for seed in range(200):
        cls, options = panel_case(seed, most_rows=14)
        options = {key: options[key] for key in ("forbid", "redundancy") if key in options}
        _, together = by_brute_force(cls, require=cls.instances, **options)
        classes = twins.find_twins(pairs.Pairs(cls, Question.of(**options)), Stop()).classes
        listed = {pair for names in classes for pair in combinations(map(cls.index, names), 2)}
        assert all(map(together, listed)), seed
        assert set(filter(together, rival_pairs(cls))) == listed & set(rival_pairs(cls)), seed


def test_an_unknown_cell_does_not_make_twins_of_its_twins():
    cls = ConceptClass(["00", "0?", "01", "11", "11", "11"])
    result = witness.panel(cls, skip_inseparable=True)
    assert result.inseparable == (("c1", "c2"), ("c2", "c3"), ("c4", "c5", "c6"))
    assert (result.size, result.reason) == (2, None)
    assert witness.panel(cls).reason == (
        "No column separates 'c1', 'c2', and likewise 2 more classes of twins. "
        "Use `skip_inseparable=True` to separate the other pairs."
    )


@pytest.mark.parametrize("limit", ["MOST_PAIRS", "MOST_NAMES"])
def test_a_list_of_twins_that_is_cut_short_says_so(monkeypatch, limit):
    monkeypatch.setattr(twins, limit, 2)
    cls = ConceptClass(["???", *(f"{number:03b}" for number in range(8))])
    result = witness.panel(cls, skip_inseparable=True)
    assert (result.status, result.size) == ("optimal", 3)
    assert 0 < len(result.inseparable) < 8
    assert "more twins" in result.reason


@pytest.mark.parametrize("redundancy", [1, 2, 40])
@pytest.mark.parametrize("unknown", [0, 0.1])
def test_the_oracle_finds_exactly_the_pairs_left_together(redundancy, unknown):
    rng = np.random.default_rng(redundancy)
    matrix = np.where(rng.random((600, 130)) < unknown, np.nan, rng.integers(2, size=(600, 130)))
    matrix[:, 0] = rng.integers(3, size=600)
    groups = rng.integers(5, size=600)
    columns = list(range({1: 9, 2: 17, 40: 110}[redundancy]))
    hits = sum(np.abs(matrix[:, None, j] - matrix[None, :, j]) > 0 for j in columns)
    expected = np.argwhere(np.triu((hits < redundancy) & (groups[:, None] != groups)))
    oracle = pairs.Pairs(ConceptClass(matrix, groups=groups), Question(redundancy=redundancy))
    found = [
        sorted(pair) for lot in oracle.together(columns) for pair in zip(lot.first, lot.second, strict=True)
    ]
    assert len(expected) > 0
    assert sorted(found) == expected.tolist()


def test_the_verifier_accepts_exactly_the_valid_panels():
    for seed in range(60):
        cls, options = panel_case(seed)
        panels, question = by_brute_force(cls, **options)[0], Question.of(**options)
        for columns in subsets(range(len(cls.instances))):
            examples = [Example(cls.instances[j], None) for j in columns]
            if columns in panels:
                assert check_panel(cls, question, examples) == panels[columns]
            else:
                with pytest.raises(witness.VerificationError):
                    check_panel(cls, question, examples)


def test_the_verifier_names_what_is_wrong():
    cls = ConceptClass(["00", "01", "10"])
    with pytest.raises(witness.VerificationError, match="does not separate 'c1' from 'c2'"):
        check_panel(cls, Question(), [Example("x1", None)])
    with pytest.raises(witness.VerificationError, match="no instances 'x9'"):
        check_panel(cls, Question(), [Example("x9", None)])
    with pytest.raises(witness.VerificationError, match="a panel can separate 'c1', 'c2'"):
        check_no_panel(cls, Question(), ["c1", "c2"])
    with pytest.raises(witness.VerificationError, match="a panel can separate"):
        check_no_panel(ConceptClass(["0", "0"], groups=["a", "a"]), Question(), ["c1", "c2"])


def test_a_panel_that_there_is_no_time_to_verify_is_not_given(monkeypatch):
    cls = ConceptClass(["00?", "01?", "1?0", "1?1"])
    assert witness.panel(cls, time_limit=0).size == 3
    monkeypatch.setattr(tuning, "GRACE_FOR_A_PANEL", 0)
    result = witness.panel(cls, time_limit=0)
    assert (result.status, result.witness, result.lower_bound) == ("unknown", (), 3)


def hard_table(rows=400):
    return ConceptClass(np.random.default_rng(0).integers(2, size=(rows, 80)))


def test_a_time_limit_leaves_a_valid_panel_and_a_bound(backend):
    result = witness.panel(hard_table(), backend=backend, time_limit=0.3)
    assert (result.status, result.reason) == ("feasible", "The time limit was reached.")
    assert 9 <= result.lower_bound < result.size  # 400 rows need 9 bits
    assert len(np.unique(hard_table().codes[:, columns_of(hard_table(), result.witness)], axis=0)) == 400


def test_ctrl_c_leaves_a_valid_panel(monkeypatch):
    missed = pairs.Pairs.missed

    def interrupt_once(*arguments, **keywords):
        monkeypatch.undo()
        signal.raise_signal(signal.SIGINT)
        return missed(*arguments, **keywords)

    monkeypatch.setattr(pairs.Pairs, "missed", interrupt_once)
    result = witness.panel(hard_table())
    assert (result.status, result.interrupted) == ("feasible", True)


def test_twenty_thousand_rows_take_little_memory():
    digits = np.arange(20_000)[:, None] >> np.arange(15) & 1
    cls = ConceptClass(np.hstack([digits[:, :5] & digits[:, 5:10], digits]))
    tracemalloc.start()
    result = witness.panel(cls)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.status, result.size) == ("optimal", 15)  # 2^14 < 20,000
    assert peak < 400e6  # a word for each pair would take 1,600 MB


def test_a_tail_limits_the_scope(table1):
    assert witness.panel(table1).scope == "for the listed concepts, without the tail"


def test_tables_with_nothing_to_separate_or_nothing_to_use():
    assert witness.panel(ConceptClass([[0, 1]])).size == 0
    assert witness.panel(ConceptClass([[], []])).status == "infeasible"
    assert witness.panel(ConceptClass([[], []]), skip_inseparable=True).size == 0
    assert witness.panel(ConceptClass(["0", "1"]), redundancy=10**30).status == "infeasible"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rho": "1/2"}, "rho needs a target"),
        ({"per_group": True}, "`per_group=True` needs a target"),
        ({"positive_only": True}, "`positive_only=True` needs a target"),
        ({"require": ["x9"]}, "no instance 'x9'"),
        ({"backend": "gurobi"}, "no back end 'gurobi'"),
        ({"time_limit": -1}, "time limit"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(witness.InputError, match=message):
        witness.panel(ConceptClass(["0", "1"]), **options)


def test_the_apple_panel_has_sixteen_markers(cli, data):
    run = cli("panel", data / "tables/AppleGenotypes.csv", *APPLE_OPTIONS, "--skip-inseparable", "--json")
    (result,) = run.json["results"]
    assert (run.status, result["status"], result["size"]) == (0, "optimal", 16)
    assert [len(names) for names in result["inseparable"]] == [2]


def test_the_command_prints_a_panel_that_verify_accepts(cli, tmp_path):
    table, saved = tmp_path / "t.csv", tmp_path / "r.json"
    table.write_text("name,kind,a,b,c\np,x,0,0,0\nq,x,0,1,1\nr,y,1,1,0\ns,y,1,0,0\n")
    run = cli("panel", table, "--group-column", "kind", "--cost", "a=5", "--json")
    saved.write_text(run.out)
    assert run.json["results"][0]["witness"] == [{"instance": "a", "label": None}]
    assert (run.status, run.json["results"][0]["cost"]) == (0, 5)
    assert cli("verify", table, saved).status == 0
    assert "--skip-inseparable" in cli("panel", table, "--group-column", "kind", "--forbid", "a").out


def test_a_wide_table_with_many_twins_is_verified_pair_by_pair():
    rng = np.random.default_rng(0)
    matrix = np.where(rng.random((22, 70)) < 0.7, np.nan, rng.integers(2, size=(22, 70)))
    differs = np.abs(matrix[:, None] - matrix[None]) > 0
    cls, question = ConceptClass(matrix), Question(skip_inseparable=True)
    separable, verdicts = differs.any(axis=2), set()
    for left_out in range(70):
        is_valid = (np.delete(differs, left_out, axis=2).any(axis=2) == separable).all()
        examples = [Example(name, None) for name in np.delete(cls.instances, left_out).tolist()]
        with nullcontext() if is_valid else pytest.raises(witness.VerificationError):
            check_panel(cls, question, examples)
        verdicts.add(is_valid)
    assert verdicts == {True, False}
