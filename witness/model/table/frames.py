"""The cells and names of a pandas or polars DataFrame, for `ConceptClass` and `witness.read` alike.

Each column is read by itself: one array of them all would round large whole numbers to floats.
"""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError, WitnessWarning, listed, quoted
from witness.model.limits import check_shape
from witness.model.table.labels import Coded, Codes, Numbering, coded_cells, coded_positions
from witness.model.table.names import in_order_of, is_numbering, named_items, repeated, told_apart


def is_frame(table: object) -> bool:
    """Whether a table is a DataFrame."""
    return hasattr(table, "columns") and hasattr(table, "to_numpy")


def is_one_array(frame: Any) -> bool:
    """Whether one call of `to_numpy` reads a frame exactly, as it does for pandas' numbers of one kind."""
    if not hasattr(frame, "iloc"):
        return not hasattr(frame, "get_columns")
    kinds = {dtype.kind if isinstance(dtype, np.dtype) else "O" for dtype in set(frame.dtypes)}
    return len(kinds) == 1 and kinds <= set("biuf")


def coded_frame(frame: Any, exactly: bool) -> Coded:
    """Turn a DataFrame's cells into codes. No number is rounded if `exactly`."""
    if is_one_array(frame):
        return coded_cells(frame.to_numpy(), exactly)
    return coded_positions(*cells_by_column(frame), exactly)


def cells_by_column(frame: Any) -> tuple[Codes, list[object]]:
    """Each cell's position in a list of the distinct values, and that list."""
    check_shape(*frame.shape)
    numbering, cells = Numbering(), np.empty(frame.shape, np.int32, order="F")
    is_pandas = hasattr(frame, "iloc")
    columns = (column for _, column in frame.items()) if is_pandas else frame.get_columns()
    for number, column in enumerate(columns):
        try:
            positions, values = _of_pandas(column) if is_pandas else _of_polars(column)
            texts = [str(value) if isinstance(value, bool | np.bool_) else value for value in values]
            cells[:, number] = np.array([numbering[value] for value in texts], np.int32)[positions]
        except TypeError:
            raise InputError(
                f"The column {quoted(column.name)} has a list, set or mapping in a cell. "
                "Make each a number, a text, a frozenset or a witness.Range."
            ) from None
    return np.ascontiguousarray(cells, np.min_scalar_type(-len(numbering) - 1)), list(numbering)


def _of_pandas(column: Any) -> tuple[Codes, list[object]]:
    positions, distinct = column.factorize()
    return positions, [*distinct.tolist(), *([None] if (positions < 0).any() else [])]


def _of_polars(column: Any) -> tuple[Codes, list[object]]:
    array: NDArray[Any] = column.to_numpy()
    is_exact = array.dtype.kind in "biumM" or (array.dtype.kind == "f" and column.dtype.is_float())
    if array.ndim != 1 or not is_exact:
        return np.arange(len(column)), column.to_list()
    distinct, positions = np.unique(array, return_inverse=True)
    return positions, [_time(value) for value in distinct] if array.dtype.kind in "mM" else distinct.tolist()


def _time(value: Any) -> object:
    """The text of a NumPy time, as Python writes it unless that drops nanoseconds; `None` for NaT."""
    if np.isnat(value):
        return None
    coarse = value.astype(f"{value.dtype.kind}8[us]") if np.datetime_data(value.dtype)[0] == "ns" else value
    return str(coarse.item() if coarse == value else value)


def axis_names(axis: Any) -> list[str] | None:
    """The names in a pandas index, made distinct, or `None` if the index is just 0, 1, 2, …."""
    if axis is None or is_numbering(axis):
        return None
    names = [str(name) for name in axis]
    if repeats := repeated(names):
        message = f"Repeated names are told apart by #2, #3, …: {listed(repeats)}."
        warnings.warn(message, WitnessWarning, stacklevel=4)
    return told_apart(names)


def names_along(axis: Any, given: Any, kind: str) -> Any:
    """The names of a frame's rows or columns. Those given in a mapping or Series replace its own by name."""
    if given is None:
        return axis_names(axis)
    if axis is None or named_items(given) is None:
        return given
    return in_order_of(told_apart(map(str, axis)), given, "new name", kind)
