"""Choosing a file's reader, and refusing what can't be read."""

import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import PurePath

from counterfoil.base.errors import Invalid, TooLarge
from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.blocks import Content, Heading
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.footnotes import plain
from counterfoil.knowledge.formats.html_footers import facts_among
from counterfoil.knowledge.formats.isolation import read_apart
from counterfoil.knowledge.formats.limits import Limits
from counterfoil.knowledge.formats.linked_sheets import Sheets
from counterfoil.knowledge.formats.links import with_links
from counterfoil.knowledge.formats.markdown import read_markdown
from counterfoil.knowledge.formats.omissions import unplaced_lines
from counterfoil.knowledge.formats.parsed import NoText, ParsedClause, ParsedDocument
from counterfoil.knowledge.formats.sheets import read_csv
from counterfoil.knowledge.formats.text import read_text
from counterfoil.knowledge.formats.wording import STAFF_MARKER
from counterfoil.language.currencies import SIGN


@dataclass(frozen=True, slots=True)
class _Format:
    name: str
    extensions: tuple[str, ...]
    reader: Callable[[bytes, Limits], Content] | str
    """One that is named by a string runs in a process of its own."""


_PDF = _Format("a PDF", (".pdf",), "pdf:read_pdf")
_WORD = _Format("a Word document", (".docx",), "word:read_word")
_EXCEL = _Format("an Excel workbook", (".xlsx", ".xlsm"), "excel:read_excel")
_IMAGE = _Format("an image", (".png", ".jpg", ".jpeg", ".tif", ".tiff"), "pdf.scans:read_image")
_HTML = _Format("a web page", (".html", ".htm"), "html:read_html")
_MARKDOWN = _Format("Markdown", (".md", ".markdown"), read_markdown)
_TEXTS = (_MARKDOWN, _Format("plain text", (".txt",), read_text), _Format("CSV", (".csv", ".tsv"), read_csv))
_BY_EXTENSION = {end: known for known in (_PDF, _WORD, _EXCEL, _HTML, *_TEXTS, _IMAGE) for end in known.extensions}
EXTENSIONS = frozenset(_BY_EXTENSION)

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SAVE_AS = {".doc": ".docx", ".rtf": ".docx", ".odt": ".docx", ".pages": ".docx", ".xls": ".xlsx", ".ods": ".xlsx"}
_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)", re.IGNORECASE)
_AMOUNT = rf"(?:[A-Z]{{0,2}}{SIGN}\d[\d.,]*\d?|\d+[.,]\d\d%?|\d+%)"
_WHOLLY_FOR_STAFF = regex(rf"{STAFF_MARKER.pattern}|\b(?:internal|staff)(?: use)?[ -]only\b", re.IGNORECASE)
_AMOUNTS_IN_A_ROW = regex(rf"(?<!\S){_AMOUNT}(?<![.,]) {_AMOUNT}(?!\S)")


def read_file(name: str, data: bytes, limits: Limits, sheets: Sheets) -> ParsedDocument:
    path = PurePath(name)
    try:
        content = _read(path.suffix.lower(), data, limits, sheets)
        clauses, outline = make_clauses(content.blocks)
        if content.links:
            clauses = with_links(clauses, make_clauses(content.linked, content.links)[0])
        if not clauses:
            cure = " ".join(content.warnings) or "Choose the file that holds the text."
            raise NoText(f"It has no text to answer from. {cure}")
    except RecursionError:
        raise TooLarge(f"{path.name}: {limits.too_deep()}") from None
    except (Invalid, TooLarge) as error:
        raise type(error)(f"{path.name}: {error}") from error
    footer = facts_among(make_clauses(content.footer)[0])
    title = content.title or _opening_heading(content) or path.stem
    warnings = content.warnings + unplaced_lines(content.blocks) + _unclear_columns(clauses)
    if mark := _WHOLLY_FOR_STAFF.search("\n".join(content.running_heads)):
        clauses = [replace(clause, staff_only=True) for clause in clauses]
        warnings.append(f'Its header or footer says "{mark[0].strip()}", so all of it is kept for staff.')
    return ParsedDocument(title, clauses, warnings, outline, footer, content.unread_sheets)


def _read(extension: str, data: bytes, limits: Limits, sheets: Sheets) -> Content:
    expected = _BY_EXTENSION.get(extension)
    if expected is None:
        cure = _SAVE_AS.get(extension) or "one of " + ", ".join(_BY_EXTENSION)
        raise Invalid(f"Files with its extension are not read. Save it as {cure}.")
    limit = limits.text_bytes if expected in _TEXTS else limits.file_bytes
    if len(data) > limit:
        raise TooLarge(f"It is larger than the limit of {limit / 10**6:g} MB for {expected.name}. Split it into parts.")
    if not data.strip():
        raise NoText("It is empty. Choose the file that holds the text.")
    _check_contents(expected, data, limits)
    if isinstance(expected.reader, str):
        return read_apart(f"{__package__}.{expected.reader}", data, limits, *([sheets] if expected is _HTML else []))
    return expected.reader(data, limits)


def _check_contents(expected: _Format, data: bytes, limits: Limits) -> None:
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Invalid("It is locked with a password. Save a copy without one, and add that.")
        raise Invalid("It is in an old Office format, whatever its extension says. Save it as .docx or .xlsx.")
    actual = _recognise(data, limits)
    if actual and actual is not expected:
        raise Invalid(f"It is {actual.name}, not {expected.name}. Give it the extension {actual.extensions[0]}.")
    if not actual and expected not in (*_TEXTS, _HTML):
        raise Invalid(f"It is not {expected.name}, or it is damaged. Check its extension, or save it again.")


def _recognise(data: bytes, limits: Limits) -> _Format | None:
    if data.startswith(b"PK\x03\x04"):
        return _recognise_archive(data, limits)
    if re.search(rb"(?:^|[\r\n\x00\xbf])\s*%PDF-\d", data[:1024]):
        return _PDF
    if data.startswith((b"\x89PNG", b"\xff\xd8\xff", b"II*\x00", b"MM\x00*")):
        return _IMAGE
    return _HTML if _WEB_PAGE.match(data) else None


def _recognise_archive(data: bytes, limits: Limits) -> _Format:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Invalid("It is damaged or incomplete, and can't be read. Save or download it again.") from error
    # zipfile never unpacks more of a part than its stated size.
    if sum(part.file_size for part in parts) > limits.unpacked_bytes:
        raise TooLarge(f"Unpacked, it is larger than the limit of {limits.unpacked_bytes / 10**6:g} MB. Split it.")
    folders = {part.filename.partition("/")[0] for part in parts}
    if not folders & {"word", "xl"}:
        raise Invalid("It is an archive, but not of Word or Excel. Unpack it, or save it as .docx, .xlsx or .pdf.")
    return _WORD if "word" in folders else _EXCEL


def _opening_heading(content: Content) -> str | None:
    opening = [block for block in content.blocks[:4] if isinstance(block, Heading) and block.text.strip()]
    if not opening:
        return None
    first = min(opening, key=lambda heading: heading.level)
    peers = sum(isinstance(block, Heading) and block.level <= first.level for block in content.blocks)
    is_title = peers == 1 or (first is content.blocks[0] and first.level <= 1)
    return plain(first.text) if is_title and not STAFF_MARKER.search(first.text) else None


def _unclear_columns(clauses: list[ParsedClause]) -> list[str]:
    """One warning for each page or section where amounts stand side by side with nothing to tell them apart."""
    unclear: dict[str, str] = {}
    for clause in clauses:
        unnamed = [value for column, value in clause.cells[1:] if not column and re.fullmatch(_AMOUNT, value)]
        if len(unnamed) > 1 or _AMOUNTS_IN_A_ROW.search(clause.text):
            place = f"On page {clause.page}" if clause.page else f'Under "{(clause.headings or ("the top",))[-1]}"'
            unclear.setdefault(place, clause.text[:80])
    return [
        f'{place}, columns could not be told apart: "{text}". Give the table a header row, or rules between columns.'
        for place, text in unclear.items()
    ]
