"""All that a bank's own core system or tool server needs. This module is public."""

from starlette.applications import Starlette

from counterfoil.banking.core import Caller, Capability, CoreBanking, Reason, Refused
from counterfoil.banking.records import (
    Account,
    Branch,
    Card,
    DailyBalance,
    Holders,
    MissedPayment,
    Outcome,
    Rate,
    Schedule,
    ScheduledTransfer,
    Transaction,
    TransactionPage,
    Transfer,
)
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.base.recurrence import Recurrence
from counterfoil.identity.scope import Bank
from counterfoil.remote.identity import Identity
from counterfoil.remote.identity_middleware import RequireIdentity
from counterfoil.remote.identity_verifier import IdentityVerifier

__all__ = [
    "Account",
    "Bank",
    "Branch",
    "Caller",
    "Capability",
    "Card",
    "CoreBanking",
    "DailyBalance",
    "Holders",
    "Identity",
    "IdentityVerifier",
    "MissedPayment",
    "Money",
    "Outcome",
    "Period",
    "Rate",
    "Reason",
    "Recurrence",
    "Refused",
    "RequireIdentity",
    "Schedule",
    "ScheduledTransfer",
    "Transaction",
    "TransactionPage",
    "Transfer",
    "core_server",
]


def core_server(core: CoreBanking, verifier: IdentityVerifier) -> Starlette:
    """An ASGI app that offers `core` over MCP at `/mcp`. It keeps no session, so any number of copies can run."""
    from counterfoil.banking.remote.serving import mcp_app

    app = mcp_app(core)
    app.add_middleware(RequireIdentity, verifier)
    return app
