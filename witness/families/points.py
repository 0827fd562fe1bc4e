"""Sets of points: on their own, on a line and on a grid."""

from itertools import combinations, combinations_with_replacement
from math import comb

from witness.families.building import (
    check_class_size,
    checked_exponent,
    class_of,
    empty_concept,
    grid_names,
    variable_names,
)
from witness.model.numbers import whole
from witness.model.table.concept_class import ConceptClass


def singletons(n: int, empty: bool = False) -> ConceptClass:
    """Each of n points alone.

    >>> singletons(2, empty=True).concepts
    ('{x1}', '{x2}', 'empty')
    """
    n = whole(n, "n", least=1)
    check_class_size(n + bool(empty), n)
    return class_of(
        {1 << point: _set_name([point]) for point in range(n)} | empty_concept(empty), variable_names(n)
    )


def powerset(n: int) -> ConceptClass:
    """All 2^n subsets of n points.

    >>> powerset(2).concepts
    ('empty', '{x1}', '{x2}', '{x1,x2}')
    """
    n = checked_exponent(n, "concepts")
    check_class_size(2**n, n)
    subsets = (list(points) for size in range(n + 1) for points in combinations(range(n), size))
    return class_of(
        {sum(1 << point for point in points): _set_name(points) for points in subsets}, variable_names(n)
    )


def thresholds(n: int) -> ConceptClass:
    """The n + 1 sets x ≥ t on the points 1 to n.

    >>> thresholds(3).row("x >= 2")
    (0, 1, 1)
    """
    n = whole(n, "n", least=1)
    check_class_size(n + 1, n)
    return class_of({_run(first, n): f"x >= {first}" for first in range(1, n + 2)}, variable_names(n, ""))


def intervals(n: int, empty: bool = False) -> ConceptClass:
    """The runs of consecutive points among 1 to n.

    >>> intervals(4).row("[2,3]")
    (0, 1, 1, 0)
    """
    n = whole(n, "n", least=1)
    check_class_size(comb(n + 1, 2) + bool(empty), n)
    return class_of(
        {_run(*ends): _span_name(ends) for ends in _spans(n)} | empty_concept(empty), variable_names(n, "")
    )


def rectangles(width: int, height: int, empty: bool = False) -> ConceptClass:
    """The axis-parallel rectangles of a grid.

    >>> rectangles(2, 2).row("[2,2]x[1,2]")
    (0, 1, 0, 1)
    """
    width, height = whole(width, "width", least=1), whole(height, "height", least=1)
    check_class_size(comb(width + 1, 2) * comb(height + 1, 2) + bool(empty), width * height)
    first_columns = {ys: sum(1 << width * row for row in range(ys[0] - 1, ys[1])) for ys in _spans(height)}
    names = {
        _run(*xs) * column: f"{_span_name(xs)}x{_span_name(ys)}"
        for xs in _spans(width)
        for ys, column in first_columns.items()
    }
    return class_of(names | empty_concept(empty), grid_names(width, height))


def warmuth() -> ConceptClass:
    """Warmuth's class, the rotations of 11000 and 11010, whose RTD exceeds its VC dimension.

    >>> len(warmuth())
    10
    """
    rows = [row[-shift:] + row[:-shift] for row in ("11000", "11010") for shift in range(5)]
    return ConceptClass(rows, [_set_name([j for j, bit in enumerate(row) if bit == "1"]) for row in rows])


def _set_name(points: list[int]) -> str:
    return "{" + ",".join([f"x{point + 1}" for point in points]) + "}" if points else "empty"


def _spans(n: int) -> list[tuple[int, int]]:
    return list(combinations_with_replacement(range(1, n + 1), 2))


def _span_name(ends: tuple[int, int]) -> str:
    return f"[{ends[0]},{ends[1]}]"


def _run(first: int, last: int) -> int:
    return (1 << last) - (1 << first - 1)
