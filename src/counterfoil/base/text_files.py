"""Text and CSV files as people save them: in any common encoding, with any line ends and delimiter."""

import codecs
import csv
import io
import re
import unicodedata
from collections import Counter
from itertools import islice

from counterfoil.base.errors import Invalid

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b]")
_FOREIGN_RUN = re.compile(rb"[\x80-\xff]{3,}")
_ODD_IN_A_WORD = re.compile(r"[^\W\d_][¡-¬®-³µ¶¸-¿‚ƒ„†‡ˆ‰‹›˜][^\W\d_]|[a-z][À-ÞŽŠŒŸ]")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_DELIMITERS = "\t;,|"
_SNIFFED_ROWS = 200


def decode(data: bytes) -> str:
    """The file's text, with "\\n" for line ends and accents composed."""
    text = _characters(data).rstrip("\x1a\x00").replace("\ufeff", "")
    if len(_CONTROLS.findall(text)) > len(text) // 100:
        raise Invalid("This is not a text file. Save it as UTF-8 text and try again.")
    return unicodedata.normalize("NFC", _CONTROLS.sub("", text).replace("\r\n", "\n").replace("\r", "\n"))


def read_rows(text: str) -> list[tuple[int, list[str]]]:
    """Each row that holds something, with the line it starts on and its cells stripped."""
    declared = _SEPARATOR_LINE.match(text)
    if declared:
        text = text[declared.end() - 1 :]
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda candidate: _regularity(text, candidate))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                rows.append((line, cells))
            start, line = line, reader.line_num + 1
    except csv.Error as error:
        raise Invalid(f"Line {line} can't be read as CSV ({error}). Look for a quote that is never closed.") from error
    if rows and line - start > 1 and text.count('"') % 2 and not text.rstrip().endswith('"'):
        raise Invalid(f"Line {start} opens a quote that is never closed. Close it, or remove it.")
    return rows


def _characters(data: bytes) -> str:
    declared = next((encoding for mark, encoding in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    try:
        return data.decode(declared or _unmarked_utf16(data) or "utf-8")
    except UnicodeDecodeError as error:
        if declared:
            raise Invalid(f"The text is damaged at byte {error.start}. Save it again as UTF-8.") from error
    return _legacy(data)


def _unmarked_utf16(data: bytes) -> str | None:
    even, odd = data[0:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) > min(len(data), 2000) // 8 and min(even, odd) * 10 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _legacy(data: bytes) -> str:
    """Windows' Western code page unless it reads as nonsense: on a few accents, a detector's guess is worse."""
    for encoding in ("cp1252", "mac-roman"):
        text = data.decode(encoding, errors="replace")
        if "\ufffd" not in text and not _FOREIGN_RUN.search(data) and not _ODD_IN_A_WORD.search(text):
            return text
    from charset_normalizer import from_bytes

    guess = from_bytes(data).best()
    if guess is None:
        raise Invalid("This is not a text file, or its encoding is unknown. Save it as UTF-8 text and try again.")
    return str(guess)


def _regularity(text: str, delimiter: str) -> float:
    """The share of rows that have the commonest width. Ties go to the rarer delimiter, since prose has commas."""
    try:
        rows = list(islice(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), _SNIFFED_ROWS))
    except csv.Error:
        return 0
    filled = [row for row in rows if any(row)]
    widths = Counter(len(row) for row in filled if len(row) > 1)
    if not widths:
        return 0
    commonest = widths.most_common(1)[0][1]
    return (commonest + widths.total()) / len(filled)
