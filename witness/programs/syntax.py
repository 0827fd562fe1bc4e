"""The programs of P3, in order. A program's *index* is its place in that order, from 1.

Programs are the strings over `> < + - o [ ]` with balanced brackets and an `o`. They are ordered by
length, and then by the order of those instructions.
"""

from collections.abc import Iterator
from functools import cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError, quoted

INSTRUCTIONS = "><+-o[]"
OUTPUT = INSTRUCTIONS.index("o")
LONGEST_PROGRAM = 10_000

Code = NDArray[np.uint8]
"""Instructions by their numbers: one program, or a row for each of many."""

_NESTING = (0, 0, 0, 0, 0, 1, -1)
_BLOCK = 1 << 14


def parse(program: str) -> Code:
    """Check a program and number its instructions. White space is ignored."""
    if not isinstance(program, str):
        raise InputError(f"The program is {quoted(program)}. Give a text such as '>o'.")
    place, open_at = f"The program {quoted(program)}", []
    for position, character in enumerate(program, start=1):
        if character not in INSTRUCTIONS and not character.isspace():
            raise InputError(f"{place} has {quoted(character)} at position {position}. Use > < + - o [ ].")
        if character == "[":
            open_at.append(position)
        elif character == "]":
            if not open_at:
                raise InputError(f"{place} closes no loop at position {position}. Balance the brackets.")
            open_at.pop()
    if open_at:
        raise InputError(f"{place} never closes the loop at position {open_at[-1]}. Balance the brackets.")
    if "o" not in program:
        raise InputError(f"{place} has no output instruction. Add an o.")
    code = np.array([INSTRUCTIONS.index(c) for c in program if not c.isspace()], np.uint8)
    if len(code) > LONGEST_PROGRAM:
        raise InputError(f"{place} has {len(code):,} instructions. Give at most {LONGEST_PROGRAM:,}.")
    return code


def program_text(code: Code) -> str:
    """The text of a program whose instructions are numbered."""
    return "".join(INSTRUCTIONS[instruction] for instruction in code)


def program_blocks(first: int, last: int) -> Iterator[tuple[int, Code]]:
    """The programs from index `first` to `last`, in blocks of one length, each with its first index.

    >>> [program_text(code) for _, block in program_blocks(1, 4) for code in block]
    ['o', '>o', '<o', '+o']
    """
    before = 1
    for length in count(1):
        after = before + _endings(length, 0, False)
        for start in range(max(first, before), min(last + 1, after), _BLOCK):
            yield start, _unrank(length, np.arange(start, min(start + _BLOCK, last + 1, after)) - before)
        if after > last:
            return
        before = after


@cache
def _endings(length: int, depth: int, has_output: bool) -> int:
    """The number of ways to finish a program with `length` more instructions, inside `depth` loops."""
    if not 0 <= depth <= length:
        return 0
    if length == 0:
        return int(has_output)
    return sum(_endings(length - 1, depth + _NESTING[i], has_output or i == OUTPUT) for i in range(7))


def _unrank(length: int, ranks: NDArray[np.int64]) -> Code:
    """The programs of one length that have these ranks among them, counted from 0."""
    code = np.empty((len(ranks), length), np.uint8)
    depth, has_output = np.zeros(len(ranks), np.intp), np.zeros(len(ranks), np.intp)
    for position in range(length):
        # How many programs come before those that go on with each instruction.
        before = _running_counts(length - position - 1)[depth, has_output]
        chosen = (before[:, 1:] <= ranks[:, None]).sum(axis=1)
        ranks = ranks - before[np.arange(len(ranks)), chosen]
        code[:, position] = chosen
        depth += np.take(_NESTING, chosen)
        has_output |= chosen == OUTPUT
    return code


@cache
def _running_counts(left: int) -> NDArray[np.int64]:
    counts = [
        [
            [0] + [_endings(left, depth + _NESTING[i], seen or i == OUTPUT) for i in range(7)]
            for seen in (False, True)
        ]
        for depth in range(left + 2)
    ]
    return np.cumsum(counts, axis=-1)
