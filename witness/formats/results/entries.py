"""Results as JSON values: a header that says what was asked, and an entry for each answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

from witness import __version__
from witness.errors import InputError, VerificationError, quoted, unknown_name, worded
from witness.formats.options import Layout
from witness.formats.results.kinds import UNLISTED
from witness.formats.results.summary import plain_number
from witness.model.implicit import labels_text, parse_labels
from witness.model.numbers import exact, exact_text, simplest
from witness.model.question import Question
from witness.model.results import FAILED, KINDS, Example, Kind, Result, Status
from witness.model.table.label_json import example_to_json, label_from_json
from witness.model.table.labels import as_label
from witness.model.table.provenance import provenance_of

Value = TypeVar("Value")

_QUESTION_KEYS = frozenset(part.name for part in fields(Question))
_TABLE_KEYS = frozenset({"format", *UNLISTED, *(part.name for part in fields(Layout))})
_STATUSES = {status.value: status for status in Status}

READ_LITERALLY = (
    "These results are from version 0.1 or 0.2, so the table is read as it was then, with --literal: "
    "cells as typed, names from the first column, a header, and filtered sites kept."
)
DROPS_SEPARABLE = (
    "These results leave out whatever cannot be refuted as often as --redundancy asks, as versions before "
    "0.3 did. Solve afresh to refute that as often as it can be."
)
_NOT_READ_LITERALLY = "These results are from version 0.1 or 0.2. To read the table as then, give --literal."


@dataclass(frozen=True)
class Header:
    """The start of a result file, which says what question its results answer."""

    kind: Kind
    question: Question
    table_options: Mapping[str, Any] = field(default_factory=dict)
    """The keywords that `witness.read` was given."""
    fingerprint: str | None = None
    version: str | None = __version__
    """The version that wrote the file. It is `None` for 0.1 and 0.2, which did not record theirs."""

    @property
    def predates_conventions(self) -> bool:
        """Whether the file is from a version that read every table literally."""
        return self.version is None

    def reading(self) -> dict[str, Any]:
        """The keywords with which `witness.read` gives the table that the results were found for."""
        return dict(self.table_options) | ({"literal": True} if self.predates_conventions else {})

    def note_on(self, table: object) -> str | None:
        """What to say of how a table was read, if the results predate the conventions of reading."""
        is_literal = provenance_of(table).is_literal
        if is_literal is None or not self.predates_conventions:
            return None
        return worded(READ_LITERALLY if is_literal else _NOT_READ_LITERALLY)

    def to_json(self) -> dict[str, Any]:
        """The header as a JSON object. The table options are part of its question."""
        question = self.question.to_json() | dict(self.table_options)
        header = enveloped({"version": self.version, "kind": self.kind, "question": question})
        return header | ({"fingerprint": self.fingerprint} if self.fingerprint else {})

    @staticmethod
    def from_json(document: object) -> "Header":
        """Read a header back."""
        if not isinstance(document, dict) or not isinstance(document.get("question"), dict):
            raise InputError("There is no question. Give a file as --json or --output wrote it.")
        check_format(document)
        kind = document.get("kind", "targets")
        if kind not in KINDS:
            raise unknown_name("kind of result", kind, KINDS)
        options = document["question"]
        if strangers := options.keys() - _QUESTION_KEYS - _TABLE_KEYS:
            raise InputError(f"The question has an option {quoted(min(strangers))}. Upgrade witness.")
        return Header(
            kind,
            Question.from_json({key: value for key, value in options.items() if key in _QUESTION_KEYS}),
            {key: value for key, value in options.items() if key in _TABLE_KEYS},
            _optional(document, "fingerprint", _text),
            _optional(document, "version", _text),
        )


def entry_of(result: Result, stats: bool = False) -> dict[str, Any]:
    """A result as a JSON object. Without its `stats`, the same answer always gives the same text."""
    entry: dict[str, Any] = {
        "concept": result.concept,
        "status": result.status.value,
        "size": result.size,
        "cost": plain_number(result.cost),
        "lower_bound": plain_number(result.lower_bound),
        "posterior": None if result.posterior is None else exact_text(result.posterior),
        "witness": list(map(example_to_json, result.witness)),
        "backend": result.backend,
    }
    for key in ("measure", "scope", "reason", "inseparable", "interrupted", "failed"):
        if value := getattr(result, key):
            entry[key] = tuple(map(tuple, value)) if key == "inseparable" else value
    for key in ("share", "share_bound") if result.question.is_partial else ():
        entry[key] = None if (share := getattr(result, key)) is None else exact_text(share)
    if result.rivals:
        entry["rivals"] = list(map(labels_text, result.rivals))
    entry |= result.more_claims()
    if stats:
        root_bound = plain_number(result.stats["root_bound"])
        entry |= {"runtime": result.runtime, "stats": {**result.stats, "root_bound": root_bound}}
    return entry


def read_entry(entry: object, header: Header) -> Result:
    """Read an entry back.

    Raises:
        InputError: If it is not an entry.
        VerificationError: If it contradicts itself in a way that no `Result` can.
    """
    if not isinstance(entry, dict):
        raise InputError(f"A result is {quoted(entry)}. It must be an object with a concept and a status.")
    concept, status = _text(entry.get("concept"), "concept"), _text(entry.get("status"), "status")
    if status not in _STATUSES:
        raise unknown_name("status", status, _STATUSES)
    witness = () if entry.get("witness") is None else witness_from_json(entry["witness"])
    size, lower_bound = _optional(entry, "size", _number), _optional(entry, "lower_bound", _number)
    cost = _optional(entry, "cost", _number) if "cost" in entry else size
    if "size" in entry and size != (None if cost is None else len(witness)):
        raise VerificationError(
            f"{quoted(concept)}: The size {plain_number(size)} does not fit a witness of "
            f"{len(witness)} examples and cost {plain_number(cost)}."
        )
    share, share_bound = _optional(entry, "share", exact), _optional(entry, "share_bound", exact)
    if header.question.max_cost is not None:
        if status == "optimal" and (share is None or share != share_bound):
            raise VerificationError(
                f"{quoted(concept)}: The result says optimal, but its share is {plain_number(share)} "
                f"and its share bound {plain_number(share_bound)}."
            )
    elif status == "optimal" and (cost is None or cost != lower_bound):
        raise VerificationError(
            f"{quoted(concept)}: The result says optimal, but its cost is {plain_number(cost)} "
            f"and its lower bound {plain_number(lower_bound)}."
        )
    reason = _optional(entry, "reason", _text)
    result = Result(
        concept,
        _STATUSES[status],
        witness,
        cost,
        lower_bound,
        _optional(entry, "posterior", _posterior),
        header.question,
        _optional(entry, "backend", _text) or "auto",
        _optional(entry, "scope", _text),
        reason,
        tuple(map(twins_of, _optional(entry, "inseparable", _list) or ())),
        entry.get("interrupted") is True,
        header.kind,
        status == "unknown" and entry.get("failed", (reason or "").startswith(FAILED)) is True,
        _optional(entry, "measure", _text),
        rivals=tuple(
            parse_labels(_text(text, "A rival")) for text in _optional(entry, "rivals", _list) or ()
        ),
        share=share,
        share_bound=share_bound,
    )
    if not isinstance(stats := entry.get("stats"), dict):
        return result
    stats = {**result.stats, **stats, "root_bound": _optional(stats, "root_bound", _number) or 0}
    return replace(result, runtime=float(_optional(entry, "runtime", exact) or 0), stats=stats)


def _optional(entry: dict[str, Any], key: str, read: Callable[[object, str], Value]) -> Value | None:
    value = entry.get(key)
    return None if value is None else read(value, key)


def _text(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{key} is {quoted(value)}. It must be text.")
    return value


def _list(value: object, key: str) -> list[object]:
    if not isinstance(value, list):
        raise InputError(f"{key} is {quoted(value)}. It must be a list.")
    return value


def _number(value: object, key: str) -> int | Fraction:
    return value if type(value) is int else simplest(exact(value, key))


def _posterior(value: object, key: str) -> Fraction:
    return _known_fraction(value, key) if isinstance(value, str) else exact(value, key)


_known_fraction = lru_cache(1 << 10)(exact)  # most results of a class share a few posteriors


def witness_from_json(examples: object) -> tuple[Example, ...]:
    """Read a witness back."""
    return tuple(map(_example, _list(examples, "witness")))


def twins_of(names: object) -> tuple[str, ...]:
    """Read a class of twins back."""
    return tuple([_text(name, "A twin") for name in _list(names, "A class of twins")])


def _example(example: object) -> Example:
    if not isinstance(example, dict) or isinstance(label := example.get("label"), list):
        raise InputError(f'An example is {quoted(example)}. Write it like {{"instance": "x1", "label": 0}}.')
    if label is None and not isinstance(element := example.get("instance"), str | None):
        return Example(str(_as_tuples(element)), None)  # `hitting_set` gives its caller's own elements
    if isinstance(label, dict):
        return Example(_text(example.get("instance"), "instance"), label_from_json(label))
    return _known_example(_text(example.get("instance"), "instance"), label)


def _as_tuples(value: object) -> object:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


@lru_cache(1 << 16)
def _known_example(instance: str, label: object) -> Example:
    return Example(instance, as_label(label))


FORMAT = 1
"""The number of the format of all JSON output. It rises only when a key changes its meaning."""


def enveloped(document: Mapping[str, Any]) -> dict[str, Any]:
    """A JSON object with the number of its format in front."""
    return {"format": FORMAT, **document}


def check_format(document: Mapping[str, Any]) -> None:
    """Refuse a JSON object of another format."""
    if (number := document.get("format", FORMAT)) != FORMAT:
        raise InputError(f"The format is {quoted(number)}, and this version reads {FORMAT}. Upgrade witness.")
