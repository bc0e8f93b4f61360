from typing import Annotated

import typer

from counterfoil.cli.context import open_app
from counterfoil.cli.starting import importing

cli = typer.Typer()

LOOPBACK = "127.0.0.1"
GREETING = """
Kestrel Bank is at http://{host}:{port}

Sign in with the password {password}, as:
  customer01@kestrel.local   Priya Sharma, whose pay waives her monthly fee
  customer02@kestrel.local   a student who pays it (customers 03 to 12 show more)
  operator@kestrel.local     works on cases and cards
  checker@kestrel.local      approves what the operator proposes
  admin@kestrel.local        publishes documents and reads the audit log

Spanish and Bangla are under Language, on the sign-in page and in Settings. Press Ctrl-C to stop."""


@cli.command()
def demo(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8000,
) -> None:
    """Serve the fictional Kestrel Bank on this machine, with its activity rolled forward to today."""
    with open_app(demo=True) as app:
        with importing():
            from counterfoil.cli.serving import serve
            from counterfoil.demo.install import install_kestrel
            from counterfoil.identity.passwords import DEMO_PASSWORD
        typer.echo("Getting Kestrel Bank ready...", err=True)
        install_kestrel(app)
        serve(app, LOOPBACK, port, greeting=GREETING.format(host=LOOPBACK, port=port, password=DEMO_PASSWORD))
