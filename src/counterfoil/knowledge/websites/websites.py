from dataclasses import dataclass, replace
from datetime import timedelta

from httpx2 import URL
from pydantic import BaseModel, ConfigDict
from sqlalchemy import select

from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict, CounterfoilError, Invalid, NotFound, Unavailable
from counterfoil.base.ids import new_id
from counterfoil.identity.banks import Banks
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.jobs.queue import Job, Jobs
from counterfoil.knowledge import store
from counterfoil.knowledge.clauses import Audience
from counterfoil.knowledge.drafts import Drafts
from counterfoil.knowledge.library import Batch, Library, Progress, Publication
from counterfoil.knowledge.tables import websites
from counterfoil.knowledge.websites import addresses, records
from counterfoil.knowledge.websites.crawl import crawl
from counterfoil.knowledge.websites.planning import Company, Order, Plan, Planner
from counterfoil.knowledge.websites.records import WebPage, Website
from counterfoil.knowledge.websites.visit import SiteLimits, Unread, Visit
from counterfoil.storage.database import Database
from counterfoil.storage.revisions import require_unchanged, revision_of
from counterfoil.storage.time_limits import unhurried

CHECK_WEBSITE = "website.check"
_DAILY = timedelta(days=1)
_AFTER_AN_OUTAGE = timedelta(hours=1)


class WebsiteOptions(BaseModel):
    """What is left out stays as it is."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    daily: bool | None = None
    publishes_figures: bool | None = None


@dataclass(frozen=True, slots=True)
class WebsiteState:
    site: Website
    pages: list[WebPage]
    drafts: list[str]
    """The ids of its changes that wait for an admin."""
    revision: int


class Websites:
    """Keeps documents in step with pages. `read` is slow and writes nothing; `apply` is one short write."""

    def __init__(self, database: Database, clock: Clock, library: Library, drafts: Drafts) -> None:
        self.limits = SiteLimits()
        self._database = database
        self._clock = clock
        self._library = library
        self._drafts = drafts
        self._banks = Banks(database, clock)
        self._jobs = Jobs(database, clock)
        self._audit = AuditLog(database, clock)

    def all(self, scope: Scope) -> list[WebsiteState]:
        held = [draft for draft in self._drafts.all(scope) if draft.url]
        with self._database.read() as connection:
            sites, pages = records.sites(connection, scope.bank.id), records.pages(connection, scope.bank.id)
        return [
            WebsiteState(
                site,
                list(own.values()),
                [draft.id for draft in held if draft.url in own],
                revision_of(site.daily, site.publishes_figures),
            )
            for site in sites
            for own in [pages.get(site.id, {})]
        ]

    def get(self, scope: Scope, site_id: str) -> WebsiteState:
        for state in self.all(scope):
            if state.site.id == site_id:
                return state
        raise NotFound("There is no such website. It may have been removed.")

    def add(self, scope: Scope, url: str, audience: Audience | None, options: WebsiteOptions) -> WebsiteState:
        """A job reads it, and only from the public internet."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        address = addresses.site_address(url)
        if addresses.is_plainly_internal(address):
            raise Invalid(f"{address} is not read: {addresses.INTERNAL}.")
        site = Website(new_id("web"), str(address), audience, **options.model_dump(exclude_none=True))
        with self._database.write() as connection:
            store.take_turn(connection, scope.bank.id)
            if records.sites(connection, scope.bank.id, websites.c.url == site.url):
                raise Conflict(f"{address} has been added already. Check it again, or change its settings.")
            records.save(connection, scope.bank.id, site)
            self._record(scope, "website.added", site)
            return self.check_soon(scope, site.id)

    def change(self, scope: Scope, site_id: str, options: WebsiteOptions, revision: int | None = None) -> WebsiteState:
        with self._database.write() as connection:
            store.take_turn(connection, scope.bank.id)
            state = self.get(scope, site_id)
            require_unchanged(revision, state.revision)
            site = replace(state.site, **options.model_dump(exclude_none=True))
            records.save(connection, scope.bank.id, site)
            self._record(scope, "website.changed", site)
            if site.publishes_figures and not state.site.publishes_figures and state.drafts:
                # Read as if they were new, the pages are published unless they wait for more than a figure.
                held = {draft.url for draft in self._drafts.all(scope)}
                pages = [replace(page, fingerprint=None) if page.url in held else page for page in state.pages]
                records.save(connection, scope.bank.id, site, pages)
                return self.check_soon(scope, site_id)
            return self.get(scope, site_id)

    def check_soon(self, scope: Scope, site_id: str) -> WebsiteState:
        with self._database.write() as connection:
            self.get(scope, site_id)
            connection.execute(websites.update().where(websites.c.id == site_id).values(is_waiting=True))
            self._jobs.enqueue(scope.bank.id, CHECK_WEBSITE, {"website": site_id}, key=site_id)
            return self.get(scope, site_id)

    def remove(self, scope: Scope, site_id: str) -> None:
        """Its documents and drafts stay."""
        with self._database.write() as connection:
            store.take_turn(connection, scope.bank.id)
            self._record(scope, "website.removed", self.get(scope, site_id).site)
            connection.execute(websites.delete().where(websites.c.id == site_id))

    def queue_due(self) -> None:
        """Whichever replica marks a site as waiting is the one that queues its check."""
        now, checked = self._clock.now(), websites.c.checked_at
        is_late = (checked <= now - _DAILY) | (websites.c.error.is_not(None) & (checked <= now - _AFTER_AN_OUTAGE))
        # A check whose job was lost, as in a restore, must not stop the daily ones for good.
        due = websites.c.daily & ((is_late & ~websites.c.is_waiting) | (checked <= now - 2 * _DAILY))
        with self._database.read() as connection:
            if connection.scalar(select(websites.c.id).where(due).limit(1)) is None:
                return
        with self._database.write() as connection:
            marked = websites.update().where(due).values(is_waiting=True).returning(websites.c.bank_id, websites.c.id)
            for bank_id, site_id in connection.execute(marked).all():
                self._jobs.enqueue(bank_id, CHECK_WEBSITE, {"website": site_id}, key=site_id)

    def check(self, job: Job) -> None:
        scope = self._banks.console_scope(job.bank_id)
        with self._database.read() as connection:
            found = records.sites(connection, job.bank_id, websites.c.id == job.payload["website"])
        for site in (site for site in found if site.is_waiting):
            try:
                self.apply(scope, self._plan(scope, site, None, None, Company()))
            except CounterfoilError as error:
                self._note_failure(site, str(error))
            except Exception:
                self._note_failure(site, "Reading it failed. The server's log has the cause.")
                raise

    def read(
        self,
        scope: Scope,
        url: str,
        order: Order,
        options: WebsiteOptions,
        progress: Progress | None = None,
        company: Company | None = None,
    ) -> Plan:
        """For the command line alone: whoever runs that may name a host on the server's own network."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        address = str(addresses.site_address(url))
        with self._database.read() as connection:
            found = records.sites(connection, scope.bank.id, websites.c.url == address)
        site = found[0] if found else Website(new_id("web"), address)
        site = replace(
            site,
            audience=order.audience or site.audience,
            staff_sections=site.staff_sections if order.staff_sections is None else order.staff_sections,
            may_be_internal=True,
            **options.model_dump(exclude_none=True),
        )
        return replace(self._plan(scope, site, order, progress, company or Company()), is_ordered=True)

    @unhurried()
    def apply(self, scope: Scope, plan: Plan) -> list[Publication]:
        """It joins the open write, if there is one."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        with self._database.write() as connection:
            store.take_turn(connection, scope.bank.id)
            stored = next(iter(records.sites(connection, scope.bank.id, websites.c.url == plan.site.url)), None)
            if plan.is_ordered:
                site = replace(plan.site, id=stored.id) if stored else plan.site
                if site != stored:
                    self._record(scope, "website.changed" if stored else "website.added", site)
            elif stored and stored.publishes_figures != plan.site.publishes_figures:
                self.check_soon(scope, stored.id)  # the choice was changed while it was read
                return []
            elif stored and (stored.id, stored.checked_at) == (plan.site.id, plan.site.checked_at):
                site = replace(stored, is_sitemap=plan.site.is_sitemap)
            else:
                return []  # it was removed, or another check finished first
            versions = [*plan.unchanged, *(prepared.version for prepared in plan.to_publish)]
            for document in (*plan.to_withdraw, *(version.document for version in versions)):
                self._drafts.drop_held(scope, document)
            for document in plan.to_withdraw:
                self._library.withdraw(scope, document)
            for held in plan.to_hold:
                self._drafts.hold(scope, held.upload, held.parsed, held.outdates)
            done = replace(site, is_waiting=False, error=None, notes=tuple(plan.notes), checked_at=self._clock.now())
            records.save(connection, scope.bank.id, done, list(plan.pages.values()))
            return self._library.publish(scope, Batch(plan.to_publish, plan.vectors, plan.unchanged))

    def _plan(
        self, scope: Scope, site: Website, order: Order | None, progress: Progress | None, company: Company
    ) -> Plan:
        with self._database.read() as connection:
            by_site = records.pages(connection, scope.bank.id)
        own = by_site.pop(site.id, {})

        def turn(url: str) -> float:
            """What is published comes first, so that no limit keeps it stale; and of that, the longest unread."""
            page = own.get(url)
            if not page or not page.tried_at:
                return 0
            return page.tried_at.timestamp() - (10**12 if page.document and page.state != "gone" else 0)

        visit = Visit(URL(site.url), self.limits, may_be_internal=site.may_be_internal)
        report = progress or (lambda *_: None)
        try:
            found = crawl(visit, was_sitemap=site.is_sitemap, turn=turn, progress=lambda *at: report("reading", *at))
        except Unread as fault:
            raise Unavailable(f"{site.url} was not read: {fault}.") from None
        if order and order.name is not None and found.is_sitemap:
            raise Invalid(
                f"--name names one document, but {site.url} is a sitemap. Its pages are named by their paths."
            )
        plan = Plan(replace(site, is_sitemap=found.is_sitemap), dict(own))
        others = [page for pages in by_site.values() for page in pages.values()]
        Planner(self._library, scope, plan, order, others=others, company=company).make(found, self._clock.now())
        tried = [plan.pages[url] for url in found.outcomes]
        is_sound = plan.to_withdraw or any(page.state == "read" or page.withdrawn_as_gone for page in tried)
        if not is_sound and (order or not any(page.missing_since or page.state == "left_out" for page in tried)):
            faults = [f"{page.url} was not read: {page.note}." for page in tried[:3]]
            raise Unavailable("\n".join([*faults, *plan.notes]))
        plan.vectors = self._library.embed(scope.bank, plan.to_publish, progress).vectors
        return plan

    def _note_failure(self, site: Website, error: str) -> None:
        failed = websites.update().where(websites.c.id == site.id)
        with self._database.write() as connection:
            connection.execute(failed.values(is_waiting=False, error=error, checked_at=self._clock.now()))

    def _record(self, scope: Scope, action: str, site: Website) -> None:
        self._audit.record(
            scope, action, site.id, url=site.url, daily=site.daily, publishes_figures=site.publishes_figures
        )
