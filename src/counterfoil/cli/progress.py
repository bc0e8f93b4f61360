from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from counterfoil.knowledge.library import Progress, Stage

_LABELS = {"reading": "Reading files", "embedding": "Embedding clauses"}
_LOGGED_FROM = {"reading": 100, "embedding": 1000}


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal. Elsewhere, a line for each quarter of a long stage."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn
    from rich.progress import Progress as Bars

    console = Console(stderr=True)
    if not console.is_terminal:
        yield _by_quarters()
        return
    with Bars(*Bars.get_default_columns(), MofNCompleteColumn(), console=console, transient=True) as bars:
        task = bars.add_task(_LABELS["reading"], total=None)
        yield lambda stage, done, total: bars.update(task, description=_LABELS[stage], completed=done, total=total)


def _by_quarters() -> Progress:
    logged: dict[Stage, int] = {}

    def log(stage: Stage, done: int, total: int) -> None:
        if total >= _LOGGED_FROM[stage] and (quarter := 4 * done // total) > logged.get(stage, 0):
            logged[stage] = quarter
            typer.echo(f"{_LABELS[stage]}: {done} of {total}", err=True)

    return log
