"""The results of a run, kept on disk as they are found, so that the run can be taken up again."""

import json
import os
import warnings
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import accumulate

from witness.errors import InputError, VerificationError, WitnessWarning, listed, quoted
from witness.formats.files import FilePath
from witness.formats.options import as_recorded
from witness.formats.outputs import writing_bytes
from witness.formats.results.entries import Header, read_entry
from witness.formats.results.fingerprint import fingerprint
from witness.formats.results.lines import Line, at, header_line, read_lines, result_line
from witness.model.results import Result
from witness.problems.problem import Problem
from witness.problems.replay import replay
from witness.runs.journal_file import JournalFile
from witness.runs.output import Output


class Journal:
    """One result for each target that has been reached. Memory holds only where each one is."""

    def __init__(self, file: JournalFile, problem: Problem, header: Header, stats: bool) -> None:
        self._file, self._problem, self.header, self._stats = file, problem, header, stats
        self.offsets = array("q", [0]) * len(problem.names)  # offset 0 is the header, and so means none
        self._settled = bytearray(len(problem.names))
        self._superseded: set[int] = set()
        self._changed = defaultdict[int, list[int]](list)  # each target's lines with a wrong checksum

    def is_settled(self, target: int) -> bool:
        """Whether nothing is left to do for a target."""
        return bool(self._settled[target])

    def get(self, target: int) -> Result | None:
        """A target's result, if it has one."""
        offset = self.offsets[target]
        return read_entry(json.loads(self._file.line_at(offset)), self.header) if offset else None

    def record(self, target: int, result: Result) -> Result:
        """Write a result, improved by what an earlier run found, and return it."""
        if not result.status.settled and (earlier := self.get(target)):
            result = _best_of(earlier, result)
        self._index(target, result, self._file.append(result_line(result, self._stats)))
        return result

    def start(self) -> None:
        """Begin with no results."""
        self._file.cut(0)
        self._file.append(header_line(self.header))

    def resume(self) -> None:
        """Take in the results so far. The file changes only after all of it has been accepted."""
        with self._file.reader() as stream:
            lines = read_lines(stream, self._file.name)
            last = next(lines, None)
            if last is None or (last.value is None and header_line(self.header).startswith(last.text)):
                self.start()
                return
            self._check_header(last)
            for last in lines:
                if last.value is not None:
                    self._take_in(last)
        if self._changed:
            names = listed(self._problem.names[target] for target in self._changed)
            message = f"{self._file.name}: the results for {names} fail their checksums, and are not kept."
            warnings.warn(message, WitnessWarning, stacklevel=2)
        if last.value is None:
            self._file.cut(last.offset)
        elif not self._file.line_at(self._file.size - 1).endswith(b"\n"):
            self._file.append(b"\n")

    def drop_superseded(self, path: FilePath) -> None:
        """Leave one line for each target. The file is replaced, so this must be the run's last act."""
        if not self._superseded:
            return
        dropped, offset = {}, 0
        with writing_bytes(path, overwrite=True) as draft:
            with self._file.reader() as stream:
                for text in stream:
                    if offset in self._superseded:
                        dropped[offset] = len(text)
                    else:
                        draft.write(text)
                    offset += len(text)
            draft.flush()
            os.fsync(draft.fileno())
            if os.name == "nt":  # Windows replaces no open file, and so needs no lock meanwhile
                self._file.close()
        places, saved = list(dropped), list(accumulate(dropped.values(), initial=0))
        self.offsets = array("q", (offset - saved[bisect_left(places, offset)] for offset in self.offsets))

    def _check_header(self, line: Line) -> None:
        name, ours = self._file.name, self.header
        with at(name):
            theirs = Header.from_json(line.value)
        if "results" in line.value or theirs.fingerprint is None:
            raise InputError(f"{name} was not written by --output. Choose another file.")
        if theirs.question != ours.question:
            asked = quoted(theirs.question.to_json(), 300)
            raise InputError(
                f"{name} answers another question: {asked}. Ask that one, or choose another file."
            )
        if (theirs.kind, theirs.fingerprint) != (ours.kind, ours.fingerprint):
            raise InputError(
                f"{name} is for another class: its fingerprint differs. Give the same table with the same "
                f"table options, or choose another file. {theirs.note_on(self._problem.table) or ''}".strip()
            )

    def _take_in(self, line: Line) -> None:
        try:
            # A replay cannot confirm a lower bound, so nothing that a changed line says is believed.
            result = read_entry(line.value, self.header) if line.is_sealed else None
            target = self._problem.find(str(line.value.get("concept")))
            if result is not None and not self._problem.has_sure_fingerprint:  # else verified when written
                replay(self._problem, result)
        except (InputError, VerificationError) as error:
            raise InputError(
                f"{self._file.name}, line {line.number}: {error} Delete that line to solve it again."
            ) from None
        unseen = target + 1 - len(self._settled)  # an implicit class gains targets as they are named
        self.offsets.extend([0] * unseen)
        self._settled.extend([0] * unseen)
        if self._settled[target]:
            self._superseded.add(line.offset)
        elif result is None:
            self._changed[target].append(line.offset)
        else:
            self._index(target, result, line.offset)

    def _index(self, target: int, result: Result, offset: int) -> None:
        self._superseded.update(self._changed.pop(target, ()))
        if self.offsets[target]:
            self._superseded.add(self.offsets[target])
        self.offsets[target], self._settled[target] = offset, result.status.settled


@contextmanager
def open_journal(problem: Problem, output: Output) -> Iterator[Journal]:
    """The journal at the output's path, locked for the length of the block."""
    assert output.path is not None
    digest = fingerprint(problem.table, problem.question)
    header = Header(problem.kind, problem.question, as_recorded(output.table_options or {}), digest)
    with closing(JournalFile(output.path, may_exist=output.resume or output.overwrite)) as file:
        journal = Journal(file, problem, header, output.stats)
        if output.resume:
            journal.resume()
        else:
            journal.start()
        try:
            yield journal
        finally:
            with suppress(InputError):  # with no room for a copy the file is still sound, only longer
                journal.drop_superseded(output.path)


def _best_of(earlier: Result, later: Result) -> Result:
    """A result with the cheaper witness and the higher bound of two. Only a solver may call one optimal."""
    if later.failed and earlier.cost is None:
        return later
    if later.question.max_cost is not None:
        fuller = max(later, earlier, key=lambda result: -1 if result.share is None else result.share)
        lower = min(later, earlier, key=lambda result: result.share_bound or 0)
        if fuller.share is not None and fuller.share >= (lower.share_bound or 0):
            return fuller
        return replace(fuller, share_bound=lower.share_bound, backend=lower.backend)
    cheaper = min(later, earlier, key=lambda result: (result.cost is None, result.cost or 0))
    higher = max(later, earlier, key=lambda result: result.lower_bound or 0)
    if cheaper.cost is not None and cheaper.cost <= (higher.lower_bound or 0):
        return cheaper
    return replace(cheaper, lower_bound=higher.lower_bound, backend=higher.backend)
