"""Languages as users give them: a regular expression or an automaton."""

import math
import re
import warnings
from typing import TYPE_CHECKING

from witness.errors import InputError, WitnessWarning, quoted
from witness.regular.machines import Automaton, explore
from witness.strings.words import EMPTY, choose_alphabet, is_letter

if TYPE_CHECKING:
    from automata.fa.nfa import NFA

_MOST_UNROLLED = 5_000  # the most characters in an expression, once its counted repeats are written out
_COUNT = re.compile(r"\{(\d{0,9})(?:,(\d{0,9}))?\}", re.ASCII)
_CLASS = re.compile(r"\[(\^?)(\w+)\]")
_EMPTY_BRANCH = re.compile(r"(?:^|(?<=[(|]))(?=\|)|(?<=\|)(?=\)|$)")
# The library reads x{0} as x?, and a+? means different things in different dialects.
_DOUBTFUL = re.compile(r"\{(?:\d*,0+|0*)\}|[*+?}][+?]")
_OPERATORS = "()|&*+?."
_SYNTAX = "Use letters, digits, ε, ( ) | & * + ? . [ab] [^ab] and {2,5}."


def automaton(language: "str | Automaton", alphabet: str | None = None) -> Automaton:
    """The minimal automaton of a regular expression, which must match whole strings.

    The alphabet is by default the letters in the expression, filled up to ab or 01 if they fit.

    >>> automaton("(a|b)*b")
    <Automaton 0.1-/0.1+ over ab>
    """
    if isinstance(language, Automaton):
        if alphabet not in (None, language.alphabet):
            raise InputError(
                f"The automaton has its own alphabet, {quoted(language.alphabet)}. Give no other."
            )
        if len(language.accepting) != language.states:
            raise InputError(f"The automaton has {language.states:,} states. Say of each whether it accepts.")
        # The constructor checks nothing, and the compiled core trusts the moves.
        return Automaton.parse(str(language), language.alphabet)
    if not isinstance(language, str):
        raise InputError(f"The language is {quoted(language)}. Give a regular expression or an Automaton.")
    expression = "".join(language.split())
    letters = choose_alphabet(alphabet, _letters_in(expression))
    found = _determinised(_nondeterministic(expression, letters), letters).minimal()
    if _mixes_and_with_or(expression):
        message = (
            f"In {quoted(expression)}, & and | meet without brackets. They bind alike, from left to right, "
            "so x|y&z is (x|y)&z. Add brackets to say what you mean."
        )
        warnings.warn(message, WitnessWarning, stacklevel=3)
    return found


def _mixes_and_with_or(expression: str) -> bool:
    """Whether & and | both occur directly inside one pair of brackets, or outside all brackets."""
    levels = [set[str]()]
    for character in expression:
        if character == "(":
            levels.append(set())
        elif character == ")":
            levels.pop()
        levels[-1].add(character)
        if {"&", "|"} <= levels[-1]:
            return True
    return False


def _letters_in(expression: str) -> set[str]:
    """The letters of an expression. Raises for anything that automata-lib would misread."""
    place = f"The expression {quoted(expression)}"
    repeats = math.prod(max(1, int(low or 0), int(high or 0)) for low, high in _COUNT.findall(expression))
    if len(expression) * repeats > _MOST_UNROLLED:
        raise InputError(f"{place} is too long or repeats too often. Give the language as an automaton.")
    if any(low and high and int(low) > int(high) for low, high in _COUNT.findall(expression)):
        raise InputError(f"{place} has a count that runs backwards. Give the smaller number first.")
    if doubtful := _DOUBTFUL.search(expression):
        raise InputError(
            f"{place} has {quoted(doubtful[0])}. Use ε for no repeats, and ( ) to repeat a repeat."
        )
    if any(EMPTY in letters for _, letters in _CLASS.findall(expression)):
        raise InputError(f"{place} has ε in square brackets, which hold only letters. Write (a|ε) or a?.")
    characters = _CLASS.sub(r"\2", _COUNT.sub("", expression))
    for character in characters:
        if not is_letter(character) and character not in _OPERATORS + EMPTY:
            hint = "An automaton needs --automaton or Automaton.parse. " if character in "/-" else ""
            raise InputError(f"{place} cannot have {quoted(character)} there. {hint}{_SYNTAX}")
    return set(filter(is_letter, characters))


def _nondeterministic(expression: str, alphabet: str) -> "NFA":
    from automata.base.exceptions import AutomatonException, RegexException
    from automata.fa.nfa import NFA

    spelled_out = _EMPTY_BRANCH.sub(EMPTY, expression).replace(EMPTY, "()")
    try:
        return NFA.from_regex(spelled_out, input_symbols=set(alphabet))
    except (AutomatonException, RegexException, ValueError, IndexError) as error:
        problem = str(error).rstrip(".")
        raise InputError(
            f"The expression {quoted(expression)} cannot be read: {problem}. {_SYNTAX}"
        ) from None


def _determinised(nfa: "NFA", alphabet: str) -> Automaton:
    """Make an automaton deterministic. The library's subset construction has no limit on its states."""
    direct = nfa.eliminate_lambda()

    def step(states: frozenset[int], letter: str) -> frozenset[int]:
        return frozenset().union(*(direct.transitions.get(state, {}).get(letter, ()) for state in states))

    start = frozenset([direct.initial_state])
    return explore(alphabet, start, step, lambda states: not states.isdisjoint(direct.final_states))
