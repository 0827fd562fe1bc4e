"""A pass over a workbook's XML before the library loads it, for what the library does not tell."""

import posixpath
import re
from io import BytesIO
from xml.parsers import expat
from zipfile import ZipFile

from witness.errors import InputError
from witness.formats.limits import MAX_BYTES, MAX_SHEET_CELLS

_REFERENCE = re.compile(r"\$?([A-Za-z]{1,9})\$?(\d{1,12})", re.ASCII)


def scan(data: bytes) -> dict[str, tuple[list[str], list[str]]]:
    """For each sheet, its cells that hold an error, and those that hold a formula with no saved value.

    A sheet that reaches too far is refused: the library allocates every cell up to the last, and ends
    the process if it cannot.
    """
    parts: dict[str, _Part] = {}
    with ZipFile(BytesIO(data)) as archive:
        if "xl/workbook.xml" not in map(_path, archive.namelist()):
            raise damaged()
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(f"The workbook unpacks to over {MAX_BYTES:,} bytes. Save the sheet as CSV.")
        for member in archive.infolist():
            if member.filename.lower().endswith((".xml", ".rels")):
                with archive.open(member) as stream:
                    parts.setdefault(_path(member.filename), _Part()).parser.ParseFile(stream)
    targets = parts["xl/_rels/workbook.xml.rels"].links
    sheets = parts["xl/workbook.xml"].links.items()
    paths = {name: _path(posixpath.join("/xl", _path(targets.get(link, ""), ""))) for name, link in sheets}
    return {
        name: (parts[path].errors, parts[path].without_value) for name, path in paths.items() if path in parts
    }


def _path(name: str, root: str = "/") -> str:
    """A part's name as the library finds it: in any case, and with slashes of either kind."""
    return name.replace("\\", "/").lower().removeprefix(root)


class _Part:
    """Follows one XML file of a workbook."""

    def __init__(self) -> None:
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self.links: dict[str, str] = {}
        """A map from each sheet's name to its identifier, or from that to its file."""
        self.errors: list[str] = []
        self.without_value: list[str] = []
        self._row = self._column = self._height = self._width = 0
        self._place = self._type = ""

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, place = tag.rpartition(":")[2], attributes.get("r", "")
        if tag == "c":
            self._start_cell(place, attributes.get("t", ""))
        elif tag in ("v", "is"):
            self._start_value()
        elif tag == "f" and self._type not in ("e", "str"):  # a text may be empty
            self.without_value.append(self._place)
        elif tag == "row":
            self._row, self._column = int(place[:12]) if place.isdecimal() else self._row + 1, 0
        elif tag == "sst" and len(attributes.get("uniqueCount", "")) > len(str(MAX_SHEET_CELLS)):
            raise damaged()  # room for that many texts would be reserved
        elif tag == "sheet":
            link = next((value for key, value in attributes.items() if key.endswith(":id")), "")
            self.links[attributes.get("name", "")] = link
        elif tag == "Relationship":
            self.links[attributes.get("Id", "")] = attributes.get("Target", "")

    def _start_cell(self, place: str, kind: str) -> None:
        match = _REFERENCE.fullmatch(place)
        self._row, self._column = (
            (int(match[2]), _column(match[1])) if match else (self._row, self._column + 1)
        )
        self._place, self._type = place if match else f"R{self._row}C{self._column}", kind
        self.parser.CharacterDataHandler = None
        if kind == "e":
            self.errors.append(self._place)

    def _start_value(self) -> None:
        self._height, self._width = max(self._height, self._row), max(self._width, self._column)
        if self._height * self._width > MAX_SHEET_CELLS:
            raise InputError(
                f"A sheet reaches row {self._height:,} and column {self._width:,}, over the limit of "
                f"{MAX_SHEET_CELLS:,} cells. Delete stray cells, or save the sheet as CSV."
            )
        if self.without_value[-1:] == [self._place]:
            self.parser.CharacterDataHandler = self._take_value

    def _take_value(self, text: str) -> None:
        if text.strip() and self.without_value[-1:] == [self._place]:
            self.without_value.pop()


def _column(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def damaged() -> InputError:
    """The error for a file that is no workbook."""
    return InputError(
        "This is not an .xlsx workbook, or it is damaged or locked. Save it again as .xlsx or CSV."
    )
