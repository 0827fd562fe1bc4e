"""Small whole costs that stand in for costs of any size."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

import numpy as np

from witness.model.cover import Cover
from witness.model.limits import MAX_TOTAL_COST
from witness.solvers import tuning

LARGEST_TOTAL = MAX_TOTAL_COST
"""The largest total of the costs that the compiled methods and CP-SAT take."""


def rounded_down(cover: Cover) -> Cover:
    """The cover with small costs that are nearly in proportion to its own, and never above that."""
    if cover.costs is None or cover.costs.dtype != object:
        return cover
    unit = max(1, -(-int(cover.costs.sum()) // LARGEST_TOTAL))
    return replace(cover, costs=(cover.costs // unit).astype(np.int64))


def with_equivalent_costs(cover: Cover) -> Cover | None:
    """The cover with small costs under which any two solutions compare as before, if some are found.

    There are such costs when the true ones are nearly in simple ratios, as floats for 1/3 and 1 are.
    """
    costs = cover.cost_list()
    counts = Counter(costs)
    small = _shrunk(counts, tuning.MOST_COST_LEVELS)
    if sum(small[cost] * count for cost, count in counts.items()) > LARGEST_TOTAL:
        return None
    return replace(cover, costs=np.array([small[cost] for cost in costs], np.int64))


def _shrunk(counts: Mapping[int, int], levels: int) -> dict[int, int]:
    """Small stand-ins for some values. A sum that adds or subtracts each up to its count keeps its sign.

    If scaled values are `whole × largest + rest`, and all the rests together are below `largest`, then the
    wholes decide a sign, and the rests break ties. This is the idea of Frank and Tardos.
    """
    # The sum changes no divisor, but makes the running one small at once, and each further step cheap.
    largest, unit = max(map(abs, counts)), math.gcd(sum(counts), *counts) or 1
    for most in tuning.COST_DENOMINATORS if levels and largest > unit else ():
        if not (scale := _common_denominator(counts, largest, most)):
            continue
        wholes, rests, room = dict[int, int](), dict[int, int](), largest
        for value, count in counts.items():
            wholes[value] = (2 * value * scale + largest) // (2 * largest)
            rests[value] = value * scale - wholes[value] * largest
            if (room := room - abs(rests[value]) * count) <= 0:
                break
        else:
            rest_counts = Counter[int]()
            for value, count in counts.items():
                rest_counts[rests[value]] += count
            ties = _shrunk(rest_counts, levels - 1)
            step = 1 + sum(abs(ties[rest]) * count for rest, count in rest_counts.items())
            if scale * step < largest // unit:
                return {value: wholes[value] * step + ties[rests[value]] for value in counts}
            break
    return {value: value // unit if unit > 1 else value for value in counts}


def _common_denominator(values: Mapping[int, int], largest: int, most: int) -> int:
    """The common denominator of simple fractions near each `value / largest`, or 0 if it is too large."""
    scale = 1
    shift = max(0, largest.bit_length() - 64)  # floats only suggest the denominator, which is then tested
    for ratio in sorted((abs(value >> shift) / (largest >> shift) for value in values), reverse=True):
        if 2 * most * ratio < 1:  # this and all the later ones are nearest to 0
            break
        scale = math.lcm(scale, Fraction(ratio).limit_denominator(most).denominator)
        if scale > LARGEST_TOTAL:
            return 0
    return scale
