"""A slot for each field of a bank's service. They are read together, so that no words fill two fields."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from itertools import pairwise, takewhile
from typing import Annotated, Any, Literal

import pydantic

from counterfoil.assistant.slots import operators
from counterfoil.assistant.slots.account_names import OWN_ACCOUNT, Mention
from counterfoil.assistant.slots.accounts import AccountId
from counterfoil.assistant.slots.cards import CARD, CardMention
from counterfoil.assistant.slots.slot import Found, Slot
from counterfoil.assistant.slots.tokens import STOP, Span, Token, keys_of, spans_of, words_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.slots.values import Figure, Sum, Text, sums_of
from counterfoil.base.patterns import regex
from counterfoil.language.date_meanings import Looking
from counterfoil.language.dates import find_dates
from counterfoil.language.stems import stem
from counterfoil.services.service import Field, Service

LONGEST_TEXT = 500


@dataclass(frozen=True, slots=True)
class Detail:
    """An address, an e-mail address or a phone number."""

    id: str | None = None
    """Of its encrypted row. A conversation only ever holds this."""
    given: str | None = None
    """By a program, whose call is not stored."""


@dataclass(frozen=True, slots=True)
class ReadBack:
    """A wish to see the form again."""

    is_typed: bool
    """They typed a correction into the chat."""
    is_proposed: bool


READ_BACK: Slot[ReadBack] = Slot("service.read_back", ReadBack)
LOOSE: Slot[dict[str, Any]] = Slot("service.loose", dict[str, Any])
"""A correction that could be of several fields: what each would get, or None if that is yet to be asked."""
LOOSE_FOR: Slot[str] = Slot("service.loose_for", str)
AGAIN: Slot[str] = Slot("service.again", str)
"""The field that the person wants to change, without having given its value."""
UNFIT: Slot[str] = Slot("service.unfit", str)
"""The field that their answer was no value for."""

_QUOTED = regex(r"[\"“]([^\"”]+)[\"”]")
_DIGITS = regex(r"#?\d+")
_NEAR = 4  # words
_SHORTEST_BARE_NUMBER = 3  # digits. Fewer are more often a count.
_OF_A_NUMBER = {"number", "no", "reference", "ref", "numero"}
_OF_A_TIME = {"month", "months", "period", "dates", "date", "day", "when", "year", "mes", "meses", "fecha"}
_OF_A_REASON = {"why", "reason", "motivo"}
_OF_A_SUBJECT = ("about", "regarding", "concerning", "discuss", "sobre")
_OF_A_PLACE = {"where", "destination", "country", "countries", "donde"}
_EMPTY = {"the", "a", "an", "your", "you", "is", "it", "are", "which", "what", "do", "does", "would", "like", "of"}


@dataclass(frozen=True, slots=True)
class _Said:
    """A value in the message, not yet any field's."""

    readings: Sequence[Any]
    span: Span
    also: Sequence[Span] = ()


def slots_of(service: Service) -> list[Slot[Any]]:
    read = partial(_read, service)

    async def parse(name: str, utterance: Utterance) -> Found[Any] | None:
        return (await utterance.once(read)).get(name)

    def slot(of: Field) -> Slot[Any]:
        kind, given_as, make = _shape(of)
        about = of.label + (f" One of: {'; '.join(of.options)}." if of.options else "")
        return Slot(
            of.name,
            kind,
            None if of.is_private else partial(parse, of.name),
            about,
            label=(lambda typed: typed.value) if of.type == "amount" else None,
            parameters={of.name: Annotated[given_as, pydantic.Field(title=of.label)]},
            bind=lambda **given: make(given[of.name]) if given else None,
            is_verbatim=of.type == "text",
        )

    return [*map(slot, service.fields), replace(LOOSE, parse=partial(parse, LOOSE.name))]


def _shape(of: Field) -> tuple[Any, Any, Any]:
    """How a task keeps the value, how a program gives it, and how the one is made of the other."""
    if of.is_private:
        return Detail, Text, lambda given: Detail(given=given)
    shapes: dict[str, tuple[Any, Any, Any]] = {
        "text": (str, Text, str),
        "number": (str, Annotated[str, pydantic.Field(pattern=r"^[0-9]{1,20}$")], str),
        "date": (date, date, lambda day: day),
        "amount": (Sum, Figure, Sum),
        "account": (Mention, AccountId, lambda account: Mention((account,))),
        "card": (CardMention, CARD.parameters["card"], lambda card: CardMention((card,))),
    }
    return shapes.get(of.type) or (str, Literal[of.options], str)


def words_for(of: Field) -> set[str]:
    """By which a person might refer to it."""
    return set(keys_of(f"{of.name.replace('_', ' ')} {of.label}")) - _EMPTY


def asks_for_a_subject(of: Field) -> bool:
    return not words_for(of).isdisjoint(_OF_A_SUBJECT)


async def _read(service: Service, utterance: Utterance) -> dict[str, Found[Any]]:
    reading = _Reading(service, utterance.with_asides())
    await reading.read()
    return reading.found


@dataclass
class _Reading:
    service: Service
    utterance: Utterance
    found: dict[str, Found[Any]] = field(default_factory=dict)

    async def read(self) -> None:
        awaited = next((each for each in self.service.fields if each.name == self.utterance.awaiting), None)
        if awaited and awaited.type == "text":
            text = self.utterance.text
            self.found[awaited.name] = Found(text.strip(), [(0, len(text))])
            return
        self._dates()
        self._choices()
        self._numbers()
        self._share_out(self._of("amount"), self._amounts())
        await self._accounts()
        await self._cards()
        if not awaited:
            self._texts()

    def _of(self, *types: str) -> list[Field]:
        return [each for each in self.service.fields if each.type in types]

    def _free(self, *roles: str) -> list[Token]:
        taken = [span for found in self.found.values() for span in found.spans]
        tokens = self.utterance.having(*roles) if roles else self.utterance.tokens
        return [token for token in tokens if not token.overlaps(taken)]

    def _meant(self, values: list[Token]) -> tuple[list[Token], list[Span]]:
        """With the words that a correction sets aside."""
        tokens, spans = operators.meant(self.utterance, values)
        return tokens, [span for span in spans if span not in spans_of(tokens)]

    def _is_awaited(self, fields: Sequence[Field]) -> bool:
        return any(each.name == self.utterance.awaiting for each in fields)

    def _words_before(self, start: int) -> list[str]:
        """The nearest first, back to the start of the sentence or to another value."""
        stops = [token.end for token in self.utterance.having(STOP, "date", "amount") if token.end <= start]
        return keys_of(self.utterance.message[max(stops, default=0) : start])[::-1][:_NEAR]

    def _named_before(self, fields: Sequence[Field], start: int) -> Field | None:
        for word in map(stem, self._words_before(start)):
            named = [each for each in fields if word in map(stem, words_for(each))]
            if len(named) == 1 and (fields[1:] or word not in ("for", "to", "from", "on", "in")):
                return named[0]
        return None

    def _share_out(self, fields: Sequence[Field], values: Sequence[_Said]) -> None:
        """By the words before each value. Else to the field that was asked for, and then to the empty ones in order."""
        left = list(fields)
        unnamed = []
        for said in values if fields else ():
            named = self._named_before(fields, said.span[0]) if fields[1:] else None
            if named in left and (not self._is_awaited(fields) or values[1:] or self.utterance.having("correction")):
                left.remove(named)
                self._give(named, [said])
            else:
                unnamed.append(said)
        empty = [each for each in left if each.name not in self.utterance.earlier or self._is_awaited([each])]
        if not unnamed or not left:
            return
        if len(left) == 1:
            self._give(left[0], unnamed)
        elif takers := left if len(unnamed) == len(left) else empty:
            for taker, said in zip(takers, unnamed, strict=False):
                self._give(taker, [said])
        else:
            self._leave_loose(dict.fromkeys(left, unnamed[0].readings[0]), [unnamed[0].span, *unnamed[0].also])

    def _leave_loose(self, values: dict[Field, Any], spans: Sequence[Span]) -> None:
        stored = {
            of.name: pydantic.TypeAdapter(_shape(of)[0]).dump_python(value, mode="json") for of, value in values.items()
        }
        self.found[LOOSE.name] = Found(stored, spans)

    def _give(self, to: Field, values: Sequence[_Said]) -> None:
        first, *others = dict.fromkeys(reading for said in values for reading in said.readings)
        self.found[to.name] = Found(first, [span for said in values for span in (said.span, *said.also)], others)

    def _dates(self) -> None:
        """A date field takes one day. Two of them take the ends of a span."""
        fields, scope = self._of("date"), self.utterance.scope
        tokens, dismissed = self._meant(self.utterance.having("date"))
        sides = {each.when for each in fields if not self._is_awaited(fields) or self._is_awaited([each])}
        values: list[_Said] = []
        for token in tokens:
            is_a_weekday = not any(map(str.isdigit, token.text)) and not self.utterance.having("past")
            looking: Looking = "ahead" if sides == {"future"} or is_a_weekday else "both"
            looking = "back" if sides == {"past"} else looking
            mentions = find_dates(self.utterance.text, scope.today, scope.bank.settings.locale, looking)
            mention = next((each for each in mentions if token.overlaps([(each.start, each.end)])), token.value)
            period = mention.period
            if period.start != period.end:
                is_a_span = fields[1:] and (any(map(str.isdigit, token.text)) or " to " in token.text)
                values += [_Said([day], token.span) for day in (period.start, period.end) if is_a_span]
            elif self._is_awaited(fields) or self.utterance.earlier or self._may_be_meant(period.start, sides):
                others = [each.start for each in mention.alternatives if abs(each.start - period.start).days < 330]
                values.append(_Said([period.start, *(others if looking != "both" else ())], token.span, dismissed))
        if len(values) == 2 and values[0].span == values[1].span:
            for taker, said in zip(fields, values, strict=False):
                self._give(taker, [said])
        else:
            self._share_out(fields, values)

    def _may_be_meant(self, day: date, sides: set[Any]) -> bool:
        """In "it broke yesterday", the date is part of the story, and no day for a delivery."""
        today = self.utterance.scope.today
        return not ((sides == {"future"} and day < today) or (sides == {"past"} and day > today))

    def _choices(self) -> None:
        for of in self._of("choice"):
            said = self._options_said(of)
            stems = {option: {stem(word.key) for word in words} for option, words in said.items()}
            fullest = [option for option in said if not any(stems[option] < other for other in stems.values())]
            denials = {o: operators.operator_before(self.utterance, said[o][0], "not", "instead") for o in fullest}
            spans = spans_of([*(word for option in fullest for word in said[option]), *filter(None, denials.values())])
            if meant := [option for option, denial in denials.items() if not denial or denial.has("correction")]:
                self.found[of.name] = Found(meant[0], spans, meant[1:])

    def _options_said(self, of: Field) -> dict[str, list[Token]]:
        """By all its telling words, or by its first if that is its alone: "cash", for "Cash withdrawals"."""
        is_asked, names_a_record = self._is_awaited([of]), bool(self._of("card", "account"))
        free = [t for t in self._free() if is_asked or not (names_a_record and t.has(OWN_ACCOUNT) and t.has("card"))]
        words = [word for word in words_of(self.utterance.message) if word.overlaps(spans_of(free))]
        telling = {option: self._telling_stems(option, is_asked=is_asked) for option in of.options}
        common = set(map(stem, words_for(of) | set(keys_of(self.service.title))))
        said = {}
        for option, wanted in telling.items():
            places = [word for word in words if stem(word.key) in wanted]
            found, others = {stem(word.key) for word in places}, (each for o, each in telling.items() if o != option)
            is_led = bool(wanted) and wanted[0] in found.difference(common, *others)
            is_a_figure = all(map(str.isdigit, found)) and not (is_asked or self._counts(of, places))
            if places and (found == set(wanted) or is_led) and not is_a_figure:
                said[option] = places
        return said

    def _telling_stems(self, option: str, *, is_asked: bool) -> list[str]:
        """A "yes" picks nothing unless it was asked for."""
        tagged = self.utterance.lexicon.tag(words_of(option))
        telling = [token for token in tagged if not (token.is_glue or token.has("not"))] or tagged * is_asked
        return [stem(key) for token in telling for key in token.key.split()]

    def _counts(self, of: Field, figures: Sequence[Token]) -> bool:
        """As the 2 of "2 books" does, where the label asks how many books."""
        named = set(map(stem, words_for(of) | set(keys_of(self.service.title))))
        return any(named.intersection(map(stem, keys_of(self.utterance.message[at.end :])[:2])) for at in figures)

    def _numbers(self) -> None:
        """A check's number, say. A text field that asks for a number takes one too."""
        fields = [f for f in self._of("number", "text") if f.type == "number" or words_for(f) & _OF_A_NUMBER]
        rivals = self._of("amount")
        tokens, dismissed = self._meant([t for t in self._free() if _DIGITS.fullmatch(t.text)])
        values: list[_Said] = []
        for token in tokens:
            is_named = self._named_before([*fields, *rivals], token.start) in fields
            is_named |= self.utterance.before(token, "talk").has("cheque", "numbered")
            is_the_only = not rivals and len(token.text) >= _SHORTEST_BARE_NUMBER
            is_counted = any(self._counts(each, [token]) for each in fields if each.type == "number")
            is_answer = self._is_awaited(fields) and not values
            if is_answer or (not token.has(OWN_ACCOUNT, "digits") and (is_named or is_the_only or is_counted)):
                values.append(_Said([token.text.lstrip("#")], token.span, dismissed))
            elif fields and token.has("amount") and self._could_correct_either([*fields, *rivals], token):
                readings = {**dict.fromkeys(fields, token.text), **dict.fromkeys(rivals, sums_of([token])[0])}
                self._leave_loose(readings, [token.span, *dismissed])
        self._share_out(fields, values)

    def _could_correct_either(self, fields: Sequence[Field], token: Token) -> bool:
        is_all_given = all(each.name in self.utterance.earlier for each in fields) and not self._is_awaited(fields)
        return is_all_given and not token.has(OWN_ACCOUNT) and not self._named_before(fields, token.start)

    def _amounts(self) -> list[_Said]:
        fields = self._of("amount")
        tokens, dismissed = self._meant(self._free("amount"))
        if len(tokens) == 2 and not fields[1:] and self.utterance.before(tokens[1]).text in ("to", "up to", "down to"):
            tokens, dismissed = tokens[1:], [*dismissed, tokens[0].span]

        def is_money(token: Token) -> bool:
            is_led_to = self._words_before(token.start)[:1] in (["to"], ["for"], ["of"], ["was"], ["is"])
            is_a_count = not (self.utterance.after(token).is_glue or not self.utterance.after(token).text)
            is_expected = self._is_awaited(fields) or self.utterance.earlier or is_led_to
            return bool(token.value.currency or (is_expected and not is_a_count))

        return [_Said(sums_of([token]), token.span, dismissed) for token in tokens if is_money(token)]

    async def _accounts(self) -> None:
        """The "loan" of "pay off my loan from savings" goes to the field that takes only loans."""
        fields = self._of("account")
        if not fields:
            return
        kinds = {account.id: account.kind for account in await self.utterance.books.accounts()}
        is_asked = self._is_awaited(fields)
        named = [t for t in self._free(OWN_ACCOUNT) if t.value.certain or is_asked]
        named = [t for t in named if is_asked or not (t.has("card") and self._of("card"))]
        tokens, dismissed = self._meant(named)
        values = []
        for token in tokens:
            said = _Said([Mention(token.value.ids)], token.span, dismissed)
            fitting = [f for f in fields if not f.only or any(kinds.get(each) in f.only for each in token.value.ids)]
            if len(fitting) == 1 and fields[1:] and fitting[0].name not in self.found:
                self._give(fitting[0], [said])
            elif fitting or is_asked or not tokens[1:]:
                values.append(said)
        left = [each for each in fields if each.name not in self.found]
        if len(left) == 1 and values[1:]:  # the skill asks which, by their names
            ids = tuple(dict.fromkeys(each for said in values for each in said.readings[0].ids))
            values = [_Said([Mention(ids)], values[0].span, [said.span for said in values])]
        self._share_out(left, values)

    async def _cards(self) -> None:
        if not (fields := self._of("card")) or not CARD.parse:
            return
        is_asked = self._is_awaited(fields)
        tokens = [t for t in self._free() if is_asked or t.has("digits", OWN_ACCOUNT) or not t.has("number", "all")]
        words = self.utterance.part(tokens)
        found = await CARD.parse(Utterance(words.message, tokens, words.scope, words.books, awaiting="card" * is_asked))
        if found and found.value and (found.value.ids or is_asked or words.having("digits")):
            self._share_out(fields, [_Said([found.value], min(found.spans), found.spans)])

    def _texts(self) -> None:
        fields = [each for each in self._of("text") if each.name not in self.found]
        for of in fields:
            for start, end in self._places_of_text(of, is_the_only=not fields[1:]):
                if text := self.utterance.message[start:end].strip(' ,.:;!?"“”'):
                    self.found[of.name] = Found(text, [(start, end)])
                    break

    def _places_of_text(self, of: Field, *, is_the_only: bool) -> Iterator[Span]:
        """Only where the message marks words as this field's: a wrong guess would not be asked about."""
        words, message = words_for(of), self.utterance.message
        plain = words_of(message, marks=True)
        for place, word in enumerate(plain):
            following = plain[place + 1 : place + 3]
            if word.key in keys_of(of.name.replace("_", " "))[-1:] and following:
                if following[0].text in (":", "is") or (following[0].text == "to" and self.utterance.earlier):
                    yield self._from(following[0].end, to_the_stop=True)
                elif [each.text for each in following] == ["should", "be"]:
                    yield self._from(following[1].end, to_the_stop=True)
        if words & _OF_A_REASON:
            yield from (self._from(word.end, to_the_stop=True) for word in plain if word.key in ("because", "porque"))
        if asks_for_a_subject(of):
            leads = [word for before, word in pairwise(plain) if before.key not in ("what", "how")]
            yield from (self._from(word.end) for word in leads if word.key in _OF_A_SUBJECT)
        if words & _OF_A_TIME and (dates := self._free("date")):
            yield dates[0].start, dates[-1].end
        if words & _OF_A_PLACE:
            for word, name in pairwise(plain):
                if word.key in ("to", "in", "visiting") and self.utterance.typed(name.span).istitle():
                    yield self._from(word.end)
        if is_the_only and (quoted := _QUOTED.search(message)):
            yield quoted.span()

    def _from(self, start: int, *, to_the_stop: bool = False) -> Span:
        """To the sentence's end, or else to a pause or another field's value, less the words that lead there."""
        rest = self.utterance.between(start) if to_the_stop else self.utterance.clause_from(start, "date")
        kept = list(takewhile(lambda token: not token.has(STOP) and (to_the_stop or token in self._free()), rest))
        while kept and (kept[-1].has("please") or (kept[-1].is_glue and not to_the_stop)):
            kept.pop()
        return start, kept[-1].end if kept else start
