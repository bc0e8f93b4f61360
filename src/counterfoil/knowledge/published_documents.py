from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from counterfoil.base.errors import NotFound
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.knowledge import store
from counterfoil.knowledge.catalogue import Catalogue, VersionsInForce
from counterfoil.knowledge.clauses import Clause, Version
from counterfoil.knowledge.matching import Change, compare, kept_for_staff_since
from counterfoil.knowledge.sections import Section, plain, unnumbered
from counterfoil.knowledge.uploads import Prepared
from counterfoil.knowledge.vectors import VectorStore
from counterfoil.language.masking import contacts_in
from counterfoil.storage.database import Database


@dataclass(frozen=True, slots=True)
class Upcoming:
    """What a published future version does to a clause."""

    effective: date
    clause: Clause | None
    """None where that version drops the clause."""


class PublishedDocuments:
    """The documents as a reader sees them. Staff text is left out here, before anything is ranked or quoted."""

    def __init__(self, database: Database, vector_store: VectorStore) -> None:
        self._database = database
        self._vector_store = vector_store
        self._start_with(())

    def _start_with(self, unpublished: Sequence[Prepared]) -> None:
        self._unpublished = {prepared.version.id: prepared for prepared in unpublished}
        self._catalogue_at = lru_cache(64)(lambda bank_id, _revision: self._read_catalogue(bank_id))
        self._outdated_at = lru_cache(64)(lambda bank_id, _revision: self._read_outdated(bank_id))
        self._versions_at = lru_cache(256)(self._work_out_versions)
        self._hidden_at = lru_cache(256)(self._work_out_hidden)
        # A version never changes, but for wordings that an erasure takes, so these need no revision in their keys.
        self._clauses_of = lru_cache(64)(self._read_clauses)
        self._section = lru_cache(256)(lambda bank_id, id_, name: Section.named(name, self._clauses_of(bank_id, id_)))
        self._contacts_in = lru_cache(64)(self._find_contacts)
        self._changes = lru_cache(64)(self._work_out_changes)

    def including(self, unpublished: Sequence[Prepared]) -> Self:
        """The documents as they would be with these published, so that any reader of them can try a draft."""
        documents = copy(self)
        documents._start_with(unpublished)
        return documents

    def versions_in_force(self, scope: Scope, day: date | None = None) -> VersionsInForce:
        """What is in force for the caller that day, or today. It costs one small query."""
        scope.require(Permission.READ_PUBLIC_DOCUMENTS)
        revision, day = self._revision(scope), day or scope.today
        outdated = self._outdated_at(scope.bank.id, revision) if day >= scope.today else frozenset()
        return self._versions_at(scope.bank.id, revision, day, scope.today, _reads_staff_text(scope), outdated)

    def as_told(self, scope: Scope) -> Callable[[Version], Version]:
        """For display: a version with no public clause is for staff, though the next does not inherit that."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        with self._database.read() as connection:
            closed = store.wholly_for_staff(connection, scope.bank.id)
        return lambda version: replace(version, audience="staff") if version.id in closed else version

    def outdated(self, scope: Scope) -> frozenset[str]:
        """The ids of the clauses whose page has changed since, while the change waits for an admin."""
        return self._outdated_at(scope.bank.id, self._revision(scope))

    def clauses(self, versions: VersionsInForce) -> list[Clause]:
        """By document name, then in reading order."""
        with self._database.read() as connection:
            found = list(store.clauses_of(connection, versions.bank_id, sorted(versions.version_ids)))
        for version_id in versions.version_ids & self._unpublished.keys():
            found += self._unpublished[version_id].clauses
        found = [replace(clause, is_outdated=True) if clause.id in versions.outdated else clause for clause in found]
        found = _readable(found, versions.with_staff_text, versions.hidden)
        return sorted(found, key=lambda clause: (clause.document, clause.position))

    def in_force(self, scope: Scope, day: date | None = None) -> list[Clause]:
        """For code that reckons with the figures, so without any document that has an outdated one."""
        clauses = self.clauses(self.versions_in_force(scope, day))
        doubtful = {clause.document for clause in clauses if clause.is_outdated}
        return _shown(scope, [clause for clause in clauses if clause.document not in doubtful])

    def contacts_like(self, scope: Scope, text: str) -> list[str]:
        """The phone numbers and e-mail addresses of the documents in force that this text may hold."""
        clues = {*re.findall(r"\d{3}(?!\d)", text), *re.findall(r"@[\w-]+", text.lower())}
        versions = self.versions_in_force(scope)
        return [each for each in self._contacts_in(versions) if any(clue in each.lower() for clue in clues)]

    def vectors(self, scope: Scope, clauses: Sequence[Clause]) -> NDArray[np.float32]:
        """One unit row for each clause, from the bank's present encoder."""
        return self._vector_store.of(scope.bank, [clause.search_text for clause in clauses])

    def catalogue(self, scope: Scope) -> Catalogue:
        """Every version, for staff or not. Show a caller only the clauses that `clauses_of` gives them."""
        return self._catalogue_at(scope.bank.id, self._revision(scope))

    def clauses_of(self, scope: Scope, version: Version) -> list[Clause]:
        scope.require(Permission.READ_PUBLIC_DOCUMENTS)
        read = self._read_clauses if version.origin == "answer" else self._clauses_of
        return _shown(scope, self._readable_by(scope, read(scope.bank.id, version.id)))

    def section(self, scope: Scope, version: Version, name: str) -> Section:
        section = self._section(scope.bank.id, version.id, name)
        return replace(section, public_clauses=tuple(self._readable_by(scope, section.public_clauses)))

    def clause(self, scope: Scope, clause_id: str) -> Clause:
        """Of any published version, replaced or withdrawn though it may be."""
        scope.require(Permission.READ_PUBLIC_DOCUMENTS)
        with self._database.read() as connection:
            clause = store.clause(connection, scope.bank.id, clause_id) if clause_id.isprintable() else None
        drafted = (each for draft in self._unpublished.values() for each in draft.clauses if each.id == clause_id)
        clause = clause or next(drafted, None)
        if clause and self._readable_by(scope, [clause]):
            return clause.shown()
        raise NotFound("There is no such clause.")

    def upcoming(self, scope: Scope, clause: Clause, after: date | None = None) -> Upcoming | None:
        """The first change that a version dated after that day, or today, makes to the clause."""
        catalogue, day = self.catalogue(scope), max(after or scope.today, clause.effective)
        pointed_at = catalogue.by_id[clause.version_id].source_clause
        if pointed_at and not catalogue.after(clause.document, day):
            clause = self._source(scope.bank.id, catalogue, pointed_at, day, _reads_staff_text(scope)) or clause
        for version in catalogue.after(clause.document, day):
            if version.audience == "staff" and not _reads_staff_text(scope):
                return None
            change = self._changes(scope.bank.id, clause.version_id, version.id, _reads_staff_text(scope)).get(
                clause.id
            )
            if change and change.alters_meaning:
                is_hidden = change.new and not self._readable_by(scope, [change.new])
                return None if is_hidden else Upcoming(version.effective, change.new and change.new.shown())
        return None

    def _readable_by(self, scope: Scope, clauses: Sequence[Clause]) -> list[Clause]:
        """Of the clauses of one version."""
        if _reads_staff_text(scope) or not clauses:
            return list(clauses)
        hidden = self._hidden_at(scope.bank.id, self._revision(scope), scope.today, clauses[0].version_id)
        return _readable(clauses, False, hidden)

    def _work_out_hidden(self, bank_id: str, revision: int, today: date, version_id: str) -> frozenset[str]:
        """The version's clauses that have been made staff's since. An approved answer goes with the one it quotes."""
        catalogue = self._catalogue_at(bank_id, revision)
        version = catalogue.by_id[version_id]
        if version.source_clause:
            with self._database.read() as connection:
                source = store.clause(connection, bank_id, version.source_clause)
            if source and source.id in self._hidden_at(bank_id, revision, today, source.version_id):
                return frozenset(clause.id for clause in self._clauses_of(bank_id, version_id))
        later = [self._clauses_of(bank_id, other.id) for other in catalogue.since(version, today)]
        return kept_for_staff_since(self._clauses_of(bank_id, version_id), later) if later else frozenset()

    def _revision(self, scope: Scope) -> int:
        # Read afresh, not from the scope, so that a withdrawal holds even for a turn that has already begun.
        with self._database.read() as connection:
            return store.revision(connection, scope.bank.id)

    def _read_catalogue(self, bank_id: str) -> Catalogue:
        with self._database.read() as connection:
            published = store.catalogue(connection, bank_id)
        drafts = [
            replace(prepared.version, number=published.next_number(prepared.version.document))
            for prepared in self._unpublished.values()
        ]
        return Catalogue([*published.by_id.values(), *drafts]) if drafts else published

    def _read_outdated(self, bank_id: str) -> frozenset[str]:
        with self._database.read() as connection:
            return store.outdated(connection, bank_id)

    def _read_clauses(self, bank_id: str, version_id: str) -> Sequence[Clause]:
        if version_id in self._unpublished:
            return self._unpublished[version_id].clauses
        with self._database.read() as connection:
            return tuple(store.clauses_of(connection, bank_id, [version_id]))

    def _find_contacts(self, versions: VersionsInForce) -> set[str]:
        return {contact for clause in self.clauses(versions) for contact in contacts_in(clause.text_with_notes)}

    def _work_out_versions(
        self, bank_id: str, revision: int, day: date, today: date, with_staff_text: bool, outdated: frozenset[str]
    ) -> VersionsInForce:
        catalogue = self._catalogue_at(bank_id, revision)

        version_ids = frozenset(
            version.id
            for document in catalogue.documents
            if (version := catalogue.on(document, day))
            and (with_staff_text or version.audience == "public")
            and (
                not version.source_clause
                or (
                    (source := self._source(bank_id, catalogue, version.source_clause, day, with_staff_text))
                    and source.id not in outdated
                )
            )
        )
        hidden = (self._hidden_at(bank_id, revision, today, id_) for id_ in version_ids if not with_staff_text)
        return VersionsInForce(bank_id, version_ids, with_staff_text, outdated, frozenset[str]().union(*hidden))

    def _source(
        self, bank_id: str, catalogue: Catalogue, clause_id: str, day: date, with_staff_text: bool
    ) -> Clause | None:
        """The clause that an approved answer points at, as that day's version has it, if it has it unchanged."""
        with self._database.read() as connection:
            source = store.clause(connection, bank_id, clause_id)
        if not source or not (holding := catalogue.on(source.document, day)):
            return None
        standing = _readable(self._clauses_of(bank_id, holding.id), with_staff_text)
        return next((clause for clause in standing if _words(clause) == _words(source)), None)

    def _work_out_changes(self, bank_id: str, old_id: str, new_id: str, with_staff_text: bool) -> dict[str, Change]:
        old, new = (_readable(self._clauses_of(bank_id, id_), with_staff_text) for id_ in (old_id, new_id))
        return {change.old.id: change for change in compare(old, new) if change.old}


def _reads_staff_text(scope: Scope) -> bool:
    return scope.can(Permission.READ_STAFF_DOCUMENTS)


def _shown(scope: Scope, clauses: list[Clause]) -> list[Clause]:
    """Without its wordings, an approved answer is one clause."""
    if scope.can(Permission.MANAGE_DOCUMENTS):
        return clauses
    return [clause.shown() for clause in clauses if not (clause.is_wording and clause.position)]


def _words(clause: Clause) -> tuple[str, str]:
    return unnumbered(clause.section), plain(clause.text_with_notes)


def _readable(clauses: Iterable[Clause], with_staff_text: bool, hidden: Container[str] = ()) -> list[Clause]:
    return [one for one in clauses if with_staff_text or (one.audience == "public" and one.id not in hidden)]
