from string import Formatter

import pytest
from babel.messages.pofile import read_po

from counterfoil.language.messages import Counted, Message
from counterfoil.language.voice import CATALOGUES, Voice


@pytest.fixture(scope="module", params=sorted(CATALOGUES.glob("*.po")), ids=lambda path: path.stem)
def catalogue(request):
    with request.param.open("rb") as file:
        return read_po(file, locale=request.param.stem)


def forms(catalogue):
    """Each English template with its translation. The first form is the singular, and every other a plural."""
    for entry in filter(lambda entry: entry.id, catalogue):
        if entry.pluralizable:
            singular, plural = entry.id
            yield from zip([singular] + [plural] * (catalogue.num_plurals - 1), entry.string, strict=True)
        else:
            yield entry.id, entry.string


def placeholders(template):
    return sorted(field[1:] for field in Formatter().parse(template) if field[1] is not None)


def digits(template):
    return [character for text, *_ in Formatter().parse(template) for character in text if character.isdigit()]


def test_every_entry_is_translated(catalogue):
    assert len(catalogue) > 0
    assert [english for english, translated in forms(catalogue) if not translated] == []
    assert [entry.id for entry in catalogue if entry.fuzzy] == []


def test_a_translation_keeps_exactly_its_placeholders(catalogue):
    assert [english for english, own in forms(catalogue) if placeholders(own) != placeholders(english)] == []


def test_a_translation_adds_no_digit(catalogue):
    assert [english for english, own in forms(catalogue) if digits(own) != digits(english)] == []


def test_the_header_says_that_a_model_translated_it(catalogue):
    assert "model-translated" in catalogue.header_comment


@pytest.mark.parametrize(
    ("count", "said"), [(0, "0 meses"), (1, "1 mes"), (2, "2 meses"), (1_000_000, "1.000.000 de meses")]
)
def test_spanish_picks_among_its_three_plural_forms(count, said):
    assert Voice("es", "es_ES").say(Counted("{count} month", "{count} months", count=count)) == said


@pytest.mark.parametrize(("language", "button"), [("es", "Aprobar"), ("bn", "অনুমোদন করুন")])
def test_the_approve_button_is_called_what_the_pages_call_it(language, button):
    assert button in Voice(language, "en_US").say(Message("Nothing changes until you press Approve."))
