"""Decisions about long powers of a decay are exact, though the powers are never written out."""

import math
from fractions import Fraction

import numpy as np
import pytest

import witness
from tests.random_classes import seeded
from witness.model.cover import Slack
from witness.model.cover.decay import at_power, power_bounds


def test_enclosures_and_decisions_agree_with_the_power():
    for rng in seeded(30):
        decay, exponent = 1 - Fraction(rng.randint(1, 9), 10 ** rng.randint(1, 6)), rng.randint(0, 900)
        power = decay**exponent
        low, high = power_bounds(decay, exponent, 64)
        assert low <= power <= high
        for hair in (-1, 0, 1):
            limit = power * (1 + Fraction(hair, 2**700))
            assert at_power(limit.__gt__, decay, exponent) == (hair > 0)
        slack = Slack(Fraction(rng.randint(1, 10**30), rng.randint(1, 2)), rng.randint(1, 10**30), decay)
        assert slack.at(exponent) == math.floor(slack.allowance - slack.tail * power)


@pytest.mark.parametrize(("mass", "size"), [("0.115", 34_402), (1, None)])
def test_a_slow_decay_over_many_columns(mass, size, tmp_path):
    # mass · decay^k ≤ 1/9 from k = ln(9 · mass) / −ln(decay), which for 0.115 is 34,401.4
    cls = witness.ConceptClass(np.arange(2)[:, None].repeat(40_000, 1), tail=witness.Tail(mass, "0.999999"))
    result = witness.solve(cls, 0, rho="0.9", workers=1)
    assert (result.status.settled, result.size) == (True, size)
    witness.write_results(result, path := tmp_path / "results.json")
    assert witness.verify(cls, path)
