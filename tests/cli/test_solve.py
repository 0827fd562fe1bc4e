"""`witness solve` as a user meets it."""

import io
import json
import subprocess
import sys
from fractions import Fraction

import pytest

import witness
from tests import brute_force
from tests.random_classes import random_class, random_column_options, seeded


@pytest.fixture
def saved(tmp_path):
    def save(cls):
        witness.write(cls, tmp_path / "table.json", overwrite=True)
        return tmp_path / "table.json"

    return save


def test_the_json_of_the_papers_worked_example(cli, instances, backend):
    run = cli(
        "solve", instances / "table1.json", "--target", "c4", "--rho", "0.5", "--backend", backend, "--json"
    )
    (entry,) = run.json["results"]
    expected = {"concept": "c4", "status": "optimal", "size": 2, "cost": 2, "lower_bound": 2}
    examples = [{"instance": "x3", "label": 0}, {"instance": "x4", "label": 0}]
    assert (run.status, run.json["format"], run.json["kind"]) == (0, 1, "targets")
    assert run.json["question"] == {"measure": "preference", "rho": "1/2"}
    assert entry.items() >= (expected | {"posterior": "40/67", "witness": examples}).items()
    assert run.json["summary"] == {
        "optimal": 1,
        "feasible": 0,
        "infeasible": 0,
        "unknown": 0,
        "max": 2,
        "average": "2",
    }


def test_explain_walks_through_c4_as_the_paper_does(cli, instances):
    arguments = ("solve", instances / "table1.json", "--target", "c4", "--rho", "0.95", "--explain")
    steps = cli(*arguments, "--json").json["results"][0]["steps"]
    assert [step["posterior"] for step in steps] == ["1/10", "4/19", "40/67", "80/83"]
    assert [step["refuted"] for step in steps] == [[], ["c2", "c3", "c6"], ["c1"], ["c5"]]
    assert "x4=0 4/19 ≈ 0.2105 3 c2, c3, c6" in " ".join(cli(*arguments).out.split())


def test_question_flags_agree_with_brute_force(cli, saved):
    for rng in seeded(25):
        cls = random_class(rng, groups=rng.random() < 0.5, most_rows=6, most_columns=5)
        options = random_column_options(rng, cls) | {
            "measure": rng.choice(["td", "preference"]),
            "redundancy": rng.choice([1, 1, 2]),
            "skip_inseparable": rng.random() < 0.5,
            "per_group": cls.groups is not None and rng.random() < 0.5,
        }
        run = cli("solve", saved(cls), "--json", *flags(options))
        assert len(run.json["results"]) == len(cls.members if options["per_group"] else cls)
        for entry in run.json["results"]:
            cost = None if entry["cost"] is None else Fraction(entry["cost"])
            assert cost == brute_force.optimum(cls, entry["concept"], **options)


def flags(options):
    for key, value in options.items():
        if key == "costs":
            yield from ["--cost", *(f"{name}={cost}" for name, cost in value.items())]
        elif value:
            yield "--" + key.replace("_", "-")
            yield from [] if value is True else value if isinstance(value, list) else [value]


def test_twins_are_listed_once_as_a_class(cli, saved):
    table = saved(witness.ConceptClass(["00", "00", "00", "11"], list("abcd")))
    strict, skipping = cli("solve", table), cli("solve", table, "--skip-inseparable")
    assert "--skip-inseparable" in strict.out
    assert "over the 1 optimal only" in strict.out
    assert "4 optimal." in skipping.out
    for run in (strict, skipping):
        assert (run.status, [line for line in run.out.splitlines() if line[:2] == "  "]) == (0, ["  a, b, c"])


def test_a_time_limit_gives_status_3(cli, saved):
    run = cli("solve", saved(witness.families.random(60, 30)), "--target", "c1", "--time-limit", 0)
    assert (run.status, "lower bound" in run.out, "optimal" in run.out) == (3, True, False)
    assert "The time limit was reached." in run.out


def test_a_file_of_sets_gives_one_result(cli, tmp_path):
    sets, output = tmp_path / "path.hgr", tmp_path / "out.jsonl"
    sets.write_text("p hs 3 2\n1 2\n2 3\n")
    run = cli("solve", sets, "--json", "--output", output)
    assert (run.json["kind"], [entry["size"] for entry in run.json["results"]]) == ("cover", [1])
    assert cli("solve", sets, "--json", "--output", output, "--resume").json == run.json
    assert cli("verify", sets, output, "--recheck").status == 0
    assert [cli("solve", sets, *more).status for more in (["--rho", 1], ["--explain"])] == [2, 2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--rho 1.5", "from 0 to 1"),
        ("--rho 0.5 --redundancy 2", "redundancy"),
        ("--target c9", "no concept 'c9'"),
        ("--backend gurobi", "no back end"),
        ("--per-group", "--group-column"),
        ("--cost x1", "INSTANCE=COST"),
        ("--cost x1=1 x1=2", "two costs"),
        ("--cost x9=1", "no instance 'x9'"),
        ("--workers 0", "at least 1"),
        ("--time-limit -1", "at least 0"),
        ("--json --csv", "Give one"),
        ("--explain --latex", "--explain"),
        ("--save results.doc", ".csv"),
        ("--frobnicate", "--help"),
    ],
)
def test_bad_options_get_one_message(cli, instances, arguments, message):
    run = cli("solve", instances / "table1.json", *arguments.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err.splitlines()[-1]


def test_a_hyphen_reads_standard_input_and_other_hyphens_are_options(cli, instances, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("name,a\np,0\nq,1\n"))
    assert cli("solve", "-", "--json").json["summary"]["optimal"] == 2
    run = cli("solve", "--frobnicate", instances / "table1.json")
    assert (run.status, "--frobnicate" in run.err) == (2, True)


def test_save_replaces_a_file_only_on_request(cli, instances, tmp_path):
    arguments = ("solve", instances / "table1.json", "--json", "--save", tmp_path / "results.json")
    first = cli(*arguments)
    assert json.loads((tmp_path / "results.json").read_text()) == first.json
    assert (cli(*arguments).status, cli(*arguments, "--overwrite").status) == (2, 0)


def test_names_cannot_drive_the_terminal(cli, saved):
    run = cli("solve", saved(witness.ConceptClass(["0", "1"], ["\x1b[2J", "[bold]b"])), "--explain")
    assert ("\x1b" in run.out, "\\x1b[2J" in run.out, "[bold]b" in run.out) == (False, True, True)


def test_a_small_table_loads_nothing_heavy(instances):
    script = "import sys; from witness.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "solve", instances / "table1.json"]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"ortools", "pysat", "pandas", "distributed", "networkx", "filelock"} & set(modules)
    assert "witness.problems.bulk" in modules
    assert "witness.solvers.pipeline" not in modules
    assert "witness.solvers.search" not in modules
