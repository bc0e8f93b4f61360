"""Scanned pages, read by OCR where that extra is installed."""

import io
from collections.abc import Iterator
from importlib.util import find_spec
from statistics import median
from typing import TYPE_CHECKING, Any

from counterfoil.base.errors import Invalid, TooLarge
from counterfoil.knowledge.formats.blocks import Content
from counterfoil.knowledge.formats.limits import Limits
from counterfoil.knowledge.formats.pdf.layout import read_layout
from counterfoil.knowledge.formats.pdf.page import Box, Page, Style, Word

if TYPE_CHECKING:
    from PIL.Image import Image

INSTALL_OCR = "install the OCR extra, from Counterfoil's source folder: pip install '.[ocr]'"

_LONGEST_SIDE = 2000
_PAGE_WIDTH = 600
# Every thread counts towards the limit on time, and idle ones spin.
_THREADS = {"EngineConfig.onnxruntime.intra_op_num_threads": 2}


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
    return read_layout(pages, [scan_warning([page.number for page in pages])])


class Scanner:
    def __init__(self, limits: Limits, page_count: int) -> None:
        if page_count > limits.scanned_pages:
            raise TooLarge(f"It has {page_count} scanned pages, and the limit is {limits.scanned_pages}. Split it.")
        from rapidocr import RapidOCR

        self._engine = RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False, **_THREADS})

    def read_pdf_page(self, data: bytes, number: int) -> Page:
        import pypdfium2

        with pypdfium2.PdfDocument(data) as document:
            sheet = document[number - 1]
            return self.read(sheet.render(scale=_LONGEST_SIDE / max(sheet.get_size())).to_pil(), number)

    def read(self, image: "Image", number: int) -> Page:
        image = _straightened(image.convert("RGB"))
        scale = _PAGE_WIDTH / image.width
        page = Page(number, Box(0, 0, _PAGE_WIDTH, image.height * scale), [])
        found: Any = self._engine(image)
        if not found.txts:
            return page
        boxes = [
            Box(*(quad.min(axis=0) * scale).tolist(), *(quad.max(axis=0) * scale).tolist()) for quad in found.boxes
        ]
        usual = median(box.height for box in boxes)
        for text, box in zip(found.txts, boxes, strict=True):
            # A box's height varies with its letters, so only a much taller one means larger type.
            size = round(0.7 * (box.height if box.height > 1.5 * usual else usual))
            line = Box(box.left + 2, box.y - size / 2, box.right - 2, box.y + size / 2)
            page.words.extend(_words(text, line, Style(size)))
        page.rules = [rule for rule in _rules(image, scale) if not any(_lies_in(rule, box) for box in boxes)]
        return page


def _straightened(image: "Image") -> "Image":
    """Paper goes in askew. Lines of text are level where the rows of pixels differ most from one another."""
    import numpy
    from PIL.Image import Resampling

    small = image.convert("L").reduce(max(image.width // 600, 1))

    def sharpness(angle: float) -> float:
        rows = numpy.asarray(small.rotate(angle, Resampling.BILINEAR, fillcolor=255), dtype=float).sum(axis=1)
        return float(numpy.square(numpy.diff(rows)).sum())

    angle = max(sorted((tenths / 10 for tenths in range(-40, 41)), key=abs), key=sharpness)
    return image.rotate(angle, Resampling.BILINEAR, fillcolor="white")


def _rules(image: "Image", scale: float) -> Iterator[Box]:
    """Long straight changes of shade."""
    import cv2
    import numpy

    grey = numpy.asarray(image.convert("L"), dtype=numpy.int16)
    for axis, length in ((0, 40), (1, 12)):
        edges = (numpy.abs(grey - numpy.roll(grey, 2, axis)) > 20).astype(numpy.uint8)
        run = numpy.ones((1, round(length / scale)), numpy.uint8)
        straight = cv2.morphologyEx(edges, cv2.MORPH_OPEN, run.T if axis else run)
        for left, top, width, height, _ in (cv2.connectedComponentsWithStats(straight)[2][1:] * scale).tolist():
            x, y = left + width / 2, top + height / 2
            yield Box(x, top - 1, x, top + height + 1) if axis else Box(left - 1, y, left + width + 1, y)


def _lies_in(rule: Box, text: Box) -> bool:
    return text.holds(rule) and rule.width < text.width + 4 and rule.height < text.height + 4


def _words(text: str, line: Box, style: Style) -> list[Word]:
    letter, left, words = line.width / max(len(text), 1), line.left, []
    for word in text.split():
        right = left + letter * (len(word) + 1)
        words.append(Word(word, line._replace(left=left, right=right - style.space), style, spaced=True))
        left = right
    return words
