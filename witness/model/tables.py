"""The kinds of table that a question can be asked of, and how a table is read as sets to hit."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError, quoted
from witness.model.cover.bits import pack, to_sparse
from witness.model.implicit import ImplicitClass, refuse_implicit
from witness.model.question import Question
from witness.model.set_system import SetSystem, frozen
from witness.model.table.concept_class import ConceptClass, check_plain
from witness.model.table.states import measured

Table = ConceptClass | ImplicitClass | SetSystem


class Unlisted(ABC):
    """A class with no table, such as the regular languages. It takes a table's place in jobs and files."""

    @abstractmethod
    def options(self) -> dict[str, Any]:
        """The options of this class that can change a result, as JSON values."""

    @abstractmethod
    def pose(self, question: Question) -> Any:
        """The `Problem` of answering a question about this class."""


def as_set_system(table: ConceptClass | SetSystem) -> SetSystem:
    """A set for each row of a table of counts: the columns where it has one above 0, and not unknown."""
    if isinstance(table, SetSystem):
        return table
    refuse_implicit(table)
    if not isinstance(table, ConceptClass):
        raise InputError(
            f"Expected a ConceptClass, not {type(table).__name__}. Build one with "
            "witness.ConceptClass(matrix) or witness.read(path), or give sets to witness.hitting_set."
        )
    check_plain(table, "A cover")
    counts = list(map(measured, table.labels))
    # The extra entry at the end is the one that the code of an unknown cell, -1, picks.
    is_count = np.array([*(isinstance(count, int | float) and count >= 0 for count in counts), True])
    if not is_count.all():
        _refuse(table, ~is_count[table.codes])
    covers = table.codes == 1 if table.is_binary else np.array([*map(bool, counts), False])[table.codes]
    starts, members = to_sparse(pack(covers))
    return SetSystem(table.instances, starts, frozen(members), table.costs, table.concepts)


def _refuse(table: ConceptClass, strange: NDArray[np.bool_]) -> None:
    if strange.any():
        row, column = divmod(int(strange.argmax()), len(table.instances))
        raise InputError(
            f"Row {quoted(table.concepts[row])} has {quoted(table.row(row)[column])} in column "
            f"{quoted(table.instances[column])}, but a cover needs 0 or 1 in every cell, or a count. "
            "Recode the column, leave it out with --ignore-column, or give --format pairs if each line "
            "names a column and a row that it covers."
        )
