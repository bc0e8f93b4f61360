"""An admin's day, at a phone's width and with no pointer."""

from playwright.sync_api import expect

from tests.support.apps import ADMIN, PRIYA
from tests.support.documents import raised_fees
from tests.web.browsing import PHONE, button, link, press, tab_to

GOLD = "Does the bank sell gold coins?"


def write(page, label, text):
    tab_to(page, page.get_by_label(label, exact=True))
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(text)


def go(page, screen):
    press(button(page, "Menu"))
    press(link(page.get_by_role("dialog"), screen))
    expect(page.get_by_role("heading", level=1, name=screen, exact=True)).to_be_focused()


def test_every_page_is_worked_by_keyboard_on_a_phone(site):
    site.tell(PRIYA, GOLD)
    page = site.signed_in(ADMIN, "/documents", viewport=PHONE)
    dialog = page.get_by_role("dialog")

    with page.expect_file_chooser() as chooser:
        press(page.locator("[type=file]"), "Space")
    chooser.value.set_files({"name": "fee-schedule.md", "mimeType": "text/plain", "buffer": raised_fees().encode()})
    press(link(page, "fee-schedule.md"))
    press(link(page, "Try questions"))
    write(page, "Questions, one a line", "How much is an outgoing international wire?")
    press(button(page, "Ask"))
    expect(page.get_by_text("Answer changes")).to_be_visible()
    press(button(page, "Publish"))
    press(link(page, "New rule from Oct 18, 2026"))
    write(page, "Fee", "$14")
    expect(page.get_by_text("Will be charged $14").first).to_be_visible()
    press(button(page, "Save rule"))
    expect(link(page, "New rule")).to_be_visible()
    expect(page.get_by_role("row", name="Everyday Checking").last).to_contain_text("In force")

    go(page, "Unanswered")
    press(button(page.get_by_role("row", name=GOLD), "Answer"))
    write(page, "Approved answer", "We sell no gold.")
    press(button(dialog, "Publish"))
    press(link(page, "Approved answers"))
    press(button(page, "Withdraw"))
    press(button(dialog, "Withdraw"))
    expect(page.get_by_role("row", name=GOLD)).to_contain_text("Withdrawn")
    press(link(page, "Waiting"))
    press(button(page, "Dismiss"))
    expect(page.get_by_text("No questions here.")).to_be_focused()

    go(page, "Services")
    press(link(page, "New service"))
    write(page, "Title", "Order a piggy bank ")
    write(page, "How customers ask for it, one a line", "send me a piggy bank\nI'd like a money box for my child")
    press(button(page, "Add a question"))
    write(page, "Question", "Which colour?")
    press(button(page, "Save service"))
    expect(link(page, "Order a piggy bank")).to_be_visible()

    go(page, "Quality")
    press(link(page, "30 days"))
    expect(page.get_by_text("Replies, by outcome, week by week")).to_be_visible()
    press(link(page, "No answer was found"))
    press(link(page, GOLD))
    expect(page.locator(".steps")).to_be_visible()

    go(page, "Users and roles")
    write(page, "Name or e-mail", "operator@kestrel.local ")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    press(button(page, "Change role"))
    press(dialog.get_by_label("Role"), "ArrowDown")
    press(button(dialog, "Change role"))
    expect(page.locator("tbody tr")).to_contain_text("Checker")

    go(page, "Launch mode")
    press(page.get_by_role("radio", name="Live"), "ArrowUp")
    write(page, "Pilot list", PRIYA)
    press(button(page, "Save"))
    expect(page.get_by_text("Saved, and in force.")).to_be_visible()
    assert "COUNTERFOIL" not in page.locator(".banner").inner_text()

    go(page, "System")
    press(button(page, "Check again"))
    go(page, "Audit log")
    write(page, "Action", "rule saved")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr").first).to_contain_text("Rule saved")
