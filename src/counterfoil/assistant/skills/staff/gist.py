"""A message as the classifier should see it. Which customer or case it names says nothing of what is asked."""

from counterfoil.assistant.skills.staff import references
from counterfoil.assistant.slots.slot import Found, Span, Utterance
from counterfoil.banking.staff_reads import StaffReads
from counterfoil.banking.staff_records import Among, Window
from counterfoil.base.threads import in_thread
from counterfoil.identity.permissions import Permission

_STAND_INS = {"card": "card 1234", "account": "account 1234", "transaction": "[transaction id]"}


async def gist_of(utterance: Utterance) -> str:
    """A customer's message is returned as it is."""
    if utterance.desk is None or not utterance.scope.can(Permission.READ_RECORDS):
        return utterance.text
    text, free_from = utterance.text, len(utterance.text)
    stand_ins = await in_thread(_stand_ins, utterance, utterance.desk.records)
    for (start, end), stand_in in sorted(stand_ins.items(), reverse=True):
        if end <= free_from:
            text, free_from = text[:start] + stand_in + text[end:], start
    return text


def _likely_name(utterance: Utterance, records: StaffReads) -> Found[str] | None:
    """Two words with capitals, or a part of some customer's name."""
    marked = references.marked_name(utterance, records)
    if marked is None or (" " in marked.value and not marked.value.islower()):
        return marked
    return marked if records.customers(utterance.scope, Window(1), marked.value.split()).items else None


def _stand_ins(utterance: Utterance, records: StaffReads) -> dict[Span, str]:
    scope = utterance.scope
    stand_ins: dict[Span, str] = {}
    if name := references.known_customer(utterance, records) or _likely_name(utterance, records):
        stand_ins |= dict.fromkeys(name.spans, "[customer name]")
    stand_ins |= dict.fromkeys(references.spans_of("[email]", utterance), "[customer name]")
    if case := references.case(utterance):
        stand_ins |= dict.fromkeys(case.spans, "[case reference]")
    says_what = any(
        word.text in utterance.vocabulary["card"] | utterance.vocabulary["account"] for word in utterance.words
    )
    for typed, stored in records.record_ids(scope, references.id_like(utterance)).items():
        stand_ins |= dict.fromkeys(references.spans_of(typed, utterance), _STAND_INS[records.kind_of(scope, stored)])
    for digits in references.last_fours(utterance)[:2]:
        if not says_what and int(digits.value) % 50 and records.count(scope, "cards", Among(last4=digits.value)):
            stand_ins |= dict.fromkeys(digits.spans, _STAND_INS["card"])
    return stand_ins
