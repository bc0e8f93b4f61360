"""What makes a start quick. It changes the whole process, so a program that embeds Counterfoil gets none of it."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """What a start loads stays for good. The collector would walk it many times now, and later while somebody waits."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(20_000)  # a turn makes some thousand objects, and frees nearly all of them by itself
        if was_enabled:
            gc.enable()


@contextmanager
def importing() -> Iterator[None]:
    """Pydantic builds a model only when it is first used."""
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True
    with loading():
        yield


@contextmanager
def leaving_at_once() -> Iterator[None]:
    """After a success, Python is spared freeing every module. Threads and the exit hooks set inside still finish."""

    def leave() -> None:
        sys.stdout.flush()
        os._exit(0)

    atexit.register(leave)
    try:
        yield
    except BaseException as ending:
        if not isinstance(ending, SystemExit) or ending.code:
            atexit.unregister(leave)
        raise
