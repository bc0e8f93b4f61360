import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from counterfoil.knowledge.formats import read_document
from counterfoil.knowledge.formats.sentences import PIECE_LENGTH, split_pieces, split_sentences


def read(text, name="terms.md"):
    return read_document(name, text.encode()).clauses


def test_a_clause_keeps_its_headings_and_number():
    document = read_document(
        "t.md", b"# Terms\n\n## Closing\n\n4.2 You may close\nat any time.\n\n## Cards\n\nKeep it safe."
    )
    assert document.title == "Terms"
    assert [(c.headings, c.number, c.text) for c in document.clauses] == [
        (("Terms", "Closing"), "4.2", "You may close at any time."),
        (("Terms", "Cards"), None, "Keep it safe."),
    ]


@pytest.mark.parametrize(
    "text", ["2.5% is added to each purchase.", "12.50 EUR is charged.", "$12, waived above $1,500"]
)
def test_an_opening_figure_is_not_a_clause_number(text):
    assert [(clause.number, clause.text) for clause in read(text)] == [(None, text)]


def test_the_pieces_of_a_long_paragraph_share_a_block_and_its_subject():
    sentences = [f"Branch number {n} of the U.S. network charges Rs. 1,250.50 for it." for n in range(20)]
    *pieces, other = read("Locker rent: " + " ".join(sentences) + "\n\nAnother matter.")
    assert " ".join(piece.text for piece in pieces) == "Locker rent: " + " ".join(sentences)
    assert all(len(piece.text) <= PIECE_LENGTH and piece.text.endswith("for it.") for piece in pieces)
    assert {(piece.block, piece.headings) for piece in pieces} == {(pieces[0].block, ("Locker rent",))}
    assert other.block != pieces[0].block


def test_abbreviations_do_not_end_a_sentence():
    first = "Ask Mr. Oyelaran, e.g. By post, about No. 4 at 2.5% p.a. (min. $5)."
    assert split_sentences(f"{first} Then wait.") == [first, "Then wait."]


def test_an_exception_stays_with_its_rule():
    pieces = split_pieces("Word " * 82 + "end. The fee is $9 a month. However, students pay nothing.")
    assert pieces[-1] == "The fee is $9 a month. However, students pay nothing."


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.sampled_from(["Fee", "is", "$1,500.00", "due.", "However", "e.g.", "and;"]), min_size=1, max_size=400)
)
def test_cutting_loses_nothing_and_splits_no_word(words):
    assert [word for piece in split_pieces(" ".join(words)) for word in piece.split()] == words


def test_joint_conditions_stay_together():
    (clause,) = read("We waive the fee if:\n\n- You pay in $500\n- You keep $1,500\n- You spend $50\n")
    assert clause.text == "We waive the fee if: You pay in $500; You keep $1,500; You spend $50"


def test_each_price_in_a_list_stands_alone_with_the_lead_in():
    found = read("Card fees:\n\n- Reissue $5\n- Courier $20\n- PIN letter $2\n")
    assert [c.text for c in found] == ["Card fees: Reissue $5", "Card fees: Courier $20", "Card fees: PIN letter $2"]


def test_each_item_of_a_long_list_has_the_lead_in():
    items = [f"{letter}) the matter numbered {letter} {'goes on and ' * 12}arises;" for letter in "abcd"]
    found = read("7.1 We may refuse a payment where:\n\n" + "\n".join(f"- {item}" for item in items))
    assert [clause.number for clause in found] == ["7.1(a)", "7.1(b)", "7.1(c)", "7.1(d)"]
    assert all(clause.text.startswith("We may refuse a payment where: the matter") for clause in found)


@pytest.mark.parametrize(
    ("sign", "note"),
    [
        ("¹", "¹"),
        ("<sup>1</sup>", "<sup>1</sup> "),
        (" [1]", "[1] "),
        ("[^a]", "[^a]: "),
        ("†", "† "),
        ("*", "\\*"),
        ("¹", "1. "),
    ],
)
def test_a_footnote_travels_with_its_clause(sign, note):
    idle, closing = read(f"| Item | Fee |\n|-|-|\n| Idle | $100{sign} |\n| Closing | $5 |\n\n{note}Not for minors.")
    assert (idle.text, idle.notes, closing.notes) == ("Idle: $100", ("Not for minors.",), ())


def test_a_footnote_that_nothing_cites_is_kept_and_so_are_units():
    assert [clause.text for clause in read("Up to 40 m² of space.\n\n† Prices include tax.")] == [
        "Up to 40 m² of space.",
        "Prices include tax.",
    ]


@pytest.mark.parametrize("sign", ["[staff]", "(Staff only)", "[INTERNAL]", "(internal use only)"])
def test_a_staff_marker_covers_subsections_and_no_more(sign):
    found = read(f"## Refunds {sign}\n\nAsk.\n\n### Limits\n\n**Why?**\n\nUp to $50.\n\n## Staff discounts\n\nNone.")
    assert [(clause.headings[0], clause.staff_only) for clause in found] == [
        ("Refunds", True),
        ("Refunds", True),
        ("Staff discounts", False),
    ]


def test_a_staff_marker_on_a_long_row_or_paragraph_covers_all_of_it():
    found = read("[staff] " + "Override the limit quietly. " * 40 + "\n\nPublic.")
    assert [clause.staff_only for clause in found] == [True, True, True, False]


def test_an_answer_has_its_question_as_the_last_heading():
    (clause,) = read("# Help\n\nQ: Can I overpay?\n\nA: Yes, by 10% a year.")
    assert (clause.kind, clause.headings, clause.text) == ("answer", ("Help", "Can I overpay?"), "Yes, by 10% a year.")


def test_a_subheader_row_joins_the_headings():
    (clause,) = read("| Service | Basic | Gold |\n|-|-|-|\n| **Abroad** | | |\n| Cash | £2.25 | Free |")
    assert (clause.headings, clause.text) == (("Abroad",), "Cash: Basic £2.25; Gold Free")


def test_front_matter_comments_and_html_tables_in_markdown():
    text = "---\ntitle: Tariff\n---\n<!-- draft -->\n\n<table><tr><td>Wire<td>$25</table>\n\nNow ~~$9~~ $7."
    document = read_document("t.md", text.encode())
    assert (document.title, [clause.text for clause in document.clauses]) == ("Tariff", ["Wire: $25", "Now $7."])


@pytest.mark.parametrize("name", ["terms.md", "terms.txt"])
def test_text_converted_from_a_pdf_is_joined_again(name):
    lines = [
        "Closing ........ 1",
        "Cards ........ 2",
        "Loans ........ 2",
        "Rates ........ 3",
        "Law ........ 3",
        "1",
        "",
    ]
    for page in (2, 3):
        lines += [f"Article {page} : Closing", "", "Either of us may end this agreement at", "any time, by giving the"]
        lines += [str(page), "", "other one notice of two months in", "writing.", "", "", ""]
    assert [(clause.headings, clause.text) for clause in read("\n\n".join(lines), name)] == [
        (
            (f"Article {page} : Closing",),
            "Either of us may end this agreement at any time, by giving the other one notice of two months in writing.",
        )
        for page in (2, 3)
    ]


def test_plain_text_has_headings_tables_and_notes():
    text = (
        "TARIFF\n======\n\nCards\n\nService        Basic    Gold\n-------        -----    ----\n"
        "Cash abroad    £2.25*   Free\nConcierge               £9\n\n* Free in Ireland.\n\nNotary ........ $4\n"
    )
    assert [(c.headings, c.text, c.notes) for c in read(text, "t.txt")] == [
        (("TARIFF", "Cards"), "Cash abroad: Basic £2.25; Gold Free", ("Free in Ireland.",)),
        (("TARIFF", "Cards"), "Concierge: Gold £9", ()),
        (("TARIFF", "Cards"), "Notary: $4", ()),
    ]


@pytest.mark.parametrize("rest", ["## Waivers [staff]\n\nUp to $50†\n\n† Ask a manager.", "† Ask a manager. [staff]"])
def test_a_staff_footnote_never_joins_a_public_clause(rest):
    public = [clause for clause in read(f"A wire costs $25†\n\n{rest}") if not clause.staff_only]
    assert [(clause.text, clause.notes) for clause in public] == [("A wire costs $25", ())]


@pytest.mark.parametrize(
    "tile", ["<p>{0}</p><p>{1}</p>", "<h3>{0}</h3><p>{1}</p>", "<p><b>{0}</b></p><p>{1}</p>", "<p>{1}</p><h3>{0}</h3>"]
)
def test_a_tiles_figure_keeps_its_own_label_whatever_stands_around_the_set(tile):
    tiles = "".join(f"<div>{tile.format(*pair)}</div>" for pair in [("5.25%", "Auto loan"), ("6.75%", "Home equity")])
    found = [clause.text for clause in read(f"<p>Our best</p><div>{tiles}</div><p>Ask us</p>", "rates.html")]
    assert found == ["Our best", "Auto loan: 5.25%", "Home equity: 6.75%", "Ask us"]


def test_large_figures_that_may_be_over_or_under_their_labels_are_not_paired():
    [clause] = read("Our best\n\n**5.25%**\n\nAuto loan\n\n**6.75%**\n\nHome equity")
    assert clause.text == "Our best; 5.25%; Auto loan; 6.75%; Home equity"


@pytest.mark.parametrize(("name", "form"), [("a.md", "{}\n\n{}"), ("a.html", "<p>{}</p><div>{}</div>")])
@pytest.mark.parametrize("rest", ["45 days.", "$1,500 or more.", "Larch Bank's whole cycle."])
def test_a_sentence_goes_on_in_the_next_paragraph(name, form, rest):
    start = "We close an account that stays overdrawn for"
    assert [clause.text for clause in read(form.format(start, rest), name)] == [f"{start} {rest}"]


def test_a_pages_short_label_opens_no_sentence():
    assert len(read("<p>Sign in</p><p>Wires cost $20.</p>", "a.html")) == 2


@pytest.mark.parametrize(
    ("tile", "said"),
    [
        ("<h3>{0}</h3><p>{1}</p><p>No closing costs</p>", "{0}; {1}; No closing costs"),
        ("<p>As low as</p><p>{0} APR</p><p>{1}</p>", "As low as: {0} APR; {1}"),
        ("<h3>{1}</h3><p>{0}</p><p>No closing costs</p>", "{0}; No closing costs"),
    ],
)
def test_a_tile_of_several_lines_is_one_clause(tile, said):
    pairs = [("5.25%", "Auto loan"), ("6.75%", "Home equity")]
    page = "<p>Today</p><div>" + "".join(f"<div>{tile.format(*pair)}</div>" for pair in pairs)
    assert [clause.text for clause in read(page, "rates.html")] == ["Today", *(said.format(*pair) for pair in pairs)]


def test_a_plans_price_is_not_that_of_its_first_feature():
    found = read("## Basic\n\n$7.95/mo\n\n- Free checks\n- Bill pay")
    assert [clause.text for clause in found] == ["Basic: $7.95/mo: Free checks; Bill pay"]
