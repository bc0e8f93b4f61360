"""Connections to PostgreSQL: encrypted beyond this machine, fit for a pooler, and never waiting without end."""

import os
import ssl
import threading
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import psycopg
from psycopg.abc import RV, PQGen
from psycopg.errors import ConnectionTimeout, _WaitTimeout
from sqlalchemy import Engine, event

from counterfoil.storage.time_limits import CALL_SECONDS, limit

_NOTICE_A_LOST_SERVER = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 20_000,
}


class _Connection(psycopg.Connection[Any]):
    """The limit is kept here: a frozen server enforces no `statement_timeout`, and its kernel answers keepalives."""

    call_seconds = CALL_SECONDS

    def wait(self, gen: PQGen[RV], interval: float = 0.1, timeout: float | None = None) -> RV:
        seconds = timeout or limit.get() or self.call_seconds
        try:
            return super().wait(gen, interval, seconds)
        except _WaitTimeout:
            with suppress(psycopg.Error):  # or else a server that is only slow works on, and keeps its locks
                self.cancel_safe(timeout=min(seconds, 1))
            self.pgconn.finish()
            raise psycopg.OperationalError(f"it gave no answer in {seconds:g} s") from None


class _Connector:
    """While the server is silent, one caller at a time waits for it. The rest fail at once, and free their threads."""

    def __init__(self) -> None:
        self._is_silent = False
        self._trying = threading.Lock()

    def connect(self, _dialect: object, _record: object, arguments: list[Any], given: dict[str, Any]) -> _Connection:
        if (is_alone := self._is_silent) and not self._trying.acquire(blocking=False):
            raise psycopg.OperationalError("it has stopped answering")
        timed_out = False
        try:
            options = with_defaults(given)
            seconds = float(options.pop("call_timeout", CALL_SECONDS))
            # A pooler gives each transaction any of its connections, where a prepared statement is missing.
            connection = _Connection.connect(*arguments, prepare_threshold=None, **options)
            connection.call_seconds = seconds
            return connection
        except ConnectionTimeout:
            timed_out = True
            raise
        finally:
            self._is_silent = timed_out
            if is_alone:
                self._trying.release()


def configure(engine: Engine) -> None:
    event.listen(engine, "do_connect", _Connector().connect)


def with_defaults(given: dict[str, Any]) -> dict[str, Any]:
    """What the URL and libpq's own variables say stands."""

    def said(name: str) -> str:
        return str(given.get(name) or os.environ.get(f"PG{name.upper()}", ""))

    defaults: dict[str, Any] = dict(_NOTICE_A_LOST_SERVER)
    if not said("service"):
        if not said("sslmode") and not all(map(_is_local, (said("hostaddr") or said("host")).split(","))):
            defaults["sslmode"] = "verify-full"  # libpq's own default falls back to plain text without a word
            if not (said("sslrootcert") or _is_in_home("root.crt")):
                # To the OpenSSL inside psycopg's wheel, "system" is a folder of the machine that built it.
                defaults["sslrootcert"] = ssl.get_default_verify_paths().cafile or "system"
        if not said("sslcert") and _is_in_home("postgresql.crt") is None:
            defaults["sslcert"] = f"{os.devnull}/none"
    return defaults | given


def _is_local(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() in ("", "localhost") or host.startswith(("/", "@"))


def _is_in_home(name: str) -> bool | None:
    """None if that is hidden, as by systemd's ProtectHome. libpq gives TLS up if it can't tell."""
    try:
        Path("~/.postgresql", name).expanduser().stat()
    except (FileNotFoundError, RuntimeError):
        return False
    except OSError:
        return None
    return True
