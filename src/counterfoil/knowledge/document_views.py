"""Documents laid out for a person: a citation in its context, a document's history, what a version changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from counterfoil.base.errors import Conflict
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.knowledge.catalogue import Catalogue, Status
from counterfoil.knowledge.clauses import Clause, Version
from counterfoil.knowledge.matching import Change, compare
from counterfoil.knowledge.published_documents import PublishedDocuments, Upcoming


@dataclass(frozen=True, slots=True)
class CitedClause:
    clause: Clause
    version: int
    status: Status
    replaced_on: date | None
    """When a later version took over, or will."""
    upcoming: Upcoming | None
    source_clause: str | None
    """The clause that an approved answer points at."""
    context: tuple[Clause, ...]
    """The clause among its neighbours, in reading order."""
    page_has_changed: bool
    """The website no longer says all that this version does, and the change waits for an admin."""


@dataclass(frozen=True, slots=True)
class ListedVersion:
    version: Version
    status: Status
    follows: int | None
    """The number of the version that it took over from, or will."""


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    title: str
    status: Status
    versions: tuple[ListedVersion, ...]
    """The latest date first."""
    revision: int
    warnings: Sequence[str]


@dataclass(frozen=True, slots=True)
class VersionText:
    version: Version
    clauses: Sequence[Clause]


@dataclass(frozen=True, slots=True)
class Difference:
    old: Version
    new: Version
    changes: Sequence[Change]


class DocumentViews:
    def __init__(self, documents: PublishedDocuments) -> None:
        self._documents = documents

    def open_citation(self, scope: Scope, clause_id: str, around: int = 40) -> CitedClause:
        clause = self._documents.clause(scope, clause_id)
        catalogue = self._documents.catalogue(scope)
        version = catalogue.by_id[clause.version_id]
        status = self._status(scope, catalogue, version)
        later = [other for other in catalogue.timeline(version.document) if catalogue.before(other) == version]
        context = [
            neighbour
            for neighbour in self._still_shown(scope, version)
            if abs(neighbour.position - clause.position) <= around and neighbour != clause and not clause.is_wording
        ]
        return CitedClause(
            clause,
            version.number,
            status,
            replaced_on=later[0].effective if later else None,
            upcoming=self._documents.upcoming(scope, clause) if status == "in_force" else None,
            source_clause=version.source_clause,
            context=tuple(sorted([clause, *context], key=lambda one: one.position)),
            page_has_changed=not self._documents.outdated(scope).isdisjoint(one.id for one in (clause, *context)),
        )

    def documents(self, scope: Scope) -> list[Document]:
        scope.require(Permission.MANAGE_DOCUMENTS)
        catalogue, told = self._documents.catalogue(scope), self._documents.as_told(scope)
        return [self._document(scope, catalogue, name, told) for name in catalogue.documents]

    def answers(self, scope: Scope) -> list[Document]:
        """The documents that are approved answers."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        catalogue = self._documents.catalogue(scope)
        names = (name for name in catalogue.documents if catalogue.history(name)[-1].origin == "answer")
        told = self._documents.as_told(scope)
        return [self._document(scope, catalogue, name, told) for name in names]

    def document(self, scope: Scope, name: str) -> Document:
        scope.require(Permission.MANAGE_DOCUMENTS)
        return self._document(scope, self._documents.catalogue(scope), name, self._documents.as_told(scope))

    def version(self, scope: Scope, document: str, number: int | None = None) -> Version:
        """Without a number, the current one."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        catalogue = self._documents.catalogue(scope)
        return catalogue.current(document, scope.today) if number is None else catalogue.numbered(document, number)

    def text(self, scope: Scope, document: str, number: int | None = None) -> VersionText:
        version = self.version(scope, document, number)
        return VersionText(self._documents.as_told(scope)(version), self._documents.clauses_of(scope, version))

    def difference(self, scope: Scope, document: str, old: int | None = None, new: int | None = None) -> Difference:
        """Without `new`, the version with the latest date. Without `old`, the version before it."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        catalogue = self._documents.catalogue(scope)
        after = self.text(scope, document, catalogue.current(document, date.max).number if new is None else new)
        before = catalogue.before(after.version) if old is None else catalogue.numbered(document, old)
        if not before:
            raise Conflict(f'"{document}" has no version before version {after.version.number} to compare it with.')
        earlier = self.text(scope, document, before.number)
        return Difference(earlier.version, after.version, compare(earlier.clauses, after.clauses))

    def undoing(self, scope: Scope, version: Version) -> list[str]:
        """A warning, if the version that comes next was published before this one, and lacks what this one changes."""
        catalogue = self._documents.catalogue(scope)
        before, coming = (
            catalogue.before(version),
            next(iter(catalogue.after(version.document, version.effective)), None),
        )
        if not before or not coming or coming.effective <= scope.today or coming.number > version.number:
            return []
        old, ours, theirs = (self._documents.clauses_of(scope, each) for each in (before, version, coming))
        altered = {change.old.id for change in compare(ours, theirs) if change.old and change.alters_meaning}
        kept = {clause.id for clause in old} - {
            change.old.id for change in compare(old, theirs) if change.kind == "removed" and change.old
        }
        undone = [
            clause.shown().section
            for change in compare(old, ours)
            if change.alters_meaning and (clause := change.new or change.old) and clause.id in altered | kept
        ]
        if not undone:
            return []
        sections = ", ".join(f'"{section}"' for section in dict.fromkeys(undone))
        return [
            f"On {coming.effective}, version {coming.number} will undo what version {version.number} changes in "
            f"{sections}. To keep the change, publish the later text again with it, and with the same date."
        ]

    def _document(self, scope: Scope, catalogue: Catalogue, name: str, told: Callable[[Version], Version]) -> Document:
        current, history = catalogue.current(name, scope.today), reversed(catalogue.history(name))
        versions = tuple(
            ListedVersion(told(version), self._status(scope, catalogue, version), before.number if before else None)
            for version in history
            for before in [catalogue.before(version)]
        )
        warnings = [each for version in catalogue.timeline(name) for each in self.undoing(scope, version)]
        status = self._status(scope, catalogue, current)
        return Document(name, current.title, status, versions, catalogue.revision(name), warnings)

    def _status(self, scope: Scope, catalogue: Catalogue, version: Version) -> Status:
        status = catalogue.status(version, scope.today)
        if (
            status == "in_force"
            and version.source_clause
            and version.id not in self._documents.versions_in_force(scope).version_ids
        ):
            return "lapsed"
        return status

    def _still_shown(self, scope: Scope, version: Version) -> list[Clause]:
        """An old citation must not be a way into text that has since been withdrawn."""
        is_closed = version.withdrawn_at and not scope.can(Permission.READ_STAFF_DOCUMENTS)
        return [] if is_closed else self._documents.clauses_of(scope, version)
