"""The elimination learner for conjunctions, which makes at most k + 1 mistakes on k variables.

It starts with all 2k literals, and drops those that a positive example falsifies. It never drops one of
the target's, so it errs only on positive examples. The first mistake leaves k literals, and each later
one drops at least one more.
"""

from collections.abc import Iterable

from witness.errors import InputError, checking_method_keywords, quoted
from witness.model.numbers import whole
from witness.model.table.labels import as_label

Assignment = str | Iterable[int]


@checking_method_keywords
class ConjunctionLearner:
    """Predicts each label before it is told, and counts its mistakes.

    >>> learner = ConjunctionLearner(3)
    >>> [learner.observe(bits, label) for bits, label in [("101", 1), ("100", 1), ("001", 0)]]
    [0, 0, 0]
    >>> learner.hypothesis, learner.mistakes, learner.predict("101")
    ('x1 & ~x2', 2, 1)
    """

    def __init__(self, variables: int) -> None:
        self.variables = whole(variables, "The number of variables", least=1)
        self.mistakes = 0
        self._required: dict[int, int] | None = None
        """The value that each variable still in the conjunction must have; `None` for all 2k literals."""
        self._negatives: set[tuple[int, ...]] = set()

    @property
    def mistake_bound(self) -> int:
        """The most mistakes that any conjunction and any order of examples can cause."""
        return self.variables + 1

    @property
    def hypothesis(self) -> str:
        """The present conjunction, named as in `witness.families.monomials`."""
        if self._required is None:
            return "false"
        literals = (f"{'' if value else '~'}x{index + 1}" for index, value in self._required.items())
        return " & ".join(literals) or "true"

    def predict(self, assignment: Assignment) -> int:
        """The present conjunction's label for the values of x1, x2, …, given like "101" or [1, 0, 1]."""
        return int(_satisfies(self._bits(assignment), self._required))

    def observe(self, assignment: Assignment, label: object) -> int:
        """Predict a label, learn from the true one, and return the prediction.

        Raises:
            InputError: If no conjunction fits the examples so far. The learner is then unchanged.
        """
        bits, truth = self._bits(assignment), as_label(label)
        if truth not in (0, 1):
            raise InputError(f"The label of {_text(bits)} is {quoted(label)}. Give 0 or 1.")
        prediction = self.predict(bits)
        if not truth:
            _require_negative([bits], self._required)
            self._negatives.add(bits)
        elif not prediction:
            before = dict(enumerate(bits)) if self._required is None else self._required
            required = {index: value for index, value in before.items() if bits[index] == value}
            _require_negative(self._negatives, required)
            self._required, self.mistakes = required, self.mistakes + 1
        return prediction

    def _bits(self, assignment: Assignment) -> tuple[int, ...]:
        values = list(map(as_label, assignment)) if isinstance(assignment, Iterable) else []
        if len(values) != self.variables or not set(values) <= {0, 1}:
            raise InputError(
                f"The assignment is {quoted(assignment)}. Give 0 or 1 for each of {self.variables} variables."
            )
        return tuple(int(value == 1) for value in values)


def _satisfies(bits: tuple[int, ...], required: dict[int, int] | None) -> bool:
    return required is not None and all(bits[index] == value for index, value in required.items())


def _require_negative(negatives: Iterable[tuple[int, ...]], required: dict[int, int] | None) -> None:
    for bits in negatives:
        if _satisfies(bits, required):
            raise InputError(
                f"Every conjunction that fits the positive examples also accepts {_text(bits)}, "
                "which is labelled 0. Check the labels."
            )


def _text(bits: tuple[int, ...]) -> str:
    return quoted("".join(map(str, bits)))
