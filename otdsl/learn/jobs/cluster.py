"""Running a job of learning on a Dask cluster."""

from concurrent.futures import CancelledError
from typing import Any

from otdsl.diagnostics import error
from otdsl.learn.base import Fit
from otdsl.learn.jobs.running import Job, Progress, run_on_executor
from otdsl.version import __version__

PATIENCE = 10  # seconds, for the scheduler to answer and for a worker to join


def _installed() -> str:
    from importlib.metadata import version

    return version("otdsl")


def run_on_cluster(job: Job, address: str, progress: Progress) -> list[Fit]:
    try:
        import distributed
    except ImportError:
        raise error("no-dask", "a cluster needs Dask", hint="install otdsl with its extra `cluster`") from None
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as problem:
        raise error("no-cluster", f"no Dask scheduler answers at {address}", hint=str(problem)) from None
    with client:
        try:
            client.wait_for_workers(1, PATIENCE)
            versions = set(client.run(_installed).values())
        except TimeoutError:
            raise error("no-cluster", f"the cluster at {address} has no workers") from None
        except ImportError:
            versions = set()
        if versions != {__version__}:
            raise error(
                "no-cluster", f"every worker at {address} needs otdsl {__version__}, for one seed to give one result"
            )
        sent, threads = client.scatter(job, broadcast=True, hash=False), sum(client.nthreads().values())
        try:
            return run_on_executor(job, client.get_executor(pure=False), threads, progress, sent)
        except (OSError, distributed.KilledWorker, CancelledError) as problem:
            raise error("no-cluster", f"the cluster at {address} lost the job", hint=str(problem) or None) from None
