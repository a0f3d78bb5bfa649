"""The executors behind `--jobs` and `--dask`."""

from __future__ import annotations

import argparse
import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from searchcore.cli.common import warn
from searchcore.core.errors import InputError
from searchcore.runtime.workers.cores import cores

if TYPE_CHECKING:
    from concurrent.futures import Executor

MOST_JOBS = 1024
CONNECT_SECONDS = 10


@contextlib.contextmanager
def executor(args: argparse.Namespace) -> Iterator[Executor | None]:
    """The executor that the options ask for; `None` to work in this process."""
    count = jobs(args)
    if args.dask is not None:
        with _cluster(args.dask) as cluster:
            yield cluster
    elif count == 1:
        yield None
    elif count > MOST_JOBS:
        raise InputError(f"--jobs is past the limit of {MOST_JOBS}")
    else:
        from searchcore.runtime.workers.pool import Pool

        with Pool(count) as pool:
            yield pool


def jobs(args: argparse.Namespace) -> int:
    return cores() if args.jobs == 0 else args.jobs or 1


@contextlib.contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--dask needs Dask: pip install 'searchcore[dask]'") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None
    with client:
        if not client.nthreads():  # type: ignore[no-untyped-call]
            warn("the Dask cluster has no workers yet; waiting for one")
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
