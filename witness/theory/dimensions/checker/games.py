"""Exhaustive replays for the measures that ask questions. Each raises if a bound is false."""

from fractions import Fraction
from functools import cache
from itertools import product
from operator import le, mul

from witness.errors import VerificationError
from witness.model.numbers import exact_text
from witness.theory.dimensions.checker.exhaustion import Spend
from witness.theory.dimensions.checker.facts import Facts, members, require
from witness.theory.dimensions.checker.measurements import Measurements, all_questions


def check_vc_at_most(facts: Facts, most: int, spend: Spend) -> None:
    """Raise if more than `most` instances are shattered. Such sets are grown one instance at a time."""

    def grow(cells: list[int], columns: list[int]) -> None:
        require(len(cells) <= 1 << most, f"Some {most + 1} instances are shattered.")
        spend(2 * len(cells) * len(columns))
        splitting = [ones for ones in columns if all(0 != cell & ones != cell for cell in cells)]
        for place, ones in enumerate(splitting):
            grow([cell & side for cell in cells for side in (ones, ~ones)], splitting[place + 1 :])

    grow([facts.everyone], _positives(facts))


def check_littlestone_at_most(facts: Facts, most: int, spend: Spend) -> None:
    """Raise if an adversary can force more than `most` mistakes, by playing out the game."""
    columns = _positives(facts)

    @cache
    def forces(concepts: int, mistakes: int) -> bool:
        if concepts.bit_count() < 1 << mistakes or not mistakes:
            return concepts.bit_count() >= 1 << mistakes
        spend(10 * len(columns))
        sides = (sorted((concepts & ones, concepts & ~ones), key=int.bit_count) for ones in columns)
        return any(forces(small, mistakes - 1) and forces(large, mistakes - 1) for small, large in sides)

    require(not forces(facts.everyone, most + 1), f"An adversary can force {most + 1} mistakes.")


def check_depth_at_least(
    facts: Facts, least: int, spend: Spend, measurements: Measurements | None = None
) -> None:
    """Raise if some key is shallower than `least`. Concepts that are all rivals need a leaf each."""
    columns = all_questions(facts, measurements or {}, spend)
    widest = max(map(len, columns), default=1)

    @cache
    def fits(concepts: int, depth: int) -> bool:
        spend(4 * concepts.bit_count())
        if not any(facts.rivals(row) & concepts for row in members(concepts)):
            return True
        if not depth or _mutual_rivals(facts, concepts) > widest**depth:
            return False
        spend(5 * widest * len(columns))
        for wholes in columns:
            parts = sorted((whole & concepts for whole in wholes), key=int.bit_count, reverse=True)
            if parts and parts[0] != concepts and all(fits(part, depth - 1) for part in parts):
                return True
        return False

    require(not least or not fits(facts.everyone, least - 1), f"There is a key of depth {least - 1}.")


def check_mean_depth_at_least(
    facts: Facts, least: Fraction, spend: Spend, measurements: Measurements | None = None
) -> None:
    """Raise if some key has an expected depth below `least`. Each concept's deepest leaf counts."""
    columns = all_questions(facts, measurements or {}, spend)
    rows = range(len(facts.cls))
    weights = list(map(facts.cls.weight, rows))
    overlaps = any(sum(map(int.bit_count, wholes)) > len(rows) for wholes in columns)

    def total(depths: tuple[int, ...]) -> Fraction:
        spend(20 * len(rows))
        return sum(map(mul, weights, depths), Fraction(0))

    @cache
    def best(concepts: int) -> list[tuple[int, ...]]:
        """The concepts' depths under each unbeaten key for a set. Without overlaps one key is enough."""
        spend(4 * concepts.bit_count() + 10 * sum(map(len, columns)))
        if not any(facts.rivals(row) & concepts for row in members(concepts)):
            return [(0,) * len(rows)]
        found = set[tuple[int, ...]]()
        for parts in {frozenset(whole & concepts for whole in wholes) - {0} for wholes in columns}:
            for below in product(*map(best, parts)) if parts and concepts not in parts else ():
                spend(5 * len(rows) * len(parts))
                found.add(tuple(max(each[row] for each in below) + (concepts >> row & 1) for row in rows))
        if not overlaps:
            return sorted(found, key=total)[:1]
        spend(len(rows) * len(found) ** 2)
        return [one for one in found if not any(other != one and all(map(le, other, one)) for other in found)]

    for depths in best(facts.everyone):
        mean = total(depths) / sum(weights)
        require(mean >= least, f"There is a key of expected depth {exact_text(mean)}.")


def check_steps_at_least(
    facts: Facts, least: int, spend: Spend, measurements: Measurements | None = None
) -> None:
    """Raise if some key has fewer than `least` steps.

    Each set of concepts that a key reaches, and that holds two rivals, takes one step. An answer whose
    concepts could all give another answer of the same question may lead to the other's step.
    """
    columns = all_questions(facts, measurements or {}, spend)
    widest = max([2, *map(len, columns)])

    @cache
    def is_open(concepts: int) -> bool:
        spend(4 * concepts.bit_count())
        return any(facts.rivals(row) & concepts for row in members(concepts))

    @cache
    def remainders(concepts: int) -> set[frozenset[int]]:
        spend(5 * sum(len(wholes) ** 2 for wholes in columns))
        splits = ({whole & concepts for whole in wholes} for wholes in columns)
        return {
            frozenset(a for a in parts if is_open(a) and not any(a != b and a | b == b for b in parts))
            for parts in splits
            if any(parts) and concepts not in parts
        }

    @cache
    def fits(waiting: frozenset[int], steps: int) -> bool:
        """Whether `steps` steps serve the waiting sets. The largest goes first, so that none recurs."""
        spend(20 + 10 * len(waiting))
        if len(waiting) > steps or not waiting:
            return len(waiting) <= steps
        largest = max(waiting, key=int.bit_count)
        if _mutual_rivals(facts, largest) - 1 > steps * (widest - 1):
            return False
        return any(fits(waiting - {largest} | parts, steps - 1) for parts in remainders(largest))

    start = frozenset(filter(is_open, [facts.everyone]))
    require(not least or not fits(start, least - 1), f"There is a key of {least - 1} steps.")


def check_star_at_most(facts: Facts, most: int, spend: Spend) -> None:
    """Raise if a star has more than `most` instances. Stars are grown one instance at a time."""

    def grow(agreeing: int, neighbours: list[int], examples: list[int]) -> None:
        require(len(neighbours) <= most, f"There is a star of {most + 1} instances.")
        spend(2 * len(examples) * (2 + len(neighbours)))
        joining = [out for out in examples if out & agreeing and all(some & ~out for some in neighbours)]
        for place, out in enumerate(joining[: max(0, len(joining) + len(neighbours) - most)]):
            grow(
                agreeing & ~out, [*(some & ~out for some in neighbours), agreeing & out], joining[place + 1 :]
            )

    for row in range(len(facts.cls)):
        grow(facts.everyone, [], list(set(facts.all_examples(row).values())))


def check_needs_instances(facts: Facts, labelling: list[int], least: int, spend: Spend) -> None:
    """Raise if fewer than `least` instances specify the labelling."""
    if least and _specifying(facts, labelling, least - 1, spend) is not None:
        raise VerificationError(f"Fewer than {least} instances specify the labelling.")


def check_xtd_at_most(facts: Facts, most: int, spend: Spend) -> None:
    """Raise if some labelling needs more than `most` instances to specify it.

    Once one labelling is specified, the others are grouped by the first of its instances where they differ.
    """
    present = [sorted(set(column)) for column in facts.cls.codes.T.tolist()]

    def specify_all(fixed: dict[int, int]) -> None:
        labelling = [fixed.get(column, codes[0]) for column, codes in enumerate(present)]
        columns = _specifying(facts, labelling, most, spend)
        require(columns is not None, f"Some labelling needs over {most} instances.")
        for column in (column for column in columns or () if column not in fixed):
            for code in present[column][1:]:
                specify_all(fixed | {column: code})
            fixed = fixed | {column: labelling[column]}

    specify_all({})


def _specifying(facts: Facts, labelling: list[int], most: int, spend: Spend) -> list[int] | None:
    """At most `most` columns that specify a labelling, or `None`. Of two concepts, one must be refuted."""

    def search(left: int, examples: list[tuple[int, int]], allowed: int) -> list[int] | None:
        spend(4 * len(examples))
        others = left & (left - 1)
        if not others:
            return []
        gains = sorted(((out & left).bit_count() for _, out in examples), reverse=True)
        if sum(gains[:allowed]) < left.bit_count() - 1:
            return None
        two = left ^ (others & (others - 1))
        tries = [example for example in examples if example[1] & two]
        rest = [example for example in examples if not example[1] & two]
        for place, (column, out) in enumerate(tries):
            if (found := search(left & ~out, rest + tries[place + 1 :], allowed - 1)) is not None:
                return [column, *found]
        return None

    examples = [(column, facts.contradicted(column, code)) for column, code in enumerate(labelling)]
    return search(facts.distinct, examples, most)


def _positives(facts: Facts) -> list[int]:
    return list({facts.contradicted(column, 0) for column in range(len(facts.cls.instances))})


def _mutual_rivals(facts: Facts, concepts: int) -> int:
    count = 0
    while concepts:
        concepts, count = concepts & facts.rivals(concepts.bit_length() - 1), count + 1
    return count
