from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

cli = typer.Typer()


@cli.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file.")]) -> None:
    """Copy the whole database into one file. Servers can keep running."""
    from counterfoil.administration.backups import back_up
    from counterfoil.base.settings import Settings
    from counterfoil.storage.database import Database

    settings = Settings.from_environment()
    with closing(Database(settings.database)) as database:
        rows = back_up(database, file)
    key = "COUNTERFOIL_SECRET_KEY" if settings.secret_key else settings.home / "secret.key"
    typer.echo(f"Backed up {rows:,} rows to {file}, which is not encrypted.")
    typer.echo(f"A restore needs the secret key too. Keep a copy of {key}, apart from the backup.")


@cli.command()
def restore(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Fill a new database, SQLite or PostgreSQL, from a backup."""
    from counterfoil.administration import backups
    from counterfoil.base.clock import Clock
    from counterfoil.base.settings import Settings
    from counterfoil.storage.database import Database

    settings = Settings.from_environment()
    with closing(Database(settings.database)) as database:
        restored = backups.restore(file, database, settings, Clock(settings.today))
    typer.echo(f"Restored {restored.rows:,} rows. Banks: {', '.join(restored.banks) or 'none'}.")
    typer.echo(f"Everybody must sign in again. Pending approvals made void: {restored.approvals_voided}.")
    if restored.last_activity:
        typer.echo(
            f"Whatever was done after {restored.last_activity:%Y-%m-%d %H:%M} UTC is undone. Before serving, repeat "
            "later erasures of customers, disabling of users, changes of passwords and withdrawals of documents."
        )
