"""The requests of the last minute, in the PostgreSQL that replicas share."""

from sqlalchemy import delete, text

from counterfoil.api.recent_requests import MINUTE
from counterfoil.identity.tables import recent_requests
from counterfoil.storage.database import Database
from counterfoil.storage.time_limits import time_limit

_WAIT_SECONDS = 1
# Requests are numbered as in `RecentRequests`. Of two that take one number, the second counts nothing and tries again.
_ADMIT = text("""
    WITH latest AS (SELECT coalesce(max(number), 0) AS number FROM recent_requests WHERE key = :key),
    oldest AS (
        SELECT at FROM recent_requests
        WHERE key = :key AND number = (SELECT number + 1 - :most FROM latest) AND at > :since
    ),
    counted AS (
        INSERT INTO recent_requests (key, number, at)
        SELECT :key, number + 1, :now FROM latest WHERE NOT EXISTS (SELECT FROM oldest)
        ON CONFLICT DO NOTHING RETURNING number
    )
    SELECT (SELECT at FROM oldest), EXISTS (SELECT FROM counted)
""")


class SharedRequests:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._swept_at = 0.0

    def admit(self, key: str, most: int, now: float) -> float:
        """Counts the request and gives 0, or else gives the seconds until there is room for it."""
        values = {"key": key, "most": most, "now": now, "since": now - MINUTE}
        with self._database.read() as connection, time_limit(_WAIT_SECONDS):
            # With no transaction, a replica that freezes holds no lock that the others would wait for.
            connection.execution_options(isolation_level="AUTOCOMMIT")
            if abs(now - self._swept_at) > MINUTE:
                self._swept_at = now
                connection.execute(
                    delete(recent_requests).where(~recent_requests.c.at.between(now - MINUTE, now + MINUTE))
                )
            while True:
                oldest, is_counted = connection.execute(_ADMIT, values).one()
                if is_counted or oldest is not None:
                    return 0 if is_counted else float(oldest + MINUTE - now)
