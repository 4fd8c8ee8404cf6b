"""What an audit prints and stores."""

import io
import json
import pickle
import sys
from dataclasses import replace

import pytest

from reference import Unsupported, audit
from reference.oracle.audit import Crashed
from tests.reference.oracle.audit import fits


@pytest.fixture(scope="module")
def failed():
    def fit(X, k):
        if X.shape[1] == 1:
            raise Crashed("the program exited with status 1: no such matrix", "Exit with status 77.")
        if len(X) == 2:
            raise Unsupported
        return replace(fits.one_pass(X, k), inverse_transform=declines)

    return audit(fit, examples=0, max_rows=0)


def declines(scores):
    raise Unsupported


def test_pytest_shows_the_whole_report(failed):
    with pytest.raises(AssertionError) as raised:
        assert failed.ok, failed
    assert all(line in str(raised.value) for line in str(failed).splitlines())


def test_it_says_what_was_judged_and_what_was_not(failed):
    assert failed.not_judged["inverse_transform"] == "it declined"
    assert "transform" in failed.not_judged
    assert failed.judged["components"] > 50
    for words in "Judged: components", "inverse_transform (it declined)", "Declined: two-rows":
        assert words in str(failed)


def test_a_program_has_its_own_remedy_and_reproduction(failed):
    told = failed.reproduced_by(lambda failure: f"./pca {failure.fault}.csv {failure.k}")
    assert (
        "FAIL (crashed): the program exited with status 1: no such matrix.\n  Remedy: Exit with status 77."
        in str(told)
    )
    assert "\n    ./pca crashed.csv 1" in told
    assert told.to_dict()["failures"][-1]["reproduce"] == "./pca crashed.csv 1"


def test_the_json_has_every_key_of_format_1(failed):
    stored = json.loads(failed.to_json())
    assert stored["format_version"] == 1
    assert stored.keys() >= {"ok", "headline", "outcomes", "failures", "stale", "examples"}
    assert stored["failures"][0].keys() >= {"fault", "cases", "X", "dtype", "k", "report", "reproduce"}


def test_it_pickles(failed):
    assert pickle.loads(pickle.dumps(failed)).to_json() == failed.to_json()


def test_it_prints_where_the_symbols_are_missing(failed, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    assert f"{failed!s} {failed!r} {failed.failures}".isascii()
