"""Every regular language over two letters up to a number of states, as a concept class.

A language has one minimal automaton once the states are numbered as a breadth-first search meets
them. So it is enough to list the automata numbered that way, and keep those with no two equal states.
"""

from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError
from witness.model.limits import MAX_CELLS, check_shape
from witness.model.numbers import whole
from witness.model.table.concept_class import Coded, ConceptClass
from witness.model.table.prior import Tail
from witness.regular.machines import Automata
from witness.strings.words import count_strings, length_scope, name_of, strings_up_to
from witness.verification.structures import all_structures

MOST_LISTED_STATES = 4  # five states need 3,762,374 × 511 cells
LONGEST_LISTED_STRING = 20


def languages(states: int = 3, max_length: int | None = None) -> ConceptClass:
    """The languages over a and b whose minimal automata have at most so many states, smallest first.

    The languages of k states share the mass 2^-k equally, and all larger ones are the tail.
    A language's complexity is its number of states, and its name is its automaton.

    Args:
        states: From 1 to 4.
        max_length: The instances are the strings up to this length; by default 2 · states − 2,
            the least that tells all the languages apart.

    >>> languages(2)
    <ConceptClass of 26 concepts × 7 instances and a tail>
    """
    states, max_length = checked_census(states, max_length)
    batches = [minimal_automata(k) for k in range(1, states + 1)]
    sizes = [k for k, batch in enumerate(batches, start=1) for _ in range(len(batch.moves))]
    check_shape(len(sizes), count_strings(2, max_length), "The class")
    weight_at = {k: Fraction(1, 2**k * len(batch.moves)) for k, batch in enumerate(batches, start=1)}
    return ConceptClass(
        Coded(np.vstack([batch.labels(max_length) for batch in batches]).view(np.int8), (0, 1)),
        concepts=[name for batch in batches for name in batch.names()],
        instances=map(name_of, strings_up_to("ab", max_length)),
        prior=[weight_at[k] for k in sizes],
        # Later batches have at least as many languages and half the mass, which bounds each weight.
        tail=Tail(Fraction(1, 2**states), max_weight=weight_at[states] / 2, at_most=True),
        complexity=sizes,
        scope=length_scope(max_length),
    )


def checked_states(states: object) -> int:
    """Check that the languages of so many states are few enough to list."""
    most = whole(states, "The number of states", least=1)
    if most > MOST_LISTED_STATES:
        raise InputError(
            f"The languages of {most} states do not fit in a table of {MAX_CELLS:,} cells. Give at most "
            f"{MOST_LISTED_STATES} states, or teach one language with `witness regular teach`."
        )
    return most


def checked_census(states: int, max_length: float | None) -> tuple[int, int]:
    """Check the number of states and the length of strings for a class that is to be listed."""
    states = checked_states(states)
    needed = 2 * states - 2
    max_length = needed if max_length is None else whole(max_length, "The maximum length")
    if max_length < needed:
        raise InputError(
            f"Strings up to length {max_length} do not tell all languages of up to {states} states apart. "
            f"Give a maximum length of at least {needed}."
        )
    if max_length > LONGEST_LISTED_STRING:
        raise InputError(f"The maximum length is {max_length}. Give at most {LONGEST_LISTED_STRING}.")
    return states, max_length


@cache
def minimal_automata(states: int) -> Automata:
    """The minimal automata over two letters with exactly so many states."""
    shapes = all_structures(states, 2)
    subsets = (np.arange(2**states)[:, None] >> np.arange(states) & 1).astype(np.bool_)
    moves, accepting = np.repeat(shapes, len(subsets), axis=0), np.tile(subsets, (len(shapes), 1))
    minimal = _all_states_differ(Automata(moves, accepting))
    return Automata(moves[minimal], accepting[minimal])


def _all_states_differ(automata: Automata) -> NDArray[np.bool_]:
    count, states = automata.accepting.shape
    each = np.arange(count)[:, None, None]
    differ = automata.accepting[:, :, None] != automata.accepting[:, None, :]
    for _ in range(states - 2):
        for successors in automata.moves.transpose(2, 0, 1):
            differ |= differ[each, successors[:, :, None], successors[:, None, :]]
    minimal: NDArray[np.bool_] = differ.sum(axis=(1, 2)) == states * (states - 1)
    return minimal
