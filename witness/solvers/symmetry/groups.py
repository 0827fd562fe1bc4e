"""Groups of symmetries, each given by a few permutations that generate it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness import native
from witness.model.cover import Cover
from witness.model.cover.bits import Integers, unpack
from witness.solvers import tuning
from witness.verification.symmetry import Images, keeps_cover

NAME = "symmetry"
"""The method that a result credits with what symmetry has found or proved."""


class ColumnOrbits(NamedTuple):
    """What a search for the symmetries of a cover has found."""

    leaders: Integers
    """For each column, the first of its orbit."""
    work: int
    is_finished: bool
    """Whether more work would have found no more."""


def work_of_looking(cover: Cover) -> int:
    """About the work of finding that a cover has no symmetry."""
    members = int(cover.hard.sizes.sum()) + len(cover.soft) * cover.columns // 2
    return tuning.WORK_PER_LOOK + 3 * cover.cells + tuning.WORK_PER_EDGE * members


def column_orbits(cover: Cover, most_work: int, pause: Callable[[int], None]) -> ColumnOrbits:
    """The orbits of a cover's columns, under those symmetries that are found and then pass their check."""
    cells = unpack(np.concatenate((cover.hard.bits, cover.soft)), cover.columns)
    if 2 * np.count_nonzero(cells) > cells.size:  # the complements have the same symmetries, and are shorter
        cells = ~cells
    places = np.flatnonzero(cells)
    starts = np.searchsorted(places, np.arange(len(cells) + 1) * cover.columns)
    members = (places - np.repeat(np.arange(len(cells)) * cover.columns, np.diff(starts))).astype(np.int32)
    colours = colours_of(cover.cost_list(), cover.needs(), cover.weights)
    found, work, is_finished = native.symmetry.automorphisms(starts, members, colours, most_work, pause)
    leaders, passes = np.arange(cover.columns), 1
    kept: list[Images] = []
    for images in found:
        columns, sets = images[: cover.columns], images[cover.columns :] - cover.columns
        if (leaders[columns] != leaders).any():
            passes += 1
            kept += [columns] if keeps_cover(cover, sets, columns) else []
            leaders = leaders_of(kept, cover.columns)
    return ColumnOrbits(leaders, work + passes * (tuning.WORK_PER_LOOK + 2 * cells.size), is_finished)


def colours_of(*kinds: Sequence[Any] | NDArray[Any]) -> Integers:
    """A colour for each item of each kind: equal for equal values, and higher for each later kind."""
    colours, used = [], 0
    for values in kinds:
        distinct, numbers = np.unique(values, return_inverse=True)
        colours.append(numbers + used)
        used += len(distinct)
    return np.concatenate(colours)


def leaders_of(generators: Sequence[Images], count: int) -> Integers:
    """For each of so many items, the first of its orbit.

    >>> leaders_of([np.array([0, 3, 2, 1, 4]), np.array([0, 1, 2, 4, 3])], 5).tolist()
    [0, 1, 2, 1, 1]
    """
    leaders, powers = np.arange(count), list(generators)
    while any((leaders[images] != leaders).any() for images in generators):
        for images in (*generators, *powers):
            leaders = np.minimum(leaders, leaders[images])
        leaders, powers = leaders[leaders], [images[images] for images in powers]  # to cross long cycles
    return leaders


def orbit_sizes(leaders: Integers) -> list[int]:
    """The number of items in each orbit, largest first."""
    return sorted(np.unique(leaders, return_counts=True)[1].tolist(), reverse=True)
