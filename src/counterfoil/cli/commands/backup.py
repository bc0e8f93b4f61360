from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from counterfoil.cli.context import show_counts

cli = typer.Typer()


@cli.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file.")]) -> None:
    """Copy the whole database into one encrypted file. Servers can keep running."""
    from counterfoil.administration.backups import back_up
    from counterfoil.base.settings import Settings
    from counterfoil.storage.database import Database

    settings = Settings.from_environment()
    with closing(Database(settings.database)) as database:
        rows = back_up(database, file, settings)
    key = "COUNTERFOIL_SECRET_KEY" if settings.secret_key else settings.home / "secret.key"
    typer.echo(f"Backed up {rows:,} rows to {file}.")
    typer.echo(f"Only the secret key opens it. Keep a copy of {key}, apart from the backup.")


@cli.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    replaces: Annotated[
        str | None,
        typer.Option(metavar="HOME|URL", help="The earlier home or database, to learn what was revoked since."),
    ] = None,
    nothing_since: Annotated[
        bool, typer.Option("--nothing-since", help="Vouch that every server was stopped before the backup, for good.")
    ] = False,
    revive_erased: Annotated[
        bool, typer.Option("--revive-erased", help="Go on, to a paused bank, though later erasures are unknown.")
    ] = False,
) -> None:
    """Fill a new database, SQLite or PostgreSQL, from a backup."""
    from counterfoil.administration import restoring
    from counterfoil.base.clock import Clock
    from counterfoil.base.settings import Settings
    from counterfoil.storage.database import Database

    settings = Settings.from_environment()
    with closing(Database(settings.database)) as database:
        restored = restoring.restore(
            file,
            database,
            settings,
            Clock(settings.today),
            replaces=replaces,
            nothing_since=nothing_since,
            may_revive=revive_erased,
        )
    typer.echo(f"Restored {restored.rows:,} rows. Everybody must sign in again.")
    for bank in restored.banks:
        typer.echo(f"{bank.slug} is as it was at {bank.last_activity:%Y-%m-%d %H:%M} UTC, less what was revoked since.")
        show_counts(bank.repeated)
        if bank.is_held:
            typer.echo(
                f"Nothing here knows all that was revoked, so {bank.slug} is paused, its staff are disabled and no "
                "password works.\nCustomers erased since the backup are back: repeat later erasures, disabling and "
                "withdrawals.\nThen run `counterfoil user enable` and "
                "`counterfoil user reset-password` for an admin, who ends the pause."
            )
