"""Whether a message asks for a change now, or only speaks of one.

The rules here go by its grammar. A classifier, trained on `moods/`, also reads the whole of it. Either can stop a card.
"""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from counterfoil.assistant.dialogue import Mood
from counterfoil.assistant.slots.tagging import VALUES
from counterfoil.assistant.slots.timing import names_a_charge
from counterfoil.assistant.slots.tokens import PAUSE, QUOTE, STOP, Span, Token, keys_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.understanding.clauses import TIMES, VERBS, opening
from counterfoil.identity.permissions import Permission
from counterfoil.language.stems import stem

UNREAL = ("supposed", "reported", "relayed", "condition")
MOOD_WORDS = ("past", *UNREAL)

MOODS = Path(__file__).with_name("moods")
NO_REQUEST = "no_request"
KINDS_OF_MOOD = (NO_REQUEST, "request")
JUDGED = ("transfer", "lock_card", "unlock_card")
"""The skills that its examples are about."""
LIKELY_NO_REQUEST = 0.65
"""From this chance on, the person is asked. docs/figures.md has how often it errs."""

_ANOTHER_TIME = ("condition", "later", "date", "is.weekend", "is.workday")
_BEFORE_A_VERB = ("want", "wanna", "need", "wish", "you", "to", "actually", "really")


def mood_of(utterance: Utterance, taken: Sequence[Span]) -> Mood:
    """`taken` are the words that slots hold, such as the "not" of "200, not 250"."""
    free = [token for token in utterance.tokens if not (token.overlaps(taken) or names_a_charge(utterance, token))]
    is_staff = utterance.scope.can(Permission.READ_STAFF_DOCUMENTS)
    if any(token.has("not") and (not token.has("correction") or _denies_a_change(utterance, token)) for token in free):
        return "negated"
    if _ends_by_taking_it_back(utterance):
        return "supposed"
    reporting = ("reported",) if is_staff else ("reported", "relayed")
    if any(token.has(*reporting) for token in free) or _is_quoted(utterance, is_staff=is_staff):
        return "reported"
    if any(token.has("supposed") and not _is_a_wish(utterance, token, is_staff=is_staff) for token in free):
        return "supposed"
    if any(token.text in ("what", "why") and utterance.after(token).text == "?" for token in free):
        return "question"
    if any(token.text == "already" and not utterance.clause_from(token.end, "past", "pronoun") for token in free):
        return "past"
    if mood := _by_its_opening(utterance, free, is_staff=is_staff):
        return mood
    gone = [t for t in utterance.having("date") if _is_gone_by(t) or utterance.is_today(t)]
    is_put_off = any(token.has(*_ANOTHER_TIME) and token not in gone for token in free)
    return "later" if is_put_off or _is_put_off_aside(utterance, taken) else "request"


def _is_gone_by(date: Token) -> bool:
    return date.text.startswith(("yesterday", "last"))


def _ends_by_taking_it_back(utterance: Utterance) -> bool:
    """A word like "wait" or "actually" leads to another value. After the last, it may call the whole thing off."""
    last = max((end for _, end in utterance.spans(*VALUES, "card", "share", "twice")), default=len(utterance.message))
    later = [token for token in utterance.with_asides().between(last) if not token.has(PAUSE, STOP, "please")]
    return any(token.has("second_thought") for token in (later[:-1] if utterance.earlier else later))


def declines(utterance: Utterance, title: str) -> bool:
    """ "Don't close it" and "I don't want to close it" decline a service. "I don't want it any more" asks for one."""
    verbs = {stem(key) for key in keys_of(title)[:1]}
    for denial in utterance.having("not"):
        is_a_wish = denial.key in ("dont", "do not", "never", "not", "no need", "no longer")
        is_an_order = denial.key in ("dont", "do not") and all(
            token.has("please", "correction", PAUSE) for token in utterance.between(0, denial.start)
        )
        following = keys_of(utterance.message[denial.end :])
        verb = next((key for key in following if key not in _BEFORE_A_VERB), "")
        is_a_story = following[:1] in (["have"], ["know"], ["use"], ["want"], ["need"], ["like"], ["live"])
        is_of_a_thing = following[:1] in (["want"], ["need"]) and verb in ("a", "an", "another", "new", "more")
        if (is_a_wish and (stem(verb) in verbs or is_of_a_thing)) or (is_an_order and not is_a_story):
            return True
    return False


def _is_a_wish(utterance: Utterance, modal: Token, *, is_staff: bool) -> bool:
    """As in "could my card be locked, please?", and in what staff say that a customer should have."""
    if modal.text == "could":
        return bool(utterance.having("please"))
    is_stated = bool(utterance.before(modal).text) and not utterance.saying("?")
    return modal.text in ("should", "ought") and is_stated and (is_staff or bool(utterance.earlier))


def _denies_a_change(utterance: Utterance, token: Token) -> bool:
    """ "No transfer, please" and the Spanish "no pagues" do, and "no, transfer 50" doesn't."""
    following = utterance.after(token)
    is_a_verb = (bool(following.text) and not following.roles) or following.text in ("money", "moving", "need")
    return is_a_verb or following.has("is.transfer", "is.payment", "is.spending")


def _is_quoted(utterance: Utterance, *, is_staff: bool) -> bool:
    start = utterance.tokens[0].start
    leading = [token for token in utterance.asides if token.end <= start and not token.is_glue]
    is_introduced = not is_staff and bool(leading) and leading[-1].has("reported", "relayed")
    verbs = utterance.having(*VERBS)
    quotes = [token for token in (*utterance.asides, *utterance.tokens) if token.has(QUOTE)]
    return is_introduced or (bool(verbs) and any(quote.start < verbs[0].start for quote in quotes))


def _by_its_opening(utterance: Utterance, free: Sequence[Token], *, is_staff: bool) -> Mood | None:
    first = opening(_after_the_when(utterance, free))
    is_an_order = first.has(*VERBS) and not first.has("past", "gerund")
    is_asked = first.has("request") and not first.text.startswith(("i was", "i wonder", "wondering"))
    if utterance.awaiting or is_an_order or is_asked:
        return None
    for wish in utterance.having("relayed") if is_staff else ():
        is_for_a_change = any(t.text in ("to", "for") for t in utterance.between(wish.end)[:2])
        if is_for_a_change and wish.text != "wanted":
            return None
    is_a_correction = utterance.earlier and (utterance.having("correction", "more", "less") or first.has("follow_up"))
    if any(token.has("past") and not (is_a_correction and token.is_glue) for token in free):
        return "past"
    leading = next((token for token in utterance.tokens if not token.has("link")), None)
    if utterance.earlier and leading not in free and not utterance.saying("?"):
        return None  # "Friday is better"
    if first.text.startswith("how"):
        return None if first.has("follow_up") else "question"
    is_an_imperative = first.text in ("do", "have") and not utterance.after(first).has("subject", "talk")
    is_an_imperative |= first.text == "do" and utterance.after(first).text in ("it", "that", "this")
    if first.has("question") and not is_an_imperative:
        return None if first.text == "do" and utterance.after(first).has("determiner") else "question"
    wants = utterance.having("request", "to_after", "relayed", "please")
    wants += utterance.saying("can", "should") if is_staff else []
    verbs = [*utterance.having(*VERBS), *utterance.saying("halve", "double", "triple")]
    has_an_order = any(utterance.before(verb).has(PAUSE, STOP, "and", "because") for verb in verbs)
    is_a_statement = first.has("subject") and not (first.has("determiner") and not _has_a_verb(utterance))
    if first.has("gerund") or (verbs and not wants and all(verb.has("gerund") for verb in verbs)):
        return "supposed"
    return "reported" if is_a_statement and not (wants or has_an_order or is_a_correction) else None


def _after_the_when(utterance: Utterance, free: Sequence[Token]) -> Sequence[Token]:
    """ "Every Friday I move 50" is a statement, and "on Friday I'd like 50 moved" a request."""

    def leads_in(token: Token) -> bool:
        is_taken = token not in free and not token.has("own_account", "amount", "card")
        return is_taken or token.has("at", "link", "all", "determiner", PAUSE)

    leading = list(takewhile(leads_in, utterance.tokens))
    times = [place for place, token in enumerate(leading) if token.has(*TIMES) and token not in free]
    return utterance.tokens[times[-1] + 1 :] if times else utterance.tokens


def _has_a_verb(utterance: Utterance) -> bool:
    verbs = [token for token in utterance.having(*VERBS) if not utterance.before(token).has("determiner")]
    return bool(verbs or utterance.saying("is", "are"))


def _is_put_off_aside(utterance: Utterance, taken: Sequence[Span]) -> bool:
    """As in "Lock my card. I'd like it done on Friday."""
    asides = utterance.part(token for token in utterance.asides if not token.overlaps(taken))
    is_of_the_request = bool(asides.saying("it", "it's", "that", "this"))
    is_over = asides.having("past") or any(map(_is_gone_by, asides.having("date")))
    is_a_reason = asides.having("not") and asides.having("handling")  # "I'm not using it this month"
    times = [t for t in asides.having("later", "condition", "date") if not (is_a_reason and t.text.startswith("this "))]
    is_timed = not all(map(utterance.is_today, times))
    return is_of_the_request and is_timed and not is_over
