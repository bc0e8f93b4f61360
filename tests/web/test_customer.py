import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.apps import PRIYA, STUDENT, change_settings
from tests.web.browsing import (
    FEE_QUESTION,
    NO_TLS,
    PHONE,
    TRANSFER,
    answered,
    button,
    link,
    press,
    say,
    sign_in,
    type_in,
)

RECORD_WHAT_IS_DRAWN = """() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.drawn = [];
    CanvasRenderingContext2D.prototype.fillText = function (...given) {
        drawn.push(given[0]);
        fillText.apply(this, given);
    };
}"""


def balances(site):
    return {account["kind"]: float(account["balance"]) for account in site.call(PRIYA, "GET", "/accounts")["items"]}


def test_a_question_leads_to_the_highlighted_clause_and_the_receipt(site):
    page = site.signed_in(PRIYA)
    turn = say(page, FEE_QUESTION)
    expect(turn).to_contain_text("$6,500")
    expect(page.get_by_role("log")).to_contain_text("$6,500")

    turn.get_by_role("button", name="Personal Fee Schedule").first.click()
    expect(page.locator("dialog mark").first).to_contain_text("$12")
    expect(page.locator("dialog mark").first).to_be_in_viewport()
    expect(page.locator("dialog")).to_contain_text("Version 2, from Jul 1, 2025")
    page.keyboard.press("Escape")

    button(turn, "How I got this").click()
    expect(page.locator("dialog")).to_contain_text(re.compile("I looked at these accounts.*Everyday Checking"))
    working = page.locator(".statement", has_text="$6,500").first
    expect(working).to_contain_text("Worked out from the bank's fee rule and your account's records")
    expect(page.locator("dialog")).not_to_contain_text(re.compile(r"[a-z]_[a-z]|Balance\W*\d{4}\b|query"))
    page.keyboard.press("Escape")

    button(turn, "Helpful").click()
    expect(button(turn, "Helpful")).to_have_attribute("aria-pressed", "true")
    page.reload()
    expect(button(page, "Helpful")).to_have_attribute("aria-pressed", "true")


def test_a_card_outlives_a_reload_and_a_double_click_approves_it_once(site):
    page, before = site.signed_in(PRIYA), balances(site)
    replaced = say(page, "Move $900 from savings to checking")
    say(page, "make it 250")
    expect(replaced).to_contain_text("Cancelled")
    page.locator("textarea").fill("half a thou")
    page.reload()
    expect(page.locator(".expiry")).to_have_text(re.compile("Expires in (9|10) min"))
    expect(page.locator("textarea")).to_have_value("half a thou")
    assert balances(site) == before

    approvals = []
    page.on("request", lambda request: request.url.endswith("/approve") and approvals.append(request))
    button(page, "Approve").dblclick()
    expect(page.locator(".approval").last).to_contain_text("Approved and carried out.")
    expect(page.get_by_role("complementary")).to_contain_text(f"${before['checking'] + 250:,.2f}")
    assert len(approvals) == 1


def test_a_transfer_a_citation_and_the_list_of_conversations_work_by_keyboard_alone(site):
    page, before = site.visit(), balances(site)

    def type_message(text):
        type_in(page.locator("textarea"), text)
        return answered(page, lambda: page.keyboard.press("Enter"))

    press(button(page, "Customer"))
    source = type_message(FEE_QUESTION).locator(".source").first
    press(source)
    expect(page.locator("dialog mark").first).to_be_visible()
    page.keyboard.press("Escape")
    expect(source).to_be_focused()

    press(button(type_message(TRANSFER), "Approve"))
    expect(page.locator(".outcome")).to_be_focused()
    assert balances(site)["savings"] == pytest.approx(before["savings"] - 250)

    press(page.get_by_role("button", name="Delete"))
    expect(page.locator(".turn, .history li")).to_have_count(0)
    expect(button(page, "Undo")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".turn")).to_have_count(2)
    press(page.get_by_role("button", name="Rename"))
    expect(page.locator(".history input")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("Fees \n")
    expect(link(page, "Fees")).to_be_focused()

    site.tell(PRIYA, "hello")
    page.reload()
    for title in ("Fees", "hello"):
        press(button(page, f"Delete “{title}”"))
        expect(link(page, title)).to_have_count(0)
    page.reload()
    press(page.get_by_text("Deleted conversations"))
    press(button(page.get_by_role("listitem").filter(has_text="Fees"), "Restore"))
    expect(page.locator(".turn")).to_have_count(2)


def test_a_reply_lost_on_the_way_keeps_the_draft_and_is_not_doubled(site):
    page = site.signed_in(PRIYA)
    page.route("**/messages", lambda route: (route.fetch(), route.abort()), times=1)
    page.locator("textarea").fill(TRANSFER)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("can't reach the bank")
    expect(page.locator("textarea")).to_have_value(TRANSFER)

    answered(page, button(page, "Try again").click)
    page.reload()
    expect(page.locator(".turn")).to_have_count(1)
    expect(page.locator("textarea")).to_be_empty()


def test_an_ended_sign_in_keeps_the_draft_for_its_writer_and_for_nobody_else(site):
    page = site.signed_in(PRIYA)
    say(page, "what is my balance?")

    for who, draft, turns in [(PRIYA, TRANSFER, 1), (STUDENT, "", 0)]:
        page.locator("textarea").fill(TRANSFER)
        site.app.sign_in.void_all_tokens()
        page.keyboard.press("Enter")
        expect(page.get_by_text("Your sign-in has ended")).to_be_visible()
        sign_in(page, who)
        expect(page.locator("textarea")).to_have_value(draft)
        expect(page.locator(".turn")).to_have_count(turns)
    expect(page.locator("body")).not_to_contain_text("Priya")
    assert TRANSFER not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


@pytest.mark.parametrize("host", ["127.0.0.1", NO_TLS])
def test_a_new_browser_signs_in_once_strangers_have_used_up_all_that_it_shares(site, monkeypatch, host):
    site.app.sign_in.passwords.reset(site.app.banks.console_scope(None), PRIYA, "tea under the larch")
    site.limit_each_address(monkeypatch)
    monkeypatch.setattr("counterfoil.identity.passwords.MOST_FROM_STRANGERS", 0)
    monkeypatch.setattr("counterfoil.identity.passwords.FIRST_TRIES", 100)
    page = site.visit(site.url.replace("127.0.0.1", host))
    assert page.evaluate("isSecureContext") == (host != NO_TLS)
    sign_in(page, PRIYA, "tea under the larch")
    say(page, TRANSFER)
    button(page, "Approve").click()
    expect(page.locator(".approval")).to_contain_text("Approved and carried out.")


def test_on_a_phone_no_amount_or_label_is_cut_off_and_a_long_list_goes_on(site):
    page = site.signed_in(PRIYA, viewport=PHONE)
    page.evaluate(RECORD_WHAT_IS_DRAWN)
    turn = say(page, "list my transactions last month")
    for amount in turn.locator("td.figure").all():
        edge = amount.bounding_box()
        assert edge["x"] + edge["width"] < PHONE["width"] - 16
    following = answered(page, button(turn, "More").click)
    expect(following.locator("tbody tr")).to_have_count(15)
    assert following.locator("tbody").inner_text() != turn.locator("tbody").inner_text()

    turn = say(page, "my spending by month since August, largest first")
    months = ["August 2026", "September 2026", "October 1–18, 2026"]
    expect(turn.locator("canvas")).to_have_attribute("aria-label", re.compile(".*".join(months)))
    days = say(page, "spending by day in September").locator("tbody td:first-child").all_inner_texts()
    assert len(days) > 20
    page.wait_for_function("labels => labels.every((label) => drawn.includes(label))", arg=months + days)


def test_the_accounts_page_shows_a_locked_card_a_cards_terms_and_a_search_of_activity(site):
    page = site.signed_in(PRIYA)
    button(say(page, "lock my debit card"), "Approve").click()
    expect(page.get_by_role("button", name="Everyday Checking")).to_contain_text(re.compile(r"Card \d+ is locked"))
    link(page, "Accounts").click()
    expect(page.locator("main")).to_contain_text("Daily cash limit$500.00")

    rows = page.locator(".activity li")
    expect(rows.last).to_contain_text("2026")
    name, amount = rows.last.locator("p").inner_text(), rows.last.locator(".figure").inner_text()
    page.get_by_label("Name or amount").fill(f"{name.upper()} {amount} ")
    button(page, "Search").click()
    expect(rows.filter(has_not_text=amount)).to_have_count(0)
    expect(rows.first).to_contain_text(name)
    page.get_by_label("To", exact=True).fill("2020-01-01")
    button(page, "Search").click()
    expect(page.get_by_text("No transaction fits.")).to_be_visible()

    page.get_by_role("button", name="Kestrel Rewards").click()
    expect(page.locator("main")).to_contain_text("Minimum payment$35.00")


def test_a_view_that_fails_to_load_says_so_and_can_be_tried_again(site):
    page = site.signed_in(PRIYA, "/settings")
    page.route("**/api/v1/accounts", lambda route: route.abort(), times=1)
    link(page, "Accounts").click()
    button(page.get_by_role("alert"), "Try again").click()
    expect(page.locator(".activity li")).to_have_count(30)

    page.goto(f"{site.url}/users")
    expect(page.get_by_role("heading", level=1)).to_have_text("This page isn't open to you")
    assert page.goto(f"{site.url}/my/acounts").status == 404
    expect(page.get_by_role("heading", level=1)).to_have_text("There is no page at this address")


@pytest.mark.parametrize(
    ("locale", "person", "category"),
    [("es-MX", "Hablar con una persona", "vivienda"), ("bn-BD", "একজন কর্মীর সঙ্গে কথা বলুন", "বাসস্থান")],
)
def test_the_demo_takes_up_a_chosen_language_and_then_speaks_the_browsers(site, locale, person, category):
    door = site.visit()
    door.get_by_label("Language").select_option(locale[:2])
    expect(door.locator("html")).to_have_attribute("lang", locale[:2], timeout=300_000)  # it may train a classifier
    page = site.signed_in(PRIYA, locale=locale, viewport=PHONE)
    expect(page.locator("html")).to_have_attribute("lang", locale[:2])
    assert page.locator(".small-print").bounding_box()["height"] < 80
    latest_transactions = page.locator(".starters button").last.inner_text()
    expect(answered(page, page.locator(".starters button").nth(1).click).locator("table")).to_contain_text(category)
    page.locator(".reply-actions button").first.click()
    expect(page.locator(".statement").first).to_be_visible()
    expect(page.locator("dialog")).not_to_contain_text(re.compile(r"\bthe\b"))
    page.keyboard.press("Escape")
    expect(say(page, latest_transactions).locator("tbody tr").first).to_contain_text(re.compile(r"1[78] .*2026"))
    answered(page, button(page, person).click)
    assert [case["kind"] for case in site.call(PRIYA, "GET", "/cases")["items"]] == ["hand_off"]


def test_a_credit_unions_pages_use_its_own_words(site, kestrel):
    change_settings(kestrel, institution="credit_union")
    page = site.signed_in(PRIYA, "/")
    expect(page.locator("main")).to_contain_text("the credit union's own documents")


def test_what_an_agent_proposed_waits_on_the_accounts_page(site):
    agent = replace(site.app.sign_in.scope_for(None, PRIYA), is_agent=True, token_id="an agent's")
    [account] = [each for each in site.call(PRIYA, "GET", "/accounts")["items"] if each["kind"] == "checking"]
    card = site.call(PRIYA, "GET", f"/accounts/{account['id']}/cards")["items"][0]["id"]
    with ThreadPoolExecutor(1) as beside_the_browser:
        beside_the_browser.submit(asyncio.run, site.app.skills.call(agent, "lock_my_card", {"card": card})).result()
    page = site.signed_in(PRIYA, "/accounts")
    button(page, "Approve").click()
    expect(page.get_by_text("Approved and carried out.")).to_be_visible()


def test_a_scheduled_transfer_shows_its_missed_payment_and_is_cancelled_on_the_accounts_page(site):
    page = site.signed_in(PRIYA)
    say(page, "move $50 from checking to savings every Monday")
    button(page, "Approve").click()
    expect(page.get_by_text("Approved and carried out.")).to_be_visible()
    change_settings(site.app, transfer_limit="10.00")
    site.app.clock.pinned_today += timedelta(days=1)
    site.app.scheduled_payments.make_due()
    link(page, "Accounts").click()
    expect(page.get_by_text("was not made. It is over the limit")).to_be_visible()
    button(page.get_by_role("row", name="Every week"), "Cancel").click()
    button(page.get_by_role("dialog"), "Approve").click()
    expect(page.get_by_role("row", name="Every week")).to_have_count(0)


def test_the_accounts_page_says_that_a_due_date_has_passed_and_that_a_payoff_is_the_last_recorded(site):
    site.app.clock.pinned_today = date(2026, 11, 11)
    page = site.signed_in("customer08@kestrel.local", "/accounts")
    page.get_by_role("button", name="Auto Loan").click()
    expect(page.locator("main")).to_contain_text("Payment dueNov 10, 2026 (passed)")
    expect(page.locator("main")).to_contain_text("Payoff$30,430.80, as last recorded")
