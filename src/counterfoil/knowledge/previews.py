"""What publishing a draft would change: in its clauses, in the fee rules, and in answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.knowledge.audiences import internal_looking
from counterfoil.knowledge.clauses import Audience, Clause, Version
from counterfoil.knowledge.document_views import Difference, DocumentViews
from counterfoil.knowledge.fee_rule_reads import FeeRuleReads
from counterfoil.knowledge.matching import compare
from counterfoil.knowledge.published_documents import PublishedDocuments
from counterfoil.knowledge.search.answerer import Answerer
from counterfoil.knowledge.search.finding import Finding
from counterfoil.knowledge.uploads import Prepared
from counterfoil.language.encoders import Encoders
from counterfoil.storage.database import Database


@dataclass(frozen=True, slots=True)
class Preview:
    version: Version
    clauses: Sequence[Clause]
    difference: Difference | None
    """None for a document's first version."""
    rule_warnings: Sequence[str]
    internal_sections: Sequence[str]
    """Public sections that look as if they belong in `staff_sections`."""
    warnings: Sequence[str]
    """That an upcoming version will undo this one."""
    revision: int


@dataclass(frozen=True, slots=True)
class TriedQuestion:
    question: str
    without: Finding
    with_draft: Finding
    changed: bool
    """Whether the words of the answer differ."""


class Previews:
    def __init__(
        self, database: Database, encoders: Encoders, documents: PublishedDocuments, answerer: Answerer
    ) -> None:
        self._database = database
        self._documents = documents
        self._answerer = answerer
        # An admin tries one question after another, and each would otherwise index the whole bank again.
        self.answerer_with = lru_cache(2)(lambda prepared: Answerer(documents.including([prepared]), encoders))

    def of(self, scope: Scope, prepared: Prepared) -> Preview:
        version, clauses = prepared.version, prepared.clauses
        catalogue, including = self._documents.catalogue(scope), self._documents.including([prepared])
        warnings = FeeRuleReads(self._database, including).warnings(scope, [version.document])
        undone = DocumentViews(including).undoing(scope, including.catalogue(scope).by_id[version.id])
        old = catalogue.before(version)
        difference = Difference(old, version, compare(self._documents.clauses_of(scope, old), clauses)) if old else None
        return Preview(
            version,
            clauses,
            difference,
            warnings,
            list(internal_looking(clauses)),
            undone,
            prepared.upload.revision(catalogue),
        )

    def ask(
        self, scope: Scope, prepared: Prepared, questions: Sequence[str], audience: Audience = "public"
    ) -> list[TriedQuestion]:
        """As a visitor or a member of staff would be answered on the draft's first day, or today if that has passed."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        day = max(scope.today, prepared.version.effective)
        asker = replace(scope, today=day, role="visitor" if audience == "public" else scope.role)
        tried = []
        for question in questions:
            without = self._answerer.answer(asker, question)
            with_draft = self.answerer_with(prepared).answer(asker, question)
            tried.append(TriedQuestion(question, without, with_draft, _words(without) != _words(with_draft)))
        return tried


def _words(finding: Finding) -> list[str]:
    return [*(passage.quote for passage in finding.passages + finding.conflicting), *finding.products_to_choose]
