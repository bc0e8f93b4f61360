"""Writes messages in the reader's language, with figures as the bank's locale writes them."""

from __future__ import annotations

import re
from datetime import date, time
from decimal import Decimal
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel import Locale, localedata
from babel.dates import format_date, format_skeleton, format_time
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal, format_percent

from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.language.messages import Argument, Counted, Listing, Message, MidSentence, Percent
from counterfoil.language.own_words import Institution, in_own_words

CATALOGUES = Path(__file__).with_name("catalogues")
SMALLEST_GROUPED = 10_000  # below it a whole number may be a year


class Voice:
    def __init__(
        self, language: str, locale: str, institution: Institution = "bank", *, catalogues: Path = CATALOGUES
    ) -> None:
        self.language = language
        self.locale = locale
        self.institution = institution
        self._words = _locale_of_words(language, locale)
        self._translations = _translations(catalogues, self._words.language)

    def say(self, argument: Argument) -> str:
        match argument:
            case str():
                return argument
            case MidSentence():
                label = self.say(argument.arguments["label"])
                return label[:1].lower() + label[1:]
            case Message():
                return self._message(argument)
            case Listing(items, only_commas=True):
                return ", ".join(map(self.say, items))
            case Listing(items, either):
                return format_list([self.say(item) for item in items], "or" if either else "standard", self._words)
            case Money():
                return argument.format(self.locale)
            case Percent(value):
                return format_percent(value / 100, locale=self.locale, decimal_quantization=False)
            case Period():
                return self._period(argument)
            case date():
                return _long_date(argument, self._words)
            case _:
                return self._number(argument)

    def time(self, at: time) -> str:
        return format_time(at, "short", locale=self._words)

    def weekday(self, number: int) -> str:
        """Monday is 0."""
        return str(self._words.days["format"]["wide"][number])

    def _message(self, message: Message) -> str:
        arguments = {name: self.say(argument) for name, argument in message.arguments.items()}
        try:
            return self._reworded(_template(message, self._translations)).format_map(arguments)
        except (LookupError, ValueError, AttributeError):  # a translation whose placeholders are broken
            return self._reworded(_template(message, NullTranslations())).format_map(arguments)

    def _reworded(self, template: str) -> str:
        """English too, which stands in for a missing translation."""
        return in_own_words(in_own_words(template, self.institution, self._words.language), self.institution, "en")

    def _number(self, number: int | Decimal) -> str:
        grouped = isinstance(number, Decimal) or abs(number) >= SMALLEST_GROUPED
        return format_decimal(number, locale=self.locale, decimal_quantization=False, group_separator=grouped)

    def _period(self, period: Period) -> str:
        start, end = period.start, period.end
        if start == end:
            return self.say(start)
        if period == Period(date(start.year, 1, 1), date(start.year, 12, 31)):
            return str(start.year)
        if period == Period.month_of(start):
            return format_skeleton("yMMMM", start, locale=self._words)
        differing = "y" if start.year != end.year else "M" if start.month != end.month else "d"
        # Most locales give intervals only with short month names, so those patterns are widened.
        formats = self._words.interval_formats
        patterns = (formats.get("yMMMMd") or formats["yMMMd"])[differing]
        halves = (
            format_date(day, re.sub("M{3,}", "MMMM", pattern), self._words)
            for day, pattern in zip((start, end), patterns, strict=True)
        )
        return re.sub(r"(?<!\d{4})(?<=\d) – (?=\d)", "–", "".join(halves).replace("\u2009", " "))


@lru_cache(maxsize=4096)
def _long_date(day: date, words: Locale) -> str:
    return format_date(day, "long", words)


def _template(message: Message, translations: NullTranslations) -> str:
    if isinstance(message, Counted):
        return translations.ngettext(message.template, message.plural, message.count)
    return translations.gettext(message.template) if message.template else ""  # "" is the catalogue's header


@cache
def _locale_of_words(language: str, locale: str) -> Locale:
    """The reader's language as the bank's country writes it, for the names of months and for lists."""
    language = re.split("[-_]", language)[0]
    candidates = (f"{language}_{Locale.parse(locale).territory}", f"{language}_001", language, "en")
    return Locale.parse(next(filter(localedata.exists, candidates)))


@cache
def _translations(catalogues: Path, language: str) -> NullTranslations:
    path = catalogues / f"{language}.po"
    if not path.exists():
        return NullTranslations()
    compiled = BytesIO()
    with path.open("rb") as file:
        write_mo(compiled, read_po(file, locale=language))
    compiled.seek(0)
    return GNUTranslations(compiled)
