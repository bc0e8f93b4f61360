"""Cuts a message into its requests, and sets the talk around them aside."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise, takewhile
from typing import TypeAlias

from counterfoil.assistant.slots.tagging import VALUES
from counterfoil.assistant.slots.tokens import PAUSE, QUOTE, STOP, Token, cut
from counterfoil.assistant.slots.utterance import Utterance

Clause: TypeAlias = Sequence[Token]

ASKING = ("request", "question", "list", "sum", "count", "average", "compare")
VERBS = ("move", "lock")
TIMES = ("date", "later", "group.day", "group.week", "group.month")

_THINGS = (*VALUES, "is", "topic", "payee")
_EXCLUDING = ("except", "set_aside", "including", "included")
_LEADING_IN = ("at", "from", "to", "before", "after", "since", "until", "between", "removing", "narrowing", "keep")
_MOODS = ("not", "supposed", "reported", "condition", "later")
_OPENERS = (*ASKING, *VERBS, *_MOODS, *_EXCLUDING, "subject", "at", "from", "to", "because", "correction", "follow_up")
_RETRACTING = (*VERBS, "not", "correction", "later", "request", "card", "until", "before", PAUSE)
_AUXILIARIES = ("is", "are", "was", "were", "has", "have", "do", "does", "did")
_FEW = 2  # words


def requests_in(utterance: Utterance) -> list[Utterance]:
    """At least one. A fragment such as "and in May" or "not from savings" stays with the request beside it."""
    if len(clauses := list(cut(utterance.tokens, partial(_opens_a_clause, utterance)))) < 2:
        return [utterance]
    asking = [clause for clause in clauses if _is_a_request(clause)]
    is_plain = any(things_in(clause) or _has(clause, *VERBS, "rows", "pronoun", *ASKING[3:]) for clause in asking)
    terse = [each for each in clauses if _is_a_terse_request(each)]
    if is_plain:
        terse = [each for each in terse if _has(each, "field.balance") or (_has(each, "order") and _has(each, "date"))]
    asking = [clause for clause in clauses if clause in asking or clause in terse]
    asking = asking or [clause for clause in clauses if opening(clause).has(*ASKING)][-1:]
    if not asking:
        return [utterance]
    requests: list[list[Token]] = [[]]
    asides: list[Token] = []
    small_talk = [token for sentence in sentences(utterance) if _is_small_talk(sentence, asking) for token in sentence]
    for clause, following in pairwise([*clauses, []]):
        is_later = clause[0].start > asking[0][0].start
        is_talk = _is_a_remark(clause, [*asides, *requests[-1]]) if is_later else _is_a_preamble(clause, following)
        ends_a_story = not (is_later or requests[-1]) and asides and clause[0].has("and") and clause[-1].has(STOP)
        is_talk = is_talk or clause[0] in small_talk or bool(ends_a_story and not things_in(clause))
        if is_talk and clause not in asking:
            asides += clause
        elif clause in asking and is_later and _starts_another(requests[-1], clause):
            requests.append(list(clause))
        else:
            requests[-1] += clause
    return [utterance.part(tokens, asides) for tokens in requests]


def halves(utterance: Utterance) -> Iterator[tuple[Utterance, Utterance]]:
    """Further places where one request might be two, as in "my balance and my last payment"."""
    tokens = utterance.tokens
    for place, token in enumerate(tokens):
        rest = tokens[place + 1 :]
        is_apart = token.has("and", PAUSE, STOP) and not opening(rest).has(*_EXCLUDING)
        if is_apart and _says_something(tokens[:place]) and _says_something(rest):
            yield utterance.part(tokens[:place], utterance.asides), utterance.part(tokens[place:], utterance.asides)


def opening(clause: Clause) -> Token:
    """The first word that is neither a greeting nor a link to what came before."""
    words = [token for token in clause if not token.has(PAUSE, STOP, QUOTE, "link")]
    return next((word for word in words if word.has(*_OPENERS, "relayed") or not word.is_glue), Token("", 0, 0))


def bears_on_a_request(clause: Clause) -> bool:
    """It is no story, and holds a value or a word that works on one."""
    is_a_story = _has(clause, "past") or opening(clause).has("subject")
    return not is_a_story and _has(clause, *VALUES, "topic", "payee", *_EXCLUDING, "average", "order", "out")


def things_in(clause: Clause) -> list[Token]:
    """The words that could be a value of some slot."""
    return [token for token in clause if token.has(*_THINGS)]


def _has(clause: Clause, *roles: str) -> bool:
    return any(token.has(*roles) for token in clause)


def _says_something(clause: Clause) -> bool:
    return any(not token.is_glue or token.has(*VERBS, "is.spending") for token in clause)


def sentences(utterance: Utterance) -> Iterator[list[Token]]:
    return cut(utterance.tokens, lambda sentence, _: sentence[-1].has(STOP))


def _is_small_talk(sentence: Clause, requests: Sequence[Clause]) -> bool:
    """A whole sentence beside the request, of some length, with no value in it and nothing that works on one."""
    is_apart = not any(request[0] in sentence for request in requests)
    counts = [token for token in sentence if token.has("number") and (token.text.isalpha() or _has(sentence, "past"))]
    things = [token for token in things_in(sentence) if token not in counts and not token.has("topic", "payee")]
    is_telling = things or _has(sentence, *_EXCLUDING, *_MOODS[1:], "lock", "correction")
    is_a_limit = opening(sentence).has("narrowing") or any(token.text in ("only", "not", "don't") for token in sentence)
    is_a_limit |= sentence[0].has("narrowing", "at")
    return is_apart and len(sentence) > 2 * _FEW + 1 and not (is_telling or is_a_limit)


def _opens_a_clause(utterance: Utterance, so_far: Clause, token: Token) -> bool:
    if so_far[-1].has(PAUSE, STOP):
        return True
    if all(each.has("link") for each in so_far):
        return False
    following = utterance.after(token, "also")
    if token.has("and", "but"):
        is_an_opener = following.has(*ASKING, *VERBS, "subject", "follow_up", "not", "relayed")
        is_a_predicate = following.text in _AUXILIARIES and utterance.after(following).has("not", "is", "narrowing")
        is_a_predicate |= following.text in ("won't", "can't", "didn't") and is_a_statement(so_far)
        return is_an_opener and not following.has("determiner") and not is_a_predicate
    if token.has("meanwhile"):  # it gives the reason for a change, but it narrows a question
        return _has(so_far, *VERBS) and not _has(so_far, "past", "sum") and following.has("subject")
    if token.has("because"):
        return following.has(*ASKING, *VERBS, "subject") or token.text != "so"
    # People run a story and a request together with no mark between them.
    is_a_question = token.text in ("what", "how much", "how many", "when", "which")
    if is_a_question and things_in(so_far) and _has(so_far, *ASKING[1:]):
        is_whole = following.has("question") or token.text.startswith("how")
        return so_far[-1].has("link") or (is_whole and not so_far[-1].has(*_EXCLUDING, "at", "than", "or"))
    is_after_a_story = is_a_question and is_a_statement(so_far) and not things_in(so_far) and len(so_far) > 2 * _FEW
    is_an_enquiry = is_after_a_story or token.key in ("how much", "how many", "whats")
    moods = _MOODS if things_in(so_far) or not is_an_enquiry else ()
    if so_far[-1].has("embedding"):
        return False
    goes_on = so_far[-1].has("determiner", "to") or so_far[-1].text == "i"
    is_a_fresh_start = is_an_enquiry or (token.has("request", "relayed") and not goes_on)
    if is_a_fresh_start and _has(so_far, "past") and not things_in(so_far) and len(so_far) > 2 * _FEW:
        return not _has(so_far, *_MOODS, *VERBS, "relayed")
    return is_a_fresh_start and not _has(so_far, *moods, *_EXCLUDING, *ASKING[1:], *VERBS, "narrowing")


def _is_a_request(clause: Clause) -> bool:
    first = opening(clause)
    if first.has("not", "relayed"):
        is_of_a_change = _has(clause, *VERBS) or (first.has("relayed") and _has(clause, "card"))
        return is_of_a_change and bool(things_in(clause))
    is_a_story = first.text in ("was", "had") and clause[-1].text != "?"
    asks = first.text == "could" or first.has(*ASKING, *VERBS)
    asks = (asks and not first.has("condition", "except", "keep") and not is_a_story) or _asks_when(clause, first)
    is_put_politely = _has(clause, "please") and not first.has("subject", *_LEADING_IN, *_EXCLUDING)
    wants_a_figure = _has(clause, "count", "average") and bool(things_in(clause)) and not _has(clause, "not")
    return (asks or is_put_politely or wants_a_figure) and _says_something(clause)


def _asks_when(clause: Clause, first: Token) -> bool:
    """ "When was I paid" does, and "when I am paid" is a condition."""
    following = next((token.text for token in clause if token.start >= first.end), "")
    return first.text == "when" and following.partition(" ")[0] in (*_AUXILIARIES, "will")


def _is_a_terse_request(clause: Clause) -> bool:
    """It has no verb, as in "savings balance?" or "biggest purchase in May"."""
    is_of_money = _has(clause, *_THINGS, "field.balance", "order", "sum", *["rows"] * (not _strange(clause)))
    return is_of_money and not is_a_statement(clause) and not opening(clause).has(*_EXCLUDING, "condition")


def _strange(clause: Clause) -> list[Token]:
    return [token for token in clause if not token.is_glue and not token.has(*_THINGS, "greeting", "rows")]


def is_a_statement(clause: Clause) -> bool:
    first = opening(clause)
    verbs = ("copula", "past", "reported", "relayed", "supposed")
    main = list(takewhile(lambda token: token is clause[0] or token.text not in ("that", "which"), clause))
    has_a_verb = any(token.has(*verbs) or token.text.endswith(("'s", "'re", "n't")) for token in main)
    return (first.has("subject", "because", "meanwhile") and not first.has("determiner")) or has_a_verb


def _is_only_a_mood(clause: Clause) -> bool:
    """ "Actually, don't" and "hypothetically" govern the request. "Not urgent" doesn't."""
    words = [token for token in clause if not token.has(PAUSE, STOP, "link")]
    first, second, *_ = *(word.text for word in words), "", ""
    is_reassurance = first in ("not", "no", "nothing") and second not in ("", "yet", "now", "right now", "really")
    is_reassurance = is_reassurance or (first.endswith("n't") and second in ("they", "you", "we"))  # only a tag
    is_bare = all(token.is_glue or token.has(*_MOODS, *VERBS) for token in words)
    return is_bare and _has(words, *_MOODS) and not is_reassurance and len(words) <= 3 * _FEW


def _excludes(clause: Clause) -> bool:
    """ "Ignore that" and "without the rent" do, and "I can't live without coffee" may. "Skip work" doesn't."""
    words = [token for token in clause if not token.has("determiner") or token.has("pronoun")]
    if _has(words, "removing") and _has(words, "out"):
        return True
    following = [other for one, other in pairwise([*words, *words[:1]]) if one.has(*_EXCLUDING)]
    return bool(following) and (_has(following, "pronoun") or bool(things_in(following)) or not is_a_statement(clause))


def _is_a_preamble(clause: Clause, following: Clause) -> bool:
    first, things, strange = opening(clause), things_in(clause), _strange(clause)
    if _is_only_a_mood(clause) or first.has("condition") or _excludes(clause):
        return False
    if things and (first.has("keep") or clause[0].text in ("of", "among", "out of")):
        return False
    if _has(clause, "chatting") and not things:
        return True
    if _has(clause, "pronoun", "same_period") and not (strange or is_a_statement(clause)):
        return False  # "Of that, how much was fuel?"
    if first.has("determiner") and not is_a_statement(clause) and any(each.text == "it" for each in following[:2]):
        return False  # "The check to the vet, has it cleared?"
    is_a_wish = _has(clause, "request") and (_has(clause, "not", "narrowing") or not _has(clause, "subject"))
    if is_a_wish and things and not _has(clause, "past", "to"):
        return False  # "I only want the days after the 12th. How much?"
    if is_a_statement(clause) or any(token.has("subject") and not token.has("determiner") for token in clause):
        is_an_amount_to_use = _has(clause, "amount") and not _has(clause, "past") and all(t.roles for t in strange)
        return not is_an_amount_to_use
    is_an_excuse = _has(clause[1:], "not") and strange and not (things or _has(clause, *VERBS, "pronoun", "narrowing"))
    if is_an_excuse and clause[-1].has(PAUSE, STOP):
        return True
    is_a_purpose = first.text == "to" and not things and not clause[-1].has(PAUSE)
    if following and (following[0].has("because") or (is_a_purpose and following[0].has("request"))):
        return True
    if first.has(*_LEADING_IN) and not clause[-1].has(STOP):
        return not (things or strange)
    if len(strange) >= _FEW and (clause[-1].has(STOP) or len(clause) > 2 * _FEW):
        return True
    is_a_label = strange and all(token in strange or token.has("link", "narrowing", PAUSE) for token in clause)
    return not (things or is_a_label)


def _is_a_remark(clause: Clause, before: Clause) -> bool:
    first, things = opening(clause), things_in(clause)
    strange = any(token.is_strange for token in clause)
    if clause[0].text in ("no", "nothing") and len(clause) > _FEW and not (things or _has(clause[1:3], *_RETRACTING)):
        return True  # a reassurance
    rest = [token for token in clause if not token.text.startswith("this ")]  # "this month" has begun
    if first.has("subject") and _has(clause, "not") and _has(clause, "handling") and not _has(rest, *VERBS, *VALUES):
        return True  # a reason
    if _is_only_a_mood(clause) or first.has("condition") or _excludes(clause) or not _says_something(clause):
        return False
    if _has(clause, "amount") and (not strange or not is_a_statement(clause)):
        return False
    if _has([*before[-2 * _FEW :], *clause], "thanks") and not things and not _has(clause, "later", "narrowing"):
        return True  # or a signature
    denies = _has(clause, "not") and things and not _has(clause, "past")
    is_of_them = clause[0].has("but") and things and clause[1:] and clause[1].text.startswith("they")
    narrows = denies or is_of_them or first.has("correction") or any(token.text == "only" for token in clause)
    verb = next((token for token in clause if not token.has("link")), first)
    gerunds = [token for token in (first, verb) if token.text.endswith("ing")]
    is_loose = any(not token.has(*_LEADING_IN, "above", *_MOODS, "is", "all") for token in gerunds)
    is_tacked_on = clause[0].has("and", "or", "but") or first.has(*_LEADING_IN, "not")
    return (is_a_statement(clause) or is_loose) and not narrows and not (is_tacked_on and not first.has("subject"))


def _only_says_when(clause: Clause) -> bool:
    """As in "do it every Friday" and "could that go out on the 1st?"."""
    is_of_it = any(token.text in ("it", "that", "this") for token in clause) or not _strange(clause)
    is_of_more = _has(clause, "lock", "past", "sum", "count", "list", "rows", "field", "own_account", "is.spending")
    return _has(clause, *TIMES) and is_of_it and not is_of_more and not opening(clause).text.startswith(("wh", "how"))


def _starts_another(so_far: Clause, clause: Clause) -> bool:
    """ "Take 50 out of savings and put it in checking" is one request, and so is "show my payments, largest first"."""
    first = opening(clause)
    if first.has("not") or opening(so_far).has("not"):
        return True
    if _has(so_far, "move") and first.has("move"):
        return _has(so_far, "amount") and _has(clause, "amount") and not _has(clause, "correction")
    if _has(so_far, "move") and _only_says_when(clause):
        return False
    leans = first.has("correction", "narrowing", "follow_up", *_LEADING_IN, *_EXCLUDING)
    if so_far[-1].has(STOP) and _has(so_far, "date") and _has(clause, "date") and _has(clause, "is") and not leans:
        return True
    is_bare = all(token.is_glue or token.has("rows", "card", "group.holder") for token in clause)
    adds_nothing = is_bare and not first.has("lock", "sum")
    return first.has(*ASKING, *VERBS) and not first.has("compare", "correction", "ranking") and not adds_nothing
