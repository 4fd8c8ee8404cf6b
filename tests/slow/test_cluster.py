"""On worker processes, one of which dies mid-run, the answer has the bits of the in-memory one."""

import os

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import reference
from tests.reference.certified.test_scatter import bits, noise


@pytest.fixture
def client(tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


def dying_once(block, marker, block_id=None):
    if block_id[0] == 11 and not marker.exists():
        marker.write_text(str(os.getpid()))
        os._exit(1)
    return block


def test_a_worker_dies_mid_run(client, tmp_path):
    X, marker = noise(60_000, 12), tmp_path / "died"
    workers = set(client.run(os.getpid).values())
    array = da.from_array(X, chunks=(2500, 5)).map_blocks(dying_once, marker, meta=X[:0])
    assert bits(reference.pca(array)) == bits(reference.pca(X))
    assert int(marker.read_text()) in workers


@pytest.mark.usefixtures("client")
def test_a_shuffled_frame_and_the_oracle():
    X = noise(5000, 6)
    frame = dd.from_pandas(pd.DataFrame(np.random.default_rng(0).permutation(X), columns=list("abcdef")), 13)
    truth = reference.pca(frame, scale=True)
    assert truth.names == tuple("abcdef")
    assert bits(truth) == bits(reference.pca(X, scale=True))
    variances = reference.minimal.by_svd(X).explained_variance
    assert reference.check(frame, reference.Candidate(explained_variance=variances)).ok
    assert not reference.check(frame, reference.Candidate(explained_variance=variances * 1.001)).ok
