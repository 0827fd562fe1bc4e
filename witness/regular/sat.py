"""Ask a SAT solver for an automaton that fits some labelled strings.

Each prefix of a string gets a state, and each state and letter a successor. The states must be
numbered as a breadth-first search meets them. That spares the solver all renumberings, and leaves
a minimal automaton just one model, which a single clause can bar.

Asking for exactly k reachable states loses no language of fewer: a complete automaton has a cycle,
so some state is entered in two ways, and can be split in two.
"""

from collections.abc import Iterator, Mapping
from itertools import combinations, pairwise, product

import numpy as np

from witness.model.stop import Stop
from witness.regular.machines import Automaton
from witness.solvers.sat import Sat

StringSample = Mapping[str, bool]
ClauseStream = Iterator[list[int]]


def fitting_automaton(
    sample: StringSample, alphabet: str, states: int, stop: Stop, other_than: Automaton | None = None
) -> Automaton | None:
    """An automaton of so many states that fits the sample, or `None` if none of at most so many does.

    `other_than` is a minimal automaton of just so many states, whose language the answer must not have.
    """
    formula = _AutomatonFormula(alphabet, states)
    with Sat(stop.check) as solver:
        solver.add(formula.clauses(sample, other_than))
        return formula.decode(solver.model()) if stop.supervise(solver.decide, lambda: None) else None


class _AutomatonFormula:
    def __init__(self, alphabet: str, states: int) -> None:
        self.alphabet, self.states, self._variables = alphabet, range(states), 0
        self.accepts = self._fresh(states)
        self.moves = [[self._fresh(states) for _ in alphabet] for _ in self.states]
        """`moves[p][x][q]`: letter x leads from p to q."""

    def clauses(self, sample: StringSample, other_than: Automaton | None) -> ClauseStream:
        for row in self.moves:
            for successors in row:
                yield from _exactly_one(successors)
        yield from self._breadth_first()
        yield from self._fits(sample)
        if other_than is not None:
            labels = zip(self.accepts, other_than.accepting, strict=True)
            yield [-variable if accepts else variable for variable, accepts in labels] + [
                -self.moves[p][x][q] for p, row in enumerate(other_than.moves) for x, q in enumerate(row)
            ]

    def decode(self, model: list[int]) -> Automaton:
        true = np.array([False, *(literal > 0 for literal in model)] + [False] * len(self.states))
        moves = true[np.array(self.moves)].argmax(axis=2).tolist()
        return Automaton(self.alphabet, tuple(map(tuple, moves)), tuple(true[self.accepts].tolist()))

    def _fresh(self, count: int) -> list[int]:
        self._variables += count
        return list(range(self._variables - count + 1, self._variables + 1))

    def _breadth_first(self) -> ClauseStream:
        """Yield the clauses that number the states as a breadth-first search meets them."""
        slots = [successors for row in self.moves for successors in row]
        for q in self.states[1:]:
            yield [slot[q] for slot in slots[: q * len(self.alphabet)]]
        for before, q in pairwise(self.states[1:]):
            for place, slot in enumerate(slots[: q * len(self.alphabet)]):
                yield [-slot[q], *(earlier[before] for earlier in slots[:place])]

    def _fits(self, sample: StringSample) -> ClauseStream:
        at = {"": self._fresh(len(self.states))}
        yield from _exactly_one(at[""])
        yield [at[""][0]]
        for string, label in sample.items():
            for end, letter in enumerate(string):
                if (prefix := string[: end + 1]) not in at:
                    at[prefix] = self._fresh(len(self.states))
                    yield from self._step(at[string[:end]], self.alphabet.index(letter), at[prefix])
            for here, accepts in zip(at[string], self.accepts, strict=True):
                yield [-here, accepts if label else -accepts]

    def _step(self, before: list[int], letter: int, after: list[int]) -> ClauseStream:
        yield from _exactly_one(after)
        for p, q in product(self.states, repeat=2):
            yield [-before[p], -self.moves[p][letter][q], after[q]]
            yield [-before[p], -after[q], self.moves[p][letter][q]]


def _exactly_one(variables: list[int]) -> ClauseStream:
    yield variables
    yield from ([-one, -other] for one, other in combinations(variables, 2))
