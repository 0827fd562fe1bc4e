"""The questions that a key may ask, and how a tree of them is written down as numbered steps.

A column of states is one question, with an answer for each state. A column of measurements has a question
for each threshold. Its cells are widened by half the tolerance on either side, so that some threshold
separates two cells just if they refute each other. Only the cells' upper ends need be tried: lowering a
threshold to the next such end adds no concept to either side.

A threshold cannot part the cell "1 or 5" from the cell "3". So a column in which some cell has several
numbers is a single question, which is cut at every threshold at once.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np

from witness.errors import InputError, quoted
from witness.model.cover.bits import Integers
from witness.model.numbers import common_denominator
from witness.model.table.concept_class import ConceptClass
from witness.model.table.label_json import label_to_json
from witness.model.table.labels import UNKNOWN
from witness.model.table.states import State, decimal_text, measured, ratios_of, states_of
from witness.theory.dimensions.rivalry import Rivalry, as_set, rows_in
from witness.theory.dimensions.splits import Splitter
from witness.theory.dimensions.trees import LEAF, Branch, Tree, numbered_steps

LARGEST_CODE = 20
"""Whole numbers up to this size are taken for the codes of states, and not for measurements."""
MOST_THRESHOLD_CELLS = 2**31  # thresholds × concepts; the searches keep a few bits for each


class Band(NamedTuple):
    """The numbers above one of a column's ends and up to another, by their ranks. `None` is no limit."""

    above: int | None
    at_most: int | None


class _Question(NamedTuple):
    column: int
    answers: list[tuple[State | Band, int]]
    """Each answer, with the concepts that could give it."""


def measurement_columns(cls: ConceptClass, guess: bool) -> list[int]:
    """The columns with ranges or a tolerance, and with `guess` those of numbers that are not all codes."""
    declared = [limit is not None for limit in cls.tolerances or [None] * len(cls.instances)]
    numbers = [measured(label) for label in cls.labels] if guess else []
    is_number = np.array([isinstance(each, int | float) for each in numbers], np.bool_)
    is_code = np.array([isinstance(each, int) and abs(each) <= LARGEST_CODE for each in numbers], np.bool_)

    def seems_measured(column: int) -> bool:
        codes = np.unique(cls.codes[:, column])
        codes = codes[codes != UNKNOWN]
        if not is_number[codes].all() or is_code[codes].all():
            return False
        return len({numbers[code] for code in codes.tolist()}) == len(codes)  # two spellings would be rivals

    may_guess = bool((is_number & ~is_code).any())
    return [j for j, given in enumerate(declared) if given or (may_guess and seems_measured(j))]


class _Scale:
    """A column of measurements. Each numeric state of a cell is a *piece*, whose ends are kept as ranks."""

    def __init__(self, cls: ConceptClass, column: int) -> None:
        self._codes, self._labels = cls.codes[:, column], len(cls.labels)
        tolerance = (cls.tolerances[column] or 0) if cls.tolerances else 0
        owners, ratios = list[int](), [Fraction(tolerance, 2).as_integer_ratio()]
        self.texts: dict[str, list[int]] = {}
        """Each state that is no number, with the codes of the cells that allow it."""
        for code in np.unique(self._codes[self._codes != UNKNOWN]).tolist():
            for state in states_of(measured(cls.labels[code])):
                if isinstance(state, str):
                    self.texts.setdefault(state, []).append(code)
                else:
                    owners.append(code)
                    ratios += ratios_of(state)
        self._units = common_denominator(ratios, "numbers")
        margin, *ends = (top * (self._units // bottom) for top, bottom in ratios)
        pieces = [(low - margin, high + margin) for low, high in zip(ends[::2], ends[1::2], strict=True)]
        self._ends = sorted({end for piece in pieces for end in piece})
        rank_of = {end: rank for rank, end in enumerate(self._ends)}
        self._owners = np.array(owners, np.intp)
        self._ranks = np.array([[rank_of[end] for end in piece] for piece in pieces], np.intp).reshape(-1, 2)
        self.cuts: list[int] = np.unique(self._ranks[:, 1]).tolist()
        self.is_scattered = len(set(owners)) < len(owners)
        self.unknown = as_set(self._codes == UNKNOWN)

    def within(self, band: Band) -> int:
        """The concepts that could have a number in a band."""
        lows, highs = self._ranks.T
        meets = highs > (-1 if band.above is None else band.above)
        meets &= lows <= (len(self._ends) if band.at_most is None else band.at_most)
        return self.allowing(self._owners[meets])

    def allowing(self, codes: list[int] | Integers) -> int:
        """The concepts whose cells have one of these codes, or are unknown."""
        allowed = np.zeros(self._labels + 1, np.bool_)
        allowed[codes] = allowed[UNKNOWN] = True
        return as_set(allowed[self._codes])

    def thresholds(self, cuts: list[int], concepts: int) -> list[Fraction]:
        """For each cut, a round number that divides these concepts into the same two parts."""
        present = np.unique(self._ranks[np.isin(self._owners, self._codes[rows_in(concepts)])]).tolist()
        gaps = (bisect_right(present, cut) for cut in cuts)
        ends = [Fraction(self._ends[rank], self._units) for rank in present]
        return [roundest(ends[gap - 1], ends[gap]) for gap in gaps]


def roundest(low: Fraction, high: Fraction) -> Fraction:
    """The number with the fewest digits in the middle half of the gap between two numbers.

    >>> gaps = [(206, 207), ("39.9", 49), (3100, 4800)]
    >>> [decimal_text(roundest(Fraction(low), Fraction(high))) for low, high in gaps]
    ['206.5', '44', '4000']
    """
    middle, gap = Fraction(low + high, 2), high - low
    coarsest = -2 - (gap.numerator.bit_length() - gap.denominator.bit_length()) * 30103 // 100_000
    rounded = (round(middle, places) for places in count(coarsest))
    return next(number for number in rounded if 4 * abs(number - middle) <= gap)


class KeyQuestions:
    """The questions about one class. A `Split` or a `Tree` names a question by its place among them."""

    def __init__(self, rivalry: Rivalry, measurements: Collection[int]) -> None:
        self._rivalry, self._cls = rivalry, rivalry.cls
        self._scales: dict[int, _Scale] = {}
        self._listed: list[_Question] = []
        self._distinct = {column: len(np.unique(self._cls.codes[:, column])) for column in measurements}
        if (cuts := sum(self._distinct.values())) * len(self._cls) > MOST_THRESHOLD_CELLS:
            finest = self._cls.instances[max(self._distinct, key=self._distinct.__getitem__)]
            raise InputError(
                f"The measurements allow {cuts:,} thresholds for {len(self._cls):,} concepts. A key takes "
                f"at most {MOST_THRESHOLD_CELLS:,} thresholds × concepts. Round the numbers, first those of "
                f"{quoted(finest)}."
            )

    def find_answers(self) -> Iterator[list[int]]:
        """Make the questions one by one, and yield for each the concepts that could give each answer."""
        for column in range(len(self._cls.instances)):
            for answers in self._answers_about(column):
                self._listed.append(_Question(column, answers))
                yield [concepts for _, concepts in answers]

    def column_of(self, question: int) -> int:
        """The column that a question is about."""
        return self._listed[question].column

    def written(self, tree: Tree, splitter: Splitter) -> list[dict[str, Any]]:
        """A tree as the numbered steps of `Key.questions`."""

        def ask(node: Tree, concepts: int) -> tuple[str, list[Branch]]:
            column, answers = self._listed[node.column]
            hosts = [(answers[place][1] & concepts, child) for place, child in reversed(node.branches)]
            outcomes = []
            for answer, whole in answers:
                if (part := whole & concepts) and splitter.is_settled(part & splitter.concepts):
                    outcomes.append((answer, part, LEAF))
                elif part:  # a part that lies within another goes to the other's step
                    outcomes.append((answer, *next(host for host in hosts if not part & ~host[0])))
            bands = [(answer, part, child) for answer, part, child in outcomes if isinstance(answer, Band)]
            states = [
                Branch({"label": label_to_json(answer)}, part, child)
                for answer, part, child in outcomes
                if not isinstance(answer, Band)
            ]
            return self._cls.instances[column], self._with_thresholds(column, bands, concepts) + states

        return numbered_steps(tree, self._rivalry.everyone, ask, self._rivalry.leaf)

    def _answers_about(self, column: int) -> Iterator[list[tuple[State | Band, int]]]:
        if column in self._distinct:
            self._scales[column] = _Scale(self._cls, column)
        if (scale := self._scales.get(column)) is None or not scale.cuts:
            yield list(self._rivalry.answers(column))
            return
        texts = [(text, scale.allowing(codes)) for text, codes in sorted(scale.texts.items())]
        for cuts in [scale.cuts] if scale.is_scattered else ([cut] for cut in scale.cuts):
            bands = [Band(*limits) for limits in pairwise([None, *cuts, None])]
            yield [*((band, scale.within(band)) for band in bands), *texts]

    def _with_thresholds(
        self, column: int, bands: list[tuple[Band, int, Tree]], concepts: int
    ) -> list[Branch]:
        """The answers for some bands. A band joins the next if it is empty or has the same outcome."""
        if not bands:
            return []
        scale = self._scales[column]
        filled = [band for band in bands if band[1] & ~scale.unknown] or bands[:1]
        kept = [*(one for one, following in pairwise(filled) if one[1] != following[1]), filled[-1]]
        numbers = scale.thresholds([band.at_most or 0 for band, _, _ in kept[:-1]], concepts)
        limits = pairwise([None, *map(decimal_text, numbers), None])
        return [
            Branch({"above": above, "at_most": at_most}, part, child)
            for (above, at_most), (_, part, child) in zip(limits, kept, strict=True)
        ]
