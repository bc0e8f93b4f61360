from datetime import UTC, date, datetime

from counterfoil.base.clock import Clock


def test_the_month_ends_in_the_banks_zone():
    clock = Clock()
    clock.advance(datetime(2030, 11, 1, 3, 30, tzinfo=UTC) - clock.now())
    assert clock.today("America/New_York") == date(2030, 10, 31)
    assert clock.today("UTC") == date(2030, 11, 1)


def test_a_pinned_date_leaves_expiry_on_the_real_clock():
    clock = Clock(date(2020, 1, 1))
    assert clock.today("UTC") == date(2020, 1, 1)
    assert clock.now().date() > date(2020, 1, 1)
