"""Whether a message about a service asks for it, asks about it, or asks how an earlier request stands."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import takewhile

from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.understanding.clauses import is_a_statement, opening, requests_in
from counterfoil.base.patterns import regex
from counterfoil.knowledge.search.question import read_parts, tidy

_ASKS_THE_WAY = regex(
    r"\b(?:(?:how|where|who) (?:do|can|could|would|should|might|may) (?:i|we|you|one)|(?:how|where) to|"
    r"what (?:do|should|would|must) (?:i|we) (?:(?:need|have) to )?do|"
    r"what (?:is|are|would be) the (?:\w+ )?(?:way|process|procedure|steps)|"
    r"is there (?:a|any|some) ?way|(?:is (?:it|that|this)|would (?:it|that) be) possible|"
    r"(?:am i|would i be|are you) able)\b"
)
_ASKS_IF_ALLOWED = regex(r"^(?:can|could|may) (?:i|we)\b[^.,]*\b(?:if|without|while|even|still|early|free)\b")
_ASKS_HOW_IT_STANDS = regex(
    r"\b(?:(?<!you )(?<!still )(?:have|has|did) (?:you(?! (?:got )?(?:any|an?)\b)|the bank|my|our)|"
    r"(?:was|were) (?:my|our)|(?:status|progress) of|any (?:news|update|word)|what happened (?:to|with)|"
    r"still waiting)\b"
)
_A_DOCUMENT = regex(
    r"\b(?:terms|conditions|polic(?:y|ies)|agreements?|rules|tariffs?|disclosures?|privacy notice|(?:fine|small) print|"
    r"(?:fees?|prices?|charges) (?:schedule|list|sheet|table|guide)|"
    r"(?:schedule|list|table) of (?:\w+ ){0,2}(?:fees|prices)|your (?:\w+ ){0,2}(?:fees|charges|prices))\b"
)
_ASKS_TO_READ = regex(r"^(?:\w+ ){0,4}(?:send|e-?mail|copy|read|explain|look at|download)\b")
_ASKS_TO_BE_TOLD = regex(r"^(?:\w+ ){0,3}(?:tell me (?:more )?about|explain|(?:information|details) (?:on|about))\b")
_OF_THEIR_OWN = regex(r"\b(?:my|our|(?:i|we)(?:'ve| have| was| were)? (?:paid|pay|got|had|been|charged))\b")
_TERSE = 4  # words
# A service has none of these, but may well change one.
_OF_NO_SERVICE = {"address", "phone", "most", "largest_sum", "least", "rate"}


class Asks(Enum):
    FOR_IT = auto()
    PERHAPS_FOR_IT = auto()
    """It only tells what happened, as "my card has snapped" and "I ordered checks on Monday" both do."""
    SOMETHING = auto()
    """A question, which may be a way of asking for it: "do you do coin bags?"."""
    A_FACT = auto()
    """Its fee, how long it takes, and the like."""
    ANOTHER_FACT = auto()
    """One that only shares its words, as the overdraft fee does with a refund of it."""
    HOW_IT_STANDS = auto()


def what_it_asks(utterance: Utterance, examples: Sequence[str]) -> Asks:
    text, parts = tidy(utterance.text, str), requests_in(utterance)
    firsts = [opening(part.tokens) for part in parts]
    is_a_question = any(first.has("question", "sum", "count") and not first.has("request") for first in firsts)
    is_a_question |= text.endswith("?") and not utterance.having("request", "please")
    is_a_question |= read_parts(text)[0].asking.startswith(("what", "which")) and not utterance.having("please")
    asks_the_way = bool(_ASKS_THE_WAY.search(text))
    asking = (part.part(takewhile(lambda token: not token.has("embedding"), part.tokens)) for part in parts)
    facts = {fact for part in asking for fact in _facts_asked(tidy(part.text, str))}
    of_its_examples = (_facts_asked(tidy(each, str)) for each in examples)  # read only where a fact is asked
    if (of_a_service := facts - _OF_NO_SERVICE) and of_a_service.difference(*of_its_examples):
        return Asks.A_FACT
    whole = utterance.all_words()  # "the address and phone number of" may be halved
    is_yours = any("your" in text.partition(word)[0].split()[-2:] for word in ("address", "phone") if word in text)
    is_a_branchs = is_yours or (utterance.saying("address", "phone") and any(token.has("premises") for token in whole))
    if (facts and is_a_question and not asks_the_way) or (is_a_branchs and not utterance.saying("my", "our", "new")):
        return Asks.ANOTHER_FACT
    if asks_for_a_document(utterance) and not any(_A_DOCUMENT.search(each.lower()) for each in examples):
        return Asks.ANOTHER_FACT
    if _ASKS_HOW_IT_STANDS.search(text) and not asks_the_way and (is_a_question or not utterance.having("request")):
        return Asks.HOW_IT_STANDS
    is_supposed = any(first.has("supposed", "condition") and not first.has("request") for first in firsts)
    is_a_question |= bool(_ASKS_TO_BE_TOLD.search(text) or utterance.saying("whether"))
    if _ASKS_IF_ALLOWED.search(text) or (not asks_the_way and (is_a_question or is_supposed)):
        return Asks.SOMETHING
    is_told = " " not in text or any(is_a_statement(part.tokens) for part in parts)
    is_wished = asks_the_way or any(not utterance.before(t).has("not") for t in utterance.having("request", "please"))
    return Asks.PERHAPS_FOR_IT if is_told and not is_wished else Asks.FOR_IT


def asks_for_a_document(utterance: Utterance) -> bool:
    """To see what the bank publishes, or its fees as a whole. "The fees I paid" and "my agreement" are their own."""
    text = tidy(utterance.text, str)
    if not (named := _A_DOCUMENT.search(text)) or _OF_THEIR_OWN.search(text) or utterance.having("date", "amount"):
        return False
    is_only_named = text[: named.start()] in ("", "the ", "all ") and len(text[named.end() :].split()) < _TERSE
    return bool(is_only_named or utterance.having("list") or _ASKS_TO_READ.search(text))


def _facts_asked(text: str) -> set[str]:
    return {part.attribute.name for part in read_parts(text) if part.attribute} - {"method"}
