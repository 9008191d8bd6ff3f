"""How many threads `n_jobs` stands for, here and now: by joblib's configuration, and within a worker by its share."""

import os
import sys
import threading
from contextlib import suppress
from numbers import Integral

import joblib
from joblib.parallel import SequentialBackend, get_active_backend

from ._core import Error


def _limit_in_environment() -> int | None:
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() and int(limit) > 0 else None


def _dask_set_the_limit() -> bool:
    """To start a worker, Dask puts several variables into its own process's environment, and leaves them there."""
    if "distributed" not in sys.modules:
        return False
    variables = sys.modules["dask"].config.get("distributed.nanny.pre-spawn-environ", {})
    given = {name: str(value) for name, value in variables.items() if value is not None}
    return "OMP_NUM_THREADS" in given and all(os.environ.get(name) == value for name, value in given.items())


_LIMIT_BEFORE_DASK = None if _dask_set_the_limit() else _limit_in_environment()


def _is_dask_task() -> bool:
    if "distributed" in sys.modules:
        with suppress(ValueError):
            return sys.modules["distributed"].get_worker() is not None
    return False


def _workers_share(is_nested: bool) -> int | None:
    """None outside a worker. joblib and Dask tell a process its share in OMP_NUM_THREADS; a thread's share is 1."""
    if is_nested and threading.current_thread() is not threading.main_thread():
        return 1
    return (_limit_in_environment() or 1) if is_nested or _is_dask_task() else None


def threads_for(n_jobs: int | None) -> int:
    """None is what joblib is configured for, or else all that this process may use. -1 is all cores, -2 all but one."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise Error(f"n_jobs is {n_jobs!r}, but must be None or a whole number other than 0")
    backend, configured = get_active_backend()
    if isinstance(backend, SequentialBackend):
        return 1
    wanted = configured if n_jobs is None else n_jobs
    if wanted is not None and wanted > 0:
        return int(wanted)
    cores = _workers_share(bool(backend.nesting_level))
    if cores is None and wanted is None:
        cores = _LIMIT_BEFORE_DASK if _dask_set_the_limit() else _limit_in_environment()
    # joblib's count of cores heeds a container's quota.
    return max((cores or int(joblib.cpu_count())) + 1 + int(wanted or -1), 1)
