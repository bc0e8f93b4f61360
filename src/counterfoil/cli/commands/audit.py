from pathlib import Path
from typing import Annotated

import typer

from counterfoil.cli.context import BankOption, console_scope, open_app, show_counts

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
    from counterfoil.storage.time_limits import unhurried

    earlier = Signed.parse(file.read_bytes()) if file else None
    with open_app() as app:
        scope = console_scope(app, bank)
        slug = scope.bank.id
        is_witnessed = app.witness.revocations(slug) is not None
        with unhurried():
            found = app.seals.verify(slug, earlier)
            found.faults += [*app.witness.faults(slug), *app.proofs.faults(scope)]
    if not found.valid:
        typer.echo(f"The audit log of {slug} has been changed. Faults: {len(found.faults)}.")
        for fault in found.faults[:_FAULTS_SHOWN]:
            typer.echo(f"  {fault}")
        raise typer.Exit(1)
    typer.echo(f"The audit log of {slug} is valid.")
    typer.echo(f"Entries sealed: {found.sealed}. Not yet sealed: {found.unsealed}. Erased: {found.erased}.")
    if not (earlier or is_witnessed):
        typer.echo("This home had never seen the log, so its end went unchecked. Run this on a server's home.")


@group.command()
def resume(bank: BankOption = None) -> None:
    """Go on after the database was put back by its own means, revoking again what was revoked since."""
    from counterfoil.base.errors import Conflict

    with open_app() as app:
        slug = console_scope(app, bank).bank.id
        if not app.witness.faults(slug) or not (later := app.witness.revocations(slug)):
            raise Conflict(f"This home has seen no cut in the audit log of {slug}. Run this on a server's home.")
        done = app.rewinding.settle_a_cut(slug, later)
        app.rewinding.accept(slug)
    typer.echo(f"The audit log of {slug} goes on, with an entry that records the cut. Earlier sign-ins are void.")
    typer.echo(f"What was revoked up to {later.until:%Y-%m-%d %H:%M} UTC is revoked again.")
    show_counts(done)


@group.command()
def keys() -> None:
    """Print the public keys that sign checkpoints and receipts, oldest first."""
    with open_app() as app:
        typer.echo("\n".join(app.keys.signer.public_keys))
