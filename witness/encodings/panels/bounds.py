"""The entropy bound on a panel, which holds however early the exact search is stopped.

Take N patterns of which every two must be separated, and give each cell just one of the states that it
allows. The patterns still differ on the panel, so a random one of them has log N bits of entropy there.
That is at most the sum of the entropies of the panel's columns. With redundancy R the same holds without
the panel's R − 1 richest columns.

A partial panel leaves two random rows alike with some chance p at most, and so needs −log p bits.

Entropies are whole numbers of a small unit. Those of the columns are rounded up, and log N down.
"""

import math
from collections.abc import Callable

import numpy as np

from witness.encodings.panels.compiled import numbered_states
from witness.encodings.panels.pairs import Pairs
from witness.encodings.panels.twins import Distinct
from witness.model.cover.bits import Integers
from witness.model.stop import Stop
from witness.model.table.labels import UNKNOWN, Codes, row_blocks

_UNITS_PER_BIT = 1 << 32
_MARGIN = 256  # units, or 6e-8 bits; a sum of 20 million floats, below 25 bits in all, errs by less


def entropy_bound(pairs: Pairs, distinct: Distinct, stop: Stop) -> int:
    """A lower bound on the cost of separating the distinct patterns. A stop may leave it weaker."""
    entropies = _entropies(pairs, distinct.patterns, stop) if len(distinct.patterns) > 1 else None
    return _least_cost(pairs, entropies, len(distinct.patterns), distinct.hits - 1)


def partial_entropy_bound(pairs: Pairs, stop: Stop) -> Callable[[int], int]:
    """A function that gives a lower bound on the cost of separating a number of pairs of rows."""
    draws, entropies = len(pairs.cls) ** 2, _entropies(pairs, pairs.pattern_of, stop)
    return lambda separated: _least_cost(pairs, entropies, draws / (draws - 2 * separated), 0)


def _least_cost(pairs: Pairs, entropies: Integers | None, outcomes: float, spare: int) -> int:
    """A lower bound on the cost of log2(`outcomes`) bits of entropy, without the `spare` richest columns."""
    costs = np.ones(pairs.columns, np.int64) if pairs.rules.costs is None else pairs.rules.costs
    forced = list(pairs.rules.forced)
    optional, paid = np.setdiff1d(pairs.usable, forced), int(costs[forced].sum())
    if entropies is None:
        return paid
    needed = math.floor(math.log2(outcomes) * _UNITS_PER_BIT) - 1
    size = spare + _fewest(np.sort(entropies[pairs.usable])[::-1][spare:], needed)
    needed -= int(entropies[forced].sum())
    more = max(size - len(forced), _fewest(np.sort(entropies[optional])[::-1], needed))
    cheapest = int(np.sort(costs[optional])[:more].sum())
    if pairs.rules.costs is not None and needed > 0:
        cheapest = max(cheapest, _knapsack_bound(entropies[optional], costs[optional], needed))
    return paid + cheapest


def _fewest(entropies: Integers, needed: int) -> int:
    """The number of leading columns whose entropies add up to `needed`."""
    return int(np.searchsorted(np.cumsum(entropies), needed)) + 1 if needed > 0 else 0


def _knapsack_bound(entropies: Integers, costs: Integers, needed: int) -> int:
    """The least cost of the `needed` entropy, if a part of a column could be bought.

    At any price for a unit of entropy, what is needed is worth no more than the columns that supply it. Those
    are worth at most their cost plus every column's excess of worth over cost. So floats only choose the
    price.
    """
    order = np.argsort((costs / max(1, costs.max()) / entropies).astype(float))
    marginal = order[min(_fewest(entropies[order], needed), len(order)) - 1]
    price, units = int(costs[marginal]), int(entropies[marginal])
    bargains = np.maximum(0, entropies.astype(object) * price - costs.astype(object) * units).sum()
    return -((int(bargains) - needed * price) // units)


def _entropies(pairs: Pairs, patterns: Integers, stop: Stop) -> Integers | None:
    """For each column, a little more than its entropy on the patterns; `None` if stopped."""
    starts, states = numbered_states(pairs.cls)
    one_state = np.append(states[starts[:-1]], UNKNOWN).astype(np.min_scalar_type(-len(states) - 1))
    bits = np.empty(pairs.columns)
    for block in row_blocks(pairs.columns, len(patterns)):
        if block.start and stop.due():
            return None
        cells = pairs.codes[patterns, block]
        bits[block] = _bits_of((cells if pairs.cls.is_plain else one_state[cells]).T)
    return np.ceil(bits * _UNITS_PER_BIT).astype(np.int64) + _MARGIN


def _bits_of(columns: Codes) -> np.typing.NDArray[np.float64]:
    """The entropy of each list of cells, after its unknown cells have taken its commonest label."""
    cells = np.sort(np.ascontiguousarray(columns), kind="stable")
    begins = np.ones(cells.shape, np.bool_)
    begins[:, 1:] = cells[:, 1:] != cells[:, :-1]
    runs = np.flatnonzero(begins)
    column, counts = runs // cells.shape[1], np.diff(runs, append=cells.size)
    counts[cells.ravel()[runs] == UNKNOWN] = 0
    firsts = np.searchsorted(column, np.arange(len(cells)))
    unknown = cells.shape[1] - np.add.reduceat(counts, firsts)
    counts[np.lexsort((-counts, column))[firsts]] += unknown
    shares = counts / cells.shape[1]
    return np.add.reduceat(-shares * np.log2(np.where(counts, shares, 1)), firsts)
