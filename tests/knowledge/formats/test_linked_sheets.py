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
    def load(address):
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
        <p class='d-print-none text-white'>Keys are $18.<p class='hidden md:block'>Coins are $19.</p>
        <div class=item><p>Boxes.</p><p class=more>A box is $20.</p></div>
        <div class=slides><div class=active>Welcome.</div><div>Cards are $21.</div></div>
        <p>That is all.</p><div class=collapse>Get $98.</div><p class=d-none>Get $99."""
    started = time.process_time()
    text, _ = read(LINK + page, site=FRAMEWORK)
    assert time.process_time() - started < 3
    assert [text.count(f"${n}") for n in (*range(11, 22), 98, 99)] == [1] * 11 + [0, 0]
