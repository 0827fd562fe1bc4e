"""Sizes past which a file is refused before it is parsed. The table's own are in `witness.model.limits`."""

from witness.errors import InputError
from witness.model.limits import MAX_INCIDENCES

MAX_BYTES = 2**30  # the size of a file once unpacked, unless it is read a line at a time
MAX_LINE = 2**27  # the characters in a line of a file that is read a line at a time
MAX_DISTINCT_CELLS = 25_000_000  # names included; each is a Python object
MAX_LABELS = 2_000_000  # the different labels in the whole table
MAX_SHEET_CELLS = 50_000_000  # up to a sheet's last cell; the empty ones take memory too
MAX_JSON_CONTAINERS = 40_000_000  # lists and objects
MAX_NESTING = 32  # the depth of lists and objects; an instance file needs 5


def check_labels(count: int) -> None:
    """Refuse a table with too many different labels, before each becomes a Python object."""
    if count > MAX_LABELS:
        raise InputError(
            f"There are over {MAX_LABELS:,} different labels. Round measurements into classes, "
            "and leave identifiers out."
        )


def check_members(count: int) -> None:
    """Refuse sets with too many members in all, before anything is built for them."""
    if count > MAX_INCIDENCES:
        raise InputError(
            f"The sets have more members than the limit of {MAX_INCIDENCES:,}. Solve parts separately."
        )
