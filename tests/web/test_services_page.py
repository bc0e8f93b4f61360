from playwright.sync_api import expect

from tests.support.apps import ADMIN, PRIYA
from tests.web.browsing import button, link

EXAMPLES = "I want to change my PIN\nreset my PIN\nI forgot my PIN\nsend me a new PIN\nmy PIN is blocked"


def test_unanswered_messages_become_a_service_that_is_tried_saved_and_deleted(site):
    assert site.tell(PRIYA, "I want to change my PIN")["disposition"] == "not_found"
    page = site.signed_in(ADMIN, "/unanswered")
    link(page, "Make a service").click()
    examples = page.get_by_label("How customers ask for it")
    expect(examples).to_have_value("I want to change my PIN")
    examples.fill(EXAMPLES)
    page.get_by_label("Title").fill("Get a new PIN ")
    button(page, "Add a question").click()
    page.get_by_label("Question", exact=True).fill("Which card?")
    page.get_by_label("Kind of answer").select_option("choice")
    page.get_by_label("Choices, one a line").fill("Only one")
    button(page, "Save service").click()
    expect(page.get_by_role("alert")).to_contain_text("A choice needs two options")
    expect(page.get_by_role("alert")).not_to_contain_text("body.")
    page.get_by_label("Kind of answer").select_option("card")

    page.get_by_label("Messages, one a line").fill("can't remember the PIN for my debit card\nwhat's my balance")
    button(page, "Try these messages").click()
    expect(page.get_by_role("row", name="remember")).to_contain_text("Starts this service")
    expect(page.get_by_role("row", name="balance")).to_contain_text("The assistant does this itself")
    assert site.tell(PRIYA, "I need a different PIN")["service"] is None

    button(page, "Save service").click()
    expect(page.get_by_role("row", name="Get a new PIN")).to_contain_text("On this page")
    assert site.tell(PRIYA, "I need a different PIN")["service"] == "get-a-new-pin"

    button(page.get_by_role("row", name="Get a new PIN"), "Delete").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_role("row", name="Get a new PIN")).to_have_count(0)
    assert site.tell(PRIYA, "I need a different PIN")["service"] is None


def test_saving_a_service_whose_examples_overlap_anothers_warns_of_both(site):
    listed = site.call(ADMIN, "GET", "/services")
    assert listed["warnings"] == []
    other = listed["items"][0]["service"]
    page = site.signed_in(ADMIN, "/services?new")
    page.get_by_label("Title").fill("A twin")
    page.get_by_label("How customers ask for it").fill("\n".join(other["examples"]))
    button(page, "Save service").click()
    warning = page.get_by_role("status").filter(has_text="overlap")
    expect(warning).to_contain_text("A twin")
    expect(warning).to_contain_text(other["title"])
