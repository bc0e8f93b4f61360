import hmac
import secrets
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pwdlib import PasswordHash
from sqlalchemy import Row, select

from counterfoil.audit.digests import canonical
from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Forbidden, Invalid, NotSignedIn, RateLimited
from counterfoil.base.ids import new_id
from counterfoil.base.networks import network_of
from counterfoil.base.threads import ThreadPool
from counterfoil.identity.keys import Keys
from counterfoil.identity.password_attempts import WINDOW, Attempt, PasswordAttempts
from counterfoil.identity.people import Person, User, is_plain, normal_email
from counterfoil.identity.puzzles import Puzzle, PuzzleDue
from counterfoil.identity.scope import CONSOLE, Bank, Scope
from counterfoil.identity.tables import users
from counterfoil.identity.users import Users, find_user
from counterfoil.storage.database import Database

DEMO_PASSWORD = "DemoPass-2026"
SHORTEST, LONGEST = 12, 256
MOST_ATTEMPTS = 10
"""From one network, from the user's known browsers, or from inside their session."""
MOST_FROM_STRANGERS = 50
"""From all networks together, since a careless proxy lets a caller claim any address."""
MOST_AT_A_BANK = 2000
"""From strangers, for all users together."""
MOST_WAITING = 16
"""With more checks than this before the server, strangers' tries would crowd a customer's out."""
PUZZLE_HEADER = "Password-Puzzle"
FIRST_TRIES, FURTHER_TRIES = 1000, 25
"""A puzzle's work, and what each wrong password with an answer adds for its user. For everybody, it adds one."""


class WrongPassword(NotSignedIn):
    def __init__(self) -> None:
        super().__init__("The e-mail address or the password is wrong.")


@dataclass(frozen=True, slots=True)
class Source:
    """Where a try of a password comes from."""

    address: str = ""
    device: str = ""
    is_signed_in: bool = False
    answer: str = ""
    """To the puzzle that the last try was given."""


@dataclass(frozen=True, slots=True)
class Proven:
    user: User
    stamp: str
    """The user's token stamp as it was read with the hash, so a sign-in that races a reset gets a void token."""
    by_demo_password: bool = False


def check_strength(password: str) -> None:
    if not SHORTEST <= len(password) <= LONGEST:
        raise Invalid(f"A password needs {SHORTEST} to {LONGEST} characters. A few unrelated words make a good one.")
    if password == DEMO_PASSWORD or len(set(password)) < 5:
        raise Invalid("That password is too easy to guess. A few unrelated words make a good one.")


class Passwords:
    def __init__(self, database: Database, clock: Clock, keys: Keys, *, demo: bool = False) -> None:
        self._database = database
        self._clock = clock
        self._key = keys.derive("password attempts")
        self._attempts = PasswordAttempts(database, clock)
        self._demo = demo
        self._audit = AuditLog(database, clock)
        self._users = Users(database, clock)
        self._argon2id = PasswordHash.recommended()
        self.thread_pool = ThreadPool("password checks", threads=2, queue=128)
        """Each hash takes 64 MB, so a server computes only a few at once."""

    def prove(self, bank: Bank, email: str, password: str, source: Source) -> Proven:
        """An unknown address fails in the same words, time and number of tries as a wrong password."""
        email = normal_email(email)
        row = self._row_of(bank.id, email)
        stored = row.password_hash if row else None
        if self._demo and bank.demo and row and row.demo and not stored and password == DEMO_PASSWORD:
            return Proven(User.of(row), row.token_stamp, by_demo_password=True)
        attempt = self._take_attempt(bank, email, password, stored, source)
        if self._argon2id.verify(_encoded(password), stored or self._decoy) and row and stored:
            self._attempts.give_back(bank.id, attempt)
            return Proven(User.of(row), row.token_stamp)
        if row:
            stranger = Scope(bank, "unknown", "visitor", self._clock.today(bank.settings.timezone))
            self._audit.record(stranger, "sign_in.failed", row.id)
        raise WrongPassword

    def device_of(self, user_id: str, stamp: str | None) -> str | None:
        """What a browser shows to say that it has known this user's present password. It names nobody."""
        with self._database.read() as connection:
            stored = connection.scalar(select(users.c.password_hash).filter_by(id=user_id, token_stamp=stamp))
        return self._digest("device", stored) if stored else None

    def known_by(self, bank_id: str, email: str, device: str) -> str | None:
        """The user's id, if this is their `device`."""
        row = self._row_of(bank_id, normal_email(email))
        return row.id if self._is_known(device, row.password_hash if row else None) and row else None

    def change(self, scope: Scope, current: str, new: str) -> Proven:
        """Voids all the user's tokens."""
        user = None if scope.role == "visitor" else find_user(self._database, scope.bank.id, scope.user_id)
        if not user or not user.email or user.must_use_provider(scope.bank):
            raise Forbidden("You did not sign in with a password, so there is none to change.")
        hashed = self.hashed(new)
        try:
            proven = self.prove(scope.bank, user.email, current, Source(is_signed_in=True))
        except WrongPassword:
            raise Invalid("The current password is wrong.") from None
        unchanged = select(users.c.id).filter_by(id=user.id, token_stamp=proven.stamp).with_for_update()
        with self._database.write() as connection:
            if not connection.scalar(unchanged):  # or a change that raced a reset would outlive it
                raise NotSignedIn("This sign-in has ended. Sign in again.")
            return self.store(scope, user, hashed, "password.changed")

    def reset(self, scope: Scope, who: str, password: str) -> None:
        _require_console(scope)
        user = self._users.get(scope, who)
        if not user.email:
            raise Invalid(f"{who} has no e-mail address to sign in with.")
        self.store(scope, user, self.hashed(password), "password.reset", provenance=None)

    def add_user(self, scope: Scope, person: Person, password: str) -> User:
        _require_console(scope)
        if not person.email:
            raise Invalid("A user who signs in with a password needs an e-mail address.")
        hashed = self.hashed(password)
        with self._database.write():
            return self.store(scope, self._users.add(scope, person), hashed, "password.set").user

    def hashed(self, password: str) -> str:
        check_strength(password)
        return self._argon2id.hash(_encoded(password))

    def store(self, scope: Scope, user: User, hashed: str, action: str, **besides: object) -> Proven:
        stamp = new_id("stamp")
        values = {"password_hash": hashed, "token_stamp": stamp, **besides}
        return Proven(self._users.change(scope, user, action, values), stamp)

    @cached_property
    def _decoy(self) -> str:
        return self._argon2id.hash(secrets.token_hex())

    def _row_of(self, bank_id: str, email: str) -> Row[Any] | None:
        if not (is_plain(email) and is_plain(bank_id)):
            raise WrongPassword
        query = select(users).where(users.c.bank_id == bank_id, users.c.email == email, users.c.disabled_at.is_(None))
        with self._database.read() as connection:
            return connection.execute(query).first()

    def _is_known(self, device: str, stored: str | None) -> bool:
        expected = self._digest("device", stored).encode()
        return hmac.compare_digest(device.encode(errors="replace"), expected) and bool(stored)

    def _take_attempt(self, bank: Bank, email: str, password: str, stored: str | None, source: Source) -> Attempt:
        """Only a user's own tries can shut them out. A new password has new allowances, and no known browsers."""

        def allowance(name: str) -> str:
            return self._digest(name, email, stored)

        if source.is_signed_in:
            return self._attempts.take(bank.id, {allowance("session"): MOST_ATTEMPTS})
        if self._is_known(source.device, stored):
            return self._attempts.take(bank.id, {allowance("known browsers"): MOST_ATTEMPTS})
        free = {
            allowance(f"network {network_of(source.address)}"): MOST_ATTEMPTS,
            allowance("strangers"): MOST_FROM_STRANGERS,
            "the bank": MOST_AT_A_BANK,
        }
        refusal = RateLimited("Many people are signing in. Try again in a moment.")
        if self.thread_pool.unfinished <= MOST_WAITING:
            try:
                return self._attempts.take(bank.id, free)
            except RateLimited as spent:
                refusal = spent
        period = self._clock.now().timestamp() // WINDOW.total_seconds()
        seed = self._digest("puzzle", bank.id, email, _encoded(password).hex(), str(period))
        prices = {allowance("with an answer"): FURTHER_TRIES, "the bank, with an answer": 1}
        tries = FIRST_TRIES + sum(price * self._attempts.count(bank.id, name) for name, price in prices.items())
        puzzle = Puzzle(PUZZLE_HEADER, seed, tries)
        mark = puzzle.mark_of(source.answer)
        if mark is None or not all(self._attempts.claim(bank.id, name, mark) for name in prices):
            raise PuzzleDue(refusal, puzzle)
        return [(name, mark) for name in prices]

    def _digest(self, *parts: str | None) -> str:
        return hmac.digest(self._key, canonical(parts), "sha256").hex()


def _require_console(scope: Scope) -> None:
    if scope.user_id != CONSOLE:
        raise Forbidden("An admin never sets a password. Send an invitation.")


def _encoded(password: str) -> bytes:
    """Keyboards differ in how they compose an accent."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")
