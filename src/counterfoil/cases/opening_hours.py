"""When the staff are there, and so what a customer who waits for one of them can expect."""

from datetime import datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.business_days import business_days
from counterfoil.language.messages import Argument, Listing, Message
from counterfoil.language.voice import Voice


def what_to_expect(settings: BankSettings, voice: Voice, now: datetime, due: datetime) -> str:
    zone, calendar, hours = ZoneInfo(settings.timezone), business_days(settings), settings.hand_off.hours
    now, days = now.astimezone(zone), _in_words(calendar.weekdays, voice)
    opens, closes = map(time.fromisoformat, hours.split("-")) if hours else (time.min, time.max)
    said = [Message("They work {days}.", days=days)]
    if hours:
        times = {"opens": voice.time(opens), "closes": voice.time(closes), "zone": now.tzname() or ""}
        said = [Message("They work {days}, from {opens} to {closes} ({zone}).", days=days, **times)]
    ahead = (now.date() + timedelta(days=later) for later in count(now.time() >= closes))
    back = next(filter(calendar.is_open, ahead))
    if back > now.date():
        said.append(Message("They are away now, and are back on {date}.", date=back))
    elif now.time() < opens:
        said.append(Message("They start later today."))
    if due > now:
        said.append(Message("They aim to answer by {date}.", date=max(due.astimezone(zone).date(), back)))
    return " ".join(map(voice.say, said))


def _in_words(weekdays: list[int], voice: Voice) -> Argument:
    if len(weekdays) == 7:
        return Message("every day")
    starts = [day for day in weekdays if (day - 1) % 7 not in weekdays]
    if len(starts) > 1 or len(weekdays) == 1:
        return Listing([voice.weekday(day) for day in weekdays])
    last = (starts[0] + len(weekdays) - 1) % 7
    return Message("{first} to {last}", first=voice.weekday(starts[0]), last=voice.weekday(last))
