"""The demo bank in a throwaway home, and the opening questions of its cases."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from counterfoil.app import App
from counterfoil.assistant.model.settings import ModelSettings
from counterfoil.base.settings import Settings
from counterfoil.conversations.receipt import Receipt
from counterfoil.conversations.reply import Reply
from counterfoil.demo.install import install_kestrel

SUITES = files("counterfoil.demo") / "suites"
OF_CUSTOMERS = ("documents", "two-documents", "versions", "silence", "accounts", "routing")


@contextmanager
def kestrel(model: ModelSettings) -> Iterator[App]:
    today = date.fromisoformat((SUITES / "TODAY").read_text().strip())
    with TemporaryDirectory() as home:
        settings = Settings(home=Path(home), database_url=None, today=today, rate_limit="off")
        with App(settings, demo=True, model=model) as app:
            install_kestrel(app)
            app.warm_up()
            yield app


def questions() -> Iterator[tuple[str | None, str]]:
    """Who asks, and what."""
    for suite in OF_CUSTOMERS:
        for case in map(json.loads, (SUITES / f"{suite}.jsonl").read_text(encoding="utf-8").splitlines()):
            if text := case.get("question") or case["turns"][0].get("say"):
                yield case.get("as"), text


async def ask(app: App, who: str | None, text: str) -> tuple[Reply, Receipt]:
    scope = app.sign_in.scope_for(None, who)
    reply = await app.assistant.reply(scope, app.conversations.start(scope).id, text)
    return reply, app.transcripts.receipt(scope, reply.id)
