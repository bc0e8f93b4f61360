"""When a payment is to be made, and how often. What can't be read exactly is marked as such, and never guessed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal, cast

from counterfoil.base.periods import Period, add_months
from counterfoil.base.recurrence import LAST_DAY, Repeat
from counterfoil.language import timing_phrases as phrases
from counterfoil.language.calendar_words import DAY, FORTNIGHT, MONTH, ORDINALS, QUARTER, UNITS, WEEK, WEEKDAYS, YEAR
from counterfoil.language.dates import PeriodMention, date_spans, find_dates
from counterfoil.language.folding import blank
from counterfoil.language.numerals import find_numerals

_DAYS_IN = {DAY: 1, WEEK: 7, FORTNIGHT: 14}
_MONTHS_IN = {MONTH: 1, QUARTER: 3, YEAR: 12}
_WEEK = timedelta(days=7)
_ALL_BUT_A_YEAR = timedelta(days=320)


@dataclass(frozen=True, slots=True, kw_only=True)
class Start:
    """All that was said of the first day. Each part narrows it."""

    on: date | None = None
    weekday: int | None = None
    day: int | None = None
    """Of the month."""
    within: Period | None = None
    candidates: tuple[date, ...] = ()
    """The words may mean any of these."""
    is_vague: bool = False
    is_tentative: bool = False
    """The day may be a deadline, or that of what the money is for."""
    is_due_date: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class End:
    """With nothing set, there is none."""

    on: date | None = None
    payments: int | None = None
    days: int = 0
    months: int = 0
    is_vague: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Timing:
    repeat: Repeat | Literal["unsaid", "other"] | None = None
    """`unsaid` where it may repeat but it isn't plain how often, and `other` for a rhythm that isn't offered."""
    start: Start | None = None
    end: End | None = None
    is_autopay: bool = False

    @property
    def repeats(self) -> bool:
        return self.repeat not in (None, "once")


def moved(day: date, *, days: int = 0, months: int = 0) -> date:
    return add_months(day, months) + timedelta(days=days)


class TimingReader:
    """Reads one folded text. Each phrase is blanked out once read, and noted in `spans`."""

    def __init__(
        self, folded: str, today: date, locale: str, *, repeats: bool = False, is_an_answer: bool = False
    ) -> None:
        """`repeats` if that was said earlier. `is_an_answer` if the text answers a question about the timing."""
        self._whole = self._text = folded
        self._today = today
        self._locale = locale
        self._repeats = repeats
        self._is_an_answer = is_an_answer
        self._said: dict[str, list[Any]] = {}
        self._has_a_range = False
        self.spans: list[tuple[int, int]] = []

    def read(self) -> Timing | None:
        is_named = bool(phrases.SCHEDULING.search(self._text))
        is_autopay = bool(list(self._take(phrases.AUTOPAY)))
        self._read_distances()
        repeat = self._read_repeat(is_named=is_named) or ("monthly" if is_autopay else None)
        self._repeats = repeat != "once" and (self._repeats or repeat is not None)
        end = self._read_end() if self._repeats else None
        self._read_undated_days()
        self._read_days(is_named=is_named)
        if list(self._take(phrases.SCHEDULE_WORDS)) and not (self._said or repeat or self._is_an_answer):
            self._note(is_vague=True)
        if self._said:
            list(self._take(phrases.NOT_NOW))
        if not self.spans:
            return None
        for name in ("weekday", "day"):
            if len(set(self._said.get(name, ()))) > 1 and self._repeats:
                repeat = "other"
        if self._has_a_range and self._repeats:
            end = end or End(is_vague=True)
        return Timing(repeat=repeat, start=self._start(), end=end, is_autopay=is_autopay)

    def _take(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        for match in list(pattern.finditer(self._text)):
            self._use(*match.span())
            yield match

    def _use(self, start: int, end: int) -> None:
        self.spans.append((start, end))
        self._text = blank(self._text, start, end)

    def _note(self, at: int | None = None, **parts: Any) -> None:
        """`at` is where the words start, for those before them to be weighed."""
        if at is not None and (lead := phrases.LEAD_IN.search(self._text[:at])):
            self._use(*lead.span())
            if lead["denied"]:
                self._said.setdefault("denied", []).append(True)
                return
            if lead["corrected"]:
                self._said = {name: said for name, said in self._said.items() if name not in parts}
            parts |= {"is_tentative": True} if lead["bound"] else {"is_vague": True} if lead["loose"] else {}
        for name, value in parts.items():
            self._said.setdefault(name, []).append(value)

    def _start(self) -> Start | None:
        said = {name: list(dict.fromkeys(values)) for name, values in self._said.items()}
        if said.pop("denied", None) and not said:
            return Start(is_vague=True)
        if said.get("on", [])[1:]:
            return Start(candidates=tuple(sorted(said["on"])))
        if any(values[1:] for values in said.values()):
            return Start(is_vague=True)
        return Start(**{name: values[0] for name, values in said.items()}) if said else None

    def _read_distances(self) -> None:
        """ "In three days" and "two weeks from Friday". "50 a week from Friday" may as well be a repeat."""
        for match in list(phrases.DISTANCE.finditer(self._text)):
            if match["count"] in ("a", "an") and not match["ahead"] and self._follows_an_amount(match.start()):
                continue
            origin = self._dates(match["origin"])[0].period.start if match["origin"] else self._today
            if length := _length(match):
                self._note(on=moved(origin, **length))
            else:
                self._note(is_vague=True)
            self._use(*match.span())

    def _follows_an_amount(self, place: int) -> bool:
        """With or without a word for its currency."""
        return any(len(self._text[each.end : place].split()) <= 1 for each in find_numerals(self._text[:place]))

    def _read_repeat(self, *, is_named: bool) -> Repeat | Literal["unsaid", "other"] | None:
        if not is_named and list(self._take(phrases.OF_SOMETHING_ELSE)):
            self._note(is_vague=True)
        said: set[Any] = set()
        for pattern, repeat in phrases.REPEATS:
            for match in self._take(pattern):
                if denial := phrases.DENIAL.search(self._text[: match.start()]):
                    self._use(*denial.span())
                    said.add("denied")
                    continue
                is_a_length = match[0].startswith("a ") and not self._follows_an_amount(match.start())  # "wait a week"
                said.add("unsaid" if is_a_length else repeat)
                if weekday := match.groupdict().get("weekday"):
                    self._note(weekday=_weekday(weekday))
                if day := match.groupdict().get("day"):
                    self._note(match.start(), day=_day(day))
        if {"fortnightly", "on_weekdays"} <= said:
            said.remove("on_weekdays")
        if "of_the_month" in said and (self._repeats or said & {"recurring", "monthly"}):
            said = said - {"of_the_month"} | {"monthly"}
        exact = {"weekly" if each == "on_weekdays" else each for each in said - {"recurring", "denied"}}
        if "other" in exact:
            return "other"
        if len(exact) == 1 and exact != {"of_the_month"}:
            return cast("Repeat", exact.pop())
        return "unsaid" if said and (exact or "denied" in said or not phrases.AUTOPAY.search(self._whole)) else None

    def _read_end(self) -> End | None:
        ends = [End() for _ in self._take(phrases.NO_END)]
        ends += [
            End(payments=_count(match["count"]), is_vague=not _count(match["count"]))
            for match in self._take(phrases.SO_MANY_TIMES)
        ]
        for match in self._take(phrases.LASTING):
            length = _length(match)
            ends.append(End(days=length.get("days", 0), months=length.get("months", 0), is_vague=not length))
        for match in list(phrases.UNTIL.finditer(self._text)):
            mention = next((each for each in self._dates(match["rest"]) if each.start <= len("the ")), None)
            is_a_day = (
                mention
                and mention.period.start == mention.period.end
                and re.search(r"\d", match["rest"][: mention.end])
            )
            self._use(match.start(), match.start("rest") + mention.end if mention else match.end())
            ends.append(End(on=mention.period.end) if mention and is_a_day else End(is_vague=True))
        return End(is_vague=True) if len(set(ends)) > 1 else next(iter(ends), None)

    def _read_undated_days(self) -> None:
        for _ in self._take(phrases.DUE_DATE):
            self._note(is_due_date=True)
        for _ in self._take(phrases.VAGUE):
            self._note(is_vague=True)
        for match in self._take(phrases.EDGE_OF_THE_MONTH):
            is_the_end = match["last"] or match["bare"]
            if is_the_end and not self._repeats:
                self._note(match.start(), on=Period.month_of(self._today).end)
            else:
                self._note(match.start(), day=LAST_DAY if is_the_end else 1)

    def _read_days(self, *, is_named: bool) -> None:
        first_place = len(self._text)
        for mention in self._dates(self._text):
            words = self._text[mention.start : mention.end]
            if not phrases.WEEKDAY.fullmatch(words) and self._read_date(mention, words):
                first_place = min(first_place, mention.start)
        for start, end in date_spans(self._text):
            if re.search(r"\d", self._text[start:end]) and not self._dates(self._text[start:end]):  # 31 November
                self._use(start, end)
                self._note(is_vague=True)
        for match in self._take(phrases.WEEKDAY):
            self._read_weekday(match)
            first_place = min(first_place, match.start())
        for match in self._take(phrases.DAY_ALONE if self._is_an_answer else phrases.DAY_OF_THE_MONTH):
            self._note(match.start(), day=_day(match["day"]))
            first_place = min(first_place, match.start())
        for _ in self._take(phrases.STARTING_NOW):
            self._note(on=self._today)
        is_plain = is_named or self._repeats or self._is_an_answer or first_place == len(self._text)
        if not is_plain and phrases.A_PURPOSE.search(self._whole[:first_place]):
            self._note(is_tentative=True)

    def _read_date(self, mention: PeriodMention, words: str) -> bool:
        period, today, start = mention.period, self._today, mention.start
        if period.end < today and period.start != period.end:
            return False
        edge = phrases.EDGE_OF.search(self._text[:start]) if period == Period.month_of(period.start) else None
        start = edge.start() if edge else start
        self._use(start, mention.end + len(" morning") * self._text.startswith(" morning", mention.end))
        weekday = re.search(WEEKDAYS.pattern, words)
        if edge:
            self._note(start, on=period.end if edge["last"] else period.start)
        elif period.start != period.end:
            is_a_range = bool(phrases.RANGE.search(words))
            self._has_a_range |= is_a_range
            self._note(start, **{"is_vague": True} if is_a_range else {"within": period})
        elif day := phrases.ONLY_A_DAY.fullmatch(words):
            self._note(start, day=_day(day["day"] or day["bangla"]))
        elif weekday and WEEKDAYS[weekday[0]] != period.start.weekday():  # "Friday the 25th", which is a Sunday
            self._note(start, is_vague=True)
        elif period.start - today > _ALL_BUT_A_YEAR and not re.search(r"\d{4}|\d[/.-]\d+[/.-]\d|year", words):
            self._note(start, candidates=(period.start,))  # it has only just gone by
        else:
            may_be_a_share = re.fullmatch(r"\d/\d", words) and not phrases.LEAD_IN.search(self._text[:start])
            is_of_a_thing = self._text[mention.end :].startswith("'s")
            self._note(start, on=period.start, **{"is_tentative": True} if may_be_a_share or is_of_a_thing else {})
        return True

    def _read_weekday(self, match: re.Match[str]) -> None:
        today, weekday = self._today, _weekday(match["weekday"])
        coming = today + timedelta(days=(weekday - today.weekday() - 1) % 7 + 1)
        if self._text[match.end() :].startswith("'s"):
            self._note(is_tentative=True)
        if not match["next"]:
            self._note(match.start(), weekday=weekday)
        elif weekday > today.weekday():  # on a Monday, people differ over which is "next Friday"
            self._note(match.start(), candidates=(coming, coming + _WEEK))
        else:
            self._note(match.start(), on=coming)

    def _dates(self, text: str) -> list[PeriodMention]:
        return find_dates(text, self._today, self._locale, "ahead")


def _count(written: str) -> int | None:
    if re.search("few|couple", written):
        return None
    numerals = find_numerals("1" if written in ("a", "an", "un", "una") else written)
    return int(numerals[0].value) if len(numerals) == 1 and 1 <= numerals[0].value < 1000 else None


def _length(match: re.Match[str]) -> dict[str, int]:
    count, unit = _count(match["count"]), UNITS[match["unit"]]
    if count is None:
        return {}
    return {"days": count * _DAYS_IN[unit]} if unit in _DAYS_IN else {"months": count * _MONTHS_IN[unit]}


def _weekday(written: str) -> int:
    return (
        phrases.SHORT_WEEKDAYS[written] if re.fullmatch(phrases.SHORT_WEEKDAYS.pattern, written) else WEEKDAYS[written]
    )


def _day(written: str) -> int:
    if digits := re.search(r"\d+", written):
        return int(digits[0])
    if re.fullmatch(ORDINALS.pattern, written):
        return ORDINALS[written]
    return LAST_DAY if re.search("last|final|end|ultimo|fin", written) else 1
