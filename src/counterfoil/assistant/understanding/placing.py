"""Reads a request as one skill's, and finds the words that nothing took."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from pydantic import JsonValue

from counterfoil.assistant.dialogue import Filling, Mood, Task
from counterfoil.assistant.skills.skill import Skill, Tier
from counterfoil.assistant.slots.slot import Filled, read_slots
from counterfoil.assistant.slots.tagging import VALUES
from counterfoil.assistant.slots.tokens import PAUSE, STOP, Span, Token, words_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.understanding.catalogue import Catalogue
from counterfoil.assistant.understanding.clauses import opening
from counterfoil.assistant.understanding.harmless_words import (
    HARMLESS,
    HARMLESS_IN_A_CHANGE,
    HARMLESS_LENIENTLY,
)
from counterfoil.assistant.understanding.mood import MOOD_WORDS, declines, mood_of
from counterfoil.base.threads import in_thread
from counterfoil.language.stems import stem

# No example can vouch for these. An operator counts wherever a value follows it.
_NEVER_TALK = (*VALUES, "code", "except", "set_aside", "percent", "foreign_money", "institution")
_OPERATORS = ("not", "above", "below", "at_least", "at_most", "before", "after", "until", "since")
_TELLING = (
    "is", "topic", "payee", "noun", "field", "order", "ordinal", "step", "share", "than", "average",
    "count", "or_more", "or_less", "including", "included",
)  # fmt: skip
_TELLING_IN_A_CHANGE = ("later", "keep", "reach", "left", "more", "less", "in_full", "twice", "thrice", "group")
_TELLING_IN_A_QUERY = ("group", "sum", "rest", "removing")
# The due date itself answers "how many days until it's due?" and "is it before the 20th?".
_ANSWERED_BY_THE_FACT = ("until", "count", "group.day", "order.largest", "order.smallest", "reach")
_HELD_AGAINST_THE_FACT = ("amount", "percent", "date", "before", "above", "below")
_MOST_LET_GO = 4
_TALK_HERE = (*MOOD_WORDS, "card", "rows", "having")


@dataclass(frozen=True, slots=True)
class Placed:
    skill: Skill
    filling: Filling = field(default_factory=Filling)
    spans: Sequence[Span] = ()
    """What the slots took, but for those that take any words."""
    unplaced: tuple[str, ...] = ()
    mood: Mood = "request"
    left: Collection[Token] = ()
    """The tokens of `unplaced`."""
    missed: Sequence[Span] = ()
    """Of those, what a slot knows to matter."""

    def task(self, intent: str = "", *, unsure: bool = False) -> Task:
        task = Task(skill=self.skill.name, intent=intent or self.skill.intents[0], unsure=unsure)
        return task.filled(self.filling).but(unplaced=self.unplaced, mood=self.mood)


async def place(catalogue: Catalogue, skill: Skill, utterance: Utterance) -> Placed:
    """An unknown word is unplaced by default. That is the safeguard: no list of dangerous words is ever complete."""
    filled = await read_slots(skill.slots, utterance)
    if skill.takes_any_words:
        return Placed(skill, filled.filling, filled.spans)
    if skill.service:
        return _for_a_service(skill, utterance, filled)
    is_a_change = skill.tier is Tier.WRITE
    own_words = catalogue.words[skill.family] | (catalogue.words["fragment"] if utterance.earlier else set())
    taken = [*filled.taken, *(_purpose(utterance) if "target" in filled.filling.names else ())]
    free = (t for t in utterance.tokens if not (t.overlaps(taken) or _is_talk(utterance, t, own_words, skill)))
    left = {*free, *(token for token in (*utterance.tokens, *utterance.asides) if token.overlaps(filled.missed))}
    mood = mood_of(utterance, taken) if is_a_change else "request"
    if is_a_change and kind_of_amount(filled.filling) != "exact":
        left |= {token for token in utterance.asides if token.has("amount")}
    if "target" in (slot.name for slot in skill.slots) and not {"source", "target"} <= filled.filling.names:
        # An account in the talk around it may be the side that the request leaves open.
        named = {token.value.ids for token in utterance.having("own_account")}
        left |= {t for t in utterance.asides if t.has("own_account") and t.value.certain and t.value.ids not in named}
    if mood != "request":
        left = {token for token in left if not token.has("not", "later", "date")}
    return Placed(skill, filled.filling, filled.spans, _phrases(utterance, left), mood, left, filled.missed)


def _for_a_service(skill: Skill, utterance: Utterance, filled: Filled) -> Placed:
    """People ask for one by telling their story, which five examples can't vouch for and which narrows nothing.

    Its approval card shows all that will be asked of the bank, so a figure that no field took is only named.
    """
    fields = skill.service.fields if skill.service else ()
    will_ask_when = any(each.type == "date" and each.name not in filled.filling.names for each in fields)
    figures = utterance.having("amount", "percent", *["date"] * (not will_ask_when))
    spare = [token for token in figures if not (token.overlaps(filled.taken) or token.has("number"))]
    filling = filled.filling.but(ignored=_phrases(utterance, [t for t in spare if not utterance.is_today(t)]))
    is_declined = skill.service and declines(utterance, skill.service.title)
    return Placed(skill, filling, filled.spans, mood="negated" if is_declined else "request")


async def without_the_harmless(catalogue: Catalogue, placed: Placed, utterance: Utterance) -> Placed:
    """For a request that its slots bear out. Its last few words are let go only if all of them are surely talk."""
    is_a_change = placed.skill.tier is Tier.WRITE
    if not (catalogue.word_weights and placed.spans and 0 < len(placed.left) <= _MOST_LET_GO):
        return placed
    telling = () if placed.skill.tier is Tier.REFERENCE else (*_TELLING, *_TELLING_IN_A_CHANGE * is_a_change)
    telling += _TELLING_IN_A_QUERY if placed.skill.usual_query else ()
    for token in placed.left:
        is_a_name = utterance.before(token).text and utterance.typed(token.span).istitle()
        is_a_name = is_a_name and not utterance.before(token).has(STOP, PAUSE)
        is_a_comparative = utterance.after(token).text == "than"
        if is_a_name or is_a_comparative or token.has(*_NEVER_TALK, *_OPERATORS, *telling):
            return placed
        if not is_a_change and _stands_as_an_operator(utterance, token):
            return placed
    weights = await in_thread(catalogue.word_weights.of, utterance.message)
    for token in placed.left:
        # Just before "over 50" or "smallest" stands a verb or a word of emphasis, unless the weight says otherwise.
        leads_in = utterance.after(token).has("above", "below", "between", "at_least", "at_most", "order")
        bar = HARMLESS_IN_A_CHANGE if is_a_change else HARMLESS_LENIENTLY if leads_in else HARMLESS
        if any(weight >= bar for span, weight in weights.items() if token.overlaps([span])):
            return placed
    return replace(placed, filling=placed.filling.but(ignored=placed.unplaced), unplaced=(), left=())


def _stands_as_an_operator(utterance: Utterance, token: Token) -> bool:
    """As in "which broke 100", "but toss any over 20", and the follow-up "tack May on"."""
    leading, following = utterance.before(token), utterance.after(token)
    opens_an_edit = leading.has("but") or (not leading.text and bool(utterance.earlier))
    is_narrowed_by_it = any(
        token in utterance.clause_from(each.end) and utterance.before(each).has(PAUSE)
        for each in utterance.having("narrowing")
    )
    return following.has("amount") or is_narrowed_by_it or (opens_an_edit and following.has("determiner", *VALUES))


async def weighed_leniently(catalogue: Catalogue, placed: Placed, utterance: Utterance) -> Placed:
    """For a sure request whose reply names its answer. A word is let go unless it may well matter."""
    if not 0 < len(placed.left) <= _MOST_LET_GO:
        return placed
    weights = await in_thread(catalogue.word_weights.of, utterance.message) if catalogue.word_weights else {}
    is_yes_or_no = opening(utterance.tokens).has("copula", "modal")

    def matters(token: Token) -> bool:
        if token.overlaps(placed.missed) or token.has("institution"):
            return True
        if token.has(*_ANSWERED_BY_THE_FACT, *_HELD_AGAINST_THE_FACT * is_yes_or_no):
            return False
        if token.has("date", "digits", "own_account"):
            return not (token.has("own_account") and token.value.ids)
        return not weights or any(w >= HARMLESS_LENIENTLY for span, w in weights.items() if token.overlaps([span]))

    left = set(filter(matters, placed.left))
    filling = placed.filling.but(ignored=() if left else placed.unplaced)
    return replace(placed, filling=filling, unplaced=_phrases(utterance, left), left=left)


def _is_talk(utterance: Utterance, token: Token, own_words: Collection[str], skill: Skill) -> bool:
    is_a_change = skill.tier is Tier.WRITE
    has_accounts = any(slot.name in ("accounts", "source", "card") for slot in skill.slots)
    if utterance.is_today(token):
        return True
    if token.has("own_account") and (not token.value.certain or token.has("any_card")) and token.has("card"):
        return True
    if token.has("own_account") and not token.has("proper") and token.key in own_words and not has_accounts:
        return True
    if token.has("not") and not is_a_change and _denies_nothing(utterance, token):
        return True
    is_of_a_payment = token.has("is.in", "is.out", "is.direct_deposit") and " " in token.text
    if token.has(*_NEVER_TALK) or (skill.name == "balances" and is_of_a_payment):
        return False
    following = utterance.after(token, "determiner")
    operates = token.has("not") or is_a_change or not (following.is_glue or (token.has("is") and not following.text))
    if not token.is_glue and token.has(*_OPERATORS) and operates:
        return False
    if token.is_glue or token.has(*_TALK_HERE) or (is_a_change and token.has("move", "lock")):
        return True
    if token.has("including", "included") and utterance.before(token).has("date") and not following.text:
        return True
    # To a query, "refunded" and "refunds" may differ. To a change, "blocked" is only the passive of "block".
    stems = () if skill.usual_query else set(map(stem, own_words))
    words = [
        word for word in utterance.lexicon.tag(words_of(token.text)[:1]) + words_of(token.text)[1:] if not word.is_glue
    ]
    return all(word.key in own_words or stem(word.key) in stems for word in words or [token])


def _denies_nothing(utterance: Utterance, token: Token) -> bool:
    """As in "the count, not the amount", "not that, savings" and "my check hasn't cleared"."""
    is_bare = all(word.is_glue or word.has("count", "rows") for word in utterance.clause_from(token.end))
    is_of_a_check = utterance.having("cheque") and utterance.after(token).text.startswith("clear")
    is_set_off = utterance.before(token).has(PAUSE, "or") or utterance.after(token, "pronoun").has(PAUSE)
    return bool(is_of_a_check and token.key in ("hasnt", "didnt")) or (is_bare and is_set_off)


def _purpose(utterance: Utterance) -> list[Span]:
    """What the money is for changes nothing, once it is plain where it goes."""
    spans, is_inside = [], False
    for token in utterance.tokens:
        is_inside = token.text == "for" or (is_inside and not token.has(PAUSE, STOP, "and", "but"))
        if is_inside and not token.has(*VALUES, "later", "not", "condition") and token.text != "for":
            spans.append(token.span)
    return spans


def kind_of_amount(filling: Filling) -> JsonValue:
    amount = filling.slots.get("amount")
    return amount.get("kind", "exact") if isinstance(amount, dict) else "exact"


def _phrases(utterance: Utterance, left: Collection[Token]) -> tuple[str, ...]:
    runs = (list(run) for is_left, run in groupby((*utterance.tokens, *utterance.asides), left.__contains__) if is_left)
    return tuple(dict.fromkeys(utterance.typed((run[0].start, run[-1].end)) for run in runs))
