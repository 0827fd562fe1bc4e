"""Warnings about a table that was read rightly, but makes a poor question."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from witness.errors import flag, quoted
from witness.formats.conventions.numbers import as_number
from witness.formats.tables.axis import Axis
from witness.formats.tables.cells import tallies
from witness.model.table.concept_class import ConceptClass
from witness.model.table.labels import UNKNOWN, Label
from witness.model.table.tolerances import is_measured

_TEXT, _WHOLE, _DECIMAL, _OTHER = range(4)
_MOST_ENTRIES = 4_000_000  # pairs of a column and a label that are counted
_MOST_CATEGORIES = 20  # a column with more different whole numbers may be a measurement


def blank_concepts(cls: ConceptClass, concepts: Axis) -> Iterator[str]:
    """Yield a warning about the rows that have no known label."""
    if cls.has_unknown_cells and (blank := concepts.kept[cls.codes.max(axis=1) == UNKNOWN].tolist()):
        yield (
            f"No label is known in {concepts.places(blank)}, so nothing refutes it. "
            f"To leave it out, give {concepts.ignoring(blank)}."
        )


class MeasurementWarning(str):
    """The warning that numbers are compared exactly. It does not apply to a key that asks for thresholds."""


def fine_columns(cls: ConceptClass, instances: Axis) -> Iterator[str]:
    """Warn of identifiers and continuous measurements, from which one example tells most concepts apart."""
    sorts = np.array([*map(_sort_of, cls.labels), _OTHER])
    has_decimals = _DECIMAL in sorts
    if len(cls.labels) < 4 or (len(cls.labels) <= min(_MOST_CATEGORIES, len(cls) // 2) and not has_decimals):
        return
    is_identifier, is_measurement = _fine_grained(cls, sorts)
    if columns := instances.kept[np.flatnonzero(is_identifier)].tolist():
        naming = f" or {flag('--name-column', [instances.names[columns[0]]])}" * (instances.kind == "column")
        yield (
            f"Nearly every label differs in {instances.places(columns)}, as in an identifier, so one example "
            f"from it tells concepts apart. If that is not meant, give {instances.ignoring(columns)}{naming}."
        )
    if columns := instances.kept[np.flatnonzero(is_measurement)].tolist():
        yield MeasurementWarning(
            f"The numbers in {instances.places(columns)} look like a continuous measurement, and any "
            f"difference counts. Give a --tolerance, round them into classes, "
            f"or give {instances.ignoring(columns)}."
        )


def _sort_of(label: Label) -> int:
    if isinstance(label, str):  # a text is a numeral only in a table that was read literally
        if label[:1].isalpha() or as_number(label) is None:
            return _TEXT
        return _WHOLE if label.isdigit() else _DECIMAL
    return _WHOLE if isinstance(label, int) else _DECIMAL if isinstance(label, float) else _OTHER


def _fine_grained(cls: ConceptClass, sorts: NDArray[np.intp]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each column, whether it holds identifiers, and whether measurements without a tolerance."""
    width, entries = len(cls.instances), 0
    counts, known = np.zeros((width, 4), np.intp), np.zeros(width, np.intp)
    for tally in tallies(cls.codes, np.arange(len(sorts))):
        np.add.at(counts, (tally.column, sorts[tally.value]), 1)
        np.add.at(known, tally.column, tally.times * (sorts[tally.value] < _OTHER))
        if (entries := entries + len(tally.column)) > _MOST_ENTRIES:
            break
    texts, whole, decimals, _ = (counts * ~is_measured(cls.tolerances, width)[:, None]).T
    distinct = texts + whole + decimals
    typical = np.median(distinct[distinct > 0]) if distinct.any() else 0
    all_differ = (10 * distinct >= 9 * known) & ((known >= 8) | ((known >= 4) & (distinct >= 2 * typical)))
    is_numeric = 10 * texts <= distinct
    is_continuous = (
        is_numeric & (decimals > 0) & ((distinct > 10) | ((distinct >= 4) & (2 * distinct > known)))
    )
    is_identifier = all_differ & ~is_continuous
    return is_identifier, is_continuous | (is_numeric & (distinct > _MOST_CATEGORIES) & ~is_identifier)


def lone_groups(groups: Sequence[str]) -> Iterator[str]:
    """Warn if no two concepts share a group."""
    if len(groups) == len(set(groups)) > 2:
        yield (
            f"Each row is its own group, such as {quoted(groups[0])}, so the groups change nothing. "
            "To take only a part of each name or FASTA header, give --group-pattern."
        )
