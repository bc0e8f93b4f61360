"""Which version of each document holds on which day. Nothing here touches the database."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal, TypeAlias

from counterfoil.base.errors import NotFound
from counterfoil.knowledge.clauses import Version
from counterfoil.knowledge.sections import did_you_mean

Status: TypeAlias = Literal["in_force", "upcoming", "superseded", "withdrawn", "lapsed"]
"""An approved answer has lapsed when the clause that it points at has changed or gone."""


@dataclass(frozen=True, slots=True)
class VersionsInForce:
    """The versions that hold on one day, for one audience. Equal sets have equal clauses, so it keys a cache."""

    bank_id: str
    version_ids: frozenset[str]
    with_staff_text: bool
    outdated: frozenset[str] = frozenset()
    """The ids of the clauses that a waiting draft of their page has outdated."""
    hidden: frozenset[str] = frozenset()
    """The ids of the clauses that a later version keeps from this audience."""


class Catalogue:
    """Every version that a bank has published."""

    def __init__(self, versions: Iterable[Version]) -> None:
        self.by_id = {version.id: version for version in versions}
        self._histories: dict[str, list[Version]] = defaultdict(list)
        for version in sorted(self.by_id.values(), key=lambda version: (version.effective, version.number)):
            self._histories[version.document].append(version)

    @property
    def documents(self) -> list[str]:
        return sorted(self._histories)

    def history(self, document: str) -> list[Version]:
        """By effective date, then in the order of publishing. Withdrawn versions are included."""
        return self._histories.get(document, [])

    def existing_history(self, document: str) -> list[Version]:
        if history := self.history(document):
            return history
        raise NotFound(f'There is no document named "{document}".{did_you_mean(document, self.documents)}')

    def numbered(self, document: str, number: int) -> Version:
        history = self.existing_history(document)
        if found := next((version for version in history if version.number == number), None):
            return found
        raise NotFound(f'"{document}" has no version {number}. Its versions are numbered up to {len(history)}.')

    def timeline(self, document: str) -> list[Version]:
        """The versions that hold on some day: of two with one date, the one published last."""
        standing = {version.effective: version for version in self.history(document) if not version.withdrawn_at}
        return list(standing.values())

    def on(self, document: str, day: date) -> Version | None:
        return next((version for version in reversed(self.timeline(document)) if version.effective <= day), None)

    def after(self, document: str, day: date) -> list[Version]:
        return [version for version in self.timeline(document) if version.effective > day]

    def since(self, version: Version, today: date) -> list[Version]:
        """Those that have taken over from it by now. A withdrawn one counts only against another that is withdrawn."""
        history, day = self.history(version.document), max(today, version.effective)
        later = (other for other in history if (other.effective, other.number) > (version.effective, version.number))
        return [other for other in later if other.effective <= day and (version.withdrawn_at or not other.withdrawn_at)]

    def before(self, version: Version) -> Version | None:
        """The version that this one took over from, or would."""
        history = self.history(version.document)
        place = (version.effective, version.number or len(history) + 1)
        earlier = [other for other in history if (other.effective, other.number) < place]
        return next((other for other in reversed(earlier) if not other.withdrawn_at), earlier[-1] if earlier else None)

    def current(self, document: str, today: date) -> Version:
        """The one in force, or else the first to come, or else the last to be withdrawn."""
        return self.on(document, today) or (self.timeline(document) or self.existing_history(document)[-1:])[0]

    def next_number(self, document: str) -> int:
        return len(self.history(document)) + 1

    def revision(self, document: str) -> int:
        """Counts its publishings and withdrawals."""
        return sum(1 + bool(version.withdrawn_at) for version in self.history(document))

    def status(self, version: Version, today: date) -> Status:
        if version.withdrawn_at:
            return "withdrawn"
        if version == self.on(version.document, today):
            return "in_force"
        return "upcoming" if version in self.after(version.document, today) else "superseded"
