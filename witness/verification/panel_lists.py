"""Replay many panels of one table, sharing the work on their common columns. It imports no solver.

A column of plain, known cells splits the rows into classes, and rows in different classes are separated.
Once few pairs are left within the classes, they are compared cell by cell, for all the panels that hold those
columns. A panel that does not pass in this way gets the full replay of `check_panel`, which decides.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness.model.cover.bits import Integers, pack
from witness.model.question import Question
from witness.model.results import Example
from witness.model.stop import Stopped
from witness.model.table.concept_class import ConceptClass
from witness.model.table.labels import UNKNOWN
from witness.verification.panels import check_panel
from witness.verification.targets import check_choice, costs_by_name, total_cost

_KEYS_PER_ROW = 16  # up to this many keys for each row, counting beats sorting
_FEW_PAIRS = 15_000  # up to this many pairs, comparing them beats splitting further
_FEW_PANELS, _SHARING = 4, 3
_MOST_CELLS, _WORDS_AT_ONCE = 1 << 24, 1 << 15


class _Labels(NamedTuple):
    of_row: NDArray[np.signedinteger]
    kinds: int
    pairs_alike: int


class _Classes(NamedTuple):
    """A partition of the rows: those that share their class, the class of each, and the classes' sizes."""

    rows: Integers
    numbers: Integers
    sizes: Integers

    def split(self, labels: NDArray[np.signedinteger], kinds: int) -> "_Classes":
        """Split each class by its rows' labels, which are numbers below `kinds`."""
        keys = self.numbers * kinds + labels.take(self.rows)
        if len(self.sizes) * kinds > _KEYS_PER_ROW * len(keys):
            keys = np.unique(keys, return_inverse=True)[1]
        sizes = np.bincount(keys)
        is_shared = sizes > 1
        kept, shared = is_shared.take(keys).nonzero()[0], is_shared.nonzero()[0]
        number_of = np.empty(len(sizes), np.int64)
        number_of[shared] = np.arange(len(shared))
        return _Classes(self.rows.take(kept), number_of.take(keys.take(kept)), sizes.take(shared))

    def pairs(self) -> tuple[Integers, Integers]:
        """All the pairs of rows that share a class."""
        rows = np.sort(self.numbers << 32 | self.rows) & (1 << 32) - 1
        places = np.arange(len(rows))
        later = np.repeat(self.sizes.cumsum(), self.sizes) - places - 1
        partners = np.arange(later.sum()) + np.repeat(places + 1 - (later.cumsum() - later), later)
        return np.repeat(rows, later), rows.take(partners)


def _padded(panels: Sequence[Sequence[int]], filler: int) -> Integers:
    """The panels as the rows of a matrix. Each row ends in at least one filler."""
    lengths = np.fromiter(map(len, panels), np.int64, len(panels))
    members = np.full((len(panels), lengths.max(initial=0) + 1), filler)
    members[np.arange(members.shape[1]) < lengths[:, None]] = np.fromiter(chain(*panels), np.int64)
    return members


class PanelReferee:
    """Checks panels for one question on one table. Each check raises `Stopped` once `late()` is true."""

    def __init__(self, cls: ConceptClass, question: Question) -> None:
        self._cls, self._question, forbidden = cls, question, set(question.forbid)
        self._usable = np.array([name not in forbidden for name in cls.instances], np.bool_)
        self._groups = (
            None if cls.groups is None else np.unique(np.array(cls.groups, object), return_inverse=True)[1]
        )
        self._labels = cache(self._find_labels)
        self._everyone = self._rows_that_matter()

    def cost(self, witness: Sequence[Example], late: Callable[[], bool]) -> int | Fraction:
        """The cost of a panel. Raises `VerificationError` if it is none."""
        names = [example.instance for example in witness]
        if not set(self._cls.instances).issuperset(names):
            return check_panel(self._cls, self._question, witness, late)
        self.check([list(map(self._cls.column, names))], late)
        return total_cost(costs_by_name(self._cls, self._question), witness)

    def check(self, panels: Sequence[Sequence[int]], late: Callable[[], bool]) -> None:
        """Raise `VerificationError` unless all these lists of columns are panels."""
        names, question = self._cls.instances, self._question
        for panel in panels:
            if question.require or question.forbid or len(set(panel)) < len(panel):
                check_choice([names[column] for column in panel], question)
        for number in self._doubtful(panels, late) if self._cls.is_plain else range(len(panels)):
            check_panel(self._cls, question, [Example(names[j], None) for j in panels[number]], late)

    def _doubtful(self, panels: Sequence[Sequence[int]], late: Callable[[], bool]) -> Iterator[int]:
        """The numbers of the panels that are not seen to separate every pair."""
        members = _padded(panels, len(self._usable))
        found = {j: labels for j in np.unique(members)[:-1].tolist() if (labels := self._labels(j))}
        splitting = list(found.values())
        holds = np.zeros((len(panels), len(self._usable) + 1), np.bool_)
        np.put_along_axis(holds, members, True, axis=1)
        holds = holds[:, list(found)]
        worth = np.log([1 + len(self._cls) ** 2 / labels.pairs_alike for labels in splitting])
        pending = [(self._everyone, -1, np.arange(len(panels)), worth)]
        while pending:
            classes, place, numbers, worth = pending.pop()
            if place >= 0:
                classes = classes.split(*splitting[place][:2])
            if not len(classes.rows) or not len(numbers):
                continue
            if late():
                raise Stopped
            pairs = int(classes.sizes @ (classes.sizes - 1)) // 2
            fits = pairs * len(self._usable) <= _MOST_CELLS
            while len(numbers) and not (fits and pairs <= _FEW_PAIRS):
                # A good column splits much, and is in most of the panels, which then share the work.
                theirs = holds.take(numbers, axis=0)
                scores = worth * theirs.mean(axis=0) ** _SHARING
                if not scores.any():
                    break
                place = int(scores.argmax())
                others = np.where(np.arange(len(worth)) == place, 0, worth)
                pending.append((classes, place, numbers[theirs[:, place]], others))
                numbers = numbers[~theirs[:, place]]
            if len(numbers):
                missing = numbers[self._miss(members[numbers], *classes.pairs())] if fits else numbers
                yield from missing.tolist()

    def _miss(self, members: Integers, first: Integers, second: Integers) -> NDArray[np.bool_]:
        """Whether each panel separates one of these pairs too seldom, of those that must be separated."""
        if self._groups is not None:
            rivals = self._groups[first] != self._groups[second]
            first, second = first[rivals], second[rivals]
        one, other = self._cls.codes.take(first, axis=0), self._cls.codes.take(second, axis=0)
        differ = one != other
        if self._cls.has_unknown_cells:
            differ &= np.minimum(one, other) != UNKNOWN
        if self._question.skip_inseparable:
            differ = differ[np.count_nonzero(differ & self._usable, axis=1) >= self._question.least_hits]
        if len(members) > _FEW_PANELS:  # a pair that differs nearly everywhere is separated by them all
            left_out = len(self._usable) - (members < len(self._usable)).sum(axis=1).min()
            differ = differ[np.einsum("ij->i", differ, dtype=np.int32) < left_out + self._question.redundancy]
        by_column = np.zeros((len(self._usable) + 1, len(differ)), np.bool_)
        by_column[:-1] = differ.T
        separated, every_pair = pack(by_column), pack(np.ones(len(differ), np.bool_))
        times = min(self._question.redundancy, members.shape[1])  # a capped count is still out of reach
        step, misses = max(1, _WORDS_AT_ONCE // (1 + times * len(every_pair))), []
        for some in np.split(members, range(step, len(members), step)):
            over = np.zeros((times, len(some), len(every_pair)), np.uint64)  # pairs with over 0, 1, … hits
            for columns in some.T[:-1]:
                hit = separated.take(columns, axis=0)
                for level in range(times - 1, 0, -1):
                    over[level] |= over[level - 1] & hit
                over[0] |= hit
            misses.append((over[-1] != every_pair).any(axis=1))
        return np.concatenate(misses)

    def _find_labels(self, column: int) -> _Labels | None:
        """A column's labels, numbered; `None` if different labels there are not enough to separate rows."""
        codes = np.ascontiguousarray(self._cls.codes[:, column])
        if self._question.redundancy > 1 or (codes == UNKNOWN).any():
            return None
        counts = np.bincount(codes)
        labels = (np.cumsum(counts > 0) - 1).astype(codes.dtype).take(codes)
        return _Labels(labels, int(np.count_nonzero(counts)), int(counts @ counts))

    def _rows_that_matter(self) -> _Classes:
        """All rows as one class. If twins are skipped, one row stands for its equals in its group."""
        rows = np.arange(len(self._cls))
        if self._question.skip_inseparable and self._cls.is_plain:
            equal = _Classes(rows, np.zeros_like(rows), np.array([len(rows)]))
            for column in np.flatnonzero(self._usable).tolist():
                if len(equal.rows):
                    equal = equal.split(
                        self._cls.codes[:, column].astype(np.int64) + 1, len(self._cls.labels) + 1
                    )
            equal = equal if self._groups is None else equal.split(self._groups, len(rows))
            rows = np.delete(rows, np.delete(equal.rows, np.unique(equal.numbers, return_index=True)[1]))
        return _Classes(rows, np.zeros_like(rows), np.array([len(rows)]))
