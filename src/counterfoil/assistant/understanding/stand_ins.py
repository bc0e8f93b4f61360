"""A message with its names made plain, for a classifier that has never seen them and for the documents."""

from collections.abc import Mapping

from counterfoil.assistant.slots.account_names import OWN_ACCOUNT
from counterfoil.assistant.slots.tokens import Token, keys_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.banking.records import Account
from counterfoil.base.patterns import regex
from counterfoil.language.spelling import is_slip

_KINDS = {"credit_card": "credit card", "loan": "loan", "certificate": "term deposit", "savings": "savings account"}
_RECORDS = {"in.cards": "card 1234", "in.accounts": "account 1234", "in.transactions": "[transaction id]"}
_BY_NAME = r"\b(?i:this is|my name is|i'm|i am)(?: [A-Z][a-z]+){1,2}\b(?: (?:from|at|with)(?: [A-Z][\w']+){1,3})?"
_AN_INTRODUCTION = regex(
    rf"(?:\band )?(?:{_BY_NAME}|\b(?i:my name is|my name's) \w+(?: [A-Z]\w+)?|"
    r"\b(?i:my|the)(?! new| old)(?: \w+){1,3} is \[[^\]]*\]|"
    r"(?:^|(?<=[,.] ))(?:\w+:? ){1,3}(?<!\bto )\[(?:PIN|date of birth|national id|account ending \d+)\])"
    r"(?:[,.]| and\b)?"
)
_OPENS_WITH_A_NAME = regex(rf"(?:\w+,? ){{0,2}}{_BY_NAME}(?:[,.]| and\b|$)")
_AN_ADDRESS = regex(r"(?<!\bto)(?<!\bis) \[address\]")
_FEW = 3  # words


async def gist_of(utterance: Utterance) -> str:
    """ "How is Nest Egg doing" becomes "How is savings account doing". Slips are mended."""
    plain = {token: _KINDS.get(its.kind, "checking account") for token, its in (await _named(utterance)).items()}
    says_what = utterance.having("card", "account")
    for token in utterance.tokens:
        if token.has("person", "case"):
            plain[token] = "[customer name]" if token.has("person") else "[case reference]"
        elif token.has("record") or (token.has("digits") and not says_what):
            plain[token] = next((_RECORDS[role] for role in token.roles if role in _RECORDS), _RECORDS["in.cards"])
        elif any(map(_is_mended, keys_of(utterance.typed(token.span)), token.key.split())):
            plain.setdefault(token, token.text)
    text = _with(utterance, plain)
    is_a_part = utterance.text.strip() != utterance.message.strip()
    if is_a_part and _AN_INTRODUCTION.fullmatch(text.strip()):
        return "hello"
    return _without_who_they_are(text) if utterance.having("request") or _OPENS_WITH_A_NAME.match(text) else text


def _is_mended(typed: str, word: str) -> bool:
    return typed != word and typed.isascii() and is_slip(typed, word)


def _without_who_they_are(text: str) -> str:
    """A name, a PIN or an address that comes with a request says nothing of what is wanted, and reads as if it did."""
    rest = _AN_ADDRESS.sub("", _AN_INTRODUCTION.sub("", text)).strip(" ,;.")
    if len(rest.split()) > _FEW:
        return rest
    return (rest or "hello") if _OPENS_WITH_A_NAME.match(text) else text


async def with_products(utterance: Utterance) -> str:
    """The documents know an account by its product, and never by the customer's nickname for it."""
    named = await _named(utterance)
    nicknames = [token for token, account in named.items() if (account.nickname or "\0").casefold() in token.text]
    return _with(
        utterance, {token: named[token].product for token in nicknames if utterance.after(token).has("account")}
    )


async def _named(utterance: Utterance) -> dict[Token, Account]:
    tokens = [t for t in utterance.having("proper") if t.value.certain and t.value.ids and not t.has("last4")]
    accounts = {account.id: account for account in await utterance.books.accounts()} if tokens else {}
    return {token: accounts[token.value.ids[0]] for token in tokens}


def _with(utterance: Utterance, stand_ins: Mapping[Token, str]) -> str:
    text = utterance.text
    for token in sorted(stand_ins, key=lambda token: -token.start):
        rest = text[token.end :].removeprefix(" account" if token.has(OWN_ACCOUNT) else "")
        text = text[: token.start] + stand_ins[token] + rest
    return text.strip(" ,;")
