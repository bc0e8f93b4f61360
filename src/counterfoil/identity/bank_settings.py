"""The settings in a bank's `bank.toml`."""

from decimal import Decimal
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from counterfoil.base.money import Money

Mode = Literal["staff_only", "pilot", "live", "paused"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class HandOffSettings(Section):
    webhook: str | None = None
    email: str | None = None
    deadline_hours: int = Field(default=48, gt=0)
    dispute_deadline_hours: int = Field(default=240, gt=0)


class BankSettings(Section):
    name: str
    currency: str = "USD"
    locale: str = "en_US"
    timezone: str = "UTC"
    languages: tuple[str, ...] = ("en",)
    helpline: str | None = None
    transfer_limit: Decimal | None = None
    core: str = "snapshot"
    confirm_account_reads: bool = False
    approval_minutes: int = Field(default=10, gt=0)
    staff_approval_hours: int = Field(default=72, gt=0)

    skills_off: tuple[str, ...] = ()
    wordings: dict[str, tuple[str, ...]] = {}
    """The bank's own example wordings, by intent."""
    public_contacts: tuple[str, ...] = ()
    """Numbers and addresses, besides the helpline, that masking leaves readable."""
    hand_off: HandOffSettings = HandOffSettings()

    colour: str = "#14532d"
    origins: tuple[str, ...] = ()
    """Sites that may embed the widget."""
    mode: Mode = "live"
    pilot: tuple[str, ...] = ()
    """The e-mail addresses or customer ids that are served in pilot mode."""

    session_minutes: int = Field(default=720, gt=0, le=43_200)

    @cached_property
    def pilot_members(self) -> frozenset[str]:
        return frozenset(member.strip().lower() if "@" in member else member.strip() for member in self.pilot)

    @property
    def largest_transfer(self) -> Money | None:
        return None if self.transfer_limit is None else Money.parse(self.transfer_limit, self.currency)
