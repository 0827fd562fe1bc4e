"""The blocks and commands of a NEXUS file. commonnexus splits its text into tokens."""

import re
from collections.abc import Iterator
from itertools import islice
from operator import length_hint
from typing import Any, NamedTuple

from witness.errors import InputError

MatrixLine = tuple[int, str]
NexusFormat = dict[str, str]
"""The words of DIMENSIONS and FORMAT in upper case, each with its value if it has one."""

_SETTING = re.compile(r"""(\w+)(?:\s*=\s*("[^"]*"|'[^']*'|(?i:mixed)?\s*\([^)]*\)|\S+))?""")
_BEGIN = re.compile(r"\bbegin\s+(\w+)\s*$", re.IGNORECASE)


class NexusWord(NamedTuple):
    """A word without its quotes, or a punctuation mark."""

    text: str
    is_mark: bool = False


class NexusCommand(NamedTuple):
    """A command, with its name in upper case, and the line and the tokens that follow the name."""

    name: str
    line: int
    tokens: tuple[Any, ...]

    def lines(self) -> Iterator[MatrixLine]:
        """Each line of the command without its comments, with its number in the file."""
        number, pieces = self.line, list[str]()
        for token in self.tokens:
            if token.is_newline:
                yield number, "".join(pieces)
                pieces = []
            elif token.type.name != "COMMENT":
                pieces.append(str(token))
            number += token.text.count("\n")
        yield number, "".join(pieces)

    def text(self) -> str:
        """The command on one line, without its comments."""
        return " ".join(text for _, text in self.lines())

    def words(self, marks: str = "") -> list[NexusWord]:
        """The command's words and these marks. Other punctuation joins a word, as names have hyphens."""
        words, is_open = list[NexusWord](), False
        for token in self.tokens:
            if token.type.name == "QWORD" or (token.is_punctuation and token.text in marks):
                words.append(NexusWord(token.text, token.is_punctuation))
                is_open = False
            elif token.is_whitespace:
                is_open = False
            elif token.type.name != "COMMENT":
                words.append(NexusWord((words.pop().text if is_open else "") + token.text))
                is_open = True
        return words


class NexusBlock(dict[str, NexusCommand]):
    """The first command of each name in a block."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.commands: list[NexusCommand] = []

    def settings(self, *names: str) -> NexusFormat:
        """The keys and values that the named commands set, such as NTAX and DATATYPE."""
        text = " ".join(self[name].text() for name in names if name in self)
        return {key.upper(): value.strip().strip('"') for key, value in _SETTING.findall(text)}

    def texts(self, name: str) -> list[str]:
        """The words of a command, if the block has it."""
        return [word.text for word in self[name].words()] if name in self else []

    @property
    def title(self) -> str:
        """The title by which other blocks link to this one, as `name_key` spells it."""
        return name_key("".join(self.texts("TITLE")))


def name_key(name: str) -> str:
    """What the spellings of one name share: case does not matter, and an underscore is a space."""
    return name.strip("'").replace(" ", "_").upper()


def commands_of(text: str) -> Iterator[tuple[NexusBlock, NexusCommand]]:
    """Each command of a file as it is reached, with its block."""
    block = NexusBlock("")
    for command in _commands(text):
        if command.name != "MATRIX" and (begin := _BEGIN.search(f"{command.name} {command.text()}")):
            block = NexusBlock(begin[1].upper())
        block.setdefault(command.name, command)
        block.commands.append(command)
        yield block, command


def _commands(text: str) -> Iterator[NexusCommand]:
    """Split a file into commands. Below a matrix, a note with a stray quote is passed over."""
    try:
        from commonnexus.command import Command
        from commonnexus.tokenizer import iter_tokens
    except ImportError:
        raise InputError("Reading NEXUS needs an extra: pip install 'witness-sets[bio]'.") from None
    if not (start := re.match(r"\s*#NEXUS\b", text, re.IGNORECASE)):
        raise InputError("The first word is not #NEXUS. Put it there, or give another --format.")
    characters, has_matrix = iter(text), False
    skipped, place, line = start.end(), 0, 1
    while True:
        next(islice(characters, skipped, skipped), None)
        tokens = []
        try:
            for token in iter_tokens(characters):
                tokens.append(token)
                if token.is_semicolon:
                    command, end = Command(tokens), len(text) - length_hint(characters)
                    payload = tuple(command.iter_payload_tokens())
                    line, place = line + text.count("\n", place, end), end
                    yield NexusCommand(command.name, line - sum(t.text.count("\n") for t in payload), payload)
                    tokens, has_matrix = [], has_matrix or command.name == "MATRIX"
        except AssertionError:
            end = len(text) - length_hint(characters)
            if not has_matrix:
                line += text.count("\n", place, end)
                raise InputError(
                    f"Line {line} has a quote within a word. Put the whole word in quotes, and double the "
                    "one inside."
                ) from None
            skipped = (text.find(";", end) + 1 or len(text)) - end
        else:
            return
