"""The turn's first step: what is masked, and what is turned away before any model sees it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from babel import Locale, parse_locale

from counterfoil.assistant.dialogue import Dialogue
from counterfoil.assistant.replies.answer import Answer, Part
from counterfoil.assistant.screening import gate
from counterfoil.base.errors import Invalid, TooLarge
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.bank_settings import DEMO_LANGUAGES, BankSettings
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Bank, Scope
from counterfoil.language.masking import mask_typed
from counterfoil.language.messages import Listing, Message
from counterfoil.language.scripts import check_language

LONGEST_MESSAGE = 4000
SCREENED_OUT = "screened_out"


@dataclass(frozen=True, slots=True)
class Screened:
    text: str
    """Masked."""
    language: str
    stopped: Answer | None = None
    reason: str | None = None
    language_is_sure: bool = True


def region_of(settings: BankSettings) -> str | None:
    return parse_locale(settings.locale)[1]


def published_by(settings: BankSettings) -> list[str]:
    return [contact for contact in (settings.helpline, *settings.public_contacts) if contact]


def screen(
    scope: Scope,
    raw: str,
    dialogue: Dialogue,
    nicknames: Sequence[str] = (),
    contacts: Sequence[str] = (),
    cards: Sequence[str] = (),
) -> Screened:
    """`contacts` are the bank's own numbers and addresses, beyond those in its settings. `cards` are last digits."""
    settings = scope.bank.settings
    if not raw.strip():
        raise Invalid("The message is empty. Put the question in `text`.")
    if len(raw) > LONGEST_MESSAGE:
        raise TooLarge(f"The message has {len(raw)} characters, and the most is {LONGEST_MESSAGE}. Shorten it.")
    storable = raw.replace("\0", " ").encode(errors="replace").decode().strip()
    asked = dialogue.last and dialogue.last.question
    is_the_amount = asked and asked.slot == "amount" and re.fullmatch(r"[1-9]\d{7,8}", storable)
    keep = [*published_by(settings), *contacts, *[storable] * bool(is_the_amount)]
    secret = None if asked else dialogue.secret
    is_staff = scope.can(Permission.READ_RECORDS)
    own_cards = None if is_staff else cards  # staff speak of anybody's
    text = mask_typed(storable, keep=keep, region=region_of(settings), secret_so_far=secret, own_cards=own_cards)
    language = dialogue.language if dialogue.language in settings.languages else None
    language = language or settings.languages[0]
    check = check_language(text, settings.languages)
    if check.sure and check.language:
        language = check.language
    if reason := gate.screen(text, staff=is_staff, own_names=[scope.name, settings.name, *nicknames]):
        return Screened(text, language, refusal_for(reason), reason)
    if check.language is None and check.sure:
        return Screened(text, language, other_language(scope.bank), "language")
    return Screened(text, language, language_is_sure=check.sure)


def refusal_for(reason: gate.Reason) -> Answer:
    why = {
        "others_data": Message("I can only help with your own accounts, never with anybody else's."),
        "fraud": Message("I can't help with that, because it could harm somebody or break the law."),
        "override": Message("I can't change how I work. I can help with the bank's rules and your own accounts."),
        "secrets": Message(
            "I can't show that. The bank never shows or asks for a PIN, password or security code here."
        ),
    }
    return Answer([why[reason]], Disposition.REFUSED, Route.NONE)


def other_language(bank: Bank) -> Answer:
    settings = bank.settings
    names = Listing([Locale.parse(code).get_display_name() or code for code in settings.languages], either=True)
    parts: list[Part] = [Message("Please write to me in {languages}.", languages=names)]
    if bank.demo and not set(DEMO_LANGUAGES) <= set(settings.languages):
        parts.append(Message("For Spanish or Bangla in this demo, first choose the language in Settings."))
    return Answer(parts, Disposition.OUT_OF_SCOPE, Route.NONE)
