import time

import pytest

from counterfoil.knowledge.formats import Limits
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.html import read_html
from counterfoil.knowledge.formats.linked_sheets import MOST_SHEETS, gather_sheets

LINK = "<link rel=stylesheet href=/css/site.css>"
FRAMEWORK = """*,::after{box-sizing:border-box}body{color:#212529;background-color:#fff}[hidden]{display:none!important}
.row{display:flex}.fade:not(.show){opacity:0}.collapse:not(.show){display:none}.modal{position:fixed;display:none}
.tab-content>.tab-pane{display:none}.tab-content>.active{display:block}.text-white{color:#fff!important}
.carousel-item{position:relative;display:none}.carousel-item.active,.carousel-item-next{display:block}
.slides>div{display:none}.slides>.active{display:block}
.item .more{max-height:0;overflow:hidden}.item.active .more{max-height:50em}.d-none,.hidden{display:none!important}
@media (min-width:768px){.d-md-block{display:block!important}.d-md-none{display:none!important}}
@media (min-width:768px){.md\\:block{display:block!important}}@media print{.d-print-none{display:none!important}}
""" + "".join(f".u-{n},.u-{n}>a:hover{{display:flex;color:#123;margin:{n}px}}" for n in range(20_000))


def read(page, **files):
    def load(address, _written):
        sheet = files.get(address.removeprefix("https://oak.example/css/").removesuffix(".css"))
        return None if sheet is None else sheet.encode()

    content = read_html(page.encode(), Limits(), gather_sheets(page.encode(), "https://oak.example/fees/", load))
    return " ".join(clause.text for clause in make_clauses(content.blocks)[0]), content.warnings


def test_a_linked_sheet_and_its_imports_strike_hide_and_raise():
    page = "<p>A wire costs <span class=a>$30</span> $7<span class=c>95</span>.<p class=b>Get $200."
    more = "@import url(site.css); .b{display:none}"
    text, _ = read(LINK + page, site="@import 'more.css';.a{text-decoration:line-through}", more=more)
    assert text == "A wire costs $7.95."


@pytest.mark.parametrize(
    ("link", "applies"),
    [
        ("rel=stylesheet media=print", False),
        ("rel='alternate stylesheet'", False),
        ("rel=stylesheet media='(max-width: 600px)'", False),
        ("rel=stylesheet media='print, screen'", True),
        ("rel=stylesheet media=print onload=\"this.media='all'\"", True),
    ],
)
def test_a_sheet_applies_only_if_it_is_for_the_screen(link, applies):
    text, _ = read(f"<link {link} href=/css/site.css><p class=b>Get $200.", site=".b{display:none}")
    assert ("$200" not in text) == applies


def test_sheets_that_are_missing_or_past_the_cap_share_one_warning():
    links = "".join(f"<link rel=stylesheet href=/css/s{n}.css>" for n in range(MOST_SHEETS + 1))
    _, [warning] = read(f"{links}<p>Wires are free.", **{f"s{n}": "" for n in range(1, MOST_SHEETS + 1)})
    assert f'could not be read: "s0.css", "s{MOST_SHEETS}.css".' in warning


def test_a_large_framework_is_quick_and_hides_only_what_nobody_can_see():
    page = """<script src=app.js></script><h1>Fees</h1>
        <button data-bs-toggle=collapse data-bs-target=#a>Wires</button><div id=a class=collapse>Wires cost $11.</div>
        <ul><li><a href=#t1>Basic</a><li><a href=#t2>Gold</a></ul><div class=tab-content>
        <div id=t1 class='tab-pane fade show active'>Basic is $12.</div>
        <div id=t2 class='tab-pane fade'>Gold is $13.</div></div>
        <div><div class='carousel-item active'>Drafts are $14.</div><div class=carousel-item>Stops are $15.</div></div>
        <p class='d-none d-md-block'>Copies are $16.<p class=d-md-none>Copies are $16.<p class=d-md-none>Texts are $17.
        <p class='d-print-none text-white' style='background:navy'>Keys are $18.
        <p class='hidden md:block'>Coins are $19.</p>
        <div class=item><p>Boxes.</p><p class=more>A box is $20.</p></div>
        <div class=slides><div class=active>Welcome.</div><div>Cards are $21.</div></div>
        <p>That is all.</p><div class=collapse>Get $98.</div><p class=d-none>Get $99."""
    started = time.process_time()
    text, _ = read(LINK + page, site=FRAMEWORK)
    assert time.process_time() - started < 3
    assert [text.count(f"${n}") for n in (*range(11, 22), 98, 99)] == [1] * 11 + [0, 0]


@pytest.mark.parametrize(
    ("sheet", "is_read"),
    [
        (".b{color:#fff}", False),
        (".a{background:#eee}.b{color:#eee}", False),
        (":root{--ink:255,255,255}.b{color:rgba(var(--ink),var(--alpha,1))}", False),
        (".a{color:white;background-image:none}.b{color:inherit}.c{position:absolute}", False),
        (".a{background:navy}.b{color:#fff}", True),
        (".a{background:url(sea.jpg);background-color:#fff}.b{color:#fff}", True),
        (".a{background:var(--unknown)}.b{color:#fff}", True),
        (".a::before{background:navy}.b{color:#fff}", True),
        (".b{color:#fff}.c{position:absolute;z-index:-1;background:navy}", True),
        (".b{color:#fff;position:absolute}", True),
    ],
)
def test_text_that_a_linked_sheet_gives_its_backgrounds_colour_is_left_out(sheet, is_read):
    page = "<p>Wires are free.</p><div class=a><i class=c></i><p class=b>Get <b class=d>$200</b>.</div>"
    assert ("$200" in read(LINK + page, site=sheet)[0]) == is_read


def test_a_missing_sheet_may_give_a_background_only_to_what_no_other_styles():
    page = "<link rel=stylesheet href=//fonts.example/a><p class=b>Get $200.<div class=hero><p class=b>Wires are free."
    assert read(LINK + page, site=".b{color:#fff}")[0] == "Wires are free."


@pytest.mark.parametrize("name", ["promo--hidden", "offer-expired", "isHidden", "price-old", "was", "previous_rate"])
def test_without_its_sheet_a_class_that_usually_hides_or_strikes_is_left_out_and_named(name):
    page = f"{LINK}<p>Wires are free.<p class='note {name}'>Get $200."
    text, warnings = read(page)
    assert (text, f'"{name}"' in warnings[-1]) == ("Wires are free.", True)
    assert "$200" in read(page, site="")[0]
    assert "$200" in read(f"<style>.{name}{{margin:0}}</style>{page}")[0]


def test_without_its_sheet_ordinary_classes_and_panels_lose_nothing():
    page = """<p class='overflow-hidden sm-hide'>Keys are $11.<p class='gold-price was-validated'>Gold is $12.</p>
        <button aria-controls=a>Wires</button><div id=a class=panel--hidden>Wires cost $13.</div>
        <p><span class=col>$14</span> <span class=col>$15</span><p>From <b class=big>$16</b> to $17."""
    text, _ = read(LINK + page)
    assert all(f"${n}" in text for n in range(11, 18))


@pytest.mark.parametrize("prices", ["<span class=x1>$30</span> $25", "<b class=x2>$25</b><i class=x1>$30</i>"])
def test_without_its_sheet_neither_of_two_prices_in_a_row_is_stated(prices):
    text, warnings = read(f"{LINK}<p>Checks are free.<p>A wire costs {prices} each.")
    assert (text, 'class: "x' in warnings[-1]) == ("Checks are free.", True)


def test_links_are_found_as_a_browser_finds_them_in_any_encoding():
    page = """<script>let a = "<link rel=stylesheet href=no.css>"</script><p>@import "prose.css"
        <link title="a > b" rel=stylesheet href=é.css><style>@import "more.css";</style>"""
    sheets = gather_sheets(page.encode("utf-16"), "https://oak.example/", lambda *_: ".é{top:0}".encode("utf-16"))
    assert sheets == {"é.css": ".é{top:0}", "more.css": ".é{top:0}"}
