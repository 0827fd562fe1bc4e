"""A witness, example by example: which concepts fall, and how the posterior rises."""

from fractions import Fraction
from typing import Any, NamedTuple

from witness.model.numbers import exact_text
from witness.model.results import Example
from witness.model.table.label_json import example_to_json
from witness.verification.targets import Referee

_LONGEST_REORDERED = 24  # choosing the order takes a posterior for each pair of examples


class Step(NamedTuple):
    """The state after one more example. The first step has none."""

    example: Example | None
    refuted: list[str]
    """The concepts that this example is the first to refute, heaviest first."""
    left: int
    """How many concepts are still unrefuted, the target included."""
    posterior: Fraction

    def to_json(self) -> dict[str, Any]:
        """The step as a JSON object."""
        return {
            "example": self.example and example_to_json(self.example),
            "refuted": self.refuted,
            "left": self.left,
            "posterior": exact_text(self.posterior),
        }


def explain(referee: Referee, target: int, witness: tuple[Example, ...]) -> list[Step]:
    """List the steps of a witness, taking each time the example that raises the posterior most."""
    shown: list[Example] = []
    unshown, survivors = list(witness), referee.survivors([])
    steps = [Step(None, [], len(survivors), referee.posterior(target, []))]
    while unshown:
        choices = unshown if len(witness) <= _LONGEST_REORDERED else unshown[:1]
        posteriors = [referee.posterior(target, [*shown, example]) for example in choices]
        shown.append(unshown.pop(posteriors.index(max(posteriors))))
        before, survivors = survivors, referee.survivors(shown)
        alive = set(survivors)
        steps.append(
            Step(shown[-1], [name for name in before if name not in alive], len(alive), max(posteriors))
        )
    return steps
