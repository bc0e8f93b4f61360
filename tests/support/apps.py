"""Whole apps for tests, sharing the encoders and classifiers, and a person to chat with one."""

import asyncio
from datetime import date

from counterfoil.app import App
from counterfoil.banking.core import Caller
from counterfoil.base.clock import Clock
from counterfoil.base.settings import Settings
from tests.support.encoders import shared_encoders

TODAY = date(2026, 10, 18)
SECRET_KEY = "a key for tests, long enough to be accepted"
PRIYA, STUDENT = "customer01@kestrel.local", "customer02@kestrel.local"
OPERATOR, CHECKER, ADMIN = "operator@kestrel.local", "checker@kestrel.local", "admin@kestrel.local"

_shared = {}


def make_app(database_url, home, *, clock=None, demo=True, model=None, **settings):
    app = App(
        Settings(database_url=database_url, home=home, **{"secret_key": SECRET_KEY, "rate_limit": "off"} | settings),
        demo=demo,
        model=model,
        clock=clock or Clock(TODAY),
        encoders=shared_encoders(),
        catalogues=_shared.get("catalogues"),
    )
    _shared["catalogues"] = app.catalogues
    return app


def change_settings(app, bank=None, **changes):
    scope = app.banks.console_scope(bank)
    settings = scope.bank.settings
    app.banks.update(scope, type(settings).model_validate(settings.model_dump() | changes))


def balance_of(app, who, account_id, bank=None):
    scope = app.sign_in.scope_for(bank, who)
    accounts = asyncio.run(app.cores.for_bank(scope.bank).accounts(Caller.of(scope)))
    return next(account.balance.decimal for account in accounts if account.id == account_id)


def bearer(app, who, bank=None):
    return {"Authorization": f"Bearer {app.sign_in.issue(app.sign_in.scope_for(bank, who))}"}


class Chat:
    """One conversation. `who` is None for a visitor."""

    def __init__(self, app, who=None, bank=None):
        self.app = app
        self.who = who
        self._first_scope = app.sign_in.scope_for(bank, who)
        self.id = app.conversations.start(self._first_scope).id

    @property
    def scope(self):
        return self.app.sign_in.scope_for(self._first_scope.bank.id, self.who) if self.who else self._first_scope

    def say(self, text):
        return asyncio.run(self.app.assistant.reply(self.scope, self.id, text))

    def receipt(self, reply):
        return self.app.transcripts.receipt(self.scope, reply.id)

    def approve(self, reply):
        return asyncio.run(self.app.redemption.approve(self.scope, reply.approval.id, reply.approval.digest))

    def status(self, reply):
        return self.app.proposals.get(self.scope, reply.approval.id).status
