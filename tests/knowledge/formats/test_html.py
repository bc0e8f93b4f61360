import pytest

from counterfoil.knowledge.formats import Limits, read_document
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.html import read_html


def read(page):
    return [(c.headings, c.text, c.notes) for c in make_clauses(read_html(page.encode(), Limits()).blocks)[0]]


def test_the_site_around_a_page_goes():
    page = """<!doctype html><title>Fees | Larch</title><script>track()</script>
        <div class="site-header"><p>Open an account today</p></div><nav>Home</nav>
        <ul><li><a href=/a>Loans</a><li><a href=/b>Cards</a><li><a href=/c>Savings</a></ul>
        <h1>Fees</h1><!-- old: $9 --><p>A draft costs <b>$7</b>.</p><button>Print</button>
        <div id="cookie-banner">We use cookies.</div><footer>Registered in Utopia</footer>"""
    document = read_document("fees.html", page.encode())
    assert (document.title, [clause.text for clause in document.clauses]) == ("Fees", ["A draft costs $7."])


def test_accordions_of_every_make_give_answers():
    page = """<details><summary>Is it free?</summary>Yes.</details>
        <div class="card-header"><button>Can I cancel?</button></div><div hidden><p>Within 14 days.</div>
        <ul><li><div><p><strong>Who may apply?</strong></div><div>Adults.</div></ul>
        <dl><dt>When?<dd>Now.</dl><p>Afterword."""
    assert [(headings, text) for headings, text, _ in read(page)] == [
        (("Is it free?",), "Yes."),
        (("Can I cancel?",), "Within 14 days."),
        (("Who may apply?",), "Adults."),
        (("When?",), "Now."),
        ((), "Afterword."),
    ]


def test_spanning_cells_and_linked_footnotes():
    page = """<table><caption>Transfers</caption>
        <tr><th rowspan=2>Service<th colspan=2>Online<tr><th>Basic<th>Gold
        <tr><th>Wire<td>$100<sup><a href="#n1">1</a></sup><td>Free</table>
        <ol><li id="n1">Plus the other bank's fee.</ol>"""
    assert read(page) == [
        (("Transfers",), "Wire: Online Basic $100; Online Gold Free", ("Plus the other bank's fee.",))
    ]


def test_a_table_used_for_layout_is_read_as_text():
    page = "<table><tr><td><h2>Cards</h2><table><tr><td>Reissue<td>$5</table></table>"
    assert read(page) == [(("Cards",), "Reissue: $5", ())]


def texts(page):
    return [text for _, text, _ in read(page)]


def warnings(page):
    return read_html(page.encode(), Limits()).warnings


@pytest.mark.parametrize(
    "old",
    [
        "<s>$9</s>",
        '<span style="TEXT-DECORATION: red line-through">$9</span>',
        '<style>p > .before, .x {text-decoration-line: line-through}</style><b class="before">$9</b>',
        '<span class="text-decoration-line-through">$9</span>',
        "$\u03369\u0336",
        '<span style="color:#fff">$9</span>',
        '<font color="white">$9</font>',
        '<span style="font-size:0">$9</span>',
        '<span style="position:absolute; left:-9999px">$9</span>',
    ],
)
def test_a_price_that_is_struck_out_or_invisible_is_not_read(old):
    assert texts(f"<p>A draft costs {old} $7 each.") == ["A draft costs $7 each."]


def test_a_struck_cell_keeps_its_place():
    page = "<table><tr><th>Service<th>Basic<th>Gold<tr><td>Draft<td style='text-decoration:line-through'>$9<td>$7"
    assert texts(page) == ["Draft: Gold $7"]


@pytest.mark.parametrize(
    "ended",
    [
        "<div hidden>{}</div>",
        '<div class="d-none" id="offer">{}</div>',
        '<div style="visibility:hidden">{}</div>',
        "<style>@media screen {{ #spring {{display:none}} }} div {{display:block}}</style><div id=spring>{}</div>",
        "<button>Apply now</button><div hidden>{}</div>",
        "<h2>Is there a bonus?</h2><p hidden>{}</p>",
        "<div style='background:navy; color:navy'>{}</div>",
    ],
)
def test_hidden_text_that_nothing_opens_is_left_out_with_a_warning(ended):
    page = ended.format("The bonus is $150.") + "<p>The bonus is $40."
    assert texts(page) == ["The bonus is $40."]
    assert "can't see" in warnings(page)[0]


@pytest.mark.parametrize(
    "shown",
    [
        "<div style='background:#003'><p style='color:white'>{}</div>",
        "<link rel=stylesheet href=site.css><div class=hero><p style='color:white'>{}</div>",
        "<style>@media print {{ p {{display:none}} }} @media (max-width:600px) {{ p {{display:none}} }}</style><p>{}",
        "<style>p {{display:none}} p.now {{display:block}}</style><p class=now>{}",
        "<a href='#popup-terms'><i class=info></i></a><div id=popup-terms><button>×</button><p>{}</div>",
        "<p class='d-none d-md-block'>{}",
        "<script src=site.js></script><main style='display:none'>{}</main>",
        "<a href='#' onclick=\"show('more')\">Read more</a><p></p><div id=more hidden>{}</div>",
        "<button data-target='#rates'>Details</button><p></p><div id=rates class=modal role=dialog hidden>{}</div>",
    ],
)
def test_text_that_only_seems_hidden_is_read(shown):
    assert read(shown.format("The bonus is $40.")) == [((), "The bonus is $40.", ())]


TABS = {
    "roles": """<div role=tablist><button role=tab aria-controls=a>Oak</button><button role=tab aria-controls=b>Elm
        </button></div><div role=tabpanel id=a>{}</div><div role=tabpanel id=b hidden>{}</div>
        <div role=tabpanel id=c hidden>It was $1.</div>""",
    "links": """<ul class="nav nav-tabs"><li><a href="#a">Oak</a><li><a href="#b">Elm</a></ul>
        <div class=tab-content><div class=tab-pane id=a>{}</div><div class=tab-pane id=b>{}</div></div>""",
    "scripted": """<button onclick="pick(event, 'a')">Oak</button><button onclick="pick(event, 'b')">Elm</button>
        <div id=a>{}</div><div id=b style="display:none">{}</div>""",
    "keys": """<ul><li data-tab=oak>Oak<li data-tab=elm>Elm</ul>
        <section data-panel=oak>{}</section><section data-panel=elm hidden>{}</section>""",
    "in order": """<div><span role=tab>Oak</span><span role=tab>Elm</span></div>
        <div><div role=tabpanel>{}</div><div role=tabpanel hidden>{}</div></div>""",
    "radio buttons": """<style>.p {{display:none}} input:checked + label + .p {{display:block}}</style>
        <input type=radio id=x><label for=x>Oak</label><div class=p>{}</div>
        <input type=radio id=y><label for=y>Elm</label><div class=p>{}</div>""",
    "accordion": """<div class=accordion-title>Oak</div><div class=accordion-body>{}</div>
        <div class=accordion-title>Elm</div><div class=accordion-body hidden>{}</div>""",
    "buttons": "<button>Oak</button><div hidden>{}</div><button>Elm</button><div hidden>{}</div>",
    "headings": """<h3><button aria-controls=a>Oak</button></h3><div id=a hidden>{}</div>
        <h3><button aria-controls=b>Elm</button></h3><div id=b hidden>{}</div>""",
    "named only by class": """<ul class=tabs><li>Oak<li>Elm</ul>
        <div><div class="panel active">{}</div><div class=panel hidden>{}</div></div>""",
    "items": "<div><h3>Oak</h3><div hidden>{}</div></div><div><h3>Elm</h3><div hidden>{}</div></div>",
    "details": "<details><summary>Oak</summary>{}</details><details><summary>Elm</summary>{}</details>",
}


@pytest.mark.parametrize("make", TABS)
def test_a_panel_keeps_its_label_over_its_own_headings(make):
    page = "<h1>Accounts</h1>" + TABS[make].format("<h2>Fee</h2>It is $3.", "<h2>Fee</h2>It is $9.")
    assert [(headings, text) for headings, text, _ in read(page)] == [
        (("Accounts", "Oak", "Fee"), "It is $3."),
        (("Accounts", "Elm", "Fee"), "It is $9."),
    ]


@pytest.mark.parametrize(
    "price",
    [
        "$7<sup>95</sup>",
        "<sup>$</sup>7<sup>.95</sup>",
        "$7.<sup>95</sup>",
        "$7⁹⁵",
        '<span>$</span><span>7</span><span class="cents">95</span>',
        '$7<span style="vertical-align:super">95</span>',
        "$7<small>95</small>",
    ],
)
def test_raised_cents_are_part_of_the_price(price):
    assert texts(f"<p>It costs {price} a month.") == ["It costs $7.95 a month."]


def test_two_raised_digits_are_a_marker_where_there_is_such_a_footnote():
    assert read("<p>It costs $7<sup>12</sup> a month.<p><sup>12</sup> Or less.") == [
        ((), "It costs $7 a month.", ("Or less.",))
    ]


@pytest.mark.parametrize(
    ("yes", "no", "expected"),
    [
        ('<i class="fa fa-check fa-2x"></i>', '<i class="fa fa-times"></i>', "Oak ✓; Elm ✗"),
        ('<img src="/i/greenTick.png">', '<img src="/i/9.png" alt="red cross">', "Oak ✓; Elm ✗"),
        ('<svg><use href="#icon-check"/></svg>', '<svg class="bi bi-x"></svg>', "Oak ✓; Elm ✗"),
        ('<span class="material-icons">done</span>', '<span class="material-icons">close</span>', "Oak ✓; Elm ✗"),
        ('<font face="Wingdings">ü</font>', "<span style=\"font-family:'Wingdings 2'\">O</span>", "Oak ✓; Elm ✗"),
        ('<style>.a::before {content:"\\2714"}</style><b class=a></b>', "❌", "Oak ✓; Elm ✗"),
        (
            "<svg><title>Yes</title></svg>",
            '<span role=img aria-label="Not offered"></span>',
            "Oak Yes; Elm: Not offered",
        ),
    ],
)
def test_ticks_and_crosses_are_read_however_they_are_drawn(yes, no, expected):
    assert texts(f"<table><tr><th>Feature<th>Oak<th>Elm<tr><td>Cheques<td>{yes}<td>{no}") == [f"Cheques: {expected}"]


@pytest.mark.parametrize("crossed", ["<li><i class='icon-cross'></i>", "<li class=not-included>", "<li>❌ "])
def test_a_crossed_item_is_not_told_as_included(crossed):
    page = f"<p>Oak has:<ul><li><i class='icon-check'></i>A card{crossed}An overdraft</ul>"
    assert texts(page) == ["Oak has: A card; ✗ An overdraft"]


@pytest.mark.parametrize(
    "boxes",
    [
        "<div><div>Draft</div><div>$7</div></div> <div><div>Wire</div><div>$25</div></div>",
        "<div><span>Draft</span><span>$7</span></div><div><span>Wire</span><span>$25</span></div>",
        "<ul><li><span>Draft</span> <span>$7</span><li><span>Wire</span> <span>$25</span></ul>",
        "<p>Draft<p>$7<p>Wire<p>$25",
        "<div><h2>$7</h2><p>Draft</div><div><h2>$25</h2><p>Wire</div>",
        "<dl><dt>Draft<dd>$7<dt>Wire<dd>$25</dl>",
    ],
)
def test_a_label_and_its_value_in_neighbouring_boxes_are_one_clause(boxes):
    assert texts(boxes) == ["Draft: $7", "Wire: $25"]


@pytest.mark.parametrize(
    "page",
    [
        "<div><div>Balance</div><div>Oak</div><div>Elm</div></div><div><div>$500+</div><div>1%</div><div>2%</div></div>",
        "<div style='display:grid; grid-template-columns:2fr 1fr 1fr'><p>Balance<p>Oak<p>Elm<p>$500+<p>1%<p>2%</div>",
    ],
)
def test_a_table_made_of_boxes_keeps_its_columns(page):
    assert texts(page) == ["Balance $500+: Oak 1%; Elm 2%"]


def test_a_line_break_cuts_no_sentence_or_address_and_joins_no_prices():
    page = """<p>We waive the fee when you pay in at least<br>$500 a month, within seven<br>(7) days.
        <p>Leeds branch<br>4 Mill Road<br>Tel 0113 496 0100<p>Draft: $7<br>Wire: $25"""
    assert texts(page) == [
        "We waive the fee when you pay in at least $500 a month, within seven (7) days.",
        "Leeds branch, 4 Mill Road, Tel 0113 496 0100",
        "Draft: $7",
        "Wire: $25",
    ]


def test_a_picture_is_warned_of_and_a_logo_is_not():
    assert warnings("<img src=logo.png><img src=dot.gif width=1><p>Our rates:<img src='/a/rates.png?v=2'>") == [
        'Text in pictures is not read: "rates.png". If they hold terms or ticks, add those as text.'
    ]


@pytest.mark.parametrize(
    "opening", ["<p><font size=2>", "<div>", "<font face=Arial><br>", "<li><span>", "<blockquote>"]
)
def test_an_old_page_whose_tags_are_never_closed_is_read_whole(opening):
    lines = [f"Service {number} costs ${number}." for number in range(1200)]
    assert texts("".join(opening + line for line in lines)) == lines


def test_cells_that_are_never_closed_stay_in_their_rows():
    page = "<table><form><tr><td><font><b>Service<td><b>Oak<td><b>Elm<tr><td><font>Draft<td><font>$7<td>$9</table>"
    assert texts(page) == ["Draft: Oak $7; Elm $9"]


def test_an_icon_with_no_name_is_owned_up_to_and_its_row_heads_no_other():
    page = "<table><tr><th>Feature<th>Oak<th>Elm<tr><td>Lounge<td><svg></svg><td><tr><td>Draft<td>$7<td>$9</table>"
    assert read(page) == [((), "Lounge: Oak: (a picture)", ()), ((), "Draft: Oak $7; Elm $9", ())]
    assert "icons in a table" in warnings(page)[0]


def test_the_last_cards_heading_does_not_head_what_follows_the_cards():
    page = "<div><div><h2>Oak</h2><p>It is free.</div><div><h2>Elm</h2><p>It is $5.</div></div><p>Both have a card."
    assert [headings for headings, _, _ in read(page)] == [("Oak",), ("Elm",), ()]


@pytest.mark.parametrize(
    ("box", "words", "is_read"),
    [
        ("inset:0;background:#fff", "", False),
        ("top:0;left:0;width:100%;height:100%;background:white", "Ended", False),
        ("top:0;left:0;width:200px;height:30px;background:#fff", "", False),
        ("top:-2px;left:-2px;width:12em;height:2em;background:#000", "", False),
        ("top:0;left:0;width:200px;height:30px;background:#fff", "Ended", False),
        ("top:0;left:4em;background:#fff", "$100", False),
        ("bottom:0;left:0;width:50%;height:50%;background:#fff", "", False),
        ("inset:0;background:rgba(0,0,0,.4)", "", True),
        ("inset:0;background:#fff;z-index:-1", "", True),
        ("top:0;left:0;width:100%;height:3px;background:red", "", True),
        ("top:0;left:0;width:32px;height:32px;background:red", "", True),
        ("top:100%;left:0;width:200px;background:#fff", "Call 555 0100", True),
        ("top:-12px;left:1em;background:red", "Save 20%", True),
        ("top:0;right:0;background:red", "Save 20%", True),
        ("top:0;left:0;background:red", "Popular", True),
        ("top:0;left:0;width:90px;height:90px;border-radius:50%;background:red", "", True),
    ],
)
def test_text_that_an_opaque_box_may_cover_is_left_out_and_ornaments_cost_nothing(box, words, is_read):
    page = f"""<h2>Offers</h2><div style='position:relative;padding:0 0 0 40px'><p>Get $200.</p>
        <div style='position:absolute;{box}'>{words}</div></div><p>A check costs $4."""
    assert ("$200" in str(read(page)), "$4" in str(read(page))) == (is_read, True)
    assert ['under "Offers" was left out' in one for one in warnings(page)] == [True] * (not is_read)


def test_a_box_costs_only_the_text_that_it_could_reach():
    box = "<div style='position:absolute;top:0;left:0;width:300px;height:40px;background:#fff'></div>"
    lines = "".join(f"<p>Item {n} costs ${n}0.</p>" for n in range(1, 7))
    assert texts(f"<div>{lines}</div><div>{box}</div>") == [f"Item {n} costs ${n}0." for n in range(4, 7)]
    assert len(texts(f"<div style='position:relative'>{box}<div style='position:relative'>{lines}</div></div>")) == 6


def test_a_unit_in_the_next_cell_stays_with_its_figure():
    page = """<table><tr><td>Research<td>$31.00<td>per hour<tr><td>Fax<td>$2.00<td>Ask at the desk</table>"""
    assert [text for _, text, _ in read(page)] == ["Research: $31.00 per hour", "Fax: $2.00; Ask at the desk"]


def test_addresses_in_rows_of_boxes_keep_their_own_numbers():
    rows = [("<b>Elm</b>", "<b>Dock</b>"), ("12 Elm St", "9 Dock Rd"), ("978-555-0111", "781-555-0122")]
    page = "".join(f"<div class=row><div>{left}</div><div>{right}</div></div>" for left, right in rows)
    found = [clause.text for clause in read_document("a.html", page.encode()).clauses]
    assert found == ["Elm, 12 Elm St, 978-555-0111", "Dock, 9 Dock Rd, 781-555-0122"]


@pytest.mark.parametrize(("drawn", "warnings"), [("<text>Boats 6.49%</text>", 1), ("<path d='M0 0'/>", 0)])
def test_text_in_a_drawing_is_warned_of(drawn, warnings):
    page = f"<main><p>Wires cost $20.</p><svg>{drawn}</svg></main>"
    assert len(read_document("a.html", page.encode()).warnings) == warnings


def test_a_warning_of_covered_text_names_no_hidden_heading():
    box = "<div style='position:absolute;inset:0;top:0;left:0;width:100%;height:100%;background:#fff'></div>"
    page = f"<h2>Wires</h2><p>$20 each.</p><div hidden><h3>Bonus</h3></div><div style='position:relative'>$4{box}</div>"
    assert 'under "Wires"' in str(read_document("a.html", page.encode()).warnings)


@pytest.mark.parametrize(
    ("part", "named"),
    [
        ("<iframe src=/rates.html></iframe>", "a frame"),
        ("<div style='background:url(rates.png);height:200px'></div>", "a background picture"),
        ("<iframe src=/count width=0></iframe><div style='background:url(sky.png)'>Welcome home.</div>", None),
    ],
)
def test_a_frame_or_a_picture_behind_nothing_is_warned_of(part, named):
    said = warnings(f"<main><p>Wires cost $20.</p>{part}</main>")
    assert [named in warning for warning in said] == [True] * bool(named)


KEYED = {
    "a number": ("<span onclick='show(1)'>Elm</span><span onclick='show(0)'>Oak</span>", "id=p0", "id=p1 hidden"),
    "a word": (
        """<button onclick="pick('elm')">Elm</button><button onclick="pick('oak')">Oak</button>""",
        "id=planOak",
        "id=planElm hidden",
    ),
    "data": ("<span data-plan=b>Elm</span><span data-plan=a>Oak</span>", "data-plan=a", "data-plan=b hidden"),
    "a class": ("<a data-filter=.elm>Elm</a><a data-filter=.oak>Oak</a>", "class='x oak'", "class='x elm' hidden"),
    "a framework": (
        """<button @click="at='e'">Elm</button><button @click="at='o'">Oak</button>""",
        "x-show=\"at=='o'\"",
        "x-show=\"at=='e'\"",
    ),
    "a listener": (
        "<div id=b2>Elm</div><div id=b1>Oak</div><script>on('click', '#b1'); on('click', '#b2')</script>",
        "id=c1",
        "id=c2 hidden",
    ),
    "a list to choose from": (
        "<select><option value=e>Elm<option value=o>Oak</select>",
        "data-plan=o",
        "data-plan=e hidden",
    ),
    "the panel alone": ("", "class=tab-pane data-title=Oak", "class=tab-pane data-title=Elm hidden"),
    "order, where numbers are out by one": (
        "<div onclick='go(0)'>Oak</div><div onclick='go(1)'>Elm</div>",
        "id=p1",
        "id=p2 hidden",
    ),
}


@pytest.mark.parametrize(("tabs", "first", "second"), KEYED.values(), ids=KEYED)
def test_tabs_that_a_script_works_keep_their_own_labels(tabs, first, second):
    page = f"<div>{tabs}</div><div><div {first}><p>It is $3.</div><div {second}><p>It is $9.</div></div>"
    assert [clause[:2] for clause in read(page)] == [(("Oak",), "It is $3."), (("Elm",), "It is $9.")]


def test_two_sets_of_tabs_with_the_same_keys_keep_their_own_labels():
    tabs = "<div><button data-tab=1>{}</button><button data-tab=2>{}</button>"
    tabs += "<div data-tab=1><p>It is $3.</div><div data-tab=2 hidden><p>It is $9.</div></div>"
    page = tabs.format("Oak", "Elm") + tabs.format("Ash", "Yew")
    assert [clause[0] for clause in read(page)] == [("Oak",), ("Elm",), ("Ash",), ("Yew",)]


@pytest.mark.parametrize(
    "above",
    [
        "<a href=java-branch.html>Java</a><a href=javanese.html>Javanese</a>",
        "<button onclick='go(1)'>Oak</button><button onclick='go(7)'>Elm</button><p>Our offers follow.",
        "<button onclick='go(1)'>Oak</button><button onclick='go(2)'>Elm</button><h2>Offers</h2><p>Read on.",
        "<a href=/oak data-at=1>Oak</a><a href=/elm data-at=2>Elm</a>",
    ],
)
def test_a_panel_that_no_tab_surely_opens_is_left_out_with_a_warning(above):
    page = f"<div>{above}</div><div id=p1><p>It is $3.</div><div id=p2 hidden><p>It is $9.</div>"
    assert "It is $9." not in texts(page)
    assert "can't see" in warnings(page)[0]


def test_a_panel_that_repeats_its_tab_for_phones_is_read():
    panel = "<div class=tab-panel><p class=tab-panel-label>{}</p><div class=tab-panel-content hidden>{}</div></div>"
    page = f"<div><a href=#>Oak</a><a href=#>Elm</a></div><div>{panel.format('Oak', 'It is $3.')}"
    page += panel.format("Elm", "It is $9.")
    assert [clause[:2] for clause in read(page)] == [(("Oak",), "It is $3."), (("Elm",), "It is $9.")]
