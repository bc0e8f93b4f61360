"""Tours every view with axe. With SCREENSHOTS=FOLDER it also draws each, at both widths and in both themes."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.apps import ADMIN, CHECKER, OPERATOR, PRIYA, STUDENT, change_settings
from tests.support.documents import raised_fees
from tests.support.tool_servers import Port
from tests.web.browsing import FEE_QUESTION, LOCK, TRANSFER, answered, button, link, say, sign_in, upload

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
FOLDER = os.environ.get("SCREENSHOTS")
LOOKS = [(1440, "dark"), (375, "light")] * bool(FOLDER) + [(375, "dark"), (1440, "light")]
FAULTS = """async () => {
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
    const faults = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
    const tooWide = [...document.querySelectorAll("html, main, .thread, .dialog-body")]
        .filter((box) => box.scrollWidth > box.clientWidth);
    const code = document.body.innerText
        .match(/\\S*[a-z]_[a-z]\\S*|\\/api\\/|\\.toml|counterfoil |: No$|\\bquery\\b|[a-z]Error/gm) ?? [];
    faults.push(...code.map((text) => `a developer's text: ${text}`));
    return [...faults, ...tooWide.map((box) => `scrolls sideways: ${box.className || box.tagName}`)];
}"""

pytestmark = pytest.mark.skipif(not AXE.exists(), reason="axe is not installed: run `npm ci --prefix web`")


@pytest.fixture
def look():
    faults = []

    def look(page, name):
        expect(page.locator(".skeleton, canvas:not([height]), [aria-disabled=true]")).to_have_count(0)
        if page.evaluate("typeof axe") == "undefined":
            page.evaluate(AXE.read_text(encoding="utf-8"))
        for width, theme in LOOKS:
            page.set_viewport_size({"width": width, "height": 900})
            page.emulate_media(color_scheme=theme)
            page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
            faults.extend(f"{name}, {width}, {theme}: {fault}" for fault in page.evaluate(FAULTS))
            if FOLDER:
                page.screenshot(path=f"{FOLDER}/{name}-{width}-{theme}.png")

    yield look
    assert not faults, "\n".join(faults)


def go(page, screen):
    link(page.get_by_role("banner"), screen).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(screen)
    return page


def look_at_dialog(look, opener, name):
    opener.click()
    expect(opener.page.locator("dialog")).to_be_visible()
    look(opener.page, name)
    opener.page.keyboard.press("Escape")


def test_the_customers_views(site, look):
    page = site.visit()
    expect(button(page, "Sign in")).to_be_visible()
    look(page, "sign-in")
    sign_in(page, PRIYA)
    expect(page.locator(".activity")).to_be_visible()
    look(page, "welcome")
    turn = say(page, FEE_QUESTION)
    look(page, "answer")
    look_at_dialog(look, turn.locator(".source").first, "citation")
    look_at_dialog(look, button(turn, "How I got this"), "receipt")
    turn = say(page, "What did I spend last month, by category?")
    look(page, "spending")
    button(turn, "How I got this").click()
    expect(page.locator(".statement").last).to_contain_text("From the records that fit your question")
    expect(page.locator("dialog")).not_to_contain_text("query")
    page.keyboard.press("Escape")
    button(say(page, "Does the bank sell gold coins?"), "How I got this").click()
    expect(page.locator("dialog")).to_contain_text("I read the bank's documents")
    page.keyboard.press("Escape")
    say(page, TRANSFER)
    look(page, "approval")
    page.set_viewport_size({"width": 375, "height": 900})
    look_at_dialog(look, button(page, "Menu"), "menu")
    say(page, "There is a charge on my account that isn't mine")
    look(go(page, "Your cases"), "your-cases")
    look(go(page, "Accounts"), "accounts")
    look(go(page, "Settings"), "settings")


def test_the_staffs_views(site, look):
    site.tell(PRIYA, "There is a charge on my account that isn't mine")
    site.tell(STUDENT, "I want to talk to a person")
    page = site.signed_in(OPERATOR)
    say(page, LOCK)
    look(page, "staff-chat")
    look(go(page, "Drafts and requests"), "requests")
    button(page, "Submit to a checker").click()
    look(go(page, "Cases"), "cases")
    page.get_by_role("row", name="Priya Sharma").get_by_role("link").click()
    expect(button(page, "Send reply")).to_be_visible()
    look(page, "case")

    page = site.signed_in(CHECKER, "/checks")
    expect(button(page, "Approve")).to_be_visible()
    look(page, "checks")


def test_the_admins_views_of_knowledge(site, look):
    site.tell(PRIYA, "Does the bank sell gold coins?")
    page = site.signed_in(ADMIN, "/documents")
    upload(page, "fee-schedule.md", raised_fees())
    upload(page, "empty.pdf", "not a PDF")
    expect(link(page, "fee-schedule.md")).to_be_visible()
    look(page, "documents")
    link(page, "fee-schedule.md").click()
    link(page, "Changes").click()
    look(page, "draft")
    link(page, "Try questions").click()
    page.get_by_label("Questions, one a line").fill("How much is an outgoing international wire?")
    button(page, "Ask").click()
    expect(page.get_by_text("With the draft", exact=True)).to_be_visible()
    look(page, "draft-questions")
    button(page, "Publish").click()
    expect(link(page, "Version 3")).to_be_visible()
    look(page, "document")
    look(go(page, "Fee rules"), "rules")
    link(page, "Everyday Checking").last.click()
    expect(page.locator("mark").first).to_be_visible()
    look(page, "rule")
    look(go(page, "Services"), "services")
    link(page, "Stop a check").click()
    page.get_by_label("Messages, one a line").fill("void check 1042\nwhat does a stop payment cost?\norder checks")
    button(page, "Try these messages").click()
    expect(page.get_by_text("Starts another service")).to_be_visible()
    look(page, "service")
    look(go(page, "Unanswered"), "unanswered")
    look_at_dialog(look, button(page, "Answer"), "approved-answer")


def test_the_admins_views_of_the_service(site, look):
    for text in (FEE_QUESTION, "Does the bank sell gold coins?", "I want to talk to a person"):
        site.tell(PRIYA, text)
    change_settings(site.app, tool_servers={"cards": {"url": Port().url, "title": "the card system"}})
    site.tell(OPERATOR, "declines by reason this week")
    [case] = site.call(OPERATOR, "GET", "/staff/cases")["items"]
    site.call(OPERATOR, "PUT", f"/staff/cases/{case['id']}/assignee", json={"assignee": CHECKER})
    page = site.signed_in(ADMIN, "/audit")
    expect(page.get_by_role("row", name="Case assigned").locator("small")).to_have_text(
        "Status: open · Assigned to: Chiara Bell"
    )
    tool = page.get_by_role("row", name="count declines")
    expect(tool.locator("small")).to_have_text("Looked through: transactions · Looked for: declined")
    go(page, "Traces")
    link(page, FEE_QUESTION).click()
    expect(page.locator(".steps")).to_be_visible()
    look(page, "trace")
    for screen in ("Quality", "Traces", "Audit log", "Launch mode", "System", "Users and roles"):
        look(go(page, screen), screen.split()[0].lower())
    look_at_dialog(look, button(page, "Add staff"), "add-staff")


def test_the_widget_in_a_colour_too_pale_to_use_as_it_is(site, look):
    origin = site.example_host()
    change_settings(site.app, origins=[origin], colour="#fd0")
    page = site.visit(origin)
    button(page, "Ask Kestrel Bank").click()
    turn = say(page, "How much is an outgoing international wire?")
    answered(page, button(page, "Talk to a person").click)
    look(page, "widget")
    page.get_by_label("Name", exact=True).fill("Noor Haddad")
    page.get_by_label("E-mail address").fill("noor@example.com")
    button(page, "Leave my details").click()
    expect(button(page, "Correct")).to_be_visible()
    look_at_dialog(look, turn.locator(".source").first, "widget-citation")
    look_at_dialog(look, button(page, "Conversations and cases"), "widget-cases")
