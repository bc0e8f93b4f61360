import gzip
from dataclasses import replace
from datetime import timedelta

import pytest

from counterfoil.base.errors import Invalid, Unavailable
from counterfoil.jobs.queue import Jobs
from counterfoil.knowledge.services import Knowledge
from counterfoil.knowledge.websites.websites import CHECK_WEBSITE, WebsiteOptions
from tests.support.documents import fee_schedule, markdown, oak_rule
from tests.support.encoders import shared_encoders
from tests.support.pdfs import body, flowed
from tests.support.websites import CHECKS, FOOTER, html, redirect, wires


@pytest.fixture
def said(library, visitor, clock):
    """Everything that a visitor could be quoted, by document."""

    def said():
        found = {}
        for clause in library.clauses(library.versions_in_force(visitor, clock.today(visitor.bank.settings.timezone))):
            found[clause.document] = f"{found.get(clause.document, '')} {clause.cite().quote}"
        return found

    return said


@pytest.fixture
def versions(library, admin):
    return lambda: len(library.catalogue(admin).by_id)


@pytest.fixture
def sitemap(web, add):
    add(url := web.publish({"/wires": wires(), "/help/checks/": CHECKS}))
    return url


def test_an_index_gives_its_pages_and_pdfs_named_by_their_paths(web, add, said):
    web.pages = {
        "/sitemap.xml": web.sitemap("/a.xml.gz", "/b.xml", "/sitemap.xml", kind="sitemapindex"),
        "/a.xml.gz": gzip.compress(web.sitemap("/", "/wires.html", "/wires.pdf").encode()),
        "/b.xml": web.sitemap("/help/checks/index.html", "/logo.svg", "/empty"),
        "/": html("Oak Bank", "<p>We have served Millbrook for many years.</p>"),
        "/wires.html": wires(),
        "/wires.pdf": flowed([body("An incoming wire costs $10.")]),
        "/help/checks/index.html": CHECKS,
        "/logo.svg": (200, {"content-type": "image/svg+xml"}, "<svg/>"),
        "/empty": "<!doctype html><div id=app></div>",
    }
    plan = add(f"{web.url}/sitemap.xml")
    assert said().keys() == {"index", "wires", "wires-pdf", "help-checks"}
    assert sorted(page.url for page in plan.pages.values() if page.state == "left_out") == [
        f"{web.url}/empty",
        f"{web.url}/logo.svg",
    ]


def test_a_citation_has_its_page_and_its_links(sitemap, web, knowledge, visitor):
    [passage] = knowledge.answerer.search(visitor, "reorder checks", 1)
    assert passage.url == f"{web.url}/help/checks/"
    assert [(link.text, link.url) for link in passage.links] == [
        ("reorder checks here", f"{web.url}/help/order?kind=checks")
    ]


def test_a_footers_fact_is_kept_once_and_outlives_the_page_that_kept_it(sitemap, web, said, next_day):
    assert [name for name, text in said().items() if "123456780" in text] == ["wires"]
    assert not any(word in str(said()) for word in ("Careers", "Loans", "2026"))
    web.pages["/wires"] = 410
    next_day()
    assert [name for name, text in said().items() if "123456780" in text] == ["help-checks"]


def test_a_footer_passes_over_a_page_whose_change_waits(web, add, said, next_day):
    add(web.publish({"/": html("Welcome", "<p>We opened long ago.</p>"), "/wires": wires(), "/help/checks/": CHECKS}))
    web.pages |= {"/": 410, "/wires": wires("$35")}
    assert len(next_day().drafts) == 1
    assert [name for name, text in said().items() if "123456780" in text] == ["help-checks"]


def test_a_changed_footer_waits_once(sitemap, web, said, next_day):
    web.pages = {path: page.replace("123456780", "987654320") for path, page in web.pages.items()}
    next_day()
    assert len(next_day().drafts) == 1
    assert "123456780" not in str(said())
    assert "987654320" not in str(said())


def test_no_changed_clause_makes_no_version(sitemap, web, add, next_day, versions):
    web.pages["/wires"] = wires().replace("2026", "2027").replace("<main>", "<script>t=1</script><main class=new>")
    next_day()
    add(sitemap)
    assert versions() == 2


def test_new_words_and_new_pages_are_published_at_once(sitemap, web, said, next_day):
    loans = html("Loans", "<p>A loan's fee is $50.</p>")
    web.publish({"/wires": wires(more="<p>Ask at any branch.</p>"), "/help/checks/": CHECKS, "/loans": loans})
    assert not next_day().drafts
    assert "any branch" in said()["wires"]
    assert "$50" in said()["loans"]


def test_a_changed_figure_waits_and_neither_figure_is_stated(sitemap, web, said, next_day, knowledge, admin, visitor):
    web.pages["/wires"] = wires("$35")
    [draft] = next_day().drafts
    assert "costs […]" in said()["wires"]
    assert "3 p.m." in said()["wires"]
    [passage] = knowledge.answerer.answer(visitor, "How much is an outgoing wire?").passages
    assert (passage.quote, passage.is_outdated) == ("An outgoing wire costs […].", True)
    assert "wires" not in {clause.document for clause in knowledge.library.in_force(visitor)}
    assert next_day().drafts == [draft]

    assert knowledge.drafts.publish(admin, draft).version.url == f"{web.url}/wires"
    assert "$35" in said()["wires"]
    assert not next_day().drafts


def test_a_question_about_an_earlier_day_still_gets_its_figure(sitemap, web, next_day, knowledge, visitor):
    web.pages["/wires"] = wires("$35")
    next_day()
    later = replace(visitor, today=visitor.today + timedelta(days=5))
    assert (
        "$30" in knowledge.answerer.answer(later, "How much is an outgoing wire?", on=visitor.today).passages[0].quote
    )


def test_a_fee_rule_gives_no_verdict_while_its_figure_waits(web, add, next_day, knowledge, admin):
    web.pages["/fees.md"] = fee_schedule()
    add(f"{web.url}/fees.md", effective=oak_rule().effective)
    knowledge.rules.save(admin, oak_rule())
    assert not knowledge.rules.in_force(admin, "Oak Checking", admin.today).suspended
    web.pages["/fees.md"] = fee_schedule("$11")
    next_day()
    rule = knowledge.rules.in_force(admin, "Oak Checking", admin.today)
    assert rule.suspended
    assert "$9" not in str(rule.passages)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<h2>12-month certificate</h2><p>It pays 4%.</p>", "<h2>18-month certificate</h2><p>It pays 4%.</p>"),
        (
            "<h2>Oak</h2><p>It pays 4%.</p><h2>Elm</h2><p>It pays 5%.</p>",
            "<h2>Oak</h2><p>It pays 5%.</p><h2>Elm</h2><p>It pays 4%.</p>",
        ),
        ("<p>It pays 4%.</p><p>Ask at a branch.</p>", "<p>Ask at a branch.</p>"),
    ],
)
def test_a_figure_in_a_heading_or_swapped_or_dropped_waits_too(web, add, next_day, said, old, new):
    web.pages["/rates"] = html("Rates", old)
    add(f"{web.url}/rates")
    web.pages["/rates"] = html("Rates", new)
    assert next_day().drafts
    assert "4%" not in said()["rates"]


def test_a_waiting_change_follows_the_page(sitemap, web, said, next_day, knowledge, admin, versions):
    for fee in ("$35", "$40"):
        web.pages["/wires"] = wires(fee)
        [draft] = next_day().drafts
    assert "$40" in knowledge.drafts.prepared(admin, draft).clauses[0].text
    web.pages["/wires"] = wires()
    assert not next_day().drafts
    assert ("$30" in said()["wires"], versions()) == (True, 2)


def test_what_an_admin_discarded_or_withdrew_stays_so(sitemap, web, said, next_day, knowledge, admin):
    web.pages["/wires"] = wires("$35")
    knowledge.drafts.discard(admin, next_day().drafts[0])
    knowledge.library.withdraw(admin, "help-checks")
    web.pages["/help/checks/"] = CHECKS.replace("Out of", "Low on")
    assert not next_day().drafts
    assert said().keys() == {"wires"}
    assert "$30" in said()["wires"]


def test_a_figure_is_published_at_once_by_choice_or_by_command(sitemap, web, add, said, next_day):
    web.pages["/wires"] = wires("$35")
    add(sitemap, publishes_figures=True)
    assert "$35" in said()["wires"]
    web.pages["/wires"] = wires("$40")
    assert not next_day().drafts
    assert "$40" in said()["wires"]


def test_choosing_to_publish_figures_publishes_those_that_wait(sitemap, web, said, next_day, knowledge, admin):
    web.pages["/wires"] = wires("$35")
    waiting = next_day()
    knowledge.websites.change(admin, waiting.site.id, WebsiteOptions(publishes_figures=True))
    assert (len(waiting.drafts), next_day(0).drafts, "$35" in said()["wires"]) == (1, [], True)


def test_a_check_obeys_a_choice_made_while_it_reads(sitemap, web, add, next_day, knowledge, admin, monkeypatch):
    site_id, embed = add(sitemap, publishes_figures=True).site.id, knowledge.library.embed

    def change_meanwhile(*given):
        knowledge.websites.change(admin, site_id, WebsiteOptions(publishes_figures=False))
        return embed(*given)

    monkeypatch.setattr(knowledge.library, "embed", change_meanwhile)
    web.pages["/wires"] = wires("$35")
    assert len(next_day().drafts) == 1


@pytest.mark.parametrize("how", [404, 410, "unlisted", "moved"])
def test_a_page_that_is_gone_is_withdrawn_and_can_come_back(sitemap, web, said, next_day, how):
    before = dict(web.pages)
    if how == "unlisted":
        web.pages["/sitemap.xml"] = web.sitemap("/wires")
    else:
        web.pages["/help/checks/"] = redirect("/wires") if how == "moved" else how
    next_day()
    assert said().keys() == {"wires"}
    web.pages = before
    next_day()
    assert said().keys() == {"wires", "help-checks"}


def test_no_outage_withdraws_or_replaces_a_page(sitemap, web, add, said, next_day, versions):
    add(sitemap, publishes_figures=True)
    sound, before = dict(web.pages), said()
    notice = html("Oak Bank", "<p>Hang tight, friends.</p>")
    outages = [
        *({"/wires": status} for status in (500, 503, 429, 403, 204)),
        {"/wires": html("Page not found", "<p>Try the search box.</p>")},
        {"/wires": html("Wires", "<p>Our site is down for maintenance until 6 a.m.</p>")},
        {"/wires": html("Oak Bank", "<p>Sorry, we couldn't find that page.</p>")},
        {"/wires": html("404 - Oak Bank", "<p>Meanwhile, open an account and get $200.</p>")},
        {"/wires": html("Something went wrong", "<p>Meanwhile, open an account and get $200.</p>")},
        {"/wires": "<!doctype html><body></body>"},
        {"/wires": redirect("/"), "/": html("Oak Bank", "<p>Welcome. Checking costs $5.</p>")},
        {"/wires": redirect("/help/checks/", 302)},
        {"/wires": redirect("/lost", 302)},
        {"/wires": notice, "/help/checks/": notice},
        {"/wires": 404, "/help/checks/": 404},
        *({"/sitemap.xml": broken} for broken in (404, 500, "", web.sitemap(), web.sitemap("/wires")[:-9], notice)),
        {"/sitemap.xml": web.sitemap("/a.xml", "/b.xml", kind="sitemapindex"), "/a.xml": web.sitemap("/wires")},
        {"/robots.txt": 503},
        {"/robots.txt": "User-agent: *\nDisallow: /wires"},
    ]
    for outage in outages:
        web.pages = sound | outage
        state = next_day()
        assert (said(), versions(), state.drafts) == (before, 2, []), outage
        assert state.site.error or state.site.notes or "failed" in {page.state for page in state.pages}, outage


def test_a_page_that_only_sounds_like_an_error_is_read(web, add, said):
    branch = html("Millbrook branch", "<p>500 Main Street is where you find us.</p>")
    fee = html("Maintenance", "<p>The monthly maintenance fee is $5.</p>")
    add(web.publish({"/branch": branch, "/fee": fee}))
    assert said().keys() == {"branch", "fee"}


def test_a_page_that_loses_all_its_text_waits_even_where_figures_do_not(sitemap, web, add, said, next_day):
    add(sitemap, publishes_figures=True)
    web.pages["/wires"] = html("Oak Bank", "<p>Hang tight, friends.</p>")
    assert next_day().drafts
    assert "friends" not in said()["wires"]


def test_most_of_a_site_going_at_once_is_believed_only_after_two_days(web, add, said, next_day):
    add(web.publish({f"/p{n}": html(f"Plan {n}", f"<p>It costs ${n}.</p>") for n in range(8)}))
    web.pages["/sitemap.xml"] = web.sitemap("/p0")
    next_day()
    assert len(said()) == 8
    next_day(2)
    assert said().keys() == {"p0"}


def test_a_single_page_is_withdrawn_when_gone_and_refused_if_it_never_was(web, add, said):
    web.pages["/wires"] = wires()
    add(f"{web.url}/wires", name="payments")
    assert said().keys() == {"payments"}
    del web.pages["/wires"]
    assert add(f"{web.url}/wires").to_withdraw == ["payments"]
    with pytest.raises(Unavailable, match="HTTP 404"):
        add(f"{web.url}/never")


def test_staff_text_stays_for_staff_in_new_versions_and_new_pages(web, add, said, next_day):
    def secret(words):
        return f"<h2>Goodwill</h2><p>{words}</p>"

    url = web.publish({"/wires": wires(more=secret("Waive it once.")), "/help/checks/": CHECKS})
    with pytest.raises(Invalid, match="Goodwil"):
        add(url, staff_sections=("Goodwil",))
    add(url, staff_sections=("Goodwill",))
    add(f"{web.url}/help/checks/", audience="staff")
    loans = html("Loans", "<p>Ask at a branch.</p>" + secret("Waive it always."))
    checks = CHECKS.replace("Out of", "Low on")
    web.publish({"/wires": wires(more=secret("Waive it twice.")), "/help/checks/": checks, "/loans": loans})
    next_day()
    assert said().keys() == {"wires", "loans"}
    assert "Waive" not in str(said())


def test_a_page_never_takes_over_another_document_of_its_name(web, add, said, library, admin):
    library.add(admin, [markdown("# Wires\n\nStaff may waive a wire.", "wires")])
    add(web.publish({"/wires": wires(), "/wires/": html("More", "<p>A trace costs $5.</p>", FOOTER)}))
    assert len(said()) == 3
    assert "may waive" in said()["wires"]


def test_a_site_is_checked_once_a_day_by_one_of_the_replicas(sitemap, knowledge, database, clock):
    replicas, jobs = [knowledge, Knowledge(database, clock, shared_encoders())], Jobs(database, clock)

    def claims():
        for replica in replicas:
            replica.websites.queue_due()
            yield jobs.claim([CHECK_WEBSITE], timedelta(minutes=1))

    clock.advance(timedelta(hours=23))
    assert not any(claims())
    clock.advance(timedelta(hours=1))
    job, second = claims()
    assert second is None
    knowledge.websites.check(job)
    jobs.finish(job)
    assert not any(claims())
