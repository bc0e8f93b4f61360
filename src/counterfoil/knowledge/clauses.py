"""What a document becomes once it is read: a dated version, and its clauses."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Literal, TypeAlias

from counterfoil.knowledge.figures import blanked, without_prices
from counterfoil.knowledge.formats.parsed import Link
from counterfoil.knowledge.links import links_of_quote

Audience: TypeAlias = Literal["public", "staff"]
Origin: TypeAlias = Literal["upload", "import", "answer"]
UNTITLED_ANSWER = "Approved answer"


@dataclass(frozen=True, slots=True)
class Version:
    """One dated text of a document. Once published it can be withdrawn, and never changed."""

    id: str
    document: str
    number: int
    """Counts the document's versions in the order of publishing, from 1. It is 0 before publishing."""
    title: str
    effective: date
    audience: Audience
    staff_sections: tuple[str, ...]
    origin: Origin
    file_name: str
    file_digest: str
    clause_count: int
    warnings: tuple[str, ...]
    source_clause: str | None = None
    """For an approved answer that points at a clause. It holds only while that clause's words do."""
    published_at: datetime | None = None
    published_by: str | None = None
    withdrawn_at: datetime | None = None
    url: str | None = None
    """Of the page that it was read from."""
    unread_sheets: tuple[str, ...] = ()
    """The addresses of the style sheets that the page was read without."""


@dataclass(frozen=True, slots=True)
class Clause:
    id: str
    """Permanent: it still opens after its version is replaced or withdrawn."""
    version_id: str
    document: str
    title: str
    effective: date
    position: int
    audience: Audience
    text: str
    headings: tuple[str, ...] = ()
    number: str | None = None
    page: int | None = None
    kind: str = "text"
    block: int = 0
    notes: tuple[str, ...] = ()
    cells: tuple[tuple[str, str], ...] = ()
    is_wording: bool = False
    """Its heading is one way to ask for an approved answer. That may be a customer's own words, so it only matches."""
    url: str | None = None
    links: tuple[Link, ...] = ()
    is_outdated: bool = False
    """Its page has changed since, and the change waits for an admin. It is still found, and cited without figures."""

    @property
    def section(self) -> str:
        return self.headings[-1] if self.headings else self.title

    @property
    def text_with_notes(self) -> str:
        return " ".join((self.text, *self.notes))

    @property
    def search_text(self) -> str:
        """What is embedded. Vectors are stored under its digest, so a change here re-embeds by itself."""
        return f"{' > '.join(self.headings or (self.title,))}: {self.text}"

    def shown(self) -> Clause:
        return replace(self, headings=()) if self.is_wording else self

    def cite(self, quote: str | None = None) -> Passage:
        quote = self.text_with_notes if quote is None else quote
        shown = self.shown()
        section, above = shown.section, shown.headings[:-1]
        if self.is_outdated:
            quote, section, above = blanked(quote), without_prices(section), tuple(map(without_prices, above))
        place = (self.id, self.document, self.title, self.effective, section, self.page)
        links = links_of_quote(self.links, self.text_with_notes, quote)
        return Passage(*place, quote, above, self.url, links, self.is_outdated)


@dataclass(frozen=True, slots=True)
class Passage:
    """What a reply cites."""

    clause: str
    document: str
    title: str
    effective: date
    section: str
    page: int | None
    quote: str
    above: tuple[str, ...] = ()
    """The headings over its section, one of which may name the product."""
    url: str | None = None
    links: tuple[Link, ...] = ()
    is_outdated: bool = False

    @property
    def place(self) -> str:
        names = {name.casefold(): name for name in (self.title, *self.above, self.section)}
        return ", ".join(name.rstrip(".") for name in names.values())
