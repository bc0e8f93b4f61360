from typing import Annotated

import typer

from counterfoil.cli.context import BankOption, console_scope, open_app, show_counts

cli = typer.Typer()
group = typer.Typer(help="Hand over or erase what is stored about one customer.", no_args_is_help=True)
cli.add_typer(group, name="customer")

Who = Annotated[str, typer.Argument(metavar="CUSTOMER", help="An e-mail address, customer id or user id.")]


@group.command()
def export(who: Who, bank: BankOption = None) -> None:
    """Print all that is stored about a customer, as JSON."""
    from pydantic_core import to_json

    with open_app() as app:
        typer.echo(to_json(app.personal_data.export(console_scope(app, bank), who), indent=2))


@group.command()
def erase(
    who: Who,
    bank: BankOption = None,
    yes: Annotated[bool, typer.Option("--yes", help="Erase without being asked.")] = False,
) -> None:
    """Erase a customer, their conversations, approvals and cases, and staff chats about them. It can't be undone."""
    with open_app() as app:
        scope = console_scope(app, bank)
        user = app.personal_data.customer(scope, who)
        if not yes:
            typer.confirm(f"Erase {user.name or who} at {scope.bank.settings.name} for good?", abort=True)
        gone = app.personal_data.erase(scope, who)
        keeps_accounts = app.cores.is_system_of_record(scope.bank)
    typer.echo(f"Erased {who}, whose id was {user.id}.")
    show_counts(gone)
    if keeps_accounts:
        typer.echo("Their accounts and transactions stay, because this ledger is the bank's own books.")
    typer.echo("Imports now skip them. The bank's folder and earlier backups still hold them.")
