"""What a learner concludes from labelled examples.

The *version space* is the concepts that no example refutes. Each has the posterior w(c) / m_w(S), where
m_w(S) is their weight together with what is left of the tail (Eq. 1 of Hernández-Orallo and Telle, 2020).
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np

from witness.errors import InputError, listed, quoted, unknown_name
from witness.model.numbers import Number, non_negative
from witness.model.results import Example
from witness.model.table.concept_class import ConceptClass, check_plain, checked_class, target_row
from witness.model.table.labels import UNKNOWN, as_label
from witness.model.table.names import one_each

Examples = Mapping[Any, object] | Iterable[tuple[str | int, object]]
Distribution = Mapping[Any, Number] | Iterable[Number]


@dataclass(frozen=True)
class Conclusion:
    """The learner's state after some examples."""

    examples: tuple[Example, ...]
    version_space: tuple[str, ...]
    """The concepts that no example refutes, heaviest first."""
    posteriors: Mapping[str, Fraction] = field(repr=False)
    """The posterior of every concept, which is 0 for a refuted one."""
    tail_posterior: Fraction
    heaviest: tuple[str, ...]
    """The concepts of the version space that share the greatest weight."""
    tail_competes: bool
    """Whether a concept of the tail may weigh at least as much as the heaviest listed ones."""
    target: str | None = None
    errors: Mapping[str, Fraction | None] | None = field(default=None, repr=False)
    """The true error of each concept of the version space; `None` where unknown cells leave it open."""
    epsilon: Fraction | None = None
    """The least ε for which the version space is ε-exhausted: its greatest true error."""
    reason: str | None = None
    """Why there is a target but no ε."""

    @property
    def settled(self) -> bool:
        """Always true, since a conclusion needs no search that could be cut short."""
        return True

    @property
    def choice(self) -> str | None:
        """The one most probable concept; `None` on a tie, or if none is left."""
        return self.heaviest[0] if len(self.heaviest) == 1 and not self.tail_competes else None

    @property
    def tie(self) -> tuple[str, ...]:
        """The concepts that the learner cannot choose from, or cannot prefer to the tail."""
        return self.heaviest if self.choice is None else ()


def learn(
    cls: ConceptClass,
    examples: Examples = (),
    target: str | int | None = None,
    distribution: Distribution | None = None,
) -> Conclusion:
    """Find the version space, the posteriors and the learner's choice.

    Args:
        cls: The concept class. Without a prior, all concepts weigh the same.
        examples: Labels by instance, or pairs such as a result's `witness`. `None` is the target's label.
        target: The true concept, against which errors are measured.
        distribution: A weight for each instance, as a list or by name (others get 0). Uniform by default.

    >>> cls = ConceptClass(["00", "01", "11"], prior=[1, 3, 4])
    >>> found = learn(cls, {"x1": 0}, target="c1")
    >>> found.choice, found.posteriors["c2"], found.epsilon
    ('c2', Fraction(3, 4), Fraction(1, 2))
    """
    check_plain(checked_class(cls), "The learner")
    if target is None and distribution is not None:
        raise InputError("A distribution serves to measure errors against a target. Name the target too.")
    row = None if target is None else target_row(cls, target)
    shown = _read_examples(cls, examples, row)
    codes = cls.codes[:, list(shown)]
    fits = ((codes == np.array(list(shown.values()), np.int64)) | (codes == UNKNOWN)).all(axis=1)
    survivors = cls.ranking.order[fits[cls.ranking.order]].tolist()
    conclusion = _conclude(cls, shown, survivors)
    if row is None:
        return conclusion
    errors = _true_errors(cls, survivors, row, _read_distribution(cls, distribution))
    conclusion = replace(conclusion, target=cls.concepts[row], errors=errors)
    if cls.tail is not None:
        return replace(conclusion, reason="The errors of the tail's concepts are unknown.")
    if unclear := [name for name, error in errors.items() if error is None]:
        return replace(conclusion, reason=f"Unknown cells leave the error of {listed(unclear)} open.")
    return replace(conclusion, epsilon=max(error for error in errors.values() if error is not None))


def _conclude(cls: ConceptClass, shown: dict[int, int], survivors: list[int]) -> Conclusion:
    weights = {cls.concepts[row]: cls.weight(row) for row in survivors}
    tail = Fraction(0) if cls.tail is None else cls.tail.remaining(len(shown))
    mass, greatest = sum(weights.values(), tail), max(weights.values(), default=0)
    heaviest_of_tail = min(tail, cls.tail.max_weight or tail) if cls.tail else None
    return Conclusion(
        examples=tuple(Example(cls.instances[column], cls.labels[code]) for column, code in shown.items()),
        version_space=tuple(weights),
        posteriors=dict.fromkeys(cls.concepts, Fraction(0)) | {name: w / mass for name, w in weights.items()},
        tail_posterior=tail / mass if tail else tail,
        heaviest=tuple(name for name, weight in weights.items() if weight == greatest),
        tail_competes=heaviest_of_tail is not None and heaviest_of_tail >= greatest,
    )


def _true_errors(
    cls: ConceptClass, rows: list[int], target: int, weights: list[Fraction]
) -> dict[str, Fraction | None]:
    support = [column for column, weight in enumerate(weights) if weight]
    scale = math.lcm(*{weight.denominator for weight in weights})
    units = [int(weights[column] * scale) for column in support]
    total = sum(units)
    codes, truth = cls.codes[np.ix_(rows, support)], cls.codes[target, support]
    wrong = (codes != truth) @ np.array(units, np.int64 if total < 2**63 else object)
    is_open = ((codes == UNKNOWN) | (truth == UNKNOWN)).any(axis=1)
    return {
        cls.concepts[row]: None if unclear and row != target else Fraction(mass, total)
        for row, mass, unclear in zip(rows, wrong.tolist(), is_open.tolist(), strict=True)
    }


def _read_examples(cls: ConceptClass, examples: object, target: int | None) -> dict[int, int]:
    """The code shown at each column. An example that is given twice counts once."""
    pairs = examples.items() if hasattr(examples, "items") else examples
    shown: dict[int, int] = {}
    for pair in pairs if isinstance(pairs, Iterable) and not isinstance(pairs, str) else [pairs]:
        if not isinstance(pair, Sequence) or isinstance(pair, str) or len(pair) != 2:
            raise InputError(f"An example is {quoted(pair)}. Give an instance and a label, like ('x1', 0).")
        column = cls.column(pair[0])
        code = _read_label(cls, column, pair[1], target)
        if shown.setdefault(column, code) != code:
            raise InputError(f"The instance {quoted(cls.instances[column])} has two labels. Drop one.")
    return shown


def _read_label(cls: ConceptClass, column: int, given: object, target: int | None) -> int:
    label, place = as_label(given), quoted(cls.instances[column])
    own = UNKNOWN if target is None else int(cls.codes[target, column])
    if label is None:
        if own == UNKNOWN:
            raise InputError(
                f"The example at {place} has no label. Give one, or a target that has one there."
            )
        return own
    if label not in cls.labels:
        raise InputError(f"At {place}: {unknown_name('label', label, map(str, cls.labels))}")
    if own not in (UNKNOWN, cls.labels.index(label)):
        raise InputError(
            f"The target's label at {place} is {quoted(cls.labels[own])}, not {quoted(label)}. "
            "Correct the example or the target."
        )
    return cls.labels.index(label)


def _read_distribution(cls: ConceptClass, distribution: Any) -> list[Fraction]:
    count = len(cls.instances)
    if distribution is None:
        distribution = [1] * count
    elif hasattr(distribution, "items"):
        by_column = {cls.column(instance): weight for instance, weight in distribution.items()}
        distribution = [by_column.get(column, 0) for column in range(count)]
    given = zip(cls.instances, one_each(distribution, count, "probabilities", "instance"), strict=True)
    weights = [non_negative(weight, f"The probability of {quoted(name)}") for name, weight in given]
    if not any(weights):
        raise InputError("The distribution gives no instance any weight. Give at least one above 0.")
    return weights
