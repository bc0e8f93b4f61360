"""Text and CSV files as people save them: in any common encoding, with any line ends and delimiter."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import BinaryIO

from counterfoil.base.errors import Invalid
from counterfoil.base.patterns import regex

_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman", "cp1250",
    "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "cp932", "cp949", "gb18030", "big5", "euc-jp",
    "koi8-r", "iso8859-2", "iso8859-5", "iso8859-7", "iso8859-15",
)  # fmt: skip
_HEAD_START = {"cp1252": 0.1}
"""On a few accents chardet's first guess is often wrong, and Windows' Western code page is by far the likeliest."""
_NO_TEXT = "This is not a text file. Save it as UTF-8 text and try again."
_CONTROLS = regex(r"[\x00-\x08\x0e-\x1b]")
_SEPARATOR_LINE = regex(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_DELIMITERS = "\t;,|"
_SNIFFED_ROWS, _SNIFFED_LINES = 200, 1000
_HEAD, _SAMPLE, _PIECE = 4000, 100_000, 1 << 20


def decode(data: bytes) -> str:
    """The file's text, with "\\n" for line ends and accents composed."""
    return "".join(_lines(io.BytesIO(data)))


def read_rows(text: str) -> list[tuple[int, list[str]]]:
    """Each row that holds something, with the line it starts on and its cells stripped."""
    return list(_rows(io.StringIO(text)))


def stream_rows(file: BinaryIO) -> Iterator[tuple[int, list[str]]]:
    """As `read_rows`, for a file of any size."""
    return _rows(_lines(file))


def _lines(file: BinaryIO) -> Iterator[str]:
    text = io.TextIOWrapper(file, _encoding_of(file))
    try:
        while piece := "".join(text.readlines(_PIECE)):
            piece = piece.rstrip("\x1a\x00").replace("\ufeff", "")
            if len(_CONTROLS.findall(piece)) > len(piece) // 100:
                raise Invalid(_NO_TEXT)
            yield from io.StringIO(unicodedata.normalize("NFC", _CONTROLS.sub("", piece)))
    except UnicodeDecodeError as error:
        raise Invalid("The text is damaged, or mixes encodings. Save it again as UTF-8.") from error


def _rows(lines: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
    head = list(islice(lines, _SNIFFED_LINES))
    if declared := head and _SEPARATOR_LINE.match(head[0]):
        head[0] = "\n"
    delimiter = declared[1] if declared else max(_DELIMITERS, key=partial(_regularity, "".join(head)))
    quotes, last = 0, ""

    def watched() -> Iterator[str]:
        nonlocal quotes, last
        for text in chain(head, lines):
            quotes, last = quotes + text.count('"'), text if text.strip() else last
            yield text

    reader = csv.reader(watched(), delimiter=delimiter, skipinitialspace=True)
    start = line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield line, cells
            start, line = line, reader.line_num + 1
    except csv.Error as error:
        raise Invalid(f"Line {line} can't be read as CSV ({error}). Look for a quote that is never closed.") from error
    if line - start > 1 and quotes % 2 and not last.rstrip().endswith('"'):
        raise Invalid(f"Line {start} opens a quote that is never closed. Close it, or remove it.")


def _encoding_of(file: BinaryIO) -> str:
    from chardet import detect_all

    guesses = detect_all(_telling_part(file), ignore_threshold=True, include_encodings=_ENCODINGS, compat_names=False)
    best = max(guesses, key=lambda guess: guess["confidence"] + _HEAD_START.get(guess["encoding"] or "", 0))
    if best["encoding"] is None:
        raise Invalid(_NO_TEXT)
    return best["encoding"]


def _telling_part(file: BinaryIO) -> bytes:
    """The start, and the later lines that aren't ASCII: a large export may have its only accent on its last line."""
    sample = bytearray(head := file.read(_HEAD))
    while len(sample) < _SAMPLE and b"\0" not in head and (piece := file.read(_PIECE)):
        if not piece.isascii():
            sample += b"".join(line for line in piece.splitlines(keepends=True) if not line.isascii())
    file.seek(0)
    unpadded = bytes(sample).rstrip(b"\x1a\x00")
    return bytes(sample) if b"\0" in unpadded else unpadded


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
