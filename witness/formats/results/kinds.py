"""The kinds of saved result: how each is recognised, and what checks it.

The checkers lie in higher layers. They are therefore given by name, and only `verify` loads them.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple


class SavedKind(NamedTuple):
    """One kind of saved result. A file is recognised by its `command`, one table `option` or one `key`."""

    written_by: str
    checker: str | None = None
    """A function that takes what it checks, and then `recheck`, `time_limit` and `workers`.

    A kind with a `command` holds no results. Its checker is given the class and the claims, and returns its
    findings. Any other is given the audit of the replayed results, and checks what the file says beyond them.
    """
    command: str | None = None
    option: str | None = None
    """The recorded option that says what the results are about, if that is no table."""
    table_of: str | None = None
    """The function that turns this option into what stands for the table."""
    key: str | None = None


_RESULTS = SavedKind("solve, panel, cover")
_OTHERS = (
    SavedKind("dimensions", "witness.theory.dimensions.saved:replay_dimensions", command="dimensions"),
    SavedKind("key", "witness.theory.keys:replay_key", command="key"),
    SavedKind(
        "regular teach, regular batches",
        "witness.regular.saved:check_figures",
        option="languages",
        table_of="witness.regular.saved:table_of",
    ),
    SavedKind(
        "programs teach-kt",
        "witness.programs.saved:check_figures",
        option="programs",
        table_of="witness.programs.saved:table_of",
    ),
    SavedKind("witnesses, panels", "witness.api.audit_lists:check_list", key="witnesses"),
)

WRITERS = ", ".join(kind.written_by for kind in (_RESULTS, *_OTHERS))
"""The commands whose output can be replayed."""
UNLISTED = tuple(kind.option for kind in _OTHERS if kind.option)
"""The recorded options that stand for a table."""


def kind_of(document: Mapping[str, Any], table_options: Mapping[str, Any]) -> SavedKind | None:
    """The kind of a saved JSON object, or `None` if it is of no kind that can be replayed."""
    if "command" not in document:
        fitting = (kind for kind in _OTHERS if kind.option in table_options or kind.key in document)
        return next(fitting, _RESULTS)
    if not table_options.keys().isdisjoint(UNLISTED):  # those commands are always about a table
        return None
    return next((kind for kind in _OTHERS if kind.command and kind.command == document["command"]), None)
