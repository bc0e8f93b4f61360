from typing import Annotated

import typer

from counterfoil.cli.context import AsOption, BankOption, open_answering

cli = typer.Typer()


@cli.command()
def ask(
    question: str,
    bank: BankOption = None,
    who: AsOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole reply, as the API gives it.")] = False,
) -> None:
    """Ask one question, in a new conversation."""
    import asyncio

    with open_answering() as app:
        scope = app.sign_in.scope_for(bank, who)
        reply = asyncio.run(app.assistant.reply(scope, app.conversations.start(scope).id, question))
    print(reply.model_dump_json(indent=2) if as_json else reply.text)
