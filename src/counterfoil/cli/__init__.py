"""The command line. Commands import their rooms when they run, so that `--help` is instant."""

import os
import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from counterfoil.base.errors import CounterfoilError
from counterfoil.cli import commands
from counterfoil.cli.starting import leaving_at_once


def build() -> typer.Typer:
    cli = typer.Typer(
        help="A self-hosted assistant for banks, in which every fact traces to a dated clause or a record.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in iter_modules(commands.__path__):
        cli.add_typer(import_module(f"{commands.__name__}.{module.name}").cli)
    return cli


def main() -> None:
    # Our matrices are small: more BLAS threads only spin, and double the cost of a turn.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package's notes
    try:
        with leaving_at_once():
            build()()
    except CounterfoilError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}")
