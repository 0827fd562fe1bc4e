"""The status line, which on a terminal shows where long work stands and is erased before any other output."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import timedelta
from threading import Event, RLock
from typing import TextIO

from rich.cells import cell_len, set_cell_size

from witness.model.progress import standings, watching
from witness.model.results.display import printable
from witness.model.threads import started

_SECONDS_OF_SILENCE = 1.0  # the status line appears after this long
_SECONDS_BETWEEN_DRAWS = 0.2
_USUAL_WIDTH = 80


class _StatusLine:
    def __init__(self) -> None:
        self.lock, self.over = RLock(), Event()
        self._began = self._last_output = time.monotonic()
        self._width = 0

    def keep_drawing(self) -> None:
        while not self.over.wait(_SECONDS_BETWEEN_DRAWS):
            with self.lock:
                now = time.monotonic()
                if now - self._last_output >= _SECONDS_OF_SILENCE and (parts := standings()):
                    elapsed = timedelta(seconds=int(now - self._began))
                    self._draw(printable(f"{elapsed}  {' | '.join(filter(None, parts))}"))

    def erase(self) -> None:
        with self.lock:
            if self._width:
                self._draw("")

    @contextmanager
    def hidden(self) -> Iterator[None]:
        with self.lock:
            self.erase()
            yield
            self._last_output = time.monotonic()

    def _draw(self, text: str) -> None:
        """Overwrite the line with a text, cut so that it never wraps. The cursor stays at its start."""
        with suppress(OSError):  # the terminal may have gone, and the work goes on without it
            room = (os.get_terminal_size(sys.stderr.fileno()).columns or _USUAL_WIDTH) - 1
            before, self._width = self._width, cell_len(text)
            sys.stderr.write(f"\r{set_cell_size(text, min(room, max(before, self._width)))}\r")
            sys.stderr.flush()


_lines: list[_StatusLine] = []


@contextmanager
def status_line() -> Iterator[None]:
    """Show the status line during this block, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    line = _StatusLine()
    drawer = started(line.keep_drawing)
    _lines.append(line)
    try:
        with watching(line.erase):
            yield
    finally:
        _lines.pop()
        line.over.set()
        drawer.join()
        line.erase()


def hidden(stream: TextIO) -> AbstractContextManager[None]:
    """Keep the status line out of the way while whole lines are written to a stream."""
    return _lines[-1].hidden() if _lines and stream.isatty() else nullcontext()
