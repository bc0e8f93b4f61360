"""What will this policy change? Replays the bank's cases and recent questions against a version not yet published."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from sqlalchemy import func, or_, select

from counterfoil.administration.kept_cases import KeptCases
from counterfoil.base.clock import Clock
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.conversations.tables import conversations, exchanges
from counterfoil.identity.permissions import STAFF_ROLES, Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.tables import users
from counterfoil.knowledge.clauses import Audience, Passage
from counterfoil.knowledge.previews import Previews
from counterfoil.knowledge.uploads import Prepared
from counterfoil.storage.database import Database

FROM_DOCUMENTS = (Route.POLICY, Route.MIXED)


@dataclass(frozen=True, slots=True)
class Asked:
    question: str
    audience: Audience
    origin: Literal["case", "recent"]
    times_asked: int = 0


@dataclass(frozen=True, slots=True)
class ChangedAnswer:
    question: str
    audience: Audience
    origin: Literal["case", "recent"]
    times_asked: int
    old: Sequence[Passage]
    """Empty where the documents give no answer, like `new`."""
    new: Sequence[Passage]


@dataclass(frozen=True, slots=True)
class PolicyChange:
    day: date
    """The day whose answers are compared: the version's first, or today if that has passed."""
    replayed: int
    left_out: int
    """Recent questions past the limit. They are the ones asked least."""
    changes: list[ChangedAnswer]
    broken_rules: Sequence[str]


class PolicyChanges:
    def __init__(self, database: Database, clock: Clock, previews: Previews, kept_cases: KeptCases) -> None:
        self._database = database
        self._clock = clock
        self._previews = previews
        self._kept_cases = kept_cases

    def of(
        self, scope: Scope, prepared: Prepared, *, cases: Sequence[Asked] = (), days: int = 30, limit: int = 100
    ) -> PolicyChange:
        """Every case is replayed, and the `limit` questions that were asked most in the last `days`."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        scope.require(Permission.READ_TRACES)
        recent = self._recent(scope, days)
        distinct = {_key(asked): asked for asked in (*self._kept(scope), *cases, *recent[:limit])}
        changes = [
            ChangedAnswer(
                asked.question,
                asked.audience,
                asked.origin,
                asked.times_asked,
                old=tried.without.passages + tried.without.conflicting,
                new=tried.with_draft.passages + tried.with_draft.conflicting,
            )
            for asked in distinct.values()
            for tried in self._previews.ask(scope, prepared, [asked.question], asked.audience)
            if tried.changed
        ]
        return PolicyChange(
            day=max(scope.today, prepared.version.effective),
            replayed=len(distinct),
            left_out=sum(_key(asked) not in distinct for asked in recent[limit:]),
            changes=sorted(changes, key=lambda change: -change.times_asked),
            broken_rules=self._previews.of(scope, prepared).rule_warnings,
        )

    def _kept(self, scope: Scope) -> Iterator[Asked]:
        for kept in self._kept_cases.all(scope):
            last = kept.case["turns"][-1]
            if "route" not in last or last["route"][0] in FROM_DOCUMENTS:
                yield Asked(last["say"], kept.audience, "case")

    def _recent(self, scope: Scope, days: int) -> list[Asked]:
        """Those that the documents answered, or were silent on. The most asked come first."""
        words, times = func.lower(exchanges.c.question), func.count()
        query = (
            select(func.min(exchanges.c.question), users.c.role, times)
            .select_from(exchanges.join(conversations).outerjoin(users, users.c.id == conversations.c.user_id))
            .where(
                exchanges.c.bank_id == scope.bank.id,
                exchanges.c.created_at >= self._clock.now() - timedelta(days=days),
                exchanges.c.question.is_not(None),
                or_(exchanges.c.route.in_(FROM_DOCUMENTS), exchanges.c.disposition == Disposition.OUT_OF_SCOPE),
            )
            .group_by(words, users.c.role)
            .order_by(func.max(exchanges.c.created_at).desc())
        )
        found: dict[tuple[str, Audience], Asked] = {}
        with self._database.read() as connection:
            for question, role, count in connection.execute(query):
                asked = Asked(question, "staff" if role in STAFF_ROLES else "public", "recent")
                earlier = found.get(_key(asked), asked)
                found[_key(asked)] = Asked(earlier.question, asked.audience, "recent", earlier.times_asked + count)
        return sorted(found.values(), key=lambda asked: -asked.times_asked)


def _key(asked: Asked) -> tuple[str, Audience]:
    return " ".join(asked.question.casefold().split()).rstrip("?"), asked.audience
