"""The settings in a bank's `bank.toml`."""

import re
from datetime import date
from decimal import Decimal
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money
from counterfoil.identity.permissions import STAFF_ROLES, StaffRole
from counterfoil.identity.server_settings import Core, Destination, Timeout, ToolName, ToolServers
from counterfoil.identity.setting_types import (
    Colour,
    Currency,
    Email,
    Holidays,
    Hours,
    Language,
    LocaleName,
    Name,
    Origin,
    PilotMember,
    SecureUrl,
    TimeZone,
    Url,
    VariableName,
    Weekday,
    refuse,
)
from counterfoil.language.own_words import Institution
from counterfoil.language.voice import Voice

Mode = Literal["staff_only", "pilot", "live", "paused"]
ModelTier = Literal["none", "small", "large"]

_TRANSCRIPT_DAYS = 365

DEMO_LANGUAGES = ("es", "bn")
"""The demo lists these once somebody chooses one."""


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class HandOffSettings(Section):
    webhook: SecureUrl | None = None
    email: Email | None = None
    hours: Hours | None = None
    deadline_hours: int = Field(default=48, gt=0, le=8760)
    dispute_deadline_hours: int = Field(default=240, gt=0, le=8760)


class BusinessDays(Section):
    """The days on which a case's clock runs. What is left out follows the country of the bank's locale."""

    holidays: Holidays | None = None
    weekend: tuple[Weekday, ...] | None = Field(default=None, max_length=6)
    closed: tuple[date, ...] = ()
    open: tuple[date, ...] = ()


class ModelTiers(Section):
    """Which language model, if any, picks the clauses when a skill of each route turns to the documents."""

    policy: ModelTier = "small"
    mixed: ModelTier = "large"
    account: ModelTier = "small"
    calculator: ModelTier = "small"
    dispute: ModelTier = "small"
    records: ModelTier = "small"
    unplaced: ModelTier = "large"
    """What the embedded engine can't place, and staff's open questions."""


class ModelPolicy(Section):
    daily_budget: Decimal | None = Field(default=None, ge=0)
    """In the currency of the price list. Past it, the embedded engine serves until the bank's midnight."""
    tiers: ModelTiers = ModelTiers()


class StaffSignInSettings(Section):
    """The staff's OpenID Connect provider."""

    issuer: SecureUrl
    client_id: str = Field(min_length=1)
    client_secret_variable: VariableName | None = None
    """The environment variable that holds the secret, which so stays out of the folder and the database."""
    redirect_url: SecureUrl
    signed_out_url: SecureUrl | None = None
    """Where the provider sends people after signing them out. It refuses a URL that is not registered there."""
    scopes: tuple[str, ...] = ("profile", "email")
    roles_claim: str = "groups"
    roles: dict[str, StaffRole] = Field(min_length=1)
    """The role for each value of that claim."""
    strong_methods: tuple[str, ...] = ("mfa",)
    """The values of `amr` or `acr` that make a sign-in strong."""
    acr_values: str | None = None
    passwords: bool = False
    """Whether staff who have never signed in at the provider may use a password."""


class CustomerTokenSettings(Section):
    """The JWTs that the bank's own site gives its customers."""

    issuer: str = Field(min_length=1)
    audience: str = Field(min_length=1)
    jwks_url: SecureUrl
    customer_id_claim: str = "sub"
    strong_methods: tuple[str, ...] = ("mfa",)


class PortalScreen(Section):
    """One entry in the menu of the bank's own staff portal."""

    menu: tuple[str, ...] = Field(min_length=1)
    """The way there, such as ["Cards", "Limits"]."""
    url: Url
    purpose: str = ""
    roles: tuple[StaffRole, ...] = STAFF_ROLES


class RetentionSettings(Section):
    """How many days each thing is kept. With None, it is kept for ever."""

    transcript_days: int | None = Field(default=_TRANSCRIPT_DAYS, ge=0, le=36_500)
    """From a conversation's last message. With 0, no message or reply is ever stored."""
    case_days: int | None = Field(default=None, gt=0, le=36_500)
    """From when a case was closed, or an approval decided."""
    audit_days: int | None = Field(default=None, gt=0, le=36_500)

    @field_validator("*", mode="before")
    @classmethod
    def _for_ever(cls, days: object) -> object:
        return None if days == "forever" else days

    @model_validator(mode="after")
    def _audit_outlasts_transcripts(self) -> Self:
        stated = self.transcript_days if "transcript_days" in self.model_fields_set else None
        if self.audit_days and (stated is None or stated > self.audit_days):
            raise refuse("A reply is proved by its audit entry, so set transcript_days to audit_days or less.")
        return self

    def after(self, stored: Self) -> Self:
        """Saying nothing of transcripts never shortens their stay, so the default deletes nothing unasked."""
        days = stored.transcript_days
        if "transcript_days" in self.model_fields_set or (days is not None and days <= _TRANSCRIPT_DAYS):
            return self
        return self.model_copy(update={"transcript_days": days})

    @property
    def in_words(self) -> str:
        if self.transcript_days == 0:
            return "No transcripts are kept."
        return f"Transcripts are kept for {f'{self.transcript_days} days' if self.transcript_days else 'ever'}."


class Merchant(Section):
    name: Name | None = None
    category: Name | None = None


class BankSettings(Section):
    name: Name
    institution: Institution = "bank"
    currency: Currency = "USD"
    locale: LocaleName = "en_US"
    timezone: TimeZone = "UTC"
    languages: tuple[Language, ...] = ("en",)
    helpline: str | None = None
    routing_number: str | None = None
    sort_code: str | None = None
    transfer_limit: Decimal | None = None
    core: Core = "snapshot"
    core_timeout_seconds: Timeout = 5
    records_late_after_hours: int = Field(default=36, gt=0, le=8760)
    merchants: dict[str, Merchant] = {}
    """By the words that a descriptor's merchant starts with."""
    tool_servers: ToolServers = {}
    destinations: dict[ToolName, Destination] = {}
    confirm_account_reads: bool = False
    approval_minutes: int = Field(default=10, gt=0, le=1440)
    staff_approval_hours: int = Field(default=72, gt=0, le=8760)

    skills_off: tuple[str, ...] = ()
    wordings: dict[str, tuple[str, ...]] = {}
    """The bank's own example wordings, by intent."""
    public_contacts: tuple[str, ...] = ()
    """Numbers and addresses, besides the helpline, that masking leaves readable."""
    hand_off: HandOffSettings = HandOffSettings()
    business_days: BusinessDays = BusinessDays()
    retention: RetentionSettings = RetentionSettings()
    portal_menu: tuple[PortalScreen, ...] = ()
    """In `bank.toml` this may name a JSON file, which the import reads."""
    portal_menu_url: Url | None = None
    model: ModelPolicy = ModelPolicy()

    colour: Colour = "#14532d"
    origins: tuple[Origin, ...] = ()
    """Sites that may embed the widget."""
    mode: Mode = "live"
    pilot: tuple[PilotMember, ...] = ()
    """The e-mail addresses or customer ids that are served in pilot mode."""

    session_minutes: int = Field(default=720, gt=0, le=43_200)
    staff_sign_in: StaffSignInSettings | None = None
    customer_tokens: CustomerTokenSettings | None = None
    strong_sign_in_minutes: int | None = Field(default=None, gt=0, le=1440)
    """If set, only somebody who signed in strongly this recently can approve."""
    recent_sign_in_minutes: int = Field(default=10, gt=0, le=1440)
    """Only somebody who signed in this recently, in any way, can approve a change of contact details."""

    @field_validator("languages")
    @classmethod
    def _at_least_one(cls, languages: tuple[str, ...]) -> tuple[str, ...]:
        if not languages:
            raise refuse('List at least one language, like ["en"].')
        return tuple(dict.fromkeys(languages))

    @field_validator("routing_number")
    @classmethod
    def _passes_its_check_digit(cls, written: str | None) -> str | None:
        if written is None:
            return None
        digits = re.sub(r"[ -]", "", written)
        if (
            not re.fullmatch(r"[0-9]{9}", digits)
            or sum(int(d) * w for d, w in zip(digits, (3, 7, 1) * 3, strict=True)) % 10
        ):
            raise refuse("A routing number has nine digits, the last of which checks the rest. Look for a slip.")
        return digits

    @field_validator("sort_code")
    @classmethod
    def _in_pairs(cls, written: str | None) -> str | None:
        if written is None:
            return None
        if not re.fullmatch(r"[0-9]{6}", digits := re.sub(r"[ -]", "", written)):
            raise refuse("A sort code has six digits, like 12-34-56.")
        return "-".join(re.findall("..", digits))

    @field_validator("transfer_limit")
    @classmethod
    def _an_amount(cls, limit: Decimal | None, info: ValidationInfo) -> Decimal | None:
        if limit is None or "currency" not in info.data:
            return limit
        if limit <= 0:
            raise refuse("The transfer limit must be above zero. Leave it out for no limit.")
        try:
            return Money.parse(limit, info.data["currency"]).decimal
        except Invalid as error:
            raise refuse(str(error)) from None

    @field_validator("strong_sign_in_minutes")
    @classmethod
    def _can_be_met(cls, minutes: int | None, info: ValidationInfo) -> int | None:
        if minutes and not (info.data.get("staff_sign_in", True) or info.data.get("customer_tokens", True)):
            raise refuse("A password is never a strong sign-in. Set up [customer_tokens] or [staff_sign_in] too.")
        return minutes

    def voice(self, language: str) -> Voice:
        return Voice(language, self.locale, self.institution)

    @property
    def largest_transfer(self) -> Money | None:
        return None if self.transfer_limit is None else Money.parse(self.transfer_limit, self.currency)
