"""The record that a member of staff names. A slot holds the reference as typed, and the skill resolves it."""

from functools import partial
from typing import Annotated

from pydantic import Field

from counterfoil.assistant.slots.operators import meant
from counterfoil.assistant.slots.slot import Found, Slot, one_of
from counterfoil.assistant.slots.tokens import spans_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.slots.values import Text

_NUMBERED = ("record", "digits", "code")
_OF_ONE = ("it", "its", "him", "her", "his", "he", "she", "their")
_RECORDS = ("card", "account", "fee", "customer")


def reference(name: str, about: str, *roles: str, required: bool = True) -> Slot[str]:
    """The earlier of `roles` wins, and vouches for the rest: "Ada's card 1234" is the card."""

    async def parse(utterance: Utterance) -> Found[str] | None:
        named = utterance.having(*roles)
        if not named:
            slots = ("case",) if "case" in roles else _RECORDS
            return _the_same(utterance, name, slots, required=required) or _typed(utterance, name)
        tokens, spans = meant(utterance, [token for token in named if token.has(*_NUMBERED)] or named)
        values = [token.value for token in tokens]
        sorts, sort_spans = meant(utterance, utterance.having("is.debit", "is.credit"))
        kinds = {kind for token in sorts for kind in token.of("is") if kind in ("debit", "credit")}
        if name == "card" and len(kinds) == 1:
            values = [f"{token.value} {min(kinds)}" if token.has("person") else token.value for token in tokens]
            spans += sort_spans
        nouns = [t for t in utterance.having("noun") if utterance.after(t, "talk") in named and not t.has("is")]
        # Where a card's status describes it, the skill picks among the cards that it can change anyway.
        statuses = utterance.having("is.active", "is.locked", "is.blocked", "is.frozen") + utterance.saying("current")
        states = [token for token in statuses if utterance.after(token).has("card")]
        return one_of(values, [*spans, *spans_of([*nouns, *named, *states * (name == "card")])])

    return Slot(name, str, parse, about, from_asides=True, parameters={name: Annotated[Text, Field(description=about)]})


def _the_same(utterance: Utterance, name: str, slots: tuple[str, ...], *, required: bool) -> Found[str] | None:
    """ "Block it" and "her declines" mean the record of the turn before. "Declines this week" don't."""
    earlier = next((value for slot in slots if isinstance(value := utterance.context.get(slot), str)), None)
    pointers = utterance.having("pronoun") if required else utterance.saying(*_OF_ONE)
    pointers += [t for t in utterance.saying("the", "that", "this") if utterance.after(t).text in (*_RECORDS, "case")]
    is_named_aside = any(token.has(*_NUMBERED, "person", "case") for token in utterance.asides)
    for sort in utterance.having("is.debit", "is.credit") if name == "card" and earlier else ():
        if "card" not in utterance.context and not is_named_aside:  # "block the debit one"
            return Found(f"{earlier} {'debit' if sort.has('is.debit') else 'credit'}", [sort.span])
    return Found(earlier) if earlier and pointers and not is_named_aside else None


def _typed(utterance: Utterance, name: str) -> Found[str] | None:
    """Whatever answers the question, so that the reply says that there is no such record."""
    words = utterance.outside()
    if utterance.awaiting != name or not words or any(word.roles and not word.has("number") for word in words):
        return None
    return Found(utterance.typed((words[0].start, words[-1].end)), [word.span for word in words])


CUSTOMER = reference("customer", "A customer's id, e-mail address or name.", "person", "code")
CARD = reference("card", "A card's id or last four digits, or its holder.", *_NUMBERED, "person")
FEE = reference("fee", "A fee's id, or the customer, account or card charged.", *_NUMBERED, "person")
CASE = reference("case", "A case's reference, like KTXB-MQRD.", "case")
_maybe = partial(reference, required=False)
OF_CUSTOMER = _maybe("customer", "Only this customer's: an id, e-mail address or name.", "person", "code")
OF_ACCOUNT = _maybe("account", "A customer, or the id or last digits of an account or a card.", *_NUMBERED, "person")
