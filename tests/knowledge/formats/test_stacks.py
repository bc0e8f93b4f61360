import io

import docx
import pytest
from reportlab.platypus import Table

from counterfoil.knowledge.formats import Limits
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.html import read_html
from counterfoil.knowledge.formats.markdown import read_markdown
from counterfoil.knowledge.formats.pdf import read_pdf
from counterfoil.knowledge.formats.word import read_word
from tests.support.pdfs import flowed


def in_word_with_breaks(rows, fill=lambda cell, text: setattr(cell, "text", text)):
    document = docx.Document()
    for row, texts in zip(document.add_table(len(rows), 2).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            fill(cell, text)
    document.save(file := io.BytesIO())
    return read_word(file.getvalue(), Limits())


def in_word(rows):
    def fill(cell, text):
        cell.text, *others = text.split("\n")
        for line in others:
            cell.add_paragraph(line)

    return in_word_with_breaks(rows, fill)


def in_html(rows):
    page = "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows)
    return read_html(page.replace("\n", "<br>").encode(), Limits())


def in_markdown(rows):
    header, *others = ("|" + "|".join(row).replace("\n", "<br>") + "|" for row in rows)
    return read_markdown("\n".join([header, "|-|-|", *others]).encode(), Limits())


def in_a_pdf(rows):
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("VALIGN", (0, 0), (-1, -1), "TOP")]
    return read_pdf(flowed([Table(rows, [200, 90], style=style)]), Limits())


TYPED = [in_word, in_word_with_breaks, in_html, in_markdown]


def said(read, labels, prices):
    blocks = read([["Service", "Fee"], [labels, prices], ["Draft", "$8"]]).blocks
    *found, last = (" | ".join((*clause.headings, clause.text)) for clause in make_clauses(blocks)[0])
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


def test_a_printed_label_that_wraps_is_no_lead_in():
    assert said(in_a_pdf, "Replacement Debit\nCard\nStatement", "$5\n\n$2") == [
        "Replacement Debit Card: $5",
        "Statement: $2",
    ]
