"""The cover problem of a target: a rival's set is the columns where it differs from the target."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.encodings.cells import CellTable
from witness.encodings.columns import ColumnRules
from witness.encodings.measures import Encoded, Measure, Shortfall, demands_of
from witness.encodings.table import PackedTable
from witness.errors import InputError
from witness.model.cover import Cover, CoverBatch, Slack
from witness.model.cover.bits import Bits, Integers, pack, sizes_of
from witness.model.cover.sets import Sets
from witness.model.numbers import exact_sum
from witness.model.question import Question
from witness.model.results import Example
from witness.model.results.twins import MOST_COPIED, FoundNames, Names
from witness.model.table.concept_class import ConceptClass, check_plain, checked_class, target_row
from witness.model.table.names import look_up, positions_of
from witness.model.table.prior import WholeWeights

_SHIFT_STEP = 20  # bits; targets whose slacks are so close in length mostly share a batch


class Encoder:
    """Encodes one question on one class. A target is a row, or with `per_group` a group's number."""

    def __init__(self, cls: ConceptClass, question: Question) -> None:
        _check_fit(checked_class(cls), question)
        self.cls, self.question = cls, question
        self.rules, self.measure = ColumnRules.of(cls, question), Measure(cls, question)
        self._batch_bits = 61 - len(cls).bit_length()  # the most bits of a slack, so that all weights fit
        # Targets share much, so it is cached. The larger an entry is, the fewer are kept.
        self._batch_terms = lru_cache(1 << 12)(self._find_batch_terms)
        self._batch_weights = lru_cache(8)(self._find_batch_weights)
        self.names = tuple(cls.members) if question.per_group else cls.concepts
        self._group_numbers = positions_of(cls.members)
        self._table = PackedTable.of(cls)
        unites = question.per_group and cls.as_sets and not question.positive_only
        self._unions = (self._table.cells or CellTable(cls)) if unites else None
        self._example = lru_cache(1 << 16)(
            lambda column, code: Example(cls.instances[column], cls.labels[code])
        )
        self._are_twins_equal = cls.is_plain and not cls.has_unknown_cells and question.least_hits == 1
        self._names_of = lru_cache(256)(
            lambda rows: Names(map(cls.concepts.__getitem__, np.frombuffer(rows, np.int64).tolist()))
        )

    def find(self, target: Any) -> int:
        """The number of a target, given by name or by number; or, for a row, by its labels."""
        if self.question.per_group:
            return look_up(target, self._group_numbers, "group")
        return target_row(self.cls, target)

    def row_of(self, target: int) -> int:
        """The row that stands for a target. A group's is its lightest, which has the most rivals."""
        if not self.question.per_group:
            return target
        rows = self.cls.members[self.names[target]]
        return int(rows[self.cls.ranking.rank_of[rows].argmax()])

    def examples(self, target: int, columns: Iterable[int]) -> tuple[Example, ...]:
        """The target's examples at some usable columns."""
        cls = self.cls
        if self._unions is not None:
            rows = cls.members[self.names[target]]
            return tuple([Example(cls.instances[j], cls.group_label(rows, j)) for j in columns])
        code_at = cls.codes[self.row_of(target)].item
        return tuple([self._example(column, code_at(column)) for column in columns])

    def twin_names(self, target: int, rows: Integers) -> Names | None:
        """The names of a target's twins.

        Without groups they include its own, so that the twins share them.
        """
        if not len(rows):
            return None
        if len(rows) > MOST_COPIED and not self._are_twins_equal:
            return self.many_twins(target, len(rows), lambda: self.encode(target).inseparable)
        return self._names_of(self._with_target(target, rows).tobytes())

    def many_twins(self, target: int, count: int, find: Callable[[], Integers]) -> Names | None:
        """The names of twins too many to keep. `find` gives their rows again whenever the list is read."""
        if self._are_twins_equal:  # each row is then in just one list, which all its twins share
            return self.twin_names(target, find())
        holds_target = self.cls.groups is None
        return FoundNames(self.cls.concepts, lambda: self._with_target(target, find()), count, holds_target)

    def _with_target(self, target: int, rows: Integers) -> Integers:
        return np.sort(np.append(rows, target) if self.cls.groups is None else rows).astype(np.int64)

    def encode(self, target: int, weights: WholeWeights | None = None) -> Encoded:
        """The cover problem of one target. If the weights are rounded, it may have further solutions."""
        ranking, question = self.cls.ranking, self.question
        weights = weights or ranking.usual
        rank = ranking.rank_of.item(self.row_of(target))
        terms = self.measure.terms(rank, weights.scale)
        end = terms.hard_count if terms.slack is None else len(self.cls)
        usable = self._usable([target])[0]
        sets = self._differences(target, rank, slice(end)) & usable
        is_rival = self._table.groups[: terms.hard_count] != self._table.groups[rank]
        sizes = sizes_of(sets[: terms.hard_count])
        inseparable = is_rival & (sizes < question.least_hits)
        hard = np.flatnonzero(is_rival & ~inseparable if self.question.skip_inseparable else is_rival)
        soft = slice(terms.hard_count, end)
        least_size = terms.least_size
        if question.best_effort and least_size:  # the tail is a rival too
            least_size = max(least_size, min(least_size + question.redundancy - 1, int(sizes_of(usable))))
        cover = Cover(
            columns=len(self.cls.instances),
            hard=Sets(len(self.cls.instances), sets[hard]),
            demands=demands_of(question, sizes[hard]),
            soft=sets[soft],
            weights=weights.at_rank[soft],
            slack=terms.slack or Slack(),
            least_size=least_size,
            costs=self.rules.costs,
            forced=self.rules.forced,
            barred=~usable,
        )
        order = ranking.order
        return Encoded(
            cover,
            order[hard],
            order[soft],
            order[np.flatnonzero(inseparable)],
            Shortfall.of(sizes[inseparable]),
        )

    def overshoots(self, target: int, encoded: Encoded, columns: Collection[int], with_tail: bool) -> bool:
        """Whether a solution of a cover with rounded weights leaves more than the true slack."""
        cls, cover = self.cls, encoded.cover
        survivors = cover.survivors(columns)
        if cover.weight_left(columns) + len(survivors) <= cover.slack.at(len(columns)):
            return False  # each weight was rounded down by less than 1
        slack = (
            self.measure.terms(cls.ranking.rank_of.item(self.row_of(target)), 1, with_tail).slack or Slack()
        )
        left = exact_sum(list(map(cls.weight, encoded.soft_rows[survivors].tolist())))
        return replace(slack, allowance=slack.allowance - left).at(len(columns)) < 0

    @property
    def relaxes_batches(self) -> bool:
        """Whether a batch's solution may be no witness, as it leaves out a tail or rounds the weights."""
        return self.measure.doubts_tail or (
            bool(self.question.rho) and self.cls.ranking.usual.at_rank.dtype == object
        )

    @property
    def suits_batches(self) -> bool:
        """Whether the question and the cells are simple enough that a batch might express a target."""
        simple = self.rules.costs is None and not self.rules.forced and self.question.redundancy == 1
        return simple and self.cls.is_plain and self._unions is None

    def encode_batch(self, targets: Sequence[int]) -> CoverBatch:
        """The batch of as many of the leading targets as a batch can express, which may be none."""
        ranking = self.cls.ranking
        ranks = ranking.rank_of[self._rows_of(targets if self.suits_batches else ())]
        # Targets of one weight have the same terms.
        levels, numbers = np.unique(ranking.at_least_as_heavy[ranks] - 1, return_inverse=True)
        terms = np.array(list(map(self._batch_terms, levels.tolist())), np.int64).reshape(-1, 3)[numbers]
        fits = (terms[:, 0] >= 0) & (terms[:, 2] == terms[:1, 2])
        hard_counts, slacks, shifts = terms[np.logical_and.accumulate(fits)].T.copy()
        ranks = ranks[: len(slacks)]
        return CoverBatch(
            planes=self._table.planes,
            known=self._table.known if self.cls.has_unknown_cells else None,
            groups=None if self.cls.groups is None else self._table.groups,
            weights=self._batch_weights(shifts.item(0)) if len(ranks) and self.question.rho else shifts[:0],
            rows=ranks.astype(np.int64),
            usable=self._usable(targets[: len(ranks)]),
            hard_counts=hard_counts,
            slacks=slacks,
        )

    def _rows_of(self, targets: Sequence[int]) -> NDArray[np.intp]:
        return np.fromiter(map(self.row_of, targets) if self.question.per_group else targets, np.intp)

    def _find_batch_terms(self, rank: int) -> tuple[int, int, int]:
        """What a batch needs to know of the target of this rank: its hard count, its slack and its shift.

        The count is -1 if no batch can hold the target, and the slack is -1 if there is none. The shift is
        the number of low bits that the slack and the weights drop.
        """
        weights = self.cls.ranking.usual
        hard_count, slack, least_size = self.measure.terms(rank, weights.scale, not self.measure.doubts_tail)
        if least_size or (slack is not None and slack.grows):
            return -1, -1, 0
        if slack is None or weights.at_rank.dtype != object:
            return hard_count, -1 if slack is None else min(slack.at(0), 2**62), 0
        shift = max(0, slack.at(0).bit_length() - self._batch_bits)
        shift += -shift % _SHIFT_STEP
        return hard_count, slack.at(0) >> shift, shift

    def _find_batch_weights(self, shift: int) -> Integers:
        """The weights without their `shift` low bits, capped at a value that exceeds any slack of a batch."""
        weights = self.cls.ranking.usual.at_rank
        if weights.dtype != object:
            return weights
        shortened: Integers = np.minimum(weights >> shift, 1 << self._batch_bits).astype(np.int64)
        return shortened

    def _differences(self, target: int, rank: int, others: slice) -> Bits:
        if self._unions is None:
            return self._table.differences(rank, others)
        members = self.cls.ranking.rank_of[self.cls.members[self.names[target]]]
        return self._unions.apart_from(self._unions.cells.take(members).united(), others)

    def _usable(self, targets: Sequence[int]) -> Bits:
        """For each target, the columns that can be shown as examples."""
        codes = self.cls.codes[self._rows_of(targets)]
        usable = codes == self.cls.labels.index(1) if self.question.positive_only else codes >= 0
        for number, target in enumerate(targets if self.question.per_group else ()):
            members = self.cls.codes[self.cls.members[self.names[target]]]
            usable[number] &= (members == codes[number] if self._unions is None else members >= 0).all(axis=0)
        return pack(usable) & ~self.rules.barred


def _check_fit(cls: ConceptClass, question: Question) -> None:
    if question.per_group and cls.groups is None:
        raise InputError("--per-group needs groups. Name their column with --group-column.")
    if question.rho is not None and cls.groups is not None:
        raise InputError("rho together with groups has no settled meaning. Drop one of the two.")
    if question.positive_only:
        check_plain(cls, "Teaching by positive examples")
    if question.positive_only and 1 not in cls.labels:
        raise InputError("A positive example has the label 1 (or true), and no cell has. Recode the labels.")
