"""Scanned pages, read by OCR where that extra is installed."""

import io
from importlib.util import find_spec
from statistics import median
from typing import TYPE_CHECKING

from counterfoil.base.errors import Invalid, TooLarge
from counterfoil.knowledge.formats.blocks import Content
from counterfoil.knowledge.formats.limits import Limits
from counterfoil.knowledge.formats.pdf.layout import read_layout
from counterfoil.knowledge.formats.pdf.page import Box, Page, Style, Word

if TYPE_CHECKING:
    from PIL.Image import Image

INSTALL_OCR = "install the OCR extra: pip install 'counterfoil[ocr]'"

_LONGEST_SIDE = 2000
_PAGE_WIDTH = 600


def can_scan() -> bool:
    return all(find_spec(module) for module in ("rapidocr", "onnxruntime"))


def scan_warning(numbers: list[int]) -> str:
    pages = ", ".join(map(str, numbers))
    return f"These pages were read by OCR, which can misread figures and footnote markers: {pages}. Check them."


def read_image(data: bytes, limits: Limits) -> Content:
    if not can_scan():
        raise Invalid(f"It is an image. Use the original file, or {INSTALL_OCR}.")
    from PIL import Image, ImageOps, ImageSequence

    image = Image.open(io.BytesIO(data))
    scanner = Scanner(limits, getattr(image, "n_frames", 1))
    frames = enumerate(ImageSequence.Iterator(image), 1)
    pages = [scanner.read(ImageOps.exif_transpose(frame), number) for number, frame in frames]
    return Content(read_layout(pages), warnings=[scan_warning([page.number for page in pages])])


class Scanner:
    def __init__(self, limits: Limits, page_count: int) -> None:
        if page_count > limits.scanned_pages:
            raise TooLarge(f"It has {page_count} scanned pages, and the limit is {limits.scanned_pages}. Split it.")
        from rapidocr import RapidOCR

        self._engine = RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False})

    def read_pdf_page(self, data: bytes, number: int) -> Page:
        import pypdfium2

        with pypdfium2.PdfDocument(data) as document:
            sheet = document[number - 1]
            return self.read(sheet.render(scale=_LONGEST_SIDE / max(sheet.get_size())).to_pil(), number)

    def read(self, image: "Image", number: int) -> Page:
        found = self._engine(image.convert("RGB"))
        scale = _PAGE_WIDTH / image.width
        page = Page(number, Box(0, 0, _PAGE_WIDTH, image.height * scale), [])
        texts = getattr(found, "txts", None)
        if not texts:
            return page
        quads = getattr(found, "boxes") * scale  # noqa: B009
        # Paper goes in askew. The longer lines tell by how much.
        long_enough = median(quad[1][0] - quad[0][0] for quad in quads)
        slope = median((b[1] - a[1]) / (b[0] - a[0]) for a, b, *_ in quads if b[0] - a[0] >= long_enough)
        usual = median(quad[3][1] - quad[0][1] for quad in quads)
        for text, quad in zip(texts, quads, strict=True):
            x, y = quad.mean(axis=0)
            height = quad[3][1] - quad[0][1]
            # A box's height varies with its letters, so only a much taller one means larger type.
            size = round(0.75 * float(height if height > 1.35 * usual else usual))
            middle, left, right = float(y - slope * x), float(quad[0][0] + slope * y), float(quad[1][0] + slope * y)
            page.words.extend(_words(text, Box(left, middle - size / 2, right, middle + size / 2), Style(size)))
        return page


def _words(text: str, line: Box, style: Style) -> list[Word]:
    letter, left, words = line.width / max(len(text), 1), line.left, []
    for word in text.split():
        right = left + letter * (len(word) + 1)
        words.append(Word(word, line._replace(left=left, right=right - style.space), style, spaced=True))
        left = right
    return words
