"""PDF, read by its layout."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser

from counterfoil.base.errors import Invalid, TooLarge
from counterfoil.knowledge.formats.blocks import Content
from counterfoil.knowledge.formats.limits import Limits
from counterfoil.knowledge.formats.omissions import turned_text, unread_pictures, unseen_text
from counterfoil.knowledge.formats.pdf.glyphs import UNREADABLE, read_page
from counterfoil.knowledge.formats.pdf.layout import read_layout
from counterfoil.knowledge.formats.pdf.page import Page
from counterfoil.knowledge.formats.pdf.painting import paint_page
from counterfoil.knowledge.formats.pdf.scans import INSTALL_OCR, Scanner, can_scan, scan_warning

_FEWEST_WORDS = 8


def read_pdf(data: bytes, limits: Limits) -> Content:
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    if _is_cut_off(data):
        raise Invalid("It is cut off before its end, as when a download stops. Save or download it again.")
    pages = _pages(data, limits)
    unread = [page.number for page in pages if _needs_ocr(page)]
    backwards = _drop_right_to_left(pages)
    if not any(page.words for page in pages) and not unread:
        raise Invalid("Its pages are blank. Choose the file that holds the text.")
    warnings = backwards + unseen_text([text for page in pages for text in page.unseen])
    warnings += unread_pictures(list(_pages_with_pictures([page for page in pages if page.number not in unread])))
    warnings += turned_text([f"page {page.number}" for page in pages if page.has_turned_text])
    if unread and can_scan():
        scanner = Scanner(limits, len(unread))
        pages = [scanner.read_pdf_page(data, page.number) if page.number in unread else page for page in pages]
        warnings.append(scan_warning(unread))
    elif len(unread) == len(pages) or not any(page.words for page in pages):
        raise Invalid(f"It holds only images of text, as a scan does. Use the original file, or {INSTALL_OCR}.")
    elif unread:
        pages = [page for page in pages if page.number not in unread or not _is_garbled(page)]
        numbers = ", ".join(map(str, unread))
        warnings.append(f"These pages have little or no text that can be read: {numbers}. For scans, {INSTALL_OCR}.")
    return read_layout(pages, warnings)


def _pages(data: bytes, limits: Limits) -> list[Page]:
    try:
        sheets = list(PDFPage.create_pages(PDFDocument(PDFParser(io.BytesIO(data)))))
    except PDFEncryptionError as error:
        raise Invalid("It is locked with a password. Save a copy without one, and add that.") from error
    if not sheets:
        raise Invalid("It is damaged: no page can be found in it. Save or download it again.")
    if len(sheets) > limits.pages:
        raise TooLarge(f"It has {len(sheets):,} pages, and the limit is {limits.pages:,}. Split it into parts.")
    resources = PDFResourceManager()
    return [read_page(paint_page(sheet, resources), number) for number, sheet in enumerate(sheets, 1)]


def _drop_right_to_left(pages: list[Page]) -> list[str]:
    """A PDF has such text as it is drawn, so it would be quoted backwards. Gives the warning."""
    dropped = kept = 0
    for page in pages:
        words = [word for word in page.words if {"R", "AL"}.isdisjoint(map(unicodedata.bidirectional, word.text))]
        dropped += len(page.words) - len(words)
        kept += sum(word.text[0].isalpha() for word in words)
        page.words = words
    cure = "Add it as Word or HTML."
    if dropped > 4 * kept:
        raise Invalid(f"It is written from right to left, which can't be put in order from a PDF. {cure}")
    return [f"Text that runs from right to left was left out. {cure}"] if dropped else []


def _is_cut_off(data: bytes) -> bool:
    """A whole file ends by saying where its index is. One that was amended has said so earlier too."""
    _, index, rest = data.rpartition(b"startxref")
    return not index or bool(re.search(rb"\d \d+ obj\b", rest))


def _pages_with_pictures(pages: list[Page]) -> Iterator[str]:
    """A logo is small, or in the same place on every page, and a background has the text on top of it."""
    places = Counter(place for page in pages for place in {tuple(map(round, box)) for box in page.pictures})
    for page in pages:
        own = [box for box in page.pictures if places[tuple(map(round, box))] < max(2, len(pages) / 2)]
        large = [box for box in own if box.width > 100 and box.height > 12]
        is_a_logo = [box.width < 220 and box.height < 90 and box.bottom < 0.17 * page.box.height for box in large]
        bare = [sum(box.holds(word.box) for word in page.words) < _FEWEST_WORDS for box in large]
        icons = [box for box in own if 4 < box.width < 25 and 4 < box.height < 25]
        if len(icons) > 2 or any(is_bare and not is_logo for is_bare, is_logo in zip(bare, is_a_logo, strict=True)):
            yield f"page {page.number}"


def _needs_ocr(page: Page) -> bool:
    return (page.has_images and len(page.words) < _FEWEST_WORDS) or _is_garbled(page)


def _is_garbled(page: Page) -> bool:
    """A font may draw its letters without saying which they are."""
    return sum(UNREADABLE in word.text for word in page.words) > 0.3 * len(page.words)
