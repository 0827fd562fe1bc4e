"""Covers whose sets are all pairs: the edges of a graph. They get a search for an independent set."""

from functools import partial

from witness import native
from witness.model.cover import Cover
from witness.solvers.forms import incidence_of
from witness.solvers.solution import Bounds
from witness.solvers.turns import Steps, hunting


def is_graph(cover: Cover) -> bool:
    """Whether this search suits the cover."""
    plain = cover.is_plain and cover.costs is None
    return plain and cover.columns <= native.sparse.MOST_VERTICES and bool((cover.hard.sizes == 2).all())


def steps(cover: Cover, bounds: Bounds) -> Steps:
    """Search for ever better solutions, until the best is proved minimum."""
    yield from hunting(partial(native.sparse.search_graph, incidence_of(cover)), cover, bounds, "search")
