"""From ranked clauses to what a reply quotes, within a length that is an answer and not a page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from counterfoil.knowledge.clauses import Clause, Passage
from counterfoil.knowledge.published_documents import Upcoming
from counterfoil.knowledge.search import variants
from counterfoil.knowledge.search.finding import Finding
from counterfoil.knowledge.search.index import Entry, Index
from counterfoil.knowledge.search.own_question import without_its_yes
from counterfoil.knowledge.search.products import columns_named
from counterfoil.knowledge.search.question import Question, read
from counterfoil.knowledge.search.quoting import counterpart, excerpt, shortened
from counterfoil.knowledge.search.ranking import Ranking
from counterfoil.knowledge.search.shortlist import Pick
from counterfoil.knowledge.search.words import english

LONGEST_REPLY = 700  # characters, with source lines and notes
MOST_PRODUCTS_SHOWN = 3
MOST_PRODUCTS_OFFERED = 8

_SOURCE_LINE = 40  # besides its place: the page, the date and punctuation
_REMARK = 70  # one fixed sentence, such as that a change is coming
_SHORTEST_QUOTE = 120
_WORTH_ASKING = 0.5
_UNRELATED = 0.15  # cosine

NextChange = Callable[[Clause], Upcoming | None]


def compose(rankings: Sequence[Ranking], index: Index, own_products: Sequence[str], next_change: NextChange) -> Finding:
    """One finding for all the parts of a question."""
    sure = [ranking for ranking in rankings if ranking.is_sure]
    question = rankings[-1].question.text
    # Many products share the chance among them, and asking which states nothing, so it takes less.
    may_ask = len(rankings) == 1 and rankings[0].confidence >= _WORTH_ASKING
    if may_ask and (products := _choose(rankings[0], index, own_products).products):
        closest = _cited(_closest(rankings))
        return Finding(products_to_choose=products, differs_by_product=True, candidates=closest, question=question)
    if not sure:
        return _silence(rankings)

    choices = [_choose(ranking, index, own_products) for ranking in sure]
    left_open = tuple(ranking.question.asking for ranking in rankings if not ranking.is_sure)
    draft = _Draft(index, own_products, next_change, LONGEST_REPLY - _REMARK * bool(left_open))
    rivals = [variants.rival_of(ranking, ranking.candidates[0].entry) for ranking in sure]
    still_to_come = len(sure) + sum(map(bool, rivals))
    for ranking, choice, rival in zip(sure, choices, rivals, strict=True):
        if still_to_come == 1 and (first := _opening_of(choice.entries[0], index)):
            draft.add_if_it_fits(first, ranking.question)
        draft.add(choice.entries[0], ranking.question, at_most=draft.room // still_to_come)
        if rival and len(sure) == 1 and variants.are_of_one_thing(choice.entries[0], rival, ranking):
            draft.add_conflict(rival, ranking.question)
        elif rival:
            draft.add(rival, ranking.question, at_most=draft.room // (still_to_come - 1))
        still_to_come -= 1 + bool(rival)
    if not draft.conflicting:
        for ranking, choice in zip(sure, choices, strict=True):
            for entry in choice.entries[1:]:
                draft.add_if_it_fits(entry, ranking.question)
    return replace(
        draft.finding(rankings),
        differs_by_product=any(_differs_by_product(ranking, index) for ranking in sure),
        confidence=min(ranking.confidence for ranking in sure),
        unanswered_parts=left_open,
    )


def compose_picks(
    rankings: Sequence[Ranking],
    index: Index,
    own_products: Sequence[str],
    next_change: NextChange,
    picks: Sequence[Pick],
) -> Finding:
    """Each picked part with the rest of its clause, which holds its conditions."""
    if not picks:
        return _silence(rankings)
    draft, ranking = _Draft(index, own_products, next_change, LONGEST_REPLY), rankings[0]
    rival = variants.rival_of(ranking, picks[0].entry)
    rival = rival if rival and variants.are_of_one_thing(picks[0].entry, rival, ranking) else None
    others = [pick for pick in picks if pick.entry is not rival]
    for place, pick in enumerate(others, 1):
        later = [*(other.entry for other in others[place:]), *filter(None, [rival])]
        needed = sum(min(len(each.clause.text), 2 * _SHORTEST_QUOTE) + _source_length(each.clause) for each in later)
        around = replace(ranking.question, needs=read(pick.words).needs)
        draft.add(pick.entry, ranking.question, at_most=draft.room - needed, around=around)
    if rival:
        draft.add_conflict(rival, ranking.question)
    for entry in index.following(picks[-1].entry) if picks[-1].entry.clause.text.endswith(":") else ():
        draft.add_if_it_fits(entry, ranking.question)
    return draft.finding(rankings)


def _silence(rankings: Sequence[Ranking]) -> Finding:
    candidates = _closest(rankings)
    return Finding(
        suggestions=tuple(_suggestion(entry, rankings[0].question) for entry in candidates[:3]),
        is_near=any(ranking.is_near for ranking in rankings),
        coverage=max(ranking.coverage for ranking in rankings),
        candidates=_cited(candidates),
        confidence=rankings[0].confidence,
        question=rankings[-1].question.text,
    )


@dataclass(frozen=True, slots=True)
class _Choice:
    entries: list[Entry]
    """The answer, and then what should join it if there is room."""
    products: tuple[str, ...] = ()
    """Those to choose from, if there are too many to show."""


def _choose(ranking: Ranking, index: Index, own_products: Sequence[str]) -> _Choice:
    by_product = variants.by_product(ranking, index)
    if own := variants.owned(by_product, own_products, index):
        return _Choice(own)
    best, *runners_up = (candidate.entry for candidate in ranking.contenders)
    if len(by_product) > MOST_PRODUCTS_SHOWN and all(entry.product for entry in runners_up):
        return _Choice([best], tuple(by_product)[:MOST_PRODUCTS_OFFERED])
    entries = [best, *_continuation(best, index), *runners_up, *by_product.values()]
    return _Choice(entries)


def _differs_by_product(ranking: Ranking, index: Index) -> bool:
    columns = [column for column, _ in ranking.candidates[0].clause.cells[1:]]
    by_column = len(columns) > 1 and index.products.are_columns(columns) and not ranking.products
    return by_column or bool(variants.by_product(ranking, index))


def _opening_of(entry: Entry, index: Index) -> Entry | None:
    """In a list of questions, the paragraph before this one, if it is the answer's short first. It answers outright."""
    earlier = index.entries[max(entry.place - 2, 0) : entry.place]
    own = [other for other in earlier if entry in index.following(other)]
    is_second = entry.clause.kind == "answer" and len(own) == 1
    return own[0] if is_second and len(own[0].clause.text) <= LONGEST_REPLY // 3 else None


def _continuation(entry: Entry, index: Index) -> list[Entry]:
    """The rest of an answer in a list of questions, or what a closing colon introduces."""
    clause = entry.clause
    return index.following(entry) if clause.kind == "answer" or clause.text.endswith(":") else []


@dataclass
class _Draft:
    index: Index
    own_products: Sequence[str]
    next_change: NextChange
    room: int
    passages: list[Passage] = field(default_factory=list)
    captions: dict[str, str] = field(default_factory=dict)
    upcoming: list[Passage] = field(default_factory=list)
    conflicting: list[Passage] = field(default_factory=list)
    ends: date | None = None

    def finding(self, rankings: Sequence[Ranking]) -> Finding:
        return Finding(
            passages=tuple(self.passages),
            captions=self.captions,
            candidates=_cited(_closest(rankings)),
            upcoming=tuple(self.upcoming),
            ends=self.ends,
            conflicting=tuple(self.conflicting),
            question=rankings[-1].question.text,
        )

    def add(self, entry: Entry, question: Question, at_most: int, around: Question | None = None) -> None:
        """Cuts the clause down if it must, to the sentences nearest the words of `around`, or else the question's."""
        if self._has(entry):
            return
        quotes = excerpt(entry.clause, around or question, LONGEST_REPLY)
        beside_quotes = self._cost(entry, question, quotes) - sum(map(len, quotes))
        quotes = excerpt(entry.clause, around or question, max(at_most - beside_quotes, _SHORTEST_QUOTE))
        self._take(entry, question, quotes)

    def add_if_it_fits(self, entry: Entry, question: Question) -> None:
        room = self.room - self._cost(entry, question, [""])
        if self._has(entry) or room < min(_SHORTEST_QUOTE, len(entry.clause.text)):
            return
        quotes = excerpt(entry.clause, question, room, whole_sentences=True)
        if quotes and self._cost(entry, question, quotes) <= self.room:
            self._take(entry, question, quotes)

    def add_conflict(self, entry: Entry, question: Question) -> None:
        room = max(self.room - _REMARK * 2 - _source_length(entry.clause), _SHORTEST_QUOTE)
        self.conflicting += map(entry.clause.cite, excerpt(entry.clause, question, room))

    def _has(self, entry: Entry) -> bool:
        is_repeat = not entry.product and any(passage.quote == entry.clause.text for passage in self.passages)
        return is_repeat or any(passage.clause == entry.clause.id for passage in self.passages)

    def _take(self, entry: Entry, question: Question, quotes: list[str]) -> None:
        self.room -= self._cost(entry, question, quotes)
        if caption := self._caption(entry, question):
            self.captions[entry.clause.id] = caption
        self.upcoming += self._replacement(entry.clause, quotes)
        if not self.passages and (change := self.next_change(entry.clause)) and not change.clause:
            self.ends = change.effective
            self.room -= _REMARK
        self.passages += map(entry.clause.cite, quotes)

    def _cost(self, entry: Entry, question: Question, quotes: list[str]) -> int:
        clause, caption = entry.clause, self._caption(entry, question)
        cited = clause.cite()
        shares_a_source = not caption and any(
            (last.document, last.section, last.page) == (cited.document, cited.section, cited.page)
            for last in self.passages[-1:]
        )
        later = [passage.quote for passage in self._replacement(clause, quotes)]
        note = (_REMARK // 2 + _source_length(clause)) * bool(later)
        words = sum(len(text) + 4 for text in (caption, *quotes, *later) if text)
        return words + note + (0 if shares_a_source else _source_length(clause))

    def _replacement(self, clause: Clause, quotes: list[str]) -> list[Passage]:
        change = self.next_change(clause)
        if not change or not change.clause or not any(quotes):
            return []
        later = counterpart(quotes, clause, change.clause)[:2]
        return [change.clause.cite(shortened(quote, LONGEST_REPLY // 3 // len(later))) for quote in later]

    def _caption(self, entry: Entry, question: Question) -> str:
        clause = entry.clause
        if cell := self._cell_asked_for(clause, question):
            return cell
        shown = f"{clause.title} {clause.section} {clause.text}"
        is_evident = not entry.product or self.index.products.is_spelled_in(entry.product, shown)
        return "" if is_evident else f"{entry.product}:"

    def _cell_asked_for(self, clause: Clause, question: Question) -> str:
        """Only where the columns are products. Others, such as "Fee" and "Limit", belong together."""
        cells = clause.cells[1:]
        columns = [column for column, _ in cells]
        if len(cells) < 2 or not self.index.products.are_columns(columns):
            return ""
        places = columns_named(columns, question.terms) or [
            place
            for own in self.own_products
            for place in columns_named(columns, frozenset(english().terms(own)))
            if set(english().terms(columns[place])) <= set(english().terms(own))
        ]
        return "; ".join(f"{cells[place][0]}: {cells[place][1]}" for place in places) if len(set(places)) == 1 else ""


def _source_length(clause: Clause) -> int:
    return len(clause.cite("").place) + _SOURCE_LINE


def _closest(rankings: Sequence[Ranking]) -> list[Entry]:
    """The parts' candidates, taken in turn."""
    ranked = [
        (place, candidate.entry)
        for ranking in rankings
        for place, candidate in enumerate(ranking.closest)
        if candidate.signals["cosine"] > _UNRELATED or candidate.signals.get("covered")
    ]
    return list({entry.clause.id: entry for _, entry in sorted(ranked, key=lambda pair: pair[0])}.values())


def _suggestion(entry: Entry, question: Question) -> Passage:
    whole = entry.clause.text_with_notes
    is_short = len(whole) <= LONGEST_REPLY
    quote = whole if is_short else max(excerpt(entry.clause, question, LONGEST_REPLY), key=len)
    return without_its_yes(entry.clause.cite(quote), entry.clause)


def _cited(entries: Sequence[Entry]) -> tuple[Passage, ...]:
    return tuple(entry.clause.cite() for entry in entries)
