import subprocess
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.language.messages import Counted, Listing, Message, Percent
from counterfoil.language.voice import Voice

EXTRACT = Path(__file__).parents[2] / "scripts" / "extract_messages.py"
SOURCE = """
from counterfoil.language.messages import Counted, Message
Message("Hello, {name}.", name=name), Message("Bye, {name}.", name=name), Message("Untranslated.")
Counted("{count} card", "{count} cards", count=count)
"""


@pytest.mark.parametrize(
    ("argument", "wanted"),
    [
        (Money(150050, "GBP"), "£1,500.50"),
        (date(2026, 10, 4), "4 October 2026"),
        (Period.month_of(date(2026, 9, 9)), "September 2026"),
        (Period(date(2026, 10, 1), date(2026, 10, 18)), "1–18 October 2026"),
        (Period(date(2025, 12, 20), date(2026, 1, 2)), "20 December 2025 – 2 January 2026"),
        (Period(date(2025, 1, 1), date(2025, 12, 31)), "2025"),
        (Percent(Decimal("4.125")), "4.125%"),
        (Decimal("1234.56789"), "1,234.56789"),
        (Listing([2026, 12000, Message("{n} more", n=3)], either=True), "2026, 12,000 or 3 more"),
        (Counted("{count} card", "{count} cards", count=1), "1 card"),
        (Message("Paid {to}.", to="{to} {0.__class__} %s"), "Paid {to} {0.__class__} %s."),
    ],
)
def test_writes_each_kind_of_value(argument, wanted):
    assert Voice("en", "en_GB").say(argument) == wanted


def test_words_follow_the_reader_and_figures_the_bank():
    said = Voice("es", "en_US").say(Listing([Money(150050, "USD"), date(2026, 10, 4)]))
    assert said == "$1,500.50 y 4 de octubre de 2026"


def test_extracted_templates_are_translated_and_gaps_fall_back_to_english(tmp_path):
    def extract(*arguments):
        command = [sys.executable, EXTRACT, "--package", tmp_path, *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    catalogue = tmp_path / "language" / "catalogues" / "es.po"
    catalogue.parent.mkdir(parents=True)
    (tmp_path / "skill.py").write_text(SOURCE)
    extract("es")
    catalogue.write_text(
        catalogue.read_text()
        .replace('Hello, {name}."\nmsgstr ""', 'Hello, {name}."\nmsgstr "Hola, {name}."')
        .replace('Bye, {name}."\nmsgstr ""', 'Bye, {name}."\nmsgstr "Adios, {nombre}."')
        .replace('[0] ""', '[0] "{count} tarjeta"')
        .replace('] ""', '] "{count} tarjetas"')
    )
    extract()
    voice = Voice("es", "es_ES", catalogues=catalogue.parent)
    assert voice.say(Message("Hello, {name}.", name="Ana")) == "Hola, Ana."
    assert voice.say(Counted("{count} card", "{count} cards", count=2)) == "2 tarjetas"
    assert voice.say(Message("Bye, {name}.", name="Ana")) == "Bye, Ana."
    assert voice.say(Message("Untranslated.")) == "Untranslated."
    assert extract("--check").stderr == "es: placeholders differ: Bye, {name}.\nes: not translated: Untranslated.\n"
