"""A request for a service: its fields in order, and then an approval card with every value and the terms."""

from dataclasses import replace

from pydantic import JsonValue

from counterfoil.approvals.approval import WENT_THROUGH, Proposal
from counterfoil.assistant.replies.answer import Answer, Interruption, Link, Quote
from counterfoil.assistant.replies.compose import source_of
from counterfoil.assistant.skills.proposing import Shown, awaiting_approval, sheet_of
from counterfoil.assistant.skills.services.answers import NOT_KEPT, Given, answers_to
from counterfoil.assistant.skills.services.delivery import route_of
from counterfoil.assistant.skills.services.forms import form_for
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.service_fields import READ_BACK
from counterfoil.assistant.slots.slot import Slot
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition
from counterfoil.language.messages import Message
from counterfoil.services.service import Service
from counterfoil.services.terms import InForce, terms_in_force

BEGUN: Slot[bool] = Slot("service.begun", bool)


async def send_to_the_link(service: Service, turn: Turn) -> Answer:
    _make_sure_of(service, turn)
    terms = await _terms(turn, service)
    link = Link(service.title, str(service.link))
    return Answer([Message("You can do that on the bank's site."), link, *map(Quote, terms.passages if terms else ())])


async def request(service: Service, turn: Turn) -> Answer:
    _make_sure_of(service, turn)
    if wish := turn.get(READ_BACK):
        turn.forget(READ_BACK)
        turn.preface += [NOT_KEPT] * wish.is_typed
        turn.preface.append(Message("What you gave is in the form, where you can read and correct it."))
        if wish.is_proposed:
            return Answer([], form=form_for(service, turn.task))
    terms = await _terms(turn, service)
    if service.terms and not terms:
        unstated = Message(
            "I can't find the fee or terms in force for “{service}”, so I can't take that request now.",
            service=service.title,
        )
        return Answer([unstated, turn.helpline()], Disposition.UNAVAILABLE)
    has_begun = turn.get(BEGUN)
    turn.keep(BEGUN, True)
    try:
        given = await answers_to(service, turn)
    except Interruption as asking:
        if wish:
            asking.answer.form = form_for(service, turn.task)
        if asking.answer.asking and not has_begun and turn.conversation_id:
            turn.preface.insert(0, Message("I can help with “{service}”.", service=service.title))
        raise
    return await _propose(turn, service, given, terms)


def _make_sure_of(service: Service, turn: Turn) -> None:
    turn.evidence.given("the bank's services", service)
    turn.make_sure(Message("Would you like me to start “{service}”?", service=service.title))


async def _terms(turn: Turn, service: Service) -> InForce | None:
    library = turn.services.knowledge.library
    terms = await in_thread(terms_in_force, library, turn.scope, service.terms) if service.terms else None
    turn.evidence.found(*(terms.passages if terms else ()))
    return terms


async def _propose(turn: Turn, service: Service, given: list[Given], terms: InForce | None) -> Answer:
    proposals, say = turn.services.proposals, turn.voice.say
    action, passages = service.skill_name, terms.passages if terms else ()
    payload: dict[str, JsonValue] = {each.field.name: each.value for each in given}
    warnings = []
    if any(twin.status in WENT_THROUGH for twin in await in_thread(proposals.twins, turn.scope, action, payload)):
        warnings.append(Message("You approved this same request in the last day. Approving this makes a second one."))
    if service.is_a_takeover_risk:
        warnings.append(
            Message("To keep your account safe, this needs a recent sign-in. You may be asked to sign in again.")
        )
    shown: list[Shown] = [(each.field.label, each.shown) for each in given]
    shown += [(Message("Fee and terms"), f"“{passage.quote}”\n({say(source_of(passage))})") for passage in passages]
    basis: dict[str, JsonValue] = {
        "service": service.name,
        "definition": service.digest,
        "terms": terms.digest if terms else None,
        "route": route_of(service, turn.settings),
        "details": {each.field.name: line for line, each in enumerate(given) if each.field.is_private and each.value},
        "changes_contact_details": service.is_a_takeover_risk,
    }
    sheet = sheet_of(turn, service.title, shown, warnings)
    proposal = Proposal(action=action, payload=payload, sheet=sheet, basis=basis)
    ready = Message("Ready to send your request: “{service}”.", service=service.title)
    answer = await awaiting_approval(turn, proposal, ready, *map(_as_said, given), *map(Quote, passages), *warnings)
    return replace(answer, form=form_for(service, turn.task))


def _as_said(given: Given) -> Message:
    if given.field.label.endswith(("?", ":")):
        return Message("{label} {value}", label=given.field.label, value=given.shown)
    return Message("{label}: {value}", label=given.field.label, value=given.shown)
