"""Sizes past which input is refused at once, so that no input can exhaust the memory."""

from witness.errors import InputError

MAX_CONCEPTS = 20_000_000
MAX_INSTANCES = 5_000_000
MAX_CELLS = 1_000_000_000
MAX_INCIDENCES = 250_000_000  # the members of all sets together
MAX_COVER_CELLS = 4_000_000_000  # sets × columns, for the work that needs sparse sets as rows of bits
MAX_DIGITS = 100_000  # the digits of one number, counting those that its exponent stands for
MAX_DENOMINATOR_BITS = 3 * MAX_DIGITS  # the bits of a sum's denominator, so that it can be written down
MAX_PRIOR_BITS = 2**32  # the bits of all distinct weights together, over their common denominator
MAX_COST_BITS = 2**30  # the bits of all distinct costs together, over their common denominator
MAX_TOTAL_COST = 2**40  # the sum of all costs, over their common denominator


def check_shape(concepts: int, instances: int, place: str = "The table") -> None:
    """Refuse a table that is too large, before it is built."""
    if concepts > MAX_CONCEPTS or instances > MAX_INSTANCES or concepts * instances > MAX_CELLS:
        raise InputError(
            f"{place} has {concepts:,} concepts × {instances:,} instances. The limits are "
            f"{MAX_CONCEPTS:,} concepts, {MAX_INSTANCES:,} instances and {MAX_CELLS:,} cells: "
            "use a part of it."
        )
