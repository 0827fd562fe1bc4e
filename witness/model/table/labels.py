"""Cells as people write them, turned into small integer codes over one alphabet of labels."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError, quoted
from witness.model.limits import check_shape
from witness.model.numbers import exact
from witness.model.table.states import Label as Label
from witness.model.table.states import Range, State, one_label, place_of, span, states_of

Codes = NDArray[np.signedinteger[Any]]
UNKNOWN = -1

_WORDS: dict[str, Label | None] = {"": None, "?": None, "nan": None, "true": 1, "false": 0}
_WHOLE = re.compile(r"(-?(?:0|[1-9]\d{0,17}))(?:\.0+)?", re.ASCII)
_DECIMAL = re.compile(r"-?\d{1,17}\.\d{1,17}", re.ASCII)
_CELLS_PER_STEP = 1 << 22


class Coded:
    """A matrix of codes with its alphabet and its way to compare cells. `ConceptClass` takes it as it is."""

    def __init__(
        self, codes: Codes, labels: tuple[Label, ...], as_sets: bool = False, tolerance: Any = None
    ) -> None:
        self.codes, self.labels, self.as_sets, self.tolerance = codes, labels, as_sets, tolerance


def is_missing(value: Any) -> bool:
    """Whether a value is `None`, NaN, or the NA or NaT of pandas or NumPy."""
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return True
    return isinstance(value, Real | Decimal | np.datetime64 | np.timedelta64) and bool(value != value)


def as_label(cell: object) -> Label | None:
    """The label that a cell means, or `None` if it is unknown.

    >>> [as_label(cell) for cell in ("1", 1.0, "TRUE", "007", "2.5", "?", float("nan"))]
    [1, 1, 1, '007', 2.5, None, None]
    """
    if isinstance(cell, str):
        return _label_of_text(cell)
    if isinstance(cell, Integral | np.bool_) and not isinstance(cell, np.timedelta64):
        return int(cell)
    if is_missing(cell):
        return None
    if isinstance(cell, Real) and not isinstance(cell, np.timedelta64) and math.isfinite(cell):
        return int(float(cell)) if float(cell).is_integer() else float(cell)
    if isinstance(cell, Range):
        return span(cell.low, cell.high)
    if isinstance(cell, frozenset | set):
        return _label_of_set(cell)
    return _label_of_text(cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell))


def _label_of_text(cell: str) -> Label | None:
    text = str(cell).strip()
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if match := _WHOLE.fullmatch(text):
        return int(match[1])
    return float(text) if _DECIMAL.fullmatch(text) and repr(float(text)) == text else text


def _label_of_set(cells: Iterable[object]) -> Label | None:
    states: list[State] = []
    for label in map(exact_label, cells):
        if label is None:
            return None
        states += states_of(label)
    if not states:
        raise InputError("A cell is an empty set. Give it at least one state, or None if it is unknown.")
    return one_label(states)


def exact_label(cell: object) -> Label | None:
    """The label that a cell means.

    Unlike `as_label`, it rounds no fraction, and reads a float32 as it prints.
    """
    label = as_label(cell)
    if type(cell) in (int, float, np.float64, bool) or not isinstance(cell, Real):
        return label
    number = exact(cell, "A cell") if isinstance(label, int | float) else None
    return label if number is None else span(number, number)


def encode_cells(matrix: object) -> tuple[Codes, tuple[Label, ...]]:
    """A table's codes and its sorted alphabet. A 0/1 table's codes are its labels."""
    coded = coded_cells(matrix)
    return coded.codes, coded.labels


def coded_cells(matrix: object, exactly: bool = False) -> Coded:
    """Turn raw cells into codes. No number is rounded if `exactly`, or if any cell is a set or a range."""
    if isinstance(matrix, np.ndarray):
        if matrix.ndim != 2:
            raise InputError(f"The matrix has {matrix.ndim} dimensions. Give 2: concepts × instances.")
        check_shape(*matrix.shape)
        if np.ma.is_masked(matrix):
            return _encode_rows(matrix.tolist(), exactly)
        if matrix.dtype.kind in "biuf" and matrix.size:
            return _encode_numbers(np.asarray(matrix), exactly)
    return _encode_rows(_checked_rows(matrix), exactly)


def coded_positions(positions: Codes, cells: Sequence[object], exactly: bool = False) -> Coded:
    """The table whose cells are at these positions in a list of raw cells."""
    as_sets = any(issubclass(kind, frozenset | Range) for kind in set(map(type, cells)))
    translation, alphabet = alphabet_of(list(map(exact_label if exactly or as_sets else as_label, cells)))
    return Coded(translation[positions], alphabet, as_sets)


def alphabet_of(labels: Sequence[Label | None]) -> tuple[Codes, tuple[Label, ...]]:
    """The code of each of these labels, and the sorted alphabet that the codes point into."""
    known = {label for label in labels if label is not None}
    alphabet = (0, 1) if known <= {0, 1} else _in_order(known)
    code_of: dict[Label | None, int] = {label: code for code, label in enumerate(alphabet)}
    codes = [code_of.get(label, UNKNOWN) for label in labels]
    return np.array(codes, dtype=np.min_scalar_type(-len(alphabet))), alphabet


def _in_order(labels: set[Label]) -> tuple[Label, ...]:
    """Sort labels as `place_of` does. Plain ones are sorted without that key, which is slow for a million."""
    numbers = sorted(label for label in labels if isinstance(label, int | float))
    texts = sorted(label for label in labels if isinstance(label, str))
    return (*numbers, *texts, *sorted(labels.difference(numbers, texts), key=place_of))


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    """Cut the rows into slices that are small enough for temporary arrays to take little memory."""
    step = max(1, _CELLS_PER_STEP // max(1, columns))
    return (slice(start, start + step) for start in range(0, rows, step))


def _encode_numbers(matrix: NDArray[Any], exactly: bool) -> Coded:
    if matrix.dtype.kind != "f" and matrix.min() >= 0 and matrix.max() <= 1:
        return Coded(matrix.astype(np.int8, order="C"), (0, 1))
    blocks = list(row_blocks(*matrix.shape))
    values = np.unique(np.concatenate([np.unique(matrix[block]) for block in blocks]))
    distinct = coded_positions(np.arange(len(values)), list(values), exactly)
    codes = np.empty(matrix.shape, distinct.codes.dtype)
    for block in blocks:
        codes[block] = distinct.codes[np.searchsorted(values, matrix[block])]
    return Coded(codes, distinct.labels)


def _checked_rows(matrix: object) -> list[Any]:
    if not isinstance(matrix, Iterable) or isinstance(matrix, str | bytes | dict):
        raise InputError(
            f"The matrix is {quoted(matrix)}. Give a 2-D array, a list of rows or a DataFrame; "
            "to open a file, use witness.read."
        )
    rows = list(matrix)
    for number, row in enumerate(rows, start=1):
        if not isinstance(row, Sequence | np.ndarray):
            raise InputError(f"Row {number} is {quoted(row)}. Give each row as a list of labels.")
        if len(row) != len(rows[0]):
            raise InputError(
                f"Row {number} has {len(row)} labels but row 1 has {len(rows[0])}. "
                "Give every row one label for each instance, with ? for an unknown one."
            )
    return rows


class Numbering(dict[object, int]):
    """A dictionary that gives each new cell the next position."""

    def __missing__(self, cell: object) -> int:
        self[cell] = len(self)
        return len(self) - 1


def _encode_rows(rows: list[Any], exactly: bool) -> Coded:
    width = len(rows[0]) if rows else 0
    check_shape(len(rows), width)
    numbering = Numbering()
    positions = np.empty((len(rows), width), np.int32)
    for number, row in enumerate(rows):
        try:
            positions[number] = list(map(numbering.__getitem__, row))
        except TypeError:
            raise InputError(
                f"Row {number + 1} has a list, set or mapping in a cell. "
                "Make each label a number, a text, a frozenset or a witness.Range."
            ) from None
    return coded_positions(positions, list(numbering), exactly)
