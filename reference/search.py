"""Search a Hypothesis strategy for a failing example, and shrink it. The theorems and the audit both do."""

import tempfile
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, configuration
from hypothesis.errors import Flaky
from hypothesis.strategies import SearchStrategy

Example = TypeVar("Example")
Failure = TypeVar("Failure")


@dataclass(frozen=True)
class Found(Generic[Example, Failure]):
    """The simplest failing example that was reached, and what the check said of it."""

    example: Example
    failure: Failure


@dataclass
class Search(Generic[Example, Failure]):
    examples: int = 0  # checked up to and including the first failure
    shrinks: int = 0  # checked after it
    found: Found[Example, Failure] | None = None


def search(
    strategy: SearchStrategy[Example],
    check: Callable[[Example], Failure | None],
    *,
    examples: int = 100,
    seed: int = 0,
    shrinks: int = 500,
    kind: Callable[[Failure], Hashable] = lambda failure: None,
) -> Search[Example, Failure]:
    """Call `check` on up to `examples` examples, until it returns anything but None.

    The failing example is then shrunk, in at most `shrinks` further calls, through failures of the same
    `kind` only. An exception from `check` ends the search and is raised again. Nothing is printed, nothing is
    written to the working directory, and the caller's Hypothesis profile has no effect. `check` may steer
    the search with `hypothesis.target`.

    A seed fixes the examples only among runs that import the same modules, for Hypothesis mixes in the
    constants that it finds in them. To replay a failure, keep the example itself.
    """
    result: Search[Example, Failure] = Search()

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        phases=[Phase.generate, Phase.target, Phase.shrink],
        backend="hypothesis",
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def attempt(example: Example) -> None:
        if result.found is None:
            result.examples += 1
        elif result.shrinks < shrinks:
            result.shrinks += 1
        else:
            raise _Stop
        try:
            failure = check(example)
        except Exception as error:
            raise _Stop from error
        if failure is not None and (result.found is None or kind(failure) == kind(result.found.failure)):
            result.found = Found(example, failure)
            raise _Failed

    error: BaseException | None = None
    try:
        with _storage_elsewhere(), suppress(_Failed, Flaky):  # a failure that does not repeat still counts
            attempt()
    except _Stop as stop:
        error = stop.__cause__
    if error is not None:
        raise error
    return result


class _Failed(Exception):
    """Tells Hypothesis to shrink."""


class _Stop(BaseException):
    """Passes through Hypothesis, which would shrink an ordinary exception."""


_one_at_a_time = threading.RLock()


@contextmanager
def _storage_elsewhere() -> Iterator[None]:
    """Even with no database, Hypothesis keeps caches in ./.hypothesis. The setting is the whole process's."""
    with _one_at_a_time, tempfile.TemporaryDirectory(prefix="verified-pca-") as folder:
        home = configuration.storage_directory(intent_to_write=False)
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(
                str(getattr(home, "path", home))
            )  # a Path in older versions
