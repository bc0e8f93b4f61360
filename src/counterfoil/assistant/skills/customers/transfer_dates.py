"""From what was said of when to the exact days. Whatever is left open ends the turn with a question."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice

from counterfoil.approvals.schedule_wording import weekday_name
from counterfoil.assistant.replies.answer import Interruption
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.timing import ENDING, TIMING
from counterfoil.banking.records import Account
from counterfoil.base.periods import Period, add_months
from counterfoil.base.recurrence import LAST_DAY, Recurrence, Repeat, day_in
from counterfoil.language.messages import Message
from counterfoil.language.timing import End, Start, Timing, moved

FURTHEST_START = timedelta(days=366)

_DAY = timedelta(days=1)


def in_words(day: date) -> Message:
    return Message("{weekday} {date}", weekday=weekday_name(day.weekday()), date=day)


def recurrence_of(turn: Turn, timing: Timing, target: Account) -> Recurrence | None:
    """None where it comes to one transfer, now."""
    repeat, start = _repeat(turn, timing), timing.start or Start()
    first = _first_date(turn, timing, repeat, target)
    is_cut_short = repeat == "monthly" and start.day and start.day > first.day == Period.month_of(first).end.day
    when = Recurrence(first_date=first, repeat=repeat, day_of_month=start.day if is_cut_short else None)
    turn.keep(TIMING, timing := replace(timing, start=Start(on=first, day=when.day_of_month)))
    if repeat == "once":
        return None if first == turn.scope.today else when
    return replace(when, last_date=_last_date(turn, timing.end, when)) if timing.end else when


def _repeat(turn: Turn, timing: Timing) -> Repeat:
    if timing.repeat not in ("unsaid", "other"):
        return timing.repeat or "once"
    if timing.repeat == "other":
        turn.preface.append(Message("I can't repeat a transfer in that way."))
        timing = replace(timing, start=None)
    labels: dict[Repeat, Message] = {
        "weekly": Message("Every week"),
        "fortnightly": Message("Every two weeks"),
        "monthly": Message("Every month"),
        "once": Message("Just once"),
    }
    turn.keep(TIMING, replace(timing, repeat="unsaid"))
    choices = [(label, replace(timing, repeat=repeat)) for repeat, label in labels.items()]
    raise turn.ask(TIMING, Message("How often should it be made?"), choices)


def _first_date(turn: Turn, timing: Timing, repeat: Repeat, target: Account) -> date:
    start, today = timing.start or Start(), turn.scope.today
    if timing.start is None and timing.repeat == "once" and not turn.task.earlier:
        return today
    if timing.start is None and repeat != "once" and turn.conversation_id:  # a program must say what it means
        due = turn.books.balance(target).payment_due if target.is_debt and repeat == "monthly" else None
        first = turn.evidence.worked_out("the first date", due if due and due > today else today + _DAY)
        turn.preface.append(Message("You named no day, so it starts on {date}. You can give another.", date=first))
        return first
    days = [] if start.is_vague else list(start.candidates or _days_that_fit(start, repeat, today))
    is_exact = len(days) == 1 and not (start.candidates or start.is_tentative) and start.on in (None, *days)
    if start.is_due_date and not days and (due := turn.books.balance(target).payment_due) and due >= today:
        days = [due]
    if days and days[-1] < today:
        turn.preface.append(Message("{date} has passed.", date=turn.evidence.given("your message", days[-1])))
    elif days and days[0] > today + FURTHEST_START:
        turn.preface.append(Message("The first transfer can be at most a year from now."))
    elif is_exact:
        return days[0]
    elif days:
        raise _which_day(turn, timing, repeat, [today, *days] if start.is_tentative and repeat == "once" else days)
    if repeat == "once":
        raise turn.ask(TIMING, Message("On which date should it be made? Or say “now”."))
    raise turn.ask(TIMING, Message("On which date should the first one be made?"))


def _days_that_fit(start: Start, repeat: Repeat, today: date) -> list[date]:
    """More than one where it is today or the next such day, and where the next month lacks that day."""
    if start.on and start.on < today:
        return [start.on]
    earliest = start.on or max(today, start.within.start if start.within else today)
    if start.day:
        months = (add_months(earliest, step) for step in range(3))
        days = [day for month in months if (day := day_in(month, start.day)) >= earliest]
        if repeat != "monthly" and days[0].day != start.day:
            return days[:2]
    elif start.weekday is not None:
        first = earliest + timedelta(days=(start.weekday - earliest.weekday()) % 7)
        days = [first, first + timedelta(days=7)]
    else:
        return [start.on] if start.on else []
    is_today_too = days[0] == today and not (start.on or start.within)
    days = days[: 2 if is_today_too else 1]
    return [day for day in days if start.weekday in (None, day.weekday()) and (not start.within or day in start.within)]


def _which_day(turn: Turn, timing: Timing, repeat: Repeat, days: Sequence[date]) -> Interruption:
    def label(day: date) -> Message:
        return Message("Now") if day == turn.scope.today and repeat == "once" else in_words(day)

    day_of_month = timing.start.day if timing.start and repeat == "monthly" else None
    days = turn.evidence.worked_out("the days that your words may mean", list(dict.fromkeys(days)))
    choices = [(label(day), replace(timing, start=Start(on=day, day=day_of_month))) for day in days]
    return turn.ask(TIMING, Message("Which day do you mean? You can give another date."), choices)


def _last_date(turn: Turn, end: End, when: Recurrence) -> date | None:
    """The day of the last payment."""
    if end == End():
        return None
    if end.payments:
        return list(islice(when.dates(), end.payments))[-1]
    limit = end.on or moved(when.first_date, days=end.days, months=end.months) - _DAY
    if end.months and when.day == LAST_DAY:
        limit = day_in(add_months(when.first_date, end.months), when.day) - _DAY
    if not end.is_vague and limit >= when.first_date:
        return max(replace(when, last_date=limit).dates())
    if not end.is_vague:
        first = turn.evidence.worked_out("the first date", when.first_date)
        turn.preface.append(Message("That would end before the first transfer, on {date}.", date=first))
    raise turn.ask(ENDING, Message("On which date should it end? Or say “no end date”."))
