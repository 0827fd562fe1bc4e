"""The strings that a teacher may show, which are the columns of the cover problem."""

import math
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from witness import native
from witness.errors import InputError
from witness.model.cover import Cover
from witness.model.cover.bits import words_for
from witness.model.cover.sets import Sets
from witness.model.numbers import whole
from witness.regular.machines import Automaton, tables_of
from witness.regular.suites import conformance_suite
from witness.strings.words import count_strings, in_order, length_scope, number_of, string_of, strings_up_to

MOST_STRINGS = 32_767
LONGEST_STRING = 200
ALL_STRINGS = "over all strings"
_DEFAULT_STRINGS = 511
_SHORTEST_DEFAULT = 6


class _Tree(NamedTuple):
    """A list of strings in order, which holds every prefix of each of them."""

    strings: list[str]
    column_of: dict[str, int]
    parents: list[int]
    letters: list[int]


class StringPool:
    """The strings that a teacher may show for one target.

    They are those up to `max_length`. If that is `None`, they are the short strings and enough longer ones to
    hold a witness. If it is `math.inf`, the same are listed, and any other string has a later column.
    """

    def __init__(self, target: Automaton, max_length: float | None) -> None:
        self.target, self.suite, alphabet = target, conformance_suite(target), target.alphabet
        self.is_endless = max_length == math.inf
        self.window = longest_within(len(alphabet), _DEFAULT_STRINGS)
        """The length up to which strings are few enough to be tried again and again."""
        self.length = min(max(2 * target.states - 2, _SHORTEST_DEFAULT), self.window)
        """All strings up to this length are listed."""
        if max_length is not None:
            self.length = self.window if self.is_endless else checked_length(max_length, len(alphabet))
        self.window = min(self.window, self.length)
        needed = self.suite if max_length is None or self.is_endless else ()
        self._tree = _tree(alphabet, self.length, tuple(s for s in needed if len(s) > self.length))
        self.longer = len(self) - count_strings(len(alphabet), self.length)
        self.longest = math.inf if self.is_endless else len(self._tree.strings[-1])

    def __len__(self) -> int:
        return len(self._tree.strings)

    def __contains__(self, string: str) -> bool:
        return self.is_endless or string in self._tree.column_of

    @property
    def scope(self) -> str:
        """The words that limit a result to this pool."""
        more = f" and {self.longer:,} longer ones from the conformance suite" if self.longer else ""
        return ALL_STRINGS if self.is_endless else length_scope(self.length) + more

    @cached_property
    def compiled(self) -> native.regular.Pool:
        """The listed strings, in the form that the compiled core takes."""
        return native.regular.Pool(tables_of([self.target]), self._tree.parents, self._tree.letters)

    @cached_property
    def empty_cover(self) -> Cover:
        """A cover with no sets yet, in which each column costs 1."""
        return Cover(len(self), Sets(len(self), np.zeros((0, words_for(len(self))), np.uint64)))

    def columns(self, strings: Iterable[str]) -> list[int]:
        """The distinct columns of some strings, in order."""
        listed, alphabet = self._tree.column_of, self.target.alphabet
        return sorted({listed[s] if s in listed else len(self) + number_of(s, alphabet) for s in strings})

    def strings(self, columns: Iterable[int]) -> list[str]:
        """The strings at some columns, in order."""
        listed, alphabet = self._tree.strings, self.target.alphabet
        found = (listed[c] if c < len(self) else string_of(c - len(self), alphabet) for c in columns)
        return in_order(found, alphabet)


def checked_length(max_length: object, letters: int) -> int:
    """Check a user's bound on the length of strings."""
    longest = longest_within(letters, MOST_STRINGS)
    if (length := whole(max_length, "The maximum length")) > longest:
        raise InputError(
            f"The maximum length is too large for {letters} letters. Give at most {longest}, or inf."
        )
    return length


@lru_cache(16)
def _tree(alphabet: str, length: int, longer: tuple[str, ...]) -> _Tree:
    prefixes = (string[: end + 1] for string in longer for end in range(length, len(string)))
    strings = strings_up_to(alphabet, length) + in_order(prefixes, alphabet)
    column_of = {string: column for column, string in enumerate(strings)}
    parents = [column_of[string[:-1]] for string in strings]
    return _Tree(strings, column_of, parents, [alphabet.index(string[-1:]) for string in strings])


@lru_cache
def longest_within(letters: int, strings: int) -> int:
    """The greatest length up to which there are at most so many strings."""
    length = 0
    while length < LONGEST_STRING and count_strings(letters, length + 1) <= strings:
        length += 1
    return length
