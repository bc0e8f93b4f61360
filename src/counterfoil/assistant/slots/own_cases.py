"""Which of their own cases a customer means. A bank names its requests, so the words are matched, not known."""

import re
from collections.abc import Sequence

from counterfoil.approvals.approval import Approval
from counterfoil.assistant.slots.slot import Found, Slot
from counterfoil.assistant.slots.tokens import lexicon_for, words_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.base.patterns import regex
from counterfoil.cases.case import Case, CaseKind
from counterfoil.language.stems import stem

_REFERENCE = regex(r"\b([b-df-hj-np-tv-xz]{4})[- ]?([b-df-hj-np-tv-xz]{4})\b", re.IGNORECASE)
_MOOD = ("not", "past", "supposed", "reported", "relayed", "later")
_KINDS = {
    CaseKind.DISPUTE: "dispute claim chargeback fraud investigation disputa reclamación reclamo aclaración বিরোধ",
    CaseKind.REQUEST: "request solicitud petición অনুরোধ অনুরোধের অনুরোধটি",
    CaseKind.HAND_OFF: "complaint callback queja অভিযোগ অভিযোগের",
}
_SPELLINGS = {"cheque": "check", "chequebook": "check book", "checkbook": "check book"}


async def _matter(utterance: Utterance) -> Found[str]:
    """From "my" or "the" on, a "not" or a "yesterday" describes the case. Before it, it bears on what is asked."""
    start = min((token.start for token in utterance.having("determiner")), default=len(utterance.message))
    taken = [t for t in utterance.tokens if not t.has("condition") and (t.start >= start or not t.has(*_MOOD))]
    return Found(utterance.message, [token.span for token in taken])


MATTER: Slot[str] = Slot("matter", str, _matter, "The words that name the case or request.", open_ended=True)


def references_in(text: str) -> list[str]:
    return ["-".join(halves).upper() for halves in _REFERENCE.findall(text)]


def cases_meant(text: str, cases: Sequence[Case], languages: tuple[str, ...]) -> list[Case]:
    """By reference, or else those that share the most words with it, or else those of the kind that it names."""
    if references := references_in(text):
        return [case for case in cases if case.id in references]
    said = _stems(text, languages)
    kinds = {kind: _stems(words, languages) for kind, words in _KINDS.items()}
    particular = said.difference(*kinds.values())
    named = {kind for kind, words in kinds.items() if words & said}
    fits = [(len(particular & _stems(_description(case), languages)), case.kind in named) for case in cases]
    if any(map(any, fits)):
        return [case for case, fit in zip(cases, fits, strict=True) if fit == max(fits)]
    return [] if CaseKind.DISPUTE in named else list(cases)


def requests_meant(text: str, requests: Sequence[Approval], languages: tuple[str, ...]) -> list[Approval]:
    """Of those with no case: the ones that share the most words with it, or else all, if it speaks of requests."""
    said = _stems(text, languages)
    fits = [len(said & _stems(f"{each.sheet.title} {each.reference or ''}", languages)) for each in requests]
    if references_in(text) or not (any(fits) or said & _stems(_KINDS[CaseKind.REQUEST], languages)):
        return [each for each in requests if each.reference in references_in(text)]
    return [each for each, fit in zip(requests, fits, strict=True) if fit == max(fits)]


def _description(case: Case) -> str:
    if case.payment:
        return f"{case.payment.payee} {case.payment.amount} {case.reason.replace('_', ' ')}"
    return f"{case.title or ''} {case.reason.replace('_', ' ')}"


def _stems(text: str, languages: tuple[str, ...]) -> set[str]:
    text = re.sub(r"\w+", lambda word: _SPELLINGS.get(word[0].lower().removesuffix("s"), word[0]), text)
    tokens = lexicon_for(languages).tag(words_of(text))
    return {stem(word) for token in tokens if not token.is_glue for word in token.key.split()}
