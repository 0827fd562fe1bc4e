"""The `search` back end: our own branch and bounds, on bits and on the Lagrangian bound."""

from collections.abc import Collection

from witness.model.cover import Cover
from witness.model.stop import Stop
from witness.solvers import tuning
from witness.solvers.search import dense, graphs, lagrangian, local_search
from witness.solvers.solution import Bounds
from witness.solvers.structure import fits_as_bits, is_shallow
from witness.solvers.symmetry import branching, groups
from witness.solvers.tuning import SECOND
from witness.solvers.turns import STEP, Contender, Steps, take_turns


def narrow(cover: Cover, bounds: Bounds, stop: Stop, threads: int, without: Collection[str] = ()) -> None:
    """Search until the bounds meet, while a local search looks for a better solution to beat."""
    if fits_as_bits(cover):
        searching = Contender("search", steps(cover, bounds, threads, without))
    else:
        searching = Contender("lagrangian", lagrangian.steps(cover, bounds))
    contenders = [
        searching,
        Contender("local search", local_search.steps(cover, bounds), tuning.HELPING_PART, 1, proves=False),
    ]
    if lagrangian.suits(cover) and fits_as_bits(cover):
        bounding = Contender("lagrangian", lagrangian.steps(cover, bounds))
        lesser = bounding if graphs.is_graph(cover) or is_shallow(cover, bounds.upper) else searching
        lesser.share, lesser.spent = tuning.LESSER_SEARCH_PART, STEP
        contenders.append(bounding)
    if groups.NAME not in without and (share := branching.share(cover)):
        orbital = branching.steps(cover, bounds, stop)
        contenders.append(Contender(groups.NAME, orbital, share.part, share.wait * SECOND))
    take_turns(contenders, bounds, stop)


def steps(cover: Cover, bounds: Bounds, threads: int = 1, without: Collection[str] = ()) -> Steps:
    """Search a step at a time. The steps end with open bounds only if the path outgrows its memory."""
    return (
        graphs.steps(cover, bounds)
        if graphs.is_graph(cover)
        else dense.steps(cover, bounds, threads, without)
    )
