"""The ambiguities that stop a run, and the one message that lists them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from witness.errors import InputError, flag, listed
from witness.formats.tables.axis import Axis

Cure = tuple[str, str]
"""A reading in words, and what selects it: `missing`, `known`, or a kind for --read-as."""

ALIKE = (("If so", "alike"), ("if not", "distinct"))
UNKNOWN_OR_LABEL = (("To make it unknown", "missing"), ("to keep it as a label", "known"))
SETS = (("If so", "sets"), ("if it is one label", "distinct"))
GENOTYPES = (("If so", "genotypes"), ("if not", "distinct"))
SETS_OR_GENOTYPES = (("For genotypes", "genotypes"), ("for states", "sets"), ("for neither", "distinct"))
SETS_OR_NUMBERS = (("For states", "sets"), ("for a number", "numbers"))
DATE_ORDER = (("If the day is first", "day-first"), ("if the month is", "month-first"))
DECIMAL_MARK = (("If decimals follow a point", "decimal-point"), ("if a comma", "decimal-comma"))

_MOST_LINES = 20  # the most lines with the same choices; further columns are named on one line
_MOST_NAMED = 4  # the most columns that an option names, before it is given for the whole table


class Doubt(NamedTuple):
    """Some labels of one column that can be read in two ways."""

    labels: tuple[object, ...]
    problem: str
    """The rest of a sentence that starts with the labels and their place."""
    choices: tuple[Cure, ...]


class Sighting(NamedTuple):
    """A doubt with the columns in which it arose. The positions are those of the file."""

    doubt: Doubt
    instances: list[int]
    first_concept: int
    """Where the first of the labels stands in the first of the columns."""
    is_elsewhere: bool
    """Whether the labels also stand in columns where there is no such doubt."""


def described(sightings: Sequence[Sighting], concepts: Axis, instances: Axis) -> Iterator[str]:
    """A sentence for each doubt, with its place and the option for each reading."""
    by_choices: dict[tuple[Cure, ...], list[Sighting]] = {}
    for sighting in sightings:
        by_choices.setdefault(sighting.doubt.choices, []).append(sighting)
    for found in by_choices.values():
        for sighting in found[:_MOST_LINES]:
            first, *others = sighting.instances
            place = f"{instances.place(first)}, {concepts.place(sighting.first_concept)}"
            also = f" So it is in {instances.places(others, _MOST_LINES)}." if others else ""
            labels, problem, _ = sighting.doubt
            yield f"In {place}, {listed(labels)} {problem}.{also} {_cure(sighting, instances)}"
        if rest := found[_MOST_LINES:]:
            columns = sorted({column for sighting in rest for column in sighting.instances})
            labels = tuple(dict.fromkeys(label for sighting in rest for label in sighting.doubt.labels))
            together = Sighting(rest[0].doubt._replace(labels=labels), columns, 0, is_elsewhere=False)
            yield f"The like holds in {instances.places(columns, _MOST_LINES)}. {_cure(together, instances)}"


def _cure(sighting: Sighting, instances: Axis) -> str:
    names = [instances.names[position] for position in sighting.instances[: _MOST_NAMED + 1]]
    scopes = [f"{name}=" for name in names] if len(names) <= _MOST_NAMED else [""]

    def option(selector: str) -> str:
        if selector in ("missing", "known"):
            tokens = [str(label) for label in sighting.doubt.labels]
            tokens = [scope + x for scope in scopes for x in tokens] if sighting.is_elsewhere else tokens
            return flag(f"--{selector}", tokens, most=_MOST_LINES)
        by_column = flag("--read-as", [scope + selector for scope in scopes])
        if selector in ("sets", "genotypes") and sighting.doubt.choices != SETS_OR_NUMBERS:
            return f"--cells {selector}" + f" or {by_column}" * any(scopes)
        return by_column

    return (
        "; ".join(f"{reading}, give {option(selector)}" for reading, selector in sighting.doubt.choices) + "."
    )


def stop_on(doubts: Sequence[str]) -> None:
    """Raise the one error that lists a file's doubts, if it has any."""
    if doubts:
        raise InputError("\n  ".join(["The file can be read in ways that give different answers.", *doubts]))
