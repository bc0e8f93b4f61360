from dataclasses import dataclass

from counterfoil.assistant.slots.mentions import find_mentions
from counterfoil.assistant.slots.phrases import find_phrases
from counterfoil.assistant.slots.slot import Found, Slot, Span, Utterance
from counterfoil.language.quantities import find_last_four


@dataclass(frozen=True, slots=True)
class CardMention:
    ids: tuple[str, ...]
    """The cards that fit. Empty if the customer has no such card."""
    each: bool = False


async def _card(utterance: Utterance) -> Found[CardMention] | None:
    cards = list(await utterance.books.cards_if_offered())
    spans: list[Span] = []
    accounts = {account.id: account.last4 for account in await utterance.books.accounts()}
    own = {card.last4 for card in cards}
    digits = {(found.start, found.end): found.value for found in find_last_four(utterance.text)}
    digits |= {(word.start, word.end): word.text for word in utterance.words if word.text in own}
    if digits:
        spans += digits
        cards = [card for card in cards if {card.last4, accounts.get(card.account)} & set(digits.values())]
    kinds = {kind: list(find_phrases(utterance.words, utterance.vocabulary[kind])) for kind in ("debit", "credit")}
    if bool(kinds["debit"]) != bool(kinds["credit"]) and not digits:
        spans += kinds["debit"] + kinds["credit"]
        cards = [card for card in cards if kinds[card.kind]]
    for placed in await find_mentions(utterance):
        if placed.mention.certain and (linked := [card for card in cards if card.account in placed.mention.ids]):
            spans.append((placed.start, placed.end))
            cards = linked
    every = list(find_phrases(utterance.words, utterance.vocabulary["all"]))
    if not spans and not every:
        return None
    spans += find_phrases(utterance.words, utterance.vocabulary["card"])
    return Found(CardMention(tuple(card.id for card in cards), bool(every)), spans + every)


CARD: Slot[CardMention] = Slot("card", CardMention, _card)
