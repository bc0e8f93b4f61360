"""Asks the classifier what a message wants, a second time if a name that it has never seen may have thrown it."""

from counterfoil.assistant.repertoire import Guesses, Repertoire
from counterfoil.assistant.skills.staff.gist import gist_of
from counterfoil.assistant.slots.phrases import has_phrase
from counterfoil.assistant.slots.slot import Utterance
from counterfoil.assistant.slots.stand_ins import with_stand_ins
from counterfoil.base.threads import Lane
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission

POLICY, OFF_TOPIC = "policy", "off_topic"
SURE = 0.7


async def guess(utterance: Utterance, repertoire: Repertoire, embedding: Lane) -> Guesses:
    first = await embedding.run(repertoire.guess, await gist_of(utterance))
    is_sure, is_staff = _clarity(first) >= SURE, utterance.scope.can(Permission.READ_STAFF_DOCUMENTS)
    if is_staff or (is_sure and not _may_be_misled(utterance, repertoire, first.best)):
        return first
    plain = await with_stand_ins(utterance)
    if plain.text == utterance.text or (is_sure and not plain.had_nickname):
        return first
    second = await embedding.run(repertoire.guess, plain.text)
    return second if plain.had_nickname else max(first, second, key=_clarity)


def _clarity(guesses: Guesses) -> float:
    return max(probability for name, probability in guesses.of_skill.items() if name != OFF_TOPIC)


def _may_be_misled(utterance: Utterance, repertoire: Repertoire, best: str) -> bool:
    """A nickname can pass for a product ("my Tuition account") or for a request ("Spending to Rent, 80")."""
    words, vocabulary = utterance.words, utterance.vocabulary
    if best == POLICY:
        return has_phrase(words, vocabulary["account"])
    reads = best in repertoire.skills and repertoire.skills[best].route is Route.ACCOUNT
    return reads and has_phrase(words, vocabulary["plainly_to"]) and any(map(str.isdigit, utterance.text))
