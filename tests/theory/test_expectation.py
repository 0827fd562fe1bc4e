import math
from fractions import Fraction

import pytest

import witness
from tests import brute_force
from tests.random_classes import random_class, seeded
from witness import families
from witness.theory.expectation.growth import Growth
from witness.theory.expectation.sampling import EliasGamma, power_series, zeta_from
from witness.theory.expectation.series import BatchSum, expected_from_batches
from witness.theory.interval import Interval, range_text

pytestmark = pytest.mark.filterwarnings("ignore::witness.WitnessWarning")


@pytest.mark.parametrize("terms", [1, 8, 50])
def test_figure_1_sums_to_exactly_66(terms):
    assert witness.expected(sampling="geometric:1/6", bound="k^2", terms=terms).total == Interval.of(0, 66)


@pytest.mark.parametrize(
    ("sampling", "bound", "value"),
    [
        ("zeta:5", "3k^3", 4.759061),
        ("zeta:4.5", "3k^3", 7.430616),
        ("elias-gamma", "paper", 4.210094),
        ("elias-gamma", "batch", 2.225597),
    ],
)
def test_propositions_5_and_1(sampling, bound, value):
    assert abs(witness.expected(sampling=sampling, bound=bound).total.upper - value) < 1e-6


def test_known_batches_of_regular_languages_narrow_proposition_5():
    figures = [BatchSum(1, 2, 2, 2), BatchSum(2, 24, 72, 72), BatchSum(3, 1028, 3 * 1028, 4180)]
    total = expected_from_batches(figures, "zeta:5", "2k^2 - k - 1", "k").total
    assert (math.floor(1000 * total.lower), math.ceil(1000 * total.upper)) == (1073, 1140)


@pytest.mark.parametrize(
    ("sampling", "bound"), [("zeta:4", "3k^3"), ("geometric:1/2", "2^k"), ("zeta:9", "1.1^k")]
)
def test_a_bound_that_diverges_proves_nothing_unless_it_is_a_lower_one(sampling, bound):
    assert witness.expected(sampling=sampling, bound=bound).total == Interval.of(0, None)
    assert witness.expected(sampling=sampling, bound=bound, at_least=bound).total == Interval(None, None)


def test_a_finite_expectation_is_the_weighted_mean_of_brute_force(backend):
    for rng in seeded(25):
        cls, rho = random_class(rng, most_rows=6, most_columns=5), rng.choice([None, "2/3"])
        weights = [1] + [rng.choice([0, 0, 1, 5]) for _ in cls.concepts[1:]]
        sizes = [weight and brute_force.optimum(cls, row, rho=rho) for row, weight in enumerate(weights)]
        mean = None if None in sizes else sum(map(math.prod, zip(weights, sizes, strict=True))) / sum(weights)
        assert witness.expected(cls, weights, rho, backend=backend, workers=1).total == Interval.of(
            mean, mean
        )


@pytest.mark.parametrize(
    ("sampling", "masses"),
    [
        ("uniform", [1, 4, 4]),
        ("learning", [1, 2, 1]),
        ("geometric:1/3", [9, 6, 4]),
        ("poisson:3", [2, 6, 9]),
        ("zeta:2", [36, 9, 4]),
        ("elias-gamma", [64, 16 + 16 + 4 + 4, 4 + 4 + 1 + 1]),
        ({"true": 1, "x1": "2"}, [1, 2, 0]),
    ],
    ids=str,
)
def test_each_prior_weighs_the_batches_by_its_definition(sampling, masses):
    found = witness.expected(families.monomials(2), sampling)
    chances = [Fraction(mass, sum(masses)) for mass in masses]
    assert [term.mass.value for term in found.terms] == chances
    assert [term.contribution.value for term in found.terms] == [0, 2 * chances[1], 3 * chances[2]]
    assert found.value == 2 * chances[1] + 3 * chances[2]


def test_entropy_is_over_concepts():
    assert witness.expected(families.monomials(2), "uniform").entropy == pytest.approx(math.log2(9))
    assert witness.expected(families.monomials(2), {"x1": 1, "x2": 1}).entropy == pytest.approx(1)


@pytest.mark.parametrize(
    ("weights", "related"), [([9, 2, 2], True), ([1, 2, 2], False), ([2, 2, 2], False), ([9, 2, 1], False)]
)
def test_equation_7_is_checked_in_both_directions(weights, related):
    cls = witness.ConceptClass(["00", "01", "10"], prior=[2, 1, 1])
    assert (not witness.expected(cls, weights).warnings) == related
    if not related:
        with pytest.warns(witness.WitnessWarning, match="Eq. 7"):
            witness.expected(cls, weights)


def test_a_minimum_on_a_pool_is_only_an_upper_bound(table1):
    pooled = witness.expected(table1, bound=10).total
    assert pooled == Interval(Fraction("0.67"), Fraction("0.77") + Fraction("0.3"))
    assert witness.expected(table1, bound=10, all_instances=True).total.lower == Fraction("0.77")
    assert witness.expected(table1).total.upper is None


def test_twins_on_a_pool_fall_back_on_the_bound():
    cls = witness.ConceptClass(["0", "0"], complexity=[1, 2])
    assert witness.expected(cls, "geometric:1/2", bound=6).total == Interval.of(Fraction(1, 4), 3)


@pytest.mark.parametrize("terms", [1, 40])
@pytest.mark.parametrize("rate", [0.25, 3, 150])
def test_poisson_sums_match_the_moments_of_the_distribution(rate, terms):
    """Without a class the batches start at 1, so the chance of 0 is left out."""
    for bound, mean in {"k": rate, "k^2": rate**2 + rate, "2^k": math.exp(rate) - math.exp(-rate)}.items():
        total = witness.expected(sampling=f"poisson:{rate}", bound=bound, at_least=bound, terms=terms).total
        assert total.lower < total.upper
        assert [float(total.lower), float(total.upper)] == pytest.approx(
            [mean / -math.expm1(-rate)] * 2, 1e-12
        )


def test_poisson_breaks_equation_7_as_the_paper_says():
    assert not witness.expected(families.monomials(3), "poisson:8").monotone
    assert witness.expected(families.monomials(3), "poisson:1/2").monotone


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sampling", ["poisson:8", "uniform"])
def test_a_named_prior_gets_no_warning(sampling):
    assert witness.expected(families.monomials(3), sampling).warnings == ()


def test_the_later_of_many_batches_share_a_line():
    cls = families.singletons(50).replace(prior=range(50, 0, -1))
    found = witness.expected(cls, "uniform")
    *single, (name, count, mass, average, _) = found.as_sheet().rows
    assert (len(found.terms), len(single), name, count, mass, average) == (50, 20, "21 to 50", 30, "0.6", "1")
    assert witness.expected(cls, terms=50).as_sheet().length == 50


def test_series_enclose_known_sums():
    for s, value in {2: math.pi**2 / 6, 4: math.pi**4 / 90, Fraction(3, 2): 2.612375348685488}.items():
        found = zeta_from(1, Fraction(s))
        assert found.lower - 1e-15 <= value <= found.upper + 1e-15 < found.lower + 1e-11
    added = sum(k**3 * 0.7**k for k in range(5, 400))
    assert float(power_series(5, 3, Fraction(7, 10)).value) == pytest.approx(added)


@pytest.mark.parametrize("before", [1, 2, 5, 11])
def test_the_rest_of_elias_gamma_has_a_known_mass_and_no_known_place(before):
    prior, counts = EliasGamma(), [before << step for step in range(80)]
    added = sum(k**2 * prior.mass(k, count, count).value for k, count in enumerate(counts, start=3))
    found = prior.moment(3, before, 2, Fraction(1))
    assert 0 < found.lower <= added
    assert found.upper is None
    assert prior.moment(3, before, 0, Fraction(1)).value == 1 - sum(
        Fraction(2, 4 ** index.bit_length()) for index in range(1, before + 1)
    )


@pytest.mark.parametrize(
    ("formula", "value"),
    [("k", 3), ("12^k", 1728), ("2*k**2 + 1/2", 18.5), ("k^2 * 2^k - k", 69), ("3 2^k", 24), (0, 0)],
)
def test_formulas_are_read(formula, value):
    assert Growth.parse(formula).at(3) == value


@pytest.mark.parametrize(
    "formula", ["", "k^", "k^k", "2^3", "k^22^k", "1-k", "0.5^k", "k+", "n^2", "1/0", "k^1.5"]
)
def test_other_formulas_are_refused(formula):
    with pytest.raises(witness.InputError):
        Growth.parse(formula)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--sampling uniform", "infinite class"),
        ("--sampling zeta:1", "above 1"),
        ("--sampling zeta", "needs a parameter"),
        ("--sampling poisson:0", "poisson"),
        ("--sampling poisson:900 --bound 100^k", "Lower one"),
        ("--sampling geometric:1", "below 1"),
        ("--sampling geometrc:1/2", "Did you mean"),
        ("--sampling zeta:5 --bound k --at-least k^2", "exceeds"),
        ("--sampling zeta:5 --sampling-column v", "two sampling priors"),
        ("--plot picture.gif", ".png"),
    ],
)
def test_bad_options_are_refused(cli, instances, arguments, message):
    run = cli("expected", instances / "table1.json", *arguments.split())
    assert run.status == 2
    assert message in run.err


def test_sampling_weights_come_from_a_column_or_a_file(cli, tmp_path):
    (table := tmp_path / "t.csv").write_text("name,a,b,w,v\np,0,0,1,1\nq,0,1,2,3\nr,1,0,3,4\n")
    (weights := tmp_path / "v.json").write_text('{"p": 0.1, "q": "3/10", "r": 0.4}')
    for options in (["--sampling-column", "v"], ["--sampling-file", weights, "--ignore-column", "v"]):
        run = cli("expected", table, "--prior-column", "w", "--json", *options)
        assert (run.status, run.json["expected"]["value"]) == (0, "5/8")


def test_rho_needs_a_class():
    with pytest.raises(witness.InputError, match="Give a class"):
        witness.expected(sampling="geometric:1/2", bound="k", rho="0.9")


def test_the_command_says_when_the_bound_diverges(cli):
    assert "diverges" in cli("expected", "--sampling", "zeta:4", "--bound", "3k^3").out


def test_printed_bounds_are_rounded_outwards():
    assert range_text(Interval(Fraction(2, 3), Fraction(4, 3))) == "0.666666 to 1.333334"
    assert range_text(Interval.exactly(Fraction(1, 2**2000))) == "8.70981e-603"
