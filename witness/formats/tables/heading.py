"""The top of a sheet: which row is the header, and how the rows below must fit it."""

import re
from collections.abc import Sequence
from statistics import multimode
from typing import Any

import numpy as np

from witness.errors import InputError, flag, quoted
from witness.formats.conventions import regex
from witness.formats.conventions.numbers import as_number
from witness.formats.options import Layout
from witness.formats.tables.grid import Grid, counted, text_of
from witness.formats.tables.records import SAMPLE, Record
from witness.formats.tables.rows import RowReader
from witness.model.table.labels import Codes, Label, as_label

HEADING_OF_NAMES = regex(r"|(?:\w{,20}[ _.])?(?:name|id)|concept|index|key|no\.?", re.IGNORECASE)
_NOTE = regex(
    r"(?:(?:foot)?notes?|(?:data )?sources?)(?:$|\s*:)|(?:legend|key|nb|n\.b\.|remarks?|comments?)\s*:"
    r"|(?:exported|generated|created|downloaded|printed|retrieved|compiled|(?:last )?updated)[ :]."
    r"|copyright\b|end of \w|page \d|data (?:from|collected) |\(?\d+ (?:rows?|records?)\b"
    r"|[©†‡]|(?:\*+|#+|//|--) ?[^\W\d].* |# "  # a mark in front of several words
    r"|[^:]{2,40}: \S|(?:\S+ ){4,}\S+\.$",  # a caption, or a sentence
    re.IGNORECASE,
)
_SPARE_COLUMNS = 16  # the most columns without a name; a header of a million commas must not widen every row


class Heading:
    """The header among a file's first records, none of which is blank."""

    def __init__(self, sample: Sequence[Record], layout: Layout) -> None:
        if not sample:
            raise InputError("The table is empty. Give a header, and a row for each concept.")
        start = _count_titles(sample) if layout.header_line is None else 0
        self.line, self.titles, self.layout = sample[start].line, sample[:start], layout
        self.names = [text_of(cell) for cell in sample[start].cells]
        self.lacks_corner = _lacks_corner(self.names, sample[start + 1 :])
        if self.lacks_corner:
            self.names.insert(0, "")
        self._least = _reach(self.names)
        del self.names[max(_reach(record.cells) for record in sample) + _SPARE_COLUMNS :]
        self._notes: list[int] = []
        self._rival_lines = None if layout.literal else self._find_rivals(sample[start], sample[start + 1 :])

    def _find_rivals(self, header: Record, below: Sequence[Record]) -> tuple[int, int] | None:
        """Two lines of which either may be the header, the upper first; `None` if there is no doubt."""
        layout = self.layout
        is_given = layout.header_line or layout.no_header or layout.name_column in self.names
        if not is_given and _is_band(header, below):
            return header.line, below[0].line
        title = next((row for row in self.titles if _filled(row) > 1), None)
        if title is None or _heads_numbers(header, below):
            return None
        has_full_title = any(
            2 * _filled(row) > self._least and not is_note(text_of(row.cells[0])) for row in self.titles
        )
        return (title.line, header.line) if has_full_title or not _is_surely_header(header, below) else None

    def fitted(self, record: Record) -> list[Any]:
        """A record's cells, padded or cut to the header's width. Raises `InputError` if it does not fit."""
        cells, width = record.cells, len(self.names)
        if len(cells) == width:
            return cells
        first = text_of(cells[0])
        is_short = 2 * len(cells) <= width or (len(cells) < width and first.startswith("#"))
        if is_short and is_note(first) and not self.layout.literal:
            self._notes.append(record.line)
        elif (len(cells) < self._least or _reach(cells) > width) and first not in self.layout.ignore_row:
            cure = "Quote any cell with a separator" if len(cells) > width else "Write ? for an unknown label"
            raise InputError(
                f"Line {record.line} ({quoted(first)}) has {counted(len(cells), 'cell')}, "
                f"but the header on line {self.line} has {width:,}. {cure}, "
                "so that each column has one cell, or leave the row out with --ignore-row."
            )
        return cells[:width] + [""] * (width - len(cells))

    def grid(self, cells: Codes, values: Sequence[object], lines: Sequence[int]) -> Grid:
        """The grid of these rows, without the columns that have neither a name nor a cell."""
        names = self.names
        if not all(names):
            is_filled = np.array([bool(text_of(value)) for value in values], bool)
            kept = [column for column, name in enumerate(names) if name or is_filled[cells[:, column]].any()]
            cells, names = cells.take(kept, axis=1), [names[column] for column in kept]
        grid = Grid(cells, values, names, first_column_names=True, lines=lines, header_line=self.line)
        grid.note_lines, grid.has_sure_header = self._notes, self.lacks_corner
        if self.titles:
            title = next(filter(None, map(text_of, self.titles[0].cells)))
            grid.notes.append(f"header on line {self.line}, below the title {quoted(title, 40)}")
        if self._rival_lines:
            line, lower = self._rival_lines
            grid.doubts.append(
                f"Line {line} may be a title, or a header with names missing. If it is a title, give "
                f"{flag('--header-line', [lower])}; if not, name each column, or give "
                f"{flag('--header-line', [line])}."
            )
        if self.lacks_corner:
            grid.notes.append("a header that is one cell shorter than the rows, as R writes it")
        return grid


def grid_of_records(records: Sequence[Record], layout: Layout) -> Grid:
    """The grid of a whole sheet, none of whose records is blank."""
    records = [record for record in records if record.line >= (layout.header_line or 0)]
    heading = Heading(records[:SAMPLE], layout)
    rows = RowReader(len(heading.names))
    for record in records[len(heading.titles) + 1 :]:
        rows.add(record.line, heading.fitted(record))
    return heading.grid(*rows.finish(), rows.lines)


def is_note(text: str) -> bool:
    """Whether a text starts as notes and comments do, or is a sentence.

    >>> [is_note(text) for text in ("Source: my garden", "* estimated by eye", "Notes", "#7", "red oak")]
    [True, True, True, False, False]
    """
    return _NOTE.match(text) is not None


def is_like_header(record: Record, below: Sequence[Record]) -> bool:
    """Whether most of a record's cells are unlike the labels below it."""
    labels = _labels(below) | {0, 1}
    known = [label for label in map(as_label, record.cells[1:]) if label is not None]
    return 2 * sum(label in labels or isinstance(label, float) for label in known) < len(known)


def _labels(records: Sequence[Record]) -> set[Label | None]:
    return set(map(as_label, {cell for record in records for cell in record.cells[1:]}))


def _is_surely_header(record: Record, below: Sequence[Record]) -> bool:
    """Whether a record starts like "name" or "ID", or is text above nothing but numbers."""
    if (first := text_of(record.cells[0])) and HEADING_OF_NAMES.fullmatch(first):
        return True
    are_numbers = all(label is None or as_number(label) is not None for label in _labels(below))
    return bool(below) and are_numbers and all(as_number(label) is None for label in _labels([record]))


def _heads_numbers(record: Record, below: Sequence[Record]) -> bool:
    """Whether a record has words above two or more columns of numbers."""
    columns = zip(record.cells, *(row.cells for row in below), strict=False)
    labels = ([label for label in map(as_label, column) if label is not None] for column in columns)
    are_numbers = ([as_number(label) is not None for label in found] for found in labels if len(found) > 2)
    return (
        all(map(text_of, record.cells[1:])) and sum(all(rest) and not top for top, *rest in are_numbers) > 1
    )


def _is_band(record: Record, below: Sequence[Record]) -> bool:
    """Whether a record may name groups of columns, as merged cells do above a header."""
    if len(below) < 2 or all(map(text_of, record.cells[1 : _reach(record.cells)])):
        return False
    width, (first, second) = _reach(below[0].cells), (text_of(row.cells[0]) for row in (record, below[0]))
    if HEADING_OF_NAMES.fullmatch(first or "?") or _filled(below[0]) < max(width, _reach(record.cells)):
        return False
    is_hinted = HEADING_OF_NAMES.fullmatch(second) or 2 * _filled(record) <= width
    return bool(is_hinted) and is_like_header(below[0], below[1:])


def _count_titles(sample: Sequence[Record]) -> int:
    """How many records come before the header.

    A header with names missing is short too, and skipping it would lose the first concept. So the
    more a record holds, the more the one after it must look like a header.
    """
    reach = [_reach(record.cells) for record in sample]
    usual = max(multimode([cells for cells in reach if cells > 1]), default=0)
    if reach[0] >= usual and 2 * _filled(sample[0]) >= usual:
        return 0
    filled = list(map(_filled, sample))
    short = 0
    while short < len(sample) - 1 and (reach[short] < usual or 2 * filled[short] < usual):
        if sample[short].cells[1:] and HEADING_OF_NAMES.fullmatch(text_of(sample[short].cells[0]) or "?"):
            break
        short += 1
    for start in range(short, 0, -1):
        header, below = sample[start], sample[start + 1 :]
        are_sparse = 2 * max(filled[:start]) <= usual
        if _is_surely_header(header, below) or (are_sparse and is_like_header(header, below)):
            return start if reach[start] >= usual - 1 else 0
    lone = next((start for start in range(short) if filled[start] > 1), short)
    return lone if usual > 2 else 0


def _filled(record: Record) -> int:
    return sum(map(bool, map(text_of, record.cells)))


def _lacks_corner(names: Sequence[str], below: Sequence[Record]) -> bool:
    longer = [record for record in below if len(record.cells) == len(names) + 1]
    return len(longer) == len(below) > 1 and all(names) and any(text_of(row.cells[-1]) for row in longer)


def _reach(cells: Sequence[object]) -> int:
    """The number of cells up to the last that is not empty."""
    return next((end for end in range(len(cells), 0, -1) if text_of(cells[end - 1])), 0)
