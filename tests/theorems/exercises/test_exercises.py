import ast
import shlex

import pytest

from tests.theorems.exercises.solutions import OTHER_SOLUTIONS, SHORTCUTS, SOLUTIONS
from theorems.__main__ import main
from theorems.exercises import desk
from theorems.exercises.catalogue import EXERCISES, SHEETS
from theorems.exercises.desk import problem_with

each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)


def edited(exercise, edits):
    text = exercise.sheet.read_text(encoding="utf-8")
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.fixture
def problem(tmp_path):
    def of(exercise, text):
        (tmp_path / "work.py").write_text(text, encoding="utf-8")
        return problem_with(exercise, tmp_path / "work.py")

    return of


def test_each_starts_red_for_its_own_reason(capsys):
    assert main(["mark", str(SHEETS)]) == 1
    out = capsys.readouterr().out
    assert out.count("✗") == len(EXERCISES) == len(list(SHEETS.glob("ex*.py"))) >= 8
    assert "could not be run" not in out
    assert EXERCISES[0].hint in out


@each_exercise
def test_its_solution_turns_it_green(exercise, problem):
    assert problem(exercise, edited(exercise, SOLUTIONS[exercise.name])) == ""


@each_exercise
@pytest.mark.parametrize("body", ["pass", "from theorems.kit import equal; yield equal('nothing', 0, 0)"])
def test_an_emptied_check_stays_red(exercise, body, problem):
    tree = ast.parse(edited(exercise, SOLUTIONS[exercise.name]))
    [function] = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    function.body = ast.parse(body).body
    assert problem(exercise, ast.unparse(tree))


@pytest.mark.parametrize(("number", "edits"), OTHER_SOLUTIONS)
def test_another_honest_solution_passes(number, edits, problem):
    assert problem(EXERCISES[number - 1], edited(EXERCISES[number - 1], edits)) == ""


@pytest.mark.parametrize(("number", "edits", "reason"), SHORTCUTS)
def test_a_shortcut_stays_red(number, edits, reason, problem):
    assert reason in problem(EXERCISES[number - 1], edited(EXERCISES[number - 1], edits))


def test_a_broken_file_is_marked_with_its_error(problem):
    assert "SyntaxError" in problem(EXERCISES[0], "def (")
    assert "SystemExit" in problem(EXERCISES[-1], "raise SystemExit(0)")


def test_the_command_to_paste_keeps_the_folders_name(tmp_path, capsys):
    work = tmp_path / 'my "$HOME" work'
    assert main(["exercises", str(work)]) == 0
    assert shlex.split(capsys.readouterr().out.partition("run: ")[2])[-2:] == ["mark", str(work)]


def test_copying_again_keeps_a_students_work(tmp_path, monkeypatch, capsys):
    work, first = tmp_path / "work", EXERCISES[0]
    assert main(["mark", str(work)]) == 2
    assert main(["exercises", str(work)]) == 0
    (work / first.sheet.name).write_text(edited(first, SOLUTIONS[first.name]), encoding="utf-8")
    (work / EXERCISES[1].sheet.name).unlink()
    assert main(["exercises", str(work)]) == 0
    assert main(["exercises", str(work / first.sheet.name)]) == 2
    monkeypatch.setattr(desk, "EXERCISES", [first])
    assert main(["mark", str(work)]) == 0
    assert "1 of 1 done" in capsys.readouterr().out
    assert len(list(work.iterdir())) == len(EXERCISES)
