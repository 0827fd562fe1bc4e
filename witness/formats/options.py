"""The table options, checked. They name the rows and columns of a file as it was saved."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from decimal import Decimal
from fractions import Fraction
from functools import partial
from numbers import Real
from typing import Any, Literal, get_args

from witness.errors import InputError, quoted, unknown_name
from witness.formats.results.kinds import UNLISTED
from witness.formats.tables.grid import text_of
from witness.model.numbers import non_negative, whole
from witness.model.table.names import named_items

CellReading = Literal["labels", "sets", "genotypes"]
KINDS = (*get_args(CellReading), "numbers", "alike", "distinct")
KINDS += ("day-first", "month-first", "decimal-point", "decimal-comma")
"""What --read-as can say of a column."""
_OPPOSITES = (KINDS[:4], KINDS[4:6], KINDS[6:8], KINDS[8:])

_FILTERS = ("min_sample_call_rate", "min_call_rate", "min_maf", "max_heterozygosity")
_ALPHABETS = ("dna", "protein")
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Layout:
    """What the rows, columns and cells of a table mean. `witness.read` describes each option."""

    name_column: str | None = None
    no_names: bool = False
    prior_column: str | None = None
    group_column: str | None = None
    cost_row: str | None = None
    ignore_column: tuple[str, ...] = ()
    ignore_row: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    transpose: bool = False
    cells: CellReading | None = None
    tolerance: tuple[str, ...] = ()
    known: tuple[str, ...] = ()
    separator: str | None = None
    encoding: str | None = None
    group_file: str | None = None
    group_pattern: str | None = None
    literal: bool = False
    cost_file: str | None = None
    alphabet: str | None = None
    keep_filtered: bool = False
    min_sample_call_rate: str | None = None
    min_call_rate: str | None = None
    min_maf: str | None = None
    max_heterozygosity: str | None = None
    read_as: tuple[str, ...] = ()
    sheet: str | None = None
    header_line: int | None = None
    no_header: bool = False
    keep: tuple[str, ...] = ()

    @staticmethod
    def of(**options: object) -> "Layout":
        """Read options as users give them.

        >>> Layout.of(missing=[-1, "NA"], ignore_row="total").given()
        ['--ignore-row', '--missing']
        """
        defaults = {part.name: part.default for part in fields(Layout)}
        for key in options.keys() - defaults.keys():
            raise unknown_name("table option", key, ["format", *defaults])
        layout = Layout(
            **{
                key: _READERS[key](value) if key in _READERS else _like(defaults[key], value, key)
                for key, value in options.items()
                if value is not None
            }
        )
        layout._check()
        return layout

    def given(self) -> list[str]:
        """The flags of the options that are set."""
        changed = (part.name for part in fields(self) if getattr(self, part.name) != part.default)
        return [f"--{name.replace('_', '-')}" for name in changed]

    @property
    def keeps_everything(self) -> bool:
        """Whether what a file marks as failed or excluded is read all the same."""
        return self.literal or self.keep_filtered

    def filters(self) -> dict[str, Fraction]:
        """The bound of each filter that is set, under its flag, in the order in which they apply."""
        given = {f"--{name.replace('_', '-')}": getattr(self, name) for name in _FILTERS}
        return {flag: _rate(text, flag) for flag, text in given.items() if text is not None}

    def tolerances(self) -> dict[str | None, Fraction]:
        """The tolerance of each column that is named, and under `None` that of all the others."""
        found: dict[str | None, Fraction] = {}
        for item in self.tolerance:
            name, equals, text = item.rpartition("=")
            amount = non_negative(text, f"--tolerance of {quoted(name)}" if equals else "--tolerance")
            if found.setdefault(name.strip() if equals else None, amount) != amount:
                raise InputError(
                    f"--tolerance gives {quoted(name) if equals else 'all'} two values. Drop one."
                )
        return found

    @property
    def takes_cells_as_typed(self) -> bool:
        """Whether no convention applies to cells, so that nothing about them stops the run."""
        return self.literal or self.cells == "labels"

    def kinds(self, column: str | None) -> frozenset[str]:
        """What --read-as says of a column, or with `None` of all. The former overrules the latter."""
        given = [item.rpartition("=") for item in self.read_as]
        own = {kind for name, equals, kind in given if equals and name.strip() == column}
        overruled = {kind for group in _OPPOSITES if own.intersection(group) for kind in group}
        kinds = own | {kind for _, equals, kind in given if not equals} - overruled
        for group in _OPPOSITES:
            if len(both := [kind for kind in group if kind in kinds]) > 1:
                raise InputError(f"--read-as gives both {both[0]} and {both[1]}. Drop one of the two.")
        return frozenset(kinds)

    def _check(self) -> None:
        if self.cells not in (None, *get_args(CellReading)):
            raise InputError(f"--cells: {unknown_name('kind of cell', self.cells, get_args(CellReading))}")
        for pair in (
            ("--name-column", "--no-names"),
            ("--cost-row", "--cost-file"),
            ("--literal", "--read-as"),
            ("--group-pattern", "--group-file"),
            ("--group-pattern", "--group-column"),
        ):
            if set(pair) <= set(self.given()):
                raise InputError(f"{pair[0]} and {pair[1]} contradict each other. Drop one of the two.")
        for kind in {item.rpartition("=")[2] for item in self.read_as}.difference(KINDS):
            raise InputError(f"--read-as: {unknown_name('kind of cell', kind, KINDS)}")
        if both := set(self.known) & set(self.missing):
            raise InputError(f"--known and --missing both name {quoted(min(both))}. Drop one of the two.")
        if self.alphabet not in (None, *_ALPHABETS):
            raise InputError(f"--alphabet: {unknown_name('alphabet', self.alphabet, _ALPHABETS)}")
        self.tolerances()
        self.filters()


def as_recorded(options: Mapping[str, Any]) -> dict[str, Any]:
    """Keywords of `witness.read` as JSON values that mean the same."""
    layout = Layout.of(**{key: value for key, value in options.items() if key not in ("format", *UNLISTED)})
    return {key: x if type(x) in (str, bool) else getattr(layout, key, x) for key, x in options.items()}


def _like(default: object, value: object, option: str) -> Any:
    if default is False:
        if str(value) not in ("True", "False", "0", "1"):
            raise InputError(f"{option} is {quoted(value)}. Give true or false.")
        return str(value) in ("True", "1")
    if default is None:
        return _name(value, option)
    items = value if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
    return tuple(_name(item, option) for item in items)


def _name(value: object, option: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | Real | Decimal):
        raise InputError(f"{option} is {quoted(value)}. Give it as text, the way the file has it.")
    return text_of(value)


def _tolerance(value: object) -> Any:
    items = named_items(value)
    return _like((), value if items is None else [f"{name}={amount}" for name, amount in items], "tolerance")


def _read_as(value: Any) -> Any:
    items = named_items(value)
    return _like((), value if items is None else [f"{name}={kind}" for name, kind in items], "read_as")


def _header_line(value: object) -> int:
    is_numeral = isinstance(value, str) and value.isdecimal() and len(value) < 10
    return whole(int(str(value)) if is_numeral else value, "--header-line", least=1)


def _separator(value: object) -> str:
    mark = _SEPARATORS.get(str(value).lower(), value)
    if not isinstance(mark, str) or len(mark) != 1 or mark in '"\r\n\0':
        raise InputError(f"--separator is {quoted(value)}. Give one character, or tab or space.")
    return mark


def _encoding(value: object) -> str:
    name = _name(value, "encoding")
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding is {quoted(value)}. Give a name such as utf-8, cp1252 or utf-16."
        ) from None
    return name


def _rate(text: str, flag: str) -> Fraction:
    rate = non_negative(text.removesuffix("%"), flag) / (100 if text.endswith("%") else 1)
    if rate > (most := 0.5 if flag == "--min-maf" else 1):
        raise InputError(f"{flag} is {text[:60]}. Give a share from 0 to {most}, such as 0.1 or 10%.")
    return rate


def _file(flag: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{flag} is {quoted(value)}. Give the name of a file.")
    return os.fsdecode(value)


def _group_pattern(value: Any) -> str:
    try:
        pattern = re.compile(value)
    except (re.error, TypeError, OverflowError, RecursionError) as error:
        raise InputError(
            f"--group-pattern {quoted(value)} is no regular expression: {error}. Correct it."
        ) from None
    if not pattern.groups:
        raise InputError(f"--group-pattern {quoted(value)} captures nothing. Put ( ) round the group's part.")
    return ("(?i)" if pattern is value and pattern.flags & re.IGNORECASE else "") + str(pattern.pattern)


_READERS: dict[str, Callable[[Any], Any]] = {
    "tolerance": _tolerance,
    "read_as": _read_as,
    "header_line": _header_line,
    "separator": _separator,
    "encoding": _encoding,
    "group_file": partial(_file, "--group-file"),
    "cost_file": partial(_file, "--cost-file"),
    "alphabet": lambda value: _name(value, "alphabet").lower(),
    "group_pattern": _group_pattern,
}
