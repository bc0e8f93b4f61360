"""Replaces identifiers with placeholders, in a whole text or in a stream."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import lru_cache

from counterfoil.base.libraries import phonenumbers
from counterfoil.base.patterns import regex
from counterfoil.language.calendar_words import MONTHS
from counterfoil.language.digit_runs import ACCOUNT, CARD, PHONE, luhn
from counterfoil.language.folding import fold
from counterfoil.language.identifiers import EMAIL, IBAN, Identifier, find_identifiers
from counterfoil.language.personal_details import find_personal_details
from counterfoil.language.respelling import with_cues_mended
from counterfoil.language.spelt_digits import in_digits
from counterfoil.language.street_addresses import ADDRESS

# No identifier, nor the name beside it, crosses a break. A break is known from the text before it and one character
# after, so a stream finds the same ones as the whole text does.
_BREAK = regex(r"(?:(?<=[.!?।])(?<![Nn]o\.)[ \n]|(?<![:=])\n)(?=[^\W\d_]|[|\[•]|(?<=\n)[-*])")
_SHORTEST_PHONE = 7
_SHORTEST_CARD = 13
# Only in a message that holds a card's number, without which it is no secret.
_EXPIRY = regex(
    r"(?P<lead>(?:\b(?:exp\w*|(?:valid|good) (?:thru|through|until|till|to)|vence)(?: (?:date|is|on|in|of|el))*"
    rf"|\[{CARD} ending \d{{4}}\](?=\W+\d\d/)|\[CVV\](?=\W+\d\d/))[\s.,:|-]*)"
    rf"(?:(?:0?[1-9]|1[0-2]) ?[/.-]? ?|{MONTHS.pattern}[ ,/]+)(?:20)?[2-4]\d(?![/.]?\d)",
    re.IGNORECASE,
)
_NAMES_AN_ACCOUNT = regex(r"\b(?:acc\w*|a/c|transfer|xfer|tr?fr?|to|from|sav\w*|checking|loan|indn)\b", re.I)


class Recorded(str):
    """A transaction's text as the bank has it. Its digits are mostly a shop's number, a date or a reference."""

    __slots__ = ()

    def masked(self) -> "Recorded":
        return Recorded(mask(self, keep=self.references()))

    def references(self) -> list[str]:
        """For `keep`. A card's number is never among them, nor one that the words before it make an account's."""
        return [
            written
            for found in find_identifiers(self, None, None)
            if found.kind in (PHONE, ACCOUNT, CARD)
            for written in [self[found.start : found.end]]
            if not _is_a_card(written)
            if not _NAMES_AN_ACCOUNT.search(self, 0, found.start)
        ]


def mask(text: str, *, keep: Iterable[str] = (), region: str | None = None) -> str:
    """`keep` holds the bank's own numbers and addresses. `region` is its country, such as "GB"."""
    stream = StreamMasker(keep=keep, region=region)
    return stream.feed(text) + stream.finish()


def mask_typed(
    text: str,
    *,
    keep: Iterable[str] = (),
    region: str | None = None,
    secret_so_far: str | None = None,
    own_cards: Collection[str] | None = None,
) -> str:
    """For a person's own words, in which more is private than in the bank's. `keep` may hold street addresses too.

    `own_cards` has the last digits of the writer's cards. Without it, any digits after "card" are taken for those.
    """
    keep, labels = tuple(keep), {}
    for read in in_digits(with_cues_mended(text)):
        details = find_personal_details(read.text, secret_so_far, own_cards)
        found = [one for one in details if not _is_among(read.text[one.start : one.end], one.kind, keep)]
        if read.text != text:
            found += find_identifiers(read.text, _pattern_of_kept(keep, region), region)
        for one in found:
            as_typed = Identifier(one.kind, read.places[one.start], read.places[one.end])
            labels[as_typed] = _placeholder(one.kind, read.text[one.start : one.end])
    pieces: list[str] = []
    position = 0
    for one in sorted(labels, key=lambda one: (one.start, -one.end)):
        if one.start >= position:
            pieces += text[position : one.start], labels[one]
        position = max(position, one.end)
    masked = mask("".join(pieces) + text[position:], keep=keep, region=region)
    return _EXPIRY.sub(r"\g<lead>[expiry]", masked) if f"[{CARD} ending" in masked else masked


def _is_among(written: str, kind: str, keep: Iterable[str]) -> bool:
    def words(address: str) -> list[str]:
        return re.findall(r"\w+", fold(address))[:2]

    return kind == ADDRESS and any(words(written) == words(own) for own in keep)


def mask_cards(text: str) -> str:
    """For what staff write to a customer, who needs their numbers and addresses. No card's number may be stored."""
    for found in reversed(find_identifiers(text, None, None)):
        if found.kind == CARD and _is_a_card(written := text[found.start : found.end]):
            text = text[: found.start] + _placeholder(CARD, written) + text[found.end :]
    return text


def _is_a_card(written: str) -> bool:
    return sum(map(str.isdigit, written)) >= _SHORTEST_CARD and luhn(written)


def contacts_in(published: str, *, region: str | None = None) -> list[str]:
    """The phone numbers and e-mail addresses in a text that the bank has published, for `keep`."""
    return [
        sentence[found.start : found.end]
        for sentence in _BREAK.split(published)
        for found in find_identifiers(sentence, None, region)
        if found.kind in (PHONE, EMAIL)
    ]


class StreamMasker:
    """Holds each sentence back until the next begins. What it gives out, joined, is `mask` of what it was fed."""

    def __init__(self, *, keep: Iterable[str] = (), region: str | None = None) -> None:
        self._keep = tuple(keep)
        self._kept = _pattern_of_kept(self._keep, region)
        self._region = region
        self._held = ""

    def feed(self, piece: str) -> str:
        searched = max(0, len(self._held) - 1)
        self._held += piece
        sentences, start = [], 0
        for found in _BREAK.finditer(self._held, searched):
            sentences.append(self._mask(self._held[start : found.end()]))
            start = found.end()
        self._held = self._held[start:]
        return "".join(sentences)

    def finish(self) -> str:
        last, self._held = self._held, ""
        return self._mask(last)

    def _mask(self, sentence: str) -> str:
        pieces: list[str] = []
        position = 0
        for found in find_identifiers(sentence, self._kept, self._region):
            pieces += sentence[position : found.start], _placeholder(found.kind, sentence[found.start : found.end])
            position = found.end
        if not pieces:
            return sentence
        # A placeholder changes what stands beside its neighbours, so the result is read again until it is settled.
        return mask("".join(pieces) + sentence[position:], keep=self._keep, region=self._region)


def _placeholder(kind: str, written: str) -> str:
    if kind in (CARD, ACCOUNT, IBAN):
        return f"[{kind} ending {re.sub('[^0-9]', '', fold(written))[-4:]}]"
    return f"[{kind}]"


@lru_cache(maxsize=64)
def _pattern_of_kept(keep: tuple[str, ...], region: str | None) -> re.Pattern[str] | None:
    patterns = [pattern for contact in keep if (pattern := _pattern_of_contact(fold(contact).strip(), region))]
    return re.compile(rf"(?<![\w.+-])(?:{'|'.join(patterns)})(?![\w@]|[-.]\w)") if patterns else None


def _pattern_of_contact(contact: str, region: str | None) -> str | None:
    """A number is kept however it is spaced, with or without its country code."""
    digits = re.sub(r"\D", "", contact)
    if "@" in contact:
        return re.escape(contact)
    if len(digits) < _SHORTEST_PHONE or len(re.findall("[a-z]", contact)) > len(digits):
        return None
    gap = r"[ ().-]{0,3}"
    forms = [gap.join(digits)]
    with suppress(phonenumbers.NumberParseException):
        number = phonenumbers.parse(contact, region)
        national = gap.join(phonenumbers.national_significant_number(number))
        forms.append(rf"(?:(?:00)?{number.country_code}{gap})?(?:0{gap})?{national}")
    return rf"[+(]?(?:{'|'.join(forms)})"
