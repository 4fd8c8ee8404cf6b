import os
import select
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

import reference
from reference.cli import programs, worker
from reference.cli.processes import complaint, end_with_all_it_started
from reference.cli.programs import Hung, Program
from reference.oracle.audit import Crashed

SOUND = """
import numpy as np
from reference import Candidate

def fit(X, k):
    print("debugging")
    mean = X.mean(axis=0)
    _, s, axes = np.linalg.svd(X - mean, full_matrices=False)
    return Candidate(components=axes[:k], singular_values=s[:k])
"""
needs_sh = pytest.mark.skipif(not shutil.which("sh"), reason="the programs are shell scripts")


def test_a_class_of_homework(run, write, tmp_path):
    write(SOUND, "a_sound.py")
    write(SOUND.replace("X - mean", "X"), "b_uncentred.py")
    write("def fit(X, k):\n    while True: pass", "c_hangs.py")
    write("import os\ndef fit(X, k): os._exit(0)", "d_exits.py")
    write("def fit(X, k): pass", "e_unfinished.py")
    write("raise SystemExit('shadowed')", "reference.py")
    write("raise SystemExit('shadowed')", "secrets.py")  # numpy.random imports the standard one
    result = run(
        "audit", "?_*.py:fit", "absent.py", "--examples", 0, "--max-rows", 0, "--timeout", 1.5, "--details"
    )
    rows = [line.split()[:3] for line in result.out.splitlines()[1:7]]
    assert result.status == 1
    assert [row[1] for row in rows] == ["passed", "failed", "hung", "died", "unreadable", "unloadable"]
    assert "not_centred" in rows[1][2]
    assert "1 of 6 passed" in result.out
    assert "== b_uncentred.py:fit ==" in result.out
    assert not (tmp_path / "__pycache__").exists()


@needs_sh
@pytest.mark.parametrize(
    "number", [signal.SIGTERM, getattr(signal, "SIGKILL", None)], ids=["asked", "killed"]
)
def test_a_hung_worker_does_not_outlive_the_command(write, tmp_path, number):
    os.mkfifo(tmp_path / "alive")
    write("def fit(X, k):\n    with open('alive', 'w'):\n        __import__('time').sleep(30)", "hangs.py")
    command = [sys.executable, "-m", "reference", "audit", "hangs.py"]
    with subprocess.Popen(command, cwd=tmp_path) as process, (tmp_path / "alive").open() as alive:
        process.send_signal(number)
        process.send_signal(number)
        assert select.select([alive], [], [], 10)[0]  # the pipe closes as the worker ends


def test_a_script_that_calls_main_is_not_run_again(write, tmp_path):
    write("raise SystemExit('shadowed')", "pickle.py")
    write("def fit(X, k): pass", "mine.py")
    (tmp_path / "scripts").mkdir()
    write("from reference.cli import main\nprint('ran', main(['audit', 'mine.py']))", "scripts/mark.py")
    done = subprocess.run([sys.executable, "scripts/mark.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "ran 2\n"
    assert "NoneType" in done.stderr


def test_a_worker_may_print_any_symbol(run, write, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    path = write(SOUND.replace("debugging", "σ₁"), "prints.py")
    assert run("audit", path, "--examples", 0, "--max-rows", 0).status == 0


def test_a_module(run, write):
    write(SOUND, "mine.py")
    result = run("audit", "mine:fit", "--examples", 2, "--max-rows", 0, "--json")
    assert (result.status, result.json["ok"], result.json["results"][0]["status"]) == (0, True, "passed")


@pytest.fixture
def audited(write, monkeypatch):
    """The worker's side, in this process: the tasks that it announces, and its outcome."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    def audited(code, source=None, **options):
        messages = []
        job = worker.Job(source or str(write(code, "mine.py")), "fit", options, timeout=2)
        outcome = worker.audited(job, messages.append)
        return [message for message in messages if isinstance(message, worker.Task)], outcome

    return audited


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("fit = 3", "it has no function fit(X, k)"),
        ("\n1 / 0", "ZeroDivisionError: division by zero (line 2)"),
        ("raise SystemExit", "it exits as it is loaded"),
    ],
)
def test_why_a_file_does_not_load(audited, code, reason):
    _, outcome = audited(code)
    assert outcome.status == "unloadable"
    assert outcome.summary.startswith(reason)


def test_the_worker_tells_whose_mistake_it_was(audited):
    assert "No module named" in audited("", source="no_such_module")[1].summary
    assert isinstance(audited(SOUND, ddof=-1)[1], ValueError)
    assert audited("def fit(X, k): return X, k")[1].status == "unreadable"


def test_loading_calling_and_judging_each_have_a_time_limit(audited):
    (loading, *tasks), outcome = audited("def fit(X, k): raise SystemExit", examples=0)
    assert loading == ("while loading", 6)
    assert set(tasks[::2]) == {("between calls", 62)}
    assert {task.seconds for task in tasks[1::2]} == {2}
    assert outcome.summary == "crashed"


@pytest.mark.parametrize(
    ("errors", "line"),
    [
        ("Error in svd(x) : no data\nCalls: prcomp -> svd\nExecution halted\n", "Error in svd(x) : no data"),
        ("Error in svd(x) : \r\n  no data\r\nExecution halted\r\n", "Error in svd(x) : no data"),
        (
            "a.js:1\nthrow new Error(x)\n^\n\nRangeError: k\n" + "  at f\n" * 99 + "Node.js v20",
            "RangeError: k",
        ),
        ("Traceback:\n  raise Error\nnumpy.linalg.LinAlgError: no\n", "numpy.linalg.LinAlgError: no"),
        ("thread 'main' panicked at a.rs:2:5:\nno\nnote: run", "thread 'main' panicked at a.rs:2:5: no"),
        ("loading\nloading\nloading\nout of\nluck\n", "loading out of luck"),
    ],
    ids=["R", "R on Windows", "Node", "Python", "Rust", "no named error"],
)
def test_a_crash_shows_the_line_that_names_the_error(write, errors, line):
    assert complaint(write(errors)) == f": {line}"


def test_on_windows_a_process_is_ended_by_taskkill(monkeypatch):
    commands = []
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.delattr(os, "killpg", raising=False)
    monkeypatch.setattr(subprocess, "run", lambda words, **_: commands.append(words))
    end_with_all_it_started(12)
    assert commands == [["taskkill", "/F", "/T", "/PID", "12"]]


@needs_sh
def test_a_program_gets_the_same_floats_and_k(tmp_path):
    X = np.array([[0.1, 1e-300], [1 / 3, -5e17]])
    script = f'cp "$0" {shlex.quote(str(tmp_path))}; echo "{{\\"sdev\\": [$1]}}"'
    assert Program(["sh", "-c", script])(X, 2).standard_deviations == [2]
    assert np.loadtxt(tmp_path / "data.csv", delimiter=",").tolist() == X.tolist()


@needs_sh
@pytest.mark.parametrize(
    ("script", "error", "message"),
    [
        ("exit 77", reference.Unsupported, "declined"),
        ("echo oops >&2; exit 3", Crashed, "exited with status 3: oops"),
        ("kill -9 $$", Crashed, "signal 9"),
        ("echo hello", Crashed, "no RESULT.*hello"),
        ("yes | head -c 9000; sleep 60", Hung, "printed more"),
    ],
)
def test_a_program_that_gives_no_result(monkeypatch, script, error, message):
    monkeypatch.setattr(programs, "MOST_BYTES", 1000)
    with pytest.raises(error, match=message):
        Program(["sh", "-c", script])(np.eye(2), 1)


@needs_sh
def test_the_audit_of_a_program(run):
    hung = run("audit", "--command", "sh -c 'sleep 60'", "--timeout", 0.1)
    assert hung.status == 1
    assert "no answer within 0.1 s" in hung.out
    assert run("audit", "--command", "sh -c 'exit 77'", "--examples", 0).status == 1


@needs_sh
@pytest.mark.parametrize(
    ("script", "shown"),
    [("echo Error: no >&2; exit 3", "exit status 77"), ("""echo '{"sdev": [7]}' """, "--ddof=0")],
    ids=["crash", "wrong result"],
)
def test_a_failure_of_a_program_comes_with_a_file_and_a_command(
    run, write, monkeypatch, tmp_path, script, shown
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    write(script, "pca.sh")
    result = run("audit", "--command", "sh pca.sh", "--examples", 0, "--max-rows", 0, "--ddof", 0, "--json")
    failure = result.json["results"][0]["audit"]["failures"][0]
    first, *check = failure["reproduce"].splitlines()
    assert shown in str(failure)
    assert np.loadtxt(shlex.split(first)[2], delimiter=",", ndmin=2).size
    assert subprocess.run(first, shell=True, capture_output=True).returncode == (0 if check else 3)
    for line in check:
        assert failure["fault"] in run(*shlex.split(line)[1:]).out


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "give either"),
        (["a.py", "--command", "b"], "give either"),
        (["absent.py:fit"], "no such file"),
        (["--command", "no-such-program"], "no program"),
        (["--command", r"C:\R\bin\Rscript.exe pca.R"], r"no program 'C:\R\bin\Rscript.exe'"),
        (["--command", "'open"], "no closing quotation"),
        (["a.py", "--axes-as-columns"], "--command prints"),
        (["a.py", "--expect", "x"], "CASE=FAULT"),
        (["a.py", "--timeout", "0"], "seconds"),
        (["a.py", "--timeout", "soon"], "seconds"),
        (["a.py", "--ddof", "-1"], "ddof"),
    ],
)
def test_mistakes(run, write, args, message):
    write(SOUND, "a.py")
    result = run("audit", *args)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_the_docs_show_the_r_script_that_is_tested():
    docs = Path(__file__).parents[3] / "docs"
    assert (docs / "pca.R").read_text(encoding="utf-8") in (docs / "commands.md").read_text(encoding="utf-8")
