"""Hand the exercises out into a folder, and mark what is in it."""

import shlex
import traceback
from pathlib import Path

from reference.console.output import print_lines
from theorems.exercises.catalogue import EXERCISES, Exercise
from theorems.exercises.probes import NotYet


def hand_out(folder: Path) -> bool:
    """Copy each sheet that the folder lacks."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    for exercise in EXERCISES:
        path = folder / exercise.sheet.name
        try:
            with path.open("xb") as file:
                file.write(exercise.sheet.read_bytes())
            print_lines(f"wrote  {path}")
        except FileExistsError:
            print_lines(f"kept   {path}")
    print_lines(f"\nEdit the first, then run: {_command('mark', folder)}")
    return True


def mark(folder: Path) -> bool:
    """Print a mark for each exercise, and for the first that is not done, the reason and a hint."""
    if not any((folder / exercise.sheet.name).is_file() for exercise in EXERCISES):
        raise ValueError(f"{folder} holds no exercises: run {_command('exercises', folder)}")
    problems = {}
    for exercise in EXERCISES:
        if problem := problem_with(exercise, folder / exercise.sheet.name):
            problems[exercise] = problem
        first_line = problem.partition("\n")[0]
        print_lines(f"{'✗' if problem else '✓'} {exercise.name}" + f"\n    {first_line}" * bool(problem))
    print_lines(f"\n{len(EXERCISES) - len(problems)} of {len(EXERCISES)} done.")
    for exercise, problem in list(problems.items())[:1]:
        print_lines(
            f"\nNext: {folder / exercise.sheet.name}\n{exercise.task}\n{problem}\nHint: {exercise.hint}"
        )
    return not problems


def problem_with(exercise: Exercise, path: Path) -> str:
    """Why this file does not yet solve the exercise, or "" if it does."""
    try:
        exercise.marker(path)
    except NotYet as reason:
        return str(reason)
    except (Exception, SystemExit) as error:  # a student's file may raise anything
        kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
        lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(path)]
        where = f" (line {lines[-1]})" if lines else ""
        return f"It could not be run. {kind}{error}{where}"
    return ""


def _command(name: str, folder: Path) -> str:
    return f"python -m theorems {name} {shlex.quote(str(folder))}"
