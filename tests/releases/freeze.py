"""Run once for each release: python -m tests.releases.freeze

It keeps a small database that the release made, and the names that it offered, for all later releases to honour.
"""

import asyncio
import gzip
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from typer.main import get_command

import counterfoil
from counterfoil import core, extend
from counterfoil.administration.folders.starter import write_starter
from counterfoil.api.server import create_api
from counterfoil.base.settings import Settings
from counterfoil.cases.contacts import Contact
from counterfoil.cli import build
from tests.support.apps import Chat, change_settings, make_app

CUSTOMER = "ana@example.com"


def offered_names(app):
    for module in (counterfoil, core, extend):
        yield from (f"{module.__name__}.{name}" for name in module.__all__ if hasattr(module, name))
    for path, operations in create_api(app).openapi()["paths"].items():
        for method, operation in operations.items():
            yield f"{method.upper()} {path}"
            queries = (parameter for parameter in operation.get("parameters", ()) if parameter["in"] == "query")
            yield from (f"{method.upper()} {path}?{parameter['name']}" for parameter in queries)
    yield from (f"COUNTERFOIL_{name.upper()}" for name in Settings.model_fields)
    yield from _commands("counterfoil", get_command(build()))


def _commands(words, command):
    yield words
    yield from (f"{words} {flag}" for parameter in command.params for flag in parameter.opts if flag.startswith("-"))
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{words} {name}", inner)


def use(app, folder):
    write_starter(folder)
    app.importer.import_folder(folder)
    change_settings(app, core="built-in")
    customer, visitor = Chat(app, CUSTOMER), Chat(app)
    customer.say("How much is a wire transfer?")
    customer.approve(customer.say("Move $100 from savings to checking"))
    customer.say("I want to move some money from checking to savings")
    case = visitor.say("I need to speak to a person").case
    app.contacts.leave(visitor.scope, case.id, Contact(name="Jo Park", email="jo@example.com"))
    asyncio.run(app.worker.run_due())


def main():
    release = Path(__file__).with_name(counterfoil.__version__)
    release.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        file = Path(scratch) / "release.db"
        with make_app(f"sqlite:///{file}", scratch, demo=False) as app:
            use(app, Path(scratch) / "bank")
            (release / "names.txt").write_text("".join(f"{name}\n" for name in sorted(offered_names(app))))
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("VACUUM")
        (release / "database.sqlite.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))


if __name__ == "__main__":
    main()
