import io

import pytest

from counterfoil.base.errors import Invalid
from counterfoil.base.text_files import decode, read_rows, stream_rows

WESTERN = "Frais d’opération: £5 – 3 € à la journée\nÜberweisung\n"
CYRILLIC = "Плата за обслуживание счёта списывается в последний день каждого месяца.\n" * 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end_reads_the_same(encoding, line_end):
    assert decode(WESTERN.replace("\n", line_end).encode(encoding)) == WESTERN


def test_another_scripts_code_page_is_detected():
    assert decode(CYRILLIC.encode("cp1251")) == CYRILLIC


@pytest.mark.parametrize("name", ["£5", "CAFÉ ROUGE", "O’Brien", "Müller – €3", "¥500", "Søren", "naïve", "½ price"])
@pytest.mark.parametrize("earlier_rows", [0, 150_000])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_single_accent_or_sign_is_read_rightly_wherever_it_stands(name, earlier_rows, encoding):
    text = "id,merchant\n" + "1,TESCO\n" * earlier_rows + f"2,{name}\n"
    assert decode(text.encode(encoding)) == text


def test_text_that_breaks_its_own_encoding_is_refused():
    with pytest.raises(Invalid, match="mixes encodings"):
        decode("1,Café Nero\n".encode() * 20_000 + "2,£5\n".encode("cp1252"))


@pytest.mark.parametrize("padding", [b"\x1a", bytes(50)])
def test_what_old_systems_put_after_the_last_line_is_dropped(padding):
    assert decode("1,£5\r".encode("cp1252") + b"2,Tesco\r" + padding) == "1,£5\n2,Tesco\n"


def test_a_web_pages_own_word_on_its_code_page_counts():
    page = '<meta charset="iso-8859-15"><p>5 €'
    assert decode(page.encode("iso-8859-15")) == page


def test_rows_are_streamed_without_holding_the_file():
    file = io.BytesIO("1,Café Nero,£5\n".encode("cp1252") * 400_000)
    rows = stream_rows(file)
    assert next(rows) == (1, ["1", "Café Nero", "£5"])
    assert file.tell() < len(file.getvalue()) / 2


def test_binary_data_is_refused():
    with pytest.raises(Invalid, match="not a text file"):
        decode(bytes(range(128)) * 3)


@pytest.mark.parametrize("delimiter", [";", "\t", "|"])
def test_decimal_commas_do_not_hide_the_delimiter(delimiter):
    text = "Fees, 2026\n\nitem;fee\nWire, abroad;2,50\nDraft;1,00\n".replace(";", delimiter)
    assert read_rows(text)[1:] == [(3, ["item", "fee"]), (4, ["Wire, abroad", "2,50"]), (5, ["Draft", "1,00"])]


def test_rows_keep_their_line_numbers_after_a_sep_line_and_a_cell_of_two_lines():
    assert read_rows('sep=;\na;"b\nc"\n;\n d ; e,f\n') == [(2, ["a", "b\nc"]), (5, ["d", "e,f"])]


def test_a_quote_that_is_never_closed_is_named():
    with pytest.raises(Invalid, match="Line 2"):
        read_rows('a,b\nc,"d\ne,f\ng,h\n')
