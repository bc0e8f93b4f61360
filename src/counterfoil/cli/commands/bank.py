import shlex
import sys
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from counterfoil.base.periods import Period
from counterfoil.cli.context import BankOption, open_app
from counterfoil.cli.progress import progress_bar

if TYPE_CHECKING:
    from counterfoil.administration.folders.importer import Imported
    from counterfoil.identity.scope import Bank

cli = typer.Typer()
group = typer.Typer(help="Create, import and list banks.", no_args_is_help=True)
cli.add_typer(group, name="bank")


@group.command()
def init(folder: Annotated[Path, typer.Argument(help="Where to write it. Its name becomes the slug.")]) -> None:
    """Write a starter folder, whose bank.toml explains every setting."""
    from counterfoil.administration.folders.starter import write_starter

    write_starter(folder)
    typer.echo(f"Wrote a small bank to {folder}. Edit its bank.toml, then run:")
    typer.echo(f"  counterfoil bank import {shlex.quote(str(folder))}")


@group.command()
def create(slug: Annotated[str, typer.Argument(help="A short name, such as first-bank.")]) -> None:
    """Create an empty bank, with default settings."""
    from counterfoil.administration.folders.starter import name_from
    from counterfoil.identity.bank_settings import BankSettings
    from counterfoil.identity.banks import check_slug

    settings = BankSettings(name=name_from(check_slug(slug)))
    with open_app() as app:
        bank = app.banks.create(slug, settings)
    typer.echo(f"Created {bank.id}. Give it documents with: counterfoil docs add --bank {bank.id} PATH")
    _state_retention(bank)


@group.command("import")
def import_folder(
    folder: Annotated[Path, typer.Argument(help="The folder that holds bank.toml.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    allow_removals: Annotated[
        bool, typer.Option("--allow-removals", help="Go ahead though more than a tenth of the records would go.")
    ] = False,
    latest: Annotated[
        bool, typer.Option("--latest", help="Take these records as the latest, though they seem to be older.")
    ] = False,
    days: Annotated[
        tuple[datetime, datetime] | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="FIRST LAST", help="The days for which the export has every row."),
    ] = None,
) -> None:
    """Create or update a bank from its folder. All or nothing; twice changes nothing."""
    from counterfoil.administration.folders.outcomes import SweepingRemoval

    if (period := Period(days[0].date(), days[1].date()) if days else None) and period.start > period.end:
        raise typer.BadParameter("Give the first day, then the last.", param_hint="--days")
    with open_app() as app, ExitStack() as bars:
        progress = bars.enter_context(progress_bar())

        def may_remove(removal: SweepingRemoval) -> bool:
            if allow_removals or not sys.stdin.isatty():
                return allow_removals
            bars.close()
            return typer.confirm(f"{removal.summary} Go ahead?", err=True)

        imported = app.importer.import_folder(
            folder, progress, dry_run=dry_run, is_latest=latest, days=period, may_remove=may_remove
        )
    for warning in imported.warnings:
        typer.echo(f"Warning: {warning}", err=True)
    if imported.bank.settings.hand_off.email and not app.settings.smtp_url:
        typer.echo("Warning: hand_off.email gets nothing until the server has COUNTERFOIL_SMTP_URL.", err=True)
    _show(imported, dry_run)
    if imported.is_new:
        _state_retention(imported.bank)


def _state_retention(bank: "Bank") -> None:
    typer.echo(f"{bank.settings.retention.in_words} [retention] in bank.toml changes that.")


def _show(imported: "Imported", dry_run: bool) -> None:
    from counterfoil.administration.folders.outcomes import FATES

    if not (imported.is_new or imported.changes or imported.removals):
        typer.echo(f"{imported.bank.id} is up to date. Nothing changed.")
    elif dry_run:
        typer.echo(f"This would {'create' if imported.is_new else 'update'} {imported.bank.id}. Nothing changed.")
    else:
        typer.echo(f"{'Created' if imported.is_new else 'Updated'} {imported.bank.id}.")
    for kind, count in imported.changes.items():
        typer.echo(f"  {kind:<13}{count:>9,}")
    for kind, count in imported.removals.items():
        names = imported.first_removed[kind]
        shown = f": {', '.join(names)}{', ...' if count > len(names) else ''}" if dry_run else ""
        typer.echo(f"  {kind:<13}{count:>9,} {FATES[kind]}{shown}")


@group.command("list")
def list_banks() -> None:
    """List the banks."""
    with open_app() as app:
        banks = app.banks.all()
    if not banks:
        typer.echo("There is no bank yet. Start one with: counterfoil bank init FOLDER", err=True)
    width = max((len(bank.id) for bank in banks), default=0)
    for bank in banks:
        settings = bank.settings
        typer.echo(f"{bank.id:<{width}}  {settings.currency}  {settings.mode:<10}  {settings.name}")


@group.command()
def webhook_secret(bank: BankOption = None) -> None:
    """Print the key with which a bank's webhooks are signed."""
    from counterfoil.cases.notices import webhook_secret
    from counterfoil.remote.webhooks import printable_secret

    with open_app() as app:
        typer.echo(printable_secret(webhook_secret(app.keys, app.banks.only(bank).id)))
