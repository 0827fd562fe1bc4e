"""Put questions to a class's oracle, and hold its answers to the definitions. This imports no solver."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError, VerificationError, WitnessError, quoted
from witness.model.implicit import ImplicitClass, Labels, labels_text
from witness.model.question import Question
from witness.model.results import Example
from witness.model.stop import Stopped
from witness.model.table.labels import as_label
from witness.verification.targets import check_choice, total_cost

Value = TypeVar("Value")


class Rival(NamedTuple):
    """A concept that the target must be told from."""

    labels: Labels
    differs: NDArray[np.bool_]


class Examiner:
    """The referee for one target of an implicit class. It calls the oracle, and so may take any time."""

    def __init__(self, cls: ImplicitClass, target: Labels) -> None:
        self.cls, self.target, self._own = cls, target, np.array(list(map(as_label, target)), object)

    def check_target(self) -> None:
        """Raise if the target is known not to be a concept."""
        if self.cls.lacks(self.target):
            raise InputError(
                f"The target {quoted(labels_text(self.target))} is not in the class. Check its labels."
            )

    def near(self) -> Iterator[Rival]:
        """The rivals that the class offers to begin with, before any example is shown."""
        return map(self.rival_of, self.cls.near(self.target))

    def rival(self, shown: Sequence[int]) -> Rival | None:
        """A rival that the examples at these positions leave, if there is one."""
        labels = _called(self.cls.rival, self.target, tuple(shown))
        if labels is None:
            return None
        rival = self.rival_of(labels)
        if rival.differs[list(shown)].any():
            instance = self.cls.instances[next(at for at in shown if rival.differs[at])]
            raise InputError(
                f"The oracle gave {quoted(labels_text(rival.labels))}, which differs from the target at "
                f"{quoted(instance)}. It must agree at every position that is shown."
            )
        return rival

    def rival_of(self, given: Any) -> Rival:
        """The rival with the labels that the oracle gave. Raises `InputError` if they are not a rival's."""
        is_list = isinstance(given, Sequence | np.ndarray) and not isinstance(given, str)
        cells = np.array(given if is_list else [], object).ravel()
        if not is_list or len(cells) != len(self.target):
            raise InputError(
                f"The oracle gave {quoted(given)}. It must give {len(self.target):,} labels, or None."
            )
        labels = tuple(cells.tolist())
        if not set(map(type, labels)) <= {int, bool}:
            labels = _checked(labels)
            cells = np.array(list(map(as_label, labels)), object)
        differs = (cells != self._own).astype(np.bool_)
        if not differs.any():
            raise InputError("The oracle gave the target itself. It must give another concept, or None.")
        return Rival(labels, differs)

    def is_rival(self, rival: Rival) -> bool:
        """Whether a rival is genuine: by the class's own test, or else by asking the oracle for its like."""
        if self.cls.is_rival is None:
            return self.rival(np.flatnonzero(~rival.differs).tolist()) is not None
        return bool(_called(self.cls.is_rival, self.target, rival.labels))

    def positions(
        self, witness: Sequence[Example], question: Question, columns: Sequence[int]
    ) -> tuple[int, ...]:
        """The sorted positions of some examples. Raises unless they are the target's, and are allowed."""
        check_choice([example.instance for example in witness], question)
        for (instance, label), at in zip(witness, columns, strict=True):
            if as_label(label) != as_label(self.target[at]):
                raise VerificationError(f"The target's label at {quoted(instance)} is not {quoted(label)}.")
            if question.positive_only and label != 1:
                raise VerificationError(f"The example at {quoted(instance)} is not positive.")
        return tuple(sorted(columns))

    def check(self, shown: Sequence[int]) -> None:
        """Raise unless the examples at these positions leave no rival."""
        self.check_target()
        if rival := self.rival(shown):
            raise VerificationError(f"The witness does not refute {quoted(labels_text(rival.labels))}.")


def cost_of(witness: Sequence[Example], question: Question) -> int | Fraction:
    """What the examples cost together."""
    return total_cost(dict(question.costs), witness)


def _checked(given: Labels) -> Labels:
    labels = tuple(label.item() if isinstance(label, np.generic) else label for label in given)
    for label in labels:
        if not isinstance(label, int | float | str) or as_label(label) is None:
            raise InputError(f"The oracle gave the label {quoted(label)}. Give known numbers or texts.")
    return labels


def _called(function: Callable[..., Value], *arguments: object) -> Value:
    try:
        return function(*arguments)
    except (WitnessError, Stopped, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"The oracle raised {type(error).__name__}: {error}. Mend it, or the target."
        ) from error
