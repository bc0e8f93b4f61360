"""What the scripts in this folder share."""

import re
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from threadpoolctl import threadpool_limits

from counterfoil.app import App
from counterfoil.base.settings import Settings
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.scope import Scope
from counterfoil.knowledge.catalogue import Catalogue
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.formats import read_document
from counterfoil.knowledge.uploads import Upload, assemble


@contextmanager
def scratch_app() -> Iterator[App]:
    with TemporaryDirectory() as home, threadpool_limits(1), App(Settings(home=Path(home), database_url=None)) as app:
        yield app


def new_bank(app: App, slug: str) -> Scope:
    app.banks.create(slug, BankSettings(name="Benchmark Bank"))
    return app.banks.console_scope(slug)


def cpu_timed(work: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    start = time.process_time()
    result = work(*arguments)
    return (time.process_time() - start) * 1000, result


def read_clauses(path: Path) -> list[Clause]:
    upload = Upload(path.stem, path.name, path.read_bytes())
    parsed = read_document(upload.file_name, upload.data)
    return list(assemble(upload, parsed, path.stem, Catalogue([]), date(2026, 1, 1)).clauses)


def states(text: str, fact: str) -> bool:
    """Whether the text holds the fact. A figure counts only whole, so $5 is not in $50 or in $5.25."""
    text, fact = _levelled(text), _levelled(fact)
    for found in re.finditer(re.escape(fact), text):
        starts_inside = fact[0].isdigit() and re.search(r"\d[.,]?$", text[: found.start()])
        ends_inside = fact[-1].isdigit() and re.match(r"[.,]?\d", text[found.end() :])
        if not (starts_inside or ends_inside):
            return True
    return False


def _levelled(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("–", "-").split())
    return re.sub(r"(\d)\.00\b", r"\1", text)
