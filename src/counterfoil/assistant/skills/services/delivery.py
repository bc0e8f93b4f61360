"""Carries an approved request for a service to where the bank wants it. Only redemption holds this."""

import re
from dataclasses import dataclass
from typing import Any

from counterfoil.approvals.approval import Approval, Status
from counterfoil.approvals.own_actions import why_refused
from counterfoil.approvals.redemption import LEFT_ALONE_FOR, SENT_WITHIN, Outcome, failed
from counterfoil.assistant.skills.remote.calls import KEY, OUTCOME, Connection
from counterfoil.assistant.skills.remote.writes import why_declined
from counterfoil.audit.digests import digest_of
from counterfoil.banking.core import Caller, Reason
from counterfoil.banking.cores import Cores
from counterfoil.banking.servers import Servers
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Unavailable
from counterfoil.base.threads import in_thread
from counterfoil.cases.case import masked
from counterfoil.cases.cases import Cases
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.keys import Keys
from counterfoil.identity.scope import Scope
from counterfoil.identity.server_settings import Destination
from counterfoil.knowledge.published_documents import PublishedDocuments
from counterfoil.language.messages import Message
from counterfoil.services.details import Details, details_of
from counterfoil.services.service import Service
from counterfoil.services.store import BankServices
from counterfoil.services.terms import terms_in_force
from counterfoil.services.webhook import post_request

TAKEOVER_WARNING = (
    "This changes contact details, which is how accounts are taken over. "
    "Confirm it with the customer by a way that the bank already has."
)

_LONGEST_REFERENCE, _LONGEST_REASON = 100, 500
_UNREACHED = Message("The bank's systems couldn't take this just now, so it was not done. Please ask again later.")


def route_of(service: Service, settings: BankSettings) -> dict[str, Any] | None:
    """For an approval's basis, which its customer can read, so it holds no URL. None is the staff's queue."""
    if (destination := settings.destinations.get(service.goes_to)) is None:
        return None
    return {"name": service.goes_to, "place": _place_of(destination, settings)}


def _place_of(destination: Destination, settings: BankSettings) -> str:
    server = settings.tool_servers.get(destination.server or "")
    return digest_of([destination.webhook, server and server.url, destination.tool])


@dataclass(frozen=True, slots=True)
class ServiceDelivery:
    store: BankServices
    documents: PublishedDocuments
    details: Details
    cores: Cores
    cases: Cases
    servers: Servers
    keys: Keys
    clock: Clock

    @staticmethod
    def handles(approval: Approval) -> bool:
        return "service" in approval.basis

    async def execute(self, scope: Scope, approval: Approval) -> Outcome:
        service, values = await in_thread(self._as_proposed, scope, approval), await self._values(scope, approval)
        changed = Message("The bank has changed this service or its terms since this was prepared. Please ask again.")
        if service is None or values is None:
            return failed(scope, approval, changed)
        if why := await self._why_not(scope, service, approval):
            return failed(scope, approval, why)
        if (destination := _destination(scope, approval)) is None:
            return await in_thread(self._queue, scope, approval)
        if destination.webhook:
            return await self._post(scope, approval, destination.webhook, values, is_first=True)
        return await self._call(scope, approval, destination, values)

    async def look_up(self, scope: Scope, approval: Approval) -> Outcome | None:
        if (destination := _destination(scope, approval)) is None:
            case = await in_thread(self.cases.requested, scope, approval.id)
            return Outcome(Status.SUBMITTED, case.id) if case else None
        if destination.webhook:
            # A webhook can't be asked, only sent the same id again. Once it is too late for that, a person must look.
            age = self.clock.now() - (approval.decided_at or self.clock.now())
            if age > SENT_WITHIN:
                doubt = f"The bank's own system never confirmed this ({approval.id}). First check whether it has it."
                return await in_thread(self._queue, scope, approval, doubt)
            values = await self._values(scope, approval)
            if values is None or (approval.status is Status.EXECUTING and age < LEFT_ALONE_FOR):
                raise Unavailable("It may be on its way.")
            return await self._post(scope, approval, destination.webhook, values, is_first=False)
        said = await self._connection(scope, destination).outcome(scope, approval.id)
        return await self._outcome(scope, approval, said) if said else None

    def _as_proposed(self, scope: Scope, approval: Approval) -> Service | None:
        """None if the service has gone, or it, its terms or its destination are not what they were for the card."""
        stored, basis = self.store.find(scope, str(approval.basis["service"])), approval.basis
        if stored is None or approval.action in scope.bank.settings.skills_off:
            return None
        service = stored.service
        terms = terms_in_force(self.documents, scope, service.terms) if service.terms else None
        now = (service.digest, terms.digest if terms else None, route_of(service, scope.bank.settings))
        return service if now == (basis["definition"], basis["terms"], basis["route"]) else None

    async def _values(self, scope: Scope, approval: Approval) -> dict[str, Any] | None:
        """With the contact details in the clear. None if one can't be read."""
        ids = details_of(approval)
        clear = await in_thread(self.details.own, scope, ids.values())
        if not clear.keys() >= set(ids.values()):
            return None
        given = {name: value for name, value in approval.payload.items() if value is not None}
        return given | {name: clear[id_] for name, id_ in ids.items()}

    async def _why_not(self, scope: Scope, service: Service, approval: Approval) -> Message | None:
        core, caller = self.cores.for_bank(scope.bank), Caller.of(scope)
        for field in service.fields:
            if field.type not in ("account", "card") or (id_ := approval.payload[field.name]) is None:
                continue
            try:
                if field.type == "account":
                    usable = {account.id: field.takes_account(account) for account in await core.accounts(caller)}
                else:
                    usable = {card.id: field.takes_card(card) for card in await core.cards(caller)}
            except Unavailable:  # nothing was sent, so the outcome is known
                return _UNREACHED
            if not usable.get(str(id_)):
                return why_refused(Reason.CLOSED if id_ in usable else Reason.NOT_OWNER)
        return None

    def _queue(self, scope: Scope, approval: Approval, *notes: str) -> Outcome:
        sheet, warning = approval.sheet, [TAKEOVER_WARNING] * _is_a_takeover_risk(approval)
        lines = (f"{line.label}{'' if line.label.endswith(('?', ':')) else ':'} {line.value}" for line in sheet.lines)
        private = details_of(approval)
        opened = self.cases.request(
            scope,
            approval.action,
            "\n".join([sheet.title, *notes, *warning, *lines]),
            key=approval.id,
            change={name: str(value) for name, value in approval.payload.items() if value and name not in private},
            conversation_id=approval.conversation_id,
        )
        return Outcome(Status.SUBMITTED, opened.case.id)

    async def _post(
        self, scope: Scope, approval: Approval, url: str, values: dict[str, Any], *, is_first: bool
    ) -> Outcome:
        data = {
            "id": approval.id,
            "bank": scope.bank.id,
            "service": approval.basis["service"],
            "customer": scope.customer_id,
            "fields": values,
            "changes_contact_details": _is_a_takeover_risk(approval),
        }
        said = await in_thread(post_request, self.keys, self.clock, url, approval, data)
        if not said.get("turned_away"):
            return await self._outcome(scope, approval, said)
        if is_first:
            return failed(scope, approval, _UNREACHED)
        raise Unavailable("The webhook turned a repeat away, which says nothing of the first.")

    async def _call(self, scope: Scope, approval: Approval, to: Destination, values: dict[str, Any]) -> Outcome:
        connection, tool = self._connection(scope, to), str(to.tool)
        listed = await connection.server.tools()
        takes = listed[tool].schema.get("properties", {}) if tool in listed else {}
        if KEY not in takes or OUTCOME not in listed:
            connection.server.failure(f"{tool}: the server must list it with an {KEY}, and list {OUTCOME}")
            return failed(scope, approval, _UNREACHED)
        flag = {"changes_contact_details": _is_a_takeover_risk(approval)} if "changes_contact_details" in takes else {}
        return await self._outcome(scope, approval, await connection.write(scope, tool, values | flag, approval.id))

    def _connection(self, scope: Scope, destination: Destination) -> Connection:
        return Connection.all_of(self.servers, scope.bank)[str(destination.server)]

    async def _outcome(self, scope: Scope, approval: Approval, said: dict[str, Any]) -> Outcome:
        details = (await in_thread(self.details.own, scope, details_of(approval).values())).values()
        if refusal := said.get("refused"):
            reason = _fit_to_store(scope, said.get("reason"), list(details))[:_LONGEST_REASON]
            own_words = Message("The bank has declined this. Its reason: {reason}", reason=reason)
            return failed(scope, approval, own_words if reason else why_declined(refusal))
        if said.get("status") not in ("done", "submitted"):
            raise Unavailable('The status of a request must be "done" or "submitted".')
        reference = said.get("reference")
        reference = str(reference) if isinstance(reference, str | int) and str(reference).isprintable() else ""
        reference = "" if any(each in reference for each in details) else reference[:_LONGEST_REFERENCE]
        if _is_a_takeover_risk(approval):
            await in_thread(self._warn_staff, scope, approval)
        return Outcome(Status.DONE if said["status"] == "done" else Status.SUBMITTED, reference or approval.id)

    def _warn_staff(self, scope: Scope, approval: Approval) -> None:
        """The bank's system may have made the change with no person looking."""
        if not any(approval.id in case.summary for case in self.cases.mine(scope)):
            sent = f"“{approval.sheet.title}” ({approval.id}) has gone to the bank's own system."
            self.cases.hand_off(scope, "contact_details_changed", f"{sent} {TAKEOVER_WARNING}")


def _destination(scope: Scope, approval: Approval) -> Destination | None:
    """Only the place that the card was drawn for. Another would not know the id, and would do it again."""
    route: Any = approval.basis["route"]
    if route is None:
        return None
    settings = scope.bank.settings
    for destination in settings.destinations.values():
        if _place_of(destination, settings) == route["place"]:
            return destination
    raise Unavailable("The place that this was sent to is no longer in the bank's settings.")


def _fit_to_store(scope: Scope, words: object, details: list[str]) -> str:
    """A bank's system may quote the address that it refuses, or a part of it."""
    text = " ".join(words.encode(errors="replace").decode().split()) if isinstance(words, str) else ""
    for piece in (piece for detail in details for piece in (detail, *detail.split(", "))):
        text = re.sub(rf"(?<!\w){re.escape(piece)}(?!\w)", "[…]", text, flags=re.IGNORECASE)
    return masked(scope.bank, text)


def _is_a_takeover_risk(approval: Approval) -> bool:
    return bool(approval.basis.get("changes_contact_details"))
