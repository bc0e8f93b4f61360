import pytest
from reportlab.platypus import Table

from tests.support.pdfs import Drawing, body, clauses, flowed, texts

OPENING = ["We pay interest on the cleared", "balance at the end of each day.", "To stop a payment you must call"]
FOOTS = [["Member FDIC"], ["Alder Bank. Member FDIC.", "Form 12, revised in June"]]


def in_columns(*columns, under=(), size=9):
    page = Drawing()
    for at, lines in enumerate(columns):
        page.rows([50 + 170 * at], 100, [[line] for line in lines])
    for at, line in enumerate(under):
        page.text(50, 170 + 18 * at, line, size=size)
    return page.pdf()


@pytest.mark.parametrize("size", [7, 9])
@pytest.mark.parametrize("under", [[], *FOOTS])
@pytest.mark.parametrize("rest", ["our help desk by noon on the day", "Customer Care by noon on the day"])
def test_a_sentence_goes_on_in_the_next_column_and_not_in_the_lines_under_both(rest, under, size):
    found = texts(in_columns(OPENING, [rest, "before we are due to send it."], under=under, size=size))
    assert found[0].endswith(f"you must call {rest} before we are due to send it.")
    assert " ".join(found[1:]) == " ".join(under)


def test_a_sentence_goes_on_in_a_third_column_past_the_line_under_the_first():
    second = ["us by noon on the day before it", "is due. We charge a fee of $9", "each time that you ask us to"]
    found = " ".join(texts(in_columns(OPENING, second, ["stop a payment that is", "already sent."], under=FOOTS[0])))
    assert found.endswith("ask us to stop a payment that is already sent. Member FDIC")


def test_a_finished_column_does_not_take_the_next_ones_first_sentence():
    left = [*OPENING[:2], "We mail tax forms by January 31."]
    right = ["Any deposit will bring the account", "back into use at once."]
    assert texts(in_columns(left, right))[-1] == " ".join(right)


def test_narrow_columns_whose_paragraphs_happen_to_stand_level_are_read_down():
    left = [
        "We may close any",
        "Basic Account that",
        "is left unused.",
        "",
        "You may ask",
        "Customer Care to",
        "open it.",
    ]
    right = ["Interest is paid", "in March and", "in September.", "", "Fees are taken", "on the first", "Business Day."]
    assert texts(in_columns(left, right)) == [" ".join(part) for one in (left, right) for part in (one[:3], one[4:])]


def test_a_loosely_justified_line_is_no_row_of_a_table():
    text = "We charge the Returned Item Fee whenever Withdrawals exceed Available Balances overnight, as our terms say."
    assert texts(flowed([Table([[body(text, alignment=4)]], [135])])) == [text]


@pytest.mark.parametrize("width", [80, 160])
@pytest.mark.parametrize("style", [[], [("LINEBELOW", (0, 0), (-1, -1), 0.5, "grey")]])
def test_sentences_that_are_kept_level_in_a_table_stay_in_their_rows(style, width):
    rows = [
        ["You pay us after the due date shown on the bill.", "We write to you about it, and we may also report it to a "
         "credit agency once sixty days have passed."],
        ["Your card is lost or stolen while you are abroad.", "We send a new one to your hotel within three days."],
    ]  # fmt: skip
    table = Table([[*map(body, row)] for row in rows], [width, width + 30], style=[("VALIGN", (0, 0), (-1, -1), "TOP")])
    table.setStyle(style)
    assert [[value for _, value in clause.cells] for clause in clauses(flowed([table]))] == rows


def test_the_last_line_of_a_longer_column_stays_in_it_however_wide_its_spacing():
    left = [*OPENING[:2], "We charge a fee if you overdraw by", "$50 or more."]
    right = ["Any deposit will bring the account", "back into use at once, and we will", "then write to tell you so."]
    page = Drawing()
    for x, lines in ((50, left), (220, right)):
        page.rows([x], 100, [[line] for line in lines], pitch=15)
    found = " ".join(texts(page.pdf()))
    assert found == " ".join([*left, *right])


@pytest.mark.parametrize("head", ["Deposit agreement", "Deposit agreement (continued)"])
def test_the_title_said_again_on_a_second_page_stays_out_of_the_sentence(head):
    page = Drawing()
    page.text(40, 60, "Deposit agreement", size=18, bold=True)
    page.text(40, 700, "We will write to you first. An account becomes dormant when you have")
    page.text(40, 711, "made no deposit, no withdrawal and no other use of it for a period of")
    page.canvas.showPage()
    page.text(40, 30, head)
    page.text(40, 80, "eighteen months.")
    assert texts(page.pdf())[-1].endswith("for a period of eighteen months.")


@pytest.mark.parametrize(
    ("head", "tail", "word"),
    [
        ("noti-", "fication", "notification"),
        ("con-", "firmation", "confirmation"),
        ("non-", "refundable", "non-refundable"),
        ("interest-", "free", "interest-free"),
    ],
)
def test_only_a_typesetters_hyphen_goes_from_a_word_that_runs_over(head, tail, word):
    page = Drawing()
    page.text(40, 100, f"These are the terms that apply to each and every single {head}")
    page.text(40, 111, f"{tail} that we give you.")
    assert f"single {word} that" in texts(page.pdf())[0]
