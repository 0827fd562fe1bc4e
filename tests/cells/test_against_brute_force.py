"""Sets, ranges, tolerances and best effort, through every question."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import witness
from tests.brute_force import subsets
from tests.cells import definitions
from tests.cells.definitions import random_options, random_table
from tests.exports.readers import solve_wcnf
from witness import Example, VerificationError
from witness.encodings import cells
from witness.encodings.panels.pairs import Pairs
from witness.encodings.targets import Encoder
from witness.model.cover.bits import members_of
from witness.model.question import Question
from witness.model.results import Status
from witness.proofs import checker
from witness.proofs.instance import instance_text
from witness.verification.panels import check_panel
from witness.verification.targets import Referee


def target_case(seed):
    rng = random.Random(seed)
    table = random_table(rng, groups=seed % 3 == 0, tail=seed % 5 == 0)
    options, row = random_options(rng, table), rng.randrange(len(table.cells))
    if table.groups:
        return (
            (table, table.groups[row], options | {"per_group": True}) if seed % 4 else (table, row, options)
        )
    if seed % 4 == 1:
        options |= {"rho": rng.choice(["1/3", "2/3"]), "redundancy": 1, "skip_inseparable": False}
    return table, row, options


def panel_case(seed):
    rng = random.Random(seed)
    table = random_table(rng, groups=seed % 3 == 0)
    return table, random_options(rng, table)


def holds(check, *arguments):
    try:
        check(*arguments)
    except VerificationError:
        return False
    return True


def test_targets_and_groups(backend):
    for seed in range(120):
        table, target, options = target_case(seed)
        result = witness.solve(table.cls, target, backend=backend, workers=1, **options)
        assert result.status.settled
        assert result.cost == definitions.witnesses(table, target, **options)[0], seed


def test_whole_classes_are_not_compared_by_their_codes(backend):
    for seed in range(20):
        table = random_table(random.Random(seed), groups=seed % 2)
        options = {"per_group": bool(table.groups)}
        results = witness.solve_all(table.cls, backend=backend, workers=1, **options)
        targets = dict.fromkeys(table.groups or range(len(table.cells)))
        assert [r.cost for r in results] == [definitions.witnesses(table, t, **options)[0] for t in targets]


def test_panels(backend):
    for seed in range(80):
        table, options = panel_case(seed)
        result = witness.panel(table.cls, backend=backend, workers=1, **options)
        assert result.status.settled
        assert result.cost == definitions.panels(table, **options)[0], seed


def test_covers_with_best_effort(backend):
    for seed in range(40):
        rng = random.Random(seed)
        table = definitions.Table([rng.choices([0, 1], k=6) for _ in range(7)], {}, None, None, None)
        options = random_options(rng, table) | {"best_effort": True}
        usable = table.usable(options.get("forbid", ()))
        sets = [{j for j in usable if row[j]} for row in table.cells]
        result = witness.cover(table.cls, backend=backend, workers=1, **options)
        assert result.cost == definitions.cheapest(sets, usable, **options)[0], seed


def test_all_minimum_witnesses_are_listed():
    for seed in range(60):
        table, target, options = target_case(seed)
        cls = table.cls
        found = witness.witnesses(cls, target, workers=1, **options)
        columns = [tuple(cls.column(example.instance) for example in each) for each in found]
        assert columns == definitions.witnesses(table, target, **options)[1], seed


def test_the_referee_accepts_just_the_valid_choices():
    for seed in range(100):
        table, target, options = target_case(seed)
        cls, free = table.cls, options | {"costs": {f"x{j + 1}": 0 for j in table.usable(())}}
        question = Question.of(**options)
        referee, number = Referee(cls, question), Encoder(cls, question).find(target)
        valid = [w for w in subsets(referee.all_examples(number)) if holds(referee.check, number, w)]
        columns = sorted(tuple(cls.column(example.instance) for example in each) for each in valid)
        assert columns == definitions.witnesses(table, target, **free)[1], seed
    for seed in range(60):
        table, options = panel_case(seed)
        cls, free = table.cls, options | {"costs": {f"x{j + 1}": 0 for j in table.usable(())}}
        valid = [
            chosen
            for chosen in subsets(table.usable(()))
            if holds(check_panel, cls, Question.of(**options), [Example(f"x{j + 1}", None) for j in chosen])
        ]
        assert sorted(valid) == definitions.panels(table, **free)[1], seed


def test_twins_are_the_pairs_that_cannot_be_separated():
    for seed in range(60):
        table, options = panel_case(seed)
        least = 1 if definitions.does_its_best(options) else options["redundancy"]
        sets = definitions.pair_sets(table, table.usable(options.get("forbid", ())))
        cls = table.cls
        classes = witness.panel(cls, workers=1, **options).inseparable
        listed = {pair for twins in classes for pair in combinations(map(cls.index, twins), 2)}
        assert listed & sets.keys() == {pair for pair in sets if len(sets[pair]) < least}, seed


@pytest.mark.parametrize("planes", [64, 2])
@pytest.mark.parametrize(("rows", "columns"), [(12, 150), (130, 4)])
def test_sets_of_wide_and_long_tables(planes, rows, columns, monkeypatch):
    monkeypatch.setattr(cells, "_MOST_PLANES", planes)
    monkeypatch.setattr("witness.model.table.labels._CELLS_PER_STEP", 1000)
    for seed in range(3):
        rng = random.Random(seed)
        table = random_table(rng, groups=True, rows=rows, columns=columns)
        cls, usable = table.cls, table.usable(())
        encoder = Encoder(cls, Question("td", per_group=True))
        for number, members in enumerate(cls.members.values()):
            encoded, mine = encoder.encode(number), table.group_row(members)
            expected = [table.separating(mine, table.row(row), usable) for row in encoded.hard_rows]
            assert list(map(set, encoded.cover.hard.lists())) == expected
        pairs, chosen = Pairs(cls.replace(groups=None), Question(redundancy=1 + seed % 2)), [0, 2, 3]
        sets = definitions.pair_sets(table._replace(groups=None), usable)
        found = {
            tuple(sorted(pairs.rows[[a, b]].tolist())): set(members_of(one))
            for lot in pairs.together(chosen)
            for a, b, one in zip(*lot, strict=True)
        }
        firsts = set(pairs.rows.tolist())
        assert found == {
            p: s for p, s in sets.items() if firsts >= set(p) and len(s & set(chosen)) < pairs.demand
        }


def test_columns_whose_states_have_names_of_their_own():
    rng = random.Random(0)
    states = [[f"{column}:{state}" for state in range(200 if column % 9 == 0 else 4)] for column in range(40)]
    rows = [
        [rng.choice([None, *[frozenset(rng.sample(each, rng.randint(1, 3)))] * 9]) for each in states]
        for _ in range(60)
    ]
    table = cells.CellTable(witness.ConceptClass(rows))
    assert {column for lot in table.cells.intervals for column in lot.columns} == {0, 9, 18, 27, 36}
    everyone = np.arange(len(rows))
    for rank, row in enumerate(rows):
        apart = [[bool(a and b and not a & b) for a, b in zip(row, other, strict=True)] for other in rows]
        sets = table.apart_from(table.cells.take(slice(rank, rank + 1)), everyone)
        assert [list(members_of(one)) for one in sets] == [np.flatnonzero(each).tolist() for each in apart]
        for column in (0, 1, 39):
            assert table.meet_in(column, everyone[[rank]], everyone)[0].tolist() == [
                not x[column] for x in apart
            ]


def test_results_survive_their_files_and_are_certified(tmp_path):
    saved, results, proof = tmp_path / "class.json", tmp_path / "results.json", tmp_path / "proof"
    for seed in range(70):
        table, target, options = target_case(seed)
        cls = table.cls
        if seed % 2 and not table.tail:
            options = {key: value for key, value in options.items() if key not in ("rho", "per_group")}
            result = witness.panel(cls, workers=1, **options)
        else:
            result = witness.solve(cls, target, workers=1, **options)
        witness.write(cls, saved, overwrite=True)
        again = witness.read(saved)
        assert (again.labels, again.tolerances, again.as_sets) == (cls.labels, cls.tolerances, True)
        assert np.array_equal(again.codes, cls.codes)
        witness.write_results([result], results, overwrite=True)
        assert witness.verify(again, results), seed
        kind = "panel" if result.concept == "panel" else "targets"
        assert witness.certify(cls, [result], proof, kind, overwrite=True) == [None], seed
        assert checker.main(str(saved), str(proof)) == 0
        if result.cost is not None:  # no proof of a higher bound exists
            false = replace(result, status=Status.UNKNOWN, lower_bound=result.cost + Fraction(1, 2))
            with pytest.raises(VerificationError, match="is false"):
                witness.certify(cls, [false], proof, kind, overwrite=True)


def test_the_checker_finds_the_same_refuters_and_needs():
    for seed in range(150):
        table, target, options = target_case(seed)
        cls, question = table.cls, Question.of(**options)
        encoder = Encoder(cls, question)
        number = encoder.find(target)
        problem = checker.Problem(
            checker.Table(instance_text(cls)), "targets", question.to_json(), encoder.names[number]
        )
        encoded = encoder.encode(number)
        needed = {
            row: problem.demand(str(row), 1, 0) for row in range(len(cls)) if problem.refuters(str(row))[1]
        }
        assert {row: (need, sorted(j for j, _ in loads)) for row, (need, loads) in needed.items()} == dict(
            zip(
                encoded.hard_rows.tolist(),
                zip(encoded.cover.needs(), encoded.cover.hard.lists(), strict=True),
                strict=True,
            )
        ), seed


@pytest.mark.filterwarnings("ignore:No witness exists")
def test_another_solver_finds_a_minimum_witness_in_the_model(tmp_path):
    for seed in range(50):
        table, target, options = target_case(seed)
        options.pop("costs", None)
        witness.export(table.cls, target, path := tmp_path / "model.wcnf", overwrite=True, **options)
        assert (solve_wcnf(path) or [None])[0] == definitions.witnesses(table, target, **options)[0], seed
