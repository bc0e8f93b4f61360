import pytest
from reportlab.platypus import Spacer, Table

from tests.support.pdfs import Drawing, body, clauses, flowed, heading

NOTES = ["Other banks may charge you too.", "$0 for students under 24."]


@pytest.mark.parametrize("labels", ["12", "ab"])
@pytest.mark.parametrize("note_size", [7, 9])
@pytest.mark.parametrize("scale", [0.7, 0.9, 1])
@pytest.mark.parametrize("label", ["{raised} ", "{raised}", "{plain} ", "{plain}. "])
def test_a_raised_mark_of_any_size_leaves_its_price_and_finds_its_note(label, scale, note_size, labels):
    def up(text, size):
        return f"<super size={size * scale:.1f} rise={size * 0.35:.1f}>{text}</super>"

    prices = [[body("Cash machine"), body("$4" + up(labels[0], 9))], [body("Upkeep"), body("$13" + up(labels[1], 9))]]
    notes = [
        body(label.format(raised=up(own, note_size), plain=own) + note, fontSize=note_size)
        for own, note in zip(labels, NOTES, strict=True)
    ]
    between = [heading("Applying"), body("Bring your passport to any of our branches."), Spacer(1, 20)]
    found = clauses(flowed([Table(prices, [200, 100]), *between, *notes]))
    assert [(clause.text, *clause.notes) for clause in found] == [
        ("Cash machine: $4", NOTES[0]),
        ("Upkeep: $13", NOTES[1]),
        ("Bring your passport to any of our branches.",),
    ]


def test_a_note_set_tight_under_the_last_row_is_no_part_of_its_label():
    page = Drawing()
    page.rows([50, 300], 100, [["Cash machine abroad", "$4"], ["Monthly upkeep", "$13"], ["Check copy", "$5"]])
    page.text(310.2, 96.5, "a", size=6)
    page.text(50, 134, f"a {NOTES[0]}", size=7)
    found = clauses(page.pdf())
    assert [(clause.text, *clause.notes) for clause in found[::2]] == [
        ("Cash machine abroad: $4", NOTES[0]),
        ("Check copy: $5",),
    ]
