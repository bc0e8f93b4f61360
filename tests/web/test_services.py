import re
from datetime import timedelta

from playwright.sync_api import expect

from tests.support.apps import OPERATOR, PRIYA, change_settings
from tests.support.service_chats import MOVED, offer_services
from tests.web.browsing import PHONE, answered, button, link, press, say, sign_in, type_in

ADDRESS = "<b>Rose</b> Cottage, Little Snoring"


def test_a_customer_changes_their_address_an_operator_talks_with_them_and_they_see_it_done(site):
    """On phones, by keyboard."""
    offer_services(site.app)
    page = site.signed_in(PRIYA, viewport=PHONE)
    site.app.clock.advance(timedelta(minutes=11))
    turn = say(page, MOVED)
    type_in(turn.get_by_label("Your new address"), "Rose Cotage\nLittle Snoring")
    answered(page, lambda: press(button(turn, "Continue")))
    expect(page.locator(".composer textarea")).to_be_focused()
    turn = say(page, "1 November")
    press(button(turn, "Correct my details"))
    box = turn.get_by_role("textbox", name="Your new address")
    expect(box).to_have_value("Rose Cotage, Little Snoring")
    type_in(box, ADDRESS)
    card = answered(page, lambda: press(button(turn, "Continue"))).locator(".approval")
    expect(card).to_contain_text(ADDRESS)

    press(button(card, "Approve"))
    expect(button(card, "Sign in again")).to_be_visible()
    press(button(card, "Sign in again"))
    sign_in(page, PRIYA)
    press(button(card, "Approve"))
    expect(card).to_contain_text("Sent to staff")
    assert "Snoring" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")

    desk = site.signed_in(OPERATOR, "/cases", viewport=PHONE)
    press(desk.get_by_role("link", name=card.locator("code").inner_text()))
    expect(desk.get_by_text(ADDRESS)).to_be_visible()
    expect(desk.get_by_text("never by the new one")).to_be_visible()
    type_in(desk.get_by_label("Reply to the customer"), "Is the cottage the one by the church?")
    press(button(desk, "Send reply"))
    expect(page.locator(".reply.person")).to_contain_text("by the church")
    expect(say(page, "Yes, that one")).to_have_text("Yes, that oneSent to the bank's staff")
    expect(desk.locator(".question").last).to_have_text("Yes, that one")
    expect(desk.get_by_role("listitem").filter(has_text="Change your address").last).to_contain_text("Sent to staff")

    press(button(page, "Menu"))
    press(link(page, "Your cases"))
    case = page.get_by_role("article", name="Change your address")
    expect(case).to_contain_text(re.compile("In progress.*by the church", re.S))
    expect(case).not_to_contain_text("taken over")
    expect(desk.locator("main")).not_to_contain_text(re.compile(r"[a-z]_[a-z]|\d{4}-\d\d-\d\d"))
    press(button(desk, "Mark as done"))
    type_in(desk.get_by_label("Message to the customer"), "Welcome home.")
    desk.mouse.click(5, 5)
    press(button(desk.get_by_role("dialog"), "Mark as done"))
    expect(case).to_contain_text(re.compile("Done.*Welcome home", re.S))
    press(case.get_by_role("button", name="Open the conversation"))
    expect(page.locator(".turn").last).to_contain_text(re.compile("Unread“Change your address” .* is done"))
    expect(page.locator(".approval").last).to_contain_text(re.compile("^Change your addressDone(?!.*isn't done)"))
    expect(button(page, "Talk to a person")).to_be_visible()


def test_in_the_widget_on_a_phone_the_form_is_offered_and_the_host_is_asked_for_a_fresh_sign_in(site):
    offer_services(site.app)
    change_settings(site.app, origins=[origin := site.example_host()])
    page = site.visit(origin, viewport={"width": 360, "height": 740})
    button(page, "Sign in as Priya").click()
    button(page, "Ask Kestrel Bank").click()
    turn = say(page, f"{MOVED}, it is now Rose Cottage")
    turn.get_by_label("Your new address").fill(ADDRESS)
    answered(page, button(turn, "Continue").click)
    site.app.clock.advance(timedelta(minutes=11))
    card = say(page, "1 November").locator(".approval")
    button(card, "Approve").click()
    fresh = {"token": site.app.sign_in.issue(site.app.sign_in.scope_for(None, PRIYA))}
    page.route("**/assistant-token", lambda route: route.fulfill(json=fresh))
    button(card, "Sign in again").click()
    expect(button(card, "Sign in again")).to_have_count(0)
    button(card, "Approve").click()
    expect(card).to_contain_text("Sent to staff")
    say(page, "stop a check")
    say(page, "1042")
    expect(say(page, "skip").locator(".approval")).to_contain_text("$28")
