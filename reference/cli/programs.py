"""A PCA in any language, as a function fit(X, k)."""

import shutil
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np

from reference.arrays import Array
from reference.cli.processes import complaint, end_with_all_it_started, ending
from reference.cli.results import MOST_BYTES, candidate_of, read_result
from reference.console.words import join_command
from reference.oracle import Candidate, Unsupported
from reference.oracle.audit import Crashed, Failure

DECLINED = 77
_REMEDY = f"Handle this input, or decline it by ending with exit status {DECLINED}."


class Hung(BaseException):
    """A limit was passed. This is no Exception, so it ends an audit that would wait as long on each case."""


@dataclass(frozen=True)
class Program:
    """Runs `command DATA.csv K`, with no shell, and reads the RESULT that it prints."""

    command: list[str]
    timeout: float = 10.0
    axes_as_columns: bool | None = None
    roots: bool = False

    def __post_init__(self) -> None:
        self._executable()

    def __call__(self, X: Array, k: int) -> Candidate:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # Windows cannot delete an open file
            data, result, errors = (Path(folder, name) for name in ("data.csv", "result.json", "errors"))
            data.write_bytes(as_csv(X).encode())
            status = self._run([str(data), str(k)], result, errors, f"on {len(X)} × {X.shape[1]} data")
            if status == DECLINED:
                raise Unsupported(f"the program declined{complaint(errors)}")
            if status:
                raise Crashed(f"the program {ending(status)}{complaint(errors)}", _REMEDY)
            try:
                return candidate_of(read_result(result), self.axes_as_columns, self.roots)
            except (ValueError, TypeError) as error:
                raise Crashed(f"the program's output is no RESULT: {error}", _REMEDY) from None

    def reproduction(self, failure: Failure) -> str:
        """Save the input of a failure in a new folder, and give the commands that show it again."""
        folder = Path(mkdtemp(prefix=f"pca-{failure.fault}-"))
        data, exact, result = (str(folder / name) for name in ("data.csv", "data.npy", "result.json"))
        Path(data).write_bytes(as_csv(failure.X).encode())
        run = join_command([*self.command, data, str(failure.k)])
        if failure.fault == "crashed":
            return run
        np.save(exact, failure.X)  # check would read the CSV's numbers as decimals
        check = ["pca-reference", "check", exact, result, "-k", str(failure.k)]
        options = {**failure.options, "axes_as_columns": self.axes_as_columns}
        for name, value in (options | {"standard_deviations": self.roots or None}).items():
            flag = name.replace("_", "-")
            if isinstance(value, bool):
                check.append(f"--{flag}" if value else f"--no-{flag}")
            elif value is not None:
                check.append(f"--{flag}={value}")
        return f"{run} > {join_command([result])}\n{join_command(check)}"

    def _executable(self) -> str:
        """Its whole path: Windows does not look for a .cmd file, such as npx, by its name alone."""
        name = self.command[0] if self.command else ""
        if not (path := shutil.which(name)):
            raise ValueError(f"there is no program '{name}' that can be run")
        return path

    def _run(self, arguments: list[str], result: Path, errors: Path, doing: str) -> int:
        words, deadline = [self._executable(), *self.command[1:], *arguments], time.monotonic() + self.timeout
        with (
            result.open("wb") as out,
            errors.open("wb") as err,
            subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=out, stderr=err, start_new_session=True)
            as process,
        ):  # fmt: skip
            try:
                while max(out.tell(), err.tell()) <= MOST_BYTES:
                    with suppress(subprocess.TimeoutExpired):
                        return process.wait(0.01)
                    if time.monotonic() > deadline:
                        raise Hung(f"gave no answer within {self.timeout:g} s {doing}")
                raise Hung("printed more than the limit of 1 GB")
            finally:
                end_with_all_it_started(process.pid)
                process.kill()


def as_csv(X: Array) -> str:
    """With no header, and with numbers that read back as the same floats."""
    return "".join(",".join(map(repr, row)) + "\n" for row in X.tolist())
