"""What n_jobs stands for under joblib and Dask."""

import os

import joblib
import pytest
from distributed import Client, LocalCluster
from joblib import Parallel, delayed, parallel_backend, parallel_config

from sapwood import _threads
from sapwood._threads import threads_for


@pytest.fixture(autouse=True)
def eight_cores(monkeypatch):
    monkeypatch.setattr(os, "environ", {name: v for name, v in os.environ.items() if name != "OMP_NUM_THREADS"})
    monkeypatch.setattr(_threads, "_LIMIT_BEFORE_DASK", None)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 8)


def counts():
    return [threads_for(n_jobs) for n_jobs in (None, 3, -1, -2, -20)]


def test_joblibs_configuration():
    assert counts() == [8, 3, 8, 7, 1]
    with parallel_config(n_jobs=2):
        assert counts() == [2, 3, 8, 7, 1]
    with parallel_backend("threading", n_jobs=-3):
        assert counts() == [6, 3, 8, 7, 1]
    with parallel_config(backend="sequential"):
        assert counts() == [1] * 5
    os.environ["OMP_NUM_THREADS"] = "4"
    assert counts() == [4, 3, 8, 7, 1]


def test_a_worker_keeps_to_its_share():
    assert Parallel(2, backend="threading")(delayed(counts)() for _ in range(2)) == [[1, 3, 1, 1, 1]] * 2
    assert Parallel(1)([delayed(counts)()]) == [[8, 3, 8, 7, 1]]
    # This is how joblib calls a job in a worker process.
    os.environ["OMP_NUM_THREADS"] = "4"
    with parallel_config(backend=joblib.parallel.LokyBackend(nesting_level=0).get_nested_backend()[0]):
        assert counts() == [4, 3, 4, 3, 1]


def test_in_and_after_a_dask_cluster():
    with LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address=None) as cluster, Client(cluster) as client:
        assert client.submit(threads_for, None).result() == client.submit(threads_for, -1).result() == 1
    assert os.environ["OMP_NUM_THREADS"] == "1"
    assert counts() == [8, 3, 8, 7, 1]
    os.environ["OMP_NUM_THREADS"] = "2"
    assert threads_for(None) == 2
