"""The `auto` back end: the methods share one pair of bounds, and the cover's structure sets their shares.

No one method wins everywhere. The search wins where solutions are small, dynamic programming where the
cover is narrow, MaxSAT where it is sparse with local structure, and the Lagrangian search or CP-SAT where
the LP is tight, as it tends to be with costs.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from witness import native
from witness.errors import WitnessError
from witness.model.cover import Cover
from witness.model.stop import Stop
from witness.solvers import maxsat, search, tuning
from witness.solvers.forms import incidence_of
from witness.solvers.maxsat import packing
from witness.solvers.search import graphs, lagrangian, local_search
from witness.solvers.solution import Bounds
from witness.solvers.structure import fits_as_bits, has_short_sets, is_counted, is_dense, is_shallow
from witness.solvers.symmetry import branching, groups
from witness.solvers.tuning import SECOND, Share
from witness.solvers.turns import Contender, Steps, hunting, take_turns


@dataclass(frozen=True)
class Features:
    """What the methods are given, and the features of the cover that set their shares."""

    cover: Cover
    bounds: Bounds
    stop: Stop
    threads: int
    without: Collection[str] = ()

    @cached_property
    def is_small_graph(self) -> bool:
        """Whether the cover is a graph that cliques bound well: one with few vertices, or many edges."""
        vertices, edges = self.cover.columns, len(self.cover.hard)
        return graphs.is_graph(self.cover) and (
            vertices <= tuning.SMALL_GRAPH or edges >= tuning.DENSE_GRAPH * vertices
        )

    @cached_property
    def is_shallow(self) -> bool:
        """Whether the bit-parallel search has a low or narrow tree."""
        return is_shallow(self.cover, self.bounds.upper) and fits_as_bits(self.cover)

    @cached_property
    def is_mostly_soft(self) -> bool:
        """Whether most sets are soft. The search's own bound then matches the LP's, at less cost."""
        return len(self.cover.soft) > len(self.cover.hard)

    @cached_property
    def is_for_search(self) -> bool:
        """Whether the search is very likely to win."""
        cover = self.cover
        has_weak_lp = is_counted(cover) or (
            is_dense(cover) and cover.needs().max(initial=1) <= tuning.FEW_HITS
        )
        return self.is_small_graph or self.is_mostly_soft or (self.is_shallow and bool(has_weak_lp))

    @cached_property
    def is_for_maxsat(self) -> bool:
        """Whether MaxSAT suits the cover: its optimum is a large count, made up of many local parts."""
        return is_counted(self.cover) and has_short_sets(self.cover) and not self.is_for_search

    @cached_property
    def is_for_prices(self) -> bool:
        """Whether the Lagrangian search suits the cover best, because it has costs and long sets."""
        return lagrangian.suits(self.cover) and not is_counted(self.cover) and not has_short_sets(self.cover)


class Method(NamedTuple):
    """A way to narrow the bounds, and its share of the work on a cover, which is `None` if it is useless."""

    steps: Callable[[Features], Steps]
    share: Callable[[Features], Share | None]
    proves: bool = True


def narrow(cover: Cover, bounds: Bounds, stop: Stop, threads: int, without: Collection[str] = ()) -> None:
    """Let the methods take turns until the bounds meet."""
    features = Features(cover, bounds, stop, threads, without)
    contenders = [
        Contender(name, _when_needed(method, features), share.part, share.wait * SECOND, method.proves)
        for name, method in METHODS.items()
        if name not in without and (share := method.share(features))
    ]
    take_turns(contenders, bounds, stop)


def _when_needed(method: Method, features: Features) -> Steps:
    yield from method.steps(features)


def _search_share(features: Features) -> Share | None:
    cover = features.cover
    if features.is_for_search or features.is_shallow:
        return tuning.FULL
    if not fits_as_bits(cover):
        return None
    if not lagrangian.suits(cover):
        return tuning.FULL if is_counted(cover) else tuning.SEARCH_IF_DEEP
    within_reach = (
        cover.columns <= tuning.MOST_SEARCHED_COLUMNS or features.bounds.upper <= tuning.MOST_SEARCHED_DEPTH
    )
    if within_reach and is_counted(cover):
        return tuning.SEARCH_IF_IN_REACH
    return tuning.SEARCH_AS_OUTSIDER if within_reach or graphs.is_graph(cover) else None


def _lagrangian_share(features: Features) -> Share | None:
    if not lagrangian.suits(features.cover):
        return None
    return tuning.LAGRANGIAN_AS_OUTSIDER if features.is_for_search else tuning.FULL


def _local_search_share(features: Features) -> Share:
    is_needless = features.is_for_search or features.is_for_prices
    return tuning.LOCAL_SEARCH_IF_NEEDLESS if is_needless else tuning.LOCAL_SEARCH


def _decomposition_share(features: Features) -> Share | None:
    if not features.cover.is_plain or not has_short_sets(features.cover):
        return None
    return tuning.DECOMPOSITION_AS_OUTSIDER if features.is_for_search else tuning.DECOMPOSITION


def _packing_share(features: Features) -> Share | None:
    return tuning.TIGHT_PACKING if packing.suits(features.cover) else None


def _maxsat_share(features: Features) -> Share:
    if features.is_for_maxsat:
        return tuning.MAXSAT_IF_LOCAL
    if features.is_small_graph:
        return tuning.MAXSAT_ON_SMALL_GRAPH
    return tuning.AS_LAST_RESORT if features.is_for_search or features.is_for_prices else tuning.MAXSAT


def _cpsat_share(features: Features) -> Share:
    if features.is_for_search:
        return (
            tuning.AS_LAST_RESORT
            if features.is_shallow or not len(features.cover.soft)
            else tuning.CPSAT_WITH_SOFT_SETS
        )
    if features.threads > 1 or not lagrangian.suits(features.cover):
        return tuning.CPSAT_IF_FREE
    if features.is_for_prices:
        return tuning.CPSAT_WITH_PRICES
    return tuning.CPSAT_IF_LOCAL if features.is_for_maxsat else tuning.CPSAT


def _searches_on_all_threads(features: Features) -> bool:
    return (features.is_shallow or features.is_mostly_soft) and not graphs.is_graph(features.cover)


def _search(features: Features) -> Steps:
    threads = features.threads if _searches_on_all_threads(features) else 1
    return search.steps(features.cover, features.bounds, threads, features.without)


def _decomposition(features: Features) -> Steps:
    decompose = partial(native.sparse.decompose, incidence_of(features.cover))
    return hunting(decompose, features.cover, features.bounds, "decomposition")


def _cpsat(features: Features) -> Steps:
    try:
        from witness.solvers import cpsat
    except (WitnessError, MemoryError):  # it cannot be loaded, and the other methods will do
        return
    with suppress(MemoryError):  # the other methods need far less
        if features.threads > 1 and not _searches_on_all_threads(features):
            yield from cpsat.steps_aside(features.cover, features.bounds, features.stop, features.threads - 1)
        else:
            yield from cpsat.steps(features.cover, features.bounds, features.stop)


METHODS = {
    "search": Method(_search, _search_share),
    "lagrangian": Method(
        lambda features: lagrangian.steps(features.cover, features.bounds), _lagrangian_share
    ),
    "local search": Method(
        lambda features: local_search.steps(features.cover, features.bounds), _local_search_share, False
    ),
    "decomposition": Method(_decomposition, _decomposition_share),
    groups.NAME: Method(
        lambda features: branching.steps(features.cover, features.bounds, features.stop),
        lambda features: branching.share(features.cover),
    ),
    "tight packing": Method(lambda features: packing.steps(features.cover, features.bounds), _packing_share),
    "maxsat": Method(lambda features: maxsat.steps(features.cover, features.bounds), _maxsat_share),
    "cpsat": Method(_cpsat, _cpsat_share),
}
