"""Settles what a message asks, and ranks the clauses for each part of it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from counterfoil.identity.bank_settings import BankSettings
from counterfoil.knowledge.search import follow_ups
from counterfoil.knowledge.search.index import Index
from counterfoil.knowledge.search.places import marked_abroad
from counterfoil.knowledge.search.question import Question, names_in, read, read_parts, starts_asking, tidy
from counterfoil.knowledge.search.ranking import Ranker, Ranking
from counterfoil.knowledge.search.sense import sense_of
from counterfoil.knowledge.search.translation import into_english
from counterfoil.knowledge.search.words import english, words_of
from counterfoil.language.scripts import check_language

_BANKS_VERBS = "charge|take|give|have|offer|pay|let|need|tell|require|allow|close|keep|accept|send|hold|refund"
_DONE_TO_THE_BANK = "tell|notify|inform|warn|call|phone|contact|email|reach|write to|sue|owe|join|leave"


def rank_message(ranker: Ranker, message: str, previous: str | None, bank: BankSettings) -> list[Ranking]:
    """Empty if the message has no word to search with."""
    sense = sense_of(message, ranker.index.respell)
    written_for_it = ranker.index.written_for(sense)
    rankings = _rank_parts(ranker, message, previous, bank, sense if written_for_it else None)
    return [ranking.to_its_own_question(written_for_it if ranking.question.sense else ()) for ranking in rankings]


def _rank_parts(
    ranker: Ranker, message: str, previous: str | None, bank: BankSettings, sense: str | None
) -> list[Ranking]:
    """With a `sense`, some answer was written for the whole message."""
    if not (language := _language_of(message, bank.languages)).startswith("en"):
        rankings = _in_another_language(ranker, message, language)
        return [replace(each, question=replace(each.question, sense=sense)) for each in rankings]
    text = understood(message, ranker.index, bank)
    if previous and (ranking := _as_follow_up(ranker, text, understood(previous, ranker.index, bank))):
        return [ranking]
    parts = [read(text)] if sense else read_parts(text)
    names = names_in(message)
    return [ranker.rank(replace(part, names=names, sense=sense)) for part in parts if part.needs]


def understood(message: str, index: Index, bank: BankSettings) -> str:
    names = "|".join(map(re.escape, [bank.name, *bank.name.split()[:1]]))
    message = re.sub(rf"(?i)\b(?:{names})['’]s\b", "your", message)
    text = _without_name(tidy(message, index.respell), bank.name)
    if "@international" in read(text).ideas:
        return text
    # A country that the documents name may be the bank's own, whatever its locale says.
    return marked_abroad(text, index.countries | {bank.locale.rpartition("_")[2]})


def read_query(ranker: Ranker, query: str) -> Question | None:
    question = read(tidy(query, ranker.index.respell))
    return question if question.words else None


def _as_follow_up(ranker: Ranker, text: str, previous: str) -> Ranking | None:
    """The earlier words would find the earlier answer again, so a reading counts only if it meets the new ones."""
    new_needs = [need for need in read(text).needs if need.topics or not (need.ideas or need.stem[0].isdigit())]
    first = None
    for reading in follow_ups.readings(text, previous, ranker.index.products):
        ranking = ranker.rank(read_parts(reading)[0])
        terms = ranking.candidates[0].entry.terms
        if (
            new_needs
            and not any(need.terms & terms for need in new_needs)
            and not starts_asking(follow_ups.without_lead_in(text))
        ):
            ranking = ranking.doubted()
        if ranking.is_sure:
            return ranking
        first = first or ranking
    return first


def _without_name(text: str, bank_name: str) -> str:
    """The bank's name mostly just means "you". It stays where it tells one kind from another, as before "ATM"."""
    first, *others = words_of(bank_name) or [""]
    if not first or first in english().words:
        return text
    name = rf"\b{re.escape(first)}{''.join(f'(?: {re.escape(word)})?+' for word in others)}\b"
    text = re.sub(rf" (?:at|with) {name}(?=\W*$|[,.])", "", text)
    text = re.sub(rf"\b({_DONE_TO_THE_BANK}) {name}(?!'s)", r"\1 you", text)
    return re.sub(rf"{name}(?= (?:{_BANKS_VERBS})s?\b)", "you", text)


def _in_another_language(ranker: Ranker, message: str, language: str) -> list[Ranking]:
    """Clauses in that language are found by meaning. English ones are found better through English."""
    question = read(tidy(message, str))
    if not question.words:
        return []
    ranking = ranker.rank_by_meaning(question)
    best = check_language(ranking.candidates[0].clause.search_text, ["en", language])
    if not (best.sure and best.language == language) and (translated := into_english(question.text, language)):
        return [ranker.rank(read(translated))]
    return [ranking]


def _language_of(message: str, languages: Sequence[str]) -> str:
    if all(language.startswith("en") for language in languages):
        return "en"
    return check_language(message, languages).language or "en"
