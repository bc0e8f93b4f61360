"""A message as the classifier should see it. Which customer or case it names says nothing of what is asked."""

from counterfoil.assistant.skills.staff import references
from counterfoil.assistant.slots.slot import Span, Utterance
from counterfoil.banking.staff_reads import StaffReads
from counterfoil.banking.staff_records import Among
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


def _stand_ins(utterance: Utterance, records: StaffReads) -> dict[Span, str]:
    scope, stand_ins = utterance.scope, {}
    marked = references.known_customer(utterance, records) or references.marked_name(utterance, records)
    if marked and (" " in marked.value or records.customers_known_as(scope, [marked.value])):
        stand_ins |= dict.fromkeys(marked.spans, "[customer name]")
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
