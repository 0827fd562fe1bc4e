"""What the definitions say about one class. Sets of concepts are integers, with bit r for row r."""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError, VerificationError, quoted
from witness.model.table.concept_class import ConceptClass
from witness.model.table.label_json import label_from_json
from witness.model.table.labels import UNKNOWN
from witness.model.table.states import State, states_of
from witness.verification.cells import CellComparison

Value = TypeVar("Value")

_CACHED_BITS = 1 << 31
_JSON_NAMES: dict[type, str] = {dict: "an object", list: "a list", str: "a text", int: "a whole number"}


def require(holds: object, complaint: str) -> None:
    """Reject a claim that does not hold."""
    if not holds:
        raise VerificationError(complaint)


def shaped(value: object, kind: type[Value], what: str) -> Value:
    """Check that a part of the evidence has this type, and return it."""
    if not isinstance(value, kind) or isinstance(value, bool):
        raise InputError(f"{what} is {quoted(value)}, not {_JSON_NAMES[kind]}. Save the result again.")
    return value


def part(holder: object, key: str, kind: type[Value]) -> Value:
    """Check that an object of the evidence has a member of this type, and return the member."""
    return shaped(shaped(holder, dict, f"The holder of {key!r}").get(key), kind, repr(key))


def label_of(labelled: object) -> Any:
    """The label of an example or an answer."""
    label = shaped(labelled, dict, "An example").get("label")
    return label if type(label) is int else label_from_json(label, lambda plain: plain)


class Facts:
    """Answers questions about labels and rivals straight from the table."""

    def __init__(self, cls: ConceptClass, skip_inseparable: bool) -> None:
        self.cls, self.skip_inseparable = cls, skip_inseparable
        self.everyone = (1 << len(cls)) - 1
        remembered = lru_cache(_CACHED_BITS // len(cls))
        self.contradicted = remembered(self._find_contradicted)
        self.rivals = remembered(self._find_rivals)
        self.answers = cache(self._find_answers)
        self._comparison = None if cls.is_plain else CellComparison(cls)
        self._group = remembered(self._find_group)
        self._rows = {name: row for row, name in enumerate(cls.concepts)}
        self._columns = {name: column for column, name in enumerate(cls.instances)}
        self._codes = {label: code for code, label in enumerate(cls.labels)}

    @cached_property
    def distinct(self) -> int:
        """A set with one row for each distinct pattern of labels."""
        flags = np.zeros(len(self.cls), np.bool_)
        flags[list({codes.tobytes(): row for row, codes in enumerate(self.cls.codes)}.values())] = True
        return _set_of(flags)

    def row(self, name: object) -> int:
        """The row of a concept that the evidence names."""
        require(shaped(name, str, "A concept's name") in self._rows, f"There is no concept {quoted(name)}.")
        return self._rows[str(name)]

    def column(self, name: object) -> int:
        """The column of an instance that the evidence names."""
        require(
            shaped(name, str, "An instance's name") in self._columns, f"There is no instance {quoted(name)}."
        )
        return self._columns[str(name)]

    def code(self, labelled: object) -> int:
        """The code of the label of an example or an answer."""
        label = label_of(labelled)
        require(label in self._codes, f"No cell has {quoted(label)}.")
        return self._codes[label]

    def concepts(self, names: Iterable[object]) -> int:
        """The set of the concepts that the evidence names."""
        return sum(1 << row for row in set(map(self.row, names)))

    def name(self, concepts: int) -> str:
        """The name of a set's first member, for a message."""
        return quoted(self.cls.concepts[next(iter(members(concepts)))])

    def all_examples(self, row: int, positive: bool = False) -> dict[int, int]:
        """For each column where a concept may be shown, the concepts that its example refutes."""
        return {
            column: self.contradicted(column, code)
            for column, code in enumerate(self.cls.codes[row].tolist())
            if (code == 1 if positive else code != UNKNOWN)
        }

    def refutable(self, row: int, positive: bool = False) -> int:
        """The concepts that some example of this one refutes."""
        refuted = 0
        for fallen in self.all_examples(row, positive).values():
            refuted |= fallen
        return refuted

    def refuted(self, row: int, examples: object, positive: bool) -> int:
        """The concepts that the examples refute. They must be this concept's own."""
        refuted = 0
        for example in shaped(examples, list, "A set of examples"):
            column, code = self.column(part(example, "instance", str)), self.code(example)
            if self.cls.codes.item(row, column) != code or (positive and code != 1):
                kind = "a positive example" if positive else "an example"
                raise VerificationError(f"{quoted(example)} is not {kind} of {self.name(1 << row)}.")
            refuted |= self.contradicted(column, code)
        return refuted

    def _find_contradicted(self, column: int, code: int) -> int:
        if self._comparison is not None:
            return _set_of(self._comparison.refuted(column, self.cls.labels[code], np.arange(len(self.cls))))
        return _set_of(~np.isin(self.cls.codes[:, column], (code, UNKNOWN)))

    def _find_answers(self, column: int) -> dict[State, int]:
        """For each state that occurs in a column, the concepts that could have it."""
        codes, allowing = self.cls.codes[:, column], dict[State, list[int]]()
        for code in set(codes.tolist()) - {UNKNOWN}:
            for state in states_of(self.cls.labels[code]):
                allowing.setdefault(state, [UNKNOWN]).append(code)
        return {state: _set_of(np.isin(codes, some)) for state, some in allowing.items()}

    def _find_group(self, group: str) -> int:
        return sum(1 << row for row in self.cls.members[group].tolist())

    def _find_rivals(self, row: int) -> int:
        friends = 1 << row if self.cls.groups is None else self._group(self.cls.groups[row])
        return (self.refutable(row) if self.skip_inseparable else self.everyone) & ~friends


def members(concepts: int) -> Iterable[int]:
    """The rows of a set, in order."""
    while concepts:
        lowest = concepts & -concepts
        yield lowest.bit_length() - 1
        concepts ^= lowest


def _set_of(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
