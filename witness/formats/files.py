"""Reading files, and keeping a command's inputs apart from its outputs. Every failure is an InputError."""

import gzip
import os
import stat
import sys
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from io import BufferedReader, BytesIO

from witness.errors import InputError, quoted
from witness.formats.decoding import decode
from witness.formats.limits import MAX_BYTES

FilePath = str | os.PathLike[str]
STANDARD_INPUT = "-"
PIECE = 1 << 20  # the bytes that are read at a time

_INPUT = "an input"
_uses = ContextVar[dict[object, str] | None]("uses", default=None)


class Unreadable(InputError):
    """The file cannot be opened or read. The message names it."""


def file_name(path: FilePath) -> str:
    """A path as it appears in a message."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path) or path == "":
        raise InputError(f"The path is {quoted(path)}. Give the name of a file.")
    return "standard input" if path == STANDARD_INPUT else os.fsdecode(path)


def pieces_of(path: FilePath) -> Generator[bytes, None, None]:
    """The content of a file, or of standard input if the path is "-", unpacked if it is gzipped."""
    name = file_name(path)
    note_input(path)
    try:
        with _standard_input() if path == STANDARD_INPUT else open(path, "rb") as stream:
            unpacked = gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(b"\x1f\x8b") else stream
            while piece := unpacked.read(PIECE):
                yield piece
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError("The gzipped data is damaged or cut short. Copy or pack it again.") from None
    except OSError as error:
        raise Unreadable(f"Cannot read {name}: {error.strerror or error}. Check the path.") from None


def joined(pieces: Iterable[bytes]) -> bytes:
    """A file's pieces as one, within the limit on size."""
    whole = BytesIO()
    for piece in pieces:
        whole.write(piece)
        check_size(whole.tell())
    return whole.getvalue()


def check_size(size: int) -> None:
    """Raise `InputError` if content of `size` bytes is too large to hold."""
    if size > MAX_BYTES:
        raise InputError(f"The content is over the limit of {MAX_BYTES:,} bytes. Use a part of it.")


def read_text(path: FilePath) -> str:
    """The text of a file in any usual encoding, with each line ended by a line feed."""
    with blaming(file_name(path)):
        return decode(joined(pieces_of(path))).text


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put a file's name in front of any error that arises in the block."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error) if isinstance(error, Unreadable) else f"{name}: {error}") from None
    except MemoryError:
        raise InputError(f"{name}: There is not enough memory to read it. Use a part of it.") from None


@contextmanager
def keeping_files_apart() -> Iterator[None]:
    """Within the block, refuse to write a file that is read, or to write one file for two purposes."""
    token = _uses.set({})
    try:
        yield
    finally:
        _uses.reset(token)


def note_input(path: FilePath) -> None:
    """Record that a file is read, for `keeping_files_apart`."""
    _note(path, _INPUT)


def note_output(path: FilePath, use: str | None = None) -> None:
    """Record that a file will be written, for a use such as "the file of --save"."""
    _note(path, use)


def _note(path: FilePath, use: str | None) -> None:
    name, uses = file_name(path), _uses.get()
    if uses is None:
        return
    try:
        status = os.stat(0 if path == STANDARD_INPUT else path)
        if not stat.S_ISREG(status.st_mode):
            return
        identity: object = status.st_dev, status.st_ino  # all links to a file share these
    except OSError:
        identity = os.path.realpath(path)
    earlier = uses.get(identity) if use is None else uses.setdefault(identity, use)
    if earlier not in (None, use) and (use is not None or earlier == _INPUT):
        raise InputError(f"{name} is both {earlier} and {use or 'the output'}. Choose another name.")


def _standard_input() -> AbstractContextManager[BufferedReader]:
    if sys.stdin is None:
        raise Unreadable("Standard input is closed. Give the name of a file.")
    raw = getattr(sys.stdin, "buffer", None)  # a notebook has none
    if isinstance(raw, BufferedReader):
        return nullcontext(raw)
    return BufferedReader(BytesIO(raw.read() if raw else sys.stdin.read().encode(errors="backslashreplace")))
