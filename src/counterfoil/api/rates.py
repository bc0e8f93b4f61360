"""Counts the requests of the last 60 seconds: among replicas, in Valkey or else PostgreSQL, and on one machine."""

import hmac
import logging
import os
import sqlite3
from math import ceil
from pathlib import Path

from counterfoil.administration.metrics import SHARED_FOLDER
from counterfoil.api.recent_requests import MINUTE, RecentRequests
from counterfoil.api.shared_requests import SharedRequests
from counterfoil.base.clock import Clock
from counterfoil.base.errors import RateLimited
from counterfoil.base.networks import network_of
from counterfoil.base.settings import Settings
from counterfoil.identity.keys import Keys
from counterfoil.identity.puzzles import Puzzle, PuzzleDue
from counterfoil.identity.scope import Scope
from counterfoil.remote.breaker import Breaker
from counterfoil.storage.database import Database, DatabaseUnavailable

PUZZLE_HEADER = "Rate-Puzzle"
_TRIES = 500
_UNVOUCHED_ADDRESSES = 3
_LEFT_ALONE_SECONDS = 5

_log = logging.getLogger(__name__)


class Rates:
    def __init__(self, settings: Settings, database: Database, keys: Keys, clock: Clock) -> None:
        self._settings = settings
        self._clock = clock
        self._key = keys.derive("rates")
        self._in_memory = RecentRequests()
        self._on_this_machine = RecentRequests(file) if (file := _shared_file(database)) else None
        self._in_database = None if database.is_sqlite else SharedRequests(database)
        self._valkey = None
        if settings.valkey_url:
            from counterfoil.api.valkey import ValkeyRequests  # its client is slow to load

            self._valkey = ValkeyRequests(settings.valkey_url)
        rest = {"first_rest": _LEFT_ALONE_SECONDS, "longest_rest": _LEFT_ALONE_SECONDS}
        self._valkey_breaker, self._database_breaker, self._file_breaker = (Breaker(clock, **rest) for _ in range(3))

    def count_address(self, address: str, answer: str = "") -> None:
        """Strangers may share a customer's address, so past its rate each request costs a puzzle."""
        most = self._settings.rate_per_address
        try:
            self._count("from this address", network_of(address), most)
            if "trusted_proxies" not in self._settings.model_fields_set:  # it may pass on any address that is claimed
                self._count("from callers who aren't signed in", "", _UNVOUCHED_ADDRESSES * most)
        except RateLimited as refusal:
            minute = self._clock.now().timestamp() // MINUTE
            puzzle = Puzzle(PUZZLE_HEADER, self._digest(f"puzzle/{minute}"), _TRIES)
            mark = puzzle.mark_of(answer)
            if mark is None or self._wait(f"answer/{mark}", 1):
                raise PuzzleDue(refusal, puzzle) from None

    def count_caller(self, scope: Scope, address: str, answer: str = "") -> None:
        """The narrower limit comes first, so that one caller's flood uses up nothing of the bank's."""
        if scope.role == "visitor":  # who can have a new token for the asking, and must not crowd customers out
            self.count_address(address, answer)
            self._count("from this bank's visitors", scope.bank.id, self._settings.rate_per_bank)
        else:
            self.count_person(scope.user_id)
            self._count("to this bank", scope.bank.id, self._settings.rate_per_bank)

    def count_person(self, who: str) -> None:
        """An allowance that no stranger shares."""
        self._count("from you", who, self._settings.rate_per_user)

    def _count(self, whose: str, who: str, most: int) -> None:
        if self._settings.rate_limit == "off":
            return
        if wait := self._wait(f"{whose}/{who}", most):
            seconds = min(ceil(wait), MINUTE)
            raise RateLimited(f"There have been over {most} requests {whose} in a minute. Wait {seconds} s.", seconds)

    def _wait(self, counted: str, most: int) -> float:
        key = self._digest(counted)  # Valkey learns no address
        # Counted here too, so that losing Valkey gives nobody a new allowance.
        return self._wait_among_replicas(key, most) or self._wait_here(key, most)

    def _digest(self, text: str) -> str:
        return hmac.digest(self._key, text.encode(), "sha256")[:12].hex()

    def _wait_among_replicas(self, key: str, most: int) -> float:
        if self._valkey and not self._valkey_breaker.is_resting:
            try:
                return self._valkey.admit(key, most)
            except self._valkey.failures as error:
                self._valkey_breaker.failed()
                _log.warning("Valkey can't be used (%s), so requests are counted without it.", type(error).__name__)
        if self._in_database and not self._database_breaker.is_resting:
            try:
                return self._in_database.admit(key, most, self._clock.now().timestamp())
            except DatabaseUnavailable:  # which the request itself is about to report
                self._database_breaker.failed()
        return 0

    def _wait_here(self, key: str, most: int) -> float:
        now = self._clock.now().timestamp()
        if self._on_this_machine and not self._file_breaker.is_resting:
            try:
                return self._on_this_machine.admit(key, most, now)
            except sqlite3.Error as error:
                self._file_breaker.failed()
                _log.warning("The file of rates can't be used (%s), so each worker counts requests alone.", error)
        return self._in_memory.admit(key, most, now)


def _shared_file(database: Database) -> Path | None:
    """Beside a SQLite file, all its servers find it, and no count waits for the database's writer."""
    if database.is_sqlite:
        return Path(f"{Path(str(database.engine.url.database)).resolve()}-rates")
    return Path(folder, "rates.sqlite") if (folder := os.environ.get(SHARED_FOLDER)) else None
