"""Counting constraints as clauses, for SAT solvers. Variables are numbered from 1."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import product

_LARGEST_TALLY = 100_000  # literals × count, which is about the number of its clauses
_VARIABLES_PER_PAUSE, _WORK_PER_VARIABLE = 1000, 10_000


class Clauses:
    """A growing formula over the first `variables` variables, and the helper variables that it adds.

    A large one takes long to write, so `pause` is called often, with the work done since its last call.
    """

    def __init__(self, variables: int, pause: Callable[[int], None] = lambda _: None) -> None:
        self.variables, self._pause = variables, pause
        self.clauses: list[list[int]] = []

    def fresh(self) -> int:
        """A new variable."""
        self.variables += 1
        if self.variables % _VARIABLES_PER_PAUSE == 0:
            self._pause(_VARIABLES_PER_PAUSE * _WORK_PER_VARIABLE)
        return self.variables

    def at_least(self, literals: Sequence[int], count: int) -> None:
        """Make at least `count` of the literals true."""
        if count > len(literals):
            impossible = self.fresh()  # not every solver takes an empty clause
            self.clauses += [[impossible], [-impossible]]
        elif count == 1:
            self.clauses.append(list(literals))
        elif count == len(literals):
            self.clauses += [[literal] for literal in literals]
        elif count * len(literals) > _LARGEST_TALLY:
            negated = [-literal for literal in literals]
            self._limit(self._add_up(negated, [1] * len(negated)), len(negated) - count)
        elif count > 1:
            self.clauses += [[literal] for literal in self._tally(literals, count)[count - 1 :]]

    def weigh_at_most(self, literals: Sequence[int], weights: Sequence[int], most: int) -> None:
        """Make the true literals weigh at most `most`. Weights are integers of any size, at least 0."""
        if sum(weights) <= most:
            return
        if most < 0:
            self.at_least([], 1)
        elif len(set(weights)) == 1:
            self.at_least([-literal for literal in literals], len(literals) - most // weights[0])
        else:
            self._limit(self._add_up(literals, weights), most)

    def _limit(self, digits: dict[int, int], most: int) -> None:
        # The sum is too large if it has a 1 where the limit has a 0, and all the limit's 1s above that.
        ones_above: list[int] = []
        for place in reversed(range(max(max(digits) + 1, most.bit_length()))):
            if most >> place & 1:
                if place not in digits:
                    return
                ones_above.append(-digits[place])
            elif place in digits:
                self.clauses.append([-digits[place], *ones_above])

    def _tally(self, literals: Sequence[int], most: int) -> list[int]:
        """A totalizer: entry i can be true only if more than i of the literals are."""
        if len(literals) == 1:
            return list(literals)
        left = self._tally(literals[: len(literals) // 2], most)
        right = self._tally(literals[len(literals) // 2 :], most)
        total = [self.fresh() for _ in range(min(most, len(literals)))]
        for i, j in product(range(len(left) + 1), range(len(right) + 1)):
            if i + j < len(total):
                self.clauses.append([-total[i + j], *left[i : i + 1], *right[j : j + 1]])
        return total

    def _add_up(self, literals: Sequence[int], weights: Sequence[int]) -> dict[int, int]:
        """The binary digits of the weighted sum, by place, from a network of adders."""
        places = defaultdict[int, deque[int]](deque)
        for literal, weight in zip(literals, weights, strict=True):
            for place in range(weight.bit_length()):
                if weight >> place & 1:
                    places[place].append(literal)
        digits = {}
        while places:
            place = min(places)
            pending = places.pop(place)
            while len(pending) > 1:
                digit, carry = self._adder([pending.popleft() for _ in range(min(3, len(pending)))])
                pending.append(digit)
                places[place + 1].append(carry)
            digits[place] = pending[0]
        return digits

    def _adder(self, inputs: list[int]) -> tuple[int, int]:
        digit, carry = self.fresh(), self.fresh()
        for values in product((0, 1), repeat=len(inputs)):
            otherwise = [
                -literal if value else literal for literal, value in zip(inputs, values, strict=True)
            ]
            self.clauses.append([*otherwise, digit if sum(values) % 2 else -digit])
        for left_out in range(len(inputs)) if len(inputs) == 3 else [2]:
            pair = inputs[:left_out] + inputs[left_out + 1 :]
            self.clauses.append([-pair[0], -pair[1], carry])
            self.clauses += [[*pair, -carry]] if len(inputs) == 3 else [[pair[0], -carry], [pair[1], -carry]]
        return digit, carry
