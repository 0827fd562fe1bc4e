"""The one family of exceptions that the package raises, its one warning, and the wording of both.

A message names an option by its flag, and `worded` makes that a keyword unless the command line is running.
"""

import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from inspect import isfunction, signature
from itertools import islice
from typing import ParamSpec, TypeVar

on_command_line = False

_FLAG = (
    r"""`[^`]*`|(?<!\w)(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""  # other commands and users' text stay
    r"|(?<![^\s(])--(?P<name>[a-z]+(?:-[a-z]+)*+)(?![./]?\w)"
    r"(?:[ =](?P<value>[-.](?!\w)|(?:sets|genotypes|labels|matrix|pairs|csv|hapmap"
    r"|dna|protein|orlib|rail|steiner)\b))?"
)
_RENAMED = {"cost": "costs", "model-format": "format", "scheduler": "client", "json": "write_results"}
_SWITCHES = {"skip-inseparable", "best-effort", "per-group", "positive-only", "no-names", "transpose"}
_SWITCHES |= {"literal", "no-header", "minimal", "resume", "overwrite", "keep-filtered", "recheck", "by-cost"}


class WitnessError(Exception):
    """The base of every exception that `witness` raises on purpose."""

    def __str__(self) -> str:
        return worded(super().__str__())


class InputError(WitnessError, ValueError):
    """A table, file or option cannot be used. The message names the place and the cure."""


class VerificationError(WitnessError):
    """A claimed witness, bound or proof does not hold."""


class WitnessWarning(UserWarning):
    """The input was used, but may not mean what its author intended."""

    def __str__(self) -> str:
        return worded(super().__str__())


def worded(message: str) -> str:
    """A message with its options as the caller would write them.

    >>> worded("Give --cells sets or --no-names, or another --encoding.")
    "Give `cells='sets'` or `no_names=True`, or another `encoding`."
    """
    return message if on_command_line or "--" not in message else re.sub(_FLAG, _as_keyword, message)


def _as_keyword(match: re.Match[str]) -> str:
    if (name := match["name"]) is None:
        return match[0]
    value = match["value"] or name in _SWITCHES
    return f"`{_RENAMED.get(name, name).replace('-', '_')}{f'={value!r}' if value else ''}`"


def flag(option: str, values: Sequence[object], most: int = 5) -> str:
    """An option with a user's values, as it can be pasted into a shell or a call."""
    texts, more = [str(value)[:60] for value in values[:most]], " …" * (len(values) > most)
    if not on_command_line:
        return f"`{option[2:].replace('-', '_')}={texts[0] if len(texts) == 1 else texts!r}`{more}"
    words = [shlex.quote(text) if text.isprintable() else repr(text) for text in texts]
    if any(text.startswith("-") and not text[1:].isdigit() for text in texts):
        return " ".join(f"{option}={word}" for word in words) + more
    return " ".join([option, *words]) + more


def quoted(value: object, width: int = 60) -> str:
    """A user's value as it appears in a message: quoted, escaped and cut short."""
    text = repr(value)
    return text if len(text) <= width else text[: width - 1] + "…"


def escaped(text: str) -> str:
    """Text with its control characters spelled out, so that it cannot drive the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def listed(names: Iterable[object], most: int = 5, start: int = 0) -> str:
    """The first few names from `start` on, and a count of the rest.

    >>> listed("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    everything, end = names if isinstance(names, Sequence) else list(names), start + most
    shown = ", ".join(map(quoted, islice(everything, start, end)))
    return shown if len(everything) <= end else f"{shown} and {len(everything) - end:,} more"


def unknown_name(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones, with the nearest as a hint."""
    from difflib import get_close_matches

    choices = list(known)
    close = get_close_matches(str(name)[:100], list(islice(choices, 10_000)), n=1)
    hint = f"Did you mean {quoted(close[0])}? " if close else ""
    cure = f"Choose from {listed(choices, most=8)}." if choices else "There are none."
    return InputError(f"There is no {kind} {quoted(name)}. {hint}{cure}")


Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def checking_keywords(
    function: Callable[Arguments, Value],
    misplaced: Callable[[str], InputError | None] = lambda keyword: None,
    is_method: bool = False,
) -> Callable[Arguments, Value]:
    """Wrap a function so that it refuses unknown keywords. `misplaced` may supply a better error."""
    known = signature(function).parameters
    offered = list(known)[is_method:]
    is_open = any(parameter.kind is parameter.VAR_KEYWORD for parameter in known.values())

    @wraps(function)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Value:
        for keyword in () if is_open else keywords.keys() - known:
            raise misplaced(keyword) or unknown_name("option", keyword, offered)
        return function(*arguments, **keywords)

    return checked


def checking_method_keywords(cls: type[Value]) -> type[Value]:
    """Make a class refuse a mistyped keyword, in its constructors and in each public method with options."""
    for name, member in list(vars(cls).items()):
        function = getattr(member, "__func__", member)  # that of a static method or a class method
        if not isfunction(function) or (name.startswith("_") and name != "__init__"):
            continue
        if name == "__init__" or member is not function or function.__defaults__ or function.__kwdefaults__:
            checked = checking_keywords(function, is_method=not isinstance(member, staticmethod))
            setattr(cls, name, checked if member is function else type(member)(checked))
    return cls
