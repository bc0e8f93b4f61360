import pytest

from counterfoil.language.scripts import LanguageCheck, check_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("how much is in my savings", "en"),
        ("what did I spend at La Casa del Sol", "en"),
        ("what is this charge from 東京 on my card", "en"),
        ("¿Cuál es mi saldo?", "es"),
        ("quiero bloquear la tarjeta", "es"),
        ("আমার savings account এ কত আছে", "bn"),
        ("necesito una tarjeta nueva, la mía está rota", "es"),
        ("cuanto gaste en comida la semana pasada", "es"),
        ("Какой у меня баланс?", None),
        ("我的余额", None),
        ("quel est le solde de mon compte", None),
        ("Wie hoch ist mein Kontostand?", None),
        ("qual é o saldo da minha conta", None),
        ("geçen ay ne kadar harcadım", None),
        ("tôi muốn gặp nhân viên", None),
        ("ile wydałem w zeszłym miesiącu", None),
        ("যৌথ", "bn"),
        ("amar card ta hariye geche", None),
    ],
)
def test_tells_the_language(text, language):
    assert check_language(text, ["en", "es", "bn"]) == LanguageCheck(language, sure=True)


@pytest.mark.parametrize("text", ["¿Cuál es mi saldo?", "আমার ব্যালেন্স কত"])
def test_a_language_that_this_bank_does_not_list_is_turned_away(text):
    assert check_language(text, ["en"]).language is None


@pytest.mark.parametrize("text", ["ok", "250", "২৫০", "", "👍", "no", "[card ending 2748]", "Pret a Manger", "balnce"])
def test_no_signal_leaves_the_conversation_its_language(text):
    assert check_language(text, ["es", "en"]) == LanguageCheck("es", sure=False)


@pytest.mark.parametrize(
    "text",
    [
        "wat iz mi balnce",
        "spending at el pollo loco",
        "La Casa del Sol",
        "branch in los angeles",
        "visa promo extra info",
        "zara costa tesco asda",
        "tikka masala refund",
        "la fitness de anza refund",
    ],
)
def test_typos_and_names_are_not_turned_away(text):
    assert check_language(text, ["en"]).language == "en"


def test_a_listed_language_is_known_with_no_list_of_its_words():
    assert check_language("ile mam na koncie i jak to sprawdzić", ["en", "pl"]) == LanguageCheck("pl", sure=True)


def test_two_listed_languages_of_one_script_are_told_apart():
    asked = ("Сколько денег у меня на счёте?", "Скільки грошей у мене на рахунку?")
    assert [check_language(text, ["ru", "uk"]).language for text in asked] == ["ru", "uk"]


@pytest.mark.parametrize(
    ("text", "language"), [("да", "ru"), ("帮助", "zh"), ("カードを止めて", "ja"), ("شکریہ", "ur")]
)
def test_one_word_in_a_listed_languages_script_is_enough(text, language):
    assert check_language(text, ["en", "grc", language]) == LanguageCheck(language, sure=True)


def test_plain_english_loads_no_model(monkeypatch):
    monkeypatch.delattr("counterfoil.language.scripts._model")
    for text in ("balance", "what did I spend at costco last month", "move $50 to savings"):
        assert check_language(text, ["en", "es"]).language == "en"
