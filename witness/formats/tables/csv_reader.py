"""Reading CSV and TSV as people save them: a header, then a row for each concept."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from witness.errors import InputError, flag, quoted
from witness.formats.options import Layout
from witness.formats.source import Source
from witness.formats.tables.grid import Grid
from witness.formats.tables.heading import Heading
from witness.formats.tables.markdown import is_markdown, read_markdown
from witness.formats.tables.records import (
    SEPARATORS,
    Record,
    find_separator,
    first_lines,
    lines_of,
    records_of,
    rival_separator,
    unfenced,
)
from witness.formats.tables.rows import RowReader

_DECLARATION = re.compile(r'"?sep=([\t;,| ])"?[\t;, ]*\n', re.IGNORECASE)  # Excel's first line
_SHIELDED = re.compile(r"'+[=+\-@]")


def read_tsv(source: Source, layout: Layout) -> Grid:
    """The grid of a TSV text. If it has no tab at all, the separator is found as for CSV."""
    return read_csv(source, layout, "\t" if "\t" in source.text else None)


def read_document(source: Source, layout: Layout) -> Grid:
    """The grid of a Markdown text: its first table, or if it has none, the CSV in its first fence."""
    if unfenced(source.text) != source.text and not is_markdown(source):
        return read_csv(source, layout)
    return read_markdown(source, layout)


def read_csv(source: Source, layout: Layout, separator: str | None = None) -> Grid:
    """The grid of a CSV text. A row whose first cell --ignore-row names may have any length."""
    text = unfenced(source.text)
    if declared := _DECLARATION.match(text):
        text, separator = text[declared.end() - 1 :], declared[1]
    if layout.header_line is not None:
        *above, text = text.split("\n", layout.header_line - 1)
        if len(above) < layout.header_line - 1 or not text.strip():
            raise InputError(f"--header-line is {layout.header_line}, past the end. Give an earlier line.")
        text = "\n" * len(above) + text
    first = first_lines(text)
    if (separator := layout.separator or separator) is None:
        separator = find_separator(first)
        source.doubts += _doubts(separator, first)
    if separator == "|" and is_markdown(source):
        return read_markdown(source, layout)
    lines = lines_of(text)
    sample, line = _sample(lines, separator, len(first))
    heading = Heading(sample, layout)
    rows = RowReader(len(heading.names))
    for record in sample[len(heading.titles) + 1 :]:
        rows.add(record.line, heading.fitted(record))
    rows.add_lines(lines, line, separator, heading.fitted)
    cells, values = rows.finish()
    if "'" in text:
        heading.names, values = list(map(_unshielded, heading.names)), list(map(_unshielded, values))
    grid = heading.grid(cells, values, rows.lines)
    grid.separator = separator
    if separator != ",":
        grid.notes.append(f"separated by {SEPARATORS.get(separator, quoted(separator))}")
    if '"' in text and not layout.takes_cells_as_typed:
        grid.doubts += islice(swallowed_rows(values, separator, rows.width), 1)
    return grid


def _doubts(separator: str, first: list[str]) -> Iterator[str]:
    if rival := rival_separator(first, separator):
        yield (
            f"Both {SEPARATORS[separator]} and {SEPARATORS[rival]} fit every line as the separator. "
            f"Say which with {flag('--separator', [separator])} or {flag('--separator', [rival])}."
        )


def _sample(lines: Iterator[str], separator: str, count: int) -> tuple[list[Record], int]:
    """The first records that are not blank, and the number of the next line."""
    sample, after = [], 1
    for record, after in records_of(lines, separator):  # noqa: B007
        if not record.is_blank:
            sample.append(record)
        if len(sample) >= count:
            break
    return sample, after


def _unshielded(text: str) -> str:
    """Drop the apostrophe that keeps a spreadsheet from taking text for a formula."""
    return text[1:] if _SHIELDED.match(text) else text


def swallowed_rows(values: Iterable[str], separator: str, width: int) -> Iterator[str]:
    """A doubt about each cell that holds the end of one row, any whole rows, and the start of another."""
    for value in values:
        if "\n" in value and width > 1:
            first, *between, last = (line.count(separator) for line in value.split("\n"))
            if first + last == width - 1 and set(between) <= {0, width - 1}:
                yield (
                    f"The cell {quoted(value)} spans lines that look like rows. "
                    "If a stray quote has joined them, remove it; if it is one cell, give --cells labels."
                )
