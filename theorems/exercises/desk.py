"""Hand the exercises out into a folder, and mark what is in it."""

import textwrap
import traceback
from pathlib import Path

from reference.console.loading import Unloadable
from reference.console.output import print_lines
from reference.console.words import join_command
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


def mark(target: Path) -> bool:
    """Mark a folder, or one file. An attempt that is not yet right gets the reason and a hint."""
    files = _files(target)
    problems = {}
    for exercise, path in files.items():
        problem = problem_with(exercise, path)
        print_lines(f"{'✗' if problem else '✓'} {exercise.name}")
        if problem:
            problems[exercise] = problem
            print_lines(textwrap.indent(_feedback(problem, exercise.is_attempted_in(path)), "    "))
    print_lines(f"\n{len(files) - len(problems)} of {len(files)} done.")
    if following := next(iter(problems), None):
        print_lines(f"Next: {files[following]}\n{following.task}")
    return not problems


def problem_with(exercise: Exercise, path: Path) -> NotYet | None:
    """Why this file does not yet solve the exercise."""
    if not path.is_file():
        return NotYet(f"Its file is missing. For a fresh copy, run: {_command('exercises', path.parent)}")
    try:
        exercise.marker(path)
    except NotYet as reason:
        return reason
    except Unloadable as error:
        return NotYet(f"It could not be run. {error.reason}")
    except (Exception, SystemExit) as error:  # a student's code may raise anything
        lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(path)]
        where = f" (line {lines[-1]})" if lines else ""
        return NotYet(f"It could not be run. {type(error).__name__}: {error}{where}")
    return None


def _files(target: Path) -> dict[Exercise, Path]:
    if target.is_file():
        if chosen := {exercise: target for exercise in EXERCISES if exercise.sheet.name == target.name}:
            return chosen
        raise ValueError(
            f"{target} is no exercise: a file must keep its name, such as {EXERCISES[0].sheet.name}"
        )
    files = {exercise: target / exercise.sheet.name for exercise in EXERCISES}
    if target.suffix == ".py" and not target.exists():
        raise ValueError(f"there is no file {target}")
    if not any(path.is_file() for path in files.values()):
        raise ValueError(f"{target} holds no exercises: run {_command('exercises', target)}")
    return files


def _feedback(problem: NotYet, is_attempted: bool) -> str:
    if not is_attempted:
        return str(problem).partition("\n")[0]
    return f"{problem}\nHint: {problem.hint}" if problem.hint else str(problem)


def _command(name: str, folder: Path) -> str:
    return join_command(["python", "-m", "theorems", name, str(folder)])
