"""How a command ends: with 0 if all is well, 1 if what it judged did not pass, and 2 for bad input."""

import errno
import io
import os
import sys
from collections.abc import Callable

from reference.spelling import SPELL_OUT

BAD_INPUT = 2
INTERRUPTED, PIPE_CLOSED = 130, 141  # 128 plus the number of the signal, as a shell reports it


def exit_status(command: Callable[[], int]) -> int:
    """Run a command. Bad input, which it raises as an error, is told in one line and never in a traceback."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=SPELL_OUT)
    try:
        status = command()
        sys.stdout.flush()
        return status
    except SystemExit as stop:  # from argparse
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if _is_closed_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
            return PIPE_CLOSED
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError as error:
        return _refuse(f"there is not enough memory. {error}".strip())
    except (ValueError, TypeError, OverflowError) as error:
        return _refuse(str(error))


def _is_closed_pipe(error: OSError) -> bool:
    """As under `| head`. Windows reports it as an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or on_windows


def _refuse(message: str) -> int:
    from reference.console.output import printable

    print(f"error: {printable(message)}", file=sys.stderr)
    return BAD_INPUT
