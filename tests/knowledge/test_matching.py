from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.matching import compare


def version(name, *lines):
    """Each line is a text, or a section and its text. Clauses are numbered as they come."""
    lines = [line if isinstance(line, tuple) else ("Terms", line) for line in lines]
    return [
        Clause(f"{name}{n}", name, "terms", "T", date(2026, 1, 1), n, "public", text, (section,), number=f"1.{n}")
        for n, (section, text) in enumerate(lines)
    ]


def changes(old, new):
    return [change for change in compare(version("old", *old), version("new", *new)) if change.alters_meaning]


def test_an_insertion_only_renumbers_what_follows_and_the_references_to_it():
    old = ["We may close an idle account.", "See clause 1.0 on notice."]
    new = ["You must be a resident.", "We may close an idle account.", "See clause 1.1 on notice."]

    assert [one.kind for one in compare(version("a", *old), version("b", *new))] == ["added", *["renumbered"] * 2]


def test_prices_come_first_then_other_figures_then_words():
    old = ["Write to us or call us to end it.", "We reply within 15 days.", "A copy costs $2.50, or $4 by post."]
    new = ["Write to us and call us to end it.", "We reply within 10 days.", "A copy costs $3, or $4 by post."]

    assert [(one.kind, one.old_figures, one.new_figures) for one in changes(old, new)] == [
        ("figures", ("$2.50",), ("$3",)),
        ("figures", ("15",), ("10",)),
        ("wording", (), ()),
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [("$1.50", "$150"), ("$1.50", "$1.05"), ("$5 or $6", "$6 or $5"), ("5%", "$5"), ("£5", "€5"), ("0.250%", "250%")],
)
def test_figures_that_look_alike_are_told_apart(old, new):
    assert [one.kind for one in changes([f"The charge is {old}."], [f"The charge is {new}."])] == ["figures"]


def test_a_figure_spelt_another_way_is_not_a_new_figure():
    assert "figures" not in [one.kind for one in changes(["Keep $1,500.00 in it."], ["Keep $1500 in it."])]


def test_the_same_words_in_another_section_do_not_hide_a_change():
    old = [("Statements", "No charge."), ("Cheques", "No charge.")]
    new = [("Statements", "$2 each."), ("Cheques", "No charge.")]

    assert [(one.old.section, one.new.text) for one in changes(old, new)] == [("Statements", "$2 each.")]


def test_a_clause_that_gains_sentences_is_the_same_clause():
    first = "You may complain to any branch."
    longer = f"{first} We answer in writing, and tell you how to reach the ombudsman if you still disagree with us."

    assert [one.kind for one in changes([first, "Calls are recorded."], [longer, "Calls are recorded."])] == ["wording"]


def test_table_rows_are_matched_by_their_labels():
    def rows(name, *cells):
        clauses = version(name, *(f"{term}: {rate}" for term, rate in cells))
        return [
            replace(one, cells=(("Term", row[0]), ("Rate", row[1]))) for one, row in zip(clauses, cells, strict=True)
        ]

    old = rows("old", ("12 months", "3%"), ("24 months", "4%"))
    new = rows("new", ("6 months", "3%"), ("12 months", "4%"), ("24 months", "5%"))

    assert [(one.old_figures, one.new_figures) for one in compare(old, new)[:2]] == [
        (("3%",), ("4%",)),
        (("4%",), ("5%",)),
    ]


TEXTS = st.lists(
    st.lists(st.sampled_from(["we", "charge", "$5", "$6", "fee", "—"]), max_size=6).map(" ".join), max_size=8
)


@given(TEXTS, TEXTS)
def test_no_clause_is_lost_or_used_twice(old, new):
    found = compare(version("old", *old), version("new", *new))
    ids = [clause.id for change in found for clause in (change.old, change.new) if clause]
    kinds = [change.kind for change in found]

    assert len(ids) == len(set(ids))
    assert kinds.count("added") - kinds.count("removed") == len(new) - len(old)
    assert not compare(version("old", *old), version("same", *old))
