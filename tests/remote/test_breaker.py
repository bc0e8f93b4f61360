from datetime import timedelta

from counterfoil.remote.breaker import Breaker


def seconds_of_rest(breaker, clock):
    breaker.timed_out(clock.now())
    seconds = 0
    while breaker.is_resting:
        clock.advance(timedelta(seconds=5))
        seconds += 5
    return seconds


def test_the_rest_doubles_up_to_a_minute_until_a_call_is_answered(clock):
    breaker = Breaker(clock)
    assert [seconds_of_rest(breaker, clock) for _ in range(6)] == [5, 10, 20, 40, 60, 60]
    breaker.answered()
    assert seconds_of_rest(breaker, clock) == 5


def test_one_slow_call_among_answered_ones_is_no_outage(clock):
    breaker, sent_at = Breaker(clock), clock.now()
    clock.advance(timedelta(seconds=1))
    breaker.answered()
    breaker.timed_out(sent_at)
    assert breaker.down_since is None


def test_a_refused_connection_needs_no_rest_since_a_probe_costs_nothing(clock):
    breaker = Breaker(clock)
    breaker.trip()
    assert breaker.down_since
    assert not breaker.is_resting
