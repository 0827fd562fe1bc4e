"""Any set of measures of one class, each checked before it is returned."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import replace

from witness.errors import InputError, quoted, unknown_name
from witness.model.progress import bounds_text, under_way
from witness.model.question import Question, checked_switch
from witness.model.results import Status
from witness.model.settings import checked_backend, thread_count
from witness.model.stop import Stop, checked_time_limit, interrupted, interruptible
from witness.model.table.concept_class import ConceptClass, checked_class
from witness.solvers import tuning
from witness.solvers.turns import Contender, Steps, take_turns
from witness.theory.dimensions.checker import Checker, never_exceeds
from witness.theory.dimensions.dimension import Dimension, Dimensions, Evidence
from witness.theory.dimensions.extended import ExtendedSearch
from witness.theory.dimensions.littlestone import LittlestoneSearch
from witness.theory.dimensions.no_clash import NoClashSearch
from witness.theory.dimensions.queries import QuerySearch
from witness.theory.dimensions.recursive import RecursiveSearch, as_preference
from witness.theory.dimensions.search import MeasureSearch, SearchContext
from witness.theory.dimensions.star import StarSearch
from witness.theory.dimensions.subsets import SubsetSearch
from witness.theory.dimensions.teaching import EasiestSearch, TeachingSearch
from witness.theory.dimensions.vc import VcSearch

USUAL: dict[str, type[MeasureSearch]] = {
    "td": TeachingSearch,
    "rtd": RecursiveSearch,
    "pbtd": RecursiveSearch,
    "nctd": NoClashSearch,
    "vc": VcSearch,
    "littlestone": LittlestoneSearch,
    "query_depth": QuerySearch,
}
SEARCHES = USUAL | {"td_min": EasiestSearch, "xtd": ExtendedSearch, "star": StarSearch, "std": SubsetSearch}
POSITIVE = ("rtd+", "pbtd+", "nctd+")

OnDimension = Callable[[Dimension], object]


def dimensions(
    cls: ConceptClass,
    only: str | Iterable[str] | None = None,
    *,
    positive: bool = False,
    skip_inseparable: bool = False,
    backend: str = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    symmetry: bool = True,
    on_result: OnDimension | None = None,
) -> Dimensions:
    """Compute measures of a class, by name. The class's prior and costs play no part.

    Args:
        cls: The concept class.
        only: Some of "td", "rtd", "pbtd", "nctd", "vc", "littlestone" and "query_depth", which are the
            default, of "td_min", "xtd", "star" and "std", and of "rtd+", "pbtd+" and "nctd+", which
            allow positive examples only.
        positive: Add the "+" variant of each chosen measure that has one.
        skip_inseparable: Concepts that no instance tells apart are not each other's rivals.
        backend: The back end for "td". The other measures have searches of their own.
        time_limit: Seconds for each measure. Like Ctrl-C, it ends the work with bounds.
        workers: The threads to use; by default one for each CPU.
        symmetry: Look for symmetries when solving "td".
        on_result: Called with each measure as soon as it is known.

    >>> found = dimensions(ConceptClass(["100", "010", "001", "000"]))
    >>> found["td"].value, found["rtd"].value, found["vc"].evidence
    (3, 1, {'shattered': ['x1']})
    """
    checked_class(cls)
    names, limit = chosen_measures(only, positive), checked_time_limit(time_limit)
    skip = Question.of(skip_inseparable=skip_inseparable).skip_inseparable
    context, checker = (
        SearchContext(
            cls, skip, checked_backend(backend), thread_count(workers), checked_switch(symmetry, "symmetry")
        ),
        Checker(cls, skip),
    )
    found: dict[str, Dimension] = {}

    def publish(outcomes: dict[str, Dimension]) -> None:
        batch = {name: as_preference(each) if "pbtd" in name else each for name, each in outcomes.items()}
        batch = {name: replace(each, skip_inseparable=skip, scope=cls.scope) for name, each in batch.items()}
        checker.check_all({name: each.to_json() for name, each in batch.items()})
        found.update(batch)
        for each in batch.values():
            if on_result is not None:
                on_result(each)

    with interruptible(), closing(context):
        _measure(context, names, limit, publish)
    in_order = Dimensions({name: found[name] for name in names})
    in_order.scope = cls.scope
    return in_order


def _measure(
    context: SearchContext,
    names: list[str],
    limit: float | None,
    publish: Callable[[dict[str, Dimension]], None],
) -> None:
    """Publish each measure once it is settled. The open ones come last, tightened by each other's bounds."""
    searches = {name: context.search(SEARCHES[name.rstrip("+")], name in POSITIVE) for name in names}
    known: dict[str, Dimension] = {}

    def run(search: MeasureSearch) -> Steps:
        yield from _timed_turns(search, math.inf if limit is None else limit)
        if search.finished and not search.gave_up:
            outcomes = {name: search.outcome(name, "") for name in names if searches[name] is search}
            known.update(outcomes)
            publish(outcomes)

    def standing() -> str:
        left = ((name, search) for name, search in searches.items() if not search.finished)
        return ", ".join(f"{name}: {bounds_text(search.lower, search.upper)}" for name, search in left)

    with under_way(standing):
        take_turns([Contender(type(each).__name__, run(each)) for each in dict.fromkeys(searches.values())])
    rest = {name: searches[name].outcome(name, Stop().reason()) for name in names if name not in known}
    grouped = context.rivalry.cls.groups is not None
    publish(
        {
            name: each if each.settled else tightened(each, known | rest, grouped)
            for name, each in rest.items()
        }
    )


def _timed_turns(search: MeasureSearch, seconds_left: float) -> Steps:
    """Run a search in short turns, charged by the clock, until it ends or has used its seconds."""
    spent = 0.0
    while not search.finished and seconds_left > 0 and not interrupted():
        yield int(spent * tuning.SECOND)
        search.context.stop, began = Stop(seconds_left), time.monotonic()
        turn = Stop(tuning.MEASURE_TURN_SECONDS, search.context.stop)
        while not search.finished and not turn.due():
            search.step()
        spent = time.monotonic() - began
        seconds_left -= spent


def chosen_measures(only: object, positive: bool) -> list[str]:
    """The names of the measures that the options ask for."""
    given = USUAL if only is None else [only] if isinstance(only, str) else only
    if not isinstance(given, Iterable) or not (names := list(given)):
        raise InputError(f"only is {quoted(only)}. Give a list of measures, such as ['rtd', 'vc'].")
    for name in names:
        if name not in (*SEARCHES, *POSITIVE):
            raise unknown_name("measure", name, (*SEARCHES, *POSITIVE))
    variants = [f"{name}+" for name in names if positive and f"{name}+" in POSITIVE]
    return list(dict.fromkeys(names + variants))


def tightened(found: Dimension, others: Mapping[str, Dimension], grouped: bool) -> Dimension:
    """Tighten a measure by the bounds of others. The evidence keeps the earlier ones under `own_bounds`."""
    assert found.lower_bound is not None
    below = [each for name, each in others.items() if never_exceeds(name, found.name, grouped)]
    above = [each for name, each in others.items() if never_exceeds(found.name, name, grouped)]
    own_upper = upper = found.upper_bound
    evidence = found.evidence
    for other in above:
        if (bound := other.upper_bound) is not None and (upper is None or bound < upper):
            upper = bound
            if taken := _taken_over(other.evidence, found.name):
                own_upper, evidence = upper, found.evidence | taken
    lower = max([found.lower_bound, *(other.lower_bound or 0 for other in below)])
    if (lower, upper) != (found.lower_bound, own_upper):
        evidence = evidence | {"own_bounds": {"lower_bound": found.lower_bound, "upper_bound": own_upper}}
    if lower == upper:
        return Dimension(found.name, Status.OPTIMAL, lower, upper, evidence)
    status = Status.UNKNOWN if upper is None else Status.FEASIBLE
    return replace(found, status=status, lower_bound=lower, upper_bound=upper, evidence=evidence)


def _taken_over(evidence: Evidence, name: str) -> Evidence | None:
    """Restate a larger measure's evidence for this one: witnesses are a plan, and a plan is a teacher map."""
    stages = evidence.get("plan") or [evidence[key] for key in ("witnesses", "teacher") if key in evidence]
    if stages and name.startswith(("rtd", "pbtd")):
        return {"plan": stages}
    if stages and name.startswith("nctd"):
        return {"teacher": {concept: examples for stage in stages for concept, examples in stage.items()}}
    return None
