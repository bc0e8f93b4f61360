import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.platypus import FrameBreak, PageBreak, Table

from counterfoil.base.errors import Invalid
from counterfoil.knowledge.formats import Limits, read_document
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.pdf import read_pdf
from tests.support.pdfs import BOLD_HEADER, GRID, LOOKS, Drawing, body, clauses, flowed, heading, texts

FEES = [["Service", "Basic", "Gold"], ["Cash abroad", "£2.25", "Free"], ["Bank draft", "£15.00", "£7.50"]]
FEE_CLAUSES = ["Cash abroad: Basic £2.25; Gold Free", "Bank draft: Basic £15.00; Gold £7.50"]
TERMS = [
    "We may close an account that has been unused for two years, after we have written to you at the last address "
    "that you gave us. Any money in it stays yours.",
    "Interest is worked out on the cleared balance at the end of each day, and we add it to the account on the first "
    "working day of the next month.",
    "If you think that a payment was taken by mistake, you must tell us within thirteen months. We will look into it "
    "and reply within fifteen working days.",
    "A joint holder may give us instructions alone, unless either of you has told us of a dispute, in which case we "
    "will need both of you to agree.",
]


@pytest.mark.parametrize("look", LOOKS)
def test_each_value_keeps_its_columns_name(look):
    found = clauses(flowed([heading("Charges"), Table(FEES, [200, 90, 90], style=LOOKS[look])]))
    assert [clause.text for clause in found] == FEE_CLAUSES
    assert found[0].cells == (("Service", "Cash abroad"), ("Basic", "£2.25"), ("Gold", "Free"))
    assert (found[0].headings, found[0].page, found[0].kind) == (("Charges",), 1, "row")


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("level", ["TOP", "MIDDLE", "BOTTOM"])
def test_wrapped_cells_stay_in_their_row(look, level):
    rows = [
        ["Copy of a statement from more than six years ago", "$9.00 for each page"],
        ["Stop payment", "$30.00 for each request, unless the cheque was lost or stolen in the post"],
        ["Returned item", "$12.00"],
        ["Transfer to an account at Another Bank Overseas", "$41.00 plus any charge made by the receiving bank"],
    ]
    cells = [["Service", "Fee"], *([body(cell) for cell in row] for row in rows)]
    table = Table(cells, [120, 130], style=[*LOOKS[look], ("VALIGN", (0, 0), (-1, -1), level)])
    assert texts(flowed([table])) == [f"{label}: {fee}" for label, fee in rows]


@pytest.mark.parametrize("look", ["ruled", "borderless", "striped"])
@pytest.mark.parametrize("repeated", [0, 1])
def test_a_table_over_pages_keeps_its_header(look, repeated):
    rows = [[f"Box size {size}", f"${size}.10", f"${size}.90"] for size in range(1, 40)]
    table = Table([FEES[0], *rows], [150, 80, 80], style=LOOKS[look], repeatRows=repeated)
    found = clauses(flowed([table], size=(420, 400), running_head="Larch Bank tariff"))
    assert [clause.text for clause in found] == [f"{box}: Basic {one}; Gold {two}" for box, one, two in rows]
    assert found[-1].page == 3


@pytest.mark.parametrize("look", ["ruled", "borderless", "rules between rows", "striped"])
def test_tables_side_by_side_are_read_apart(look):
    left = [["Cards", "Fee"], ["New card", "$5.00"], ["New PIN", "$1.00"], ["Courier", "$20.00"]]
    right = [["Cheques", "Fee"], ["New book", "$8.00"], ["Stop", "$30.00"], ["Copy", "$2.00"]]
    page = Drawing()
    page.flowable(40, 150, Table(left, [150, 80], style=LOOKS[look]))
    page.flowable(300, 150, Table(right, [150, 80], style=LOOKS[look]))
    assert [(clause.headings, clause.text) for clause in clauses(page.pdf())] == [
        ((table[0][0],), f"{label}: {fee}") for table in (left, right) for label, fee in table[1:]
    ]


@pytest.mark.parametrize(("columns", "size"), [(2, (595, 842)), (3, (595, 842)), (4, (1190, 842))])
@pytest.mark.parametrize("alignment", [0, 4], ids=["ragged", "justified"])
def test_columns_and_spreads_are_read_in_order(columns, size, alignment):
    story, expected = [], []
    for column in range(columns):
        terms = TERMS[column:] + TERMS[:column]
        story += [heading(f"Part {'ABCD'[column]}"), *(body(term, alignment=alignment) for term in terms), FrameBreak()]
        expected += [(f"Part {'ABCD'[column]}", term) for term in terms]
    found = clauses(flowed(story[:-1], columns=columns, size=size))
    assert [(clause.headings[-1], clause.text) for clause in found] == expected


@pytest.mark.parametrize("look", ["ruled", "borderless"])
@pytest.mark.parametrize("table_first", [True, False])
def test_a_table_beside_prose_is_read_apart(look, table_first):
    table, prose = [Table(FEES, [110, 60, 60], style=LOOKS[look])], [body(term) for term in TERMS]
    story = [*table, FrameBreak(), *prose] if table_first else [*prose, FrameBreak(), *table]
    assert texts(flowed(story, columns=2)) == (FEE_CLAUSES + TERMS if table_first else TERMS + FEE_CLAUSES)


def test_running_heads_go_and_a_sentence_survives_the_page_break():
    found = clauses(flowed([body(term) for term in TERMS * 3], size=(260, 235), running_head="Larch Bank terms"))
    assert " ".join(clause.text for clause in found) == " ".join(TERMS * 3)
    assert all(clause.text.endswith(".") for clause in found)
    assert found[-1].page > 2


@pytest.mark.parametrize("leader", [".", ". "])
def test_dot_leaders_part_a_label_from_its_fee(leader):
    page = Drawing()
    for y, (label, fee) in zip((200, 212), [("Money order", "$4.00"), ("Notary", "Free")], strict=True):
        page.text(60, y, label + leader * 30 + fee)
    assert texts(page.pdf()) == ["Money order: $4.00", "Notary: Free"]


def test_tight_columns_keep_their_names():
    page = Drawing()
    page.rows([60, 88, 109], 200, [["Item", "Web", "Desk"], ["Wire", "$25", "$45"], ["Draft", "$10", "$12"]])
    assert texts(page.pdf()) == ["Wire: Web $25; Desk $45", "Draft: Web $10; Desk $12"]


def test_columns_that_cannot_be_told_apart_are_warned_of():
    (warning,) = read_document("fees.pdf", flowed([body("Wire $25 $45")])).warnings
    assert "page 1" in warning
    assert "Wire $25 $45" in warning


@pytest.mark.parametrize("note", ["<super>1</super> Not for students.", "1. Not for students.", "1 Not for students."])
def test_a_raised_marker_never_joins_its_figure(note):
    rows = [["Dormancy", body("$5 while the balance is below $100<super>1</super>")], ["Closing", body("$20")]]
    story = [body(TERMS[0]), Table(rows, [120, 250], style=[GRID]), body(note, fontSize=7)]
    _, dormancy, closing = clauses(flowed(story))
    assert (dormancy.text, dormancy.notes) == ("Dormancy: $5 while the balance is below $100", ("Not for students.",))
    assert closing.notes == ()


def test_footnote_numbers_may_start_again_on_each_page():
    def page(fee, note):
        return [
            body(f"The fee is {fee}<super>1</super> from the 5<super>th</super> day."),
            body(f"<super>1</super>{note}"),
        ]

    found = clauses(flowed([*page("$3", "Cards only."), PageBreak(), *page("$4", "Loans only.")]))
    assert [(clause.text, clause.notes) for clause in found] == [
        ("The fee is $3 from the 5th day.", ("Cards only.",)),
        ("The fee is $4 from the 5th day.", ("Loans only.",)),
    ]


def test_spanning_cells_name_every_row_and_column_that_they_cover():
    rows = [
        ["", "", "Online", "", "Branch"],
        ["Kind", "Route", "Basic", "Gold", ""],
        ["Wires", "Domestic", "$5", "$0", "$9"],
        ["", "Foreign", "$25", "$15", "$40"],
    ]
    spans = [("SPAN", (2, 0), (3, 0)), ("SPAN", (4, 0), (4, 1)), ("SPAN", (0, 2), (0, 3))]
    style = [GRID, *spans, ("FONTNAME", (0, 0), (-1, 1), "Helvetica-Bold")]
    last = clauses(flowed([Table(rows, [70] * 5, style=style)]))[-1]
    assert (last.headings[-1], last.text) == ("Wires", "Foreign: Online Basic $25; Online Gold $15; Branch $40")


def test_subheadings_and_indents_in_a_borderless_table_say_what_a_row_is_for():
    page = Drawing()
    page.rows([60, 250, 330], 200, [*FEES[:2]], header=True)
    page.text(60, 230, "Cheques", bold=True)
    page.rows([60, 250, 330], 242, [["Stopping a cheque"], ["", "£9.00", "£4.00"], ["", "£12.00", "£6.00"], FEES[2]])
    page.rows([72], 254, [["By phone"], ["In a branch"]])
    assert [(clause.headings, clause.text) for clause in clauses(page.pdf())[1:]] == [
        (("Cheques",), "Stopping a cheque – By phone: Basic £9.00; Gold £4.00"),
        (("Cheques",), "Stopping a cheque – In a branch: Basic £12.00; Gold £6.00"),
        (("Cheques",), FEE_CLAUSES[1]),
    ]


def test_numbers_lists_and_staff_sections_are_kept():
    story = [
        heading("4. Closing"),
        body(TERMS[0], bulletText="4.1", leftIndent=30),
        body("We waive the fee if you:", bulletText="4.2", leftIndent=30),
        body("are under 24; or", bulletText="•", leftIndent=45, bulletIndent=30),
        body("pay in £500 a month.", bulletText="•", leftIndent=45, bulletIndent=30),
        heading("5. Overrides [staff]"),
        body(TERMS[1]),
    ]
    assert [(c.headings, c.number, c.text, c.staff_only) for c in clauses(flowed(story))] == [
        (("4. Closing",), "4.1", TERMS[0], False),
        (("4. Closing",), "4.2", "We waive the fee if you: are under 24; or pay in £500 a month.", False),
        (("5. Overrides",), "5", TERMS[1], True),
    ]


def test_a_table_of_contents_is_left_out_but_rising_prices_are_not():
    page = Drawing()
    page.rows([60, 400], 200, [[f"Chapter {name}", str(2 + index // 3)] for index, name in enumerate("ABCDEF")])
    page.canvas.showPage()
    page.rows([60, 400], 200, [[f"Box {name}", str(20 + index)] for index, name in enumerate("ABCDEF")])
    assert texts(page.pdf()) == [f"Box {name}: {20 + index}" for index, name in enumerate("ABCDEF")]


def test_a_sideways_page_is_read_without_its_watermark():
    page = Drawing(size=(842, 842))
    page.canvas.translate(842, 0)
    page.canvas.rotate(90)
    page.flowable(60, 200, Table(FEES, [200, 90, 90], style=[GRID]))
    page.canvas.rotate(30)
    page.text(400, 400, "SPECIMEN", size=40)
    assert texts(page.pdf()) == FEE_CLAUSES


def test_a_shaded_header_of_two_lines_names_the_plain_rows_under_it():
    rows = [["", "Basic", "Gold Plus\nAccount"], ["Cards"], FEES[1], ["Cheques"], FEES[2]]
    shaded = [("BACKGROUND", (column, 0), (column, 0), shade) for column, shade in enumerate(["navy", "blue", "navy"])]
    bold = [("FONTNAME", (0, row), (-1, row), "Helvetica-Bold") for row in (0, 1, 3)]
    assert [(c.headings, c.text) for c in clauses(flowed([Table(rows, [200, 90, 90], style=shaded + bold)]))] == [
        (("Cards",), "Cash abroad: Basic £2.25; Gold Plus Account Free"),
        (("Cheques",), "Bank draft: Basic £15.00; Gold Plus Account £7.50"),
    ]


def test_numbered_subheadings_and_entries_stacked_in_one_cell():
    rows = [
        ["No.", "Service", "Fee"],
        ["1", "Cheques", ""],
        ["a", "Returned inward\nReturned outward", "Rs. 500\nRs. 150"],
        ["2", "Passbook", "Rs. 100"],
    ]
    found = clauses(flowed([Table(rows, [30, 200, 90], style=[GRID, BOLD_HEADER])]))
    assert [(clause.headings, clause.number, clause.text) for clause in found] == [
        (("Cheques",), "a", "Returned inward: Rs. 500"),
        (("Cheques",), "a", "Returned outward: Rs. 150"),
        ((), "2", "Passbook: Rs. 100"),
    ]


def test_bands_of_balance_may_name_columns():
    rows = [["Term", "$1,000 to $9,999", "$10,000 or more"], ["6 months", "2.00%", "2.20%"], ["1 year", "3%", "4%"]]
    first = clauses(flowed([Table(rows, [100] * 3, style=[GRID])]))[0]
    assert first.cells[1:] == (("$1,000 to $9,999", "2.00%"), ("$10,000 or more", "2.20%"))


@pytest.mark.parametrize("look", ["ruled", "borderless", "bold header"])
def test_each_tier_keeps_its_product_and_its_column(look):
    rows = [["Account", "Balance", "APY"], ["Oak", "$0 - $999", "0.10%"], ["", "$1,000 and over", "0.50%"]]
    assert texts(flowed([Table(rows, [120, 150, 80], style=LOOKS[look])])) == [
        "Oak: Balance $0 - $999; APY 0.10%",
        "Oak: Balance $1,000 and over; APY 0.50%",
    ]
    assert texts(flowed([Table([row[1:] for row in rows], [150, 80], style=LOOKS[look])])) == [
        "Balance $0 - $999: APY 0.10%",
        "Balance $1,000 and over: APY 0.50%",
    ]


@pytest.mark.parametrize("look", ["ruled", "borderless", "centred"])
def test_addresses_side_by_side_keep_their_own_numbers(look):
    leeds = ["Leeds", "4 Mill Road", "Leeds LS1 4AP", "Tel 0113 496 0100"]
    york = ["York", "18 Abbey Street", "York YO1 7HH", "Tel 01904 496 200"]
    rows = list(zip(leeds, york, strict=True))
    assert texts(flowed([Table(rows, [220, 220], style=LOOKS[look])])) == [", ".join(leeds), ", ".join(york)]


def test_an_address_stays_with_the_sentence_that_leads_to_it():
    story = [body("If you find a mistake, write to us at:"), body("Disputes<br/>PO Box 12<br/>Dover, DE 19901")]
    assert texts(flowed([*story, body(TERMS[0])]))[0] == (
        "If you find a mistake, write to us at: Disputes, PO Box 12, Dover, DE 19901"
    )


def test_a_count_in_brackets_opens_no_item_and_cites_no_footnote():
    page = Drawing()
    page.text(60, 200, "We answer every complaint within seven")
    page.text(60, 211, "(7) business days.")
    page.text(60, 240, "Free withdrawals: seven (7)")
    page.text(page.text(60, 270, "A draft costs $5."), 267, "7", size=6)
    page.text(60, 700, "7 Unless you are over 65.", size=7)
    assert [(clause.text, clause.notes) for clause in clauses(page.pdf())] == [
        ("We answer every complaint within seven (7) business days.", ()),
        ("Free withdrawals: seven (7)", ()),
        ("A draft costs $5.", ("Unless you are over 65.",)),
    ]


def test_a_sentence_in_a_narrower_box_is_not_cut_before_a_capital():
    page = Drawing()
    page.text(60, 180, f"{TERMS[1][:110]}.")
    page.text(90, 220, "Because you paid in full in January, your account had no interest added on any of its New")
    page.text(90, 231, "Transactions in February.")
    assert texts(page.pdf())[1].endswith("its New Transactions in February.")


def test_a_note_inside_a_row_is_for_that_row_alone():
    rows = [
        ["Service", "Fee"],
        [body("Copies*<br/>*The first six are free."), "$5"],
        [body("Research<br/>*For each hour or part."), "$30*"],
        ["Safe box*", "$40"],
        ["* Less a tenth for savers.", ""],
    ]
    assert [(clause.text, clause.notes) for clause in clauses(flowed([Table(rows, [300, 80], style=[GRID])]))] == [
        ("Copies: $5", ("The first six are free.",)),
        ("Research: $30", ("For each hour or part.",)),
        ("Safe box: $40", ("Less a tenth for savers.",)),
    ]


def test_cards_side_by_side_are_each_read_alone():
    page = Drawing()
    for x, name, price in [(60, "Oak", "$4"), (280, "Elm", "$12")]:
        page.canvas.roundRect(x - 10, 560, 200, 100, 6)
        page.text(x, 200, name, size=12, bold=True)
        page.text(x, 230, f"{price} a month", size=18)
        page.text(x, 260, f"The first {name} card is free.")
    page.text(50, 320, TERMS[0][:100])
    assert [(clause.headings, clause.text) for clause in clauses(page.pdf())] == [
        (("Oak",), "Oak: $4 a month"),
        (("Oak",), "The first Oak card is free."),
        (("Elm",), "Elm: $12 a month"),
        (("Elm",), "The first Elm card is free."),
        ((), TERMS[0][:100]),
    ]


def test_figures_over_their_labels_keep_them():
    assert texts(flowed([Table([["4.10%", "$0"], ["Interest", "Monthly fee"]], [150, 150])])) == [
        "Interest: 4.10%",
        "Monthly fee: $0",
    ]


def test_a_line_that_runs_past_the_column_does_not_cut_the_sentences_above_it():
    page = Drawing()
    wrapped = ["Interest is worked out on the cleared balance at", "the end of each day, and paid out monthly."] * 6
    ending = ["We are supervised by the Harbour Islands Banking", "Authority."]
    for place, line in enumerate([*wrapped, *ending]):
        page.text(40, 60 + 11 * place + 8 * (place // 2), line)
    page.text(
        40,
        300,
        "Larch Bank is a trading name of Larch Holdings, whose registered office is at Quay House in Port Ellen.",
    )
    assert " ".join(ending) in [clause.text for clause in clauses(page.pdf())]


def test_text_that_runs_from_right_to_left_is_never_quoted_backwards(monkeypatch):
    hebrew = str.maketrans("QZ", "אב")  # no font at hand has the letters
    monkeypatch.setattr("counterfoil.knowledge.formats.pdf.glyphs._character", lambda text, _: text.translate(hebrew))
    content = read_pdf(flowed([body(TERMS[0]), body("QZQ ZZQ")]), Limits())
    assert [clause.text for clause in make_clauses(content.blocks)[0]] == [TERMS[0]]
    assert "right to left" in content.warnings[0]
    with pytest.raises(Invalid, match="Word or HTML"):
        read_pdf(flowed([body("QZQ ZZQ 25 QQ")]), Limits())


def turned(page, x, y, text, angle=90):
    page.canvas.saveState()
    page.canvas.translate(x, 842 - y)
    page.canvas.rotate(angle)
    page.text(0, 842, text)
    page.canvas.restoreState()


@pytest.mark.parametrize(("angle", "y"), [(90, 140), (270, 105)])
def test_sideways_headers_name_their_columns_and_a_mark_in_the_margin_is_dropped(angle, y):
    page = Drawing()
    page.canvas.grid([60, 160, 210, 260], [842 - y for y in (100, 150, 170, 190)])
    page.rows([64, 164, 214], 144, [FEES[0][:1], *FEES[1:]], pitch=20)
    turned(page, 185, y, "Basic", angle)
    turned(page, 235, y, "Gold", angle)
    turned(page, 25, 190, "Form 1234, printed in May")
    content = read_pdf(page.pdf(), Limits())
    assert ([clause.text for clause in make_clauses(content.blocks)[0]], content.warnings) == (FEE_CLAUSES, [])


@pytest.mark.parametrize("angle", [90, 45])
def test_turned_text_that_is_left_out_is_warned_of(angle):
    page = Drawing()
    page.flowable(40, 60, body(TERMS[0]))
    page.flowable(40, 300, body(TERMS[1]))
    turned(page, 200, 250, "A bank draft costs £15", angle)
    assert "sideways or aslant was left out: page 1" in read_pdf(page.pdf(), Limits()).warnings[0]


def test_columns_of_vertical_writing_are_read_in_order():
    columns, page = ["振込の手数料は三百円です。", "残高の照会は無料です。"], Drawing()
    pdfmetrics.registerFont(UnicodeCIDFont("HeiseiMin-W3", isVertical=True))
    page.canvas.setFont("HeiseiMin-W3", 12)
    for place, column in enumerate(columns):
        page.canvas.drawString(500 - 16 * place, 760, column)
    assert "".join(texts(page.pdf())).replace(" ", "") == "".join(columns)


@pytest.mark.parametrize("is_bold", [True, False])
def test_a_table_under_addresses_in_the_same_columns_is_no_part_of_them(is_bold):
    page = Drawing()
    places = [["Elm Branch", "Dock Branch"], ["12 Elm St", "9 Dock Rd"], ["978-555-0111", "781-555-0122"]]
    page.rows([60, 320], 100, places, header=True)
    page.rows([60, 320], 152, [["Service", "Fee"], ["Wire", "$11"], ["Draft", "$9"]], header=is_bold)
    assert texts(page.pdf()) == [*map(", ".join, zip(*places, strict=True)), "Wire: $11", "Draft: $9"]


@pytest.mark.parametrize("look", ["ruled", "borderless"])
def test_a_group_just_under_the_header_is_no_part_of_it(look):
    rows = [["Service", "Fee"], ["Wires", ""], ["Incoming", "$11"], ["Boxes", ""], ["Late payment", "$9"]]
    bold = [("FONTNAME", (0, at), (-1, at), "Helvetica-Bold") for at in (0, 1, 3)]
    found = clauses(flowed([Table(rows, [200, 80], style=[*LOOKS[look], *bold])]))
    assert [clause.headings for clause in found] == [("Wires",), ("Boxes",)]


def test_a_row_far_below_its_header_keeps_its_columns():
    page = Drawing()
    for left, name in [(200, "Each day"), (330, "Each week")]:
        page.text(left, 100, name)
    for left, cell in [(50, "Gold account"), (200, "$400"), (330, "$900")]:
        page.text(left, 148, cell)
    [clause] = make_clauses(read_pdf(page.pdf(), Limits()).blocks)[0]
    assert clause.cells[1:] == (("Each day", "$400"), ("Each week", "$900"))
