import pytest
from reportlab.platypus import Table

from tests.support.pdfs import BOLD_HEADER, LOOKS, Drawing, body, clauses, flowed, heading, texts

TIERS = [
    ["Under\n$10,000", "$10,000 to\n$49,999", "$50,000\nor more"],
    ["Tier 1\n$0 - $999", "Tier 2\n$1,000 - $9,999", "Tier 3\n$10,000+"],
    ["Up to\n£5,000", "Up to\n£25,000", "Up to\n£90,000"],
    ["Balances\nbelow\n$500", "$500\nthrough $999", "$1,000+"],
]
TEAMS = [("Everyday banking", "800-555-0111"), ("Stolen cards", "800-555-0122"), ("Home loans", "800-555-0133")]


@pytest.mark.parametrize("look", ["ruled", "borderless", "bold header", "rules between rows", "centred"])
@pytest.mark.parametrize("level", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("tiers", TIERS)
def test_a_rate_keeps_the_tier_that_wraps_over_its_column(tiers, level, look):
    rates = ["1.20%", "2.40%", "3.65%"]
    table = Table([["Balance", *tiers], ["APY", *rates]], [110] * 4, style=LOOKS[look])
    table.setStyle([("VALIGN", (0, 0), (-1, -1), level)])
    [clause] = clauses(flowed([heading("Savings"), table]))
    assert clause.cells[1:] == tuple((" ".join(tier.split()), rate) for tier, rate in zip(tiers, rates, strict=True))


def test_a_first_row_of_prices_with_thresholds_is_no_header():
    rows = [["Wires", "$5 over $1,000", "$9 over $1,000"], ["Drafts", "$2.00", "$3.00"]]
    found = texts(flowed([Table(rows, [110] * 3, style=[BOLD_HEADER])]))
    assert found == ["Wires: $5 over $1,000; $9 over $1,000", "Drafts: $2.00; $3.00"]


def test_centred_teams_keep_their_large_phone_numbers():
    page = Drawing()
    for at, (team, phone) in enumerate([("Lost or stolen debit cards", "800-555-0100"), *TEAMS[1:]][::-1]):
        for y, text, size in [
            (100, team, 10),
            (118, phone, 14),
            (134, "All day, every day" + " of the year" * (not at), 10),
        ]:
            page.canvas.setFont("Helvetica-Bold" if y == 100 else "Helvetica", size)
            page.canvas.drawCentredString(130 + 160 * at, 842 - y, text)
    page.rows([50], 165, [["We will never ask for your password."], ["Calls may be recorded for training."]], pitch=24)
    assert [text.split(", ")[:2] for text in texts(page.pdf())[:3]] == [
        ["Home loans", "800-555-0133"],
        ["Stolen cards", "800-555-0122"],
        ["Lost or stolen debit cards", "800-555-0100"],
    ]


def test_a_short_name_keeps_its_phone_number_in_a_row_of_boxes():
    table = Table([["\n".join(team) for team in TEAMS]], [150] * 3, style=LOOKS["ruled"])
    assert texts(flowed([table])) == [" ".join(team) for team in TEAMS]


def test_a_wrapped_line_of_an_address_gets_no_comma():
    page = Drawing()
    page.rows([50, 250], 100, [["Cards", "Loans"], ["800-555-0111", "800-555-0122"]], header=True, pitch=16)
    page.rows([50, 250], 132, [["Mon to Sat, 9 to", "Mon to Fri, 8 to"], ["5 p.m.", "6 p.m."]], pitch=16)
    assert "Mon to Sat, 9 to 5 p.m." in texts(page.pdf())[0]


def test_a_list_of_ticks_beside_one_of_crosses_is_read_down():
    tick, cross = (f'<font name="ZapfDingbats">{sign}</font> ' for sign in "✔✘")
    rows = [["Included", "Left out"], [body(tick + "Debit card"), body(cross + "Checks")], [body(tick + "App"), ""]]
    found = clauses(flowed([Table(rows, [200, 200], style=[BOLD_HEADER])]))
    assert [(*clause.headings, clause.text) for clause in found] == [
        ("Included", "✓ Debit card"),
        ("Included", "✓ App"),
        ("Left out", "✗ Checks"),
    ]
