"""Run a function so that it can reach nothing but symbols, exact constants, and functions treated likewise.

Such a function cannot learn anything of the numbers that its symbols stand for. So it takes the same path,
and builds the same steps, as it does on every input.
"""

import builtins
import dis
import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NoReturn, get_origin

import numpy as np
from hypothesis import assume

from theorems import notation, spectra
from theorems.kit import Theorem, steps
from theorems.prover.functions import UNCHANGED
from theorems.prover.outcomes import Stop
from theorems.prover.symbols import Shuffle, Symbol
from theorems.prover.values import Unknown, check_operands

_STEPS = (steps.equal, steps.at_most, steps.less, steps.precedes, steps.refuted)
# These change none of their arguments. So where symbols cannot follow one, only its result is unknown.
_PURE_MODULES = (notation.__name__, spectra.__name__)
_PURE = (
    *(float, int, print, round, math.log, math.sqrt),
    *(np.linalg.cond, np.linalg.det, np.linalg.eigvalsh, np.linalg.inv, np.linalg.norm),
    assume,  # what is proved without a hypothesis holds with it
)

# The instructions that could tell a symbol from a number without asking it, or that outlive a run.
_REFUSED = {
    name: word
    for word, names in {
        "`is`": ("IS_OP", *(name for name in dis.opname if name.endswith("_NONE"))),
        "`try` or `with`": ("PUSH_EXC_INFO",),
        "`match`": ("MATCH_CLASS", "MATCH_MAPPING", "MATCH_SEQUENCE"),
        "`import`": ("IMPORT_NAME",),
        "`global`": ("STORE_GLOBAL", "DELETE_GLOBAL"),
        "an assignment to an attribute": ("STORE_ATTR", "DELETE_ATTR"),
    }.items()
    for name in names
}
_ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD")
# The workings of a symbol, and the attributes that lead to them: a generator's frame, a format's fields.
_OF_SYMBOLS = {*dir(Symbol), *Symbol.__annotations__, *dir(Shuffle), "matrix", "reason", "theorem"}
_PRIVATE = (_OF_SYMBOLS - set(dir(np.ndarray))) | {"gi_frame", "format", "format_map"}


class Refused(Stop):
    def __init__(self, what: str, code: CodeType, line: int | None) -> None:
        super().__init__(f"{code.co_name} has {what}")
        self.file, self.line = code.co_filename, line


class Translator:
    """Gives each thing that a function names its counterpart in a proof."""

    def __init__(self, meanings: Mapping[Any, Callable[..., Any]]) -> None:
        self._known: dict[int, Any] = {id(thing): thing for thing in (*UNCHANGED, *_STEPS)}
        self._known |= {id(function): _or_unknown(function.__name__, None) for function in _PURE}
        self._known |= {id(function): meaning for function, meaning in meanings.items()}

    def __call__(self, thing: Any, name: str) -> Any:
        if id(thing) in self._known:
            return self._known[id(thing)]
        if thing is None or type(thing) in (bool, int, Fraction, str):
            return thing
        if type(thing) is tuple:
            return tuple(self(item, name) for item in thing)
        if type(thing) is ModuleType:
            return self._known.setdefault(id(thing), _Module(thing, self))
        if type(thing) is FunctionType:
            copy = self._function(thing)
            if _is_pure(thing):
                copy = _or_unknown(thing.__name__, copy)
            return self._known.setdefault(id(thing), copy)
        if isinstance(thing, Theorem):
            return Cited(thing)
        if isinstance(thing, type) or get_origin(thing) is not None:
            return _Annotation(f"symbols cannot follow `{name}`")
        if type(thing) in (float, complex, np.ndarray, np.float64):
            return Unknown(f"`{name}` is not an exact number")
        raise Stop(f"symbols cannot follow `{name}`")

    def _function(self, function: FunctionType) -> Callable[..., Any]:
        def translated(*arguments: Any, **options: Any) -> Any:
            code = function.__code__
            _check(code)
            cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
            copy = FunctionType(
                code,
                _Globals(function, self),
                argdefs=self(function.__defaults__, "a default"),
                closure=tuple(CellType(self(cell.cell_contents, name)) for name, cell in cells),
            )
            copy.__kwdefaults__ = {key: self(x, key) for key, x in (function.__kwdefaults__ or {}).items()}
            return copy(*arguments, **options)

        return translated


class Cited(Unknown):
    """A theorem, which the body may only hand to `slack_of`."""

    def __init__(self, theorem: Theorem) -> None:
        super().__init__("a theorem is not a number")
        self.theorem = theorem


class _Annotation(Unknown):
    """A type, which a function inside the body may name but not call."""

    def __call__(self, *arguments: Any, **options: Any) -> NoReturn:
        raise Stop(self.reason)


class _Globals(dict[str, Any]):
    def __init__(self, function: FunctionType, translate: Translator) -> None:
        super().__init__(__builtins__={})
        self._names, self._translate = vars(builtins) | function.__globals__, translate

    def __missing__(self, name: str) -> Any:
        return self._translate(self._names[name], name)


class _Module:
    def __init__(self, module: ModuleType, translate: Translator) -> None:
        self._module, self._translate = module, translate

    def __getattr__(self, name: str) -> Any:
        return self._translate(getattr(self._module, name), f"{self._module.__name__}.{name}")


def _is_pure(function: FunctionType) -> bool:
    """It goes by where the code was written, since `functools.wraps` lends a function another's names."""
    code = function.__code__
    return function.__globals__.get("__name__") in _PURE_MODULES and code.co_qualname == code.co_name


def _or_unknown(name: str, function: Callable[..., Any] | None) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        for argument in (*arguments, *options.values()):
            check_operands(*(argument if isinstance(argument, list | tuple) else [argument]))
        try:
            return function(*arguments, **options) if function else Unknown(f"`{name}` is not algebra")
        except Stop:
            return Unknown(f"`{name}` is not algebra")

    return call


@cache
def _check(code: CodeType) -> None:
    for instruction in dis.get_instructions(code):
        name, argument = instruction.opname, instruction.argval
        line = instruction.positions.lineno if instruction.positions else None
        if name in _REFUSED:
            raise Refused(_REFUSED[name], code, line)
        if name in ("STORE_DEREF", "DELETE_DEREF") and argument in code.co_freevars:
            raise Refused("`nonlocal`", code, line)
        if name in _ATTRIBUTES and (argument.startswith("_") or argument in _PRIVATE):
            raise Refused(f"the private name `{argument}`", code, line)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            _check(constant)
