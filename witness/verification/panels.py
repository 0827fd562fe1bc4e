"""Replay a panel against its definition. This file imports no encoding and no solver."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from witness.errors import VerificationError, listed, quoted
from witness.model.question import Question
from witness.model.results import Example
from witness.model.set_system import SetSystem
from witness.model.stop import Stopped
from witness.model.table.concept_class import ConceptClass
from witness.model.table.labels import UNKNOWN, Codes
from witness.verification.cells import CellComparison
from witness.verification.targets import check_choice, costs_by_name, how_often, total_cost

_CACHED_BITS = 1 << 30
_COLUMNS_PER_ROW = 16  # comparing two whole rows takes about as long as this many columns of bits


def check_panel(
    cls: ConceptClass,
    question: Question,
    witness: Sequence[Example],
    late: Callable[[], bool] = lambda: False,
) -> int | Fraction:
    """The cost of some columns that must separate all rows of different groups.

    Raises `VerificationError` if they do not, and `Stopped` once `late()` is true.
    """
    names = [example.instance for example in witness]
    check_choice(names, question)
    if strangers := set(names) - set(cls.instances):
        raise VerificationError(f"There are no instances {listed(sorted(strangers))}.")
    if pair := _unseparated_pair(cls, question, names, late):
        one, other = (quoted(cls.concepts[row]) for row in pair)
        raise VerificationError(f"The panel does not separate {one} from {other}{how_often(question)}.")
    return total_cost(costs_by_name(cls, question), witness)


def check_no_panel(cls: ConceptClass, question: Question, twins: Sequence[str]) -> None:
    """Raise unless the first of these twins and its first rival among them are indeed inseparable."""
    first, *others = map(cls.index, twins)
    rivals = [row for row in others if cls.groups is None or cls.groups[row] != cls.groups[first]][:1]
    columns = _columns_of(cls, usable_names(cls, question))
    pair = _Table(columns, [first, *rivals], question.least_hits)
    if question.skip_inseparable or not rivals or not pair.together(0, 0b10):
        raise VerificationError(f"The result says infeasible, but a panel can separate {listed(twins)}.")


def check_twin_classes(
    cls: ConceptClass, question: Question, classes: Sequence[Sequence[str]], late: Callable[[], bool]
) -> None:
    """Raise unless each class has rivals, and every two of its rows are twins."""
    usable = _columns_of(cls, usable_names(cls, question))
    for names in classes:
        rows = list(map(cls.index, names))
        if len(set(rows)) < len(rows) or len({cls.groups[row] if cls.groups else row for row in rows}) < 2:
            raise VerificationError(f"The class of twins {listed(names)} repeats a row, or has no rivals.")
        rows = list({usable.codes[row].tobytes(): row for row in rows}.values())
        table = _Table(usable, rows, question.least_hits)
        for place in range(1, len(rows)):
            if late():
                raise Stopped
            if apart := ((1 << place) - 1) ^ table.together(place, (1 << place) - 1):
                one, other = (quoted(cls.concepts[rows[at]]) for at in (apart.bit_length() - 1, place))
                raise VerificationError(f"{one} and {other} are listed as twins, but can be separated.")


def check_no_other_twins(
    cls: ConceptClass, question: Question, classes: Sequence[Sequence[str]], late: Callable[[], bool]
) -> None:
    """Raise unless every two twins of different groups share a class."""
    usable = _columns_of(cls, usable_names(cls, question))
    homes = defaultdict[int, tuple[int, ...]](tuple)
    for number, names in enumerate(classes):
        for row in map(cls.index, names):
            homes[row] += (number,)
    for rows in _possibly_together(usable, question.least_hits):
        # Rows are excused from being twins by a class or a group that they share. Without groups each row
        # is one of its own, unless it has a class. Equal rows with the same excuses stand for each other.
        excuses = {
            row: (*homes[row], cls.groups[row]) if cls.groups else homes[row] or (~row,) for row in rows
        }
        rows = list({(usable.codes[row].tobytes(), excuses[row]): row for row in rows}.values())
        table, earlier = _Table(usable, rows, question.least_hits), defaultdict[Hashable, int](int)
        for place, row in enumerate(rows):
            if late():
                raise Stopped
            others = (1 << place) - 1
            for excuse in excuses[row]:
                others &= ~earlier[excuse]
                earlier[excuse] |= 1 << place
            if twins := table.together(place, others):
                one, other = (quoted(cls.concepts[at]) for at in (rows[twins.bit_length() - 1], row))
                raise VerificationError(f"{one} and {other} are twins, but no class lists them both.")


def pairs_together(cls: ConceptClass, names: list[str], late: Callable[[], bool], times: int = 1) -> int:
    """How many pairs of rows, from different groups, these columns separate fewer than so many times."""
    chosen, pairs = _columns_of(cls, names), 0
    for rows in _possibly_together(chosen, times):
        # Equal rows of one group have equally many partners. Without groups, all rows are put in one.
        alike = defaultdict[Hashable, dict[bytes, list[int]]](dict)
        for row in rows:
            alike[cls.groups and cls.groups[row]].setdefault(chosen.codes[row].tobytes(), []).append(row)
        in_order = [row for group in alike.values() for copies in group.values() for row in copies]
        table, place = _Table(chosen, in_order, times), 0
        for group in alike.values():
            earlier_groups = (1 << place) - 1
            for copies in group.values():
                if late():
                    raise Stopped
                earlier = earlier_groups if cls.groups else (1 << place) - 1
                pairs += len(copies) * table.together(place, earlier).bit_count()
                if not cls.groups:  # no column separates equal rows
                    pairs += len(copies) * (len(copies) - 1) // 2
                place += len(copies)
    return pairs


def separates_some(cls: ConceptClass, names: list[str], late: Callable[[], bool]) -> bool:
    """Whether these columns separate any two rows of different groups. It looks no further than the first."""
    groups = list(cls.members.values()) if cls.groups else [[row] for row in range(len(cls))]
    chosen = _columns_of(cls, names)
    table, start = _Table(chosen, [row for group in groups for row in group], 1), 0
    for group in groups:
        earlier = (1 << start) - 1
        for place in range(start, start := start + len(group)):
            if late():
                raise Stopped
            if table.together(place, earlier) != earlier:
                return True
    return False


def usable_names(table: ConceptClass | SetSystem, question: Question) -> list[str]:
    """The instances that the question does not forbid."""
    forbidden = set(question.forbid)
    return [name for name in table.instances if name not in forbidden]


def _columns_of(cls: ConceptClass, names: list[str]) -> "_Columns":
    return _Columns(cls, names, None if cls.is_plain else CellComparison(cls))


def _unseparated_pair(
    cls: ConceptClass, question: Question, names: list[str], late: Callable[[], bool]
) -> tuple[int, int] | None:
    """Two rows that the panel must separate and does not."""
    skipping, usable = question.skip_inseparable, usable_names(cls, question)
    if skipping and len(names) == len(usable):
        return None  # what all the usable columns leave together is inseparable
    comparison = None if cls.is_plain else CellComparison(cls)
    chosen = _Columns(cls, names, comparison)
    # A pair that the panel leaves short is excused if these columns do too.
    if question.best_effort:
        others, times = _Columns(cls, sorted(set(usable) - set(names)), comparison), 1
    else:
        others, times = _Columns(cls, usable if skipping else [], comparison), question.redundancy
    for rows in _possibly_together(chosen, question.redundancy):
        if skipping:  # of equal rows in one group, or in none, any one stands for all
            keys = (
                (chosen.codes[r].tobytes(), others.codes[r].tobytes(), cls.groups and cls.groups[r])
                for r in rows
            )
            rows = list(dict(zip(keys, rows, strict=True)).values())
        panel, excuse = _Table(chosen, rows, question.redundancy), _Table(others, rows, times)
        once = _Table(chosen, rows, 1) if question.best_effort and not skipping else None
        earlier_members = defaultdict[Hashable, int](int)
        for place, row in enumerate(rows):
            if late():
                raise Stopped
            rivals = (1 << place) - 1
            if cls.groups is not None:
                rivals ^= earlier_members[cls.groups[row]]
                earlier_members[cls.groups[row]] |= 1 << place
            missed = panel.together(place, rivals)
            if missed and (skipping or question.best_effort):
                never = once.together(place, missed) if once else 0
                missed = missed ^ excuse.together(place, missed) | never
            if missed:
                return rows[missed.bit_length() - 1], row
    return None


class _Columns:
    """Some columns of a class, and how to compare their cells if their codes do not tell."""

    def __init__(self, cls: ConceptClass, names: list[str], comparison: CellComparison | None) -> None:
        self.numbers, self.labels = np.array(list(map(cls.column, names)), np.intp), cls.labels
        self.codes, self.comparison = cls.codes[:, self.numbers], comparison


def _possibly_together(chosen: _Columns, times: int) -> list[list[int]]:
    """Lists of rows, such that two rows in different lists are certainly separated."""
    if times > 1:
        return [list(range(len(chosen.codes)))]
    if chosen.comparison is None:
        decisive = (chosen.codes != UNKNOWN).all(axis=0)
    else:
        decisive = chosen.comparison.has_plain_cells(chosen.numbers.tolist())
    lists = defaultdict[bytes, list[int]](list)
    for row, cells in enumerate(chosen.codes[:, decisive]):
        lists[cells.tobytes()].append(row)
    return [rows for rows in lists.values() if len(rows) > 1]


class _Table:
    """Compares one of some rows with a set of them. A set is an integer, with bit r for the r-th row."""

    def __init__(self, columns: _Columns, rows: list[int], times: int) -> None:
        self._columns, self._rows = columns, np.array(rows)
        self._codes: Codes = columns.codes[self._rows]
        self._times = min(times, len(columns.numbers) + 1)
        self._agreeing = lru_cache(maxsize=_CACHED_BITS // len(rows))(self._find_agreeing)

    def together(self, row: int, others: int) -> int:
        """The rows among `others` that too few columns separate from this row."""
        if others.bit_count() * _COLUMNS_PER_ROW < self._codes.shape[1]:
            return self._together_one_by_one(row, others)
        at_most = [others] * self._times  # entry i: separated at most i times
        for column, code in enumerate(self._codes[row].tolist()):
            if not at_most[-1]:
                break
            if code != UNKNOWN:
                agreeing = self._agreeing(column, code)
                for count in range(self._times - 1, 0, -1):
                    at_most[count] = at_most[count] & agreeing | at_most[count - 1]
                at_most[0] &= agreeing
        return at_most[-1]

    def _together_one_by_one(self, row: int, others: int) -> int:
        together = 0
        while others:
            other = others.bit_length() - 1
            others ^= 1 << other
            if not self._separated(row, other):
                together |= 1 << other
        return together

    def _separated(self, row: int, other: int) -> bool:
        if (comparison := self._columns.comparison) is not None:
            return comparison.separated(
                self._rows[row], self._rows[other], self._columns.numbers, self._times
            )
        own, theirs = self._codes[row], self._codes[other]
        return bool(np.count_nonzero((own != theirs) & (np.minimum(own, theirs) != UNKNOWN)) >= self._times)

    def _find_agreeing(self, column: int, code: int) -> int:
        columns, cells = self._columns, self._codes[:, column]
        if columns.comparison is None:
            agreeing = (cells == code) | (cells == UNKNOWN)
        else:
            agreeing = ~columns.comparison.refuted(
                columns.numbers.item(column), columns.labels[code], self._rows
            )
        return int.from_bytes(np.packbits(agreeing, bitorder="little"), "little")
