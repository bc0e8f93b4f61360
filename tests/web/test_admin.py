import re
from datetime import date

from playwright.sync_api import expect

from tests.support.apps import ADMIN, PRIYA, change_settings
from tests.support.documents import markdown, raised_fees
from tests.support.websites import html, website
from tests.web.browsing import FEE_QUESTION, PHONE, button, link, say, upload

WIRE_QUESTION = "How much is an outgoing international wire?"


def test_an_upload_is_previewed_published_and_withdrawn_and_the_answer_follows(site):
    page = site.signed_in(ADMIN, "/documents")
    upload(page, "new-fees.md", raised_fees())
    link(page, "new-fees.md").click()
    expect(page.locator(".document")).to_contain_text("$52")
    page.get_by_label("Document", exact=True).fill("fee-schedule")
    button(page, "Update the preview").click()

    link(page, "Changes").click()
    expect(page.locator(".changes")).to_contain_text("$45 → $52")
    link(page, "Try questions").click()
    page.get_by_label("Questions, one a line").fill(WIRE_QUESTION)
    button(page, "Ask").click()
    expect(page.locator(".said")).to_contain_text([site.tell(PRIYA, WIRE_QUESTION)["text"], "$52"])

    link(page, "Effect").click()
    button(page, "Find the answers that change").click()
    expect(page.locator("blockquote")).to_contain_text(["$45", "$52"])

    button(page, "Publish").click()
    expect(page.get_by_role("row", name="Version 3")).to_contain_text("In force")
    expect(page.get_by_text("The rule for Everyday Checking gives no verdict")).to_be_visible()
    assert "$52" in site.tell(PRIYA, WIRE_QUESTION)["text"]

    button(page.get_by_role("row", name="Version 3"), "Withdraw").click()
    button(page.get_by_role("dialog"), "Withdraw").click()
    expect(page.get_by_role("row", name="Version 3")).to_contain_text("Withdrawn")
    assert "$45" in site.tell(PRIYA, WIRE_QUESTION)["text"]


def test_a_website_is_added_its_links_open_and_its_changed_figure_waits(site, monkeypatch):
    def coins(fee):
        return html("Coin counting", f'<p>Coin counting costs {fee} a bag. <a href="/book">Book a visit here</a>.</p>')

    question, page = "How much does coin counting cost?", site.signed_in(ADMIN, "/documents")
    with website() as web:
        button(page, "Add a website").click()
        page.get_by_label("Address", exact=True).fill(web.publish({"/coins": coins("$7")}))
        button(page, "Read and publish").click()
        expect(page.get_by_role("alert")).to_contain_text("private network")
        expect(page.get_by_role("alert")).not_to_contain_text("counterfoil")
        monkeypatch.setattr("counterfoil.knowledge.websites.addresses.is_public", lambda one: one == "127.0.0.1")
        button(page, "Read and publish").click()
        expect(page.get_by_role("row", name=web.url)).to_contain_text("In step")
        expect(link(page, "Coin counting")).to_be_visible()

        reply = say(customer := site.signed_in(PRIYA), question)
        expect(link(reply, "Book a visit here")).to_have_attribute("href", f"{web.url}/book")
        expect(link(reply, "Open the page")).to_have_attribute("href", f"{web.url}/coins")
        told = site.tell(PRIYA, question)
        assert f"Book a visit here: {web.url}/book" in told["text"]
        assert told["citations"][0]["url"] == f"{web.url}/coins"

        web.pages["/coins"] = coins("$8")
        button(page, "Check now").click()
        expect(page.get_by_role("row", name=web.url)).to_contain_text("Changes wait for you")
    reply = say(customer, question)
    expect(reply).to_contain_text("website has changed this")
    assert "$" not in reply.inner_text()

    link(page, "coins.html").click()
    button(page, "Publish").click()
    expect(page.get_by_role("row", name="Version 2")).to_contain_text("In force")
    assert "$8" in site.tell(PRIYA, question)["text"]


def test_an_unanswered_question_gets_an_approved_answer_which_is_edited_and_withdrawn(site):
    question, customer = "Does the bank sell gold coins?", site.signed_in(PRIYA)
    say(customer, question)

    page = site.signed_in(ADMIN, "/unanswered")
    button(page.get_by_role("row", name=question), "Answer").click()
    page.get_by_label("Approved answer").fill("We sell gold coins at the Harbor Street branch only.")
    button(page, "Publish").click()
    expect(page.get_by_text("No questions here.")).to_be_visible()

    expect(say(customer, question).locator("blockquote")).to_contain_text("Harbor Street")

    link(page, "Approved answers").click()
    button(page, "Edit").click()
    expect(page.get_by_label("Question", exact=True)).to_have_value(question)
    page.get_by_label("Approved answer").fill("We sell gold coins at every branch.")
    button(page, "Publish").click()
    expect(link(page, "Approved answer: We sell gold coins at every branch.")).to_be_visible()
    assert "every branch" in site.tell(PRIYA, question)["text"]

    button(page, "Withdraw").click()
    button(page.get_by_role("dialog"), "Withdraw").click()
    expect(page.get_by_role("row", name=question)).to_contain_text("Withdrawn")
    link(page, "Waiting").click()
    expect(button(page.get_by_role("row", name=question), "Edit the answer")).to_be_visible()


def test_next_years_fee_gets_a_rule_of_its_own_and_todays_verdict_stays(site):
    console, library = site.app.banks.console_scope(None), site.app.knowledge.library
    library.add(console, [markdown(raised_fees(), "fee-schedule", "2027-01-01")])
    page = site.signed_in(ADMIN, "/rules", viewport=PHONE)
    fee = page.get_by_label("Fee", exact=True)
    link(page, "Everyday Checking").last.click()
    page.get_by_label("Document").select_option("")
    button(page, "Save rule").click()
    expect(page.get_by_role("alert")).to_have_text("Document: This is needed.")
    page.get_by_label("Document").select_option("fee-schedule")
    fee.fill("$500")
    expect(page.get_by_role("row", name="Fee: 500")).to_contain_text("Stands for something else")
    fee.fill("$14")
    assert page.get_by_text("so start the rule on that day").bounding_box()["width"] > 200, "squeezed by its button"
    button(page, "Start on Jan 1, 2027").click()
    expect(page.get_by_text("Every figure stands in the section.")).to_be_visible()

    page.go_back()
    link(page, "New rule from Jan 1, 2027").click()
    fee.fill("$14.00 ")
    page.get_by_label("At least").first.fill("1,500")
    expect(page.locator("mark").first).to_contain_text("$14")
    expect(page.get_by_text("Will be charged $14.00").first).to_be_visible()
    fee.press("Enter")
    expect(page.get_by_role("row", name="Everyday Checking")).to_contain_text(["$10", "In force", "$14"])
    expect(page.get_by_text("gives no verdict")).to_have_count(0)

    told = site.tell(PRIYA, FEE_QUESTION)
    assert told["verdict"]
    assert re.search(r"\$12.*This changes on January 1, 2027.*\$14", told["text"], re.S)

    library.add(console, [markdown(raised_fees().replace("$14", "$12").replace("$52", "$47"), "fee-schedule")])
    page.goto(f"{site.url}/documents?name=fee-schedule&tab=changes")
    expect(page.locator(".changes li")).to_contain_text(["$45 → $47"])
    expect(page.locator(".changes li")).to_have_count(1)
    expect(page.get_by_text("version 3 will undo what version 4 changes")).to_be_visible()


def test_a_reply_is_found_by_its_reference_and_shows_in_the_quality_and_the_exported_log(site):
    site.tell(PRIYA, WIRE_QUESTION)
    site.tell(PRIYA, "Does the bank sell gold coins?")
    reply = site.tell(PRIYA, FEE_QUESTION)
    page = site.signed_in(ADMIN, "/traces")
    page.get_by_label("Reference").fill(reply["reference"])
    button(page, "Search").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    link(page, FEE_QUESTION).click()
    expect(page.locator(".steps")).to_contain_text("Verify")

    button(page, "Keep as a test case").click()
    button(page.get_by_role("dialog"), "Keep as a test case").click()
    expect(page.get_by_text("Kept as a test case")).to_be_visible()
    link(page.get_by_role("main"), "Traces").click()
    expect(page.locator("section", has_text="Kept test cases")).to_contain_text(FEE_QUESTION)

    link(page, "Quality").click()
    expect(page.locator(".totals .card", has_text="Resolved with no person")).to_contain_text("67%")
    link(page, "No answer was found").click()
    expect(page.locator("tbody").first).to_contain_text("gold coins")

    link(page, "Audit log").click()
    page.get_by_label("Name, e-mail or reference").fill(f"{reply['reference']} ")
    with page.expect_download() as download:
        button(page, "Export CSV").click()
    rows = download.value.path().read_text().splitlines()[1:]
    assert {row.split(",")[2] for row in rows} == {'"trace.opened"', '"reply.recorded"'}
    expect(page.locator("tbody tr")).to_have_count(len(rows))


def test_a_pilot_must_serve_somebody_a_stale_page_is_refused_and_a_pause_holds_at_once(site):
    customer, page = site.signed_in(PRIYA), site.signed_in(ADMIN, "/mode")
    other = site.signed_in(ADMIN, "/mode")
    page.get_by_role("radio", name="Paused").check()
    other.get_by_role("radio", name="Pilot").check()
    other.get_by_label("Pilot list").fill("priya@example.com")
    button(other, "Save").click()
    expect(other.get_by_role("alert")).to_contain_text("matches no customer")
    other.get_by_label("Pilot list").fill(f"priya@example.com, Priya Sharma <{PRIYA}> ")
    button(other, "Save").click()
    expect(other.get_by_text("1 of the 2 on the saved list")).to_contain_text("nobody: priya@example.com")

    button(page, "Save").click()
    button(page.get_by_role("alert"), "Load it again").click()
    expect(page.get_by_role("radio", name="Pilot")).to_be_checked()
    page.get_by_role("radio", name="Paused").check()
    button(page, "Save").click()
    expect(page.get_by_text("Saved, and in force.")).to_be_visible()

    customer.locator("textarea").fill(FEE_QUESTION)
    customer.keyboard.press("Enter")
    expect(customer.get_by_role("alert")).to_contain_text("is paused. Call 1-800-555-0142")


def test_new_staff_choose_their_own_password_and_can_be_disabled(site):
    page = site.signed_in(ADMIN, "/users?role=operator")
    button(page, "Add staff").click()
    page.get_by_label("Name", exact=True).fill("Noor Haddad")
    page.get_by_label("E-mail address").fill("noor@kestrel.local")
    button(page, "Add").click()
    noor = site.visit(page.get_by_label("Invitation").input_value())
    noor.get_by_label("New password").fill("tea under the larch")
    button(noor, "Sign in").click()
    expect(noor.get_by_role("banner")).to_contain_text("Noor Haddad")
    assert "invitation" not in noor.url
    button(page, "Close").click()

    button(page.get_by_role("row", name="Noor Haddad"), "Reset password").click()
    button(page.get_by_role("dialog"), "Reset password").click()
    noor.goto(page.get_by_label("Invitation").input_value())
    expect(noor.get_by_role("heading", level=1)).to_have_text("Choose your password")
    button(page, "Close").click()

    button(page.get_by_role("row", name="Noor Haddad"), "Disable").click()
    button(page.get_by_role("dialog"), "Disable").click()
    expect(page.get_by_role("row", name="Noor Haddad")).to_contain_text("Disabled")


def test_a_page_that_stays_open_warns_once_the_records_are_late(site):
    change_settings(site.app, core="snapshot")
    page = site.signed_in(ADMIN, "/system")
    page.clock.install()
    page.reload()
    expect(page.get_by_text("Last arrived")).to_be_visible()
    expect(page.get_by_text("The records are late")).to_have_count(0)
    site.app.clock.pinned_today = date(2026, 10, 25)
    page.clock.fast_forward("01:01")
    expect(page.get_by_text("The records are late, and run to Oct 18, 2026.")).to_be_visible()
    button(page, "Check again").click()
    expect(page.get_by_text("Late", exact=True)).to_be_visible()
