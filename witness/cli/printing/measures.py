"""Showing measures of a class, for `dimensions` and `compare` alike."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from threading import Lock, Timer
from typing import Any

from cyclopts import Group, Parameter

from witness.cli import SETTLED, UNPROVED
from witness.cli.printing.console import note, say
from witness.model.stop import interrupted
from witness.model.table.concept_class import ConceptClass
from witness.theory.dimensions.dimension import Dimension, by_reason

_SECONDS_BEFORE_NOTES = 2.0


@Parameter(name="*", group=Group("Measures", sort_key=2))
@dataclass(frozen=True)
class MeasureOptions:
    """How the measures of a class are computed."""

    skip_inseparable: bool = False
    """Concepts that no instance tells apart are not each other's rivals."""
    backend: str = "auto"
    """The back end for TD: auto, search, cpsat or maxsat."""
    time_limit: float | None = None
    """Seconds for each measure."""
    workers: int | None = None
    """The threads to use; by default one for each CPU."""
    no_symmetry: bool = False
    """Do not look for symmetries when solving TD."""

    def keywords(self) -> dict[str, Any]:
        """The options as keywords of `witness.dimensions`."""
        keywords = asdict(self)
        keywords["symmetry"] = not keywords.pop("no_symmetry")
        return keywords


def print_limits(cls: ConceptClass, reasons: Iterable[tuple[str, str | None]]) -> None:
    """Under a table, say why measures have no value, and what all of them are limited to."""
    lines = by_reason(reasons)
    for line in ["", *lines] if lines else ():
        say(line)
    if cls.scope:
        say(f"The results hold {cls.scope}.")


def exit_status(found: Iterable[Dimension]) -> int:
    """The exit status, which says whether every measure is settled."""
    return SETTLED if all(each.settled for each in found) else UNPROVED


class EarlyNotes:
    """Prints notes during a long run: each measure once it is known, those that are left, and how to stop."""

    def __init__(self, names: Iterable[str]) -> None:
        self._left = list(names)
        self._advice = "Ctrl-C ends the work with the bounds so far; so does --time-limit SECONDS."
        self._lock, self._untold, self._long = Lock(), list[Dimension](), False
        self._timer = Timer(_SECONDS_BEFORE_NOTES, self._begin)

    def __enter__(self) -> Callable[[Dimension], None]:
        self._timer.start()
        return self._add

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        self._timer.join()

    def _begin(self) -> None:
        with self._lock:
            self._long = True
            self._tell()

    def _add(self, found: Dimension) -> None:
        with self._lock:
            self._left.remove(found.name)
            self._untold.append(found)
            self._tell()

    def _tell(self) -> None:
        if self._long and self._left and not interrupted():  # otherwise the table is about to follow
            known = "".join(f"{each.name}: {each.value_text() or each.status}. " for each in self._untold)
            note(f"{known}Still working on {', '.join(self._left)}. {self._advice}".rstrip())
            self._untold, self._advice = [], ""
