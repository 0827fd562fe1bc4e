"""Random classes. They use only the raw output of PCG64, which NumPy keeps the same between releases."""

import numpy as np

from witness.errors import InputError
from witness.families.building import as_integer, as_matrix, check_class_size
from witness.model.numbers import Number, exact, whole
from witness.model.table.concept_class import ConceptClass


def random(concepts: int, instances: int, density: Number = 0.5, seed: int = 0) -> ConceptClass:
    """Distinct concepts in which each label is 1 with probability `density`.

    A row that repeats an earlier one has random labels flipped until it is new.

    >>> random(20, 8, seed=1).row("c3") == random(20, 8, seed=1).row("c3")
    True
    """
    concepts, instances = whole(concepts, "concepts", least=1), whole(instances, "instances", least=1)
    check_class_size(concepts, instances)
    if concepts > 1 << instances:
        raise InputError(
            f"{instances} instances allow only {1 << instances:,} distinct concepts, not {concepts:,}. "
            "Give more instances or fewer concepts."
        )
    share = exact(density, "density")
    if not 0 < share < 1:
        raise InputError("The density must be above 0 and below 1. Give a number such as 0.5.")
    generator, cutoff = np.random.PCG64(whole(seed, "seed")), np.uint64(int(share * 2**64))
    rows: dict[int, None] = {}
    while len(rows) < concepts:
        row = as_integer(generator.random_raw(instances) < cutoff)
        while row in rows:
            row ^= 1 << generator.random_raw() % instances
        rows[row] = None
    return ConceptClass(as_matrix(rows, instances))
