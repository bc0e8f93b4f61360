import pytest

from tests.support.websites import html

SHEET = (200, {"content-type": "text/css"}, ".was{text-decoration:line-through}")


def page(title, address="/site.css", more=""):
    return html(title, f"<link rel=stylesheet href={address}><p>{title} cost <i class=was>$30</i> $25.</p>{more}")


@pytest.fixture
def site(web, add):
    url = web.publish({"/wires": page("Wires"), "/drafts": page("Drafts")})
    web.pages["/site.css"] = SHEET
    return add(url, publishes_figures=True)


def test_pages_are_read_with_their_sheet_which_is_fetched_once(site, web):
    assert sorted(one.clauses[0].text for one in site.to_publish) == ["Drafts cost $25.", "Wires cost $25."]
    assert repr(web.requests).count("/site.css") == 1


@pytest.mark.parametrize("answer", [(503, {}, ""), (404, {}, ""), "<html><p>Back soon</p></html>", SHEET])
def test_a_sheets_outage_publishes_nothing(site, web, next_day, library, admin, answer):
    web.pages |= {"/site.css": answer, "/drafts": page("Drafts", more="<!-- built today -->")}
    next_day()
    assert len(library.catalogue(admin).by_id) == 2


def test_a_sheet_that_robots_forbid_is_warned_of_and_the_page_is_still_kept_in_step(web, add, next_day, library, admin):
    web.pages = {"/wires": page("Wires"), "/site.css": SHEET, "/robots.txt": "User-agent: *\nDisallow: /site.css"}
    [prepared] = add(f"{web.url}/wires").to_publish
    assert sum('"site.css"' in warning for warning in prepared.version.warnings) == 1
    web.pages["/wires"] = page("Wires", more="<p>Ask at any branch.</p>")
    next_day()
    assert len(library.catalogue(admin).by_id) == 2
    assert "/site.css" not in repr(web.requests)


def test_a_lost_sheet_is_noticed_though_another_of_its_name_was_never_read(web, add, next_day, library, admin):
    elsewhere = "<link rel=stylesheet href=https://cdn.example/site.css>"
    web.pages = {"/wires": page("Wires", more=f"{elsewhere}<p>Ask at any branch.</p>"), "/site.css": SHEET}
    add(f"{web.url}/wires", publishes_figures=True)
    web.pages["/site.css"] = (503, {}, "")
    next_day()
    assert [version.unread_sheets for version in library.catalogue(admin).by_id.values()] == [
        ("https://cdn.example/site.css",)
    ]
