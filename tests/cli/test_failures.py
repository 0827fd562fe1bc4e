"""Trouble with the machine gives one line and status 2, and never looks like a failed check."""

import json
import os
import signal
import subprocess
import sys

import pytest

import witness

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a POSIX shell and /dev/full")


def shell(command, **environment):
    line = f'"{sys.executable}" -m witness {command}'
    return subprocess.run(line, shell=True, capture_output=True, env=os.environ | environment)


@pytest.mark.parametrize(
    ("redirection", "message"),
    [
        (">/dev/full", b"No space left"),
        (">&-", b"Standard output is closed"),
        ("2>&-", b"Standard error is closed"),
        ("2>/dev/full", None),
        (">&- 2>&-", None),
    ],
)
def test_a_stream_that_cannot_be_written(redirection, message, instances):
    run = shell(f'solve "{instances}/table1.json" {redirection}')
    said = run.stdout + run.stderr
    assert (run.returncode, b"Traceback" in said) == (2, False)
    assert message is None or message in said.splitlines()[-1]


def test_compiled_objects_that_last_until_the_exit_are_not_reported():
    run = shell("regular teach '(a|b)*b'")
    assert (run.returncode, b"leaked" in run.stderr) == (0, False)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_lack_of_memory(cli, instances, monkeypatch, workers):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr("witness.problems.job.Job.solve_some", exhaust)
    run = cli("solve", instances / "table1.json", "--workers", workers)
    assert (run.status, "not enough memory" in run.err.splitlines()[-1]) == (2, True)


def test_a_certificate_that_cannot_be_written_keeps_the_results(cli, instances):
    run = cli("solve", instances / "table1.json", "--certificate", "/dev/full", "--json")
    assert (run.status, len(run.json["results"]), "Cannot write /dev/full" in run.err) == (2, 6, True)


@pytest.mark.parametrize("form", ["--csv", "--markdown", "--json"])
def test_redirected_output_is_utf8_whatever_the_locale(form, tmp_path):
    witness.write(witness.ConceptClass(["0", "1"], ["α-amylase", "b"]), tmp_path / "table.json")
    text = shell(f'solve "{tmp_path}/table.json" {form}', PYTHONIOENCODING="cp1252").stdout.decode()
    assert "α-amylase" in (json.loads(text)["results"][0]["concept"] if form == "--json" else text)


@pytest.mark.parametrize(
    "arguments", [["solve", "no\x1b[2Jfile"], ["solve", "t.csv", "--\x1b[2J"], ["\x1b[2J"]]
)
def test_escape_codes_in_arguments_are_shown_as_text(cli, arguments):
    run = cli(*arguments)
    assert (run.status, "\x1b" in run.err, "\\x1b" in run.err) == (2, False, True)


@pytest.mark.parametrize(
    ("step", "command"),
    [
        ("witness.cli.tables.load", ["solve"]),
        ("witness.api.exporting.program_of", ["export", "--target", "c1", "-o", "m.lp"]),
    ],
)
def test_the_first_ctrl_c_ends_work_that_has_no_partial_answer(
    step, command, cli, instances, monkeypatch, tmp_path
):
    def interrupted(*_, **__):
        signal.raise_signal(signal.SIGINT)
        pytest.fail("the work went on")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(step, interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert cli(*command, instances / "table1.json").status == 130
    finally:
        assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert not list(tmp_path.iterdir())
