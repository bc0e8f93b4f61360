from pathlib import Path
from tempfile import TemporaryDirectory

from counterfoil.app import App
from counterfoil.base.errors import Conflict
from counterfoil.demo.generator import write_kestrel
from counterfoil.identity.scope import Bank

SLUG = "kestrel"
TIMEZONE = "America/New_York"


class RealBankPresent(Conflict):
    def __init__(self, slugs: list[str]) -> None:
        super().__init__(
            f"This database holds a bank that is not the demo ({', '.join(slugs)}), and the demo's password is public. "
            "Give the demo a place of its own: set COUNTERFOIL_HOME to a new folder, "
            "and unset COUNTERFOIL_DATABASE_URL."
        )


def install_kestrel(app: App) -> Bank:
    """Creates Kestrel Bank, or rolls it forward to today. What was done in it meanwhile stands."""
    banks = app.banks.all()
    if real := [bank.id for bank in banks if not bank.demo]:
        raise RealBankPresent(real)
    history = app.arrivals.latest(app.banks.console_scope(SLUG)).history if banks else None
    with TemporaryDirectory() as folder, app.database.write():
        write_kestrel(Path(folder), app.clock.today(TIMEZONE), since=history.start if history else None)
        app.importer.import_folder(Path(folder))
        app.banks.mark_demo(app.banks.console_scope(SLUG))
    return app.banks.get(SLUG)
