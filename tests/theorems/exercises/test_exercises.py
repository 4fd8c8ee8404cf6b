import ast
import shlex

import pytest

from tests.theorems.exercises.solutions import OTHER_SOLUTIONS, SHORTCUTS, SOLUTIONS
from theorems import kit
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
        return str(problem_with(exercise, tmp_path / "work.py") or "")

    return of


def test_each_starts_red_for_its_own_reason(capsys):
    assert main(["mark", str(SHEETS)]) == 1
    out = capsys.readouterr().out
    assert out.count("✗") == len(EXERCISES) == len(list(SHEETS.glob("ex*.py"))) >= 8
    assert "could not be run" not in out
    assert "Hint" not in out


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
    assert "it exits" in problem(EXERCISES[8], "raise SystemExit(0)")


def test_one_file_is_marked_alone_and_its_hint_answers_the_mistake(tmp_path, capsys):
    exercise, hints = EXERCISES[3], set()
    path = tmp_path / exercise.sheet.name
    for factor, status in [("2", 1), ("d + 1", 1), ("d", 0)]:
        path.write_text(edited(exercise, {"d**2": factor}), encoding="utf-8")
        assert main(["mark", str(path)]) == status
        out = capsys.readouterr().out
        assert f"{1 - status} of 1 done" in out
        hints |= {line.split("Hint: ")[1].partition(".")[0] for line in out.splitlines() if "Hint" in line}
    assert hints == {"That is too tight", "It is true, but not yet tight"}


@pytest.mark.parametrize(("name", "message"), [("mine.py", "must keep its name"), ("absent.py", "no file")])
def test_a_file_that_is_no_exercise_is_refused(name, message, tmp_path, capsys):
    (tmp_path / "mine.py").touch()
    assert main(["mark", str(tmp_path / name)]) == 2
    assert message in capsys.readouterr().err


def test_the_claim_that_every_sample_passes_does_until_the_size_is_raised():
    [claim] = kit.load(EXERCISES[10].sheet)
    assert kit.run(claim, "float64", tries=300).status == "held"
    assert kit.run(claim, "float64", size=20, shrinks=0).status == "failed"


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
