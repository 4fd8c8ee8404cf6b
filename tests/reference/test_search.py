import subprocess
import sys

import pytest
from hypothesis import configuration
from hypothesis import strategies as st

from reference.search import Found, search

NUMBERS = st.integers(0, 10**6)


def test_every_example_is_checked_when_none_fails():
    seen = []
    result = search(NUMBERS, seen.append, examples=30)
    assert (result.found, result.examples, result.shrinks, len(seen)) == (None, 30, 0, 30)


def test_the_seed_chooses_the_examples():
    runs = {name: [] for name in ("first", "again", "other")}
    for name, seed in zip(runs, (1, 1, 2), strict=True):
        search(NUMBERS, runs[name].append, examples=20, seed=seed)
    assert runs["first"] == runs["again"] != runs["other"]


def test_a_failure_is_shrunk():
    assert search(NUMBERS, lambda n: "big" if n >= 100 else None).found == Found(100, "big")


def test_shrinking_keeps_to_one_kind_of_failure():
    first = []

    def check(n):
        first.extend([n] if n >= 100 else [])
        return None if not first else "big" if n >= 100 else "small"

    assert search(NUMBERS, check, kind=str).found == Found(100, "big")


def test_shrinking_is_bounded():
    result = search(NUMBERS, lambda n: n if n >= 100 else None, shrinks=3)
    assert result.shrinks == 3
    assert result.found.example >= 100


def test_a_failure_that_does_not_repeat_still_counts():
    answers = iter(["once"])
    assert search(NUMBERS, lambda n: next(answers, None)).found == Found(0, "once")


def test_an_exception_from_the_check_is_raised_again():
    with pytest.raises(ZeroDivisionError):
        search(NUMBERS, lambda n: 1 / n)


def test_the_callers_storage_is_restored():
    def home():
        folder = configuration.storage_directory(intent_to_write=False)
        return getattr(folder, "path", folder)

    before, during = home(), []
    search(NUMBERS, lambda n: during.append(home()), examples=1)
    assert during[0] != before == home()


def test_nothing_is_printed_or_written(tmp_path):
    script = """
from hypothesis import strategies as st
from reference.search import search
assert search(st.tuples(st.text(), st.integers()), lambda pair: pair[1] > 10**9 or None, examples=500).found
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True)
    assert (done.stdout, done.stderr, list(tmp_path.iterdir())) == (b"", b"", [])
