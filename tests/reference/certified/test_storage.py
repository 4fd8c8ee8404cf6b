"""The files of format 1 were written by release 0.1.0, with what it gave for each result."""

import gzip
import io
import pickle
from copy import deepcopy
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest

import reference
from reference.arrays import exact, fractions_of
from reference.certified import storage
from tests.reference.certified.test_result import SCORES, B
from tests.reference.certified.test_scatter import bits

KINDS = pickle.loads(gzip.decompress(Path(__file__).with_name("format1_kinds.pickle.gz").read_bytes()))


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        assert not module.startswith("reference."), (module, name)
        return super().find_class(module, name)


def stored_again(value):
    return PublicOnly(io.BytesIO(pickle.dumps(value))).load()


@pytest.mark.parametrize("kind", KINDS)
def test_a_scatter_of_format_1_gives_the_bits_of_its_rows(kind):
    scatter, rows = KINDS[kind]["scatter"], KINDS[kind]["rows"]
    assert bits(reference.pca(scatter)) == bits(reference.pca(rows))
    merged = stored_again(scatter) + reference.Scatter.of(rows)
    assert bits(reference.pca(merged, scale=True)) == bits(reference.pca(rows + rows, scale=True))


@pytest.mark.parametrize("kind", [kind for kind in KINDS if KINDS[kind]["results"]])
def test_a_result_of_format_1_opens_whole_and_is_stored_again(kind):
    rows = KINDS[kind]["rows"]
    for stored in KINDS[kind]["results"]:
        for truth in stored["truth"], stored_again(stored["truth"]):
            assert (str(truth), truth.share) == (stored["text"], None)
            assert truth.scaling is stored["options"].get("scale", False)
            for name, floats in stored["floats"].items():
                assert getattr(truth, name).tolist() == floats
                for part in "precise", "error":
                    assert fractions_of(getattr(getattr(truth, part), name)).tolist() == stored[part][name]
            assert truth.transform(rows) == pytest.approx(np.array(stored["scores"]), rel=1e-5, abs=1e-5)
        reference.verify(rows, stored["truth"])


def test_a_new_pickle_names_no_private_module():
    truth = reference.pca(B, 0.9, center=[1, Fraction(1, 3)], scale=[2, 3])
    copy = stored_again(truth)
    assert (bits(copy), copy.center, copy.scaling, copy.share) == (bits(truth), truth.center, (2, 3), 0.9)
    assert list(stored_again(truth.error).components) == list(truth.error.components)


def test_a_later_format_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(storage, "FORMAT", storage.FORMAT + 1)
    stored = pickle.dumps(reference.Scatter.of(B))
    monkeypatch.undo()
    with pytest.raises(ValueError, match="later verified-pca"):
        pickle.loads(stored)


def test_what_was_stored_in_format_1_opens_whole():
    stored = pickle.loads(Path(__file__).with_name("format1.pickle").read_bytes())
    assert stored["tall"].names == ("a", "b")
    X = np.vstack([B, B[:1]]) + 1e9
    assert bits(reference.pca(stored["tall"] + stored["wide"])) == bits(reference.pca(X))
    truth = stored["truth"]
    for outputs in truth.precise, stored["precise"]:
        error = abs(exact(outputs.explained_variance[0]) - Fraction(200, 3))
        assert error <= exact(truth.error.explained_variance[0]) < 1e-38
    assert truth.transform(B + 1e9) == pytest.approx(np.array(SCORES), abs=1e-14)
    assert (truth.rank, truth.clusters, truth.digits) == (2, (range(1), range(1, 2)), 40)


def test_rows_of_mpmath_numbers_are_stored_whole():
    with mpmath.workprec(200):
        rows = [[mpmath.mpf(1) / 3, mpmath.mpf(1) / 7, 1], [0, Fraction(1, 5), 0.1]]
    scatter = reference.Scatter.of(rows)
    for again in stored_again(scatter), deepcopy(scatter):
        assert bits(reference.pca(again, digits=50)) == bits(reference.pca(rows, digits=50))
