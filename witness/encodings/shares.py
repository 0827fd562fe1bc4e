"""Partial answers as soft sets. This is the one place that turns a share or a budget into a slack.

The soft sets are the rows of a cover, the pairs of a panel, or the concepts of a class. Rows and pairs that
no usable column hits always survive, and count for nothing in a share.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness import native
from witness.encodings.columns import ColumnRules
from witness.encodings.panels.pairs import Pairs
from witness.encodings.panels.sieve import number_rows
from witness.encodings.targets import Encoder
from witness.errors import InputError
from witness.model.cover import Cover, Slack
from witness.model.cover.bits import Bits, Integers, words_for
from witness.model.cover.decay import is_too_long
from witness.model.cover.sets import Sets
from witness.model.limits import MAX_COVER_CELLS, MAX_DIGITS
from witness.model.numbers import exact_sum
from witness.model.question import Question
from witness.model.set_system import SetSystem
from witness.model.stop import Stop
from witness.model.table.labels import row_blocks
from witness.model.table.prior import Ranking, WholeWeights

_MOST_OVERLAPS = 1 << 23  # the most pairs of overlapping labels; they take 256 MB with their copies
_MOST_LISTED_WORDS = 1 << 22  # the most words for a panel's distinct sets; merging more would overrun a stop


class Scale(NamedTuple):
    """Converts between a share and the soft weight that survives."""

    served: int
    """The weight that all the usable columns together hit."""
    lost: int = 0
    """The weight that survives them."""

    def slack(self, share: Fraction) -> Slack:
        """The most weight that may survive if this share is to be reached.

        >>> Scale(served=30, lost=2).slack(Fraction("0.95")).at(0)
        3
        """
        return Slack(self.lost + math.floor(self.served * (1 - share)))

    def share(self, left: int | Fraction) -> Fraction:
        """The share that is reached if this weight survives. Where nothing can be served, it is 1."""
        return 1 - Fraction(left - self.lost, self.served or 1)


def budget_of(question: Question, rules: ColumnRules) -> int | None:
    """A question's budget, if it has one, in the units of a cover's costs."""
    return None if question.max_cost is None else math.floor(question.max_cost / rules.unit)


def encode_posterior(
    encoder: Encoder, target: int, weights: WholeWeights
) -> tuple[Cover, Integers, Fraction, Fraction]:
    """Encode a target for a budget, as a cover in which every concept is soft.

    Returns the cover, the row behind each set, the target's scaled weight, and what the rounding took off it.

    The target is among the survivors and the slack holds the tail, so the posterior is its part of those.
    """
    cls, ranking = encoder.cls, encoder.cls.ranking
    encoded = encoder.encode(target, weights)
    cover = encoded.cover
    if cls.tail is not None:
        most_examples = cover.most_columns(budget_of(encoder.question, encoder.rules) or 0)
        if is_too_long(cls.tail.decay, most_examples):
            raise InputError(
                f"After {most_examples:,} examples the tail's mass has over {MAX_DIGITS:,} digits. "
                "Round its decay, or lower --max-cost."
            )
        cover = replace(cover, slack=Slack(0, cls.tail.mass * weights.scale, cls.tail.decay))
    rows = cls.members[encoder.names[target]].tolist() if encoder.question.per_group else [target]
    own = exact_sum(list(map(cls.weight, rows))) * weights.scale
    return cover, encoded.soft_rows, own, own - int(weights.at_rank[ranking.rank_of[rows]].sum())


def encode_rows(
    system: SetSystem, ranking: Ranking, share: Fraction | None, rules: ColumnRules
) -> tuple[Cover, Integers, Scale]:
    """The cover whose soft sets are the rows that can be covered, the row behind each, and their scale."""
    columns = len(system.instances)
    if len(system) * columns > MAX_COVER_CELLS:
        raise InputError(
            f"There are {len(system):,} sets × {columns:,} elements. With --share or --max-cost, that "
            f"product may be {MAX_COVER_CELLS:,}. Ask for a whole cover, or use a part of the sets."
        )
    sets = Sets(columns, (system.starts, system.members)).without(rules.barred)
    can_be_covered = sets.sizes[ranking.order] > 0
    rows, weights = ranking.order[can_be_covered], ranking.exact.at_rank[can_be_covered]
    scale = Scale(int(weights.sum()))
    cover = replace(
        cover_without_sets(columns, rules),
        soft=sets[rows].bits,
        weights=weights,
        slack=scale.slack(share or Fraction(0)),
    )
    return cover, rows, scale


def cover_without_sets(columns: int, rules: ColumnRules) -> Cover:
    """A cover that has only its columns, with their costs and which are forced or barred."""
    return Cover(
        columns, Sets.of_lists([], columns), costs=rules.costs, forced=rules.forced, barred=rules.barred
    )


class PairWeights:
    """The pairs of a panel, and how often each occurs. Rows of one pattern and group are copies of a *kind*.

    Without groups, each pattern is taken as a group, so that the pairs of equal rows are not counted at all.
    """

    def __init__(self, pairs: Pairs) -> None:
        self.pairs, groups = pairs, pairs.pattern_of.astype(np.int64)
        for number, rows in enumerate(pairs.cls.members.values()):
            groups[rows] = number
        kinds, self._copies = np.unique(groups * len(pairs.rows) + pairs.pattern_of, return_counts=True)
        self._groups, self._patterns = np.divmod(kinds, len(pairs.rows))
        self._first_partners = np.searchsorted(self._groups, self._groups, side="right")
        self.kinds = len(kinds)
        self.words = int((self.kinds - self._first_partners).sum()) * words_for(pairs.columns)
        """The memory that a set for each pair of kinds would take."""

    def together(self, stop: Stop) -> native.shares.Together:
        """The core's counter of the pairs that columns leave together. It may raise `MemoryError`."""
        by_column = np.array(self.pairs.codes[self._patterns].T, np.int32, order="C")
        by_column += 1
        overlaps, count = [np.zeros((0, 3), np.int32)], 0
        for column in () if self.pairs.cls.is_plain else self.pairs.usable:
            for lot in self._overlaps(column, by_column[column]):
                overlaps.append(lot)
                stop.check()
                if (count := count + len(lot)) > _MOST_OVERLAPS:
                    raise MemoryError
        groups, copies = self._groups.astype(np.int32), self._copies.astype(np.int32)
        return native.shares.Together(by_column, groups, copies, np.concatenate(overlaps))

    def _overlaps(self, column: int, codes: NDArray[np.int32]) -> Iterator[NDArray[np.int32]]:
        """Number a column's known codes afresh, in place, and yield the pairs of them that meet."""
        known = np.flatnonzero(codes)
        _, firsts, numbers = np.unique(codes[known], return_index=True, return_inverse=True)
        codes[known], patterns = numbers + 1, self._patterns[known[firsts]]
        for block in row_blocks(len(patterns), len(patterns)):
            meet = self.pairs.meet_in(column, patterns[block], patterns[block.start :])
            lesser, greater = np.add(np.nonzero(meet), block.start + 1, dtype=np.int32)
            yield np.stack([np.full_like(lesser, column), lesser, greater], axis=1)[lesser < greater]

    def listed(self, stop: Stop) -> Cover | None:
        """The cover with a soft set for the pairs that the same columns separate; `None` if it is too large.

        It may raise `Stopped`.
        """
        cover = cover_without_sets(self.pairs.columns, self.pairs.rules)
        lots, unmerged = [(cover.soft, cover.weights)], 0
        for first, second in self._pairs_of_kinds():
            sets = self.pairs.differences(self._patterns[first], self._patterns[second])
            lots.append(_merged([(sets, self._copies[first] * self._copies[second])]))
            if (unmerged := unmerged + lots[-1][0].size) > _MOST_LISTED_WORDS // 2:
                lots, unmerged = [_merged(lots)], 0
                if lots[0][0].size > _MOST_LISTED_WORDS:
                    return None
            stop.check()
        sets, weights = _merged(lots)
        order = np.argsort(-weights, kind="stable")
        return replace(cover, soft=sets[order], weights=weights[order])

    def _pairs_of_kinds(self) -> Iterator[tuple[Integers, Integers]]:
        ends = np.cumsum(self.kinds - self._first_partners)
        for start in range(0, int(ends[-1]), self.pairs.step):
            numbers = np.arange(start, min(start + self.pairs.step, ends[-1]))
            first = np.searchsorted(ends, numbers, side="right")
            yield first, self.kinds - (ends[first] - numbers)


def _merged(lots: list[tuple[Bits, NDArray[Any]]]) -> tuple[Bits, NDArray[Any]]:
    """The distinct sets of some lots, each with the total weight of its copies."""
    sets, weights = map(np.concatenate, zip(*lots, strict=True))
    firsts, numbers = number_rows(sets)
    totals = np.zeros(len(firsts), np.int64)
    np.add.at(totals, numbers, weights)
    return sets[firsts], totals
