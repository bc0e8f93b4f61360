import io

import docx
import openpyxl
import pytest
from docx.shared import Pt
from reportlab.platypus import Table

from counterfoil.knowledge.formats import Limits
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.excel import read_excel
from counterfoil.knowledge.formats.html import read_html
from counterfoil.knowledge.formats.markdown import read_markdown
from counterfoil.knowledge.formats.pdf import read_pdf
from counterfoil.knowledge.formats.word import read_word
from tests.support.pdfs import flowed


def in_word_with_breaks(rows, fill=lambda cell, text: setattr(cell, "text", text)):
    document = docx.Document()
    for row, texts in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            fill(cell, text)
    document.save(file := io.BytesIO())
    return read_word(file.getvalue(), Limits())


def write(paragraph, line):
    """ "A ">" stands for an indent."""
    paragraph.text = line.lstrip(">")
    paragraph.paragraph_format.left_indent = Pt(18 * line.count(">"))


def in_word_with_tabs(rows):
    document = docx.Document()
    for row in rows:
        write(document.add_paragraph(), "\t".join(row).strip())
    document.save(file := io.BytesIO())
    return read_word(file.getvalue(), Limits())


def in_excel(rows):
    book = openpyxl.Workbook()
    for at, (label, *others) in enumerate(rows, 1):
        book.active.append([label.lstrip(">"), *others])
        book.active.cell(at, 1).alignment = openpyxl.styles.Alignment(indent=2 * label.count(">"))
    book.save(file := io.BytesIO())
    return read_excel(file.getvalue(), Limits())


def in_word(rows):
    def fill(cell, text):
        for at, line in enumerate(text.split("\n")):
            write(cell.add_paragraph() if at else cell.paragraphs[0], line)

    return in_word_with_breaks(rows, fill)


def in_html(rows):
    page = "<table>" + "".join(
        "<tr><td>" + "<td>".join(cell.replace(">", "&nbsp;" * 3) for cell in row) for row in rows
    )
    return read_html(page.replace("\n", "<br>").encode(), Limits())


def in_markdown(rows):
    header, *others = ("|" + "|".join(row).replace("\n", "<br>") + "|" for row in rows)
    return read_markdown("\n".join([header, "|-" * len(rows[0]) + "|", *others]).encode(), Limits())


def in_a_pdf(rows):
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("VALIGN", (0, 0), (-1, -1), "TOP")]
    style += [("LEFTPADDING", (0, at), (0, at), 6 + 18 * row[0].count(">")) for at, row in enumerate(rows)]
    rows = [[label.lstrip(">"), *others] for label, *others in rows]
    return read_pdf(flowed([Table(rows, [200, 90], style=style)]), Limits())


TYPED = [in_word, in_word_with_breaks, in_html, in_markdown, in_excel]


def clauses(content):
    return [" | ".join((*clause.headings, clause.text)) for clause in make_clauses(content.blocks)[0]]


def said(read, labels, prices):
    *found, last = clauses(read([["Service", "Fee"], [labels, prices], ["Draft", "$8"]]))
    assert last == "Draft: $8"
    return found


@pytest.mark.parametrize("read", [*TYPED, in_a_pdf])
@pytest.mark.parametrize(
    ("labels", "prices"),
    [
        ("Wires:\nAt home\nAbroad", "$20\n$45"),
        ("Wires\nAt home\nAbroad", "\n$20\n$45"),
        ("Wires\n• At home\n• Abroad", "$20\n$45"),
    ],
)
def test_labels_under_a_lead_in_take_their_prices_in_order(read, labels, prices):
    assert said(read, labels, prices) == ["Wires – At home: $20", "Wires – Abroad: $45"]


@pytest.mark.parametrize("read", TYPED)
@pytest.mark.parametrize("labels", [("Small", "Large"), ("3 x 5", "5 x 10"), ("Small size", "Very large size")])
def test_like_labels_show_that_the_line_above_them_leads_in(read, labels):
    found = said(read, "\n".join(["Safe boxes", *labels]), "$30 a year\n$50 a year")
    assert found == [f"Safe boxes – {labels[0]}: $30 a year", f"Safe boxes – {labels[1]}: $50 a year"]


@pytest.mark.parametrize("read", TYPED)
def test_each_blank_price_marks_a_lead_in(read):
    found = said(read, "Wires\nIncoming\nOut\nStops\nOnline", "\n$1\n$2\n\n$3")
    assert found == ["Wires – Incoming: $1", "Wires – Out: $2", "Stops – Online: $3"]


@pytest.mark.parametrize("read", TYPED)
def test_a_spare_line_that_may_be_a_note_shifts_no_price(read):
    assert len(said(read, "Money order\nCounter check\nMembers only", "$4\n$1")) == 1


FULL = "Replacement of a Lost or Stolen Debit"  # the next word does not fit in its cell


def test_a_printed_label_that_wraps_is_no_lead_in():
    assert said(in_a_pdf, f"{FULL}\nCard\nStatement", "$5\n\n$2") == [f"{FULL} Card: $5", "Statement: $2"]


def test_a_short_printed_line_between_two_prices_stays_with_both():
    assert said(in_a_pdf, "Replacement\nCard\nStatement", "$5\n\n$2") == ["Replacement: $5; Card; Statement: $2"]


@pytest.mark.parametrize("read", [*TYPED, in_a_pdf])
@pytest.mark.parametrize("prices", ["$4\n$30\n\n$3", "$4\n\n$30\n$3"])
def test_a_stacked_label_of_two_lines_takes_the_price_level_with_either(read, prices):
    found = said(read, "Copy\nStop payment\nplaced by phone\nFax", prices)
    assert found == ["Copy: $4", "Stop payment placed by phone: $30", "Fax: $3"]


@pytest.mark.parametrize("read", [in_word, in_word_with_tabs, in_html, in_markdown, in_excel])
def test_a_label_may_be_typed_over_two_rows(read):
    rows = [["Service", "Fee"], ["Stop", ""], ["by phone", "$30"], ["Copy", "$2"], ["sent by mail", ""], ["Fax", "$3"]]
    assert clauses(read(rows)) == ["Stop by phone: $30", "Copy sent by mail: $2", "Fax: $3"]


def test_a_groups_items_may_open_with_small_letters():
    rows = [["Service", "Fee"], ["Wires", ""], ["at home", "$20"], ["abroad", "$45"]]
    assert clauses(in_html(rows)) == ["Wires | at home: $20", "Wires | abroad: $45"]


def test_indented_lines_show_that_the_line_above_them_leads_in():
    found = said(in_word, "Bank wires\n>Sent at home\n>Received from abroad", "$20\n$45")
    assert found == ["Bank wires – Sent at home: $20", "Bank wires – Received from abroad: $45"]


@pytest.mark.parametrize("read", TYPED)
def test_three_prices_in_unlike_units_go_with_three_labels(read):
    found = said(read, "Fax\nResearch\nNotary", "$4 each\n$25 per hour\nFree")
    assert found == ["Fax: $4 each", "Research: $25 per hour", "Notary: Free"]


@pytest.mark.parametrize("read", TYPED)
def test_labels_may_be_stacked_beside_their_category(read):
    found = clauses(read([["Category", "Service", "Fee"], ["Cards", "Replacement\nRush", "$5\n$35"]]))
    assert found == ["Cards | Replacement: $5", "Cards | Rush: $35"]


@pytest.mark.parametrize("read", [in_word, in_word_with_tabs, in_excel, in_a_pdf])
def test_an_indented_label_depends_on_the_one_above_and_the_next_does_not(read):
    rows = [["Service", "Fee"], ["Wires", ""], [">Abroad", "$45"], ["Stop", "$30"], [">Online", "$15"], ["Fax", "$2"]]
    assert clauses(read(rows)) == ["Wires – Abroad: $45", "Stop: $30", "Stop – Online: $15", "Fax: $2"]


@pytest.mark.parametrize("read", [in_word, in_excel, in_a_pdf])
def test_an_indent_ends_no_staff_group(read):
    rows = [["Service", "Fee"], ["Refunds [staff]", ""], [">Teller", "$45"], ["Manager", "$90"]]
    assert [clause.staff_only for clause in make_clauses(read(rows).blocks)[0]] == [True, True]


def test_an_indent_hides_no_audience():
    rows = [["Audience", "Service", "Fee"], [">staff", "Refund", "$45"], ["public", "Fax", "$2"]]
    assert [clause.staff_only for clause in make_clauses(in_excel(rows).blocks)[0]] == [True, False]


@pytest.mark.parametrize("read", [in_markdown, in_excel])
def test_columns_that_say_the_same_of_two_products_are_read_down(read):
    found = clauses(read([["Oak", "Elm"], ["No monthly fee", "$9 monthly fee"], ["$25 to open", "$90 to open"]]))
    assert [(one[:3], one.rpartition(": ")[2].rpartition(" | ")[2]) for one in found] == [
        ("Oak", "No monthly fee"),
        ("Oak", "$25 to open"),
        ("Elm", "$9 monthly fee"),
        ("Elm", "$90 to open"),
    ]


def test_a_label_that_shares_words_with_its_price_keeps_it():
    rows = [["When", "You pay"], ["Wire over $500", "$25 a wire"], ["Check under $90", "$2 a check"]]
    assert [one.rpartition(" | ")[2].partition(":")[0] for one in clauses(in_markdown(rows))] == [
        "Wire over $500",
        "Check under $90",
    ]


def test_the_first_tables_title_does_not_head_the_next_table_on_its_sheet():
    rows = [["Deposits"], ["Kind", "APY"], ["Short", "4%"], ["Loans"], ["Kind", "APR"], ["Auto", "6%"]]
    assert [one.partition(" | ")[0] for one in clauses(in_excel(rows))] == ["Deposits", "Loans"]


def test_the_title_of_a_table_of_one_cell_heads_only_that_cell():
    content = in_word([["Holiday club\nLeaving costs $10.\nIt pays out in November."]])
    content.blocks += in_word_with_tabs([["We open daily."]]).blocks
    assert clauses(content) == [
        "Holiday club | Leaving costs $10.",
        "Holiday club | It pays out in November.",
        "We open daily.",
    ]


@pytest.mark.parametrize("read", [in_word, in_excel, in_html, in_a_pdf])
def test_a_name_between_two_indents_heads_only_the_deeper_rows(read):
    rows = [["Service", "Fee"], ["Cards", ""], [">Rush", ""], [">>Abroad", "$60"], [">PIN", "$2"], ["Fax", "$1"]]
    assert clauses(read(rows)) == ["Cards – Rush – Abroad: $60", "Cards – PIN: $2", "Fax: $1"]


@pytest.mark.parametrize(
    ("labels", "prices"),
    [
        ("Wire Transfers\nDomestic\nAbroad", "$20\n$45"),
        ("Wires:\nDomestic\nAbroad\nStops:\nOnline", "$1\n$2\n$3"),
        ("Wires\nDomestic\nAbroad\nStops\nOnline", "\n$1\n$2\n\n$3"),
        ("Wires\nDomestic\nAbroad\nStops\nOnline", "\n\n$1\n$2\n$3"),
        (f"{FULL}\nCard\nStatement", "$5\n$2"),
        (f"{FULL}\nCard\nStatement", "\n$5\n$2"),
        (f"Statement\n{FULL}\nCard", "$2\n\n$5"),
        (f"{FULL}\nCard", "$5 each\n$20 a year at most"),
    ],
)
def test_printed_labels_that_may_be_level_with_prices_by_chance_stay_whole(labels, prices):
    (found,) = said(in_a_pdf, labels, prices)
    assert found.replace(";", "") == " ".join(f"{labels}: {prices}".split())


def test_prices_spaced_to_meet_marked_labels_keep_them():
    found = said(in_a_pdf, "Wires:\n• Domestic\n• Abroad\nStops:\n• Online", "\n$1\n$2\n\n$3")
    assert found == ["Wires – Domestic: $1", "Wires – Abroad: $2", "Stops – Online: $3"]


def test_a_printed_lead_in_may_wrap_over_its_bullets():
    found = said(in_a_pdf, "Same Day\nWires\n• Domestic\n• Abroad", "\n\n$1\n$2")
    assert found == ["Same Day Wires – Domestic: $1", "Same Day Wires – Abroad: $2"]


def test_a_tabbed_paragraph_with_one_price_is_one_row():
    rows = [["Stop Payment\nBy Phone", "$30"], ["Statement", "$2\nMonthly Mailing"], ["Fax", "$3"]]
    assert clauses(in_word_with_tabs(rows)) == [
        "Stop Payment By Phone: $30",
        "Statement Monthly Mailing: $2",
        "Fax: $3",
    ]


def test_a_spanning_name_heads_only_the_rows_indented_under_it():
    page = "<table><tr><td colspan=2>Wires<tr><td style='padding-left:20px'>Out<td>$25<tr><td>Fax<td>$3</table>"
    assert clauses(read_html(page.encode(), Limits())) == ["Wires – Out: $25", "Fax: $3"]


@pytest.mark.parametrize(
    ("labels", "prices", "found"),
    [("Draft<br>Fax", "$4<br>$3", ["Draft: $4", "Fax: $3"]), ("Stop<br>By Phone", "$30", ["Stop By Phone: $30"])],
)
def test_neighbouring_boxes_may_have_several_lines(labels, prices, found):
    page = f"<div style='display:flex'><div>{labels}</div><div>{prices}</div></div>"
    assert clauses(read_html(page.encode(), Limits())) == found


@pytest.mark.parametrize("read", [in_word, in_html, in_markdown, in_a_pdf])
def test_a_header_may_come_again_with_another_subject(read):
    rows = [["Wallet", "Charges"], ["Top-up", "$1"], ["Merchants", "Charges"], ["Terminal", "$9"]]
    assert clauses(read(rows)) == ["Wallet | Top-up: $1", "Merchants | Terminal: $9"]
