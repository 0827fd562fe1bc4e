"""What every kind of problem gets from the common machinery."""

import inspect
import json
import logging
import pickle
from dataclasses import replace

import pytest

import witness
from witness.solvers.pipeline import Pipeline
from witness.theory.dimensions import verify_dimensions

KINDS = {
    "targets": lambda cls, **options: witness.solve(cls, 0, **options),
    "panel": witness.panel,
    "cover": witness.cover,
}


@pytest.fixture
def table():
    return witness.families.random(60, 24, seed=3)


@pytest.mark.parametrize("name", ["panel", "cover"])
def test_a_row_may_bear_the_name_of_a_kind(name, tmp_path):
    cls = witness.ConceptClass(["00", "00", "11"], [name, "b", "c"])
    results = witness.solve_all(cls)
    assert [(result.kind, result.status) for result in results[:1]] == [("targets", "infeasible")]
    witness.write_results(results, tmp_path / "results.json")
    assert witness.certify(cls, results, tmp_path / "proof") == [None] * 3
    for given in (results, tmp_path / "results.json"):
        assert witness.verify(cls, given, certificate=tmp_path / "proof").certified == 3


@pytest.mark.parametrize("kind", KINDS)
def test_statistics_are_kept_out_of_comparisons_and_files_unless_asked_for(kind, table, backend, tmp_path):
    result = KINDS[kind](table, backend=backend)
    assert result.kind == kind
    assert result.runtime > 0
    assert 0 <= result.stats["root_bound"] <= result.cost
    assert result == replace(result, runtime=99.0, stats={})
    for stats in (False, True):
        witness.write_results(result, tmp_path / "result.json", stats=stats, overwrite=True)
        assert ("runtime" in json.loads((tmp_path / "result.json").read_text())["results"][0]) == stats
        assert list(witness.read_results(tmp_path / "result.json")) == [result]
    assert next(iter(witness.read_results(tmp_path / "result.json"))).stats == result.stats
    assert witness.certify(table, result, tmp_path / "proof") == [None]


@pytest.mark.parametrize("kind", KINDS)
def test_a_hint_is_kept_when_there_is_no_time_and_mended_when_it_is_wrong(kind, table, backend):
    best = KINDS[kind](table)
    assert KINDS[kind](table, hint=best.witness, time_limit=0, backend=backend).cost == best.cost
    assert KINDS[kind](table, hint=["x1", "x2"], forbid=["x1"], backend=backend).status == "optimal"
    with pytest.raises(witness.InputError, match="no instance 'x99'"):
        KINDS[kind](table, hint=["x99"])


@pytest.mark.parametrize("command", ["solve", "panel", "cover"])
def test_verbose_shows_the_bounds_on_standard_error(command, cli, table, tmp_path):
    witness.write(table, tmp_path / "table.json")
    quiet, loud = (cli(command, tmp_path / "table.json", "--json", *more) for more in ([], ["--verbose"]))
    result = loud.json["results"][0]
    line = f"{result['concept']}: {result['cost']} to {result['cost']} after "
    assert (line in loud.err, line in quiet.err) == (True, False)


def test_python_hears_of_bounds_through_logging(table, caplog):
    with caplog.at_level(logging.INFO, "witness"):
        size = witness.solve(table, "c1", backend="cpsat").size
    assert caplog.messages[-1].startswith(f"c1: {size} to {size} after ")


def test_results_are_announced_as_they_are_found_and_may_stay_on_disk(table, tmp_path):
    heard = []
    stored = witness.solve_all(table, on_result=heard.append, output=tmp_path / "out.jsonl", in_memory=False)
    assert not isinstance(stored, list)
    assert list(stored) == sorted(heard, key=lambda result: table.index(result.concept))
    assert len(heard) == len(table)


def test_a_result_names_its_measure():
    monomials = witness.families.monomials(5)
    results = [witness.solve(monomials, "x1 & x2", *how) for how in [(), ("td",), ("preference", "1/100")]]
    assert [(result.measure, result.size) for result in results] == [("TD_w", 3), ("TD", 4), ("TD_w^[ρ]", 3)]
    assert "TD_w" in repr(results[0])


def test_a_false_claim_ends_a_whole_run(table, monkeypatch):
    honest = Pipeline.solve
    monkeypatch.setattr(Pipeline, "solve", lambda *a, **k: honest(*a, **k)._replace(columns=(0,)))
    with pytest.raises(witness.VerificationError, match="does not refute"):
        witness.solve_all(table, backend="maxsat")


def test_a_verdict_is_true_only_if_every_check_was_made_and_held():
    table = witness.families.random(300, 40)
    result = witness.solve(table, 0)
    assert witness.verify(table, result)
    assert not witness.verify(table, result, recheck=True, time_limit=0)
    assert not witness.verify(table, replace(result, witness=result.witness[1:]), strict=False)


@pytest.mark.parametrize(
    "name", ["solve", "solve_all", "solve_each", "panel", "cover", "hitting_set", "export"]
)
def test_functions_spell_out_their_options(name):
    parameters = inspect.signature(getattr(witness, name)).parameters
    assert parameters.keys() >= witness.Question.__dataclass_fields__.keys()
    assert all(parameter.kind is not parameter.VAR_KEYWORD for parameter in parameters.values())


@pytest.mark.parametrize(
    "call",
    [
        witness.ConceptClass,
        witness.ConceptClass.from_sets,
        witness.ConceptClass.from_function,
        witness.ConceptClass(["0", "1"]).replace,
        witness.ImplicitClass,
        witness.ImplicitClass.from_cnf,
        witness.SetSystem,
        witness.SetSystem.of,
        witness.Question,
        witness.Tail,
        witness.Range,
        witness.ConjunctionLearner,
        witness.regular.Automaton,
        witness.regular.Automaton.parse,
        *(kind.plot for kind in (witness.Batches, witness.Curve, witness.Expected, witness.Validation)),
        verify_dimensions,
    ],
)
def test_classes_and_methods_name_a_mistyped_keyword(call):
    with pytest.raises(witness.InputError, match="There is no option 'priors'") as refusal:
        call(priors=1)
    assert "'self'" not in str(refusal.value)


@pytest.mark.parametrize("module", [witness, witness.families, witness.regular, witness.programs])
def test_every_public_function_names_a_mistyped_keyword_and_pickles(module):
    things = [getattr(module, name) for name in module.__all__ if name != "generate"]
    for function in filter(inspect.isfunction, things):
        with pytest.raises(witness.InputError, match=r"There is no option 'time_limt'"):
            function(time_limt=1)
        assert pickle.loads(pickle.dumps(function)) is function
