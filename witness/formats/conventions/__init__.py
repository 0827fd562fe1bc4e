"""Reading a typed table as its author meant it.

Each doubt about a file has one of three outcomes. If convention settles it, the file is read so, and the
summary says what was done. If two readings are plausible and differ in which cells refute which, the run
stops with a message that gives the option for either. If the readings agree, nothing is said.

`layout` decides which rows and columns are data. `table` then passes over the distinct cells, and hands
each column that needs a closer look to `column`, which draws on the other modules.
"""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, method := getattr(re.compile(*self._arguments), name))
        return method


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """A pattern that is compiled on first use. Compiling them all takes longer than reading a small table."""
    return cast(re.Pattern[str], _Deferred(source, flags))
