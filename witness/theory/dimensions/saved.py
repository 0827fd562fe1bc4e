"""Verify a saved `witness dimensions --json` or `witness key --json` object."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from witness.errors import InputError, VerificationError, checking_keywords
from witness.model.question import Question
from witness.model.table.concept_class import ConceptClass, checked_class
from witness.theory.dimensions.checker import Checker, resting_bounds
from witness.theory.dimensions.dimension import Dimension
from witness.theory.dimensions.measures import POSITIVE, SEARCHES, dimensions

# These limits allow some seconds, which someone who asks for verification will wait.
_REPLAY_WORK, _BLIND_WORK = 100_000_000, 10_000_000
_CONFIRMED = "; confirmed by a fresh search"


class Finding(NamedTuple):
    """What the replay of one claim showed."""

    line: str
    complete: bool = True
    """False if a recheck ran out of time."""

    @property
    def unchecked(self) -> list[str]:
        """The bounds that neither the replay nor a fresh search has confirmed."""
        return [] if self.line.endswith(_CONFIRMED) else resting_bounds(self.line)


@checking_keywords
def verify_dimensions(
    cls: ConceptClass,
    document: Mapping[str, Any],
    recheck: bool = False,
    time_limit: float | None = None,
    workers: int | None = None,
) -> list[str]:
    """Replay each measure's evidence, and say for each what that shows.

    With `recheck`, the measures are also computed afresh, which tests the bounds that no evidence backs.

    Raises:
        VerificationError: If a claim does not hold.
        InputError: If the document is not a result of `witness dimensions`.
    """
    return [finding.line for finding in replay_dimensions(cls, document, recheck, time_limit, workers)]


def replay_dimensions(
    cls: ConceptClass,
    document: Mapping[str, Any],
    recheck: bool,
    time_limit: float | None,
    workers: int | None,
) -> list[Finding]:
    """The findings behind `verify_dimensions`."""
    checked_class(cls)
    names = [name for name in (*SEARCHES, *POSITIVE) if isinstance(document, Mapping) and name in document]
    if not names:
        raise InputError("The result holds no measures. Save one with `witness dimensions FILE --json`.")
    checker, skip = checker_for(cls, document)
    lines = checker.check_all({name: document[name] for name in names})
    if not recheck:
        return [Finding(f"{name}: {lines[name]}") for name in names]
    fresh = dimensions(
        cls, names, skip_inseparable=skip, time_limit=time_limit, workers=workers, symmetry=False
    )
    return [_rechecked(f"{name}: {lines[name]}", document[name], fresh[name]) for name in names]


def checker_for(cls: ConceptClass, document: Mapping[str, Any]) -> tuple[Checker, bool]:
    """A checker with generous limits for a saved result, and whether the result skips twins."""
    if not isinstance(question := document.get("question", {}), Mapping):
        raise InputError("The result holds no measures for a question that can be read. Save it again.")
    skip = Question.of(skip_inseparable=question.get("skip_inseparable", False)).skip_inseparable
    return Checker(cls, skip, _REPLAY_WORK, _BLIND_WORK), skip


def compared(line: str, name: str, saved: tuple[Any, Any], fresh: tuple[Any, Any]) -> Finding:
    """Compare saved bounds with those of a fresh search, and raise if they clash. `None` is infinity."""
    (lower, upper), (fresh_lower, fresh_upper) = saved, fresh
    too_high = fresh_upper is not None and lower > fresh_upper
    too_low = upper is not None and (fresh_lower is None or upper < fresh_lower)
    if too_high or too_low:
        found = fresh_lower if fresh_lower == fresh_upper else f"from {fresh_lower} to {fresh_upper}"
        raise VerificationError(f"{name}: A fresh search finds {found}, outside the saved bounds.")
    lower_holds = fresh_lower is None or lower <= fresh_lower
    if lower_holds and (upper is None or (fresh_upper is not None and fresh_upper <= upper)):
        return Finding(line + _CONFIRMED)
    return Finding(f"{line}; not confirmed in time", complete=False)


def _rechecked(line: str, entry: Mapping[str, Any], fresh: Dimension) -> Finding:
    if entry.get("lower_bound") is None:
        return Finding(f"{line}; nothing to recheck")
    saved = entry["lower_bound"], entry.get("upper_bound")
    return compared(line, fresh.name, saved, (fresh.lower_bound, fresh.upper_bound))
