"""Who a bank serves at each stage of its launch."""

from counterfoil.base.errors import Forbidden
from counterfoil.identity.people import User
from counterfoil.identity.permissions import STAFF_ROLES
from counterfoil.identity.scope import Bank


class NotServed(Forbidden):
    def __init__(self, bank: Bank) -> None:
        settings = bank.settings
        state = "is paused" if settings.mode == "paused" else "is not open to you yet"
        instead = f"Call {settings.helpline} for help." if settings.helpline else "Contact the bank for help."
        super().__init__(f"The assistant of {settings.name} {state}. {instead}")
        self._details: dict[str, object] = {"mode": settings.mode, "helpline": settings.helpline}

    def details(self) -> dict[str, object]:
        return self._details


def require_served(bank: Bank, user: User | None) -> None:
    """`None` is a visitor."""
    if not (bank.settings.mode == "live" or (user and _is_let_in(bank, user))):
        raise NotServed(bank)


def _is_let_in(bank: Bank, user: User) -> bool:
    settings = bank.settings
    if settings.mode == "paused":
        return user.role == "admin"
    if user.role in STAFF_ROLES:
        return True
    return settings.mode == "pilot" and (user.email in settings.pilot or user.customer_id in settings.pilot)
