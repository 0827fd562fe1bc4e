"""The characters that a NEXUS file excludes: by ELIMINATE, or by the EXSET that a star makes the default."""

import re
from collections.abc import Sequence

from witness.errors import InputError, quoted
from witness.formats.bio.nexus_commands import NexusBlock, NexusCommand, NexusWord, name_key

_MARKS = "*=()-\\,"
_DEEPEST = 50  # how deep sets of characters may be nested
_STAR, _EQUALS, _DASH, _STEP = (NexusWord(mark, True) for mark in "*=-\\")


def excluded_characters(matrix: NexusBlock, blocks: Sequence[NexusBlock], names: Sequence[str]) -> set[int]:
    """The excluded characters of a matrix, counted from 0. `blocks` are all those of the file, in order."""
    lists = _CharacterLists(names)
    default, latest = None, matrix
    for block in blocks:
        latest = block if "MATRIX" in block and block.kind in ("DATA", "CHARACTERS") else latest
        for command in (each for each in block.commands if each.name in ("CHARSET", "EXSET")):
            head, options = _head(command.words(_MARKS))
            link = options.get("CHARACTERS") or block.settings("LINK").get("CHARACTERS")
            if name_key(link) == matrix.title if link and matrix.title else latest is matrix:
                lists.definitions.update(
                    {name_key(word.text): command for word in head[-1:] if command.name == "CHARSET"}
                )
                default = command if command.name == "EXSET" and _STAR in head else default
    return set().union(*(lists.members(each) for each in (matrix.get("ELIMINATE"), default) if each))


def _head(words: list[NexusWord]) -> tuple[list[NexusWord], dict[str, str]]:
    """What comes before a command's list: its name with any star, and the options in brackets."""
    head = words[: _start_of_list(words) - 1] if _EQUALS in words else []
    bracket = head.index(NexusWord("(", True)) if ("(", True) in head else len(head)
    texts = [name_key(word.text) for word in head[bracket:] if not word.is_mark]
    return head[:bracket], dict(zip(texts, [*texts[1:], ""], strict=False))


def _start_of_list(words: list[NexusWord]) -> int:
    return max((place + 1 for place, word in enumerate(words) if word == _EQUALS), default=0)


class _CharacterLists:
    """Reads lists such as `1-9\\3 wing_colour 20-.`, which may name the sets that the file defines."""

    def __init__(self, names: Sequence[str]) -> None:
        self.definitions: dict[str, NexusCommand] = {}
        self._found: dict[str, set[int]] = {}
        self._count = len(names)
        self._numbers = {name_key(name): number for number, name in reversed(list(enumerate(names)))}
        self._numbers["."] = self._count - 1

    def members(self, command: NexusCommand, depth: int = 0) -> set[int]:
        words = command.words(_MARKS)
        rest = [word for word in words[_start_of_list(words) :] if word != (",", True)][::-1]
        if "VECTOR" in _head(words)[1]:
            marks = "".join(word.text for word in reversed(rest))
            if not re.fullmatch("[01]*", marks) or len(marks) != self._count:
                raise self._refusal(command, marks, f"Give a 0 or a 1 for each of {self._count:,} characters")
            return {number for number, mark in enumerate(marks) if mark == "1"}
        members: set[int] = set()
        while rest:
            if (key := name_key(word := rest.pop().text)) in self.definitions and self._number(word) is None:
                members |= self._defined(key, depth)
            else:
                members.update(self._run(command, word, rest))
        return members

    def _defined(self, key: str, depth: int) -> set[int]:
        if depth > _DEEPEST:
            raise self._refusal(self.definitions[key], key, "Define no set by itself")
        if key not in self._found:
            self._found[key] = self.members(self.definitions[key], depth + 1)
        return self._found[key]

    def _run(self, command: NexusCommand, word: str, rest: list[NexusWord]) -> range:
        """Read the run of characters that starts at `word`, and pop its words off the reversed `rest`."""

        def after(mark: NexusWord, default: str) -> str:
            if len(rest) < 2 or rest[-1] != mark:
                return default
            rest.pop()
            return rest.pop().text

        ends = ["1", "."] if word.upper() in ("ALL", "REMAINDER") else [word, after(_DASH, word)]
        first, last = map(self._number, ends)
        step = after(_STEP, "1")
        if first is None or last is None or first > last or not re.fullmatch("[1-9][0-9]{,8}", step):
            written = "-".join(dict.fromkeys(ends))
            raise self._refusal(command, written, f"Give characters by name, or from 1 to {self._count:,}")
        return range(first, last + 1, int(step))

    def _number(self, word: str) -> int | None:
        if re.fullmatch("[0-9]{1,9}", word):
            return int(word) - 1 if 1 <= int(word) <= self._count else None
        return self._numbers.get(name_key(word))

    @staticmethod
    def _refusal(command: NexusCommand, word: str, cure: str) -> InputError:
        return InputError(
            f"{command.name} on line {command.line} has {quoted(word)}. {cure}, or give --keep-filtered "
            "to use all the characters."
        )
