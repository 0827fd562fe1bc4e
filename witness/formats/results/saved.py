"""Reading a result file, whether it is one JSON object or JSON Lines."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from io import BytesIO
from itertools import chain
from typing import Any, BinaryIO, Protocol, runtime_checkable

from witness.errors import InputError, VerificationError, quoted, worded
from witness.formats.files import STANDARD_INPUT, FilePath, file_name, read_text
from witness.formats.limits import MAX_BYTES
from witness.formats.results.claims import Claims
from witness.formats.results.entries import Header, check_format, read_entry, twins_of
from witness.formats.results.kinds import WRITERS, SavedKind, kind_of
from witness.formats.results.lines import Line, at, parse_object, read_lines
from witness.model.numbers import whole
from witness.model.results import Result, Status
from witness.model.results.twins import Names

SavedEntry = tuple[Result, Mapping[str, Any]]
"""A result, with the JSON object that it was read from."""

_SHAPES = ("results", "command", "columns")
_OPEN = (Status.FEASIBLE, Status.UNKNOWN)


@runtime_checkable
class Documented(Protocol):
    """An answer that is more than a list of results, such as a key, and has a JSON object of its own."""

    def to_document(self, table_options: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The JSON object that the answer's command prints with --json."""


@dataclass(frozen=True)
class Saved:
    """A result file. JSON Lines are read from the disk on each pass, and never held whole."""

    header: Header
    entries: Callable[[], Iterator[SavedEntry]]
    document: dict[str, Any] = field(default_factory=dict)
    """The whole object, or the first of JSON Lines. It is empty for results that were never saved."""
    notes: set[str] = field(default_factory=set)
    """What was passed over in reading the results."""
    columns: tuple["Saved", ...] = ()
    """For several values of ρ, the results of each."""

    @staticmethod
    def of_columns(columns: Sequence["Saved"], document: dict[str, Any]) -> "Saved":
        """Join the results for several values of ρ, one after another, under the header of the first."""

        def entries() -> Iterator[SavedEntry]:
            return chain.from_iterable(column.entries() for column in columns)

        return Saved(columns[0].header, entries, document, columns=tuple(columns))

    @property
    def kind(self) -> SavedKind:
        """What kind of saved result this is."""
        kind = kind_of(self.document, self.header.table_options)
        assert kind is not None  # any other is refused when it is read
        return kind

    @property
    def settled(self) -> bool:
        """Whether the file says that more time could not change it. `verify` checks what it says."""
        parts = (self.document, *self.document.values()) if self.kind.command else ()
        is_open = any(isinstance(part, dict) and part.get("status") in _OPEN for part in parts)
        is_cut_short = self.kind.key is not None and self.document.get("reason") is not None
        return not is_open and not is_cut_short and all(result.settled for result in self)

    def results(self) -> Iterator[Result]:
        """The results, in the order of the file."""
        return (result for result, _ in self.entries())

    def __iter__(self) -> Iterator[Result]:
        return self.results()


class Audited(Protocol):
    """Saved results that have been replayed, as the checker of their kind sees them."""

    saved: Saved
    claims: Claims
    trusted: set[str]
    """The keys of entries that no check has confirmed so far."""


def read_results(path: FilePath) -> Saved:
    """Open what --json, --output or `write_results` wrote. Iterating over it gives the results."""
    name = file_name(path)
    first, is_all = _first_line(path)
    if first is not None and _starts_journal(first) and not is_all:
        return _of_lines(first, partial(_open, path), name)
    if first is not None and is_all and _is_whole(first):
        return of_document(first, name)
    data = read_text(path).lstrip().encode()
    with at(name):
        document = parse_object(data)
        first = document or parse_object(data.partition(b"\n")[0])
    if document is not None and _is_whole(document):
        return of_document(document, name)
    if first is not None and "witness" in first:
        return of_document(_gathered_stream(data, name), name)
    if document is not None and "fingerprint" not in document:
        raise _not_replayed(name)
    if first is not None and _starts_journal(first):
        return _of_lines(first, partial(BytesIO, data), name)
    raise InputError(f"{name} {_why_not_json(data)}. Give a file that --json or --output wrote.")


def _not_replayed(name: str) -> InputError:
    return InputError(
        f"{name} is no result that can be replayed. Those come from {WRITERS}. "
        "If an earlier version of one of these wrote the file, run it again."
    )


def _gathered_stream(data: bytes, name: str) -> dict[str, Any]:
    """Gather the lines that --stream printed into the one object that a list is saved as otherwise."""
    *answers, last = (line.value or {} for line in read_lines(BytesIO(data), name))
    if last.get("witnesses") != [] or any(each.keys() - {"format"} != {"witness"} for each in answers):
        raise InputError(f"{name} is not a whole stream of answers and then their summary. List them again.")
    return last | {"witnesses": [each["witness"] for each in answers]}


def journal_header(path: FilePath) -> Header | None:
    """The header of a file that --output wrote, or `None` if there is no such file."""
    if (first := _first_line(path)[0]) is None or not _starts_journal(first):
        return None
    with at(file_name(path)):
        return Header.from_json(first)


def _first_line(path: FilePath) -> tuple[dict[str, Any] | None, bool]:
    """The object on the first line of a file on the disk, if any, and whether the file ends there."""
    if path == STANDARD_INPUT or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None, False
    with open(path, "rb") as stream, at(file_name(path)):
        return parse_object(stream.readline(MAX_BYTES)), not stream.read(1)


def _starts_journal(first: dict[str, Any]) -> bool:
    return not _is_whole(first) and "witness" not in first


def _open(path: FilePath) -> BinaryIO:
    return open(path, "rb")


def _is_whole(first: dict[str, Any]) -> bool:
    return not first.keys().isdisjoint(_SHAPES)


def _why_not_json(data: bytes) -> str:
    try:
        json.loads(data)
    except json.JSONDecodeError as error:
        return f"is not valid JSON at line {error.lineno}, column {error.colno}"
    except (ValueError, RecursionError):
        pass
    return "is not a JSON object of results"


def of_document(document: dict[str, Any], name: str) -> Saved:
    """Read one JSON object: results, a column of results for each ρ, dimensions or a key."""
    if len(shapes := [key for key in _SHAPES if key in document]) > 1:
        raise InputError(f"{name} has both {' and '.join(shapes)}. Give a file as --json wrote it.")
    if "columns" in document:
        return _of_columns(document, name)
    if kind_of(document, {}) is None or "question" not in document:
        raise _not_replayed(name)
    with at(name):
        header, listed_entries = Header.from_json(document), document.get("results", [])
        if not isinstance(listed_entries, list):
            raise InputError(f"results is {quoted(listed_entries)}. It must be a list.")
    if kind_of(document, header.table_options) is None:
        raise _not_replayed(name)
    classes = document.get("twins") if "results" in document else None
    names_at = cache(partial(_names_at, classes))

    def entries() -> Iterator[SavedEntry]:
        for number, entry in enumerate(listed_entries, start=1):
            with at(f"{name}, result {number}"):
                result = read_entry(entry, header)
                if "twins" in entry:  # it is compact
                    twins = names_at(whole(entry["twins"], "twins", least=0)).led_by(result.concept)
                    result = replace(result, inseparable=(*result.inseparable, twins))
            yield result, entry
        if classes and (not isinstance(classes, list) or names_at.cache_info().currsize < len(classes)):
            raise VerificationError(f"{name} lists twins that belong to no result.")

    return Saved(header, entries, document)


def _of_columns(document: dict[str, Any], name: str) -> Saved:
    reports = document["columns"] if isinstance(document["columns"], list) else []
    if not reports or not all(isinstance(each, dict) and "results" in each for each in reports):
        raise InputError(f"{name}: columns must be a list of reports, as --json prints them.")
    with at(name):
        check_format(document)
    columns = [of_document(each, f"{name}, column {n}") for n, each in enumerate(reports, start=1)]
    if any(each.header.reading() != columns[0].header.reading() for each in columns):
        raise InputError(f"{name}: the columns are for different tables. Save each table's separately.")
    return Saved.of_columns(columns, document)


def _names_at(classes: Any, place: int) -> Names:
    if not isinstance(classes, list) or place >= len(classes):
        raise InputError(f"twins is {place}. It must be a place in the file's twins.")
    return Names(twins_of(classes[place]))


def _of_lines(first: dict[str, Any], opened: Callable[[], BinaryIO], name: str) -> Saved:
    with at(f"{name}, line 1"):
        header = Header.from_json(first)
    notes: set[str] = set()

    def entries() -> Iterator[SavedEntry]:
        with opened() as stream:
            lines = read_lines(stream, name)
            next(lines)
            yield from _latest(lines, header, name, notes)

    return Saved(header, entries, first, notes)


def _latest(lines: Iterator[Line], header: Header, name: str, notes: set[str]) -> Iterator[SavedEntry]:
    """Yield the latest result of each target. A checksum that fits is taken out of its entry.

    A resumed run that was killed leaves open results, and changed lines, beside the later ones.
    """
    settled: set[str] = set()
    still_open: dict[str, SavedEntry] = {}
    for line in lines:
        if line.value is None and line.text.endswith(b"\n"):  # a crash would have cut the line feed too
            raise InputError(f"{name}, line {line.number} is not a JSON object. --resume removes it.")
        if line.value is None:
            notes.add(
                worded(f"{name}, line {line.number} is cut short and was passed over. --resume mends it.")
            )
            continue
        with at(f"{name}, line {line.number}"):
            result = read_entry(line.value, header)
        earlier, is_sealed = still_open.pop(result.concept, None), line.is_sealed
        if result.concept in settled or (earlier and earlier[0].settled and not is_sealed):
            raise VerificationError(f"{name}, line {line.number} repeats {quoted(result.concept)}.")
        if earlier:
            notes.add(f"{name} has lines that later ones replace, and those are not checked.")
        if is_sealed:
            del line.value["crc32"]
        if is_sealed and result.settled:
            settled.add(result.concept)
            yield result, line.value
        else:
            still_open[result.concept] = result, line.value
    yield from still_open.values()
