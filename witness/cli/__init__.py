"""The `witness` command. A module in `commands` is imported only when one of its commands is run."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, TextIO

import witness
from witness import errors
from witness.errors import InputError, VerificationError, WitnessError, escaped, unknown_name

if TYPE_CHECKING:
    from cyclopts import App

SETTLED, CHECK_FAILED, BAD_INPUT, UNPROVED, INTERRUPTED = 0, 1, 2, 3, 130
_BROKEN_PIPE = 141

COMMANDS = {
    "solve": "Find a minimum witness for each concept of a table.",
    "panel": "Find the fewest columns that tell all rows apart.",
    "cover": "Find the fewest columns that between them cover every row.",
    "witnesses": "List all minimum, or all minimal, witnesses of a concept.",
    "panels": "List all minimum, or all minimal, panels of a table.",
    "verify": "Replay a saved result against its table.",
    "check": "Solve instance files and compare with the optima that they record.",
    "export": "Write a target's problem as a WCNF, OPB, LP or PACE model.",
    "generate": "Write a standard concept class.",
    "batches": "Report TD_w for each batch of equal complexity.",
    "validate": "Check Kushilevitz's bound and the batch bound on many classes.",
    "expected": "Compute the expected teaching dimension under a sampling prior.",
    "curve": "Trace TD_w^[ρ] as a function of ρ.",
    "dimensions": "Compute RTD, NCTD, VC and Littlestone dimension and query depth.",
    "key": "Build an identification key of least depth, or with the fewest steps.",
    "find": "Find the smallest class whose dimensions lie within bounds.",
    "learn": "Show what a learner concludes from labelled examples.",
    "compare": "Compare teaching with queries, mistakes and random samples.",
    "regular": "Teach and learn regular languages.",
    "programs": "Run, teach and learn programs in the language P3.",
}
_SHARED_MODULES = {
    "panel": "choosing",
    "cover": "choosing",
    "witnesses": "enumerating",
    "panels": "enumerating",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command line, by default that of this process, and return its exit status."""
    is_whole_process = arguments is None
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    before, errors.on_command_line = errors.on_command_line, True
    try:
        _prepare_streams()
        if is_whole_process and arguments and arguments[0] in COMMANDS:
            _load_for_good(arguments[0])
        status = _dispatch(arguments)
        sys.stdout.flush()
    except WitnessError as error:
        return _complain(error, CHECK_FAILED if isinstance(error, VerificationError) else BAD_INPUT)
    except MemoryError:
        return _complain("There is not enough memory. Use a part of the table, or fewer --workers.")
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:  # files report their own, so this is a standard stream's
        _abandon(sys.stdout)
        if isinstance(error, BrokenPipeError):
            return _BROKEN_PIPE
        return _complain(f"Cannot write the output: {error.strerror or error}. Send it somewhere else.")
    finally:
        errors.on_command_line = before
    return status


def app_of(command: str) -> "App":
    """The parser of a command. A module has one as its `app`, or several as its `APPS`."""
    module = import_module(f"witness.cli.commands.{_SHARED_MODULES.get(command, command)}")
    app: App = module.APPS[command] if command in _SHARED_MODULES else module.app
    return app


def _load_for_good(command: str) -> None:
    """Import a command, and keep the garbage collector away from objects that last as long as the process.

    It would search them while they load and again at exit, which takes a quarter of a short run.
    """
    from witness.native import ignore_leaks

    gc.disable()
    try:
        app_of(command)
    finally:
        gc.freeze()
        gc.enable()
    atexit.register(gc.freeze)
    ignore_leaks()


def _prepare_streams() -> None:
    """Make redirected output UTF-8. A terminal gets escapes for the characters that it cannot show."""
    for name, stream in (("output", sys.stdout), ("error", sys.stderr)):
        if stream is None:
            raise InputError(f"Standard {name} is closed. To discard it, send it to {os.devnull}.")
        if hasattr(stream, "reconfigure"):
            is_data = name == "output" and not stream.isatty()
            stream.reconfigure(encoding="utf-8" if is_data else None, errors="backslashreplace")


def _complain(problem: object, status: int = BAD_INPUT) -> int:
    stream = sys.stderr or sys.stdout
    try:
        lines = map(escaped, str(problem).split("\n  "))  # as a message sets out a list
        print("witness: " + "\n  ".join(lines), file=stream, flush=True)
    except OSError:
        _abandon(stream)
    return status


def _abandon(stream: TextIO) -> None:
    """Drop what a stream still holds, or the flush at exit would fail again and change the status."""
    with suppress(OSError), open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("-h", "--help"):
        print(_overview())
        return SETTLED if arguments else BAD_INPUT
    if arguments[0] == "--version":
        from witness.native.paths import choose_path

        print(f"witness {witness.__version__}\nvector instructions: {choose_path()}")
        return SETTLED
    if arguments[0] not in COMMANDS:
        raise unknown_name("command", arguments[0], COMMANDS)
    return _run(arguments[0], arguments[1:])


def _run(command: str, arguments: list[str]) -> int:
    from cyclopts import CycloptsError

    from witness.cli.lists import run_with_lists
    from witness.cli.printing.console import logs_as_notes
    from witness.cli.printing.status import status_line
    from witness.formats.files import keeping_files_apart
    from witness.model.stop import interrupted, interruptible

    app = app_of(command)
    try:
        with interruptible(), keeping_files_apart(), logs_as_notes("--verbose" in arguments), status_line():
            status = run_with_lists(app, arguments)
            return INTERRUPTED if interrupted() else status or SETTLED
    except CycloptsError as error:
        raise InputError(f"{error} See `witness {command} --help`.") from None


def _overview() -> str:
    commands = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
    return (
        "Usage: witness COMMAND [OPTIONS]\n\n"
        "Find the fewest labelled examples that single a concept out, and prove that none are fewer.\n\n"
        f"Commands:\n{commands}\n\n"
        "`witness COMMAND --help` lists a command's options.\n"
        "Exit status: 0 settled, 1 a check failed, 2 bad input or output, 3 left unproved, 130 interrupted."
    )
