"""How questions divide a set of concepts, for the keys of least depth and of least expected depth.

A concept goes down the branch of each state that its cell allows, so the parts of a split may overlap. A part
that lies within another is left out: the other's key serves it too, and takes no concept deeper.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from witness.solvers.turns import UNCOUNTED, Steps
from witness.theory.dimensions.rivalry import Rivalry, first_in


class Split(NamedTuple):
    """How a question divides a set of concepts."""

    column: int
    parts: list[tuple[int, int, int]]
    """For each answer, the largest first: its number of concepts, its place in the column, and its set."""


class Splitter:
    """Divides sets of concepts by the answers to each question. Run `prepare` before anything else.

    `questions` gives for each question the concepts that could give each answer, and `column_of` its column.
    """

    def __init__(
        self, rivalry: Rivalry, questions: Iterable[list[int]], column_of: Callable[[int], int]
    ) -> None:
        self._rivalry, self._questions, self.column_of = rivalry, questions, column_of
        self.all_rivals = rivalry.cls.groups is None and not (rivalry.skip_inseparable and rivalry.overlaps)
        """Whether every two of `concepts` must be told apart."""
        self.concepts = (
            sum(1 << row for row in rivalry.distinct_rows) if self.all_rivals else rivalry.everyone
        )
        self.columns: list[Split] = []
        self.is_prepared = False
        self._alike: list[list[int]] = []
        """For each row, two sets: the rows that have the same rivals, and those rivals."""

    def prepare(self) -> Steps:
        """Find each question's answers."""
        kinds: dict[int, list[int]] = {}
        for row in range(0 if self.all_rivals else len(self._rivalry.cls)):
            rivals = self._rivalry.rivals(row)
            self._alike.append(kinds.setdefault(rivals, [0, rivals]))
            self._alike[row][0] |= 1 << row
            yield UNCOUNTED
        for question, wholes in enumerate(self._questions):
            self.columns.append(Split(question, [(0, place, whole) for place, whole in enumerate(wholes)]))
            yield UNCOUNTED
        self.is_prepared = True

    def is_settled(self, concepts: int) -> bool:
        """Whether a set holds no two rivals."""
        if self.all_rivals:
            return concepts.bit_count() <= 1
        left = concepts
        while left:
            alike, rivals = self._alike[first_in(left)]
            if rivals & concepts:
                return False
            left &= ~alike
        return True

    def blocks(self, concepts: int) -> Iterator[int]:
        """Yield disjoint parts of a set, such that any two concepts of different parts are rivals."""
        while concepts:
            row = first_in(concepts)
            alike, rivals = (1 << row, ~(1 << row)) if self.all_rivals else self._alike[row]
            yield concepts & alike
            concepts &= rivals

    def splits(self, concepts: int, columns: list[Split]) -> list[Split]:
        """Each distinct way in which a column divides a set, the most even first."""
        distinct: dict[frozenset[int], Split] = {}
        overlaps = self._rivalry.overlaps
        for column, wholes in columns:
            parts = [(part.bit_count(), at, part) for _, at, whole in wholes if (part := whole & concepts)]
            if len(parts) > 1:
                parts.sort(reverse=True)
                if not overlaps or len(parts := _outermost(parts)) > 1:
                    distinct.setdefault(frozenset([part for _, _, part in parts]), Split(column, parts))
        return sorted(distinct.values(), key=lambda split: (split.parts[0][0], split.column))


def _outermost(parts: list[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    kept, union = list[tuple[int, int, int]](), 0
    for entry in parts:
        if entry[2] & ~union or all(entry[2] & ~larger for _, _, larger in kept):
            kept.append(entry)
            union |= entry[2]
    return kept
