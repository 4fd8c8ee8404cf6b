"""A candidate's methods, called on a copy of it, and watched for what they raise and change."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np

from reference.arrays import Array, FixedPoint, as_array, has
from reference.certified.scatter import Scatter
from reference.oracle.candidate import OUTPUTS, Candidate
from reference.oracle.containers import holds, is_tensor
from reference.oracle.diagnosis import Finding
from reference.oracle.diagnosis.conduct import CRASHED, MODIFIED_INPUT, MODIFIED_MODEL
from reference.oracle.fitted import read_fitted
from reference.oracle.outputs import Malformed, as_columns
from reference.oracle.unsupported import Unsupported

_METHODS = ("transform", "inverse_transform")
_WATCHED = tuple(name for name in (*OUTPUTS, "noise_variance") if name != "scores")
_MOST_CHARACTERS = 200  # of an exception's message


class NotJudged(Exception):
    """A method is absent, or cannot be judged, for this reason."""


class Faulty(Exception):
    def __init__(self, finding: Finding, ratio: float | None = None) -> None:
        self.finding, self.ratio = finding, ratio


class _Parts(NamedTuple):
    methods: dict[str, Any]
    outputs: dict[str, Any]


class Model:
    def __init__(self, given: Any) -> None:
        self._methods = {name: method for name in _METHODS if callable(method := getattr(given, name, None))}
        self._outputs = (
            {name: getattr(given, name) for name in _WATCHED} if isinstance(given, Candidate) else {}
        )
        self._copies: _Parts | None = None
        self._before: dict[tuple[int, str], Array] = {}
        self.kind_of_scores: Any = None  # what transform returned, whose kind inverse_transform is given

    @contextmanager
    def watching(self, name: str, X: Any) -> Iterator[None]:
        """Around the calls of a method. If it changes the model, that is its fault, whatever it returned."""
        if name not in self._methods:
            raise NotJudged("not given")
        if isinstance(X, Scatter | FixedPoint):
            raise NotJudged("X holds no rows to give it")
        if self._copies is None:
            self._copies = _copied(self._methods, self._outputs)
            self._before = {key: values.copy() for key, values in self._state().items()}
        try:
            yield
        finally:
            self._check_unchanged(name)

    def call(self, name: str, argument: Any, entries: Any, what: str) -> Array:
        """The method's result as a matrix. `argument` holds `entries`, and `what` says what they are."""
        assert self._copies is not None
        try:
            result = self._copies.methods[name](argument)
            values = result.compute() if has(result, "compute") else result
        except Unsupported:
            raise NotJudged("it declined") from None
        except Warning as warning:  # the process's filters, which are not ours to change, made it an error
            raise NotJudged(f"it was stopped by a {type(warning).__name__}") from None
        except (Exception, SystemExit) as error:
            message = " ".join(str(error).split())[:_MOST_CHARACTERS].rstrip(".")
            detail = f"{name} raised {type(error).__name__} on {what} ({type(argument).__name__}): {message}"
            remedy = f"Make {name} take this input, or decline it by raising reference.Unsupported."
            raise Faulty(CRASHED.found(detail, remedy)) from None
        if not holds(argument, entries):
            raise Faulty(MODIFIED_INPUT.found(f"{name} changed what it was given"))
        if name == "transform":
            self.kind_of_scores = result
        try:
            return as_columns(f"the result of {name}", values)
        except Malformed as malformed:
            raise Faulty(malformed.finding) from None

    def _state(self) -> dict[tuple[int, str], Array]:
        """What the methods can reach: a Candidate's outputs, and their owners' outputs and public arrays."""
        assert self._copies is not None
        methods, outputs = self._copies
        holders = [outputs, self._outputs, *map(_held_by, _owners(methods))]
        return {
            (index, name): as_array(value)
            for index, held in enumerate(holders)
            for name, value in held.items()
            if value is not None
        }

    def _check_unchanged(self, method: str) -> None:
        after = self._state()
        changed = [key for key, old in self._before.items() if key not in after or not _same(old, after[key])]
        if not changed:
            return
        # A plain function cannot be copied, so it may have changed the user's own arrays.
        for key in after.keys() & changed:
            old, new = self._before[key], after[key]
            if new.flags.writeable and (new.shape, new.dtype) == (old.shape, old.dtype):
                new[...] = old
        self._copies = None
        _, name = changed[0]
        raise Faulty(MODIFIED_MODEL.found(f"{method} changed the model's {name}"))


def _held_by(owner: Any) -> dict[str, Any]:
    """Its outputs, if it is a PCA that can be read, and its public arrays. A private one may be a cache."""
    held = {}
    with suppress(Exception):
        held = {name: value for name, value in read_fitted(owner).items() if name in _WATCHED}
    outputs = {id(value) for value in held.values()}
    for name, value in getattr(owner, "__dict__", {}).items():
        is_array = isinstance(value, np.ndarray) or is_tensor(value)
        if is_array and not name.startswith("_") and id(value) not in outputs:
            held[name] = value
    return held


def _same(old: Array, new: Array) -> bool:
    """By their bytes, so that NaN is the same as itself. Equal objects may be at different addresses."""
    same_bytes = old.shape == new.shape and old.tobytes() == new.tobytes()
    return same_bytes or (old.dtype == object and np.array_equal(old, new))


def _owners(methods: dict[str, Any]) -> list[Any]:
    """The objects that bound methods belong to, each once."""
    return list({id(m.__self__): m.__self__ for m in methods.values() if hasattr(m, "__self__")}.values())


def _copied(methods: dict[str, Any], outputs: dict[str, Any]) -> _Parts:
    """A deep copy, which takes in the methods' owners. What cannot be copied, such as a lock, is shared."""
    with suppress(Exception):
        return copy.deepcopy(_Parts(methods, outputs))
    shared: dict[int, Any] = {}
    attributes = [value for owner in _owners(methods) for value in getattr(owner, "__dict__", {}).values()]
    for part in *outputs.values(), *attributes, *methods.values():
        try:
            copy.deepcopy(part, dict(shared))
        except Exception:
            shared[id(part)] = part
    return copy.deepcopy(_Parts(methods, outputs), shared)
