import re
import time
from urllib.parse import urlencode

from playwright.sync_api import expect
from sqlalchemy import update

from counterfoil.jobs.tables import jobs
from tests.support.apps import CHECKER, OPERATOR, PRIYA, STUDENT, change_settings
from tests.support.issuers import OidcProvider
from tests.support.receivers import webhook_receiver
from tests.web.browsing import LOCK, PHONE, answered, button, link, press, say, type_in

MARKUP = '<img src="/static/icon.svg" onerror="document.title=1"> **$12, waived above $1,500**'


def test_a_dispute_is_found_talked_over_and_withdrawn_on_phones_by_keyboard(site):
    customer = site.signed_in(PRIYA, viewport=PHONE)
    say(customer, "Does the bank sell gold coins?")
    question = say(customer, "There is a charge on card 4111 1111 1111 1111 that isn't mine")
    offer = answered(customer, question.get_by_role("group", name="Choices").get_by_role("button").first.click)
    site.tell(STUDENT, "I want to talk to a person")
    site.tell(PRIYA, "I see a charge that I didn't make")

    operator = site.signed_in(OPERATOR, "/cases", viewport=PHONE)
    type_in(operator.get_by_role("searchbox"), "priya \n")
    expect(operator.locator("tbody tr")).to_have_count(1)
    press(operator.get_by_role("row", name="Priya Sharma").get_by_role("link"))
    expect(operator.locator(".details")).to_contain_text("[card ending 1111]")
    expect(operator.locator(".details")).to_contain_text(re.compile(r"Reported again on \w+ \d+, .*didn't make"))
    expect(operator.get_by_role("listitem").filter(has_text="gold coins")).to_contain_text("Not answered")
    expect(operator.locator(".facts")).to_contain_text(re.compile(r"Payment\$.*of 1\d days"))
    expect(operator.locator("main")).not_to_contain_text(re.compile("[a-z]_[a-z]"))

    type_in(operator.get_by_label("Reply to the customer"), MARKUP)
    [case] = site.call(PRIYA, "GET", "/cases")["items"]
    site.call(CHECKER, "PUT", f"/staff/cases/{case['id']}/assignee", json={"assignee": CHECKER})
    expect(operator.get_by_text("Chiara Bell has this case.")).to_be_visible()
    press(button(operator, "Take over"))
    press(button(operator.get_by_role("dialog"), "Take over"))
    operator.route("**/replies", lambda route: (route.fetch(), route.abort()), times=1)
    press(button(operator, "Send reply"))
    expect(operator.get_by_role("alert")).to_contain_text("can't reach the bank")
    press(button(operator, "Send reply"))
    expect(operator.get_by_label("Reply to the customer")).to_be_empty()
    expect(operator.locator(".reply.person")).to_have_count(1)
    press(link(operator, "Cases"))

    expect(customer.locator(".reply.person p").last).to_have_text(MARKUP)
    expect(customer.get_by_role("log")).to_have_text(MARKUP)
    expect(customer.locator("img")).to_have_count(0)
    expect(button(offer, "Yes")).to_have_count(0)
    expect(say(customer, "Yes")).to_contain_text("Sent to the bank's staff")
    expect(operator.locator(".top-bar").get_by_label("1 unread")).to_be_visible()
    press(link(operator, "Unread"))
    expect(operator.get_by_role("row", name="Priya Sharma").get_by_label("1 unread")).to_be_visible()
    press(operator.get_by_role("row", name="Priya Sharma").get_by_role("link"))
    press(button(operator, "Hand back to the assistant"))
    expect(customer.locator(".turn").last).to_contain_text("with the automated assistant again")

    press(button(customer, "Menu"))
    press(link(customer, "Your cases"))
    expect(customer.locator(".case")).to_contain_text(f"${case['payment']['amount']} to {case['payment']['payee']}")
    expect(customer.locator(".case .details")).not_to_contain_text("didn't make")
    press(button(customer, "Withdraw"))
    press(button(customer.get_by_role("dialog"), "Withdraw"))
    expect(customer.locator(".case .badge")).to_have_text("Withdrawn")
    expect(operator.locator(".facts")).to_contain_text("Withdrawn by the customer")


def test_a_change_goes_from_its_maker_to_a_checker(site):
    maker = site.signed_in(OPERATOR)
    say(maker, LOCK)
    button(maker, "Submit to a checker").dblclick(delay=200)
    expect(maker.locator(".approval")).to_contain_text("Waiting for a checker")
    expect(button(maker, "Approve")).to_have_count(0)
    button(maker, "Take back").click()
    expect(maker.locator(".approval .badge")).to_have_text("Taken back")
    button(say(maker, LOCK), "Submit to a checker").click()
    expect(button(maker, "Take back")).to_be_visible()

    checker = site.signed_in(CHECKER, "/checks", viewport=PHONE)
    expect(checker.locator(".before-after")).to_have_text(re.compile("Before.*active.*After.*locked", re.I))
    press(button(checker, "Approve"))
    expect(checker.locator(".approval")).to_contain_text("Approved and carried out.")

    link(maker, "Drafts and requests").click()
    expect(maker.locator(".approval .badge")).to_have_text(["Done", "Taken back"])
    assert "locked" in site.tell(PRIYA, "is my debit card locked?")["text"]


def test_the_assistant_links_to_a_screen(site):
    page = site.signed_in(OPERATOR)
    say(page, "Where do I see my drafts?").get_by_role("link").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Drafts and requests")


def test_staff_sign_in_at_their_provider_and_land_where_they_were_going(site):
    provider = OidcProvider()
    try:
        change_settings(site.app, staff_sign_in=provider.settings())
        page = site.visit(f"{site.url}/cases")

        def by_way_of_the_provider(route):
            back = provider.visit(route.request.url, name="Noor Haddad")
            route.fulfill(status=302, headers={"Location": f"{site.url}/?{urlencode(back)}"})

        page.route(f"{provider.issuer}/**", by_way_of_the_provider)
        button(page, "Staff sign-in").click()
        expect(page.get_by_role("banner")).to_contain_text("Noor Haddad")
        expect(page).to_have_url(f"{site.url}/cases")

        page.route(f"{provider.issuer}/session/end**", lambda route: route.fulfill(body="Signed out"))
        button(page, "Sign out").click()
        page.wait_for_url(f"{provider.issuer}/session/end?id_token_hint=*")
    finally:
        provider.stop()


def test_a_notice_that_failed_shows_in_the_queue_and_is_sent_again(site):
    with webhook_receiver([500]) as hook:
        change_settings(site.app, hand_off={"webhook": hook.url})
        case = site.tell(PRIYA, "I want to talk to a person")["case"]["id"]
        while not site.call(OPERATOR, "GET", f"/staff/cases/{case}")["failed_notices"]:
            time.sleep(0.05)
        with site.app.database.write() as connection:  # so that its next try never falls due by itself
            connection.execute(update(jobs).filter_by(kind="case.webhook").values(due_at=None))
        operator = site.signed_in(OPERATOR, "/cases")
        operator.get_by_role("row", name="Notice not delivered").get_by_role("link").click()
        expect(operator.get_by_role("alert")).to_contain_text("The webhook answered 500")
        button(operator, "Send again").click()
        expect(operator.get_by_role("alert")).to_have_count(0)
        while len(hook.received) < 2:
            time.sleep(0.05)
    assert hook.received[0].headers["webhook-id"] == hook.received[1].headers["webhook-id"]


def test_a_checker_sees_the_makers_reason_a_duplicate_and_when_it_has_gone_stale(site):
    for reason in ("she has lost it", "it was stolen"):
        say(site.signed_in(OPERATOR), f"block Priya Sharma's debit card because {reason}")
    checker = site.signed_in(CHECKER, "/checks")
    first, second = (checker.locator(".approval", has_text=words) for words in ("she has lost it", "it was stolen"))
    expect(first).to_contain_text("Duplicate")
    button(second, "Approve").click()
    expect(first).to_contain_text("The card is blocked already.")
    expect(button(first, "Approve")).to_have_count(0)
