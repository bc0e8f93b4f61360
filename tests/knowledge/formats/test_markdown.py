import pytest

from counterfoil.base.errors import Invalid
from counterfoil.knowledge.formats import read_document


def read(text, name="terms.md"):
    return read_document(name, text.encode())


def texts(text, name="terms.md"):
    return [clause.text for clause in read(text, name).clauses]


@pytest.mark.parametrize("old", ["~~$9~~", "<del>$9</del>", '<span style="display:none">$9</span>', "<!-- $9 -->"])
def test_a_price_that_is_struck_out_or_hidden_is_not_read(old):
    assert texts(f"A **draft** costs {old} $7.\n\n|Service|Fee|\n|-|-|\n|Wire|{old} $25|") == [
        "A draft costs $7.",
        "Wire: $25",
    ]


def test_plain_text_leaves_out_a_struck_price_too():
    assert texts("A draft costs ~~$9~~ $7.", "terms.txt") == ["A draft costs $7."]


def test_markdown_inside_html_is_hidden_or_labelled_with_it():
    text = "<div hidden>\n\nIt was **$150**.\n\n</div>\n\n"
    text += "<details><summary>Oak</summary>\n\nIt is $3.\n\n</details>\n\nEnd."
    assert [(clause.headings, clause.text) for clause in read(text).clauses] == [(("Oak",), "It is $3."), ((), "End.")]


def test_ticks_cents_and_stacked_tiers():
    text = """|Feature|Oak|Elm|\n|-|-|-|\n|Cheques|:white_check_mark:|![](cross.png)|\n|Fee|$7<sup>95</sup>|✔️|
        \n|Balance|APY|\n|-|-|\n|Under $999<br>$1,000+|0.1%<br>0.5%|"""
    assert texts(text) == [
        "Cheques: Oak ✓; Elm ✗",
        "Fee: Oak $7.95; Elm ✓",
        "Balance under $999: APY 0.1%",
        "Balance $1,000+: APY 0.5%",
    ]


def test_a_deep_list_loses_nothing():
    found = " ".join(texts("".join(f"{'  ' * depth}- Step {depth}.\n" for depth in range(30)) + "\nA draft costs $7."))
    assert all(f"Step {depth}." in found for depth in range(30))
    assert found.endswith("A draft costs $7.")


def test_a_row_with_more_cells_than_its_header_is_refused():
    with pytest.raises(Invalid, match="more cells than its header"):
        read("|Service|Fee|\n|-|-|\n|Wire|$25|$45|")


def test_a_picture_is_warned_of():
    assert '"Rates"' in read("Our rates are below.\n\n![Rates](rates.png)").warnings[0]


@pytest.mark.parametrize("name", ["terms.md", "terms.txt"])
def test_a_number_alone_takes_its_label_or_is_no_clause(name):
    text = "Keep your card safe.\n\n12\n\nRouting number:\n\n011000015\n\nThe fee for a draft\n\n$7"
    assert texts(text, name) == ["Keep your card safe.", "Routing number: 011000015", "The fee for a draft: $7"]


def test_addresses_side_by_side_in_plain_text_keep_their_own_numbers():
    text = "Leeds            York\n4 Mill Road      18 Abbey Street\n0113 496 0100    01904 496 200\n"
    assert texts(text, "branches.txt") == ["Leeds, 4 Mill Road, 0113 496 0100", "York, 18 Abbey Street, 01904 496 200"]


def test_a_table_of_branches_still_reads_across():
    text = "|Branch|Phone|Fax|\n|-|-|-|\n|4 Mill Road|0113 496 0100|0113 496 0101|\n"
    text += "|8 Elm Road|0113 496 0200|0113 496 0201|"
    assert texts(text)[1] == "8 Elm Road: Phone 0113 496 0200; Fax 0113 496 0201"


@pytest.mark.parametrize("row", ["|Telex|~~$8~~|", "|~~Telex~~|$8|", "|Telex|<s>$8</s>|"])
def test_a_row_that_is_half_struck_out_heads_or_joins_no_other(row):
    found = read(f"|Service|Fee|\n|-|-|\n|Draft|$7|\n{row}\n|Wire|$25|").clauses
    assert [(clause.headings, clause.text) for clause in found] == [((), "Draft: $7"), ((), "Wire: $25")]


@pytest.mark.parametrize(("name", "page"), [("fees.md", "# Fees\n\n{}"), ("fees.html", "<h1>Fees</h1><pre>{}</pre>")])
@pytest.mark.parametrize("between", [" ........ ", ": "])
def test_prices_typed_one_under_another_keep_their_own_labels(name, page, between):
    prices = [("Draft", "$8"), ("Stopped check", "$5"), ("Copy", "$4")]
    found = texts(page.format("\n".join(map(between.join, prices))), name)
    assert [(text.split()[0].strip(":"), text.split()[-1]) for text in found] == [
        (label.split()[0], price) for label, price in prices
    ]


def test_two_tables_that_share_their_lines_come_apart():
    text = "|Service|Fee|Service|Fee|\n|-|-|-|-|\n|Draft|$7|Money order|$4|\n|Wire|$25|||"
    assert texts(text) == ["Draft: $7", "Wire: $25", "Money order: $4"]


def test_each_priced_group_of_a_nested_list_is_a_clause_unless_they_are_joint_conditions():
    groups = "- Internal\n  - Daily limit: $900\n  - Arrives at once\n- External\n  - Daily limit: $500"
    assert texts(f"Transfers:\n\n{groups}") == [
        "Transfers: Internal: Daily limit: $900; Arrives at once",
        "Transfers: External: Daily limit: $500",
    ]
    assert len(texts(f"You must keep within both:\n\n{groups}")) == 1


def test_a_closing_list_holds_the_notes_only_if_each_of_its_numbers_is_cited():
    text = "A draft costs $7.¹\n\n## Ordering\n\nOrder at any branch.\n\n1. Students pay nothing."
    assert read(text).clauses[0].notes == ("Students pay nothing.",)
    assert read(f"{text}\n2. Bring your passport.").clauses[0].notes == ()


def test_named_tiers_head_their_columns():
    table = "|Balance|Silver: below Rs.500|Gold: above Rs.500|\n|-|-|-|\n|Rate|1.5%|2.5%|"
    assert texts(table) == ["Rate: Silver: below Rs.500: 1.5%; Gold: above Rs.500: 2.5%"]


@pytest.mark.parametrize("fact", ["$200 cash bonus", "Fee $5", "0% fees"])
def test_a_heading_that_states_a_price_is_kept_though_nothing_is_under_it(fact):
    assert texts(f"## Savings\n\n### {fact}\n\n### 1.10 Reserved\n\n## Loans\n\nAsk us.") == [fact, "Ask us."]
