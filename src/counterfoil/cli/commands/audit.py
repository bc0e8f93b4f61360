from pathlib import Path
from typing import Annotated

import typer

from counterfoil.cli.context import BankOption, console_scope, open_app

cli = typer.Typer()
group = typer.Typer(help="Prove that the audit log has not been changed.", no_args_is_help=True)
cli.add_typer(group, name="audit")

_FAULTS_SHOWN = 20


@group.command()
def checkpoint(bank: BankOption = None) -> None:
    """Print a signed checkpoint. Keep it where the database's operators can't write."""
    with open_app() as app:
        typer.echo(app.seals.checkpoint(console_scope(app, bank).bank.id).model_dump_json(indent=2))


@group.command()
def verify(
    file: Annotated[Path | None, typer.Argument(metavar="[CHECKPOINT]", help="An earlier checkpoint's file.")] = None,
    bank: BankOption = None,
) -> None:
    """Look for edited, removed and reordered entries and replies. Exits with 1 if there are any."""
    from counterfoil.audit.signatures import Signed

    earlier = Signed.parse(file.read_bytes()) if file else None
    with open_app() as app:
        scope = console_scope(app, bank)
        slug = scope.bank.id
        found = app.seals.verify(slug, earlier)
        found.faults += app.proofs.faults(scope)
    if not found.valid:
        typer.echo(f"The audit log of {slug} has been changed. Faults: {len(found.faults)}.")
        for fault in found.faults[:_FAULTS_SHOWN]:
            typer.echo(f"  {fault}")
        raise typer.Exit(1)
    typer.echo(f"The audit log of {slug} is valid.")
    typer.echo(f"Entries sealed: {found.sealed}. Not yet sealed: {found.unsealed}. Erased: {found.erased}.")
    if not earlier:
        typer.echo("Without an earlier checkpoint, removal of the newest seals would not show.")


@group.command()
def keys() -> None:
    """Print the public keys that sign checkpoints and receipts, oldest first."""
    with open_app() as app:
        typer.echo("\n".join(app.keys.signer.public_keys))
