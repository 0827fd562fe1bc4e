"""Check all that one entry claims: its status, its value and its bounds."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, partial
from operator import mul
from typing import Any

from witness.errors import InputError, VerificationError, quoted
from witness.model.numbers import exact, exact_text
from witness.model.table.concept_class import ConceptClass
from witness.theory.dimensions.checker import games, questions
from witness.theory.dimensions.checker.bounds import BoundChecker, ReplayedBounds
from witness.theory.dimensions.checker.facts import Facts, members, part, require, shaped
from witness.theory.dimensions.checker.measurements import measurements_of

Span = tuple[int, int | None]

_TWO_LABELS = ("vc", "littlestone")
_ALWAYS_FINITE = (*_TWO_LABELS, "xtd", "star")
_EVERY_CELL = (*_ALWAYS_FINITE, "query_depth")
_RESTING = {
    (True, True): "",
    (False, True): "; the lower bound rests on the search",
    (True, False): "; the upper bound rests on the search",
    (False, False): "; both bounds rest on the search",
}


class Checker:
    """Checks entries for one class, each against the table and against those before it.

    `work` limits each exhaustive replay of a bound that evidence points to, and `blind_work` any other.
    """

    def __init__(
        self, cls: ConceptClass, skip_inseparable: bool, work: int = 4_000_000, blind_work: int = 0
    ) -> None:
        self._facts = Facts(cls, skip_inseparable)
        self._bounds = BoundChecker(self._facts, work, blind_work)
        self._own: dict[str, tuple[Span, ReplayedBounds]] = {}

    def check(self, name: str, entry: object) -> str:
        """Say what the evidence shows. Raises `VerificationError`, or `InputError` if it is malformed."""
        return self.check_all({name: entry})[name]

    def check_all(self, entries: Mapping[str, Any]) -> dict[str, str]:
        """Check several entries, which may take bounds from each other, and say what each one shows."""
        for name, entry in entries.items():
            with _about(name):
                self._check_own(name, shaped(entry, dict, "The entry"))
        lines = {}
        for name, entry in entries.items():
            with _about(name):
                is_finite = entry["status"] not in ("undefined", "infeasible")
                lines[name] = (
                    self._check_claim(name, entry) if is_finite else f"{entry['status']}, as claimed"
                )
        return lines

    def check_key(self, entry: Mapping[str, Any]) -> str:
        """Check a result of `witness key`, and say what it shows."""
        facts, cls, status = self._facts, self._facts.cls, part(entry, "status", str)
        require(cls.tail is None, "This class has no keys.")
        if status == "infeasible":
            self._check_infinite("key", entry)
            return "infeasible, as claimed"
        measurements = measurements_of(facts, shaped(entry.get("measurements", []), list, "'measurements'"))
        lower, upper = exact(entry.get("lower_bound"), "The lower bound"), None
        expected, fewest_steps = entry.get("expected", False), entry.get("fewest_steps", False)
        require(type(expected) is type(fewest_steps) is bool, "What the key minimises is not true or false.")
        require(not (expected and fewest_steps), "A key minimises only one thing.")
        if status != "unknown":
            steps = part(entry, "questions", list)
            depths = questions.check_key(facts, steps, measurements)
            prior = cls.prior or [Fraction(1)] * len(cls)
            mean = Fraction(sum(map(mul, prior, depths)), sum(prior))
            stated = part(entry, "depth", int), exact(entry.get("expected_depth"), "The expected depth")
            require(
                stated == (max(depths), mean),
                f"The key's depth is {max(depths)}, and {exact_text(mean)} on average.",
            )
            if fewest_steps or "steps" in entry:
                require(part(entry, "steps", int) == len(steps), f"The key has {len(steps):,} steps.")
            upper = len(steps) if fewest_steps else stated[expected]
        _check_status(status, lower, upper)
        whole = games.check_steps_at_least if fewest_steps else games.check_depth_at_least
        replay = partial(games.check_mean_depth_at_least if expected else whole, measurements=measurements)
        replayed = lower <= 0 or self._bounds.exhaust(replay, lower if expected else math.ceil(lower))
        return f"{_span_text(lower, upper)}, replayed{_RESTING[replayed, True]}"

    def _check_own(self, name: str, entry: dict[str, Any]) -> None:
        status, defined = part(entry, "status", str), self._is_defined(name)
        require(defined == (status != "undefined"), f"It is {'' if defined else 'un'}defined for this class.")
        if status in ("undefined", "infeasible"):
            numbers = [entry.get(key) for key in ("value", "lower_bound", "upper_bound")]
            require(numbers == [None] * 3, f"An {status} measure has no value and no bounds.")
            if defined:
                self._check_infinite(name, part(entry, "evidence", dict))
            return
        require(self._facts.cls.tail is None, "With a tail it is infinite.")
        lower, upper = _span_of(entry)
        _check_status(status, lower, upper)
        require(
            entry.get("value") == (lower if lower == upper else None),
            "The value is not what the bounds show.",
        )
        evidence = part(entry, "evidence", dict)
        own = _span_of(evidence.get("own_bounds", entry))
        self._own[name] = own, self._bounds.check(name, evidence, *own)

    def _check_claim(self, name: str, entry: dict[str, Any]) -> str:
        """Check that each bound is shown by the measure's own evidence, or follows from another measure."""
        (lower, upper), grouped = _span_of(entry), self._facts.cls.groups is not None
        below, above = [], []
        for other, ((least, most), replayed) in self._own.items():
            if never_exceeds(other, name, grouped):
                require(upper is None or least <= upper, f"{other} cannot exceed {name}.")
                below += [replayed[0]] if least >= lower else []
            if never_exceeds(name, other, grouped) and most is not None:
                require(lower <= most, f"{name} cannot exceed {other}.")
                above += [replayed[1]] if upper is not None and most <= upper else []
        require(below and (above or upper is None), "No measure's evidence shows these bounds.")
        return f"{_span_text(lower, upper)}, replayed{_RESTING[any(below), upper is None or any(above)]}"

    def _is_defined(self, name: str) -> bool:
        cls = self._facts.cls
        if cls.tail is not None or (name.endswith("+") and cls.labels != (0, 1)):
            return name == "td"
        if name in _TWO_LABELS and len(cls.labels) > 2:
            return False
        return name not in _EVERY_CELL or (cls.is_plain and not cls.has_unknown_cells)

    def _check_infinite(self, name: str, evidence: Mapping[str, Any]) -> None:
        facts = self._facts
        require(name not in _ALWAYS_FINITE, "It is finite for every table.")
        if name in ("rtd+", "pbtd+") and "twins" not in evidence:
            subclass, positive = facts.concepts(part(evidence, "forcing_subclass", list)), True
        elif facts.cls.tail is None:
            subclass, positive = facts.concepts(part(evidence, "twins", list)), False
        else:
            return
        require(subclass, "The evidence names no concepts.")
        for row in members(facts.everyone if name == "td_min" else subclass):
            if not facts.rivals(row) & subclass & ~facts.refutable(row, positive):
                raise VerificationError(f"Examples do single out {facts.name(1 << row)}.")


def resting_bounds(line: str) -> list[str]:
    """The names of the bounds that, by a line from the checker, rest on the search alone."""
    lower, upper = next((key for key, words in _RESTING.items() if words and words in line), (True, True))
    return ["lower_bound"] * (not lower) + ["upper_bound"] * (not upper)


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, VerificationError) as error:
        raise type(error)(f"{name}: {error}") from None


def _span_of(entry: Any) -> Span:
    lower = part(entry, "lower_bound", int)
    upper = None if entry.get("upper_bound") is None else part(entry, "upper_bound", int)
    require(lower >= 0 and (upper is None or lower <= upper), "The bounds are out of order.")
    return lower, upper


def _check_status(stated: str, lower: Fraction | int, upper: Fraction | int | None) -> None:
    require(upper is None or lower <= upper, "The bounds are out of order.")
    status = "unknown" if upper is None else "optimal" if lower == upper else "feasible"
    require(stated == status, f"These bounds mean {status!r}, not {quoted(stated)}.")


def _span_text(lower: Fraction | int, upper: Fraction | int | None) -> str:
    if upper is None:
        return f"at least {exact_text(lower)}"
    return exact_text(lower) + ("" if lower == upper else f" to {exact_text(upper)}")


_NEXT_LARGER = {
    "nctd": ("rtd", "nctd+"),
    "nctd+": ("rtd+",),
    "td_min": ("rtd",),
    "rtd": ("td", "rtd+"),
    "std": ("td",),
    "td": ("xtd", "star", "query_depth"),
    "vc": ("littlestone", "star"),
}
_WITHOUT_GROUPS = {"xtd": ("query_depth",), "littlestone": ("query_depth",)}  # both keys ignore groups


@cache
def never_exceeds(smaller: str, larger: str, grouped: bool) -> bool:
    """Whether one measure is at most another on every class for which both are defined.

    >>> never_exceeds("nctd", "td", False), never_exceeds("vc", "pbtd", False)
    (True, False)
    """
    smaller, larger = smaller.replace("pbtd", "rtd"), larger.replace("pbtd", "rtd")
    above = _NEXT_LARGER.get(smaller, ()) + (() if grouped else _WITHOUT_GROUPS.get(smaller, ()))
    return smaller == larger or any(never_exceeds(name, larger, grouped) for name in above)
