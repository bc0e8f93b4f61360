import io

import docx
import pytest
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from counterfoil.knowledge.formats import Limits
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.html import read_html
from counterfoil.knowledge.formats.markdown import read_markdown
from counterfoil.knowledge.formats.pdf import read_pdf
from counterfoil.knowledge.formats.text import read_text
from counterfoil.knowledge.formats.word import read_word
from tests.support.pdfs import Drawing

BEFORE = "The monthly fee is $5, and we take it on the last working day."
AFTER = "A stop payment costs $30, in a branch or by phone."
INSIDE = "Leaving early costs $10."


def parts(story):
    """A story has lines of Markdown, and lists of them for its boxes."""
    for part in story:
        lines = part if isinstance(part, list) else [part]
        yield isinstance(part, list), [(line.count("#"), line.lstrip("# ")) for line in lines]


def in_html(story, look="style='border:1px solid #ccc'"):
    page = ""
    for is_boxed, lines in parts(story):
        text = "".join(f"<h{rank}>{line}</h{rank}>" if rank else f"<p>{line}</p>" for rank, line in lines)
        page += f"<div {look}>{text}</div>" if is_boxed else text
    return read_html(page.encode(), Limits())


def in_word(story, *, is_shaded=False):
    document = docx.Document()
    for is_boxed, lines in parts(story):
        holder = document.add_table(1, 1).cell(0, 0) if is_boxed and not is_shaded else document
        for rank, line in lines:
            paragraph = holder.add_paragraph(line, f"Heading {rank}" if rank else None)
            if is_boxed and is_shaded:
                paragraph._p.get_or_add_pPr().append(OxmlElement("w:shd", {qn("w:fill"): "DDDDEE"}))
        document.add_paragraph()
    document.save(file := io.BytesIO())
    return read_word(file.getvalue(), Limits())


def in_shaded_word(story):
    return in_word(story, is_shaded=True)


def framed(canvas, top, bottom):
    canvas.roundRect(50, bottom, 400, top - bottom, 6)


def in_a_pdf(story, draw=framed, indent=10):
    page, y = Drawing(), 80
    for is_boxed, lines in parts(story):
        if is_boxed:
            draw(page.canvas, 842 - y + 18, 842 - y - 24 * len(lines) + 14)
        for rank, line in lines:
            page.text(50 + indent * is_boxed, y, line, size=(9, 22, 16, 13, 11)[rank], bold=bool(rank))
            y += 24
        y += 14
    return read_pdf(page.pdf(), Limits())


def said(content):
    return [" | ".join((*clause.headings, clause.text)) for clause in make_clauses(content.blocks)[0]]


each_format = pytest.mark.parametrize("read", [in_html, in_word, in_shaded_word, in_a_pdf])


def around(title):
    return ["# Fees", "### Checking", BEFORE, [title, INSIDE], AFTER]


CALLED_OUT = [f"Fees | Checking | {text}" for text in (BEFORE, f"Holiday club | {INSIDE}", AFTER)]


@each_format
@pytest.mark.parametrize("rank", ["", "##", "###", "####"])
def test_a_title_of_any_size_heads_its_box_and_the_section_goes_on_after_it(read, rank):
    assert said(read(around(f"{rank} Holiday club"))) == CALLED_OUT


@pytest.mark.parametrize(
    "look",
    [
        "style=border-width:1px",
        "style='background:#eef'",
        "class=info-box",
        "style='border-top:2px solid red;border-bottom:2px solid red'",
    ],
)
def test_a_web_page_shows_a_box_in_several_ways(look):
    assert said(in_html(around("## Holiday club"), look)) == CALLED_OUT


@pytest.mark.parametrize(
    "look", ["class=group", "style=border-width:0px", "style='border:0 solid #eee'", "style='background:#fff'"]
)
def test_a_wrapper_that_is_not_drawn_ends_no_section(look):
    assert said(in_html(around("## Savings"), look))[-1] == f"Fees | Savings | {AFTER}"


def test_a_quoted_heading_ends_with_its_quote():
    text = f"# Fees\n### Checking\n{BEFORE}\n> ## Holiday club\n> {INSIDE}\n\n{AFTER}"
    assert said(read_markdown(text.encode(), Limits())) == CALLED_OUT


def test_two_rules_make_a_box_of_what_is_indented_between_them():
    def ruled(canvas, top, bottom):
        canvas.lines([(50, top, 450, top), (50, bottom, 450, bottom)])

    assert said(in_a_pdf(around("## Holiday club"), ruled)) == CALLED_OUT
    assert said(in_a_pdf(around("## Savings"), ruled, indent=0))[-1] == f"Fees | Savings | {AFTER}"


def test_a_stripe_across_the_page_is_no_box():
    def striped(canvas, top, bottom):
        canvas.setFillGray(0.9)
        canvas.rect(0, bottom, 595, top - bottom, stroke=0, fill=1)
        canvas.setFillGray(0)

    assert said(in_a_pdf(around("## Savings"), striped, indent=0))[-1] == f"Fees | Savings | {AFTER}"


@each_format
def test_a_boxs_subheadings_end_with_it(read):
    box = ["### Overdraft cover", "#### Savings link", "It costs $4.", "#### Credit line", "It costs $25."]
    assert said(read(["## Checking", BEFORE, box, AFTER]))[1:] == [
        "Checking | Overdraft cover | Savings link | It costs $4.",
        "Checking | Overdraft cover | Credit line | It costs $25.",
        f"Checking | {AFTER}",
    ]


@each_format
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("## Checking", ["## Savings"]),
        ("## Checking", ["## Savings", "For personal customers"]),
        (["## Checking"], ["## Savings", "Rates may change."]),
        (["## Checking", "For everyday spending."], ["## Savings", "Watch it grow."]),
    ],
    ids=["alone", "over a subtitle", "like a bare band", "as every section's"],
)
def test_a_heading_on_a_band_heads_what_follows(read, first, second):
    found = said(read(["# Fees", first, BEFORE, second, AFTER]))
    assert {f"Fees | Checking | {BEFORE}", f"Fees | Savings | {AFTER}"} <= set(found)


@each_format
def test_a_documents_banner_heads_it_all(read):
    found = said(read([["# Fees", "These apply to all."], "## Checking", BEFORE]))
    assert found[-1] == f"Fees | Checking | {BEFORE}"


@each_format
def test_sections_that_are_drawn_as_boxes_keep_their_rank(read):
    found = said(read(["## About us", "We are local.", ["## Checking", BEFORE], ["## Savings", INSIDE], AFTER]))
    assert found[1:3] == [f"Checking | {BEFORE}", f"Savings | {INSIDE}"]
    assert "Savings" not in found[3]


@each_format
def test_a_box_ends_no_staff_section(read):
    content = read(["# Fees", "### Refunds [staff]", BEFORE, ["## Holiday club", INSIDE], AFTER])
    assert [clause.staff_only for clause in make_clauses(content.blocks)[0]] == [True] * 3


def test_a_box_that_runs_over_the_page_keeps_its_title():
    page = Drawing()
    page.text(50, 80, "Checking", size=14, bold=True)
    page.text(50, 100, BEFORE)
    framed(page.canvas, 200, 100)
    page.text(60, 670, "Savings", size=14, bold=True)
    page.text(60, 700, INSIDE)
    page.canvas.showPage()
    framed(page.canvas, 760, 700)
    page.text(60, 110, AFTER)
    assert said(read_pdf(page.pdf(), Limits()))[-1] == f"Savings | {AFTER}"


@each_format
def test_call_outs_with_no_sentence_or_figure_end_too(read):
    first, second = ["### Go paperless", "Switch in the app"], ["### Round up", "Save your change"]
    found = said(read(["## Checking", BEFORE, first, INSIDE, second, AFTER]))
    assert {f"Checking | {INSIDE}", f"Checking | {AFTER}"} <= set(found)


@each_format
def test_a_subheading_after_what_may_be_a_banner_is_not_given_to_the_section_before(read):
    found = said(read(["# Fees", "## Checking", BEFORE, ["## Savings", "Watch it grow."], "### Stops", AFTER]))
    assert found[-1] == f"Fees | Stops | {AFTER}"


def test_like_boxes_that_each_stand_over_a_table_head_it():
    card = "<div class=card><h3>{}</h3><p>It suits most.</p></div><table><tr><td>Wire<td>{}</table>"
    page = "<h1>Fees</h1><h2>Accounts</h2>" + card.format("Gold", "$1") + card.format("Basic", "$25")
    assert said(read_html(page.encode(), Limits()))[-1] == "Fees | Accounts | Basic | Wire: $25"


def test_the_header_of_a_table_of_one_column_heads_only_its_rows():
    page = f"<table><tr><th>Holiday club<tr><td>{INSIDE}</table><p>{AFTER}"
    document = docx.Document()
    title, text = document.add_table(2, 1).columns[0].cells
    title.paragraphs[0].add_run("Holiday club").bold, text.text = True, INSIDE
    document.add_paragraph(AFTER)
    document.save(file := io.BytesIO())
    for content in (read_html(page.encode(), Limits()), read_word(file.getvalue(), Limits())):
        assert said(content) == [f"Holiday club | {INSIDE}", AFTER]


def test_a_boxed_price_list_among_other_rows_keeps_its_title_to_itself():
    page = Drawing()
    page.rows([50, 350], 80, [["Fax", "$3"], ["Copy", "$2"]])
    framed(page.canvas, 842 - 100, 842 - 155)
    page.text(56, 116, "Safe boxes", size=13, bold=True)
    page.rows([56, 350], 134, [["Small", "$30"], ["Large", "$60"]])
    page.rows([50, 350], 168, [["Wire", "$25"], ["Draft", "$8"]])
    assert said(read_pdf(page.pdf(), Limits()))[3:5] == ["Safe boxes | Large: $60", "Wire: $25"]


def test_a_lone_figure_keeps_the_line_that_qualifies_it():
    assert said(in_html([BEFORE, ["4.5% APY", "On balances up to $500"]]))[1:] == ["4.5% APY On balances up to $500"]


@each_format
def test_a_question_in_plain_type_ends_with_its_box(read):
    assert said(read(around("Did you know?")))[-1] == f"Fees | Checking | {AFTER}"


@each_format
def test_an_offer_alone_on_a_band_is_kept_and_heads_nothing(read):
    found = said(read(["## Checking", BEFORE, ["### Get $200 when you switch!"], AFTER]))
    assert found[1:] == ["Checking | Get $200 when you switch!", f"Checking | {AFTER}"]


@each_format
def test_a_numbered_heading_in_a_box_opens_its_section(read):
    assert said(read(["## 4. Checking", BEFORE, ["## 5. Savings", INSIDE], AFTER]))[-1] == f"5. Savings | {AFTER}"


def test_a_box_may_hold_another():
    page = f"<h2>Checking</h2><p>{BEFORE}</p><div class=card><h3>Gold</h3><p>It costs $9.</p>"
    page += f"<div class=card><h3>Warning</h3><p>{INSIDE}</p></div><p>Drafts cost $1.</p></div><p>{AFTER}"
    assert said(read_html(page.encode(), Limits()))[2:] == [
        f"Checking | Gold | Warning | {INSIDE}",
        "Checking | Gold | Drafts cost $1.",
        f"Checking | {AFTER}",
    ]


def test_a_frame_may_be_drawn_dash_by_dash():
    def dashed(canvas, top, bottom):
        canvas.lines([(x, y, x + 4.5, y) for x in range(50, 450, 8) for y in (top, bottom)])
        canvas.lines([(x, y, x, y + 4.5) for x in (50, 447) for y in range(bottom, top, 8)])

    assert said(in_a_pdf(around("## Holiday club"), dashed)) == CALLED_OUT


def test_a_box_may_be_typed():
    text = f"CHECKING\n\n{BEFORE}\n\n+--------+\n| HOLIDAY CLUB |\n| {INSIDE} |\n+--------+\n\n{AFTER}"
    assert said(read_text(text.encode(), Limits()))[1:] == [
        f"CHECKING | HOLIDAY CLUB | {INSIDE}",
        f"CHECKING | {AFTER}",
    ]


def test_a_fact_in_large_type_is_kept_before_a_box():
    found = said(in_html(["## Wires cost only $9", ["## Savings", INSIDE]]))
    assert found == ["Wires cost only $9", f"Savings | {INSIDE}"]


def test_a_heading_that_is_never_closed_may_open_with_a_box():
    page = f"<h2><div class=alert><b>Holiday club</b><p>{INSIDE}</p></div>" + f"<p>{AFTER}</p>" * 4
    assert said(read_html(page.encode(), Limits()))[0] == f"Holiday club | {INSIDE}"
