"""Reading in a process of its own, which can be stopped and holds no lock that the server needs."""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from pkgutil import resolve_name

from counterfoil.base.errors import CounterfoilError, Invalid, TooLarge
from counterfoil.knowledge.formats.blocks import Content
from counterfoil.knowledge.formats.limits import Limits

_DAMAGED = "It is damaged or incomplete, and can't be read. Save or download it again."


def read_apart(reader: str, data: bytes, limits: Limits, *more: object) -> Content:
    """`reader` is a "module:function", so that only the child loads the format's libraries."""
    try:
        finished = subprocess.run(
            [sys.executable, "-P", "-c", f"import {__name__} as reading; reading.serve()"],
            input=pickle.dumps((reader, data, limits, *more)),
            capture_output=True,
            timeout=limits.seconds if sys.platform == "win32" else None,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise _too_slow(limits) from None
    if sys.platform != "win32" and finished.returncode == -signal.SIGPROF:
        raise _too_slow(limits)
    if finished.returncode:
        raise Invalid(_DAMAGED) from RuntimeError(finished.stderr.decode(errors="replace")[-2000:])
    result: Content | CounterfoilError = pickle.loads(finished.stdout)
    if isinstance(result, CounterfoilError):
        raise result
    return result


def _too_slow(limits: Limits) -> TooLarge:
    return TooLarge(f"Reading it took over the limit of {limits.seconds:g} seconds of work. Split it into parts.")


def serve() -> None:
    reader, data, limits, *more = pickle.load(sys.stdin.buffer)
    # Libraries print, and that must not mix with the result.
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    _restrain(limits)
    try:
        result = resolve_name(reader)(data, limits, *more)
    except CounterfoilError as error:
        result = error
    except RecursionError:
        result = limits.too_deep()
    except MemoryError:
        result = TooLarge(
            f"Reading it needs over the limit of {limits.memory_bytes // 10**6:,} MB of memory. Split it."
        )
    with output:
        pickle.dump(result, output)


def _restrain(limits: Limits) -> None:
    if sys.platform != "win32":
        import resource

        os.nice(5)
        # This timer counts only the time that the process runs, and its signal ends the process.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, limits.seconds)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (limits.memory_bytes, limits.memory_bytes))
