"""What the benchmarks share: a stopwatch, a measured process, and Markdown tables."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

Value = TypeVar("Value")

# Each Python imports its own `witness` first, and only then finds this checkout's benchmarks.
_CALLING = """
import json, pkgutil, sys, witness
sys.path.insert(0, sys.argv[1])
pkgutil.resolve_name("benchmarks." + sys.argv[2])(*json.loads(sys.argv[3]))
"""


def timed(work: Callable[..., Value], *arguments: object, **keywords: object) -> tuple[Value, float]:
    began = time.perf_counter()
    value = work(*arguments, **keywords)
    return value, time.perf_counter() - began


class Process(NamedTuple):
    output: str
    seconds: float
    megabytes: float


def run_python(*arguments: object, **environment: str) -> Process:
    """Run Python in a process of its own, so that the start-up and the peak memory are its own."""
    command = [sys.executable, *map(str, arguments)]
    began = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=os.environ | environment
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 3):
        raise SystemExit(f"Failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Process(output, time.perf_counter() - began, megabytes)


def output_of(python: str, *arguments: object) -> str:
    """What a Python prints when it runs outside this checkout, so that it finds only its own `witness`."""
    with TemporaryDirectory() as elsewhere:
        command = [python, *map(str, arguments)]
        return subprocess.run(command, cwd=elsewhere, capture_output=True, text=True, check=True).stdout


def calling(function: str, *arguments: object) -> list[str]:
    """The arguments with which any commit's Python calls a benchmark's "module:function"."""
    return ["-c", _CALLING, str(Path(__file__).resolve().parents[1]), function, json.dumps(arguments)]


def called_by(python: str, function: str, *arguments: object) -> Any:
    """The JSON that such a call prints."""
    return json.loads(output_of(python, *calling(function, *arguments)))


def figure(value: float) -> str:
    """Two significant digits, or all the whole ones."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}"


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as soon as it is there."""
    print(f"| {' | '.join(headers)} |\n|---|{'--:|' * (len(headers) - 1)}")
    for row in rows:
        print(
            f"| {' | '.join(figure(cell) if isinstance(cell, float) else str(cell) for cell in row)} |",
            flush=True,
        )
    print()
