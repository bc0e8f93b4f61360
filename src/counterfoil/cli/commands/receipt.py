from pathlib import Path
from typing import Annotated

import typer

from counterfoil.cli.context import BankOption, console_scope, open_app

cli = typer.Typer()
group = typer.Typer(help="Prove what the assistant said.", no_args_is_help=True)
cli.add_typer(group, name="receipt")


@group.command()
def export(
    reference: Annotated[str, typer.Argument(help="The reply's reference or id.")], bank: BankOption = None
) -> None:
    """Print one reply with its receipt, signed."""
    with open_app() as app:
        typer.echo(app.proofs.export(console_scope(app, bank), reference).model_dump_json(indent=2))


@group.command()
def verify(
    file: Path,
    keys: Annotated[list[str], typer.Option("--key", help="A public key of the bank, from `counterfoil audit keys`.")],
) -> None:
    """Check an exported receipt. It needs no database and no network."""
    from counterfoil.audit.signatures import Signed
    from counterfoil.conversations.proofs import RECEIPT

    content = Signed.parse(file.read_bytes()).verify(RECEIPT, keys)
    reply = content["reply"]
    typer.echo(f"Valid. {content['bank']} gave reply {reply['reference']} at {reply['created_at']}.")
    typer.echo(f"Asked: {content['question']}\nReplied: {reply['text']}")
