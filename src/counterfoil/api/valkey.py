"""The requests of the last 60 seconds, as all replicas count them together."""

import time

from limits import RateLimitItemPerMinute
from limits.storage import RedisStorage
from limits.strategies import MovingWindowRateLimiter
from redis.backoff import NoBackoff
from redis.retry import Retry

from counterfoil.base.errors import Invalid

_WAIT_SECONDS = 0.25


class ValkeyRequests:
    def __init__(self, url: str) -> None:
        self._limiter = MovingWindowRateLimiter(valkey_at(url))
        self.failures = self._limiter.storage.base_exceptions

    def admit(self, key: str, most: int) -> float:
        """Counts the request and gives 0, or else the seconds to wait."""
        if self._limiter.hit(limit := RateLimitItemPerMinute(most), key):
            return 0
        return max(self._limiter.get_window_stats(limit, key).reset_time - time.time(), 1)


def valkey_at(url: str) -> RedisStorage:
    """Connects on first use."""
    try:
        return RedisStorage(
            "redis" + url.removeprefix("valkey") if url.startswith("valkey") else url,
            key_prefix="counterfoil",
            socket_timeout=_WAIT_SECONDS,
            socket_connect_timeout=_WAIT_SECONDS,
            retry=Retry(NoBackoff(), 1),  # type: ignore[arg-type]
        )
    except ValueError:
        raise Invalid(
            "COUNTERFOIL_VALKEY_URL must look like valkey://:password@host:6379, or valkeys://… for TLS."
        ) from None
