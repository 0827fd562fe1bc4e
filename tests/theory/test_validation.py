from fractions import Fraction

import pytest

import witness
from witness import families
from witness.problems import targets
from witness.solvers.pipeline import Pipeline
from witness.theory.interval import Interval
from witness.theory.validation.cases import recipes
from witness.theory.validation.checks import AverageCheck


@pytest.fixture
def plant(monkeypatch):
    """Make some back ends call other columns optimal than those they found."""

    def planted(change, backends=("auto", "search", "cpsat", "maxsat")):
        honest = Pipeline.solve

        def solve(pipeline, cover, *others, **keywords):
            solution = honest(pipeline, cover, *others, **keywords)
            columns = (
                change(solution.columns, cover.columns) if pipeline.backend in backends else solution.columns
            )
            return solution._replace(columns=columns, cost=len(columns), lower=len(columns))

        monkeypatch.setattr(targets.Targets, "settle_easy", lambda *_: ([], 0))
        monkeypatch.setattr(Pipeline, "solve", solve)

    return planted


def every_column(columns, count):
    return tuple(range(count))


def one_more(columns, count):
    return tuple(sorted({*columns, min(set(range(count)) - set(columns), default=0)}))


def one_fewer(columns, count):
    return columns[1:]


def test_generated_classes_pass(cli, tmp_path):
    run = cli("validate", "--count", 30, "--json", "--save-to", tmp_path / "failed")
    assert (run.status, run.json["classes"], run.json["violations"], run.json["undecided"]) == (0, 30, 0, 0)
    assert 0 < run.json["cross_checked"] < 30
    assert all(0 < report["whole"]["ratio"] < 1 for report in run.json["reports"])
    assert not list(tmp_path.iterdir())


def test_the_default_classes_are_many_and_mostly_wide_enough_to_fail():
    found = recipes(1000, seed=0)
    drawn = [recipe.parameters for recipe in found if recipe.family == "random"]
    assert len(set(map(str, found))) == 1000
    assert sum(shape["instances"] ** 2 > 4 * shape["concepts"] for shape in drawn) > 500
    assert max(shape["concepts"] for shape in drawn) > 1000
    assert found != recipes(1000, seed=1)


@pytest.mark.parametrize(
    ("change", "message"), [(every_column, "above its bound"), (one_fewer, "does not refute")]
)
def test_a_wrong_solver_fails_the_run_and_the_class_is_saved(cli, plant, tmp_path, change, message):
    plant(change)
    run = cli("validate", "--count", 4, "--seed", 3, "--cross-check", "none", "--save-to", tmp_path)
    assert run.status == 1
    assert message in run.out
    path = min(tmp_path.glob("random*"))
    parameters = dict(part.split("=") for part in path.stem.split("_")[1:])
    rebuilt = witness.generate(
        "random", **{k: v if k == "density" else int(v) for k, v in parameters.items()}
    )
    assert (witness.read(path).codes == rebuilt.codes).all()


def test_one_back_end_that_is_one_too_high_is_found_by_the_cross_check(plant, backend):
    plant(one_more, [backend])
    cls = families.thresholds(20)
    assert witness.validate(cls, cross_check="none").violations == 0
    (report,) = witness.validate(cls).reports
    assert (report.verdict, report.agreement) == ("violated", "violated")
    assert f"{backend} says" in report.faults[0]


def test_a_full_cross_check_reaches_every_target(plant):
    plant(one_more, ["maxsat"])
    assert len(witness.validate(families.thresholds(9), cross_check="all").reports[0].faults) == 10


def test_a_saved_class_replaces_no_file(plant, tmp_path):
    plant(one_fewer)
    saved = {
        witness.validate({"../a b": families.warmuth()}, save_to=tmp_path).reports[0].saved for _ in "12"
    }
    assert saved == {str(tmp_path / "a_b.json"), str(tmp_path / "a_b_2.json")}


def test_the_papers_batch_claim_is_a_finding_where_the_batch_bound_is_tight(cli, instances):
    found = witness.validate(path := instances / "counterexample-batch-average.json")
    ((_, batch),) = found.findings
    assert (batch.average.value, batch.among, batch.ratio, found.violations) == (5, 6, 1, 0)
    assert "5 > 2√6" in cli("validate", path).out


def test_weights_that_run_against_the_complexities_cause_no_violation():
    cls = families.singletons(9, empty=True).replace(complexity=[2] * 9 + [1], prior=[2] * 9 + [1])
    (report,) = witness.validate(cls, cross_check="none").reports
    assert (report.verdict, report.batches[0].among) == ("holds", 10)


@pytest.mark.parametrize(
    ("cls", "reason"),
    [
        (witness.ConceptClass(["01", "01"]), "twins"),
        (witness.ConceptClass(["01", "?0"]), "unknown cells"),
        (witness.ConceptClass(["01"], tail=witness.Tail(1)), "tail"),
        (witness.ConceptClass(["01", "10"], groups="aa"), "groups"),
    ],
)
def test_a_class_outside_the_theorem_is_not_applicable(cls, reason):
    (report,) = witness.validate(cls).reports
    assert report.verdict == "not applicable"
    assert reason in report.not_applicable


@pytest.mark.parametrize(
    ("lower", "upper", "verdict"),
    [
        (1, 6, "holds"),
        (6, 7, "undecided"),
        (0, None, "undecided"),
        (6 + Fraction(1, 10**30), 9, "violated"),
        (None, None, "violated"),
    ],
)
def test_proved_bounds_alone_decide(lower, upper, verdict):
    assert AverageCheck(Interval.of(lower, upper), 9, 9).verdict == verdict


def test_a_run_that_is_cut_short_is_undecided(cli, instances):
    run = cli("validate", instances / "random-300x40.json", "--time-limit", 0, "--json")
    assert (run.status, run.json["undecided"], run.json["violations"], run.json["cross_checked"]) == (
        3,
        1,
        0,
        0,
    )


@pytest.mark.parametrize(
    "options", ["--count 0", "--seed -1", "--cross-check some", "--backend z3", "missing.json"]
)
def test_bad_options_are_refused(cli, options):
    assert cli("validate", *options.split()).status == 2
