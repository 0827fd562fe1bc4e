"""Sets that one linear inequality cuts from a grid or from the Boolean cube."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.families.building import (
    MAX_CELLS,
    bit_strings,
    check_class_size,
    checked_exponent,
    class_of,
    cube,
    grid_names,
    too_large,
    variable_names,
)
from witness.families.halfspace import halfspaces
from witness.model.numbers import whole
from witness.model.table.concept_class import ConceptClass

# For n = 1 to 5, the largest weight that is needed. With these, the tests find the published counts.
_LARGEST_WEIGHTS = (1, 1, 2, 3, 5)


def threshold_functions(n: int) -> ConceptClass | Any:
    """The Boolean functions w · x ≥ t, each named with its smallest weights.

    From n = 6 on, this returns the implicit class `halfspaces(n)`.

    >>> threshold_functions(2).row("x1 - x2 >= 0")
    (1, 0, 1, 1)
    """
    n = checked_exponent(n, "instances")
    if n > len(_LARGEST_WEIGHTS):
        return halfspaces(n)
    normals = product(_signed(_LARGEST_WEIGHTS[n - 1]), repeat=n)
    return class_of(_cuts(cube(n).astype(np.int64), normals, variable_names(n)), bit_strings(n))


def halfplanes(width: int, height: int) -> ConceptClass:
    """The parts of a grid on one side of a line, the empty and the full one included.

    >>> halfplanes(2, 2).row("x + y >= 3")
    (0, 1, 1, 1)
    """
    width, height = whole(width, "width", least=1), whole(height, "height", least=1)
    if (width * height) ** 2 > MAX_CELLS:
        raise too_large(f"over {MAX_CELLS:,} cells")
    check_class_size(_count_halfplanes(width, height), width * height)
    points = np.array([(x, y) for y in range(1, height + 1) for x in range(1, width + 1)])
    # The order of the points changes only at a normal to a step between two of them, and the sum
    # of two neighbouring such normals lies strictly between them.
    normals = product(
        _signed(2 * height - 1 if width > 1 else 0), _signed(2 * width - 1 if height > 1 else 0)
    )
    return class_of(_cuts(points, normals, "xy"), grid_names(width, height))


def _count_halfplanes(width: int, height: int) -> int:
    """The number of halfplanes: two, and one for each ordered pair of points with none between them."""
    steps = product(_signed(width - 1), _signed(height - 1))
    return 2 + sum((width - abs(x)) * (height - abs(y)) for x, y in steps if gcd(x, y) == 1)


def _signed(largest: int) -> range:
    return range(largest, -largest - 1, -1)


def _cuts(
    points: NDArray[np.int64], normals: Iterable[tuple[int, ...]], variables: Sequence[str]
) -> dict[int, str]:
    """Every set `normal · point ≥ t`, named after the smallest normal that gives it."""
    names = {0: "false", (1 << len(points)) - 1: "true"}
    primitive = (normal for normal in normals if gcd(*normal) == 1)
    for normal in sorted(primitive, key=lambda normal: sum(map(abs, normal))):
        heights = (points @ normal).tolist()
        above, level = 0, max(heights)
        for point in sorted(range(len(points)), key=heights.__getitem__, reverse=True):
            if heights[point] < level and above not in names:
                names[above] = _inequality(normal, variables, level)
            above, level = above | 1 << point, heights[point]
    return names


def _inequality(normal: Sequence[int], variables: Sequence[str], level: int) -> str:
    """An inequality as text. It never opens with a minus, which a command line would take for an option."""
    terms = [(weight, variable) for weight, variable in zip(normal, variables, strict=True) if weight]
    sign = 1 if terms[0][0] > 0 else -1
    text = "".join(
        f" {'+' if sign * weight > 0 else '-'} {abs(weight) if abs(weight) > 1 else ''}{variable}"
        for weight, variable in terms
    )
    return f"{text.removeprefix(' + ')} {'>=' if sign > 0 else '<='} {sign * level}"
