"""Reading a long table: a header, then one instance and a concept that it covers on each line."""

import re

import numpy as np

from witness.errors import InputError, flag, quoted
from witness.formats.conventions.layout import take_header_as_data
from witness.formats.conventions.numbers import as_number
from witness.formats.options import Layout
from witness.formats.source import Source
from witness.formats.tables.csv_reader import read_csv
from witness.formats.tables.grid import Grid, counted, text_of
from witness.model.cover.bits import Integers
from witness.model.set_system import SetSystem, gathered
from witness.model.table.labels import as_label

_MOST_CELLS = 1 << 27  # the most cells of a full table; beyond that, only the pairs are kept
_COUNT = re.compile(r"(?i)count|hit|times|freq|cover|kill|exec|value|^n(?:um)?$")


def read_pairs(source: Source, layout: Layout) -> Grid | SetSystem:
    """Read pairs into a table with a 1 for each. With a third column of counts, only those above 0 cover."""
    long = read_csv(source, layout)
    header = list(long.header or ())
    if len(header) not in (2, 3) or not len(long.cells):
        raise InputError(
            f"There are {counted(len(header), 'column')} and {counted(len(long.cells), 'pair')}. Below a "
            "header, give an instance, a concept that it covers and perhaps a count on each line."
        )
    if not layout.literal:
        header = _settled_header(long, layout, source)
    (columns, instances), (rows, concepts) = _named(long, 0), _named(long, 1)
    if len(header) == 3:
        covers = _covers(long)
        rows, columns = rows[covers], columns[covers]
    source.warnings += long.warnings
    source.doubts += long.doubts
    source.notes += [f"instances from column {quoted(header[0])}", *long.notes]
    if len(concepts) * len(instances) > _MOST_CELLS:
        sets = gathered(rows, columns, len(concepts), len(instances))
        return SetSystem(tuple(instances), *sets, names=tuple(concepts))
    cells = np.zeros((len(concepts), len(instances)), np.int8)
    cells[rows, columns] = 1
    return Grid(cells, [0, 1], instances, concepts, f"column {quoted(header[1])}", free_text=False)


def _named(long: Grid, column: int) -> tuple[Integers, list[str]]:
    """Number a column's names in order of appearance, and return each line's number and the names."""
    distinct, first, inverse = np.unique(long.cells[:, column], return_index=True, return_inverse=True)
    positions: dict[str, int] = {}
    translation = np.empty(len(distinct), np.int64)
    for number in first.argsort().tolist():
        if not (name := text_of(long.values[distinct[number]])):
            raise InputError(f"{_line(long, first[number])} lacks a name. Give an instance and a concept.")
        translation[number] = positions.setdefault(name, len(positions))
    return translation[inverse], list(positions)


def _covers(long: Grid) -> Integers:
    distinct, first, inverse = np.unique(long.cells[:, 2], return_index=True, return_inverse=True)
    is_positive = []
    for cell, row in zip(distinct.tolist(), first.tolist(), strict=True):
        if (count := as_number(as_label(long.values[cell]))) is None or count < 0:
            raise InputError(
                f"{_line(long, row)} ends in {quoted(long.values[cell])}. "
                "Give a count of at least 0 there, or drop the third column."
            )
        is_positive.append(count > 0)
    return np.flatnonzero(np.array(is_positive)[inverse])


def _line(long: Grid, row: int) -> str:
    assert long.lines is not None
    return f"Line {long.lines[row]}"


def _settled_header(long: Grid, layout: Layout, source: Source) -> list[str]:
    """The names of the columns. A first line that is a pair like the others is moved into the data."""
    header, line = list(long.header or ()), long.header_line
    texts = set(map(text_of, long.values) if layout.header_line is None else ())
    recurs = [name in texts and name in _named(long, column)[1] for column, name in enumerate(header[:2])]
    if layout.no_header or all(recurs):
        take_header_as_data(long)
        source.notes.append("no header")
        return ["x1", "x2", "count"][: len(header)]
    are_numbered = all(any(map(str.isdigit, name)) for name in header[:2])
    if layout.header_line is None and (are_numbered or any(recurs)):
        source.doubts.append(
            f"Line {line} may be the header, or the first pair. If it is the header, give "
            f"{flag('--header-line', [line])}; if not, give --no-header."
        )
    if len(header) == 3 and not _COUNT.search(header[2]):
        source.doubts.append(
            f"The column {quoted(header[2])} may hold counts, or be part of what is covered. If it holds "
            f"counts, name it count; if not, join it to {quoted(header[1])}."
        )
    return header
