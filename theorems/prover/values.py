"""What a body may do with any value in a proof. Whatever is not allowed here or by `Symbol` stops it."""

from fractions import Fraction
from typing import Any, NoReturn

from theorems.prover.outcomes import Stop

_OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor")
_OTHERS = ("lt", "le", "gt", "ge", "eq", "ne", "neg", "pos", "abs", "invert", "getitem")
_METHODS = ("sum", "mean", "max", "min", "argmax", "argmin", "any", "all")  # NumPy's; none changes its array
_GUARDS = {
    "branches on": ("bool", "contains", "hash"),
    "loops over": ("iter", "reversed", "len"),
    "needs the value of": ("index", "float", "complex", "repr", "format"),
    "changes": ("setitem", "delitem"),
}


class Value:
    """It stands for many numbers or arrays at once, so it must never tell the body anything about them."""

    def unknown(self, operation: str) -> "Unknown":
        return Unknown(f"`{operation}` is not algebra")

    def may_be_shared(self) -> bool:
        """Whether, on numbers, `x *= 2` might change an array that some other symbol stands for."""
        return True

    def __getattr__(self, name: str) -> Any:
        if name not in _METHODS:
            raise Stop(f"a symbol has no `{name}`")
        return lambda axis=None: self.unknown(name)


class Unknown(Value):
    """A value that symbols cannot describe. It is harmless in a scale, and spoils a step that compares it.

    No two values may share one, for a list or a tuple takes an object to equal itself without asking it.
    """

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def unknown(self, operation: str) -> "Unknown":
        return Unknown(self.reason)

    @property
    def T(self) -> "Unknown":
        return self.unknown("T")


class Scale(Unknown):
    """What `size` gives, and what is computed from that. It shares its entries with no other array."""

    def unknown(self, operation: str) -> "Scale":
        return Scale(self.reason)

    def may_be_shared(self) -> bool:
        return False


def check_operands(*operands: Any) -> None:
    """An unknown result must be all that an operation gives: a list might grow, or an iterator be used up."""
    for operand in operands:
        if not isinstance(operand, Value | int | Fraction | float | complex | str | slice | None):
            raise Stop(f"it mixes symbols with a {type(operand).__name__}")


def _giving_unknown(name: str) -> Any:
    def operation(self: Value, *others: Any) -> Unknown:
        check_operands(*(() if name == "getitem" else others))
        return self.unknown(name)

    return operation


def _in_place(self: Value, other: Any) -> Any:
    if self.may_be_shared():
        raise Stop("it changes a symbol")
    return NotImplemented  # so Python does x = x * 2


def _stopping(action: str) -> Any:
    def guard(self: Value, *others: Any) -> NoReturn:
        raise Stop(f"it {action} a symbol")

    return guard


for _name in (*_OPERATORS, *(f"r{name}" for name in _OPERATORS), *_OTHERS):
    setattr(Value, f"__{_name}__", _giving_unknown(_name))
for _name in _OPERATORS:
    setattr(Value, f"__i{_name}__", _in_place)
for _action, _names in _GUARDS.items():
    for _name in _names:
        setattr(Value, f"__{_name}__", _stopping(_action))
