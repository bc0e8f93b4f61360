from dataclasses import dataclass, replace
from datetime import date
from hashlib import sha256
from textwrap import shorten
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from counterfoil.base.errors import Conflict
from counterfoil.base.ids import new_id
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.knowledge import store
from counterfoil.knowledge.catalogue import Status
from counterfoil.knowledge.clauses import UNTITLED_ANSWER, Audience, Clause
from counterfoil.knowledge.document_views import DocumentViews
from counterfoil.knowledge.formats import ParsedClause, ParsedDocument
from counterfoil.knowledge.library import Library, Publication
from counterfoil.knowledge.sections import fold, plain
from counterfoil.knowledge.unanswered import Unanswered
from counterfoil.knowledge.uploads import DIGITS_AS_LETTERS, Upload, assemble, readers_of
from counterfoil.storage.database import Database
from counterfoil.storage.revisions import require_unchanged


def _tidy(text: str) -> str:
    if not (tidied := plain(text.replace("\0", ""))):
        raise ValueError("must not be blank")
    return tidied


Id = Annotated[str, Field(pattern=r"^\w{1,64}$")]
Wording = Annotated[str, Field(max_length=300), AfterValidator(_tidy)]


class ApprovedAnswer(BaseModel):
    """Give `text`, or the id of the `clause` that answers the question."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    question: Wording
    wordings: tuple[Wording, ...] = Field(default=(), max_length=20)
    """Other ways to ask it. Like the question, they only match, and are never shown."""
    title: Annotated[str, Field(max_length=100), AfterValidator(_tidy)] | None = None
    """What citations call it."""
    text: Annotated[str, Field(max_length=2000), AfterValidator(_tidy)] | None = None
    clause: Id | None = None
    audience: Audience | None = None
    effective: date | None = None
    group: Id | None = None
    """The unanswered questions that it settles."""
    document: str | None = None
    """The approved answer that it is a new version of."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.text is None) == (self.clause is None):
            raise ValueError("give either text or clause")
        return self


@dataclass(frozen=True, slots=True)
class StoredAnswer:
    """As its version with the latest date has it."""

    document: str
    title: str
    wordings: tuple[str, ...]
    """The question comes first."""
    text: str
    clause: str | None
    audience: Audience
    effective: date
    status: Status
    revision: int


class ApprovedAnswers:
    """An approved answer is a small document, so it is dated, cited, compared and withdrawn like any other."""

    def __init__(self, database: Database, library: Library, unanswered: Unanswered) -> None:
        self._database = database
        self._library = library
        self._unanswered = unanswered

    def all(self, scope: Scope) -> list[StoredAnswer]:
        found = []
        for document in DocumentViews(self._library).answers(scope):
            latest = next((one for one in document.versions if one.status != "withdrawn"), document.versions[0])
            version, clauses = latest.version, self._library.clauses_of(scope, latest.version)
            said = version.title, tuple(clause.section for clause in clauses), clauses[0].text, version.source_clause
            standing = version.audience, version.effective, latest.status, document.revision
            found.append(StoredAnswer(document.name, *said, *standing))
        return sorted(found, key=lambda answer: fold(answer.title))

    def publish(self, scope: Scope, answer: ApprovedAnswer, revision: int | None = None) -> Publication:
        """`revision` is that of the answer which this replaces, or 0 for the first of its group."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        name = self._name(scope, answer)
        readers = readers_of(self._library.catalogue(scope), name, answer.effective or scope.today, answer.audience, ())
        answer = answer.model_copy(update={"audience": readers.audience})
        source = None if answer.clause is None else self._source(scope, answer.clause, answer)
        text = source.text_with_notes if source else answer.text or ""
        title = answer.title or f"{UNTITLED_ANSWER}: {source.section if source else _first_words(text)}"
        wordings = dict.fromkeys((answer.question, *answer.wordings))
        clauses = [ParsedClause(text, (wording,), kind="answer", block=n) for n, wording in enumerate(wordings)]

        said = {"question", "wordings", "text", "clause", *["title"] * bool(answer.title)}
        record = answer.model_dump_json(include=said, indent=2).encode()
        upload = Upload(name, f"{name}.json", record, answer.effective, answer.audience, origin="answer")
        prepared = assemble(
            upload, ParsedDocument(title, clauses), new_id("ver"), self._library.catalogue(scope), scope.today
        )
        prepared = replace(prepared, version=replace(prepared.version, source_clause=answer.clause))
        batch = self._library.embed(scope.bank, [prepared])
        with self._database.write() as connection:
            store.take_turn(connection, scope.bank.id)
            if replaced := self._replaced(scope, answer):
                require_unchanged(revision, self._library.catalogue(scope).revision(replaced))
            (publication,) = self._library.publish(scope, batch)
            if answer.group:
                self._unanswered.mark(scope, answer.group, "answered", name)
        return publication

    def _replaced(self, scope: Scope, answer: ApprovedAnswer) -> str | None:
        of_group = self._unanswered.answer_of(scope, answer.group) if answer.group else None
        return answer.document or of_group

    def _name(self, scope: Scope, answer: ApprovedAnswer) -> str:
        name = self._replaced(scope, answer) or _name_from(answer.question)
        if any(version.origin != "answer" for version in self._library.catalogue(scope).history(name)):
            raise Conflict(f'"{name}" is a document, and an approved answer would replace it. Choose another name.')
        return name

    def _source(self, scope: Scope, clause_id: str, answer: ApprovedAnswer) -> Clause:
        source = self._library.clause(scope, clause_id)
        holding = self._library.catalogue(scope).on(source.document, answer.effective or scope.today)
        if not holding or holding.id != source.version_id:
            raise Conflict(f"That clause is not in force then. Choose one from the present {source.document}.")
        if holding.origin == "answer":
            raise Conflict(f"That clause is the approved answer {source.document}. Add these wordings to it instead.")
        if source.audience == "staff" and answer.audience == "public":
            raise Conflict("That clause is for staff. Make the answer for staff too, or write a public one.")
        return source


def _first_words(text: str) -> str:
    """The question would say more, but it may be a customer's own words."""
    return shorten(text, 60, placeholder="…")


def _name_from(question: str) -> str:
    """Citations show the name, so it has none of the question's words, nor digits that masking could mistake."""
    return "answer-" + sha256(fold(question).encode()).hexdigest()[:10].translate(DIGITS_AS_LETTERS)
