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
_AUXILIARIES = ("is", "are", "was", "were", "has", "have", "do", "does", "did")
_FEW = 2  # words


def _clauses(utterance: Utterance) -> tuple[list[Clause], list[Clause]]:
    """All of them, and those that ask for something. None of either where there is nothing to tell apart."""
    clauses: list[Clause] = list(cut(utterance.tokens, partial(_opens_a_clause, utterance)))
    if len(clauses) < 2:
        return [], []
    asking = [clause for clause in clauses if _is_a_request(clause)]
    is_plain = any(things_in(clause) or _has(clause, *VERBS, "rows", "pronoun", *ASKING[3:]) for clause in asking)
    terse = [each for each in clauses if _is_a_terse_request(each)]
    if is_plain or any(map(_is_put_as_one, terse)):
        terse = [each for each in terse if _is_put_as_one(each) or not (is_plain or _strange(each))]
    asking = [clause for clause in clauses if clause in asking or clause in terse]
    asking = asking or [clause for clause in clauses if opening(clause).has(*ASKING)][-1:]
    return clauses if asking else [], asking


def beside_the_requests(utterance: Utterance) -> tuple[list[Clause], list[Clause]]:
    """Those that may be talk, before the first and after it. There, a bare "sorry" may lead to a correction."""
    clauses, asking = _clauses(utterance)
    first = clauses.index(asking[0]) if asking else 0
    return clauses[:first], [clause for clause in clauses[first:] if clause not in asking and _says_something(clause)]


def requests_in(utterance: Utterance) -> list[Utterance]:
    """At least one. A fragment such as "and in May" or "not from savings" stays with the request beside it."""
    clauses, asking = _clauses(utterance)
    if not asking:
        return [utterance]
    requests: list[list[Token]] = [[]]
    asides: list[Token] = []
    # After a story, "what is it?" asks nothing by itself. The story is then read apart, to see what it leads to.
    is_empty = all(token.is_glue or token.text == "happened" for clause in asking for token in clause)
    is_empty = is_empty and not any(_has(clause, *VERBS, "sum") for clause in asking)
    # And after "everything in May but rent", "what's the total?" asks only about that.
    is_bare = not is_empty and all(token.is_glue and not token.has(*VERBS) for clause in asking for token in clause)
    for clause in clauses:
        is_later = clause[0].start > asking[0][0].start
        is_talk = clause[0].overlaps(utterance.talk) or (is_empty and not is_later and is_a_statement(clause))
        if is_talk and clause not in asking and not (is_bare and _has(clause, "is.spending")):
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
        goes_on = opening(rest).has(*_EXCLUDING) or _has(rest[:3], "set_aside") or _has(rest[:1], "but")
        is_apart = token.has("and", PAUSE, STOP) and not goes_on
        is_apart = is_apart and not (token.has("and") and any(each.text == "between" for each in tokens[:place][-3:]))
        if is_apart and _says_something(tokens[:place]) and _says_something(rest):
            yield utterance.part(tokens[:place], utterance.asides), utterance.part(tokens[place:], utterance.asides)


def opening(clause: Clause) -> Token:
    """The first word that is neither a greeting nor a link to what came before."""
    words = [token for token in clause if not token.has(PAUSE, STOP, QUOTE, "link")]
    return next((word for word in words if word.has(*_OPENERS, "relayed") or not word.is_glue), Token("", 0, 0))


def works_on_a_request(clause: Clause) -> bool:
    """By its form: it opens as a condition or a limit does, or it has a value or an operator and tells no story."""
    words = [token for token in clause if not token.has("and", "but")]
    is_a_limit = _has(words[:1], "narrowing") and any(token.text in ("the", "those") for token in words[1:2])
    if opening(clause).has("condition") or is_a_limit:
        return True
    if _has(clause, "past") or opening(clause).has("subject"):
        return False
    if is_a_statement(clause):  # as in "savings needs 50"
        return _has(clause, "amount") and all(token.roles for token in clause)
    is_bare = sum(not token.roles for token in clause) < _FEW and _has(clause, *VALUES, "topic", "average", "order")
    return is_bare or _has(clause, "payee", *_EXCLUDING)


def things_in(clause: Clause) -> list[Token]:
    """The words that could be a value of some slot."""
    return [token for token in clause if token.has(*_THINGS)]


def _has(clause: Clause, *roles: str) -> bool:
    return any(token.has(*roles) for token in clause)


def _says_something(clause: Clause) -> bool:
    return any(not token.is_glue or token.has(*VERBS, "is.spending") for token in clause)


def sentences(utterance: Utterance) -> Iterator[list[Token]]:
    return cut(utterance.tokens, lambda sentence, _: sentence[-1].has(STOP))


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
        is_a_pair = following.text == "i" and so_far[0].text in ("my", "the") and len(so_far) <= _FEW + 1
        return is_an_opener and not (following.has("determiner") or is_a_predicate or is_a_pair)
    if token.has("meanwhile"):  # it gives the reason for a change, but it narrows a question
        return _has(so_far, *VERBS) and not _has(so_far, "past", "sum") and following.has("subject")
    if token.has("because"):
        return following.has(*ASKING, *VERBS, "subject") or token.text != "so"
    # People run a story and a request together with no mark between them.
    is_a_question = token.text in ("what", "how much", "how many", "when", "which")
    if is_a_question and not _says_something(utterance.clause_from(token.end)):  # "the last premium how much"
        return False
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
    is_a_story = first.text in ("was", "had") or (first.text in _AUXILIARIES and clause[0].has("pronoun"))
    is_a_story |= first.text == "what" and any(one is first and _is_indefinite(its) for one, its in pairwise(clause))
    is_a_story = is_a_story and clause[-1].text != "?"
    asks = first.text == "could" or first.has(*ASKING, *VERBS)
    asks = (asks and not first.has("condition", "except", "keep") and not is_a_story) or _asks_when(clause, first)
    is_put_politely = _has(clause, "please") and not first.has("subject", *_LEADING_IN, *_EXCLUDING)
    wants_a_figure = _has(clause, "count", "average") and bool(things_in(clause)) and not _has(clause, "not")
    return (asks or is_put_politely or wants_a_figure) and _says_something(clause)


def _is_indefinite(token: Token) -> bool:
    return token.text.partition(" ")[0] in ("a", "an")


def _asks_when(clause: Clause, first: Token) -> bool:
    """ "When was I paid" does, and "when I am paid" is a condition."""
    following = next((token.text for token in clause if token.start >= first.end), "")
    return first.text == "when" and following.partition(" ")[0] in (*_AUXILIARIES, "will")


def _is_a_terse_request(clause: Clause) -> bool:
    """It has no verb, as in "savings balance?" or "biggest purchase in May"."""
    is_of_money = _has(clause, *_THINGS, "field.balance", "order", "sum", *["rows"] * (not _strange(clause)))
    return is_of_money and not is_a_statement(clause) and not opening(clause).has(*_EXCLUDING, "condition")


def _is_put_as_one(terse: Clause) -> bool:
    is_a_question = terse[-1].text == "?" and _has(terse, "date") and _has(terse, "is", "topic", "payee")
    is_a_figure = sum(_has(terse, role) for role in ("order", "date", "sum")) > 1
    return is_a_question or is_a_figure or _has(terse, "field.balance")


def _strange(clause: Clause) -> list[Token]:
    return [token for token in clause if not token.is_glue and not token.has(*_THINGS, "greeting", "rows")]


def is_a_statement(clause: Clause) -> bool:
    first = opening(clause)
    verbs = ("copula", "past", "reported", "relayed", "supposed")
    main = list(takewhile(lambda token: token is clause[0] or token.text not in ("that", "which"), clause))
    has_a_verb = any(token.has(*verbs) or token.text.endswith(("'s", "'re", "n't")) for token in main)
    return (first.has("subject", "because", "meanwhile") and not first.has("determiner")) or has_a_verb


def _only_says_when(clause: Clause) -> bool:
    """As in "do it every Friday" and "could that go out on the 1st?"."""
    is_of_it = any(token.text in ("it", "that", "this") for token in clause) or not _strange(clause)
    is_of_more = _has(clause, "lock", "past", "sum", "count", "list", "rows", "field", "own_account", "is.spending")
    return _has(clause, *TIMES) and is_of_it and not is_of_more and not opening(clause).text.startswith(("wh", "how"))


def _starts_another(so_far: Clause, clause: Clause) -> bool:
    """ "Take 50 out of savings and put it in checking" is one request, and so is "move 50. Do it once I'm paid"."""
    first = opening(clause)
    if first.has("not") or opening(so_far).has("not"):
        return True
    if first.has("move") and (_has(so_far, "move") or (_has(so_far, "amount") and not _has(so_far, *ASKING[1:]))):
        return _has(so_far, "amount") and _has(clause, "amount") and not _has(clause, "correction")
    is_of_it = any(one is first and one.text == "do" and its.has("pronoun") for one, its in pairwise(clause))
    if (_has(so_far, *VERBS) and is_of_it) or (_has(so_far, "move") and _only_says_when(clause)):
        return False
    if clause[0].has("but") and first.has("move") and not _has(so_far, *VERBS):  # "but toss any over 20"
        return False
    leans = first.has("correction", "narrowing", "follow_up", *_LEADING_IN, *_EXCLUDING)
    if so_far[-1].has(STOP) and _has(so_far, "date") and _has(clause, "date") and _has(clause, "is") and not leans:
        return True
    is_bare = all(token.is_glue or token.has("rows", "card", "group.holder", "move") for token in clause)
    adds_nothing = is_bare and not first.has("lock", "sum")
    return first.has(*ASKING, *VERBS) and not first.has("compare", "correction", "ranking") and not adds_nothing
