import sys
from datetime import datetime
from typing import Annotated

import typer

from counterfoil.base.errors import Invalid
from counterfoil.cli.context import BankOption, console_scope, open_app

cli = typer.Typer()
group = typer.Typer(help="Manage a bank's users.", no_args_is_help=True)
cli.add_typer(group, name="user")

Who = Annotated[str, typer.Argument(metavar="USER", help="An e-mail address, customer id or user id.")]
PasswordStdin = Annotated[
    bool, typer.Option("--password-stdin", help="Read the password from standard input, instead of making one up.")
]


@group.command()
def add(
    email: str,
    role: Annotated[str, typer.Option(help="customer, operator, checker or admin.")] = "customer",
    name: Annotated[str | None, typer.Option(help="Default: the address.")] = None,
    customer_id: Annotated[str | None, typer.Option(help="The bank's own id for a customer.")] = None,
    birth_date: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"])] = None,
    password_stdin: PasswordStdin = False,
    bank: BankOption = None,
) -> None:
    """Add a user, and print their password."""
    from counterfoil.identity.people import Person

    person = Person(name or email, role, email, customer_id, birth_date.date() if birth_date else None)
    password = _password(password_stdin)
    with open_app() as app:
        user = app.sign_in.passwords.add_user(console_scope(app, bank), person, password)
    typer.echo(f"Added {user.email} as {user.role}.")
    _show(password, password_stdin)


@group.command("list")
def list_users(
    role: Annotated[str | None, typer.Option(help="Only this role.")] = None, bank: BankOption = None
) -> None:
    """List the users."""
    with open_app() as app:
        users = app.users.all(console_scope(app, bank), role=role)
    if not users:
        typer.echo("No users. `counterfoil user add EMAIL --role admin` adds one.")
        return
    rows = [("EMAIL", "NAME", "ROLE", "CUSTOMER ID", "STATUS", "ID")] + [
        (u.email or "-", u.name or "-", u.role, u.customer_id or "-", "disabled" if u.disabled_at else "active", u.id)
        for u in users
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        typer.echo("  ".join(map(str.ljust, row, widths)).rstrip())


@group.command()
def disable(who: Who, bank: BankOption = None) -> None:
    """Shut a user out, from their next request."""
    with open_app() as app:
        app.users.disable(console_scope(app, bank), who)
    typer.echo(f"Disabled {who}.")


@group.command()
def enable(who: Who, bank: BankOption = None) -> None:
    """Let a disabled user sign in again."""
    with open_app() as app:
        app.users.enable(console_scope(app, bank), who)
    typer.echo(f"Enabled {who}.")


@group.command()
def reset_password(who: Who, password_stdin: PasswordStdin = False, bank: BankOption = None) -> None:
    """Give a user a new password, and void their tokens."""
    password = _password(password_stdin)
    with open_app() as app:
        app.sign_in.passwords.reset(console_scope(app, bank), who, password)
    typer.echo(f"Reset the password of {who}.")
    _show(password, password_stdin)


@group.command()
def sign_out(
    who: Annotated[str | None, typer.Argument(metavar="[USER]")] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Everybody at the bank, visitors too.")] = False,
    bank: BankOption = None,
) -> None:
    """Void a user's tokens, or everybody's."""
    if everyone == bool(who):
        raise Invalid("Name one user, or give --all.")
    with open_app() as app:
        scope = console_scope(app, bank)
        if who:
            app.users.revoke_tokens(scope, who)
        else:
            app.sign_in.void_all_tokens(scope.bank.id)
    typer.echo(f"Signed out {who or 'everybody'}.")


def _password(from_stdin: bool) -> str:
    from counterfoil.identity.passwords import new_password

    return sys.stdin.readline().rstrip("\r\n") if from_stdin else new_password()


def _show(password: str, from_stdin: bool) -> None:
    if not from_stdin:
        typer.echo(f"Password, shown only now: {password}")
