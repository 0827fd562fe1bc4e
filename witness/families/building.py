"""What the families share: refusing a large request before any work, and making the table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError
from witness.model.numbers import whole
from witness.model.table.concept_class import ConceptClass

MAX_ROWS = 2**21  # the most concepts, and the most instances, since each has a name
MAX_CELLS = 2**28
MOST_VARIABLES = 16
_LARGEST_EXPONENT = 64


def too_large(size: str) -> InputError:
    """The error that refuses a class of this size."""
    return InputError(
        f"This class would have {size}. A family is built with at most {MAX_ROWS:,} concepts, as many "
        f"instances and {MAX_CELLS:,} cells: give smaller parameters."
    )


def needs_an_oracle(concepts: int, instances: int) -> bool:
    """Whether a class of Boolean functions is too large to list. Raises if it is too large for an oracle."""
    if instances > 2**MOST_VARIABLES:
        check_class_size(concepts, instances)
    return not _can_be_listed(concepts, instances)


def _can_be_listed(concepts: int, instances: int) -> bool:
    return max(concepts, instances) <= MAX_ROWS and concepts * instances <= MAX_CELLS


def check_class_size(concepts: int, instances: int) -> None:
    """Refuse a class that is too large to build."""
    if not _can_be_listed(concepts, instances):
        raise too_large(f"{_shown(concepts)} concepts × {_shown(instances)} instances")


def checked_exponent(n: int, what: str) -> int:
    """Check the `n` of a class with 2^n of `what`, so that working out the class's size is safe."""
    n = whole(n, "n", least=1)
    if n > _LARGEST_EXPONENT:
        raise too_large(f"2^{_shown(n)} {what}")
    return n


def checked_variables(n: int) -> int:
    """Check the number of variables of an implicit class, whose truth tables are still written out."""
    if (n := whole(n, "n", least=1)) > MOST_VARIABLES:
        raise too_large(f"2^{_shown(n)} instances, where an oracle takes 2^{MOST_VARIABLES}")
    return n


def _shown(count: int) -> str:
    return f"{count:,}" if count < 10**24 else f"at least 2^{count.bit_length() - 1}"


def cube(n: int) -> NDArray[np.bool_]:
    """All rows of `n` bits, in counting order."""
    numbers = np.arange(2**n)
    return (
        np.array([(numbers >> shift) & 1 == 1 for shift in reversed(range(n))], np.bool_).reshape(n, 2**n).T
    )


def bit_strings(n: int) -> list[str]:
    """The names of the rows of `cube(n)`."""
    return [f"{number:0{n}b}" for number in range(2**n)]


def as_integer(flags: NDArray[np.bool_]) -> int:
    """A set of instances as an integer, with bit j for instance j."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def as_matrix(sets: Iterable[int], instances: int) -> NDArray[np.uint8]:
    """The sets as a matrix of 0s and 1s, with a row for each."""
    width = -(-instances // 8)
    octets = np.frombuffer(b"".join(members.to_bytes(width, "little") for members in sets), np.uint8)
    return np.unpackbits(octets.reshape(-1, width), axis=1, count=instances, bitorder="little")


def class_of(names: Mapping[int, str], instances: Sequence[str], **parts: Any) -> ConceptClass:
    """The class of some named sets of instances."""
    return ConceptClass(as_matrix(names, len(instances)), names.values(), instances, **parts)


def variable_names(n: int, prefix: str = "x") -> list[str]:
    """The names `x1` to `xn`."""
    return [f"{prefix}{number}" for number in range(1, n + 1)]


def grid_names(width: int, height: int) -> list[str]:
    """The names of a grid's points, row by row."""
    return [f"({x},{y})" for y in range(1, height + 1) for x in range(1, width + 1)]


def empty_concept(wanted: bool, name: str = "empty") -> dict[int, str]:
    """The empty set with its name, as an entry for `class_of`; no entry unless it is wanted."""
    return {0: name} if wanted else {}
