"""Which of a body's yields have run. A step under an `if` that is never true leaves no other trace."""

import ast
import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, GeneratorType

Place = tuple[CodeType, int]  # a generator's code, and a line of it


@dataclass(frozen=True)
class Yield:
    file: str
    line: int
    step: str  # its name, or if that is not written out, the source


def paused_at(steps: object) -> Iterator[Place]:
    """The yield that has just given a step, and each `yield from` that led to it."""
    while isinstance(steps, GeneratorType) and steps.gi_frame:
        yield steps.gi_code, steps.gi_frame.f_lineno
        steps = steps.gi_yieldfrom


@lru_cache(maxsize=256)
def yields_of(code: CodeType, file: str) -> dict[Yield, range]:
    """Each yield of a function, with the lines that it spans. There are none if its source cannot be read.

    `file` is the code's own. It keeps apart two functions that are the same but for where they are.
    """
    try:
        tree = ast.parse("".join(inspect.findsource(code)[0]))
    except (OSError, SyntaxError):
        return {}
    functions = [
        node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef) and _is_source_of(node, code)
    ]
    return {
        Yield(file, node.lineno, _name(node)): range(node.lineno, (node.end_lineno or node.lineno) + 1)
        for function in functions
        for node in _own_yields(function)
    }


def _is_source_of(function: ast.FunctionDef, code: CodeType) -> bool:
    first = function.decorator_list[0].lineno if function.decorator_list else function.lineno
    return (function.name, first) == (code.co_name, code.co_firstlineno)


def _own_yields(parent: ast.AST) -> Iterator[ast.Yield | ast.YieldFrom]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.Yield | ast.YieldFrom):
            yield node
        elif not isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef):
            yield from _own_yields(node)


def _name(node: ast.Yield | ast.YieldFrom) -> str:
    first = node.value.args[0] if isinstance(node.value, ast.Call) and node.value.args else None
    if isinstance(first, ast.Constant) and isinstance(first.value, str):
        return first.value
    return ast.unparse(node.value or node)
