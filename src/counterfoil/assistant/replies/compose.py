"""The embedded engine's writing: an answer's messages and quotes become text and blocks in the reader's language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import groupby

from counterfoil.assistant.replies.answer import Aside, Chart, Link, Part, Quote, Source, Table
from counterfoil.base.money import Money
from counterfoil.base.patterns import regex
from counterfoil.base.periods import Period
from counterfoil.conversations.feedback import AnswerLength
from counterfoil.conversations.reply import (
    Block,
    ChartBlock,
    LinkBlock,
    QuoteBlock,
    QuotedLink,
    Series,
    TableBlock,
    TextBlock,
)
from counterfoil.knowledge.clauses import Passage
from counterfoil.knowledge.formats import Link as LinkInClause
from counterfoil.language.masking import Recorded, mask
from counterfoil.language.messages import Argument, Message, Percent
from counterfoil.language.voice import Voice

_DIGIT_OR_AT = regex(r"[\d@＠]")
_OUTDATED = Message("The bank's website has changed this, so I can't give its figures until the bank has checked them.")


@dataclass(frozen=True, slots=True)
class Written:
    block: Block
    text: str
    """The block's share of the plain text."""
    part: Part | None = None


def at_length(parts: Iterable[Part], length: AnswerLength) -> Iterator[Part]:
    for part in parts:
        if not isinstance(part, Aside):
            yield part
        elif length is not AnswerLength.SHORTER:
            yield from at_length([part.part], length)


def _texts_to_mask(argument: Argument) -> list[str]:
    """Money and dates hold no identifier, and masking them would be a tenth of a turn's time."""
    values = Message("{caption}", caption=argument).values()
    return [value for _, value in values if isinstance(value, str) and _DIGIT_OR_AT.search(value)]


def _is_spelt_out(link: LinkInClause) -> bool:
    """As a phone number or an e-mail address is, so that the plain text need not repeat it."""
    words, target = (re.sub(r"^\w+:(?://)?|\W", "", text).lower() for text in (link.text, link.url))
    return target in words or (link.url.startswith("tel:") and target[-7:] in words)


def source_of(passage: Passage) -> Message:
    facts: dict[str, Argument] = {"place": passage.place, "effective": passage.effective}
    if passage.page:
        return Message("{place}, page {page}, from {effective}", page=passage.page, **facts)
    return Message("{place}, from {effective}", **facts)


@dataclass(frozen=True, slots=True)
class Composer:
    voice: Voice
    readable: Sequence[str]
    """The bank's own numbers. Everything else is masked again on the way out, but for its published clauses."""

    def say(self, argument: Argument) -> str:
        said, texts = self.voice.say(argument), _texts_to_mask(argument)
        references = (each for text in texts if isinstance(text, Recorded) for each in text.references())
        return mask(said, keep=[*self.readable, *references]) if texts else said

    def write(self, parts: Iterable[Part]) -> list[Written]:
        written: list[Written] = []
        for source, run in groupby(parts, self._source):
            if source:
                written += self._quotes([part.passage for part in run if isinstance(part, Quote)], source)
            else:
                written += (replace(self._part(part), part=part) for part in run)
        return written

    def _source(self, part: Part) -> str | None:
        return self.voice.say(source_of(part.passage)) if isinstance(part, Quote) else None

    def _quotes(self, passages: list[Passage], source: str) -> Iterator[Written]:
        for passage in passages:
            targets = dict.fromkeys(f"{link.text}: {link.url}" for link in passage.links if not _is_spelt_out(link))
            text = "\n".join([f"“{passage.quote}”", *targets, *[f"({source})"] * (passage is passages[-1])])
            links = tuple(map(QuotedLink.model_validate, passage.links))
            yield Written(
                QuoteBlock(text=passage.quote, source=source, clause=passage.clause, url=passage.url, links=links), text
            )
        if outdated := next((passage for passage in passages if passage.is_outdated), None):
            yield self._part(_OUTDATED)
            if outdated.url:
                yield self._part(Link(Message("See the page"), outdated.url))

    def _part(self, part: Part) -> Written:
        match part:
            case Table():
                return self._table(part)
            case Chart():
                return Written(self._chart(part), "")
            case Link(label, url):
                return Written(LinkBlock(text=self.say(label), url=url), f"{self.say(label)}: {url}")
            case Source(passage):
                text = self.voice.say(Message("Source: {source}.", source=source_of(passage)))
            case Message():
                text = self.say(part)
            case _:
                raise TypeError(f"{part!r} should have been resolved by now")
        return Written(TextBlock(text=text), text)

    def _table(self, table: Table) -> Written:
        rows = [[self.say(cell) for cell in row] for row in table.rows]
        numeric = [
            any(isinstance(row[column], Money | int | Decimal | Percent) for row in table.rows)
            for column in range(len(table.columns))
        ]
        block = TableBlock(columns=[self.say(column) for column in table.columns], rows=rows, numeric=numeric)
        lines = ("• " + " · ".join(cell.replace("\n", " · ") for cell in row if cell) for row in rows)
        return Written(block, "\n".join(lines) if table.in_text else "")

    def _chart(self, chart: Chart) -> ChartBlock:
        order = list(range(len(chart.labels)))
        days = [
            each.start if isinstance(each, Period) else each for each in chart.labels if isinstance(each, Period | date)
        ]
        if len(days) == len(order):  # time runs forwards, however the table beside it is ranked
            order.sort(key=days.__getitem__)
        series = [
            Series(
                name=self.say(name),
                values=[float(value.decimal if isinstance(value, Money) else value) for value in values],
                shown=[self.voice.say(value) for value in values],
            )
            for name, values in ((name, [values[at] for at in order]) for name, values in chart.series)
        ]
        labels = [self.say(chart.labels[at]) for at in order]
        return ChartBlock(style=chart.style, title=self.say(chart.title), labels=labels, series=series)
