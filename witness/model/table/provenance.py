"""What a table's file says about results on it, beyond its cells. None of it changes an answer."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple


class Provenance(NamedTuple):
    """How a class was read."""

    is_literal: bool | None = None
    """Whether --literal was given. It is `None` for a class that no table options have shaped."""
    cure: str | None = None
    """Another reading that may tell inseparable rows apart, as a sentence."""
    by_number: Mapping[str, str] | None = None
    """Each character's name under its number, in a format that knows characters by both."""
    left_out: Sequence[str] = ()
    """The columns that the file or a filter excludes. Millions may be, so each text has a line for many."""
    sites: Sequence[str] = ()
    """Texts with a line for each site: its name, its position and its alleles, between tabs."""
    ploidy: int | None = None
    """If the labels are genotypes, how many alleles a whole number among them stands for."""

    def instances_for(self, names: Collection[str], instances: Collection[str]) -> dict[str, str]:
        """The instance that each of a user's names stands for. Names of excluded columns are dropped."""
        found = {name: name for name in names}
        if strangers := set(found).difference(instances if self.by_number or self.left_out else found):
            found |= {name: (self.by_number or {}).get(name, name) for name in strangers}
            lacking = {found[name] for name in strangers}.difference(instances)
            gone = set().union(*(lacking.intersection(text.split("\n")) for text in self.left_out))
            found = {typed: name for typed, name in found.items() if name not in gone}
        return found


def provenance_of(table: object) -> Provenance:
    """How a table was read. A table that is not a `ConceptClass` has an empty `Provenance`."""
    return getattr(table, "provenance", Provenance())
