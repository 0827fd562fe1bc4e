"""Reading OR-Library's set-cover files. Their rows are the sets to hit and their columns the elements.

A file is a run of numbers, with line breaks anywhere, in one of three layouts:

- orlib: the counts of rows and columns, each column's cost, and for each row a count and that many columns;
- rail: the same two counts, and for each column its cost, a count and that many rows;
- steiner: the counts of columns and rows, and for each row three columns.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError, quoted
from witness.formats.limits import check_members
from witness.formats.options import Layout
from witness.formats.sets.set_lists import check_claims, in_blocks, numbered_system
from witness.formats.source import Source
from witness.formats.tables.matrix import first_rows
from witness.model.cover.bits import Integers
from witness.model.numbers import non_negative
from witness.model.set_system import SetSystem, gathered
from witness.model.table.names import numbered

_FEWEST_TELLING = 10  # with fewer columns, a damaged file may fit the rail layout by chance
_ROOMY = 100  # more bytes than any file spends on each of its numbers
_LARGEST = 10**17  # numbers below this are parsed in bulk


class _NumberRun:
    """A text's words. A whole number stands as itself, and any other word as -1, -2, … in `_others`."""

    def __init__(self, text: str) -> None:
        self._text, self._others = text, dict[str, int]()
        self.values = np.concatenate([np.empty(0, np.int64), *map(self._parsed, in_blocks(text, 0))])
        self.first, self.second = self.whole(0, "the header"), self.whole(1, "the header")

    def _parsed(self, block: str) -> Integers:
        if not block.encode().translate(None, b"0123456789 \t\n") and not block.isspace():
            numbers = np.fromstring(block, np.int64, sep=" ")
            if numbers.max() < _LARGEST:
                return numbers
        return np.array(list(map(self._value, block.split())), np.int64)

    def _value(self, word: str) -> int:
        if word.isascii() and word.isdigit() and len(word) < 18:
            return int(word)
        return self._others.setdefault(word, -1 - len(self._others))

    def located(self, place: int) -> tuple[int, str]:
        """The line of a word, and the word."""
        line = 1
        for block in in_blocks(self._text, 0):
            if place < (count := len(block.split())):
                word = next(islice(re.finditer(r"\S+", block), place, None))
                return line + block.count("\n", 0, word.start()), word[0]
            place, line = place - count, line + block.count("\n")
        return self._text.rstrip().count("\n") + 1, ""

    def check_has(self, count: int, what: str) -> None:
        if count > len(self.values):
            raise InputError(
                f"The file ends on line {self.located(count)[0]}, within {what}. Check that it is complete, "
                "or give --format if it is no OR-Library set-cover file."
            )

    def check_ends(self, count: int, what: str) -> None:
        if count < len(self.values):
            line, word = self.located(count)
            raise InputError(
                f"Line {line} has {quoted(word)} after the last of {what}. Correct the header, or "
                "give --format if this is no OR-Library set-cover file."
            )

    def whole(self, place: int, what: str) -> int:
        self.check_has(place + 1, what)
        if (number := int(self.values[place])) < 0:
            line, word = self.located(place)
            raise InputError(f"Line {line} has {quoted(word)}. Write a whole number there, in digits only.")
        return number

    def lists(self, start: int, count: int, kind: str, most: int, lead: int = 0) -> tuple[Integers, Integers]:
        """Read lists up to the end, each after `lead` other words and its length.

        Returns the place of each length, and the numbers of all the lists in a row.
        """
        heads, place, values = [], start, self.values.data
        for number in range(1, count + 1):
            place += lead
            size = values[place] if place < len(values) else -1
            if not 0 <= size <= most or place + size >= len(values):
                if self.whole(place, f"{kind} {number}") > most:
                    where = f"{kind.title()} {number} (line {self.located(place)[0]})"
                    raise InputError(f"{where} claims {size:,} of only {most:,}. Correct it.")
                self.check_has(place + size + 1, f"{kind} {number}")
            heads.append(place)
            place += size + 1
        self.check_ends(place, f"{count:,} {kind}s")
        is_member, places = np.ones(place, bool), np.array(heads, np.int64)
        is_member[:start] = is_member[places] = is_member[places - lead] = False
        return places, self.members(is_member, most)

    def members(self, is_member: NDArray[np.bool_], most: int) -> Integers:
        check_members(int(is_member.sum()))
        if (is_wrong := is_member & ((self.values < 1) | (self.values > most))).any():
            line, word = self.located(int(is_wrong.argmax()))
            raise InputError(f"Line {line} has {quoted(word)}. Give a whole number from 1 to {most} there.")
        return self.values[is_member]

    def costs(self, places: Integers) -> tuple[Fraction, ...] | None:
        """The costs at these places, unless all are 1."""
        distinct, first, inverse = np.unique(self.values[places], return_index=True, return_inverse=True)
        others = list(self._others)
        amounts = [
            non_negative(value if value >= 0 else others[-1 - value], f"The cost of column {column + 1}")
            for value, column in zip(distinct.tolist(), first.tolist(), strict=True)
        ]
        return None if set(amounts) <= {1} else tuple(amounts[number] for number in inverse.tolist())


def _by_rows(numbers: _NumberRun) -> SetSystem:
    rows, columns = numbers.first, numbers.second
    check_claims(rows, columns)
    numbers.check_has(2 + columns, "the costs")
    costs = numbers.costs(np.arange(2, 2 + columns))
    heads, members = numbers.lists(2 + columns, rows, "row", columns)
    return numbered_system(numbers.values[heads], members, columns, costs)


def _by_columns(numbers: _NumberRun) -> SetSystem:
    rows, columns = numbers.first, numbers.second
    check_claims(rows, columns)
    heads, owners = numbers.lists(2, columns, "column", rows, lead=1)
    members = np.repeat(np.arange(columns), numbers.values[heads])
    sets = gathered(owners - 1, members, rows, columns)
    return SetSystem(numbered(columns), *sets, numbers.costs(heads - 1))


def _by_triples(numbers: _NumberRun) -> SetSystem:
    columns, rows = numbers.first, numbers.second
    check_claims(rows, columns)
    numbers.check_has(2 + 3 * rows, f"row {(len(numbers.values) + 1) // 3}")
    numbers.check_ends(2 + 3 * rows, f"{rows:,} rows")
    members = numbers.members(np.arange(len(numbers.values)) >= 2, columns)
    return numbered_system(np.full(rows, 3), members, columns)


_LAYOUTS: dict[str, Callable[[_NumberRun], SetSystem]] = {
    "orlib": _by_rows,
    "rail": _by_columns,
    "steiner": _by_triples,
}
_DESCRIPTIONS = {"rail": "listed by column, as the rail files are", "steiner": "listed as triples"}


def _fitting(numbers: _NumberRun) -> dict[str, SetSystem]:
    fitting = {}
    for name, read in _LAYOUTS.items():
        with suppress(InputError):
            fitting[name] = read(numbers)
    return fitting


def _layouts_of_lines(source: Source, numbers: _NumberRun) -> list[str]:
    """The layouts, other than the usual one, that have a record on each of the first lines."""
    header, *lines = [line.split() for line in first_rows(source)] or [[]]
    if len(header) != 2 or not lines:
        return []
    lines = lines[:-1] if len(lines) > 4 else lines  # the last may be cut short
    words = {word for line in lines for word in line[:3] if re.fullmatch("[0-9]{1,9}", word)}
    columns = {word for word in words if int(word) <= numbers.first}
    fits = {
        "rail": all(line[1:2] == [str(len(line) - 2)] for line in lines),
        "steiner": all(len(line) == len(set(line)) == 3 and set(line) <= columns for line in lines),
    }
    return [name for name, fit in fits.items() if fit]


def is_orlib(source: Source) -> bool:
    """Whether a text looks like an OR-Library file."""
    rows = [line.split() for line in first_rows(source)]
    if not rows or not all(word.isascii() and word.isdigit() for word in rows[0]):
        return False
    is_even = len(set(map(len, rows))) == 1
    if (not is_even or len(rows) == 1) and len(rows[0]) == 2 and not set(rows[0]) <= {"0", "1"}:
        return True
    counts = [word for row in rows[:2] for word in row[:2]][:2]
    if not all(re.fullmatch("[1-9][0-9]{,7}", word) for word in counts):
        return False
    if len(counts) == 2 and (int(counts[0]) + 1) * (int(counts[1]) + 1) * _ROOMY < len(source.head):
        return False  # a large matrix that starts with small numbers need not be parsed to see that
    try:
        return len(_by_rows(_NumberRun(source.text))) > 0
    except InputError:
        return False


def read_orlib(source: Source, layout: Layout) -> SetSystem:
    """Read the sets of an OR-Library file, in whichever layout its numbers fit."""
    numbers = _NumberRun(source.text)
    fitting, by_lines = _fitting(numbers), _layouts_of_lines(source, numbers)
    by_chance = {"steiner", *["rail"] * (numbers.second < _FEWEST_TELLING)}.difference(by_lines)
    names = [name for name in fitting if name not in by_chance]
    if not names:
        return _LAYOUTS[by_lines[0] if by_lines else "orlib"](numbers)  # this raises the error
    widths = [len(line.split()) for line in first_rows(source)]
    names += ["matrix"] * (len(widths) > 1 and len(set(widths)) == 1)
    if len(names) > 1 and not (names[0] == "orlib" and (source.is_declared or layout.literal)):
        choices = " or ".join(f"--format {name}" for name in names)
        raise InputError(f"The numbers fit more than one layout. Say which they are in, with {choices}.")
    source.notes += [_DESCRIPTIONS[names[0]]] if names[0] in _DESCRIPTIONS else []
    return fitting[names[0]]


def read_rail(source: Source, layout: Layout) -> SetSystem:
    """Read a file that lists each column's cost and rows."""
    return _by_columns(_NumberRun(source.text))


def read_steiner(source: Source, layout: Layout) -> SetSystem:
    """Read a file that lists three columns for each row."""
    return _by_triples(_NumberRun(source.text))
