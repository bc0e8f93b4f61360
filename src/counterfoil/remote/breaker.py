from datetime import datetime, timedelta

from counterfoil.base.clock import Clock

_FIRST_REST = timedelta(seconds=5)
_LONGEST_REST = timedelta(seconds=60)


class Breaker:
    """Open while a server counts as down. Only a probe closes it, so no caller has to wait out a time-out to learn."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.down_since: datetime | None = None
        self._last_answer = self._rests_until = clock.now()
        self._next_rest = _FIRST_REST

    @property
    def is_resting(self) -> bool:
        return self._clock.now() < self._rests_until

    def trip(self) -> None:
        self.down_since = self.down_since or self._clock.now()

    def close(self) -> None:
        self.down_since = None

    def answered(self) -> None:
        self._last_answer, self._next_rest = self._clock.now(), _FIRST_REST

    def timed_out(self, sent_at: datetime) -> None:
        """A server can list its tools while the system behind it hangs, so each time it rests twice as long."""
        if self._last_answer > sent_at or self.is_resting:  # one slow query among answered ones is no outage
            return
        self.trip()
        self._rests_until = self._clock.now() + self._next_rest
        self._next_rest = min(self._next_rest * 2, _LONGEST_REST)
