"""`witness verify` accepts what is true, and each false claim makes it fail."""

import io
import json
import math
from dataclasses import replace
from functools import partial
from itertools import combinations

import pytest

import witness
from tests.panels.cases import column_options, random_table
from tests.random_classes import random_class, random_column_options, seeded
from witness.problems.job import Job

NO_WITNESS = {"witness": [], "size": None, "cost": None, "posterior": None, "lower_bound": None}
ZEROS = [{"instance": name, "label": 0} for name in ("x3", "x4", "x1")]
TOO_LONG = {"witness": ZEROS, "size": 3, "cost": 3, "lower_bound": 3, "posterior": "80/131"}


@pytest.fixture
def verify_c4(cli, instances, tmp_path):
    """Verify the result for c4 at ρ = 1/2, after changing its entry or the whole document."""
    table = instances / "table1.json"
    document = cli("solve", table, "--target", "c4", "--rho", "1/2", "--json").json
    del document["summary"]

    def verify(entry, *flags, **parts):
        changed = document | {"results": [document["results"][0] | entry]} | parts
        (tmp_path / "result.json").write_text(json.dumps(changed))
        return cli("verify", table, tmp_path / "result.json", *flags)

    return verify


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"witness": ZEROS[1:]}, "does not refute 'c1'"),
        ({"witness": [ZEROS[0], {"instance": "x4", "label": 1}]}, "label at 'x4'"),
        ({"witness": [ZEROS[0], {"instance": "x9", "label": 0}]}, "no instance 'x9'"),
        ({"witness": [ZEROS[0]] * 2}, "repeats"),
        ({"concept": "c9"}, "no concept 'c9'"),
        ({"size": 1}, "size"),
        ({"cost": 1, "lower_bound": 1}, "cost is 2"),
        ({"posterior": "41/67"}, "posterior is 40/67"),
        ({"lower_bound": 1}, "says optimal"),
        ({"status": "feasible"}, "says feasible"),
        ({"status": "feasible", "lower_bound": 3}, "says feasible"),
        ({"status": "unknown"}, "says unknown"),
        ({"status": "infeasible"} | NO_WITNESS, "all the examples together are a witness"),
    ],
)
def test_a_false_claim_fails(verify_c4, entry, message):
    run = verify_c4(entry)
    assert (run.status, message in run.out) == (1, True), run.out


def test_the_question_and_the_summary_are_checked(verify_c4):
    assert verify_c4({}, summary={"optimal": 1, "max": 2, "average": "2"}).status == 0
    assert verify_c4({}, summary={"max": 1}).status == 1
    assert verify_c4({}, question={"rho": "0.9"}).status == 1


@pytest.mark.parametrize("status", [{}, {"status": "feasible", "witness": ZEROS, "lower_bound": "5/2"}])
def test_only_a_recheck_catches_a_false_lower_bound(verify_c4, status):
    assert verify_c4(TOO_LONG | status).status == 0
    run = verify_c4(TOO_LONG | status, "--recheck", "--time-limit", 60)
    assert (run.status, "found one of cost 2" in run.out) == (1, True)


def test_a_recheck_uses_another_back_end(verify_c4, backend):
    used = list(verify_c4({"backend": backend}, "--recheck", "--json").json["rechecked"])
    assert used == {"auto": ["cpsat", "maxsat"], "cpsat": ["maxsat"]}.get(backend, ["cpsat"])
    assert verify_c4({"backend": used[0]}, "--recheck", "--backend", used[0]).status == 2


@pytest.mark.parametrize(("chosen", "second"), [("search", "cpsat"), ("cpsat", "maxsat")])
def test_a_shared_proof_is_not_left_to_the_chosen_back_end(verify_c4, chosen, second):
    run = verify_c4({"backend": "auto"}, "--recheck", "--backend", chosen, "--json")
    assert run.json["rechecked"] == {chosen: 1, second: 1}


def test_a_recheck_that_denies_a_valid_witness_confirms_nothing(monkeypatch):
    cls = witness.ConceptClass(["10", "01"])
    result = witness.panel(cls, backend="search")
    monkeypatch.setattr(Job, "solve_some", lambda *_: [replace(result, cost=2, lower_bound=2)])
    with pytest.raises(witness.VerificationError, match="cpsat is wrong"):
        witness.verify(cls, result, recheck=True)


def test_a_recheck_that_runs_out_of_time_does_not_pass(cli, tmp_path):
    cls = witness.families.random(300, 40)
    witness.write(cls, tmp_path / "table.json")
    witness.write_results(witness.solve(cls, 0), tmp_path / "result.json")
    run = cli(
        "verify", tmp_path / "table.json", tmp_path / "result.json", "--recheck", "--time-limit", 0, "--json"
    )
    assert (run.status, run.json["verified"]) == (3, False)


@pytest.mark.parametrize(
    "parts",
    [
        {"format": 2},
        {"kind": "tree"},
        {"question": None},
        {"question": {"colour": "red"}},
        {"question": {"ignore_column": 7}},
        {"question": {"require": ["x9"]}},
        {"question": {"per_group": True}},
        {"results": []},
        {"results": 3},
        {"results": [[]]},
        {"results": [{"concept": "c4", "status": "great"}]},
        {"results": [{"concept": "c4", "status": "optimal", "witness": ["x1"]}]},
        {"results": [{"concept": "c4", "status": "feasible", "cost": "1e999999999"}]},
    ],
)
def test_a_malformed_document_is_bad_input(verify_c4, parts):
    assert verify_c4({}, **parts).status == 2


@pytest.mark.parametrize("text", ["", "a,b\n1,2\n", "[" * 100_000, '{"question": {}, "results": [', "7"])
def test_other_files_are_bad_input(cli, instances, tmp_path, text):
    (tmp_path / "result").write_text(text)
    assert cli("verify", instances / "table1.json", tmp_path / "result").status == 2


def test_nothing_after_the_results_is_passed_over(cli, instances, tmp_path):
    table, whole, lines = instances / "table1.json", tmp_path / "r.json", tmp_path / "r.jsonl"
    whole.write_text(cli("solve", table, "--json", "--output", lines).out * 2)
    lines.write_text(lines.read_text().removesuffix("}\n") + ",}\n")
    assert [cli("verify", table, path).status for path in (whole, lines)] == [2, 2]


def test_results_may_be_piped_indented_or_in_utf_16(cli, instances, tmp_path, monkeypatch):
    table = instances / "table1.json"
    text = json.dumps(cli("solve", table, "--json").json, indent=2)
    (tmp_path / "wide.json").write_text(text, encoding="utf-16")
    monkeypatch.setattr("sys.stdin", io.StringIO(text))
    assert [
        cli("verify", table, path, "--json").json["results"] for path in (tmp_path / "wide.json", "-")
    ] == [6, 6]


@pytest.mark.parametrize("command", ["solve", "panel", "cover"])
def test_every_kind_verifies_without_flags(cli, tmp_path, command):
    table, result = tmp_path / "table.csv", tmp_path / "result.json"
    table.write_text("a,b,c,id,note\n1,0,1,p,u\n1,1,0,q,v\n0,1,1,r,w\n")
    options = ["--name-column", "id", "--ignore-column", "note", "--cost", "a=1/2"]
    document = cli(command, table, *options, "--json").json
    result.write_text(json.dumps(document))
    assert cli("verify", table, result, "--recheck").status == 0
    assert witness.verify(table, result).results == len(document["results"])
    first = document["results"][0]
    for entry in (
        {"status": "infeasible"} | NO_WITNESS,
        {"witness": [], "size": 0, "cost": 0, "lower_bound": 0},
    ):
        result.write_text(json.dumps(document | {"results": [first | entry], "summary": None}))
        assert cli("verify", table, result).status == 1


def test_result_objects_of_every_kind_verify():
    cls = witness.ConceptClass(["101", "110", "011"], ["panel", "cover", "c"])
    for result in (witness.solve(cls, "panel"), witness.panel(cls), witness.cover(cls)):
        assert set(witness.verify(cls, result, recheck=True).rechecked.values()) == {1}
        with pytest.raises(witness.VerificationError):
            witness.verify(cls, replace(result, witness=(), cost=0, lower_bound=0))


def test_random_results_survive_both_file_forms(tmp_path):
    for rng in seeded(30):
        cls = random_class(rng, tail=rng.random() < 0.3)
        options = random_column_options(rng, cls)
        results = witness.solve_all(cls, workers=1, output=tmp_path / "r.jsonl", overwrite=True, **options)
        witness.write_results(results, tmp_path / "r.json", overwrite=True)
        assert witness.solve_all(cls, output=tmp_path / "r.jsonl", resume=True, **options) == results
        for saved in (results, tmp_path / "r.json", tmp_path / "r.jsonl"):
            assert witness.verify(cls, saved).results == len(cls)


def test_lines_are_tied_to_their_table_and_not_repeated(table1, tmp_path):
    output = tmp_path / "results.jsonl"
    witness.solve_all(table1, output=output)
    with pytest.raises(witness.VerificationError, match="fingerprint"):
        witness.verify(table1.replace(groups=table1.concepts), output)  # each result would still hold
    with pytest.raises(witness.VerificationError, match="The scope is"):
        witness.verify(table1.replace(scope="among others"), output)
    output.write_text(output.read_text() + output.read_text().splitlines()[1])
    with pytest.raises(witness.VerificationError, match="line 8 repeats"):
        witness.verify(table1, output)


def test_a_certificate_is_written_shown_and_checked(cli, verify_c4, instances, tmp_path):
    arguments = ("solve", instances / "table1.json", "--target", "c4", "--rho", "1/2")
    proof = ("--certificate", tmp_path / "proof")
    assert "1 certified." in cli(*arguments, *proof).out
    assert cli(*arguments, *proof, "--json", "--overwrite").json["results"][0]["certified"] is True
    assert verify_c4({}, *proof, "--json").json["certified"] == 1
    assert verify_c4(TOO_LONG, *proof).status == 1


def test_saved_dimensions_verify(cli, tmp_path):
    table, result = tmp_path / "table.json", tmp_path / "result.json"
    witness.write(witness.families.warmuth(), table)
    document = cli("dimensions", table, "--only", "vc", "--json").json
    result.write_text(json.dumps(document))
    assert cli("verify", table, result).status == 0
    document["vc"]["value"] += 1
    result.write_text(json.dumps(document))
    assert cli("verify", table, result).status == 1


def test_ctrl_c_ends_the_replay_of_a_panel_and_verifies_nothing(monkeypatch):
    cls = witness.ConceptClass(["00?", "?11", "1?0"])
    result = witness.panel(cls)
    assert witness.verify(cls, result).complete
    monkeypatch.setattr("witness.model.stop.Stop.due", lambda _: True)
    verdict = witness.verify(cls, result)
    assert (verdict.complete, verdict.results) == (False, 0)


@pytest.fixture
def report(cli, instances, tmp_path):
    """A table, the report of solving it, and a function that verifies some text against the table."""
    table = instances / "table1.json"

    def verify(text, *flags):
        (tmp_path / "r.json").write_text(text if isinstance(text, str) else json.dumps(text))
        return cli("verify", table, tmp_path / "r.json", *flags)

    return table, cli("solve", table, "--json").json, verify


def test_a_target_counts_once(report):
    _, document, verify = report
    first = document["results"][0]
    for second in (first, first | {"concept": "0010110"}):  # its labels name it too
        run = verify(document | {"results": [first, second], "summary": None})
        assert (run.status, "for this target already" in run.out) == (1, True)


def test_no_key_hides_results(cli, report):
    table, document, verify = report
    false = [document["results"][3] | {"witness": [], "size": 0, "cost": 0, "lower_bound": 0}]
    several = cli("solve", table, "--rho", "1/2", "2/3", "--json").json
    measures = cli("dimensions", table, "--only", "td", "--json").json
    for text in (
        several | {"results": false},
        measures | {"results": false},
        several | {"columns": [measures | {"results": false}]},
        several | {"columns": several["columns"][:1] * 2},
        json.dumps({"results": false})[:-1] + ", " + json.dumps(document)[1:],
    ):
        assert verify(text).status in (1, 2)
    run = verify(document | {"more results": false})
    assert (run.status, "Not checked: 'more results'." in run.out) == (0, True)


def test_a_bound_that_the_recheck_does_not_reach_is_not_verified():
    cls = witness.families.random(300, 40)
    best = witness.solve(cls, 0)
    everything = tuple(map(witness.Example, cls.instances, cls.row(0)))
    open_result = replace(best, status=witness.Status.FEASIBLE, witness=everything, cost=40)
    verdict = witness.verify(cls, open_result, recheck=True, time_limit=0)
    assert (bool(verdict), verdict.unchecked, verdict.failures) == (False, ["lower_bound"], [])
    assert "not confirmed" in verdict.notes[0]


def forgeries(rng, cls, result):
    """A result's twins with one pair left out, and with one that is no pair of twins put in."""
    classes = [list(twins) for twins in result.inseparable]
    if classes:
        gone = rng.choice(classes)[-1]
        left = ([name for name in twins if name != gone] for twins in classes)
        yield [twins for twins in left if len(twins) > 1 or (twins and result.kind == "cover")]
    first = classes[0] if classes else {"targets": [result.concept], "cover": []}.get(result.kind)
    if result.kind == "panel":
        together = [{*twins} for twins in classes]
        groups = dict(zip(cls.concepts, cls.groups or cls.concepts, strict=True))
        pairs = (pair for pair in combinations(cls.concepts, 2) if groups[pair[0]] != groups[pair[1]])
        yield from ([*classes, pair] for pair in pairs if not any(set(pair) <= each for each in together))
    else:
        yield from ([[*first, name]] for name in cls.concepts if name not in first)


def test_twins_are_neither_invented_nor_left_out():
    forged = 0
    for rng in seeded(120):
        kind = rng.choice(["targets", "panel", "cover"])
        cells = random_table(rng, rng.randint(2, 7), 3, labels=2)
        groups = rng.choice([None, rng.choices("xyz", k=len(cells))])
        cls = witness.ConceptClass(cells, groups=groups, prior=rng.choices([1, 2], k=len(cells)))
        options = column_options(rng, 3) | {"workers": 1}
        if kind == "targets":
            per_group = bool(groups) and rng.random() < 0.5
            result = witness.solve(cls, groups[0] if per_group else 0, per_group=per_group, **options)
        else:
            result = getattr(witness, kind)(cls, **options)
        assert witness.verify(cls, result)
        for classes in forgeries(rng, cls, result):
            forged += 1
            assert not witness.verify(
                cls, replace(result, inseparable=tuple(map(tuple, classes))), strict=False
            )
    assert forged > 300


TWINNED = witness.ConceptClass(["000", "000", "011", "101"], scope="among these")
BOUNDED = TWINNED.replace(prior=[1, 4, 8, 3], tail=witness.Tail(3, "1/2", at_most=True))


@pytest.mark.parametrize(
    ("table", "make"),
    [
        (TWINNED, lambda: witness.solve_all(TWINNED, [0, 2, 0])),
        (TWINNED, lambda: witness.solve_all(TWINNED, [2, 2], rho=[0.5, 1])),
        (BOUNDED, lambda: witness.solve_all(BOUNDED, rho="0.7", margin=2)),
        (BOUNDED, lambda: witness.solve_all(BOUNDED, max_cost=1)),
        (TWINNED, lambda: witness.panel(TWINNED, share="80%")),
        (TWINNED, lambda: witness.key(TWINNED, skip_inseparable=True)),
        (TWINNED, lambda: witness.dimensions(TWINNED, ["td", "vc"], skip_inseparable=True)),
        (TWINNED, lambda: witness.teaching_dimension(TWINNED)),
        (TWINNED, lambda: witness.witnesses(TWINNED, 2, minimal=True, max_size=2)),
        (TWINNED, lambda: witness.panels(TWINNED)),
        (witness.SetSystem.of([[1], [(2, 3)]]), lambda: witness.hitting_set([[1], [(2, 3)]])),
        (witness.SetSystem.of({"a": [1], "b": []}), lambda: witness.hitting_set({"a": [1], "b": []})),
        (witness.programs.concepts(8), lambda: witness.programs.teach("><>o", index_bits=8)),
        (witness.programs.concepts(8), lambda: witness.programs.teach(">o", "0.6", index_bits=8)),
        (None, lambda: witness.regular.teach("a*")),
        (None, lambda: [witness.regular.teach(language, 2) for language in ("a*", "b*")]),
        (None, lambda: witness.regular.batches(1, math.inf)),
        (None, lambda: witness.programs.teach_kt(">o", 12, max_length=2)),
        (None, lambda: witness.programs.teach_kt(">o", 12, max_length=2, max_examples=0)),
    ],
)
def test_whatever_can_be_saved_can_be_verified(table, make, tmp_path):
    found, tables = make(), [] if table is None else [table]
    witness.write_results(found, tmp_path / "saved.json")
    for given in (found, tmp_path / "saved.json"):
        verdict = witness.verify(*tables, given, recheck=True)
        assert verdict
        assert set(verdict.unchecked) <= {"backend", "version", "reason"}


def test_a_recheck_tests_the_claim_about_all_strings():
    lesson = witness.regular.teach("a*")
    false = replace(lesson, optimal_over_all_strings=not lesson.optimal_over_all_strings)
    assert "optimal_over_all_strings" in witness.verify(false).notes[-1]
    with pytest.raises(witness.VerificationError, match="optimal_over_all_strings is"):
        witness.verify(false, recheck=True)


def test_a_stream_of_answers_is_verified_too(cli, instances, tmp_path):
    table, stream = instances / "fruit.json", tmp_path / "stream.jsonl"
    lines = cli("witnesses", table, "--target", "pear", "--stream", "--json").out.splitlines(keepends=True)
    for kept, status in ((lines, 0), (lines[1:], 1), (lines[:-1], 2)):
        stream.write_text("".join(kept))
        assert cli("verify", table, stream).status == status


def test_two_results_for_one_target_are_not_saved_together(tmp_path):
    result = witness.solve(TWINNED, 2)
    with pytest.raises(witness.InputError, match="two results for 'c3'"):
        witness.write_results([result, replace(result, backend="other")], tmp_path / "r.json")


def test_results_that_are_saved_again_keep_their_table_options(cli, tmp_path):
    (table := tmp_path / "t.csv").write_text("name,a,b\nx,0,0\ny,0,1\n")
    cli("solve", table, "--ignore-column", "b", "--output", tmp_path / "r.jsonl")
    witness.write_results(witness.read_results(tmp_path / "r.jsonl"), tmp_path / "r.json")
    assert witness.verify(table, tmp_path / "r.json").results == 2


@pytest.mark.parametrize(
    "command",
    [
        "batches TABLE",
        "expected TABLE",
        "compare TABLE",
        "curve TABLE --target c4",
        "programs teach >o --index-bits 6",
        "programs book --size 1",
    ],
)
def test_a_report_is_refused_with_the_commands_that_can_be_replayed(cli, instances, tmp_path, command):
    table, report = instances / "table1.json", tmp_path / "report.json"
    report.write_text(cli(*(table if word == "TABLE" else word for word in command.split()), "--json").out)
    refused = cli("verify", table, report)
    assert refused.status == 2
    assert "is no result that can be replayed. Those come from solve, panel" in refused.err


@pytest.mark.parametrize("find", [witness.key, partial(witness.dimensions, only="query_depth")])
def test_the_recheck_of_an_open_measure_ends(find, monkeypatch):
    monkeypatch.setattr("witness.api.recheck._SECONDS_FOR_AN_OPEN_RESULT", 0.05)
    hard = witness.families.random(150, 100, seed=0, density="0.1")
    assert not (found := find(hard, time_limit=0.05)).settled
    assert not witness.verify(hard, found, recheck=True).failures


@pytest.mark.parametrize("limit", [[], ["--time-limit", 0]])
@pytest.mark.parametrize(
    "command",
    [
        ["solve"],
        ["solve", "--rho", "0.5", "0.9"],
        ["panel"],
        ["panels"],
        ["key"],
        ["dimensions", "--only", "rtd"],
    ],
)
def test_a_saved_file_is_settled_if_its_command_was(command, limit, cli, tmp_path):
    table, saved = tmp_path / "table.json", tmp_path / "saved.json"
    witness.write(witness.families.monomials(3), table)
    run = cli(command[0], table, *command[1:], *limit, "--json")
    saved.write_text(run.out, "utf-8")
    assert witness.read_results(saved).settled == (run.status == 0)
    assert limit or run.status == 0


@pytest.mark.parametrize("command", ["key", "dimensions"])
def test_measures_that_claim_to_be_about_languages_are_refused(command, cli, tmp_path):
    cls, table, saved = witness.families.monomials(2), tmp_path / "table.json", tmp_path / "saved.json"
    witness.write(cls, table)
    document = cli(command, table, "--json").json
    document["question"] = cli("regular", "teach", "a*", "--json").json["question"]
    saved.write_text(json.dumps(document), "utf-8")
    with pytest.raises(witness.InputError, match="is no result that can be replayed"):
        witness.verify(cls, saved)
