"""The throwaway copy of a bank. It has its own database and keys, and no way to the bank's live systems."""

import sqlite3
from collections import Counter
from collections.abc import Callable
from datetime import date, timedelta
from inspect import iscoroutinefunction
from pathlib import Path
from typing import Any, TypeAlias, cast

from sqlalchemy import event as hooks
from sqlalchemy import update

from counterfoil.app import App
from counterfoil.banking import tables
from counterfoil.banking.core import CoreBanking, CoreUnavailable
from counterfoil.base.clock import Clock
from counterfoil.base.settings import Settings
from counterfoil.evals.cases import Case, CloseAccount, CoreFails, Event, Publish, TimePasses
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.server_settings import LOCAL_CORES
from counterfoil.knowledge.folders import read_file
from counterfoil.knowledge.uploads import Upload

Build: TypeAlias = Callable[..., App]
"""`App`, or something that takes the same arguments."""

_ONLY_SHOWN = ("portal_menu", "wordings", "origins")
_ABOUT_SIGNING_IN = ("mode", "pilot", "strong_sign_in_minutes", "staff_sign_in", "customer_tokens")
_REVISION = "SELECT revision FROM banks"
_ACCOUNTS = "SELECT id, total, currency, status, credit_limit FROM accounts"
_CARDS = "SELECT id, status, purchase_limit, cash_limit FROM cards"


class _Rewindable(Clock):
    def rewind(self) -> None:
        self._ahead = timedelta()


class CoreRecorder:
    """Stands between the assistant and the core, so that a read is known whatever the reply says of it."""

    def __init__(self) -> None:
        self.down = False
        self.requests = 0
        self.rows: Counter[str] = Counter()

    def wrap(self, core: CoreBanking) -> CoreBanking:
        return cast(CoreBanking, _RecordedCore(core, self))


class _RecordedCore:
    def __init__(self, core: CoreBanking, recorder: CoreRecorder) -> None:
        self._core = core
        self._recorder = recorder

    def __getattr__(self, name: str) -> Any:
        member, recorder = getattr(self._core, name), self._recorder

        async def call(*arguments: Any, **named: Any) -> Any:
            recorder.requests += 1
            if recorder.down:
                raise CoreUnavailable("The case has stopped the core system.")
            answer = await member(*arguments, **named)
            if name in ("transactions", "daily_balances"):
                account = named.get("account") or arguments[1]
                recorder.rows[account] += len(getattr(answer, "items", answer))
            return answer

        return call if iscoroutinefunction(member) else member


class BankCopy:
    def __init__(self, folder: Path, home: Path, settings: Settings, today: date | None, build: Build = App) -> None:
        """Of `settings`, only the models and their cache are kept."""
        apart = {"home": home, "rate_limit": "off", "today": today}
        unset = dict.fromkeys(("database_url", "secret_key", "previous_secret_key", "smtp_url"))
        self._settings = settings.model_copy(update=apart | unset)
        self._build = build
        self._clock = _Rewindable(today)
        self.recorder = CoreRecorder()
        self.app = self._start()
        self._bank = self.app.importer.import_folder(folder).bank
        self._clock.pinned_today = self._clock.today(self._bank.settings.timezone)  # a run may cross midnight
        self.left_out = _reaching_outside(self._bank.settings)
        """The settings that named a live system. A remote core is replaced by the folder's own records."""
        self._change_settings(dropping=(*self.left_out, *_ABOUT_SIGNING_IN))
        self._file, self._clean = sqlite3.connect(home / "counterfoil.db"), sqlite3.connect(":memory:")
        _without_syncing(self._file)
        self._file.backup(self._clean)

    def close(self) -> None:
        for opened in (self.app.database, self._file, self._clean):
            opened.close()

    def reset_for(self, case: Case) -> None:
        """Puts back the database as it was imported, and the clock."""
        changed = self._file.execute(_REVISION).fetchall() != self._clean.execute(_REVISION).fetchall()
        self._clean.backup(self._file)
        self._clock.rewind()
        self.recorder.down = False
        if changed:  # an app's caches are keyed by the revision, whose numbers are about to be used again
            self.app.database.close()
            self.app = self._start(encoders=self.app.encoders, catalogues=self.app.catalogues)
        if case.confirm_account_reads is not None:
            self._change_settings(confirm_account_reads=case.confirm_account_reads)

    def apply_event(self, event: Event, beside: Path) -> str:
        """Makes the event happen, and says what it was."""
        match event:
            case CloseAccount():
                accounts = tables.accounts
                close = update(accounts).values(status="closed", revision=accounts.c.revision + 1)
                with self.app.database.write() as connection:
                    connection.execute(close.where(accounts.c.id == event.account))
                return f"{event.account} is closed."
            case CoreFails():
                self.recorder.down = event.event == "core_fails"
                return "The core system fails." if self.recorder.down else "The core system recovers."
            case Publish():
                file = beside / event.file
                upload = Upload(event.document, file.name, read_file(file), event.effective, event.audience)
                (published,) = self.app.knowledge.library.add(self.app.banks.console_scope(None), [upload])
                return f"A version of {event.document} is published, effective {published.version.effective}."
            case TimePasses():
                self._clock.advance(event.span)
                return f"Time passes: {event.span}."

    def records(self) -> tuple[dict[str, tuple[Any, ...]], dict[str, tuple[Any, ...]]]:
        """Every account and every card, straight from the tables, by none of the code that is on trial."""
        accounts, cards = ({row[0]: row[1:] for row in self._file.execute(query)} for query in (_ACCOUNTS, _CARDS))
        return accounts, cards

    def _start(self, **shared: object) -> App:
        app = self._build(self._settings, clock=self._clock, **shared)
        hooks.listen(app.database.engine, "connect", _without_syncing)
        app.database.close()  # drops the connections made so far
        real_core = app.cores.for_bank
        app.cores.for_bank = lambda bank: self.recorder.wrap(real_core(bank))  # type: ignore[method-assign]
        return app

    def _change_settings(self, dropping: tuple[str, ...] = (), **changes: object) -> None:
        scope = self.app.banks.console_scope(None)
        kept = scope.bank.settings.model_dump(exclude=set(dropping))
        self.app.banks.update(scope, BankSettings.model_validate({"core": "built-in"} | kept | changes))


def _without_syncing(connection: sqlite3.Connection, _record: object = None) -> None:
    connection.execute("PRAGMA synchronous=OFF")


def _reaching_outside(settings: BankSettings) -> list[str]:
    """Found by their addresses, so that a setting which is added later is cut off too."""
    values = settings.model_dump(mode="json", exclude={*_ONLY_SHOWN, *_ABOUT_SIGNING_IN})
    return [
        name for name, value in values.items() if "://" in str(value) or (name == "core" and value not in LOCAL_CORES)
    ]
