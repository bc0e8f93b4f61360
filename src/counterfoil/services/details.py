"""Addresses, e-mail addresses and phone numbers, stored encrypted. Everything else holds only their ids."""

import re
import secrets
import unicodedata
from base64 import b32encode
from collections.abc import Iterable
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from babel import Locale
from sqlalchemy import ColumnElement, Row, Text, cast, exists, insert, select, update

from counterfoil.approvals.approval import WENT_THROUGH, Approval, Status
from counterfoil.approvals.tables import approvals
from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict, Invalid
from counterfoil.base.libraries import phonenumbers
from counterfoil.base.patterns import regex
from counterfoil.cases.case import get_case
from counterfoil.cases.tables import cases
from counterfoil.identity.keys import Keys
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.sealing import SealedColumn, Sealer
from counterfoil.language.messages import Message
from counterfoil.language.voice import Voice
from counterfoil.services.service import Field
from counterfoil.services.tables import service_details
from counterfoil.storage.database import Database

UNUSED_KEPT = timedelta(days=2)

_PURPOSE = "service-details"
_LONGEST = 300
_SHORTEST_ADDRESS = 5
_EMAIL = regex(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@(?:[\w-]+\.)+[^\W\d_][\w-]+")
_JOINERS = "\u200c\u200d"  # Bangla and Persian are spelt with them


def on_one_line(written: str) -> str:
    """With nothing unseen in it, so that staff read just what the customer approved."""
    lines = (" ".join(line.split()).strip(",") for line in unicodedata.normalize("NFC", written).splitlines())
    text = ", ".join(filter(None, lines))
    return "".join(each for each in text if each in _JOINERS or not unicodedata.category(each).startswith("C"))


def checked(field: Field, written: str, voice: Voice) -> str:
    text = on_one_line(written)
    if field.type == "phone":
        fit, why = _phone(text, voice.locale), Message("That isn't a phone number. Give it with its area code.")
    elif field.type == "email":
        fit = text if _EMAIL.fullmatch(text) else None
        why = Message("That isn't an e-mail address. Write it like name@example.com.")
    else:
        fit = text if len(text) >= _SHORTEST_ADDRESS and any(map(str.isalpha, text)) else None
        why = Message("Give the whole address, with its town, and nothing else.")
    if not fit or len(fit) > _LONGEST:
        raise Invalid(voice.say(why))
    return fit


def _phone(text: str, locale: str) -> str | None:
    if not re.fullmatch(r"\+?[\d ()./-]+", text):
        return None
    try:
        number = phonenumbers.parse(text, Locale.parse(locale).territory)
    except phonenumbers.NumberParseException:
        return None
    is_whole = phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164) if is_whole else None


def details_of(approval: Approval) -> dict[str, str]:
    """The id of each, by its field's name. They are in the order of the card's lines."""
    places: Any = approval.basis.get("details") or {}
    return {name: str(approval.payload[name]) for name in sorted(places, key=places.get)}


def is_unused(now: datetime) -> ColumnElement[bool]:
    """No request that was approved, or still can be, holds it. So it goes when its request does."""
    is_live = (approvals.c.status == Status.PENDING) & (approvals.c.expires_at > now)
    is_held = exists().where(
        approvals.c.bank_id == service_details.c.bank_id,
        approvals.c.proposer == service_details.c.user_id,
        is_live | approvals.c.status.in_(WENT_THROUGH),
        cast(approvals.c.payload, Text).contains(service_details.c.id),
    )
    return (service_details.c.created_at < now - UNUSED_KEPT) & ~is_held


class Details:
    def __init__(self, database: Database, clock: Clock, keys: Keys) -> None:
        self._database = database
        self._clock = clock
        self._audit = AuditLog(database, clock)
        self._sealer = Sealer(keys, _PURPOSE)
        self.stored = SealedColumn(database, self._sealer, service_details.c.sealed)

    def keep(self, scope: Scope, value: str) -> str:
        """Gives its id. That is a salted digest of it, so an approval that holds the id binds the value."""
        scope.require(Permission.ACT_ON_OWN_ACCOUNTS)
        content, now = {"value": value, "salt": secrets.token_hex(16)}, self._clock.now()
        owner = {"bank_id": scope.bank.id, "user_id": scope.user_id}
        with self._database.write() as connection:
            recent = select(service_details).filter_by(**owner).order_by(service_details.c.created_at.desc()).limit(20)
            for row in connection.execute(recent).all():
                if self._opened(row) == value:  # so that the same request again is known for a twin
                    connection.execute(update(service_details).filter_by(id=row.id).values(created_at=now))
                    return str(row.id)
            id_ = _id_of(content, **owner)
            row_values = {"id": id_, "sealed": self._sealer.seal(content), "created_at": now}
            connection.execute(insert(service_details).values(**owner, **row_values))
        return id_

    def own(self, scope: Scope, ids: Iterable[str]) -> dict[str, str]:
        """By id. One that has gone, or is not the caller's, is left out."""
        return self._values(scope.bank.id, scope.user_id, ids)

    def shown(self, scope: Scope, approval: Approval) -> Approval:
        """For a person's own eyes: the card, with each value in place of the words that stand for it."""
        if not (ids := details_of(approval)) or scope.is_agent:
            return approval
        places: Any = approval.basis["details"]
        values, lines = self.own(scope, ids.values()), list(approval.sheet.lines)
        for name, id_ in ids.items():
            if id_ in values:
                lines[places[name]] = lines[places[name]].model_copy(update={"value": values[id_]})
        return approval.model_copy(update={"sheet": approval.sheet.model_copy(update={"lines": lines})})

    def for_staff(self, scope: Scope, case_id: str) -> tuple[list[tuple[str, str]], Approval | None]:
        """Each label and value of a case's request, and its approval. Reading a value is audited."""
        scope.require(Permission.WORK_CASES)
        with self._database.read() as connection:
            case = get_case(connection, scope.bank.id, case_id)
            key = select(cases.c.request_key).filter_by(bank_id=scope.bank.id, id=case.id).scalar_subquery()
            row = connection.execute(select(approvals).where(approvals.c.id == key)).first()
        approval = Approval.model_validate(row) if row else None
        if not approval or not (ids := details_of(approval)):
            return [], approval
        values = self._values(scope.bank.id, case.user_id, ids.values())
        if len(values) < len(set(ids.values())):
            raise _unreadable()
        self._audit.record(scope, "case.details_read", case.id)
        places: Any = approval.basis["details"]
        return [(approval.sheet.lines[places[name]].label, values[id_]) for name, id_ in ids.items()], approval

    def exported(self, bank_id: str, user_id: str, id_: str) -> str:
        if (value := self._values(bank_id, user_id, [id_]).get(id_)) is None:
            raise _unreadable()
        return value

    def _values(self, bank_id: str, user_id: str, ids: Iterable[str]) -> dict[str, str]:
        query = select(service_details).filter_by(bank_id=bank_id, user_id=user_id)
        with self._database.read() as connection:
            rows = connection.execute(query.where(service_details.c.id.in_(list(ids)))).all()
        return {row.id: value for row in rows if (value := self._opened(row)) is not None}

    def _opened(self, row: Row[Any]) -> str | None:
        """What was copied from another row doesn't match this one's id."""
        content = self._sealer.open(row.sealed)
        return content["value"] if content and _id_of(content, row.bank_id, row.user_id) == row.id else None


def _id_of(content: dict[str, Any], bank_id: str, user_id: str) -> str:
    digest = sha256("\0".join((content["salt"], bank_id, user_id, content["value"])).encode()).digest()
    return f"det_{b32encode(digest[:20]).decode().lower()}"


def _unreadable() -> Conflict:
    return Conflict(
        "These details can't be decrypted. If the secret key has changed, set COUNTERFOIL_PREVIOUS_SECRET_KEY."
    )
