import pytest

from counterfoil.base.errors import Invalid
from counterfoil.knowledge.uploads import Upload
from tests.support.documents import markdown, text_of
from tests.support.pdfs import body, flowed, heading

PUBLIC, SECRET, LATER = "A wire costs $30.", "The override limit is $77.", "Branches open at nine."


def story(staff, inside, after):
    return [("Wires", PUBLIC), (staff, "Use your judgement."), (inside, SECRET), (after, LATER)]


def pdf(sections, **options):
    parts = [part for title, text in sections for part in (heading(title), body(text))]
    return Upload("guide", "guide.pdf", flowed(parts), **options)


def plain_text(sections, **options):
    return Upload("guide", "guide.txt", "\n\n".join(map("\n\n".join, sections)).encode(), **options)


def bold_html(sections, **options):
    page = "".join(f"<p><b>{title}</b></p><p>{text}</p>" for title, text in sections)
    return Upload("guide", "guide.html", page.encode(), **options)


@pytest.fixture
def publish(library, admin, visitor):
    def published(upload):
        version = library.add(admin, [upload])[0].version
        return text_of(library.in_force(visitor)), " ".join(version.warnings)

    return published


@pytest.mark.parametrize("made", [pdf, plain_text, bold_html])
@pytest.mark.parametrize(("name", "named"), [("Goodwill [staff]", None), ("Goodwill", ("Goodwill",))])
def test_where_the_end_is_in_doubt_the_rest_is_for_staff_until_an_admin_says(publish, made, name, named):
    sections = story(name, "Override limits", "Opening hours")

    shown, warning = publish(made(sections, staff_sections=named))
    assert (shown, '"Goodwill .. Override limits"' in warning) == (PUBLIC, True)

    shown, warning = publish(made(sections, staff_sections=("Goodwill .. Opening hours",)))
    assert (shown, "doesn't show" in warning) == (f"{PUBLIC} {LATER}", False)


@pytest.mark.parametrize(
    ("inside", "after", "is_sure"),
    [("Override limits", "3. Opening hours", True), ("1. Check the limits", "3. Refund it", False)],
)
def test_the_next_number_ends_it_unless_steps_are_counted_inside(publish, inside, after, is_sure):
    shown, _ = publish(pdf(story("2. Goodwill [staff]", inside, after)))
    assert (SECRET in shown, LATER in shown) == (False, is_sure)


def test_a_marked_heading_with_nothing_directly_under_it_still_counts(publish):
    parts = [heading("Wires"), body(PUBLIC), heading("Guidance [staff]"), heading("Override limits"), body(SECRET)]
    assert publish(Upload("guide", "guide.pdf", flowed(parts)))[0] == PUBLIC


def test_a_heading_that_the_file_declares_is_a_sure_end(publish):
    shown, warning = publish(markdown(f"## Goodwill [staff]\n\n{SECRET}\n\n## Opening hours\n\n{LATER}"))
    assert (shown, warning) == (LATER, "")


def test_an_end_that_is_not_there_publishes_nothing(publish):
    with pytest.raises(Invalid, match='Did you mean "Opening hours"'):
        publish(plain_text(story("Goodwill", "Limits", "Opening hours"), staff_sections=("Goodwill .. Openin hours",)))


def test_public_text_after_a_staff_section_never_shows_that_sections_heading(library, admin, visitor):
    parts = [heading("Goodwill", fontSize=16), body(SECRET), heading("Opening hours"), body(LATER)]
    story = [heading("Wires", fontSize=16), body(PUBLIC), *parts]
    library.add(admin, [Upload("guide", "guide.pdf", flowed(story), staff_sections=("Goodwill .. Opening hours",))])
    assert [clause.cite().place for clause in library.in_force(visitor)] == ["Wires", "Wires, Opening hours"]


@pytest.mark.parametrize("made", [pdf, bold_html])
def test_a_marker_in_white_still_counts(publish, made):
    sections = [("Wires", PUBLIC), ('Goodwill <font color="white">[staff]</font>', SECRET)]
    assert publish(made(sections))[0] == PUBLIC


def test_a_group_of_indented_rows_can_be_named(publish):
    rows = "|Service|Fee|\n|-|-|\n|Goodwill||\n|&nbsp;&nbsp;Override|$77|\n|Wire|$30|"
    assert publish(Upload("guide", "guide.md", rows.encode(), staff_sections=("Goodwill",)))[0] == "Wire: $30"


def test_a_title_over_several_titled_tables_keeps_them_all(publish):
    rows = "Goodwill,\nService,Fee\nRefund,$5\nOverrides,\nService,Limit\nManager,$77\n"
    assert publish(Upload("guide", "guide.csv", rows.encode(), staff_sections=("Goodwill",)))[0] == ""
