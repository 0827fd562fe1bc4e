"""Spread a job's targets over a Dask cluster. Nothing imports this module until a cluster is asked for."""

import logging
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from typing import Any
from uuid import uuid4

from witness.errors import InputError, WitnessError, WitnessWarning, quoted
from witness.model.results import Result
from witness.problems.job import Job
from witness.runs.dealing import Chunk, deal

try:
    import distributed

    from witness.runs import remote
except ImportError:
    raise InputError("A cluster needs Dask. Install it with `pip install 'witness-sets[cluster]'`.") from None

_Client: Any = distributed.Client  # Dask's class is not annotated

_NAMES = ["witness-sets", "witness"]  # Dask looks up the distribution, and its older versions the module
_CONNECT_SECONDS = 10.0
_SECONDS_WITHOUT_WORKERS = 60.0
_SECONDS_BETWEEN_COUNTS = 0.5
_SECONDS_TO_HALT = 3.0
_TASKS_PER_THREAD = 2  # one runs while the next travels


@contextmanager
def connected(client: object) -> Iterator[Any]:
    """A Dask client: the given one, or one for the given address that lasts as long as the block."""
    if isinstance(client, _Client) and not client.asynchronous:
        yield client
        return
    if not isinstance(client, str) or not client.strip():
        raise InputError(
            f"The cluster is {quoted(client)}. Give a blocking Dask client or a scheduler's address."
        )
    with _quiet_dask():
        own = _connect(client)
        try:
            yield own
        finally:
            with suppress(OSError):
                own.close(timeout=_SECONDS_TO_HALT)


def _connect(address: str) -> Any:
    try:
        return _Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError, AssertionError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {quoted(address)}: {str(error).rstrip('.')}. Start one with "
            "`dask scheduler`, and give the address that it prints, such as tcp://127.0.0.1:8786."
        ) from None


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """Silence Dask, which logs tracebacks for the faults that this module reports in one line."""
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    with ExitStack() as restore:
        for logger in loggers:
            restore.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield


def run_on_cluster(job: Job, targets: Sequence[int], client: Any) -> Iterator[tuple[int, Result]]:
    """Yield each target with its result as it is found. After Ctrl-C no new target is begun."""
    try:
        with ExitStack() as cleanup:
            _check_versions(client)
            yield from deal(targets, _Workers(job, client, cleanup))
    except Exception as error:
        if isinstance(error, OSError) or client.status != "running":
            raise _lost_scheduler() from None
        raise


def _check_versions(client: Any) -> None:
    """Refuse a machine with another Python. Only Dask is asked, since our code could crash that one."""
    found = client.get_versions(packages=_NAMES)
    machines = {"The scheduler": found["scheduler"]}
    machines |= {f"The worker {address}": versions for address, versions in found["workers"].items()}
    ours = _software(found["client"])
    for machine, versions in machines.items():
        for part, version in _software(versions).items():
            if version != ours[part]:
                has = f"does not have {part}" if version is None else f"has {part} {version}"
                raise InputError(
                    f"{machine} {has}, and this run has {ours[part]}. Install that version on every machine."
                )


def _software(versions: dict[str, Any]) -> dict[str, str | None]:
    packages = versions["packages"]
    ours = next(filter(None, map(packages.get, _NAMES)), None)
    return {"Python": ".".join(packages["python"].split(".")[:2]), "witness": ours}


def _lost_scheduler() -> InputError:
    return InputError("The scheduler has gone, or cancelled the run. Restart it, and go on with --resume.")


class _Workers:
    largest_chunk = 4096
    patience = remote.LONGEST_DELAY + remote.TASK_SECONDS

    def __init__(self, job: Job, client: Any, cleanup: ExitStack) -> None:
        self._job, self._client, self._name = job, client, f"witness-{uuid4().hex}"
        self._threads, self._counted, self._last_staffed = 1, -_SECONDS_BETWEEN_COUNTS, time.monotonic()
        self._halted = False
        self._executor = client.get_executor(pure=False)
        client.register_plugin(remote.Sweeper(self._name, client.id), name=self._name)
        cleanup.callback(self._leave)
        with suppress(OSError):  # a worker that dies just now is the scheduler's to deal with
            client.register_plugin(remote.Residence(job), name=self._name)

    def capacity(self) -> int:
        if self._client.status != "running":
            raise _lost_scheduler()
        if time.monotonic() - self._counted >= _SECONDS_BETWEEN_COUNTS:
            self._count_threads()
        return _TASKS_PER_THREAD * max(1, self._threads)  # a waiting task is what makes a cluster scale up

    def submit(self, chunk: Sequence[int]) -> Chunk:
        task: Chunk = self._executor.submit(remote.solve_chunk, self._name, chunk)
        return task

    def collect(self, task: Chunk, chunk: Sequence[int]) -> list[Result]:
        if task.cancelled():
            raise _lost_scheduler()
        error = task.exception()
        if isinstance(error, WitnessError):
            raise error
        if error is None:
            # A worker that is shut down interrupts its task too, and then another worker must take over.
            return list(takewhile(lambda result: self._halted or not result.interrupted, task.result()))
        if len(chunk) > 1:
            return []
        killed = isinstance(error, distributed.KilledWorker)
        cause = "Every worker that tried it died." if killed else f"{type(error).__name__}: {error}"
        return [self._job.failure(chunk[0], cause)]

    def halt(self) -> float:
        if not self._halted and self._client.status == "running":
            with suppress(OSError, KeyError, ValueError):  # a worker or the plugin is gone already
                self._client.unregister_worker_plugin(self._name)
        self._halted = True
        return _SECONDS_TO_HALT

    def _count_threads(self) -> None:
        threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        if threads or self._client.cluster is not None:  # a managed cluster may take long to scale up
            self._last_staffed = self._counted
        elif self._counted - self._last_staffed > _SECONDS_WITHOUT_WORKERS:
            raise InputError(
                f"The cluster has had no worker for {_SECONDS_WITHOUT_WORKERS:g} s. "
                "Start some with `dask worker ADDRESS`, and go on with --resume."
            )
        elif self._threads:
            warnings.warn("The cluster has no worker. Waiting for one.", WitnessWarning, stacklevel=1)
        self._threads = threads

    def _leave(self) -> None:
        self.halt()
        if self._client.status == "running":
            with suppress(OSError, ValueError):
                self._executor.shutdown(wait=False)
                self._client.unregister_scheduler_plugin(self._name)
