"""Gathering the rows of a text file, fast enough for a hundred million cells."""

import csv
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any

import numpy as np

from witness.formats.tables.cells import CELLS_PER_STEP, CellNumbering
from witness.formats.tables.records import Record, records_of
from witness.model.limits import check_shape
from witness.model.table.labels import Codes

_TEXTS_PER_STEP = 1 << 12  # cells that become Python objects; so many stay in the cache


class RowReader:
    """Collects rows of one width, and packs their cells into an array as they arrive."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.lines = array("q")
        self._numbering = CellNumbering()
        self._packed: list[Codes] = [np.empty((0, width), np.int8)]
        self._waiting: list[object] = []

    def add(self, line: int, cells: Iterable[object]) -> None:
        """Add a row of `width` cells."""
        self.lines.append(line)
        self._waiting += cells
        if len(self._waiting) >= _TEXTS_PER_STEP:
            self._pack()

    def add_lines(
        self, lines: Iterator[str], line: int, separator: str, fitted: Callable[[Record], list[Any]]
    ) -> None:
        """Add all the lines that are not blank. The first has the number `line`."""
        step = _TEXTS_PER_STEP
        while block := list(islice(lines, max(1, step // self.width))):
            end, are_characters = line + len(block), self._add_characters(block, line, separator)
            step = CELLS_PER_STEP if are_characters else _TEXTS_PER_STEP
            if are_characters or self._add_unquoted(block, line, separator):
                line = end
                continue
            for record, line in records_of(chain(block, lines), separator, line):  # noqa: B020
                if not record.is_blank:
                    self.add(record.line, fitted(record))
                if line >= end:
                    break

    def finish(self) -> tuple[Codes, list[Any]]:
        """The cells, and the values that they point to."""
        self._pack()
        cells = np.concatenate(self._packed)
        self._packed.clear()
        return cells, list(self._numbering)

    def _pack(self) -> None:
        check_shape(len(self.lines), self.width - 1)  # one column may hold names
        if self._waiting:
            self._packed.append(self._numbering.of_values(self._waiting).reshape(-1, self.width))
            self._waiting.clear()

    def _add_characters(self, block: Sequence[str], line: int, separator: str) -> bool:
        """Add lines at once if every cell after the first is one character, as in most large tables."""
        length = 2 * (self.width - 1)
        if not length or min(map(len, block)) <= length:
            return False
        tails = "".join([text[-length:] for text in block])
        heads = [text[:-length] for text in block]
        if block[0].startswith('"'):  # as R writes names
            heads = [head[1:-1] if len(head) > 1 and head[0] == head[-1] == '"' else head for head in heads]
        characters, names = tails[1::2], "".join(heads)
        is_plain = not any(mark in characters or mark in names for mark in (separator, '"', "\t"))
        if not is_plain or " " in characters or tails[::2] != separator * len(characters):
            return False
        if not characters.isascii() or not characters.isprintable():
            return False
        self.lines.extend(range(line, line + len(block)))
        self._pack()
        first = self._numbering.of_values(heads)
        rest = self._numbering.of_characters(characters).reshape(len(block), -1)
        self._packed.append(np.column_stack([first, rest]))
        return True

    def _add_unquoted(self, block: Sequence[str], line: int, separator: str) -> bool:
        """Add lines at once if they are whole rows without quotes or padding, and none can be blank."""
        if set(map(str.count, block, repeat(separator))) != {self.width - 1} or separator == " ":
            return False
        text = separator.join(block)
        if '"' in text or f"{separator} " in text or text[:1] == " ":
            return False
        cells = text.split(separator)
        is_short = max(map(len, block)) <= (limit := csv.field_size_limit()) or max(map(len, cells)) <= limit
        if not is_short or not all(map(str.strip, cells[:: self.width])):
            return False
        self.lines.extend(range(line, line + len(block)))
        self._waiting += cells
        self._pack()
        return True
