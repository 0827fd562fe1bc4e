"""Lines of text to records of cells, and the separator between the cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from witness.errors import InputError
from witness.formats.tables.grid import text_of
from witness.model.limits import MAX_INSTANCES

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
SAMPLE = 50  # lines that decide the separator and the header

_CHARACTERS_PER_STEP = 1 << 20
_ONLY_NUMBERS = re.compile(r"(?:[\d\s.?eE+-]++|nan|NaN)*+")
_COMMA_WITHIN = re.compile(r"\s*-?\d+,\d+\s*%?|[^,]*(?:, [^,]*)+")
_FENCE = re.compile(r"^ {,3}(?:`{3,}|~{3,}) *[\w+-]* *$", re.MULTILINE)
_MOST_ABOVE_FENCE = 2_000  # the most characters of prose above a fence
_QUOTED = re.compile(r'"[^"]*"')


class Record(NamedTuple):
    """A row of a file, and the line where it starts."""

    line: int
    cells: list[Any]

    @property
    def is_blank(self) -> bool:
        """Whether every cell is empty."""
        first = self.cells[0] if self.cells else None
        return not (type(first) is str and first.strip()) and not any(map(text_of, self.cells))


def unfenced(text: str) -> str:
    """A text, or just what a Markdown fence near its top encloses. Lines keep their numbers."""
    opening = _FENCE.search(text, 0, _MOST_ABOVE_FENCE)
    if opening is None or text.count('"', 0, opening.start()) % 2:  # the fence is inside a quoted cell
        return text
    closing = _FENCE.search(text, opening.end())
    return (
        "\n" * text.count("\n", 0, opening.end()) + text[opening.end() : closing.start() if closing else None]
    )


def lines_of(text: str) -> Iterator[str]:
    """The lines of a text, without holding them all at once."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _CHARACTERS_PER_STEP) + 1 or len(text)
        lines = text[start:end].removesuffix("\n").split("\n")
        if len(lines[-1]) > MAX_INSTANCES and _is_too_wide(lines[-1]):
            line = text.count("\n", 0, start) + len(lines)
            raise InputError(f"Line {line} has over {MAX_INSTANCES:,} cells. Use a part of the table.")
        yield from lines
        start = end


def _is_too_wide(line: str) -> bool:
    widest = max(*map(line.count, "\t;,|"), len(line.split(None, MAX_INSTANCES + 1)) - 1)
    return widest > MAX_INSTANCES


def first_lines(text: str) -> list[str]:
    """The first lines that are not blank; fewer of them if they are long."""
    sample, size = [], 0
    for line in islice(filter(str.strip, lines_of(text)), SAMPLE):
        sample.append(line)
        size += len(line)
        if size > _CHARACTERS_PER_STEP and len(sample) > 4:
            break
    return sample


def find_separator(sample: Sequence[str]) -> str:
    """The separator that runs through the most lines in a row, and then most evenly.

    Decimal commas lose to the true separator because the header has none. Of two that fit every line,
    the one that ends the first name wins.

    >>> find_separator(["A title, with a comma", "name;x;weight", "a;1;0,5", "b;0;0,5"])
    ';'
    """
    lines = _outside_quotes(sample)
    scores = {mark: _score([line.count(mark) for line in lines]) for mark in SEPARATORS if mark != " "}
    best = max(scores, key=scores.__getitem__)
    if len(even := _even_marks(lines)) > 1 and best in even:
        best = min(even, key=lines[0].index)
    spaced = _score([len(line.split()) - 1 for line in lines])
    if scores[best][0] < 2 and spaced[:2] > scores[best][:2]:
        return " "
    if (
        best == "\t"
        and spaced[1] == len(lines)
        and spaced[2] >= scores[best][2]
        and all(map(_ONLY_NUMBERS.fullmatch, lines))
    ):
        return " "  # tabs and spaces together may line the columns up
    return best if scores[best][0] else ","


def rival_separator(sample: Sequence[str], separator: str) -> str | None:
    """Another separator that fits every line as well."""
    even = _even_marks(_outside_quotes(sample))
    return next((mark for mark in even if mark != separator), None) if separator in even else None


def _outside_quotes(sample: Sequence[str]) -> list[str]:
    return [line for line in _QUOTED.sub("_", "\n".join(sample)).split("\n") if not line.startswith("# ")]


def _even_marks(lines: Sequence[str]) -> list[str]:
    """The marks that every line has equally often, apart from commas in prose and in numbers."""
    even = [mark for mark in ",;|" if len({line.count(mark) for line in lines}) == 1 and mark in lines[0]]
    if "," in even and len(even) > 1:
        others = "".join(even[1:])
        cells = [cell for line in lines[1:] for cell in re.split(f"[{others}]", line) if "," in cell]
        if all(_COMMA_WITHIN.fullmatch(cell) for cell in cells) or ", " in lines[0].split(even[1])[0]:
            even.remove(",")
    return even


def _score(counts: list[int]) -> tuple[int, int, int]:
    run = max((len(list(lines)) for present, lines in groupby(counts, bool) if present), default=0)
    even = max(((times, count) for count, times in Counter(counts).items() if count), default=(0, 0))
    return run, *even


def records_of(lines: Iterable[str], separator: str, first_line: int = 1) -> Iterator[tuple[Record, int]]:
    """Each record, with the number of the line after it. Quoted cells may span lines."""
    ended = False

    def terminated() -> Iterator[str]:
        nonlocal ended
        for line in lines:
            yield (line.replace("\t", " ").strip() if separator == " " else line) + "\n"
        ended = True

    reader, line = csv.reader(terminated(), delimiter=separator, skipinitialspace=True), first_line
    try:
        for cells in reader:
            if ended:
                break
            yield Record(line, cells), (line := first_line + reader.line_num)
        else:
            return
    except csv.Error:
        pass
    raise InputError(
        f"Line {line} opens a quote that is not closed, or has a cell of over "
        f"{csv.field_size_limit():,} characters. Close the quote, or shorten the cell."
    )
