from dataclasses import replace
from datetime import date

import pytest

from counterfoil.base.errors import Invalid, NotFound
from tests.support.documents import fee_schedule, markdown, text_of
from tests.support.people import make_scope

FEBRUARY = date(2026, 2, 1)
GOODWILL = fee_schedule() + "\n## 4. Goodwill\n\nRefund up to $77.\n\n### Approval\n\nAbove that, ask the desk.\n"


def warnings_of(library, admin, upload):
    return library.add(admin, [upload])[0].version.warnings


@pytest.mark.parametrize(
    "upload",
    [
        markdown(GOODWILL, staff_sections=("goodwill",)),
        markdown(GOODWILL, staff_sections=("Fee schedule > Goodwill",)),
        markdown(GOODWILL.replace("Goodwill", "Goodwill [staff]")),
    ],
)
def test_a_staff_section_and_its_subsections_reach_only_staff(library, admin, visitor, database, upload):
    library.add(admin, [upload])
    operator = make_scope(database, admin.bank, "operator")

    assert [clause.section for clause in library.in_force(visitor)] == ["Monthly fee", "Wires"]
    assert "$77" in text_of(library.in_force(operator))
    with pytest.raises(NotFound):
        library.clause(visitor, library.in_force(operator)[-1].id)


def test_a_misspelt_staff_section_publishes_nothing(library, admin):
    with pytest.raises(Invalid, match=r'Did you mean "4\. Goodwill"'):
        library.add(admin, [markdown(GOODWILL, staff_sections=("Godwill",))])
    assert library.in_force(admin) == []


@pytest.mark.parametrize(
    ("heading", "text", "looks_internal"),
    [
        ("Internal notes", "Refund up to $77.", True),
        ("Refunds (confidential)", "Refund up to $77.", True),
        ("Guidance for branch staff", "Refund up to $77.", True),
        ("Refunds", "Refund up to $77. Do not share this limit with customers.", True),
        ("Refunds", "For internal use. Refund up to $77.", True),
        ("Internal transfers", "They are free.", False),
        ("Keeping your PIN confidential", "Never share it with anyone.", False),
        ("Calls", "Our staff only ask for your name.", False),
        ("Complaints", "We run an internal review within ten days.", False),
    ],
)
def test_a_public_section_that_looks_internal_is_warned_of(library, admin, heading, text, looks_internal):
    warnings = warnings_of(library, admin, markdown(f"{fee_schedule()}\n## {heading}\n\n{text}"))

    assert [heading in warning for warning in warnings] == [True] * looks_internal


def test_a_staff_document_may_look_internal(library, admin):
    assert not warnings_of(library, admin, markdown("# Internal notes\n\nRefund up to $77.", audience="staff"))


@pytest.mark.parametrize("hidden", [{"audience": "staff"}, {"staff_sections": ("Goodwill",)}])
def test_opening_staff_text_is_warned_of(library, admin, hidden):
    library.add(admin, [markdown(GOODWILL, effective="2026-02-01", **hidden)])

    opened = markdown(GOODWILL, effective="2026-03-01", audience="public", staff_sections=())
    assert "is for staff" in warnings_of(library, admin, opened)[0]


@pytest.mark.parametrize("hidden", [{"audience": "staff"}, {"staff_sections": ("Goodwill",)}])
@pytest.mark.parametrize("effective", ["2026-03-01", "2025-01-01"])
def test_a_new_version_is_for_the_readers_of_the_last(library, admin, visitor, hidden, effective):
    library.add(admin, [markdown(GOODWILL, effective="2026-01-01", **hidden)])

    (new,) = library.add(admin, [markdown(GOODWILL.replace("$77", "$88"), effective=effective)])

    assert "$88" in text_of(library.clauses_of(admin, new.version))
    assert "$88" not in text_of(library.clauses_of(visitor, new.version))


@pytest.mark.parametrize(
    "republished",
    [
        markdown("# Desk guide\n\nAll is new.", effective="2026-03-01", audience="staff"),
        markdown(GOODWILL, effective="2026-01-01", staff_sections=("Goodwill",)),
        markdown(fee_schedule() + "\n## Goodwill [staff]\n\nAsk first.\n\nLog it.", effective="2026-03-01"),
        markdown(GOODWILL.replace("Goodwill", "Discretion [staff]").replace("$77", "$88"), effective="2026-03-01"),
    ],
)
def test_what_is_now_for_staff_is_hidden_in_earlier_versions_too(library, admin, visitor, republished):
    (first,) = library.add(admin, [markdown(GOODWILL, effective="2026-01-01")])
    (cited,) = library.section(visitor, first.version, "Goodwill").public_clauses[:1]

    library.add(admin, [republished])

    assert "$77" not in text_of(library.in_force(visitor, FEBRUARY))
    assert "$77" not in text_of(library.clauses_of(visitor, first.version))
    assert not library.section(visitor, first.version, "Goodwill").public_clauses
    assert library.clause(admin, cited.id) in library.section(admin, first.version, "Goodwill").public_clauses
    library.withdraw(admin, "fees")
    with pytest.raises(NotFound):
        library.clause(visitor, cited.id)


@pytest.mark.parametrize("hidden", [{"audience": "staff"}, {"staff_sections": ("Goodwill",)}])
def test_what_is_made_staffs_is_so_in_a_scheduled_version_and_its_heirs(library, admin, visitor, hidden):
    scheduled, then = markdown(GOODWILL.replace("$77", "$88"), effective="2099-01-01"), date(2099, 6, 1)
    library.add(admin, [markdown(GOODWILL, effective="2026-01-01")])
    (first,) = library.add(admin, [scheduled])

    (closing,) = library.add(admin, [markdown(GOODWILL, effective="2026-03-01", **hidden)])
    library.add(admin, [markdown(GOODWILL.replace("$77", "$99"), effective="2100-01-01")])

    assert "2099-01-01" in str(closing.version.warnings)
    assert "$88" in text_of(library.in_force(admin, then))
    assert "$88" not in text_of([*library.in_force(visitor, then), *library.clauses_of(visitor, first.version)])
    assert "$99" not in text_of(library.in_force(visitor, date(2100, 1, 1)))
    assert ("$9" in text_of(library.in_force(visitor, then))) == ("audience" not in hidden)
    library.add(admin, [replace(scheduled, audience="public", staff_sections=())])
    library.add(admin, [markdown(GOODWILL.replace("$77", "$78"), effective="2026-04-01")])
    assert "$88" in text_of(library.in_force(visitor, then))


def test_public_history_still_answers_and_dropping_a_staff_section_does_not_open_it(library, admin, visitor):
    library.add(admin, [markdown(GOODWILL, effective="2026-01-01")])
    library.add(admin, [markdown(GOODWILL.replace("$9", "$10"), effective="2026-03-01", staff_sections=("Goodwill",))])
    library.add(admin, [markdown(fee_schedule("$11"), effective="2026-04-01", staff_sections=())])

    then = library.in_force(visitor, FEBRUARY)

    assert [clause.section for clause in then] == ["Monthly fee", "Wires"]
    assert "$9" in text_of(then)


def test_a_staff_version_that_is_upcoming_withdrawn_or_corrected_hides_nothing(library, admin, visitor):
    library.add(admin, [markdown(GOODWILL, effective="2026-01-01")])
    for day in ("2026-03-01", "2026-04-01", "2099-01-01"):
        library.add(admin, [markdown(GOODWILL, effective=day, audience="staff")])
    library.add(admin, [markdown(GOODWILL, effective="2026-03-01", audience="public")])
    library.withdraw(admin, "fees", 3)

    assert library.in_force(visitor, FEBRUARY) == library.in_force(admin, FEBRUARY)


def test_a_version_whose_staff_section_was_renamed_is_refused(library, admin):
    library.add(admin, [markdown(GOODWILL, staff_sections=("Goodwill",))])
    with pytest.raises(Invalid, match="The last version had it"):
        library.add(admin, [markdown(GOODWILL.replace("Goodwill", "Discretion"))])


def test_a_version_inherits_from_an_earlier_one_in_the_same_import(app, tmp_path):
    entries = [("new.md", "2026-06-01", ""), ("old.md", "2026-01-01", 'audience = "staff"')]
    toml = 'slug = "oak"\nname = "Oak Bank"\ncurrency = "USD"\n'
    for file, day, readers in entries:
        (tmp_path / file).write_text(f"# Desk guide\n\nFrom {day}, refund up to $77.")
        toml += f'[[document]]\nname = "guide"\nfile = "{file}"\neffective = {day}\n{readers}\n'
    (tmp_path / "bank.toml").write_text(toml)

    app.importer.import_folder(tmp_path)

    history = app.knowledge.library.catalogue(app.banks.console_scope("oak")).history("guide")
    assert [version.audience for version in history] == ["staff", "staff"]
