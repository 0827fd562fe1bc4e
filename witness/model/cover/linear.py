"""A cover as a 0/1 linear program with whole coefficients, which every model format starts from.

Variable j is 1 if column j, counted from 1, is chosen. Helper variables follow the columns.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from witness.model.cover import Cover, first_size
from witness.model.cover.bits import to_lists

_SURVIVES = "is 1 if some concepts survive, or some rows are left uncovered"


class Constraint(NamedTuple):
    """Σ coefficient · variable ≥ least."""

    variables: Sequence[int]
    coefficients: Sequence[int]
    least: int

    @property
    def is_hitting(self) -> bool:
        """Whether it says only that one of its variables is 1."""
        return self.least == 1 and set(self.coefficients) == {1}

    @property
    def is_barring(self) -> bool:
        """Whether it says only that its variables are 0."""
        return self.least == 0 and set(self.coefficients) == {-1}


@dataclass
class LinearProgram:
    """Minimise the cost of the chosen columns, subject to the constraints."""

    costs: list[int]
    """The cost of each column."""
    helpers: list[str] = field(default_factory=list)
    """What each helper variable means."""
    constraints: list[Constraint] = field(default_factory=list)
    infeasible: bool = False
    penalties: dict[int, int] | None = None
    """Within a budget, these coefficients of helper variables are minimised, and not the costs."""

    @property
    def objective(self) -> list[int]:
        """The coefficient of each variable in the sum that is minimised. Those left off the end are 0."""
        if self.penalties is None:
            return self.costs
        return [self.penalties.get(variable, 0) for variable in range(1, self.variables + 1)]

    @property
    def variables(self) -> int:
        """The number of variables: the columns, and then the helpers."""
        return len(self.costs) + len(self.helpers)

    def helper(self, meaning: str) -> int:
        """Add a helper variable with this meaning, and return its number."""
        self.helpers.append(meaning)
        return self.variables

    def at_least(self, variables: Sequence[int], count: int) -> None:
        """Make at least `count` of the variables 1."""
        self.constraints.append(Constraint(variables, [1] * len(variables), count))

    def bar(self, variable: int) -> None:
        """Make a variable 0."""
        self.constraints.append(Constraint([variable], [-1], 0))

    def contradicted(self) -> "LinearProgram":
        """This program, made to have no solution."""
        contradiction = self.helper("must be both 1 and 0, since no witness exists")
        self.at_least([contradiction], 1)
        self.bar(contradiction)
        self.infeasible = True
        return self


def program_of(cover: Cover) -> LinearProgram:
    """The program whose solutions, on the columns, are exactly the cover's."""
    program = LinearProgram(cover.cost_list())
    usable = [column + 1 for column in cover.usable()]
    if not cover.is_feasible():
        return program.contradicted()
    demands = cover.needs().tolist()
    hard: list[tuple[tuple[int, ...], int]] = [((column + 1,), 1) for column in cover.forced]
    hard += zip(map(tuple, cover.hard.lists(first=1)), demands, strict=True)
    soft, lost = _soft_sets(cover)
    least_size = max(cover.least_size, first_size(lambda size: cover.slack.at(size) >= lost, len(usable)))
    most_slack = cover.slack.at(len(usable)) - lost
    hard += [(members, 1) for members, weight in soft.items() if weight > most_slack]
    for members, demand in dict.fromkeys(hard):
        program.at_least(members, demand)
    if least_size > min(1, len(hard)):
        program.at_least(usable, least_size)
    light = {members: weight for members, weight in soft.items() if weight <= most_slack}
    enough = sum(light.values())
    last = first_size(lambda size: cover.slack.at(size) - lost >= min(enough, most_slack), len(usable))
    slacks = {size: cover.slack.at(size) - lost for size in range(least_size, max(least_size, last) + 1)}
    if enough > slacks[least_size]:
        _limit_survivors(program, light, slacks, usable)
    for column in sorted(set(range(1, cover.columns + 1)) - set(usable)):
        program.bar(column)
    return program


def program_within(cover: Cover, budget: int) -> LinearProgram:
    """The program whose optima leave the least soft weight and tail, at a cost of at most the budget."""
    program, usable = LinearProgram(cover.cost_list()), [column + 1 for column in cover.usable()]
    if not cover.can_afford(budget):
        return program.contradicted()
    for column in cover.forced:
        program.at_least([column + 1], 1)
    if cover.cost_of(cover.usable()) > budget:
        paid = [variable for variable in usable if program.costs[variable - 1]]
        program.constraints.append(Constraint(paid, [-program.costs[v - 1] for v in paid], -budget))
    losses: dict[int, Fraction | int] = {}
    for members, weight in _soft_sets(cover)[0].items():
        losses[survives := program.helper(_SURVIVES)] = weight
        program.at_least([*members, survives], 1)
    tail, decay = cover.slack.tail, cover.slack.decay
    for size in range(1, 1 + cover.most_columns(budget)) if cover.slack.grows else ():
        losses[short := program.helper(f"is 1 with fewer than {size} examples")] = tail * (1 - decay)
        program.constraints.append(Constraint([*usable, short], [*[1] * len(usable), size], size))
        tail *= decay
    scale = math.lcm(*(loss.denominator for loss in losses.values()))
    program.penalties = {variable: int(loss * scale) for variable, loss in losses.items()}
    for column in sorted(set(range(1, cover.columns + 1)) - set(usable)):
        program.bar(column)
    return program


def _soft_sets(cover: Cover) -> tuple[Counter[tuple[int, ...]], int]:
    """The weight of each distinct soft set, and the weight that survives whatever is chosen."""
    weights = Counter[tuple[int, ...]]()
    for members, weight in zip(to_lists(cover.soft, first=1), cover.weights.tolist(), strict=True):
        weights[tuple(members)] += weight
    return weights, weights.pop((), 0)


def _limit_survivors(
    program: LinearProgram, soft: dict[tuple[int, ...], int], slacks: dict[int, int], usable: list[int]
) -> None:
    """Add the constraint that the survivors weigh at most the slack, which may rise with the size."""
    unit, enough = math.gcd(*soft.values()), sum(soft.values())
    slacks = {size: min(slack, enough) // unit for size, slack in slacks.items()}
    terms = {}
    for members, weight in soft.items():
        survives = program.helper(_SURVIVES)
        program.at_least([*members, survives], 1)
        terms[survives] = -weight // unit
    least_size, *larger = slacks
    for size in larger:
        if rise := slacks[size] - slacks[size - 1]:
            reached = program.helper(f"can be 1 only with at least {size} examples")
            program.constraints.append(Constraint([*usable, reached], [*[1] * len(usable), -size], 0))
            terms[reached] = rise
    program.constraints.append(Constraint(list(terms), list(terms.values()), -slacks[least_size]))
