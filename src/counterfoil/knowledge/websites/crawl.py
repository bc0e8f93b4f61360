"""Reads a site's pages, and tells a page from an error that is dressed as one. Nothing here touches the database."""

import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from httpx2 import URL

from counterfoil.base.errors import Invalid, TooLarge
from counterfoil.base.patterns import regex
from counterfoil.knowledge.figures import figures_in
from counterfoil.knowledge.formats import NoText, ParsedDocument, read_document
from counterfoil.knowledge.library import READERS
from counterfoil.knowledge.links import absolute
from counterfoil.knowledge.names import name_of_path
from counterfoil.knowledge.websites.sitemaps import Listing, is_sitemap, list_pages
from counterfoil.knowledge.websites.style_sheets import StyleSheets, Styling
from counterfoil.knowledge.websites.visit import Barred, Gone, Response, Spent, Unread, Visit

_EXTENSIONS = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "application/pdf": ".pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": ".xlsx",
    "text/markdown": ".md",
    "text/csv": ".csv",
    "text/plain": ".txt",
}
_TROUBLE = regex(
    r"\bpage\b.{0,40}(?:not (?:be )?found|n[o'’]t (?:be found|exist)|no longer (?:exists|available)|unavailable)|"
    r"(?:n[o'’]t|unable to) (?:seem to )?(?:find|load) (?:that|the|this|what) (?:page|you)|"
    r"^(?:error:? )?(?:40[034]|50[0234])(?:$|:| [|–-]| (?:error|not found|forbidden|bad|gateway))|"
    r"^(?:not found|error|oops|forbidden|maintenance|just a moment|attention required)\W*(?:$|[|–-])|"
    r"(?:down for|under(?:going)?|scheduled|performing|site|system|planned) maintenance\b(?! fee| charge)|"
    r"(?:temporarily|service|currently|site is) (?:unavailable|down|offline)|"
    r"be (?:right back|back (?:soon|shortly|online))|"
    r"something went wrong|error (?:has )?occurred|server error|bad gateway|technical (?:difficult|issue|problem)|"
    r"access denied|request (?:was )?(?:rejected|blocked)|checking your browser|you are (?:a )?human|enable javascript|"
    r"too many requests|p[aá]gina no encontrada|en mantenimiento",
    re.IGNORECASE,
)
_NOT_FOUND = regex(r"page not found|^(?:error:? )?404(?:$|:| [|–-]| error| not found)", re.IGNORECASE)
SHOWS_AN_ERROR = "it shows an error or a notice of maintenance"
_BRIEF = 80  # words


@dataclass(frozen=True, slots=True)
class Page:
    file_name: str
    data: bytes = field(repr=False)
    parsed: ParsedDocument
    ended_at: str
    is_diverted: bool
    sheet_faults: dict[str, Gone | Unread]

    @property
    def is_slight(self) -> bool:
        """Short, and without a price."""
        text = " ".join(clause.text for clause in self.parsed.clauses)
        return len(text.split()) <= _BRIEF and not any(figure.is_price for figure in figures_in(text))

    @property
    def is_titled_as_trouble(self) -> bool:
        """A long page may be one that helps with such trouble."""
        return bool(_TROUBLE.search(self.parsed.title))


Outcome = Page | Gone | Unread


@dataclass
class Crawl:
    is_sitemap: bool
    listing: Listing
    outcomes: dict[str, Outcome]
    """By listed address. A page that a limit left untried has none."""


def crawl(
    visit: Visit, *, was_sitemap: bool, turn: Callable[[str], float], progress: Callable[[int, int], None]
) -> Crawl:
    """Pages are read in the order of `turn`. Raises `Unread` if the site gives no list of pages to go by."""
    first: Response | Gone
    try:
        first = visit.get(visit.site)
        styling = _styling(first, StyleSheets(visit))
    except Gone as gone:
        first = gone
    except Spent as limit:
        raise Unread(f"it was stopped by {limit}") from None
    if isinstance(first, Response) and is_sitemap(first):
        listing = list_pages(visit, first)
        outcomes = _read_all(visit, listing, sorted(listing.pages, key=turn), progress)
        return Crawl(True, listing, _without_stand_ins(outcomes, listing))
    if was_sitemap:
        raise Unread(str(first) if isinstance(first, Gone) else "it gave a page in place of the sitemap")
    outcome = first if isinstance(first, Gone) else _page(visit.site, first, styling)
    return Crawl(False, Listing({str(visit.site): visit.site}), {str(visit.site): outcome})


def _read_all(
    visit: Visit, listing: Listing, urls: list[str], progress: Callable[[int, int], None]
) -> dict[str, Outcome]:
    outcomes: dict[str, Outcome] = {}
    reading: dict[str, Future[Outcome]] = {}
    sheets = StyleSheets(visit)
    with ThreadPoolExecutor(READERS) as readers:
        try:
            for count, url in enumerate(urls):
                if count >= visit.limits.pages:
                    raise Spent(f"the limit of {visit.limits.pages} pages")
                try:
                    response = visit.get(listing.pages[url])
                    reading[url] = readers.submit(_page, listing.pages[url], response, _styling(response, sheets))
                except (Gone, Unread) as fault:
                    outcomes[url] = fault
                if len(reading) > READERS:  # fetching waits for reading, so that the limit of time covers both
                    oldest = next(iter(reading))
                    outcomes[oldest] = reading.pop(oldest).result()
                progress(count + 1, min(len(urls), visit.limits.pages))
        except Spent as limit:
            left = len(urls) - len(outcomes) - len(reading)
            listing.notes.append(f"Reading stopped at {limit}. Pages not read: {left}. Name a smaller sitemap.")
        outcomes |= {url: future.result() for url, future in reading.items()}
    return {url: outcomes[url] for url in urls if url in outcomes}


def _styling(response: Response, sheets: StyleSheets) -> Styling:
    is_a_page = _extension(response) == ".html"
    return sheets.of(replace(response, body=_as_declared(response, ".html"))) if is_a_page else Styling()


def _page(url: URL, response: Response, styling: Styling) -> Outcome:
    if not (extension := _extension(response)):
        return Barred("it is not a kind of file that is read")
    if extension == ".html" and url.path.lower().endswith((".pdf", ".docx", ".xlsx")):
        return Unread("it gave a web page in place of the file")
    if _is_sent_home(url, response):
        return Unread("it leads to the home page or to a sign-in")
    file_name, data = name_of_path(url.path) + extension, _as_declared(response, extension)
    try:
        parsed = read_document(file_name, data, sheets=styling.sheets)
    except NoText:
        return Barred("it has no text. A page that scripts fill in can't be read")
    except (Invalid, TooLarge) as fault:
        return Unread(str(fault).rstrip("."))
    clauses = [replace(clause, links=absolute(clause.links, str(response.url))) for clause in parsed.clauses]
    parsed = replace(parsed, clauses=clauses)
    page = Page(file_name, data, parsed, str(response.url), response.is_diverted, styling.faults)
    said = [parsed.title, *(text for clause in clauses[:3] for text in (*clause.headings, clause.text))]
    is_a_notice = _NOT_FOUND.search(parsed.title) or (page.is_slight and any(map(_TROUBLE.search, said)))
    if extension in (".html", ".txt") and is_a_notice:
        return Unread(SHOWS_AN_ERROR)
    return page


def _is_sent_home(url: URL, response: Response) -> bool:
    asked, given = name_of_path(url.path), name_of_path(response.url.path)
    stand_in = r"index|home|(?:.*-)?(?:log-?in|sign-?in|404|error|not-?found|maintenance)"
    return asked != given and asked not in ("index", "home") and bool(re.fullmatch(stand_in, given, re.IGNORECASE))


def _without_stand_ins(outcomes: dict[str, Outcome], listing: Listing) -> dict[str, Outcome]:
    """One text at several addresses is read once, and a short one that many pages show is the site's error page."""
    pages = {url: page for url, page in outcomes.items() if isinstance(page, Page)}
    first_at: dict[str, str] = {}
    for url, page in sorted(pages.items(), key=lambda entry: (entry[0] != entry[1].ended_at, entry[0])):
        if (first := first_at.setdefault(page.ended_at, url)) != url:
            outcomes[url] = Unread(f"it leads to {first} for now") if page.is_diverted else Gone(f"it moved to {first}")
            del pages[url]
    words = {url: (page.parsed.title, *(one.text for one in page.parsed.clauses)) for url, page in pages.items()}
    counts = Counter(words.values())
    for url, page in pages.items():
        if page.is_slight and counts[words[url]] >= max(2, min(3, len(listing.pages))):
            outcomes[url] = Unread("it shows the same notice as other pages")
    return outcomes


def _extension(response: Response) -> str | None:
    if response.body.lstrip().startswith(b"%PDF-"):
        return ".pdf"
    if re.match(rb"\s*<(?:!doctype html|html)", response.body, re.IGNORECASE):
        return ".html"
    declared, own = response.content_type.partition(";")[0].strip(), PurePosixPath(response.url.path).suffix.lower()
    if declared in ("", "text/plain", "application/octet-stream") and own in _EXTENSIONS.values():
        return own
    return _EXTENSIONS.get(declared)


def _as_declared(response: Response, extension: str) -> bytes:
    """Text that is not UTF-8 is recoded by the charset in its header, which a saved file would lack."""
    charset = re.search(r"charset=\"?([\w-]+)", response.content_type)
    if charset and extension in (".html", ".md", ".txt", ".csv"):
        for encoding in ("utf-8", charset[1].replace("iso-8859-1", "cp1252")):
            with suppress(UnicodeError, LookupError):
                return response.body.decode(encoding).encode()
    return response.body
