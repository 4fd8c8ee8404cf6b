"""Mutation testing of one file, by Cosmic Ray's operators and any judge. The file is never changed."""

import ast
import difflib
import multiprocessing
import os
import re
import resource
import sys
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from random import Random

from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast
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


def mutants_of(path, operators="", most=None):
    """The distinct mutants that compile and differ in more than an annotation.

    `operators` is a pattern for their names. With `most`, they are a seeded sample of no more than that.
    """
    source = Path(path).read_text(encoding="utf-8")
    statements = get_ast(source).children  # each is mutated alone, for parsing is slow
    texts = [statement.get_code() for statement in statements]
    kinds = [plugins.get_operator(name) for name in plugins.operator_names() if re.search(operators, name)]
    places = [
        (index, operator, occurrence)
        for operator in (kind() for kind in kinds if not kind.arguments())
        for index, statement in enumerate(statements)
        for occurrence in range(_count_places(operator, statement))
    ]
    if most is not None:
        places = Random(0).sample(places, min(most, len(places)))
    seen, mutants = set(enumerate(map(_meaning, texts))), []
    for index, operator, occurrence in places:
        text = mutate_code(texts[index], operator, occurrence)
        if (meaning := _meaning(text)) is not None and (index, meaning) not in seen:
            seen.add((index, meaning))
            mutated = "".join([*texts[:index], text, *texts[index + 1 :]])
            mutants.append(Mutant(mutated, *_change(source, mutated)))
    return sorted(mutants, key=lambda mutant: mutant.number)


def survivors(path, mutants, judge, seconds=120):
    """The mutants for which `judge()` returns true. One that makes it raise, crash or hang is killed."""
    original = Path(path).read_text(encoding="utf-8")
    assert judged(path, original, judge, seconds), "the judge rejects the file as it is"
    return [mutant for mutant in mutants if judged(path, mutant.source, judge, seconds)]


def judged(path, source, judge, seconds):
    """What `judge()` returns with `source` in the place of the file, or None if it raises, crashes or hangs.

    It runs in a process of its own, in which the project is imported afresh. So the judge must do its
    importing when it is called. `seconds` are the processor's, so that a busy machine kills no mutant.
    """
    context = multiprocessing.get_context("fork")
    answers = context.SimpleQueue()
    child = context.Process(target=_judge_with, args=(path, source, judge, seconds, answers))
    child.start()
    child.join(50 * seconds)  # one that waits for ever uses none of them
    child.kill()
    child.join()
    return answers.get() if child.exitcode == 0 else None


def _count_places(operator, statement):
    return sum(1 for node in ast_nodes(statement) for _ in operator.mutation_positions(node))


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


def _judge_with(path, source, judge, seconds, answers):
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    get_code, target = SourceFileLoader.get_code, Path(path).resolve()

    def mutated(loader, name):
        is_target = Path(loader.path).resolve() == target
        return compile(source, loader.path, "exec") if is_target else get_code(loader, name)

    SourceFileLoader.get_code = mutated
    for name in [name for name in sys.modules if name.partition(".")[0] in PACKAGES]:
        del sys.modules[name]
    try:
        answers.put(judge())
        os._exit(0)
    finally:
        os._exit(1)
