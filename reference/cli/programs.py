"""A PCA in any language, as a function fit(X, k)."""

import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reference.arrays import Array
from reference.cli.processes import ending, last_words, started
from reference.cli.results import MOST_BYTES, candidate_of, read_result
from reference.oracle import Candidate, Unsupported

DECLINED = 77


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
        if not self.command or shutil.which(self.command[0]) is None:
            raise ValueError(f"there is no program {''.join(self.command[:1])!r} that can be run")

    def __call__(self, X: Array, k: int) -> Candidate:
        with tempfile.TemporaryDirectory() as folder:
            data, result = Path(folder, "data.csv"), Path(folder, "result.json")
            data.write_bytes("".join(",".join(map(repr, row)) + "\n" for row in X.tolist()).encode())
            with result.open("wb") as out, tempfile.TemporaryFile() as errors:
                with started([*self.command, str(data), str(k)], stdout=out, stderr=errors) as process:
                    deadline = time.monotonic() + self.timeout
                    while process.poll() is None:
                        if max(out.tell(), errors.tell()) > MOST_BYTES:
                            raise Hung("printed more than the limit of 1 GB")
                        if time.monotonic() > deadline:
                            raise Hung(
                                f"gave no answer within {self.timeout:g} s on {len(X)} × {X.shape[1]} data"
                            )
                        with suppress(subprocess.TimeoutExpired):
                            process.wait(0.01)
                if process.returncode == DECLINED:
                    raise Unsupported("the program declined" + last_words(errors))
                if process.returncode:
                    raise RuntimeError(f"the program {ending(process.returncode)}{last_words(errors)}")
            try:
                return candidate_of(read_result(result), self.axes_as_columns, self.roots)
            except (ValueError, TypeError) as error:
                raise RuntimeError(f"the program's output is no RESULT: {error}") from None
