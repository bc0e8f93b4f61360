"""From a file to a version and its clauses, in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from counterfoil.base.errors import Invalid
from counterfoil.base.patterns import regex
from counterfoil.knowledge.audiences import audience_warnings
from counterfoil.knowledge.catalogue import Catalogue
from counterfoil.knowledge.clauses import Audience, Clause, Origin, Version
from counterfoil.knowledge.footers import with_footer
from counterfoil.knowledge.formats import ParsedDocument, Sheets
from counterfoil.knowledge.links import absolute
from counterfoil.knowledge.staff_sections import keep_for_staff
from counterfoil.storage.revisions import revision_of

LONGEST_NAME = 200
_UNPRINTABLE = regex(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
DIGITS_AS_LETTERS = str.maketrans("0123456789ae", "ghjkmnpqrstv")  # masking must never mistake an id for a number


@dataclass(frozen=True)
class Upload:
    """A file, and what it is to be published as."""

    document: str
    file_name: str
    data: bytes = field(repr=False)
    effective: date | None = None
    """None is the day of publishing."""
    audience: Audience | None = None
    staff_sections: tuple[str, ...] | None = None
    """Like `audience`, None is as in the version before it."""
    origin: Origin = "upload"
    url: str | None = None
    is_mirrored: bool = False
    """One of a saved site's pages. It is passed over if it has no text."""
    sheets: Sheets = field(default_factory=dict, repr=False, compare=False)
    """A saved page's style sheets."""

    def __post_init__(self) -> None:
        name = self.document
        if not name.strip(". ") or name != name.strip() or len(name) > LONGEST_NAME or _UNPRINTABLE.search(name):
            raise Invalid(f"{name!r} can't name a document. Use 1 to {LONGEST_NAME} letters, digits, spaces or dashes.")
        if "/" in name:
            raise Invalid(f"{name!r} can't name a document. Leave out the slash.")
        if _UNPRINTABLE.search(self.file_name):
            raise Invalid(f"{self.file_name!r} has unprintable characters in its name. Rename the file.")
        if self.audience not in ("public", "staff", None):
            raise Invalid(f"{self.audience!r} is not an audience. Use public or staff.")

    @cached_property
    def digest(self) -> str:
        return sha256(self.data).hexdigest()

    def revision(self, catalogue: Catalogue) -> int:
        """Of a draft: its settings, and the document that it would add to."""
        settings = self.document, self.effective, self.audience, self.staff_sections
        return revision_of(settings, catalogue.revision(self.document))

    def is_same_as(self, version: Version) -> bool:
        same_sections = self.staff_sections is None or set(self.staff_sections) == set(version.staff_sections)
        same_source = self.digest == version.file_digest and self.url in (None, version.url)
        return same_sections and self.audience in (None, version.audience) and same_source

    @property
    def is_always_read(self) -> bool:
        """A page's footer or sheets may change while its file doesn't. An import goes by the page alone."""
        return self.origin != "import" and (self.is_mirrored or bool(self.sheets))

    def settled_by(self, catalogue: Catalogue, today: date) -> Version | None:
        """The published version that leaves this upload nothing to do, if there is one."""
        if self.origin == "import":
            return self._imported_already(catalogue, self.effective or today)
        holding = catalogue.on(self.document, self.effective or today)
        if holding and self.is_same_as(holding) and self.effective in (None, holding.effective):
            return holding
        return None

    def _imported_already(self, catalogue: Catalogue, day: date) -> Version | None:
        """An import is compared with the import before it, so that it undoes nothing that an admin has done since."""
        history = catalogue.history(self.document)
        if history and not catalogue.timeline(self.document) and (not self.effective or day <= history[-1].effective):
            return history[-1]
        rivals = [version for version in history if self.effective in (None, version.effective)]
        last_import = next((version for version in reversed(rivals) if version.origin == "import"), None)
        if last_import and self.is_same_as(last_import):
            return last_import
        return rivals[-1] if rivals and self.is_same_as(rivals[-1]) else None


class Readers(NamedTuple):
    audience: Audience
    staff_sections: tuple[str, ...]


def readers_of(
    catalogue: Catalogue, document: str, day: date, audience: Audience | None, sections: Sequence[str] | None
) -> Readers:
    """What isn't given is inherited, so that leaving it out never makes staff text public."""
    before = catalogue.current(document, day) if catalogue.history(document) else None
    audience = audience or (before.audience if before else "public")
    if sections is None:
        sections = before.staff_sections if before and audience == "public" else ()
    return Readers(audience, tuple(sections))


@dataclass(frozen=True, slots=True)
class Prepared:
    """A version that is read but not published."""

    upload: Upload
    version: Version
    clauses: tuple[Clause, ...]

    def repeats(self, version: Version, clauses: Sequence[Clause]) -> bool:
        """Whether it says just what that version does, to the same readers, however its file differs."""
        ours = self.version
        return (
            (ours.title, ours.audience, set(ours.staff_sections))
            == (version.title, version.audience, set(version.staff_sections))
            and ours.url in (None, version.url)
            and self.upload.effective in (None, version.effective)
            and fingerprint(self.clauses) == fingerprint(clauses)
        )


def fingerprint(clauses: Sequence[Clause]) -> str:
    said = [
        (one.audience, one.headings, one.number, one.page, one.text, one.notes, one.cells, one.links) for one in clauses
    ]
    return sha256(repr(said).encode()).hexdigest()


def assemble(upload: Upload, parsed: ParsedDocument, version_id: str, catalogue: Catalogue, today: date) -> Prepared:
    title, effective = parsed.title or upload.document, upload.effective or today
    readers = readers_of(catalogue, upload.document, effective, upload.audience, upload.staff_sections)
    clauses = [
        Clause(
            id=clause_id(version_id, position),
            version_id=version_id,
            document=upload.document,
            title=title,
            effective=effective,
            position=position,
            audience="staff" if clause.staff_only else readers.audience,
            text=clause.text,
            headings=clause.headings,
            number=clause.number,
            page=clause.page,
            kind=clause.kind,
            block=clause.block,
            notes=clause.notes,
            cells=clause.cells,
            is_wording=upload.origin == "answer",
            url=upload.url,
            links=absolute(clause.links, upload.url),
        )
        for position, clause in enumerate(with_footer(parsed))
    ]
    try:
        kept = keep_for_staff(clauses, parsed.outline, readers.staff_sections)
    except Invalid as fault:
        cure = " The last version had it. Name this one's staff sections, or say that it has none."
        raise Invalid(f"{upload.file_name} {fault}{cure * (upload.staff_sections is None)}") from None
    version = Version(
        id=version_id,
        document=upload.document,
        number=0,
        title=title,
        effective=effective,
        audience=readers.audience,
        staff_sections=readers.staff_sections,
        origin=upload.origin,
        file_name=upload.file_name,
        file_digest=upload.digest,
        clause_count=len(clauses),
        warnings=(*parsed.warnings, *kept.warnings),
        unread_sheets=tuple(parsed.unread_sheets),
        url=upload.url,
    )
    warnings = audience_warnings(version, kept.clauses, catalogue.on(upload.document, effective))
    return Prepared(upload, replace(version, warnings=(*version.warnings, *warnings)), tuple(kept.clauses))


def clause_id(version_id: str, position: int) -> str:
    return "cl_" + sha256(f"{version_id}/{position}".encode()).hexdigest()[:24].translate(DIGITS_AS_LETTERS)
