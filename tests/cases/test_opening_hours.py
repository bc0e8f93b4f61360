from datetime import datetime, timedelta

import pytest
from pydantic import ValidationError

from counterfoil.cases.opening_hours import what_to_expect
from counterfoil.identity.bank_settings import BankSettings, HandOffSettings

LONDON = {"name": "Elm", "currency": "GBP", "locale": "en_GB", "timezone": "Europe/London"}


def told(now, due_in_days=5, hours="9:00 - 17:30", **business_days):
    settings = BankSettings(**LONDON, hand_off={"hours": hours}, business_days=business_days)
    now = datetime.fromisoformat(f"{now}Z")
    return what_to_expect(settings, settings.voice("en"), now, now + timedelta(days=due_in_days))


def test_the_hours_and_the_deadline_are_said_in_the_banks_zone():
    assert told("2026-10-16T08:30") == (
        "They work Monday to Friday, from 09:00 to 17:30 (BST). They aim to answer by 21 October 2026."
    )


@pytest.mark.parametrize(
    ("now", "said"),
    [
        ("2026-10-16T07:30", "They start later today."),
        ("2026-10-16T16:30", "away now, and are back on 19 October 2026."),
        ("2026-12-25T12:00", "away now, and are back on 29 December 2026."),
    ],
)
def test_out_of_hours_it_says_when_staff_are_back(now, said):
    assert said in told(now)


@pytest.mark.parametrize(
    ("weekend", "days"),
    [
        ([], "every day"),
        (["friday", "saturday"], "Sunday to Thursday"),
        (["monday", "wednesday"], "Tuesday, Thursday, Friday, Saturday and Sunday"),
    ],
)
def test_no_hours_are_made_up_and_a_missed_deadline_is_not_promised(weekend, days):
    assert told("2026-10-15T22:00", -1, None, weekend=weekend) == f"They work {days}."


@pytest.mark.parametrize("hours", ["9-5", "17:00-09:00", "09:00-25:00"])
def test_hours_that_cannot_be_read_are_refused_with_an_example(hours):
    with pytest.raises(ValidationError, match="09:00-17:30"):
        HandOffSettings(hours=hours)
