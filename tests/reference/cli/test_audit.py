import os
import select
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import reference
from reference.cli import programs, supervisor, worker
from reference.cli.programs import Hung, Program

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
    result = run("audit", "?_*.py:fit", "absent.py", "--examples", 0, "--timeout", 1.5, "--details")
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


def test_a_result_that_hangs_as_it_is_read(run, write, monkeypatch):
    monkeypatch.setattr(supervisor, "_JUDGING_SECONDS", 0)
    write(
        "class fit:\n def __init__(*_): pass\n def __getattr__(*_): __import__('time').sleep(30)", "lazy.py"
    )
    assert "gave no answer within 1 s between calls" in run("audit", "lazy.py", "--timeout", 1).out


def test_a_module(run, write):
    write(SOUND, "mine.py")
    result = run("audit", "mine:fit", "--examples", 2, "--json")
    assert (result.status, result.json["ok"], result.json["results"][0]["status"]) == (0, True, "passed")


@pytest.fixture
def serve(write, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setitem(sys.modules, "audited", None)

    def serve(code, source=None, **options):
        messages = []
        path = str(write(code, "mine.py"))
        worker.serve(source or path, "fit", not source, options, lambda *message: messages.append(message))
        return messages

    return serve


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("fit = 3", "it has no function fit(X, k)"),
        ("\n1 / 0", "ZeroDivisionError: division by zero (line 2)"),
        ("raise SystemExit", "it exits as it is imported"),
    ],
)
def test_why_a_file_does_not_load(serve, code, reason):
    kind, message = serve(code)[-1]
    assert kind == "unloadable"
    assert message.startswith(reason)


def test_the_worker_times_only_the_implementation(serve):
    assert "No module named" in serve("", source="no_such_module")[-1][1]
    assert serve(SOUND, ddof=-1)[-1][0] == "refused"
    assert serve("def fit(X, k): return X, k")[-1][0] == "unreadable"
    messages = serve("def fit(X, k): raise SystemExit", examples=0)
    kinds = [message[0] for message in messages if message[0] != "progress"]
    assert kinds == ["enter", "leave"] * (len(kinds) // 2) + ["audit"]
    assert messages[-1][1]["summary"] == "crashed"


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
        ("echo oops >&2; exit 3", RuntimeError, "exited with status 3: oops"),
        ("kill -9 $$", RuntimeError, "signal 9"),
        ("echo hello", RuntimeError, "no RESULT.*hello"),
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


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "give either"),
        (["a.py", "--command", "b"], "give either"),
        (["absent.py:fit"], "no such file"),
        (["--command", "no-such-program"], "no program"),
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
