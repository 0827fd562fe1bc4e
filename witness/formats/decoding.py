"""Bytes to text, in the encodings and line endings that editors and spreadsheets save."""

from typing import NamedTuple

from witness.errors import InputError


class Decoded(NamedTuple):
    """A file's text, with each line ended by a line feed, and the encoding that it was in."""

    text: str
    encoding: str

    @property
    def is_code_page(self) -> bool:
        """Whether the encoding is not Unicode, so that nothing in the bytes shows it to be the right one."""
        return not self.encoding.startswith("utf")


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decode a file's bytes. Unless the encoding is given, chardet detects it.

    >>> decode(b"caf\\xc3\\xa9\\r\\n")
    Decoded(text='café\\n', encoding='utf-8')
    """
    if (found := encoding) is None:
        from chardet import EncodingEra, detect

        found = detect(data, max_bytes=len(data) + 1, encoding_era=EncodingEra.MODERN_WEB)["encoding"]
    encoding = "utf-8" if found in (None, "ascii") else str(found).lower()
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        if found is None:
            raise _not_text() from None
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"Line {line} is not in the encoding {encoding}. Give another --encoding.") from None
    if "\0" in text:
        raise _not_text()
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text.lstrip("\ufeff").removesuffix("\x1a"), encoding)


def _not_text() -> InputError:
    return InputError("This is not a text file, or it is damaged. Unpack it, or save it again as UTF-8 text.")
