"""Exhaustive replays for the measures that give each concept a sample. Each raises if a bound is false."""

from collections.abc import Iterator
from itertools import combinations

from witness.theory.dimensions.checker.exhaustion import Spend
from witness.theory.dimensions.checker.facts import Facts, members, require

CheckedSample = frozenset[tuple[int, int]]
"""A sample, as pairs of a column and the code of its label."""


def check_nctd_at_least(facts: Facts, least: int, positive: bool, spend: Spend) -> None:
    """Raise if samples of `least` − 1 examples need not clash. More examples never cause a clash."""
    if not least:
        return
    rows = range(len(facts.cls))
    choices = {row: dict(_samples(facts, row, least - 1, positive, spend)) for row in rows}
    all_rivals = all(facts.rivals(row) == facts.everyone ^ 1 << row for row in rows)
    if all_rivals and len({sample for each in choices.values() for sample in each}) < len(rows):
        return  # two concepts would get the same sample

    def completes(open_: dict[int, list[int]]) -> bool:
        """Whether the open concepts can all get samples. `open_` gives what each one's choices refute."""
        if not open_:
            return True
        row = min(open_, key=lambda row: len(open_[row]))
        rest = {other: outs for other, outs in open_.items() if other != row}
        for refuted in open_[row]:
            left = [other for other in members(facts.rivals(row) & ~refuted) if other in rest]
            spend(4 * len(rows) + 2 * sum(len(rest[other]) for other in left))
            if completes(rest | {other: [out for out in rest[other] if out >> row & 1] for other in left}):
                return True
        return False

    found = completes({row: list(set(each.values())) for row, each in choices.items()})
    require(not found, f"Samples of {least - 1} examples need not clash.")


def check_std_between(facts: Facts, least: int, most: int | None, spend: Spend) -> None:
    """Raise unless STD is within the bounds, by taking the rounds of its definition to their end."""
    samples, before = [_minimum_witnesses(facts, row, spend) for row in range(len(facts.cls))], None
    while samples != before:
        before = samples
        samples = [_telling_parts(facts, row, before, spend) for row in range(len(before))]
    value = max(len(sample) for each in samples for sample in each)
    require(least <= value and (most is None or value <= most), f"The rounds end at {value}.")


def _samples(
    facts: Facts, row: int, size: int, positive: bool, spend: Spend
) -> Iterator[tuple[CheckedSample, int]]:
    """Yield a concept's samples of a size, or its largest one, each with the concepts that it refutes."""
    examples, codes = facts.all_examples(row, positive), facts.cls.codes[row].tolist()
    for columns in combinations(examples, min(size, len(examples))):
        spend(20 + 10 * size)
        refuted = 0
        for column in columns:
            refuted |= examples[column]
        yield frozenset((column, codes[column]) for column in columns), refuted


def _minimum_witnesses(facts: Facts, row: int, spend: Spend) -> set[CheckedSample]:
    for size in range(len(facts.cls.instances) + 1):
        tried = _samples(facts, row, size, False, spend)
        if witnesses := {sample for sample, refuted in tried if not facts.rivals(row) & ~refuted}:
            break
    require(witnesses, f"{facts.name(1 << row)} has no witness.")
    return witnesses


def _telling_parts(
    facts: Facts, row: int, samples: list[set[CheckedSample]], spend: Spend
) -> set[CheckedSample]:
    theirs = [sample for rival in members(facts.rivals(row)) for sample in samples[rival]]
    for size in range(len(next(iter(samples[row])))):
        telling = set()
        for part in (frozenset(part) for sample in samples[row] for part in combinations(sample, size)):
            spend(10 + len(theirs))
            if not any(map(part.issubset, theirs)):
                telling.add(part)
        if telling:
            return telling
    return samples[row]
