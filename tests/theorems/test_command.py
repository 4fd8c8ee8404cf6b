import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import theorems.derivation
from theorems import kit
from theorems.__main__ import main

MINE = '''"""A square is not negative."""
from theorems import given
from theorems.kit import at_most, theorem

@theorem(x=given.vector())
def square(x):
    yield at_most("0 ≤ x·x", 0, x @ x)
'''
FALSE = '''
@theorem(x=given.vector())
def short(x):
    """Every vector is [bold]short."""
    yield at_most("x·x ≤ 1", x @ x, 1, 1)
'''
TABLE = "name,a,b,c\nw,10,5,-1\nx,2,1,-11\ny,-6,3,9\nz,-6,-9,3\n"


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Writes the files given in an empty folder, and runs the command there for its status and output."""
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        for name, text in files.items():
            Path(name.replace("_", ".")).write_text(text, encoding="utf-8")
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr())

    return run


def test_the_table_gives_the_claim_and_the_kind_of_evidence(command):
    status, text = command("weyl absolute_is_not_square --examples 8 --digits 30")
    assert status == 0
    for expected in ["moves no eigenvalue", "mpmath, 30 digits", "nearest", "sampled", "exact on samples"]:
        assert expected in text
    assert text.endswith("1 theorem held, 1 pitfall refuted.\n")


def test_json_has_a_result_for_each_arithmetic(command):
    status, text = command("--json scatter_is_psd --examples 5 maximum_is_not_sigma")
    results = json.loads(text)["results"]
    assert [(r["name"], r["arithmetic"], r["status"], r["examples"]) for r in results] == [
        *(("scatter_is_psd", arithmetic, "held", 5) for arithmetic in ("float64", "mpmath", "exact")),
        ("maximum_is_not_sigma", "exact", "refuted", 1),
    ]
    assert status == 0
    assert all(0 <= result["worst_ratio"] <= 1 for result in results)


def test_the_list_is_in_reading_order(command):
    names = [line.split()[0] for line in command("--list")[1].splitlines()]
    assert names[: len(theorems.derivation.ORDER)] == list(theorems.derivation.ORDER)
    assert names == list(kit.contents())


def test_a_new_theorem_in_the_package_is_one_file(command, tmp_path, monkeypatch):
    monkeypatch.setattr(theorems.derivation, "__path__", [*theorems.derivation.__path__, str(tmp_path)])
    monkeypatch.delitem(sys.modules, "theorems.derivation.added", raising=False)
    assert command("added --examples 3", added_py=MINE)[0] == 0
    assert [claim.name for claim in kit.select(["derivation"])][-1] == "added"


def test_an_outside_file_runs_and_leaves_nothing_behind(command, tmp_path):
    status, text = command("mine.py --examples 5", mine_py=MINE)
    assert (status, [path.name for path in tmp_path.iterdir()]) == (0, ["mine.py"])
    assert "A square is not negative." in text


def test_two_files_of_one_name_are_told_apart(command):
    Path("ann").mkdir()
    Path("ann/mine.py").write_text(MINE, encoding="utf-8")
    results = json.loads(command("ann/mine.py mine.py --examples 2 --json", mine_py=MINE)[1])["results"]
    assert len({result["name"] for result in results}) == 2


@pytest.mark.parametrize("options", ["", "--arithmetic mpmath --digits 20"])
def test_a_failure_prints_its_step_its_input_and_a_line_that_replays_it(command, options):
    status, text = command(f"mine.py --examples 20 {options}", mine_py=MINE + FALSE)
    assert status == 1
    for expected in [
        "FAILED mine.short",
        "step:    x·x ≤ 1",
        "input:   x = [",
        "[bold]short",
        "1 claim FAILED",
    ]:
        assert expected in text
    line = text.split("replay:  python -m theorems ")[1].splitlines()[0]
    status, text = command(line)
    assert status == 1
    assert "FAIL  x·x ≤ 1" in text
    assert json.loads(command(line + " --json")[1])["results"][0]["steps"][0]["held"] is False


def test_a_witness_that_refutes_nothing_fails_the_run(command):
    status, text = command("mine.py --examples 2", mine_py=MINE + 'square.fails("No.", at="0 ≤ x·x", x=[1])')
    assert status == 1
    assert 'on the witness "No."' in text


@pytest.mark.parametrize("threads", [1, 2], ids=["forked", "spawned"])
def test_several_processes_give_every_result_in_order(command, tmp_path, monkeypatch, threads):
    if threads > 1:
        monkeypatch.setattr("threading.active_count", lambda: threads)
    results = json.loads(
        command("mine.py dropping_the_divisor --examples 3 --jobs 2 --json", mine_py=MINE)[1]
    )
    assert [result["status"] for result in results["results"]] == ["held"] * 3 + ["refuted"]
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]


@pytest.mark.parametrize(
    ("line", "files", "message"),
    [
        ("scater_is_psd", {}, "the nearest are scatter_is_psd"),
        ("zzz", {}, "the nearest are"),
        ("absent.py", {}, "absent.py: there is no such file"),
        ("mine.py", {"mine_py": "x = 1"}, "defines no @theorem"),
        ("mine.py", {"mine_py": "\n1 / 0"}, "ZeroDivisionError: division by zero (line 2)"),
        ("mine.py", {"mine_py": "def ("}, "SyntaxError"),
        ("mine.py:cube", {"mine_py": MINE}, "no theorem or pitfall named 'cube'"),
        ("--examples 0", {}, "from 1 to"),
        ("--digits many", {}, "--digits"),
        ("pitfalls --arithmetic float64", {}, "nothing that was named"),
        ("weyl --replay '{'", {}, "takes JSON"),
        ("--replay '{}'", {}, "exactly one theorem"),
        ("weyl --replay '{}'", {}, "needs a value for S"),
        ("""weyl --replay '{"Z": 1}'""", {}, "no argument named Z"),
        ("""mine.py --replay '{"x": ["y"]}'""", {"mine_py": MINE}, "x must be a number"),
        ("""mine.py --replay '{"x": [[1], [1, 2]]}'""", {"mine_py": MINE}, "x must be a number"),
        ("--data absent.csv", {}, "absent.csv"),
        ("--data t.csv", {"t_csv": "a,b\n1,2\n"}, "at least 2 samples"),
        ("--data t.csv", {"t_csv": "a\n1e40\n2\n"}, "within 1e±30"),
        ("--data t.csv", {"t_csv": ("1.5," * 100 + "2\n") * 2}, "at most 100 columns"),
        ("--data t.csv --digits 50", {"t_csv": ("1.5," * 40 + "2\n") * 2}, "too large for mpmath"),
        ("--data t.csv --arithmetic exact", {"t_csv": TABLE}, "cannot be exact"),
        ("later_axes --data t.csv", {"t_csv": "a\n1\n2\n"}, "such as this, of 2 × 1"),
    ],
)
def test_bad_input_is_named_with_status_2(command, line, files, message):
    status, text = command(line, **files)
    assert status == 2
    assert message in text


def test_data_shows_both_sides_of_each_step(command):
    status, text = command("top_eigenvector_maximises wedin --data t.csv", t_csv=TABLE)
    assert status == 0
    assert next(line for line in text.splitlines() if "q₁ᵀSq₁ = λ₁" in line).endswith("324 = 324")
    for expected in [
        "4 samples of a, b, c",
        "name",
        "left out: wedin",
        "also held in mpmath",
        "3×3 forms",
        "lam = [324, 144, 36]",
    ]:
        assert expected in text


def test_data_as_json_keeps_the_digits_asked_for(command):
    document = json.loads(command("retained_ratio --data t.csv --digits 40 --json", t_csv=TABLE)[1])
    assert [result["arithmetic"] for result in document["results"]] == ["mpmath", "float64"]
    assert document["results"][0]["steps"][1]["left"].startswith(("0.6" + "428571" * 6, "0.9" + "285714" * 6))


def test_a_large_table_is_walked_in_float64_alone(command):
    rows = "".join(f"{i % 7},{i % 11},{i * i % 13}\n" for i in range(2000))
    status, text = command("scatter_is_psd --data t.csv", t_csv=rows)
    assert status == 0
    assert "mpmath would be slow" in text


def test_a_false_theorem_fails_on_data(command):
    mine = MINE.replace("given.vector()", "given.data()").replace("0, x @ x", "x, 0")
    status, text = command("mine.py --data t.csv --arithmetic float64", mine_py=mine, t_csv=TABLE)
    assert status == 1
    assert "FAILED: 10 ≤ 0 is false" in text


@pytest.mark.parametrize("rows", ["1,1\n1,1\n1,1\n", "0.1\n0.1\n0.1\n", "1,2,3\n4,6,9\n", "0,0\n0,0\n"])
def test_degenerate_data_hold_too(command, rows):
    status, text = command("--data t.csv --arithmetic float64", t_csv=rows)
    assert (status, "FAILED" in text) == (0, False)


def test_the_books_commands_are_handed_on(command):
    assert "explain NAME" in command("--help")[1]
    status, text = command("explain --help")
    assert status == 0
    assert "explain" in text.splitlines()[0]


def test_a_step_that_is_always_empty_is_marked(command):
    mine = MINE + '    yield at_most("beyond the end", x[99:], 0)\n'
    assert 'NOT CHECKED: the step "beyond the end"' in command("mine.py --examples 3", mine_py=mine)[1]
    results = json.loads(command("mine.py --examples 3 --json")[1])["results"]
    assert [result["empty_steps"] for result in results] == [["beyond the end"]] * 3
    assert (
        "NOT CHECKED"
        not in command("mine.py --examples 20", mine_py=mine.replace("x[99:]", "-abs(x[3:])"))[1]
    )


@pytest.mark.parametrize(
    "options", ["--examples 2", "--list", "--data table.csv", """--replay '{"x": [[1]]}'"""]
)
def test_what_a_file_prints_does_not_spoil_the_json(capsys, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    chatty = MINE.replace("vector", "data").replace("x @ x", "x * x") + '    print("body")\nprint("file")\n'
    Path("mine.py").write_text(chatty, encoding="utf-8")
    Path("table.csv").write_text(TABLE, encoding="utf-8")
    assert main(["mine.py", "--json", *shlex.split(options)]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)
    assert "file" in printed.err


def test_the_table_and_the_json_say_what_is_proved(command):
    mine = MINE + '    yield at_most("x₁² ≤ 3‖x‖²", max(x * x), 3 * (x @ x), x @ x)\n'
    text = command("mine.py --examples 10", mine_py=mine)[1]
    assert text.splitlines()[1].split()[3:] == ["0.333", "10", "0.000", "10", "-", "1/2", "(1)"]
    assert '"x₁² ≤ 3‖x‖²" only as far as 0.333' in text
    assert 'Not proved: "x₁² ≤ 3‖x‖²" (line 8)' in text
    document = json.loads(command("mine.py dropping_the_divisor --examples 10 --json")[1])
    [proof], [climb] = document["proofs"], document["climbs"]
    assert (proof["name"], [step["proved"] for step in proof["steps"]]) == ("mine", [True, False])
    assert climb["nearest"]["x₁² ≤ 3‖x‖²"] == pytest.approx(1 / 3)


def test_the_exact_column_counts_the_examples_that_ran_to_the_end(command):
    mine = MINE.replace("\n\n", "\nfrom theorems.notation import sqrt\n\n")
    mine += '    yield at_most("1 ≤ √2", 1, sqrt(x[0] / x[0] + 1 if x[0] else x[0] + 2), 1)\n'
    assert " 0* " in command("mine.py --examples 5", mine_py=mine)[1]


def test_size_takes_the_search_further(command):
    mine = MINE.replace('"0 ≤ x·x", 0, x @ x', '"d ≤ 20", len(x), 20')
    assert [command(f"mine.py --examples 10 {size}", mine_py=mine)[0] for size in ("", "--size 21")] == [0, 1]


@pytest.mark.parametrize(("condition", "status"), [("len(x) > 4", 0), ("len(x) > 40", 1), ("False", 1)])
def test_a_step_must_run_in_some_arithmetic(command, condition, status):
    mine = MINE + f'    if {condition}:\n        yield at_most(\n            "hidden", 0, 1\n        )\n'
    code, text = command("mine.py --examples 10", mine_py=mine)
    assert code == status
    assert ("step:    hidden" in text and "never ran, so nothing checked it (line 9)" in text) == bool(status)


def using(name, uses):
    return f'\n@theorem(uses={uses}, x=given.vector())\ndef {name}(x):\n    yield at_most("a", 0, x @ x)\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            using("a", ["weil"]),
            "a uses weil, but no theorem or pitfall is named 'weil'; the nearest are weyl",
        ),
        (using("a", ["a"]), "a uses a"),
        (using("a", ["b"]) + using("b", ["square", "a"]), "a uses b uses a"),
        (using("a", ["other"]), "a proof cannot rest on itself"),
        (using("a", ["dropping_the_divisor"]), "not the name of one theorem"),
    ],
)
def test_an_unknown_or_cyclic_use_is_an_error(command, text, message):
    other = MINE.replace("@theorem(", '@theorem(uses=["mine.a"], ')
    status, said = command("mine.py --list", mine_py=MINE + text, other_py=other)
    assert status == 2
    assert message in said


def test_a_theorem_may_use_the_package_its_own_file_and_one_beside_it(command):
    assert (
        command("mine.py --list", mine_py=MINE + using("a", ["weyl", "square", "other"]), other_py=MINE)[0]
        == 0
    )


SPOILT = """
from theorems import given
from theorems.kit import at_most, equal, theorem
from theorems.notation import norm2, trace

@theorem(X=given.data())
def steps(X):
    total, again = norm2(X), trace(X @ X.T)
    yield equal("sound", total, again, total)
    yield equal("loose", total, again, total * 10**9)
    yield equal("loose beside 0", total - again, 0, total * 10**12)
    yield equal("absolute", total, again, total + 1)
    yield at_most("sharp", X[0] @ X[0], total, total)
    yield at_most("slack", X[0] @ X[0], 2 * total, total)
"""


def test_spoil_names_the_steps_that_do_not_notice(command):
    status, text = command("spoil mine.py --examples 20", mine_py=SPOILT)
    named = [line.split("NOTICED  ")[1] for line in text.splitlines() if "NOT NOTICED" in line]
    assert (status, named) == (1, ["loose", "loose beside 0", "absolute", "slack"])
    assert text.endswith("2 of 6 steps noticed being spoilt.\n")
    status, text = command("spoil mine.py --json --examples 10", mine_py=MINE)
    assert (status, json.loads(text)["spoilt"][0]["steps"][0]["noticed"]) == (0, True)


WRAPS = """
from theorems import given
from theorems.kit import equal, theorem
from theorems.notation import identity

@theorem(x=given.vector())
def machine_integers_wrap_round(x):
    yield equal("holds", x, x)
    yield equal("wraps", identity(len(x))[0, 0] * 2**62 * 4, 2**64)

@theorem(x=given.vector(), k=given.count("d"))
def a_count_is_not_annotated(x, k):
    yield equal("raises", x[:k], x[:k])
"""


def test_a_step_that_fails_on_numbers_is_never_shown_as_proved(command):
    status, text = command("mine.py --examples 3 --json", mine_py=WRAPS)
    proved = {step["name"]: step["proved"] for proof in json.loads(text)["proofs"] for step in proof["steps"]}
    assert (status, proved) == (1, {"holds": True, "wraps": False, "raises": False})
    text = command("mine.py --examples 3")[1]
    assert " 1/2" in text
    assert " 0/1" in text


def test_spoil_needs_a_theorem_that_holds(command):
    status, text = command("spoil mine.py:short", mine_py=MINE + FALSE)
    assert status == 1
    assert "FAILED mine.short" in text
    assert command("spoil dropping_the_divisor")[0] == 2


def test_it_runs_without_the_readers_of_files_and_prints_in_cp1252(tmp_path):
    program = """
import sys
sys.modules.update(pyarrow=None, openpyxl=None)
from theorems import kit
from theorems.__main__ import main
weyl = kit.find("weyl")
print(weyl, kit.check(weyl, examples=3), kit.worked_example(weyl), kit.prove(weyl))
verdict = kit.worked_example(weyl).verdicts[0]
print(verdict, verdict.step, kit.prove(weyl).steps[0])
sys.exit(main(["ostrowski", "--examples", "3"]))
"""
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, env=environment, check=True)
    assert b"lambda" in done.stdout
    assert b"\\u" not in done.stdout
