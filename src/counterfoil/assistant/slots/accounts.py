from typing import Literal

from counterfoil.assistant.slots.mentions import Mention, Placed, find_mentions
from counterfoil.assistant.slots.phrases import closing_phrase, find_phrases, opening_phrase
from counterfoil.assistant.slots.slot import Found, Slot, Utterance, words_of

Side = Literal["from", "to"]
_SIDES: tuple[Side, ...] = ("from", "to")


async def _accounts(utterance: Utterance) -> Found[tuple[Mention, ...]] | None:
    placed = _not_negated(utterance, await find_mentions(utterance))
    placed = [name for name in placed if not _is_only_a_word(utterance, name)]
    every = list(find_phrases(utterance.words, utterance.vocabulary["all"]))
    if others := list(find_phrases(utterance.words, utterance.vocabulary["other"])):
        ids = placed[0].mention.ids if placed else tuple(account.id for account in await utterance.books.accounts())
        return Found((Mention(ids, other=True),), [*others, *((name.start, name.end) for name in placed)])
    if not placed:
        plural = list(find_phrases(utterance.words, utterance.vocabulary["accounts"]))
        if every and utterance.awaiting == "accounts" and not plural and not utterance.words_outside(every):
            return Found((Mention((), each=True),), every)
        return Found((), [*every, *plural]) if plural or (every and not utterance.words_outside(every)) else None
    mentions = []
    for name in placed:
        after = [word for word in utterance.words if word.start >= name.end]
        if name.mention.ids and opening_phrase(after, utterance.vocabulary["accounts"]):
            mentions += [Mention((account,), name.mention.certain) for account in await _open(utterance, name.mention)]
        else:
            mentions.append(name.mention)
    return Found(tuple(mentions), [*every, *((name.start, name.end) for name in placed)])


async def _open(utterance: Utterance, mention: Mention) -> list[str]:
    accounts = await utterance.books.accounts()
    return [account.id for account in accounts if account.id in mention.ids and account.status == "active"]


def _not_negated(utterance: Utterance, placed: list[Placed]) -> list[Placed]:
    """Drops "savings" from "checking, not savings"."""
    vocabulary = utterance.vocabulary
    skipped = vocabulary["articles"] | vocabulary["from"] | vocabulary["to"]

    def is_negated(name: Placed) -> bool:
        clause = words_of(utterance.text[: name.start].rpartition(",")[2])
        return bool(closing_phrase([word for word in clause if word.text not in skipped], vocabulary["negations"]))

    return [name for name in placed if not is_negated(name)]


def _is_only_a_word(utterance: Utterance, name: Placed) -> bool:
    """Like "spending" in "my total spending", for somebody with an account of that nickname."""
    typed, vocabulary = utterance.text[name.start : name.end], utterance.vocabulary
    before = [word for word in utterance.words if word.end <= name.start]
    is_a_name = name.mention.certain or (before and typed.istitle()) or closing_phrase(before, vocabulary["balance_of"])
    return name.is_nickname and not is_a_name and typed.casefold() in vocabulary["money_talk"]


async def _sides(utterance: Utterance) -> dict[Side, Placed]:
    """An account with no "from" or "to" takes the side that was asked for, or else the one left over."""
    sides: dict[Side, Placed] = {}
    unmarked = []
    for name in _not_negated(utterance, await find_mentions(utterance)):
        side = _marked_side(utterance, name)
        if side and side not in sides:
            sides[side] = name
        elif side == "to" and "from" not in sides:  # "the money in savings, into checking"
            sides = {"from": sides["to"], "to": name}
        elif not side:
            unmarked.append(name)
    order: list[Side] = ["from", "to"] if len(unmarked) > 1 or utterance.awaiting == "source" else ["to", "from"]
    sides |= dict(zip((side for side in order if side not in sides), unmarked, strict=False))
    return sides | {side: stranger for side in order if side not in sides and (stranger := _stranger(utterance, side))}


def _stranger(utterance: Utterance, side: Side) -> Placed | None:
    """ "To my landlord" and "to Sam" name no account, and must not be taken as leaving the choice to the assistant."""
    vocabulary = utterance.vocabulary
    general = vocabulary["account"] | vocabulary["fillers"] | vocabulary["articles"] | vocabulary["in_full"]
    for marker, first, second in zip(utterance.words, utterance.words[1:], [*utterance.words[2:], None], strict=False):
        name = second if first.text in vocabulary["articles"] else first
        if marker.text in vocabulary[f"plainly_{side}"] and name and name.text not in general:
            is_a_name = name is second or utterance.text[name.start : name.end].istitle()
            if is_a_name and name.text.isalpha():
                return Placed(Mention(()), name.start, name.end, 0)
    return None


def _marked_side(utterance: Utterance, name: Placed) -> Side | None:
    vocabulary = utterance.vocabulary
    skipped = vocabulary["articles"]
    before = [word for word in utterance.words if word.end <= name.start and word.text not in skipped]
    after = [word for word in utterance.words if word.start >= name.end][:2]
    for side in _SIDES:
        if any(word.text in vocabulary[f"{side}_after"] for word in after):
            return side
    return next((side for side in _SIDES if closing_phrase(before, vocabulary[side])), None)


def _side(name: str, side: Side) -> Slot[Mention]:
    async def parse(utterance: Utterance) -> Found[Mention] | None:
        placed = (await _sides(utterance)).get(side)
        return Found(placed.mention, [(placed.start, placed.end)]) if placed else None

    return Slot(name, Mention, parse)


ACCOUNTS: Slot[tuple[Mention, ...]] = Slot("accounts", tuple[Mention, ...], _accounts)
"""Empty for "all my accounts"."""
SOURCE = _side("source", "from")
TARGET = _side("target", "to")
