"""A service, as a bank writes it in `services/NAME.toml` or on the admin's page."""

import re
from collections.abc import Collection
from typing import Annotated, Literal, Self, TypeAlias, get_args

import pydantic
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from counterfoil.audit.digests import digest_of
from counterfoil.banking.records import IN_USE, Account, AccountKind, Card, CardKind
from counterfoil.identity.setting_types import SecureUrl, refuse
from counterfoil.language.spelling import closest

FieldType: TypeAlias = Literal[
    "text", "number", "date", "amount", "choice", "account", "card", "address", "email", "phone"
]
PRIVATE_TYPES = ("address", "email", "phone")
STAFF = "staff"
"""The destination that every bank has: the queue of cases."""

_KINDS = {"account": get_args(AccountKind), "card": get_args(CardKind)}
_TAKEN_NAMES = ("query", "search", "idempotency_key")


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if not line or re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", line):
        raise refuse("Give some words, with no control characters.")
    return line


def _code(written: object) -> object:
    return re.sub(r"[ -]+", "_", written.strip().lower()) if isinstance(written, str) else written


def _field_type(written: object) -> object:
    code = "email" if _code(written) == "e_mail" else _code(written)
    if code not in (types := get_args(FieldType)):
        meant = closest(str(code), types)
        raise refuse(f"{written!r} is not a type. " + (f"Did you mean {meant}?" if meant else f"Use {_or(types)}."))
    return code


def _field_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise refuse(f"{name!r} can't name a field. Use up to 40 letters, digits and underscores, like new_address.")
    if name in _TAKEN_NAMES or name.startswith("model_") or hasattr(BaseModel, name):
        raise refuse(f"{name!r} is a name that Counterfoil uses itself. Choose another, like their_{name}.")
    return name


def _service_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,49}", name):
        raise refuse(f"{name!r} can't name a service. Use up to 50 letters, digits and hyphens, like stop-check.")
    return name


def _listed(written: object) -> object:
    return [written] if isinstance(written, str) else written


def _figure_as_text(written: object) -> object:
    return str(written) if isinstance(written, int) and not isinstance(written, bool) else written


def _or(words: tuple[str, ...]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}"


Words = Annotated[str, pydantic.Field(max_length=200), AfterValidator(_one_line), BeforeValidator(_figure_as_text)]
Code = Annotated[str, BeforeValidator(_code)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Field(_Part):
    name: Annotated[Code, AfterValidator(_field_name)]
    label: Words
    """What the customer is asked, and reads on the approval card."""
    type: Annotated[FieldType, BeforeValidator(_field_type)] = "text"
    options: Annotated[tuple[Words, ...], pydantic.Field(max_length=30)] = ()
    """Of a choice."""
    optional: bool = False
    only: Annotated[tuple[Code, ...], BeforeValidator(_listed)] = ()
    """Of an account or a card, the kinds that may be chosen."""
    when: Annotated[Literal["future", "past"] | None, BeforeValidator(_code)] = None
    """Of a date, which side of today it must be on. Today is on both."""
    not_before: Code | None = None
    """Of a date, the name of an earlier date field."""

    @property
    def is_private(self) -> bool:
        """Its value comes by a form, and is stored encrypted."""
        return self.type in PRIVATE_TYPES

    def takes_account(self, account: Account) -> bool:
        return account.status == "active" and (not self.only or account.kind in self.only)

    def takes_card(self, card: Card) -> bool:
        return card.status in IN_USE and (not self.only or card.kind in self.only)

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if self.type == "choice" and len(self.options) < 2:
            raise refuse('A choice needs two options or more, like options = ["Post", "Branch"].')
        if self.options and self.type != "choice":
            raise refuse('options are for a field with type = "choice".')
        if len({option.casefold() for option in self.options}) < len(self.options):
            raise refuse("An option stands twice. Remove one.")
        if self.when and self.type != "date":
            raise refuse('when is for a field with type = "date".')
        if self.only and self.type not in _KINDS:
            raise refuse('only is for a field with type = "account" or "card".')
        if unknown := [kind for kind in self.only if kind not in _KINDS[self.type]]:
            raise refuse(f"{unknown[0]!r} is no kind of {self.type}. Use {_or(_KINDS[self.type])}.")
        return self


class Terms(_Part):
    """Where the fee or the conditions stand. They are quoted from the version in force."""

    document: Words
    section: Words
    mentioning: Words | None = None
    """Keeps only the section's clauses that hold these words, such as one row of a table."""


class Service(_Part):
    name: Annotated[str, AfterValidator(_service_name)]
    title: Annotated[Words, pydantic.Field(max_length=100)]
    examples: Annotated[tuple[Words, ...], BeforeValidator(_listed), pydantic.Field(max_length=200)]
    """How customers ask for it."""
    fields: Annotated[tuple[Field, ...], pydantic.Field(max_length=12)] = ()
    link: Annotated[SecureUrl, pydantic.Field(max_length=2000)] | None = None
    """In place of fields: the reply sends the customer there."""
    goes_to: Words = STAFF
    """`staff`, or one of the `[destinations]` in `bank.toml`."""
    terms: Terms | None = None
    changes_contact_details: bool | None = None
    """Left out, it does if it takes an address, an e-mail address or a phone number."""

    @property
    def skill_name(self) -> str:
        return f"service.{self.name}"

    def lacks(self, given: Collection[str]) -> bool:
        """Whether the customer must still be asked for something. An only account or card needs no asking."""
        return any(
            not (each.optional or each.name in given or each.type in ("account", "card")) for each in self.fields
        )

    @property
    def is_a_takeover_risk(self) -> bool:
        """Then it needs a recent sign-in, and staff are warned."""
        if self.changes_contact_details is None:
            return any(field.is_private for field in self.fields)
        return self.changes_contact_details

    @property
    def digest(self) -> str:
        """Of what a request for it means. Another example leaves an approval card as good as it was."""
        return digest_of(self.model_dump(mode="json", exclude={"examples"}, exclude_defaults=True))

    @pydantic.field_validator("examples")
    @classmethod
    def _at_least_one(cls, examples: tuple[str, ...]) -> tuple[str, ...]:
        if not examples:
            raise refuse("Give about five ways in which customers ask for it.")
        return tuple(dict.fromkeys(examples))

    @pydantic.field_validator("fields")
    @classmethod
    def _each_once(cls, fields: tuple[Field, ...]) -> tuple[Field, ...]:
        for what, said in (("name", [f.name for f in fields]), ("label", [f.label.casefold() for f in fields])):
            if twice := [each for each in said if said.count(each) > 1]:
                raise refuse(f"Two fields have the {what} {twice[0]!r}. Tell them apart.")
        for place, field in enumerate(fields):
            dates = [each.name for each in fields[:place] if each.type == field.type == "date"]
            if field.not_before and field.not_before not in dates:
                raise refuse(f"not_before of {field.name} must be on a date field, and name a date field above it.")
        return fields

    @model_validator(mode="after")
    def _a_link_stands_alone(self) -> Self:
        if self.link and (self.fields or self.goes_to != STAFF or self.changes_contact_details):
            raise refuse("A link only sends the customer there. Remove the link, or else the fields and goes_to.")
        return self
