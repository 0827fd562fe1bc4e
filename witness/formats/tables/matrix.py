"""Reading a bare matrix: a row of labels on each line, with no header and no names."""

import re
from collections.abc import Iterator

from witness.errors import InputError
from witness.formats.conventions.numbers import as_number
from witness.formats.files import PIECE
from witness.formats.options import Layout
from witness.formats.source import Source
from witness.formats.tables.grid import Grid, counted
from witness.formats.tables.heading import is_like_header
from witness.formats.tables.records import Record, find_separator, first_lines, lines_of, records_of, unfenced
from witness.formats.tables.rows import RowReader
from witness.model.table.labels import as_label

_BITS = re.compile(r"\s*[01?]{2,}\s*")


def read_matrix(source: Source, layout: Layout) -> Grid:
    """Read a bare matrix into a grid. Lines that start with # are comments."""
    text = unfenced(source.text)
    sample = first_rows(source)
    separator = layout.separator or find_separator(sample)
    are_bits = bool(sample) and all(map(_BITS.fullmatch, sample))

    def lines() -> Iterator[str]:
        kept = (
            ("" if is_comment(line) else line for line in lines_of(text)) if "#" in text else lines_of(text)
        )
        if are_bits:
            return (separator.join(line.strip()) for line in kept)
        return map(str.rstrip, kept) if separator == " " else kept

    first = next((record for record, _ in records_of(lines(), separator) if not record.is_blank), None)
    if first is None:
        raise InputError("The matrix is empty. Give a line of labels for each concept.")

    def fitted(record: Record) -> list[str]:
        if len(record.cells) != len(first.cells):
            raise InputError(
                f"Line {record.line} has {counted(len(record.cells), 'cell')}, but line {first.line} has "
                f"{len(first.cells):,}. Give one label for each instance, with ? where it is unknown, "
                "or give --format if this is no matrix."
            )
        return record.cells

    rows = RowReader(len(first.cells))
    rows.add_lines(lines(), 1, separator, fitted)
    notes = ["no header", "one label to a character"] if are_bits else ["no header"]
    if "#" in text and (comments := sum(map(is_comment, lines_of(text)))):
        notes.append(f"skipped {counted(comments, 'line')} starting with #")
    return Grid(*rows.finish(), lines=rows.lines, separator=separator, notes=notes)


def is_comment(line: str) -> bool:
    """Whether a line is a comment. A row may start with "#N/A"."""
    return line.startswith("#") and not line.upper().startswith("#N/A")


def first_rows(source: Source) -> list[str]:
    """The first lines of a text that are not comments."""
    start = source.opening.rpartition("\n")[0] if len(source.head) == PIECE else ""
    lines = first_lines(unfenced(start))  # so that a file can be refused without reading it all
    lines = lines if len(lines) > 4 else first_lines(unfenced(source.text))
    return [line for line in lines if not is_comment(line)]


def has_header(source: Source) -> bool:
    """Whether a text's first row names its columns, so that it is a table and not a bare matrix."""
    sample = first_rows(source)
    if not sample:
        return True
    if all(map(_BITS.fullmatch, sample)):
        return False
    separator = find_separator(sample)
    first, *below = (Record(0, line.split(None if separator == " " else separator)) for line in sample)
    texts = [isinstance(label, str) and as_number(label) is None for label in map(as_label, first.cells)]
    if separator != " ":
        return any(texts) or not first.cells[0].strip()
    has_numbers = any(
        as_number(as_label(cell)) is not None for record in below for cell in record.cells[:100]
    )
    return all(texts) and has_numbers and is_like_header(first, below)
