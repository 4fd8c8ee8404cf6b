"""Mutation testing of one file, by Cosmic Ray's operators and any judge. The file is never changed."""

import ast
import difflib
import multiprocessing
import os
import sys
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path

from cosmic_ray import plugins
from cosmic_ray.mutating import mutate_code

PACKAGES = ("reference", "theorems", "tests")


@dataclass(frozen=True)
class Mutant:
    source: str
    number: int  # of the line that was changed
    before: str
    after: str

    def __str__(self):
        return f"line {self.number}: {self.after or f'without {self.before}'}"


def mutants_of(path):
    """Every distinct mutant that compiles and differs in more than an annotation."""
    source = Path(path).read_text(encoding="utf-8")
    seen, mutants = {_meaning(source)}, []
    for name in plugins.operator_names():
        operator = plugins.get_operator(name)
        occurrence = 0
        while not operator.arguments() and (mutated := mutate_code(source, operator(), occurrence)):
            occurrence += 1
            if (meaning := _meaning(mutated)) is not None and meaning not in seen:
                seen.add(meaning)
                mutants.append(Mutant(mutated, *_change(source, mutated)))
    return sorted(mutants, key=lambda mutant: mutant.number)


def survivors(path, mutants, judge, seconds=120):
    """The mutants for which `judge()` returns true. One that makes it raise, crash or hang is killed.

    Each is judged in a process of its own, in which the project is imported afresh. So the judge must do its
    importing when it is called.
    """
    original = Path(path).read_text(encoding="utf-8")
    assert _passes(path, original, judge, seconds), "the judge rejects the file as it is"
    return [mutant for mutant in mutants if _passes(path, mutant.source, judge, seconds)]


def _change(source, mutated):
    old, new = source.splitlines(), mutated.splitlines()
    opcodes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    _, start, end, new_start, new_end = next(change for change in opcodes if change[0] != "equal")
    return end, " ".join(old[start:end]).strip(), " ".join(new[new_start:new_end]).strip()


def _meaning(source):
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return None
    for node in ast.walk(tree):
        for field in ("annotation", "returns"):
            if getattr(node, field, None):
                setattr(node, field, ast.Constant(None))
    return ast.dump(tree)


def _passes(path, source, judge, seconds):
    child = multiprocessing.get_context("fork").Process(target=_judge_with, args=(path, source, judge))
    child.start()
    child.join(seconds)
    child.kill()
    child.join()
    return child.exitcode == 0


def _judge_with(path, source, judge):
    get_code, target = SourceFileLoader.get_code, Path(path).resolve()

    def mutated(loader, name):
        is_target = Path(loader.path).resolve() == target
        return compile(source, loader.path, "exec") if is_target else get_code(loader, name)

    SourceFileLoader.get_code = mutated
    for name in [name for name in sys.modules if name.partition(".")[0] in PACKAGES]:
        del sys.modules[name]
    try:
        os._exit(0 if judge() else 1)
    finally:
        os._exit(1)
