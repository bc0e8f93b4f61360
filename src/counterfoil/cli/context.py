from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from counterfoil.cli.starting import importing

if TYPE_CHECKING:
    from counterfoil.answering import Answering
    from counterfoil.app import App
    from counterfoil.base.settings import Settings
    from counterfoil.identity.scope import Scope
    from counterfoil.language.encoders import Encoders

BankOption = Annotated[
    str | None, typer.Option("--bank", metavar="SLUG", help="May be left out where there is one bank.")
]
AsOption = Annotated[str | None, typer.Option("--as", metavar="EMAIL", help="Ask as this user, not as a visitor.")]


def open_app(*, demo: bool = False, will_answer: bool = False) -> App:
    with importing():
        settings, encoders = _first_things(will_answer=will_answer)
        from counterfoil.app import App

        return App(settings, demo=demo, encoders=encoders)


def open_answering() -> Answering:
    with importing():
        settings, encoders = _first_things(will_answer=True)
        from counterfoil.answering import Answering

        return Answering(settings, encoders=encoders)


def _first_things(*, will_answer: bool) -> tuple[Settings, Encoders]:
    from counterfoil.base.settings import Settings
    from counterfoil.language.encoders import Encoders

    encoders = Encoders(settings := Settings.from_environment())
    if will_answer:
        encoders.load_ahead()
    return settings, encoders


def console_scope(app: App, bank: str | None) -> Scope:
    """Whoever can run commands on the server is its admin."""
    return app.banks.console_scope(bank)


def show_counts(counts: Mapping[str, int]) -> None:
    for kind, count in counts.items():
        if count:
            typer.echo(f"  {kind.replace('_', ' ')}: {count}")
