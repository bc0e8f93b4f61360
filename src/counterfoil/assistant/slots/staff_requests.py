"""What an operator says of a request: why it is made, and which fee is to go back, and how much of it."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile

from counterfoil.assistant.slots.operators import meant, operator_before
from counterfoil.assistant.slots.slot import Found, Slot, one_of
from counterfoil.assistant.slots.tagging import VALUES
from counterfoil.assistant.slots.tokens import PAUSE, STOP, Span, Token, spans_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.slots.values import Text, sums_of
from counterfoil.base.patterns import regex
from counterfoil.language.folding import fold

_WHY = regex(
    r"\b(?:(?:because|cos|coz|(?:since|as)(?= (?:s?he|they|it|we|the|her|his|their)\b))(?! of\b)|"
    r"(?:the |my )?reason(?: is| being)? ?[:=-]?|"
    r"(?=(?:because of|due to|owing to|as an? (?!draft)|(?:for|out of) goodwill)\b))"
    r" *(?P<why>\w.*)",
    re.DOTALL,
)
_LONGEST_NAME = 3  # words


async def _reason(utterance: Utterance) -> Found[str] | None:
    """Values and conditions in it are left for the other slots, or to be asked about."""
    if not (found := _WHY.search(fold(utterance.message))):
        return None
    after = utterance.with_asides().between(found.start())
    clause = takewhile(lambda t: t.start < found.start("why") or not t.has(PAUSE, STOP, "but"), after)
    words = [token for token in clause if not token.has(*VALUES, "later", "condition", "draft")]
    return Found(utterance.message[found.start("why") :].strip(" ."), spans_of(words))


def _is_the_noun(token: Token) -> bool:
    return token.text.rpartition(" ")[2] in ("fee", "fees", "charge", "charges")


def _describing(utterance: Utterance, noun: Token) -> list[Token]:
    """ "Paper statement", in "her £3 paper statement fee"."""

    def describes(word: Token) -> bool:
        is_a_name = word.has(*VALUES, "code", "move", "lock", "not", "order", "share", "in_full", "is.refund")
        leading = utterance.before(word)
        is_a_verb = leading.text in ("", "to") or leading.has("link", "request", "please", PAUSE, STOP)
        return word.has("fee") or not (word.is_glue or is_a_name or is_a_verb)

    return list(takewhile(describes, reversed(utterance.between(0, noun.start))))[:_LONGEST_NAME][::-1]


async def _fee_name(utterance: Utterance) -> Found[str] | None:
    names: list[str] = []
    spans: list[Span] = []
    for noun in filter(_is_the_noun, utterance.tokens):
        words = _describing(utterance, noun)
        cause = utterance.after(utterance.after(noun), "determiner")
        words += [cause] if utterance.after(noun).text == "for" and cause.has("fee") else []
        words += [noun] if " " in noun.text else []
        denial = words and operator_before(utterance, min(words, key=lambda word: word.start), "instead")
        spans += spans_of([*words, denial] if denial else words)
        names += [" ".join(word.text for word in words)] if words and not denial else []
    if not spans:  # "the overdraft one", or "refund the interest"
        sorts, spans = meant(utterance, utterance.having("fee"))
        names = [" ".join(word.text for word in sorts)] if sorts else []
    return one_of(names, spans)


@dataclass(frozen=True, slots=True)
class _Amounts:
    of_the_fee: list[Token]
    to_refund: list[Token]
    spans: list[Span]


async def _amounts(utterance: Utterance) -> _Amounts:
    """In "£10 of the £25 fee", the one with an article or the noun beside it is the fee's own."""

    def is_the_fees(amount: Token) -> bool:
        leading = utterance.before(amount)
        is_before_the_noun = any(
            amount is utterance.before(next(iter(_describing(utterance, noun)), noun))
            for noun in filter(_is_the_noun, utterance.tokens)
        )
        is_after_it = leading.text in ("of", "for") and _is_the_noun(utterance.before(leading))
        return is_before_the_noun or is_after_it or (leading.has("determiner") and leading.text not in ("that", "a"))

    tokens, spans = meant(utterance, utterance.having("amount"))
    own = list(filter(is_the_fees, tokens))
    return _Amounts(own, [token for token in tokens if token not in own], spans)


async def _fee_amount(utterance: Utterance) -> Found[Decimal] | None:
    found = await utterance.once(_amounts)
    return one_of([each.value for each in sums_of(found.of_the_fee)], found.spans)


async def _refund(utterance: Utterance) -> Found[Decimal] | None:
    found = await utterance.once(_amounts)
    # "Reduce the fee to 10" names what is to stay.
    if levels := [t for t in found.to_refund if utterance.before(t).text.endswith("to") and not utterance.earlier]:
        return Found(None, missed=spans_of(levels))
    if kept := [token for token in found.to_refund if operator_before(utterance, token, "except", "keep")]:
        return Found(None, missed=spans_of(kept))
    return one_of([each.value for each in sums_of(found.to_refund)], found.spans)


async def _percent(utterance: Utterance) -> Found[Decimal] | None:
    shares = [token for token in utterance.having("share", "percent") if not utterance.before(token).has("number")]
    values = [token.value if token.has("percent") else Decimal(100) / int(token.of("share")[0]) for token in shares]
    return one_of(values, spans_of(shares))


REASON: Slot[str] = Slot("reason", Text, _reason, "Why the change is asked for. The checker reads it.")
FEE_NAME: Slot[str] = Slot("called", str, _fee_name, "What the fee is for, such as `overdraft`.")
FEE_AMOUNT: Slot[Decimal] = Slot("amount", Decimal, _fee_amount)
REFUND: Slot[Decimal] = Slot("refund", Decimal, _refund)
PERCENT: Slot[Decimal] = Slot("percent", Decimal, _percent)
