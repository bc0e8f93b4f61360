import re

import pytest
from playwright.sync_api import expect

from tests.support.apps import OPERATOR, change_settings
from tests.support.issuers import BankSite
from tests.web.browsing import NO_TLS, PHONE, TRANSFER, answered, button, press, say, tab_to, type_in

LAUNCHER = "Ask Kestrel Bank"


def on_a_listed_site(site, host="127.0.0.1", **options):
    origin = site.example_host().replace("127.0.0.1", host)
    change_settings(site.app, origins=[origin])
    return site.visit(origin, **options)


def test_a_visitor_is_served_in_the_banks_own_style_leaves_details_and_finds_a_persons_reply(site):
    page = on_a_listed_site(site, viewport=PHONE)
    button(page, LAUNCHER).click()
    quote = say(page, "How much is an outgoing international wire?").locator("blockquote").first
    expect(quote).to_contain_text("$45")
    for name, value in {"color": "rgb(29, 33, 32)", "letter-spacing": "normal", "font-size": "17px"}.items():
        expect(quote).to_have_css(name, value)

    expect(answered(page, button(page, "Talk to a person").click)).to_contain_text("Monday to Friday, from 8:00")
    page.reload()
    type_in(page.get_by_label("Name"), "Noor Haddad")
    type_in(page.get_by_label("E-mail address"), "noor@example\n")
    expect(page.get_by_role("alert")).to_contain_text("Check it for a slip")
    type_in(page.get_by_label("E-mail address"), "nor@example.com \n")
    press(button(page, "Correct"))
    expect(page.get_by_label("Name")).to_be_focused()
    type_in(page.get_by_label("E-mail address"), "noor@example.com\n")
    expect(button(page, "Correct")).to_be_focused()
    page.reload()
    expect(page.get_by_text("Noor Haddad, noor@example.com")).to_be_visible()

    press(button(page, "New conversation"))
    page.locator("textarea").press("Escape")
    expect(button(page, LAUNCHER)).to_be_focused()
    [case] = site.call(OPERATOR, "GET", "/staff/cases")["items"]
    site.call(OPERATOR, "POST", f"/staff/cases/{case['id']}/replies", json={"text": "Hello, Noor."})
    page.reload()
    press(button(page, f"{LAUNCHER} 1 unread"))
    press(button(page, "Conversations and cases"))
    expect(page.locator(".case")).to_contain_text("Hello, Noor.")
    press(page.get_by_role("button", name=re.compile("^How much is an outgoing")))
    expect(page.locator(".turn").last).to_contain_text(re.compile("Unread.*Hello, Noor."))
    expect(page.locator(".unread")).to_have_count(0)
    expect(answered(page, lambda: press(button(page, "Back to the assistant")))).to_contain_text("stays open")
    tab_to(page, button(page, "Sign out"))
    expect(button(page, LAUNCHER)).to_be_visible()
    expect(button(page, "Sign out")).to_be_focused()


@pytest.mark.parametrize("host", ["127.0.0.1", NO_TLS])
def test_a_visitor_is_served_past_the_rate_of_an_address_that_they_share(site, monkeypatch, host):
    site.limit_each_address(monkeypatch)
    page = on_a_listed_site(site, host)
    assert page.evaluate("isSecureContext") == (host != NO_TLS)
    button(page, LAUNCHER).click()
    expect(say(page, "How much is an outgoing international wire?")).to_contain_text("$45")


def test_a_customer_of_the_host_is_served_through_a_refreshed_token_until_they_sign_out(site):
    page, fetched = on_a_listed_site(site), []
    page.on("request", lambda request: fetched.append(request.url))
    button(page, "Sign in as Priya").click()
    button(page, LAUNCHER).click()
    say(page, TRANSFER)
    site.app.sign_in.void_all_tokens()
    button(page, "Approve").click()
    expect(page.locator(".approval")).to_contain_text("Approved and carried out.")

    assert f"{site.url}/static/chart.js" not in fetched
    chart = say(page, "What did I spend last month, by category?").locator("canvas")
    expect(chart).to_have_attribute("height", re.compile(r"\d+"))

    button(page, "Sign out").click()
    expect(page.locator(".welcome")).not_to_contain_text("Priya")
    expect(page.locator(".turn")).to_have_count(0)


def test_the_banks_own_jwt_is_exchanged_when_the_host_asks_for_a_refresh(site):
    issuer = BankSite()
    try:
        change_settings(site.app, customer_tokens=issuer.settings())
        page = on_a_listed_site(site)
        button(page, LAUNCHER).click()
        expect(page.locator(".welcome")).to_be_visible()
        proof = {"jwt": issuer.token(sub="C-900", name="Noor Haddad")}
        page.route("**/assistant-token", lambda route: route.fulfill(json=proof))
        page.evaluate("Counterfoil.refresh()")
        expect(page.locator(".welcome")).to_contain_text("Noor Haddad")
    finally:
        issuer.stop()


def test_a_site_that_is_not_listed_gets_no_widget_and_is_told_why(site):
    page = site.visit(site.example_host())
    with page.expect_console_message(lambda line: "in its `origins`" in line.text):
        page.reload()
    expect(button(page, LAUNCHER)).to_have_count(0)
