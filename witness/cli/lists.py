"""Options that take several values, such as `--ignore-column a b`, wherever they stand on the line.

The parser alone would take a file that follows the values for one more of them, and a dash for an option.
A value @FILE stands for the lines of that file.
"""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial
from itertools import dropwhile, pairwise
from typing import Annotated, get_args, get_origin

from cyclopts import App, MissingArgumentError, Parameter, Token

from witness.errors import InputError

_FRACTIONAL = re.compile(r"[+-]?(\d*\.\d*[1-9]\d*|[\d.]+[eE]-0*[1-9]\d*)")
_MAY_BE_EMPTY = ("--require", "--forbid", "--hint", "--cost", "--ignore-row", "--ignore-column", "--missing")
_OPTION = re.compile(r"--|-[^\d.]")
_BETWEEN_VALUES = "\0"  # packs a file's values into one word, as the parser takes quadratic time over many


def _unpacked(_: object, tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(value for token in tokens for value in token.value.split(_BETWEEN_VALUES))


Several = Annotated[tuple[str, ...], Parameter(converter=_unpacked)]


class MissingFile(InputError):
    """Raised by a command that lacks a file in a way that the parser cannot see."""


def run_with_lists(app: App, arguments: Sequence[str]) -> int | None:
    """Run a command. If its file is missing and a list ends in a file's name, that is taken as the file."""
    _check_whole_numbers(app, arguments)
    lists = set() if _is_plain(arguments) else _list_options(app)
    owners = dict(_values(arguments, lists))
    lines = cache(partial(_lines_of, lists))
    while True:
        try:
            spread = [each for argument in _spread(arguments, owners) for each in lines(argument)]
            status: int | None = app(spread, exit_on_error=False, print_error=False)
        except (MissingArgumentError, MissingFile) as error:
            ends = [at for at in owners if at + 1 not in owners and arguments[at - 1] != owners[at]]
            missing = "A file" if isinstance(error, MissingFile) else error.argument and error.argument.name
            if not ends or not missing or missing.startswith("-"):
                raise
            files = [at for at in ends if os.path.exists(arguments[at])]
            if not (files := files or [at for at in ends if arguments[at] == "-"]):
                raise InputError(
                    f"{missing} is missing. {owners[ends[-1]]} took {arguments[ends[-1]]!r} "
                    "as a value, since no file has that name. Check the path."
                ) from None
            del owners[files[-1]]
        else:
            return status


def _check_whole_numbers(app: App, arguments: Sequence[str]) -> None:
    """Refuse a fraction for an option that takes a whole number, which the parser would round."""
    for previous, argument in pairwise(["", *arguments]):
        option, _, value = argument.partition("=") if _OPTION.match(argument) else (previous, "", argument)
        if _OPTION.match(option) and _FRACTIONAL.fullmatch(value):
            command = app.parse_commands(arguments)[1][-1]
            for known in command.assemble_argument_collection() if command.default_command else ():
                if option in known.names and {known.hint, *get_args(known.hint)} >= {int}:
                    raise InputError(f"{option} is {value}. Give a whole number.")


def _is_plain(arguments: Sequence[str]) -> bool:
    """Whether no option has several values or an @FILE, so that the slow search for lists is not needed."""
    options = list(dropwhile(lambda argument: not _OPTION.match(argument), arguments))
    return not any("@" in argument for argument in options) and all(
        _OPTION.match(argument) or (previous[:2] == "--" and "=" not in previous and argument[:1] != "-")
        for previous, argument in pairwise(options)
    )


def _list_options(app: App) -> set[str]:
    if app.default_command is None:
        return set()
    arguments = app.assemble_argument_collection()
    return {name for argument in arguments if get_origin(argument.hint) is tuple for name in argument.names}


def _values(arguments: Sequence[str], lists: Collection[str]) -> Iterator[tuple[int, str]]:
    """Yield the place of each argument that is a value of a list option, with that option."""
    option = ""
    for place, argument in enumerate(arguments):
        if argument == "--":
            return
        if _OPTION.match(argument):
            option = argument.partition("=")[0]
        elif option in lists:
            yield place, option


def _lines_of(lists: Collection[str], argument: str) -> list[str]:
    """Write `--option=@FILE` with the lines of the file as its value. Any other argument stays as it is."""
    option, is_file, path = argument.partition("=@")
    if not is_file or option not in lists or not os.path.exists(path) or os.path.isdir(path):
        return [argument]
    from witness.formats.files import read_text

    values = [value for line in read_text(path).split("\n") if (value := line.strip())]
    if not values and option not in _MAY_BE_EMPTY:
        raise InputError(f"{option} @{path} lists nothing. Put a value on each line, or drop the option.")
    return [f"{option}={_BETWEEN_VALUES.join(values)}"] if values else []


def _spread(arguments: Sequence[str], owners: dict[int, str]) -> list[str]:
    """Write `--option a b` as `--option=a --option=b`."""
    return [
        f"{owners[place]}={argument}" if place in owners else argument
        for place, argument in enumerate(arguments)
        if owners.get(place + 1) != argument
    ]
