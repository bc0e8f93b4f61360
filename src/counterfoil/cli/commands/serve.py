from typing import Annotated

import typer

from counterfoil.cli.context import open_app
from counterfoil.cli.starting import importing

cli = typer.Typer()


@cli.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes. One for each core is best.")] = 1,
) -> None:
    """Serve the API and the pages."""
    with open_app(will_answer=True) as app:
        with importing():
            from counterfoil.cli import serving
        serving.serve(app, host, port, workers=workers)
