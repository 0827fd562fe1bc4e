"""The questions that a key may ask about a column of measurements, straight from the cells.

A concept could give any number that is within half the tolerance of its cell.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from witness.errors import quoted
from witness.model.table.labels import UNKNOWN
from witness.model.table.states import State, ends_of, measured, states_of
from witness.theory.dimensions.checker.exhaustion import Spend
from witness.theory.dimensions.checker.facts import Facts, members, require

Threshold = Fraction | None


class Measurement:
    """One column of measurements."""

    def __init__(self, facts: Facts, column: int) -> None:
        cls = facts.cls
        self._facts, self._codes = facts, cls.codes[:, column].tolist()
        margin = Fraction((cls.tolerances and cls.tolerances[column]) or 0) / 2
        self._states = {code: states_of(measured(cls.labels[code])) for code in set(self._codes) - {UNKNOWN}}
        self._spans = {
            code: [(ends_of(s)[0] - margin, ends_of(s)[1] + margin) for s in states if not isinstance(s, str)]
            for code, states in self._states.items()
        }
        self.is_scattered = any(len(spans) > 1 for spans in self._spans.values())
        """Whether some cell has several numbers, so that one question may have many thresholds."""
        require(
            len(set(map(frozenset, self._states.values()))) == len(self._states),
            f"{quoted(cls.instances[column])} spells one number in two ways, so it holds no measurements.",
        )

    @cached_property
    def texts(self) -> dict[State, int]:
        """Each state that is no number, with the concepts that could have it."""
        texts = {state for states in self._states.values() for state in states if isinstance(state, str)}
        cells = list(enumerate(self._codes))
        return {
            text: sum(1 << row for row, code in cells if code == UNKNOWN or text in self._states[code])
            for text in texts
        }

    def between(self, above: Threshold, at_most: Threshold, concepts: int) -> int:
        """The members of `concepts` that could have a number between two limits."""

        def could(code: int) -> bool:
            if code == UNKNOWN:
                return any(self._spans.values())
            spans = self._spans[code]
            return any((above is None or b > above) and (at_most is None or a <= at_most) for a, b in spans)

        return sum(1 << row for row in members(concepts) if could(self._codes[row]))

    def questions(self, spend: Spend) -> Iterator[list[int]]:
        """Yield each question, as the concepts that could give each answer. Thresholds lie at cells' ends."""
        ends = sorted({end for spans in self._spans.values() for span in spans for end in span})
        for cuts in [ends] if self.is_scattered or not ends else ([end] for end in ends):
            spend(10 * len(self._codes) * (1 + len(cuts)))
            bands = pairwise([None, *cuts, None])
            yield [*(self.between(*band, self._facts.everyone) for band in bands), *self.texts.values()]


Measurements = dict[int, Measurement]


def measurements_of(facts: Facts, names: list[object]) -> Measurements:
    """The columns that a key takes for measurements, which must include all with ranges or a tolerance."""
    found = {column: Measurement(facts, column) for column in map(facts.column, names)}
    for column, tolerance in enumerate(() if facts.cls.is_plain else facts.cls.tolerances or ()):
        name = quoted(facts.cls.instances[column])
        require(tolerance is None or column in found, f"The key does not take {name} for measurements.")
    return found


def all_questions(facts: Facts, measurements: Measurements, spend: Spend) -> list[list[int]]:
    """For each question that a key may ask, the concepts that could give each answer."""
    questions: list[list[int]] = []
    for column in range(len(facts.cls.instances)):
        if column in measurements:
            questions += measurements[column].questions(spend)
        else:
            questions.append(list(facts.answers(column).values()))
    return questions
