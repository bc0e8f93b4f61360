"""Each fact goes with its own label, heading and note, whatever the format."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

from counterfoil.knowledge.formats import Limits
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.html import read_html
from counterfoil.knowledge.formats.markdown import read_markdown
from counterfoil.knowledge.formats.pdf import read_pdf
from counterfoil.knowledge.formats.word import read_word
from tests.support.pdfs import Drawing


def said(content):
    return [" | ".join((*one.headings, one.text, *one.notes)) for one in make_clauses(content.blocks)[0]]


def table(*rows):
    return "<table>" + "".join("<tr><td>" + "<td>".join(row.split("|")) for row in rows) + "</table>"


PAGES = {
    "a bold label ends with its price": (
        "<h2>Other</h2><p><b>Money order</b><p>$4.75<p>Statements are mailed monthly.",
        ["Other | Money order | Money order: $4.75", "Other | Statements are mailed monthly."],
    ),
    "unless the text goes on about it": (
        "<p><b>Gold</b><p>$9<p>Waived for students.",
        ["Gold | Gold: $9", "Gold | Waived for students."],
    ),
    "or each label has its text": (
        "<p><b>Tin</b><p>$5<p>We refund two.<p><b>Gold</b><p>$9<p>We refund all.",
        ["Tin | Tin: $5", "Tin | We refund two.", "Gold | Gold: $9", "Gold | We refund all."],
    ),
    "an aside's heading ends with it": (
        "<h2>Wires</h2><aside><h2>Tip</h2><p>Use the app.</aside><p>We charge $28.",
        ["Wires | Tip | Use the app.", "Wires | We charge $28."],
    ),
    "so does an article's": (
        "<article><h2>Club</h2><p>We charge $1.</article><p>Ask us.",
        ["Club | We charge $1.", "Ask us."],
    ),
    "a card's badge is not the last card's": (
        "<div class=c><h3>Tin</h3><p>No fee.</div><div class='c top'><p>Our pick<h3>Gold</h3><p>A fee.</div><p>Ask us.",
        ["Tin | No fee.", "Our pick", "Gold | A fee.", "Ask us."],
    ),
    "headings by style, role and legend": (
        "<p style='font-size:22px'>Tin<p>It is $1.<div role=heading>Gold</div><p>It is $2."
        "<fieldset><legend>Visa</legend><p>It is $3.</fieldset>",
        ["Tin | It is $1.", "Gold | It is $2.", "Gold | Visa | It is $3."],
    ),
    "a name over a slogan": (
        "<p style='text-transform:uppercase'>Business savings<h2>Grow more</h2><p>It is $4.",
        ["BUSINESS SAVINGS: Grow more | It is $4."],
    ),
    "a row that holds a table": (
        table("Youth|" + table("Wire|$5"), "Adult|" + table("Wire|$9")),
        ["Youth | Wire: $5", "Adult | Wire: $9"],
    ),
    "stacked labels": (table("Local<br>Foreign|$20<br>$45"), ["Local: $20", "Foreign: $45"]),
    "but not a price and its cap": (table("Wire<br>Out|$20<br>$90 max"), ["Wire Out: $20; $90 max"]),
    "a list in a cell": (
        table("Fees<br>• Late<br>• Returned|Up to $30<br>Either $5 or 3%"),
        ["Fees – Late: Up to $30", "Fees – Returned: Either $5 or 3%"],
    ),
    "an indented row": (
        "<table><tr><td colspan=2>Cards<tr><td>New<td><tr><td style='padding-left:2em'>Rush<td>$30<tr><td>PIN<td>$2"
        "<tr><td colspan=2>Boxes<tr><td>Key<td>$9</table>",
        ["Cards | New – Rush: $30", "Cards | PIN: $2", "Boxes | Key: $9"],
    ),
    "a sign in its own column": (table("Levy|$|9.00", "Fax|$|3.00"), ["Levy: $9.00", "Fax: $3.00"]),
    "pairs across": (table("Wire|$2|Fax|$8", "Levy|$3|Key|$5"), ["Wire: $2", "Levy: $3", "Fax: $8", "Key: $5"]),
    "steps across": (table("1|2", "Bring ID.|Pay $25."), ["Bring ID.", "Pay $25."]),
    "tiles in a table": (
        table("CD|Saver", "4.15%|2.80%", "$500 minimum|$25 minimum"),
        ["CD: 4.15%; $500 minimum", "Saver: 2.80%; $25 minimum"],
    ),
    "a unit on its own line": (
        "<div><p>CD<p>4.15%<p>APY<p>$500 minimum</div><div><p>Saver<p>2.80%<p>APY<p>$25 minimum</div>",
        ["CD: 4.15% APY; $500 minimum", "Saver: 2.80% APY; $25 minimum"],
    ),
    "columns that attributes name": (
        "<div><div>Fixed</div><div data-label=Rate>6.5%</div><div data-label=APR>6.6%</div></div>",
        ["Fixed: Rate 6.5%; APR 6.6%"],
    ),
    "notes that run together": (
        "<p>Wires are $9.†<p>Faxes are $2.‡<p>† Three a day. ‡ Waived online.",
        ["Wires are $9. | Three a day.", "Faxes are $2. | Waived online."],
    ),
    "notes under disclosures": (
        "<p>From 8.9%.<sup>1</sup><h4>Disclosures</h4><ol><li>With autopay.</ol>",
        ["From 8.9%. | With autopay."],
    ),
    "tabs with no script": (
        "<style>div{display:none}#a:checked~.a,#b:checked~.b{display:block}</style>"
        "<input id=a><label for=a>Debit</label><input id=b><label for=b>Credit</label>"
        "<div class=a>Up to $500 a day.</div><div class=b>Up to $300 a day.</div>",
        ["Debit | Up to $500 a day.", "Credit | Up to $300 a day."],
    ),
    "units that a style adds": (
        "<style>b::before{content:'$'}b::after{content:' a month'}</style><p>It is <b>12</b>.",
        ["It is $12 a month."],
    ),
    "a strike that a style draws": (
        "<style>b::after{content:'';position:absolute;top:50%;width:100%}</style><p>It is <b>$15</b> $9.",
        ["It is $9."],
    ),
    "a sentence cut before a figure": (
        "<div>Funds are held, but we give you the first</div><div>$275 at once.</div>",
        ["Funds are held, but we give you the first $275 at once."],
    ),
}


@pytest.mark.parametrize(("page", "clauses"), PAGES.values(), ids=PAGES)
def test_in_a_page(page, clauses):
    assert said(read_html(page.encode(), Limits())) == clauses


@pytest.mark.parametrize(
    "style", ["transform:scale(0)", "clip-path:inset(100%)", "width:0;overflow:hidden", "position:absolute;top:-999px"]
)
def test_an_offer_that_is_shrunk_or_moved_away_is_left_out(style):
    assert said(read_html(f"<p style='{style}'>Get $300.<p>Get $100.".encode(), Limits())) == ["Get $100."]


@pytest.mark.parametrize("tag", ["object", "canvas"])
def test_an_embedded_file_or_chart_is_warned_of(tag):
    assert "not read" in read_html(f"<p>Rates.</p><{tag}></{tag}>".encode(), Limits()).warnings[0]


@pytest.mark.parametrize(
    "page",
    [
        table("Refund [staff]<br>Override|$5<br>$77"),
        table("Refund [staff]|$5|Override|$77", "Wire|$2|Fax|$8"),
        "<p>Wires are $9.<p>† [staff] Refund it. ‡ Override up to $77.",
    ],
)
def test_nothing_is_parted_from_its_staff_marker(page):
    clauses = make_clauses(read_html(page.encode(), Limits()).blocks)[0]
    assert [one.staff_only for one in clauses if "$77" in one.text] == [True]


def test_in_markdown():
    text = "**Fax**\n\n$2\n\nWe open daily.\n\n|Item|Fee|\n|-|-|\n|D<br>B|$1<br>$2|\n"
    text += "|Cards||\n|&nbsp;&nbsp;Rush|$3|\n|C|$4|"
    clauses = ["Fax | Fax: $2", "We open daily.", "D: $1", "B: $2", "Cards – Rush: $3", "C: $4"]
    assert said(read_markdown(text.encode(), Limits())) == clauses


def test_in_word():
    document = docx.Document()
    document.add_paragraph().add_run("Tin").font.size = Pt(16)
    document.add_paragraph().add_run("Fax").bold = True
    for text in ("$2", "We open daily.", "Wires", "    Out......$25", "Key......$5"):
        document.add_paragraph(text)
    for row, texts in zip(document.add_table(3, 2).rows, [("Cards", ""), ("- Rush", "$3"), ("D", "$1")], strict=True):
        row.cells[0].text, row.cells[1].text = texts
    for cell, text in zip(document.tables[0].rows[2].cells, ("B", "$2"), strict=True):
        cell.add_paragraph(text)
    document.save(file := io.BytesIO())
    clauses = ["Fax | Fax: $2", "We open daily.", "Wires – Out: $25", "Key: $5", "Cards – Rush: $3", "D: $1", "B: $2"]
    assert said(read_word(file.getvalue(), Limits())) == [f"Tin | {clause}" for clause in clauses]


def drawn(*lines):
    """Each line is its height, and then each text after its left edge."""
    page = Drawing()
    for y, *parts in lines:
        for x, text in zip(parts[::2], parts[1::2], strict=True):
            page.text(x, y, text.lstrip("*"), bold=text.startswith("*"))
    return said(read_pdf(page.pdf(), Limits()))


def test_a_bold_label_in_a_pdf_ends_with_its_price():
    lines = (100, 50, "*Fax"), (125, 50, "$2"), (150, 50, "We are open on every day of the week.")
    assert drawn(*lines) == ["Fax | Fax: $2", "We are open on every day of the week."]


def test_lines_of_a_tight_table_stay_apart():
    assert drawn((100, 50, "Small box $40"), (112, 50, "Large box $90")) == ["Small box $40", "Large box $90"]


def test_a_label_halfway_down_its_rows_is_of_them_all():
    rows = [(120 + 20 * at, 150, f"{at % 2 + 1} years", 250, f"{at + 5}%") for at in range(4)]
    found = drawn((100, 50, "*Type", 150, "*Term", 250, "*APR"), *rows, (130, 50, "New"), (170, 50, "Used"))
    assert found == [
        "New | 1 years: APR 5%",
        "New | 2 years: APR 6%",
        "Used | 1 years: APR 7%",
        "Used | 2 years: APR 8%",
    ]


def test_a_label_halfway_down_its_rows_needs_no_header_above_them():
    rows = [(120 + 20 * at, 150, ("Opening", "Keeping", "Closing")[at % 3], 250, f"${at + 1}") for at in range(6)]
    found = drawn(*rows, (140, 50, "Sole"), (200, 50, "Joint"))
    assert [one.partition(" | ")[0] for one in found] == ["Sole"] * 3 + ["Joint"] * 3


def test_names_in_plain_type_head_the_sentence_under_each():
    lines = ["Gold Card", "The late fee is $25.", "Tin Card", "The late fee is $35.", "We may close any card."]
    found = drawn(*((100 + 30 * at, 50, line) for at, line in enumerate(lines)))
    assert found == ["Gold Card | The late fee is $25.", "Tin Card | The late fee is $35.", "We may close any card."]


def test_lists_of_prices_side_by_side_are_read_down():
    rows = (120, 50, "Wire: $20", 200, "Wire: $35"), (140, 50, "Fax: $2", 200, "Fax: $3")
    found = drawn((100, 50, "*Home", 200, "*Firm"), *rows)
    assert found == ["Home | Wire: $20", "Home | Fax: $2", "Firm | Wire: $35", "Firm | Fax: $3"]


def test_tables_side_by_side_are_read_down():
    header = 120, 50, "*Term", 120, "*APR", 250, "*Term", 320, "*APR"
    rows = [(140 + 20 * n, 50, "36 months", 120, f"{n + 1}%", 250, "60 months", 320, f"{n + 7}%") for n in (0, 1)]
    found = drawn((95, 50, "*Auto", 250, "*Boat"), header, *rows)
    assert [("Boat" in one, "60" in one) for one in found] == [(False, False)] * 2 + [(True, True)] * 2


def test_spaced_out_type_is_read_as_words():
    page = Drawing()
    page.canvas.drawString(50, 700, "Youth savings", charSpace=2)
    assert said(read_pdf(page.pdf(), Limits())) == ["Youth savings"]


def in_a_grid(*rows):
    first, *others = (row.split("|") for row in rows)
    cells = [*(f"<h3>{cell}</h3>" for cell in first), *(f"<p>{cell}</p>" for row in others for cell in row)]
    page = f'<div style="display:grid;grid-template-columns:repeat({len(first)},1fr)">{"".join(cells)}</div>'
    return said(read_html(page.encode(), Limits()))


def test_a_grid_under_a_row_of_headings_is_read_down():
    found = in_a_grid("Leeds|York", "4 Mill Road|18 Abbey Street", "Tel 0113 496 0100|Tel 01904 496 200")
    assert found == ["Leeds | 4 Mill Road, Tel 0113 496 0100", "York | 18 Abbey Street, Tel 01904 496 200"]


def test_a_grid_with_labels_under_its_headings_is_a_table():
    [fee] = in_a_grid("Feature|Basic|Plus", "Monthly fee|$0|$5")
    assert [words for words in ("Monthly fee", "Basic $0", "Plus $5") if words not in fee] == []


@pytest.mark.parametrize("pane", ['class="x_tab"', 'x-show="open"', ""])
def test_tabs_that_only_their_order_ties_to_their_panels_keep_their_labels(pane):
    tabs = '<ul class="x_tabs_bar"><li class="x_tab_0"><a href="#">Gold</a><li class="x_tab_1"><a href="#">Tin</a></ul>'
    panes = f"<div {pane}><p>It costs $9.</p></div><div {pane} hidden><p>It costs $2.</p></div>"
    found = said(read_html(f"<main>{tabs}<div>{panes}</div></main>".encode(), Limits()))
    assert found == ["Gold | It costs $9.", "Tin | It costs $2."]


@pytest.mark.parametrize("labels", [("a", "b"), ("i", "ii")])
def test_notes_that_only_a_lists_style_letters_go_with_their_rows(labels):
    rows = table(f"Courier<sup>{labels[1]}</sup>|$30", f"Safe<sup>{labels[0]}</sup>|$90")
    page = f"{rows}<h2>Notes</h2><ol><li>For a year at least.</li><li>Within the county only.</li></ol>"
    found = said(read_html(page.encode(), Limits()))
    assert found == ["Courier: $30 | Within the county only.", "Safe: $90 | For a year at least."]


@pytest.mark.parametrize(
    "above",
    [
        "<ul><li>No fee</li><li>No minimum</li></ul>",
        '<p><a href="/apply">Apply</a> <a href="/call">Call</a></p>',
        "<p><button>Gold</button><button>Tin</button></p><p>Here is our offer.</p>",
    ],
)
def test_an_ended_offer_beside_a_current_one_is_no_tab(above):
    page = f"<main>{above}<div><p>We pay $50.</p></div><div hidden><p>We pay $300.</p></div></main>"
    assert [one for one in said(read_html(page.encode(), Limits())) if "$300" in one] == []


BUILT = {
    "cents and a period in boxes of their own": (
        """<h3>Oak</h3><div><span>$</span> <span>7</span> <div><span class="x__fractional-part">95</span></div></div>
        <p>Monthly</p>""",
        ["Oak | $ 7.95 Monthly"],
    ),
    "a period over its own price": ("<p>Monthly<p>$5<p>Yearly<p>$50", ["Monthly: $5", "Yearly: $50"]),
    "a figure that a script counts up to": (
        "<p>We pay <span data-to-value=4.25 data-from-value=0>0</span>% APY.",
        ["We pay 4.25% APY."],
    ),
    "an item that its class leaves out": (
        "<ul><li>A card<li class=x_not_available>Checks</ul>",
        ["A card", "✗ Checks"],
    ),
    "cells that repeat their column's name": (
        "<table><tr><th>Service<th>Oak<tr><td><b>Service</b>Fax<td><b>Oak</b>$2</table>",
        ["Fax: Oak $2"],
    ),
    "a list of prices called a menu": (
        "<main><div class=menu-item><p class=menu-title>A fax costs $2.</div><p class=menu><a href=/>Top 10</a>",
        ["A fax costs $2."],
    ),
    "an offer in a banner": (
        "<main><div class=page-header><p>Earn 4.50% APY for nine months.</p><a href=/apply>Apply</a></div>",
        ["Earn 4.50% APY for nine months."],
    ),
    "a second tab for phones": (
        "<div role=tab aria-controls=a>Oak</div><div><div role=tab aria-controls=a>Oak</div><p id=a>It is free.</div>",
        ["Oak | It is free."],
    ),
    "bullets after a numbered lead-in": (
        "<ol><li>We charge below:</ol><ul><li>$300 in Oak<li>$900 in Elm</ul>",
        ["We charge below: $300 in Oak; $900 in Elm"],
    ),
}


@pytest.mark.parametrize(("page", "clauses"), BUILT.values(), ids=BUILT)
def test_in_a_site_builders_markup(page, clauses):
    assert said(read_html(page.encode(), Limits())) == clauses


def test_bulleted_prices_side_by_side_are_read_down():
    rows = (120, 50, "• A wire is $20", 200, "• A wire is $35"), (140, 50, "• A fax is $2", 200, "• A fax is $3")
    found = drawn((100, 50, "*Home", 200, "*Firm"), *rows)
    assert found == ["Home | A wire is $20", "Home | A fax is $2", "Firm | A wire is $35", "Firm | A fax is $3"]


def test_dots_in_narrow_columns_keep_their_columns():
    found = drawn(
        (100, 50, "*Feature", 150, "*Oak", 185, "*Elm"),
        (115, 50, "Card", 150, "•", 185, "•"),
        (130, 50, "Checks", 185, "•"),
    )
    assert found == ["Card: Oak: •; Elm: •", "Checks: Elm: •"]


def test_a_label_that_runs_past_the_prices_stays_with_its_last_line():
    label = "A check made out to a third party and ordered by telephone"
    found = drawn((100, 50, "Fax", 200, "$2"), (118, 50, label), (129, 50, "through our staff", 200, "$8"))
    assert found == ["Fax: $2", f"{label} through our staff: $8"]


def test_a_label_set_apart_over_indented_rows_leads_in_to_them():
    rows = (122, 68, "Incoming", 200, "$10"), (144, 68, "Outgoing", 200, "$25"), (166, 50, "Fax", 200, "$2")
    assert drawn((100, 50, "Wires"), *rows) == ["Wires – Incoming: $10", "Wires – Outgoing: $25", "Fax: $2"]


def test_a_ragged_indent_keeps_its_rows_together():
    rows = [
        (100 + 14 * at, x, label, 250, "$1")
        for at, (x, label) in enumerate([(50, "Fax"), (70, "Home"), (105, "Away"), (50, "Key")])
    ]
    assert drawn(*rows) == ["Fax: $1", "Fax – Home: $1", "Fax – Away: $1", "Key: $1"]


def test_a_price_one_space_from_the_longest_label_is_in_its_column():
    page = Drawing()
    x = page.text(50, 124, "$10,000 and over") + 3
    page.rows([50, x], 100, [["Balance", "APY"], ["$0 - $9,999", "0.50%"], ["", "1.00%"]], header=True)
    assert said(read_pdf(page.pdf(), Limits()))[-1] == "Balance $10,000 and over: APY 1.00%"


def test_the_title_of_bordered_paragraphs_ends_with_the_border():
    document = docx.Document()
    for text in ("Good to know", "Students pay nothing."):
        paragraph = document.add_paragraph(text)
        paragraph._p.get_or_add_pPr().append(parse_xml(f'<w:pBdr {nsdecls("w")}><w:left w:val="single"/></w:pBdr>'))
    document.add_paragraph("We open daily.")
    document.save(file := io.BytesIO())
    assert said(read_word(file.getvalue(), Limits())) == ["Good to know | Students pay nothing.", "We open daily."]


def test_a_table_under_a_plain_caption_is_no_part_of_the_one_above():
    def captioned(y, caption, fee):
        rows = [(y + 12, 50, "*Service", 150, "*Fee"), (y + 24, 50, "Wire", 150, fee), (y + 36, 50, "Fax", 150, fee)]
        return (y, 70, caption), *rows

    found = drawn(*captioned(100, "Home", "$2"), *captioned(160, "Firm", "$9"))
    assert found == ["Home | Wire: $2", "Home | Fax: $2", "Firm | Wire: $9", "Firm | Fax: $9"]
