from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from counterfoil.assistant.slots.account_names import OWN_ACCOUNT
from counterfoil.assistant.slots.operators import operator_before
from counterfoil.assistant.slots.slot import Found, Slot
from counterfoil.assistant.slots.tokens import Token, cut_at_marks, spans_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.slots.values import Text
from counterfoil.banking.records import Card


@dataclass(frozen=True, slots=True)
class CardMention:
    ids: tuple[str, ...]
    """The cards that fit. Empty if the customer has no such card."""
    each: bool = False


async def _card(utterance: Utterance) -> Found[CardMention] | None:
    """A number that names no card of the caller's fits none, and never leaves the choice to the assistant."""
    cards = list(await utterance.books.cards_if_offered())
    accounts = {account.id: account.last4 for account in await utterance.books.accounts()}
    names = [token for token in utterance.tokens if _names_a_card(utterance, token)]
    every = [t for t in utterance.having("all") if t.text in ("all", "both", "every", "each") or not t.text.isascii()]
    others = utterance.having("other") if CARD.name in utterance.earlier else []
    if others or (names and CARD.name in utterance.earlier):  # "not that one, the other"
        others += [token for token in utterance.having("instead") if _refuses_that_one(utterance, token, names)]
    if others:
        cards = [card for card in cards if card.id not in CARD.load(utterance.earlier[CARD.name]).ids] or cards
    if not (names or every or others):
        return None
    fits = {token: {card for card in cards if _fits(token, card, accounts)} for token in names}
    denials = {token: denial for token in names if (denial := _denial_of(utterance, token))}
    wanted = [token for token in names if token not in denials]
    is_several = bool(wanted) and any(each.has("and") for each in utterance.between(wanted[0].end, wanted[-1].start))
    sets = [fits[token] for token in wanted]
    fitting = set[Card]().union(*sets) if is_several else set(cards).intersection(*sets)
    fitting = fitting.difference(*(fits[token] for token in denials))
    spans = spans_of([*names, *every, *others, *utterance.having("card"), *denials.values()])
    mention = CardMention(tuple(card.id for card in cards if card in fitting), bool(every) or is_several)
    return Found(mention, spans, missed=spans_of(_rivals_in_the_story(utterance, wanted)))


def _rivals_in_the_story(utterance: Utterance, named: list[Token]) -> list[Token]:
    """Where no card is named beside the verb, one in the talk around it may as well be meant."""
    clauses = cut_at_marks(utterance.tokens)
    is_the_verbs = any(set(named) & set(clause) for clause in clauses if any(token.has("lock") for token in clause))
    story = utterance.part(utterance.asides)
    return [] if is_the_verbs or not named else [token for token in story.tokens if _names_a_card(story, token)]


async def _card_in_a_report(utterance: Utterance) -> Found[CardMention] | None:
    """A story may name the card that is safe too, and none of its words is asked about. So the card is."""
    words = utterance.all_words()
    kinds = {kind for word in words for kind in word.of("is")} & {"debit", "credit"}
    is_of_several = len(kinds) > 1 or any(word.has("other") for word in words)
    return None if is_of_several and utterance.awaiting != CARD.name else await _card(utterance)


def _refuses_that_one(utterance: Utterance, denial: Token, names: list[Token]) -> bool:
    following = utterance.after(denial)
    return following.text.startswith(("that", "this")) and not any(
        operator_before(utterance, name, "instead") is denial for name in names
    )


def _denial_of(utterance: Utterance, token: Token) -> Token | None:
    """The "not" of "don't lock 1234" and "don't want 1234 locked" belongs to the verb. A leading "no" only corrects."""
    if utterance.after(token, "card").text == "alone" and utterance.before(token, "determiner").text == "leave":
        return Token("", utterance.before(token, "determiner").start, utterance.after(token, "card").end)
    denial = operator_before(utterance, token, "except", "not")
    if denial is None or denial.has("correction"):
        return None
    is_the_verbs = any(t.has("lock", "request", "copula") for t in utterance.between(denial.end, token.start))
    return None if denial.has("not") and is_the_verbs else denial


def _names_a_card(utterance: Utterance, token: Token) -> bool:
    is_a_count = len(token.text) == 1 or utterance.after(token).has("card")
    is_a_number = token.has("digits") or (token.has("number") and not is_a_count)
    is_an_amount = token.has("amount") and not utterance.having("lock") and utterance.awaiting != "card"
    is_an_account = token.has(OWN_ACCOUNT) and not token.has("any_card") and (token.value.certain or token.has("card"))
    return (is_a_number and not is_an_amount) or is_an_account or token.has("is.debit", "is.credit")


def _fits(token: Token, card: Card, accounts: dict[str, str]) -> bool:
    kinds = [kind for kind in token.of("is") if kind in ("debit", "credit")]
    if digits := token.of("last4") or ([token.text] if token.has("number", "digits") else []):
        return digits[0] in (card.last4, accounts.get(card.account)) and (not kinds or card.kind in kinds)
    return card.kind in kinds if kinds else card.account in token.value.ids


CARD: Slot[CardMention] = Slot(
    "card",
    CardMention,
    _card,
    "Which of their cards, as in `debit card`, `ending 1234` or `all`.",
    from_asides=True,
    parameters={"card": Annotated[Text, Field(description="An id from my_cards.")]},
    bind=lambda card=None: card and CardMention((card,)),
)
REPORTED_CARD = replace(CARD, parse=_card_in_a_report)
