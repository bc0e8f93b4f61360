"""From what a site shows to what is to be published, held for an admin and withdrawn. It writes nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from hashlib import sha256
from pathlib import PurePath

from httpx2 import URL

from counterfoil.base.errors import Invalid
from counterfoil.base.ids import new_id
from counterfoil.identity.scope import Scope
from counterfoil.knowledge.clauses import Audience, Version
from counterfoil.knowledge.formats import ParsedDocument
from counterfoil.knowledge.formats.linked_sheets import sheet_name
from counterfoil.knowledge.library import Library
from counterfoil.knowledge.names import distinct, name_of_path
from counterfoil.knowledge.sections import in_section
from counterfoil.knowledge.staff_sections import UP_TO
from counterfoil.knowledge.uploads import Prepared, Upload, assemble, fingerprint, readers_of
from counterfoil.knowledge.websites.changes import changes_a_figure, outdated_by, shares_nothing
from counterfoil.knowledge.websites.crawl import SHOWS_AN_ERROR, Crawl, Page
from counterfoil.knowledge.websites.records import WebPage, Website
from counterfoil.knowledge.websites.style_sheets import is_an_outage
from counterfoil.knowledge.websites.visit import Barred, Gone, Unread

MASS_LOSS_WAIT = timedelta(days=2)
_FEW = 5


@dataclass(frozen=True, slots=True)
class Order:
    """What a person asks for with `docs add`. That is their approval, so no figure waits."""

    name: str | None = None
    effective: date | None = None
    audience: Audience | None = None
    staff_sections: tuple[str, ...] | None = None


@dataclass(frozen=True, slots=True)
class Held:
    upload: Upload
    parsed: ParsedDocument
    outdates: list[str]


@dataclass
class Plan:
    site: Website
    pages: dict[str, WebPage]
    to_publish: list[Prepared] = field(default_factory=list)
    unchanged: list[Version] = field(default_factory=list)
    to_hold: list[Held] = field(default_factory=list)
    to_withdraw: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    vectors: dict[str, bytes] = field(default_factory=dict)
    is_ordered: bool = False


@dataclass(frozen=True, slots=True)
class Company:
    """What one command adds before this site: files, by their documents' names, and other sites."""

    names: Iterable[str] = ()
    plans: Sequence[Plan] = ()


def _lost_sheets(page: Page, before: Version) -> dict[str, Gone | Unread]:
    """Those that the site didn't give, and that the published version was not read without."""
    return {address: fault for address, fault in page.sheet_faults.items() if address not in before.unread_sheets}


class Planner:
    def __init__(
        self,
        library: Library,
        scope: Scope,
        plan: Plan,
        order: Order | None,
        *,
        others: list[WebPage],
        company: Company,
    ) -> None:
        """`others` are the pages of the bank's other sites."""
        self._library = library
        self._scope = scope
        self._plan = plan
        self._order = order
        self._catalogue = library.catalogue(scope)
        others = [*others, *(page for earlier in company.plans for page in earlier.pages.values())]
        self._coming = [prepared for earlier in company.plans for prepared in earlier.to_publish]
        self._others = {page.url: page for page in others if page.document}
        self._taken = set(company.names) | {page.document for page in (*others, *plan.pages.values()) if page.document}
        self._known = {url for url, page in plan.pages.items() if page.document}
        self._sections_found: set[str] = set()

    def make(self, crawl: Crawl, now: datetime) -> None:
        pages, read = self._plan.pages, {}
        self._plan.notes += crawl.listing.notes
        for url, outcome in crawl.outcomes.items():
            page = replace(pages.get(url) or WebPage(url), tried_at=now)
            if isinstance(outcome, Page) and self._has_become_an_error(page, outcome):
                outcome = Unread(SHOWS_AN_ERROR)
            if isinstance(outcome, Page):
                outcome = self._sheet_outage(page, outcome) or outcome
            if isinstance(outcome, Page):
                read[url] = outcome
                pages[url] = replace(page, state="read", note=None, missing_since=None)
            elif isinstance(outcome, Gone):
                pages[url] = replace(page, state="gone", note=str(outcome), missing_since=page.missing_since or now)
            else:
                is_left_out = isinstance(outcome, Barred) and not page.document
                pages[url] = replace(page, state="left_out" if is_left_out else "failed", note=str(outcome))
        for url in pages.keys() - crawl.listing.pages.keys() if crawl.listing.is_whole else ():
            since = pages[url].missing_since or now
            pages[url] = replace(pages[url], state="gone", note="the sitemap no longer lists it", missing_since=since)
            if not pages[url].document:
                del pages[url]
        for url in sorted(read, key=lambda url: (not read[url].file_name.endswith(".html"), len(url), url)):
            pages[url] = replace(pages[url], document=self._name(url, read[url]))
        self._withdraw(now, is_anything_read=bool(read) or not crawl.is_sitemap)

        wanted = {url: page for url, page in read.items() if not self._is_withdrawn_by_hand(pages[url])}
        uploads = {url: self._upload(url, page) for url, page in wanted.items()}
        readings = [(upload, self._as_heir(upload, wanted[url].parsed)) for url, upload in uploads.items()]
        coming = [clause for prepared in self._coming for clause in prepared.clauses if clause.kind == "footer"]
        for upload, parsed in self._library.with_footers_once(
            self._scope.bank, readings, self._plan.to_withdraw, coming
        ):
            self._settle(upload, parsed, wanted[str(upload.url)], is_listed=crawl.is_sitemap)
        for section in (self._order and crawl.is_sitemap and self._order.staff_sections) or ():
            if section not in self._sections_found:
                raise Invalid(f'No page of {self._plan.site.url} has a section "{section}" to keep for staff.')

    def _as_heir(self, upload: Upload, parsed: ParsedDocument) -> ParsedDocument:
        """A page whose change must wait takes over no footer, whose facts would then wait too."""
        if not self._plan.to_withdraw or self._order or self._plan.site.publishes_figures:
            return parsed
        before, bare = self._catalogue.on(upload.document, self._scope.today), replace(parsed, footer=[])
        old = self._library.clauses_of(self._scope, before) if before else []
        if not old or any(clause.kind == "footer" for clause in old):
            return parsed
        new = self._assemble(replace(upload, staff_sections=()), bare).clauses
        return bare if changes_a_figure(old, new) else parsed

    def _has_become_an_error(self, record: WebPage, page: Page) -> bool:
        before = self._catalogue.on(record.document or "", self._scope.today)
        if not before or not page.is_titled_as_trouble or before.title == page.parsed.title:
            return False
        return not {one.text for one in self._library.clauses_of(self._scope, before)} & {
            one.text for one in page.parsed.clauses
        }

    def _sheet_outage(self, record: WebPage, page: Page) -> Unread | None:
        """Without a sheet that it had, a page seems changed when it isn't."""
        if before := self._catalogue.on(record.document or "", self._scope.today):
            for address, fault in _lost_sheets(page, before).items():
                if is_an_outage(fault) or sha256(page.data).hexdigest() == before.file_digest:
                    return Unread(f"its style sheet {sheet_name(address)} can't be read: {fault}")
        return None

    def _withdraw(self, now: datetime, *, is_anything_read: bool) -> None:
        """A site that loses most of its pages at once is taken to be broken, until it has stayed so."""
        standing = [page for page in self._plan.pages.values() if self._catalogue.timeline(page.document or "")]
        kept = {page.document for page in (*self._others.values(), *standing) if page.state != "gone"}
        gone = [page for page in standing if page.state == "gone" and page.document not in kept]
        is_mass_loss = len(gone) > max(_FEW, len(standing) / 2) or (not is_anything_read and len(gone) > 1)
        for page in gone:
            if is_mass_loss and now - (page.missing_since or now) < MASS_LOSS_WAIT:
                note = f"{page.note}. So many went at once that it is withdrawn only if it stays away for two days"
                self._plan.pages[page.url] = replace(page, state="failed", note=note)
            else:
                self._plan.to_withdraw.append(str(page.document))
                self._plan.pages[page.url] = replace(page, withdrawn_as_gone=True, fingerprint=None)

    def _is_withdrawn_by_hand(self, page: WebPage) -> bool:
        name = str(page.document)
        is_withdrawn = self._catalogue.history(name) and not self._catalogue.timeline(name)
        is_asked_for = self._order or not self._known
        if is_withdrawn and not page.withdrawn_as_gone and not is_asked_for:
            self._plan.pages[page.url] = replace(page, state="left_out", note="an admin withdrew it")
            return True
        return False

    def _name(self, url: str, page: Page) -> str:
        known = self._plan.pages[url].document or (url in self._others and self._others[url].document)
        if self._order and self._order.name is not None:
            if known and known != self._order.name and self._catalogue.timeline(known):
                raise Invalid(f'{url} is published as "{known}". Withdraw that first, or leave out --name.')
            return self._order.name
        if known:
            return known
        address, extension = URL(url), PurePath(page.file_name).suffix
        name = name_of_path(address.path, address.query.decode())
        by_kind = f"{name}-{extension[1:]}" if extension != ".html" else name
        choices = (name, by_kind, name_of_path(f"{address.host}/{name}.html"))
        name = next((one for one in choices if self._is_free(one, url, extension)), distinct(name, url))
        self._taken.add(name)
        return name

    def _is_free(self, name: str, url: str, extension: str) -> bool:
        """Only a person's own command lets a page succeed a file of its name and kind, as its saved copy is."""
        history = self._catalogue.history(name)
        if name in self._taken or not history:
            return name not in self._taken
        last = history[-1]
        is_its_copy = self._order is not None and not last.url and last.file_name.lower().endswith(extension)
        return is_its_copy or any(version.url == url for version in history)

    def _upload(self, url: str, page: Page) -> Upload:
        site, name = self._plan.site, str(self._plan.pages[url].document)
        history = self._catalogue.history(name)
        if self._order:
            audience, day = self._order.audience or (None if history else site.audience), self._order.effective
        else:
            audience = site.audience if not history or (site.audience == "staff" and url not in self._known) else None
            starts = self._catalogue.current(name, self._scope.today).effective if history else self._scope.today
            day = starts if starts > self._scope.today else None
        sections = self._order.staff_sections if self._order and not site.is_sitemap else None
        return Upload(name, page.file_name, page.data, day, audience, sections, url=url)

    def _settle(self, upload: Upload, parsed: ParsedDocument, page: Page, *, is_listed: bool) -> None:
        plan, name, today = self._plan, upload.document, self._scope.today
        record = plan.pages[str(upload.url)]
        plain = self._assemble(replace(upload, staff_sections=()), parsed)
        mark = fingerprint([replace(clause, audience="public") for clause in plain.clauses])
        plan.pages[record.url] = replace(record, fingerprint=mark, withdrawn_as_gone=False)
        if mark == record.fingerprint and not self._order:
            return
        upload = self._with_sections(upload, plain) if is_listed else upload
        if any(prepared.version.document == name for prepared in self._coming):
            return
        before = self._catalogue.current(name, upload.effective or today) if self._catalogue.history(name) else None
        old = self._library.clauses_of(self._scope, before) if before else []
        try:
            prepared = self._assemble(upload, parsed)
        except Invalid:
            if self._order:
                raise
            prepared = None  # a staff section is gone, which an admin must settle
        if prepared and before and not before.withdrawn_at and prepared.repeats(before, old):
            plan.unchanged.append(before)
            return
        # What is left may be a product's end, or an error page of a kind that is not known. Only a person can tell.
        is_gutted = bool(before and before.url) and page.is_slight and shares_nothing(old, plain.clauses)
        may_change_figures = self._order is not None or plan.site.publishes_figures
        is_doubtful = is_gutted or bool(before and not self._order and _lost_sheets(page, before))
        if prepared and not is_doubtful and (may_change_figures or not old or not changes_a_figure(old, plain.clauses)):
            plan.to_publish.append(prepared)
        else:
            plan.to_hold.append(Held(upload, parsed, outdated_by(old, plain.clauses)))
            plan.pages[record.url] = replace(plan.pages[record.url], withdrawn_as_gone=record.withdrawn_as_gone)

    def _with_sections(self, upload: Upload, plain: Prepared) -> Upload:
        """Of a site's staff sections, each page has those that it has, besides any that it inherits."""
        asked = self._plan.site.staff_sections
        own = [section for section in asked if in_section(plain.clauses, section.partition(UP_TO)[0])]
        self._sections_found.update(own)
        if self._order and self._order.staff_sections is not None:
            return replace(upload, staff_sections=tuple(own))
        inherited = readers_of(
            self._catalogue, upload.document, self._scope.today, upload.audience, None
        ).staff_sections
        return replace(upload, staff_sections=tuple(dict.fromkeys((*inherited, *own)))) if own else upload

    def _assemble(self, upload: Upload, parsed: ParsedDocument) -> Prepared:
        return assemble(upload, parsed, new_id("ver"), self._catalogue, self._scope.today)
