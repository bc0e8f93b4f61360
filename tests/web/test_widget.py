from playwright.sync_api import expect

from tests.support.apps import change_settings
from tests.support.issuers import BankSite
from tests.web.browsing import TRANSFER, answered, button, say

LAUNCHER = "Ask Kestrel Bank"


def on_a_listed_site(site):
    origin = site.example_host()
    change_settings(site.app, origins=[origin])
    return site.visit(origin)


def test_a_visitor_is_served_in_the_banks_own_style_and_can_leave_details(site):
    page = on_a_listed_site(site)
    button(page, LAUNCHER).click()
    quote = say(page, "How much is an outgoing international wire?").locator("blockquote").first
    expect(quote).to_contain_text("$45")
    for name, value in {"color": "rgb(29, 33, 32)", "letter-spacing": "normal", "font-size": "17px"}.items():
        expect(quote).to_have_css(name, value)

    answered(page, button(page, "Talk to a person").click)
    page.reload()
    page.get_by_label("Name").fill("Noor Haddad")
    page.get_by_label("E-mail address").fill("noor@example.com")
    button(page, "Leave my details").click()
    expect(page.get_by_text("The bank has your details.")).to_be_visible()

    page.locator("textarea").press("Escape")
    expect(button(page, LAUNCHER)).to_be_focused()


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
    expect(chart).to_have_attribute("height", "190")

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
