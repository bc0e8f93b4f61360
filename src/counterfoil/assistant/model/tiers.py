"""Decides by rules, with no model call, whether a model writes for this turn, and which."""

from dataclasses import dataclass

from counterfoil.assistant.answer import Answer
from counterfoil.assistant.conductor import Conductor
from counterfoil.assistant.model import specialists
from counterfoil.assistant.model.settings import Size
from counterfoil.assistant.model.specialists import Specialist
from counterfoil.assistant.repertoire import Guesses
from counterfoil.assistant.screening import SCREENED_OUT
from counterfoil.assistant.slots.version_dates import AS_OF
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.bank_settings import ModelTier
from counterfoil.identity.permissions import Permission

SURE, _A_GUESS = 0.7, 0.3

_SPECIALIST_OF = {
    Route.POLICY: specialists.POLICY,
    Route.MIXED: specialists.ACCOUNTS,
    Route.ACCOUNT: specialists.ACCOUNTS,
    Route.CALCULATOR: specialists.CALCULATOR,
    Route.DISPUTE: specialists.DISPUTE,
    Route.RECORDS: specialists.OPERATOR,
}


@dataclass(frozen=True, slots=True)
class Assignment:
    size: Size
    specialist: Specialist
    is_open: bool
    """The embedded engine found no answer, so a draft would take its reply's place instead of joining it."""
    may_write: bool
    """The verifier reads only English. In another language a model may choose clauses, for code to quote."""


def assign(conductor: Conductor, answer: Answer, guesses: Guesses | None) -> Assignment | None:
    """None is the tier none."""
    scope, route = conductor.turn.scope, answer.route or Route.NONE
    tiers, english = scope.bank.settings.model.tiers, conductor.turn.voice.language.startswith("en")
    is_staff, confidence = scope.can(Permission.READ_STAFF_DOCUMENTS), guesses.confidence if guesses else 1

    def to(tier: ModelTier, specialist: Specialist, *, is_open: bool) -> Assignment | None:
        return Assignment(tier, specialist, is_open, english) if tier != "none" and (english or is_open) else None

    if answer.approval or answer.asking or any(event.kind == SCREENED_OUT for event in conductor.turn.evidence.events):
        return None
    if answer.disposition in (Disposition.ANSWERED, Disposition.HANDED_OFF) and route in _SPECIALIST_OF:
        is_an_open_question = route is Route.RECORDS and confidence < _A_GUESS
        return to(
            tiers.unplaced if is_an_open_question else getattr(tiers, route), _SPECIALIST_OF[route], is_open=False
        )
    if (answer.disposition, route) == (Disposition.NOT_FOUND, Route.POLICY):
        if (task := conductor.dialogue.last) and task.slots.get(AS_OF.name):
            return None  # a model's search reads today's versions
        if confidence >= SURE and not is_staff:
            return to(tiers.policy, specialists.POLICY, is_open=True)
    elif route is not Route.NONE or not _is_unplaced(answer, confidence):
        return None
    if is_staff:
        return to(tiers.unplaced, specialists.OPERATOR, is_open=True)
    has_accounts = english and scope.can(Permission.READ_OWN_ACCOUNTS)
    return to(tiers.unplaced, specialists.ACCOUNTS if has_accounts else specialists.POLICY, is_open=True)


def _is_unplaced(answer: Answer, confidence: float) -> bool:
    is_lost = answer.disposition is Disposition.CLARIFY and not answer.offer
    return (is_lost or answer.disposition is Disposition.OUT_OF_SCOPE) and confidence < SURE
