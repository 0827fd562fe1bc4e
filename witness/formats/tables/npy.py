"""Reading and writing NumPy's .npy arrays. Pickled objects are never loaded."""

import math
from io import BytesIO
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError
from witness.formats.limits import MAX_LABELS, check_labels
from witness.formats.options import Layout
from witness.formats.source import Source
from witness.formats.tables.cells import blocks, translated
from witness.formats.tables.grid import Grid
from witness.model.limits import check_shape
from witness.model.table.concept_class import ConceptClass, check_plain
from witness.model.table.labels import encode_cells

_EXACT_IN_FLOAT = 2**53


def read_npy(source: Source, layout: Layout) -> Grid:
    """Read a .npy file into a grid. Its header is checked before anything is allocated."""
    data = source.data()
    stream = BytesIO(data)
    try:
        is_first_version = np.lib.format.read_magic(stream) == (1, 0)
        read = (
            np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
        )
        shape, is_by_column, dtype = read(stream)
    except (ValueError, SyntaxError, TypeError, TokenError):
        raise InputError(
            "This is not a .npy file, or it is damaged. Save it again with numpy.save."
        ) from None
    if len(shape) != 2 or min(shape) < 1:
        raise InputError(f"The array has the shape {shape}. Give a 2-D array of concepts × instances.")
    check_shape(shape[0], shape[1], "The array")
    if dtype.kind not in "biufUS" or not dtype.itemsize:
        raise InputError(f"The array has the type {dtype}. Save it as numbers, booleans or text.")
    if len(data) - stream.tell() != math.prod(shape) * dtype.itemsize:
        raise InputError(f"The file's size does not fit the shape {shape}. Save it again with numpy.save.")
    array = np.frombuffer(data, dtype, offset=stream.tell())
    grid = array_grid(array.reshape(shape, order="F" if is_by_column else "C"))
    grid.is_typed = True
    return grid


def array_grid(array: NDArray[Any]) -> Grid:
    """The grid of a 2-D array."""
    if (
        array.size > MAX_LABELS
        and array.itemsize > 2
        and array.dtype != object
        and not _has_narrow_range(array)
    ):
        parts = [np.unique(array[block]) for block in blocks(*array.shape)]
        check_labels(len(np.unique(np.concatenate(parts))))
    codes, labels = encode_cells(array)
    return Grid(codes, [*labels, None])


def _has_narrow_range(array: NDArray[Any]) -> bool:
    return array.dtype.kind in "iu" and int(array.max()) - int(array.min()) < MAX_LABELS


def write_npy(cls: ConceptClass, stream: BinaryIO) -> None:
    """Write the labels, in the smallest type that holds them. An unknown cell is NaN, or ? among text."""
    check_plain(cls, "A .npy file", "Save the class as .json.")
    labels = cls.labels
    largest = max(abs(label) if isinstance(label, int | float) else math.inf for label in labels)
    if largest < 2**63 and not cls.has_unknown_cells and all(isinstance(label, int) for label in labels):
        values = np.array(labels, np.min_scalar_type(-int(largest) - 1))
    elif largest <= _EXACT_IN_FLOAT:
        values = np.array([*labels, np.nan], np.float16 if cls.is_binary else np.float64)
    else:
        values = np.array([*map(str, labels), "?"])
    np.save(stream, translated(cls.codes, values), allow_pickle=False)
