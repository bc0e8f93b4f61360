"""The customer's accounts that a request is about, and the two sides of a transfer."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Annotated, Literal

from pydantic import Field

from counterfoil.assistant.slots.account_names import NAMING_WORDS, OWN_ACCOUNT, Mention
from counterfoil.assistant.slots.filters import OWN, read_filters
from counterfoil.assistant.slots.operators import operator_before
from counterfoil.assistant.slots.queries import own_transactions
from counterfoil.assistant.slots.slot import Found, Parser, Slot
from counterfoil.assistant.slots.tokens import PAUSE, STOP, Span, Token, spans_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.slots.values import Text
from counterfoil.queries.subjects import OWN_TRANSACTIONS

Side = Literal["from", "to"]
AccountId = Annotated[Text, Field(description="An id from my_accounts.")]

_SIDES: tuple[Side, ...] = ("from", "to")


async def _named(utterance: Utterance) -> Found[tuple[Mention, ...]] | None:
    """For a skill that runs no query, an ordinary word that is also a nickname is the account."""
    tokens = {str(token.start): token for token in utterance.having(OWN_ACCOUNT)}
    plain = (replace(t, roles=frozenset({OWN_ACCOUNT}), value=Mention(t.value.ids)) for t in tokens.values())
    filters = read_filters(utterance.claimed(plain), OWN_TRANSACTIONS).kept if tokens else []
    named = [(tokens[at], each.negated) for each in filters if each.field == OWN for at in each.values if at in tokens]
    meant = [(token, out) for token, out in named if token.value.certain or token.has("card") or not token.has("is")]
    return await _accounts(utterance, meant)


async def _searched(utterance: Utterance) -> Found[tuple[Mention, ...]] | None:
    found = await utterance.once(own_transactions)
    return await _accounts(found.utterance, found.accounts)


async def _accounts(utterance: Utterance, named: list[tuple[Token, bool]]) -> Found[tuple[Mention, ...]] | None:
    spans = [token.span for token, _ in named]
    spans += [t.span for token, out in named if out and (t := operator_before(utterance, token, "not", "except"))]
    wanted, left_out = ([token for token, out in named if out is side] for side in (False, True))
    accounts = [account for account in await utterance.books.accounts() if account.status == "active"]
    if (others := utterance.having("other")) and wanted[1:]:
        return Found(None, spans, missed=spans_of(others))
    if others:
        ids = wanted[0].value.ids if wanted else tuple(account.id for account in accounts)
        return Found((Mention(ids, other=True),), [*spans, *(token.span for token in others)])
    if left_out and not wanted:
        ids = tuple(each for token in left_out for each in token.value.ids)
        return Found(tuple(Mention((a.id,)) for a in accounts if a.id not in ids) if ids else (Mention(()),), spans)
    if not wanted:
        every, plural = utterance.having("all"), utterance.having("accounts")
        if every and not utterance.outside() and not plural:
            return Found((Mention((), each=True),) if utterance.awaiting == "accounts" else (), [every[0].span])
        of_each = [t for t in utterance.having("by") if utterance.after(t, "talk", "determiner") in plural]
        return Found((), [token.span for token in (*plural, *of_each)]) if plural else None
    mentions: list[Mention] = []
    for token in wanted:
        is_plural = utterance.after(token).has("accounts") or token.text.endswith(" accounts")
        each = [Mention((account.id,)) for account in accounts if is_plural and account.id in token.value.ids]
        mentions += each or [token.value]
    return Found(tuple(mentions), spans)


async def _sides(utterance: Utterance) -> tuple[dict[Side, Token], list[Span]]:
    """The accounts of a transfer, and all the words that were placed with them."""
    accounts, named = await utterance.books.accounts(), [*utterance.having(OWN_ACCOUNT), *_strangers(utterance)]
    named += _pointed_at(utterance)
    denials = {token: denial for token in named if (denial := operator_before(utterance, token, "instead"))}
    debts = {account.id for account in accounts if account.is_debt}
    sides, unmarked, spans = _marked_sides(utterance, [token for token in named if token not in denials], debts)
    unmarked = [token for token in unmarked if not operator_before(utterance, token, "keep")]  # "leave savings alone"
    unmarked = [token for token in unmarked if not _is_only_spoken_of(utterance, token)]
    left = tuple(account.id for account in accounts if not any(account.id in token.value.ids for token in denials))
    for token, side in product(denials, _SIDES):
        # "Wedding, not Bills" takes the side that Bills had. With no other name, that side is open again.
        before = utterance.earlier.get("source" if side == "from" else "target")
        if side not in sides and before and SOURCE.load(before).ids == token.value.ids:
            sides[side] = unmarked.pop() if unmarked else replace(token, value=Mention(left, other=True))
    if len(unmarked) == 1 and len(sides) < 2:
        sides["from" if "to" in sides or (not sides and utterance.awaiting == "source") else "to"] = unmarked[0]
    if sides.keys() == {"to"} and (told := _source_in_the_story(utterance, {*debts, *sides["to"].value.ids})):
        sides["from"] = told
    for token, side in product(denials, _SIDES):
        if not utterance.earlier.get("source" if side == "from" else "target"):
            sides.setdefault(side, replace(token, value=Mention(left, other=True)))
    spans += utterance.spans("to_after", "from_after", "is.in", "is.out") if sides else []
    spans += [word.span for token in sides.values() if (word := _word_that_leads_to(utterance, token)).has("supposed")]
    return sides, [*spans, *spans_of([*denials, *denials.values(), *sides.values()])]


def _is_only_spoken_of(utterance: Utterance, account: Token) -> bool:
    """ "Savings has enough" and "savings can wait" don't move it to the other side of a card that is drawn."""
    following = utterance.after(account, "account")
    is_a_verb = following.is_strange or following.has("copula", "modal", "having", "past", "supposed", "correction")
    return bool(utterance.earlier and following.text) and is_a_verb and not following.has("to", "from")


def _source_in_the_story(utterance: Utterance, ruled_out: set[str]) -> Token | None:
    """As in "savings is full, so move 50 of it". In a longer story, "it" may be a bonus or a refund."""
    is_one_clause = not any(token.has(PAUSE, STOP, "and", "but") for token in utterance.asides[:-1])
    told = [token for token in utterance.asides if token.has(OWN_ACCOUNT, "is", "amount")]
    if not (utterance.saying("of it") and is_one_clause and len(told) == 1 and told[0].has(OWN_ACCOUNT)):
        return None
    return told[0] if told[0].value.certain and ruled_out.isdisjoint(told[0].value.ids) else None


def _marked_sides(
    utterance: Utterance, named: list[Token], debts: set[str]
) -> tuple[dict[Side, Token], list[Token], list[Span]]:
    """The sides that the words settle, the accounts that have none, and the names that were only said again."""
    sides: dict[Side, Token] = {}
    unmarked, repeated = [], []
    for token in named:
        side = _marked_side(utterance, token, is_debt=bool(token.value.ids) and debts.issuperset(token.value.ids))
        is_known = any(token.value.ids == other.value.ids for other in sides.values())
        if side is None:
            unmarked.append(token)
        elif side not in sides:
            sides[side] = token
        elif any(each.has("correction") for each in utterance.between(sides[side].end, token.start)):
            repeated.append(sides[side])
            sides[side] = token
        elif token.value.ids == sides[side].value.ids or (is_known and utterance.having("reach", "keep", "left")):
            repeated.append(token)  # "so that there is 500 in savings"
        elif side == "to" and "from" not in sides and _is_in(utterance, sides["to"]) and not _is_in(utterance, token):
            sides = {"from": sides["to"], "to": token}  # "the money in savings, into checking"
    repeated += [token for token in unmarked if any(token.value.ids == other.value.ids for other in sides.values())]
    return sides, [token for token in unmarked if token not in repeated], spans_of(repeated)


def _is_in(utterance: Utterance, account: Token) -> bool:
    """It may be where the money is, or where it is wanted."""
    return utterance.before(account, "determiner").text.endswith("in")


def _strangers(utterance: Utterance) -> Iterator[Token]:
    """ "To my landlord", "to Sam" and "to 9999" name no account, and must not leave the choice to the assistant."""
    has_its_amount = any(t.value.currency for t in utterance.having("amount")) and not utterance.having("reach", "keep")
    for token in utterance.tokens:
        is_marked = utterance.before(token).has("determiner") or utterance.typed(token.span).istitle()
        is_a_name = (token.is_strange and is_marked) or (token.has("number") and token.text[3:] and has_its_amount)
        if is_a_name and utterance.before(token, "determiner").text in ("to", "into", "from"):
            yield Token(token.text, *token.span, frozenset({OWN_ACCOUNT}), Mention(()))


def _pointed_at(utterance: Utterance) -> Iterator[Token]:
    """ "From there" and "into it" mean the one account that the turn before was about."""
    spoken_of = ACCOUNTS.load(utterance.context.get(ACCOUNTS.name) or [])
    for token in utterance.saying("there", "it", "that", "that one") if len(spoken_of) == 1 else ():
        if utterance.before(token).text in ("from", "out of", "to", "into") and not utterance.after(token).has("date"):
            yield replace(token, roles=frozenset({OWN_ACCOUNT}), value=spoken_of[0])


def _word_that_leads_to(utterance: Utterance, name: Token) -> Token:
    """ "From", in "from my other account ending in 1234"."""
    word = utterance.before(name, "determiner", "other")
    while word.has("account", "numbered") or word.text.partition(" ")[0] in NAMING_WORDS:
        word = utterance.before(word, "determiner", "other")
    return word


def _marked_side(utterance: Utterance, token: Token, *, is_debt: bool) -> Side | None:
    following = [token, *utterance.between(token.end, utterance.after(token, "account").end)]
    marker = _word_that_leads_to(utterance, token)
    if following[-1].text == "down to":
        return "to" if is_debt else "from"
    for side in _SIDES if marker.text not in ("from", "out of") else ():
        if any(word.has(f"{side}_after") for word in following):
            return side
    leading = utterance.before(marker, "determiner", "left")
    if marker.text in ("in", "on") and leading.has("amount") and operator_before(utterance, leading, "keep"):
        return "from"
    if marker.has("in_full") or marker.of("share") or marker.text in ("of", "off", "off of"):
        return "to" if is_debt else "from"
    if marker.text == "with" and utterance.after(token, "account").text in ("on", "as", "at", "being"):
        return None
    if marker.text.endswith((" out of", " from")) or (marker.has("from") and not marker.has("to")):
        return "from"
    is_topped_up = marker.text == "top" and utterance.after(token, "account").has("reach", "more")
    if marker.has("to") or marker.text.endswith((" into", " to")) or is_topped_up:
        return "to"
    # "Savings is where it should come from"
    rest = utterance.clause_from(token.end, "and", "not")
    last = [word for each in rest for word in ([OWN_ACCOUNT] if each.has(OWN_ACCOUNT) else each.text.split())][2:][-1:]
    return "from" if last == ["from"] else "to" if last and last[0] in ("to", "in", "into", "go") else None


def _side(name: str, side: Side, about: str) -> Slot[Mention]:
    async def parse(utterance: Utterance) -> Found[Mention] | None:
        sides, spans = await utterance.once(_sides)
        return Found(sides[side].value if side in sides else None, spans) if spans else None

    def bind(**given: str) -> Mention | None:
        return Mention(tuple(given.values())) if given else None

    return Slot(name, Mention, parse, about, parameters={f"{side}_account": AccountId}, bind=bind)


def _accounts_slot(parse: Parser[tuple[Mention, ...]]) -> Slot[tuple[Mention, ...]]:
    def bind(account: str | None = None) -> tuple[Mention, ...] | None:
        return (Mention((account,)),) if account else None

    about = "Which of their accounts, as in `savings` or `all but the credit card`."
    return Slot("accounts", tuple[Mention, ...], parse, about, parameters={"account": AccountId}, bind=bind)


ACCOUNTS = _accounts_slot(_named)
"""Empty for "all my accounts"."""
SEARCHED_ACCOUNTS = _accounts_slot(_searched)
"""The same slot beside a query, where "bills" is more likely a category than a nickname."""
SOURCE = _side("source", "from", "The account that the money leaves.")
TARGET = _side("target", "to", "The account that the money goes to.")
